//! A copy of a world that keeps all that later steps can depend on: each entity's id and row, the
//! order in which ids will be reused, and the order of the archetypes, empty ones included.

use std::any::TypeId;

use hecs::{Archetype, ColumnBatch, ColumnBatchType, Entity, TypeInfo, World};

use super::registry::{Copying, Registry};
use crate::memory::Saved;

pub(crate) struct SavedWorld {
    archetypes: Vec<SavedArchetype>,
    /// In storage order.
    entities: Vec<Entity>,
    freelist: Vec<Entity>,
}

struct SavedArchetype {
    types: Vec<TypeInfo>,
    rows: u32,
    /// None at all if there are no rows.
    columns: Vec<(Copying, Saved)>,
}

/// A component that cannot be saved, and all the components of its archetype.
pub(crate) struct Unsavable {
    pub(crate) component: TypeId,
    pub(crate) archetype: Vec<TypeId>,
}

impl SavedArchetype {
    fn new(archetype: &Archetype, registry: &Registry) -> Result<Self, Unsavable> {
        let mut saved = Self { types: Vec::new(), rows: archetype.len(), columns: Vec::new() };
        for component in archetype.component_types() {
            let unsavable =
                || Unsavable { component, archetype: archetype.component_types().collect() };
            let registered = registry.get(component).ok_or_else(unsavable)?;
            saved.types.push(registered.info);
            if !archetype.is_empty() {
                let copying = registered.copying.ok_or_else(unsavable)?;
                saved.columns.push((copying, (copying.save_column)(archetype)));
            }
        }
        Ok(saved)
    }

    fn has_shape_of(&self, archetype: &Archetype) -> bool {
        self.rows == archetype.len()
            && archetype.component_types().eq(self.types.iter().map(TypeInfo::id))
    }

    fn to_batch(&self) -> ColumnBatch {
        let mut types = ColumnBatchType::new();
        for &info in &self.types {
            types.add_dynamic(info);
        }
        let batch = types.into_batch(self.rows);
        for (copying, column) in &self.columns {
            (copying.fill_column)(&batch, column);
        }
        batch.build().expect("every column was saved whole")
    }
}

impl SavedWorld {
    pub(crate) fn new(world: &mut World, registry: &Registry) -> Result<Self, Unsavable> {
        world.flush();
        let mut archetypes = Vec::new();
        for archetype in world.archetypes() {
            archetypes.push(SavedArchetype::new(archetype, registry)?);
        }
        let entities = world.query_mut::<Entity>().into_iter().collect();
        Ok(Self { archetypes, entities, freelist: world.freelist().collect() })
    }

    pub(crate) fn restore(&self, world: &mut World) {
        world.flush();
        if !self.has_layout_of(world) {
            *world = self.rebuild();
            return;
        }
        for (saved, archetype) in self.archetypes.iter().zip(world.archetypes()) {
            for (copying, column) in &saved.columns {
                (copying.overwrite_column)(archetype, column);
            }
        }
    }

    /// Whether only the values of components can differ.
    fn has_layout_of(&self, world: &mut World) -> bool {
        let mut pairs = self.archetypes.iter().zip(world.archetypes());
        let is_alike = world.archetypes().len() == self.archetypes.len()
            && pairs.all(|(saved, archetype)| saved.has_shape_of(archetype));
        drop(pairs);
        is_alike
            && world.freelist().eq(self.freelist.iter().copied())
            && world.query_mut::<Entity>().into_iter().eq(self.entities.iter().copied())
    }

    /// A new world, since hecs never forgets an archetype, and one that was made after the save
    /// would keep its place in the order.
    fn rebuild(&self) -> World {
        // A batch takes its ids from the end of the freelist. Asking for each id by name would
        // search that list every time.
        let mut ids = Vec::with_capacity(self.freelist.len() + self.entities.len());
        ids.extend(&self.freelist);
        let mut end = self.entities.len();
        for archetype in self.archetypes.iter().rev() {
            let start = end - archetype.rows as usize;
            ids.extend(&self.entities[start..end]);
            end = start;
        }
        let mut world = World::new();
        world.set_freelist(&ids);
        for archetype in &self.archetypes {
            world.spawn_column_batch(archetype.to_batch());
        }
        world
    }
}
