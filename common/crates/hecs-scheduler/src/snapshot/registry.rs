//! The types that snapshots know, and how each is copied in each of its roles.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;

use hecs::{Archetype, ColumnBatchBuilder, TypeInfo};

use crate::events::Queue;
use crate::memory::{Copier, SAME_TYPE, Saved};
use crate::resources::{Resource, Resources};

const HAS_COLUMN: &str = "the archetype has the component";

pub(crate) struct Registered {
    pub(crate) name: &'static str,
    pub(crate) info: TypeInfo,
    /// `None` for a type that is excused.
    pub(crate) copying: Option<Copying>,
}

/// What one type has in `Resources`.
pub(crate) struct SavedShared {
    resource: Option<Saved>,
    events: Option<Saved>,
}

#[derive(Clone, Copy)]
pub(crate) struct Copying {
    pub(crate) value: Copier,
    pub(crate) save_column: fn(&Archetype) -> Saved,
    pub(crate) overwrite_column: fn(&Archetype, &Saved),
    pub(crate) fill_column: fn(&ColumnBatchBuilder, &Saved),
    pub(crate) save_shared: fn(&Resources) -> SavedShared,
    pub(crate) restore_shared: fn(&mut Resources, &SavedShared),
}

impl Copying {
    fn of<T: Clone + Resource>() -> Self {
        Self {
            value: Copier::of::<T>(),
            save_column: |archetype| Box::new(archetype.get::<&T>().expect(HAS_COLUMN).to_vec()),
            overwrite_column: |archetype, saved| {
                archetype.get::<&mut T>().expect(HAS_COLUMN).clone_from_slice(column(saved));
            },
            fill_column: |batch, saved| {
                let mut writer = batch.writer::<T>().expect(HAS_COLUMN);
                for value in column::<T>(saved) {
                    // The batch has the column's length, and is checked when it is built.
                    _ = writer.push(value.clone());
                }
            },
            save_shared: |resources| SavedShared {
                resource: resources.get::<T>().map(|value| Box::new(value.clone()) as Saved),
                events: resources.get::<Queue<T>>().map(|queue| Box::new(queue.save()) as Saved),
            },
            restore_shared: restore_shared::<T>,
        }
    }
}

fn column<T: 'static>(saved: &Saved) -> &[T] {
    saved.downcast_ref::<Vec<T>>().expect(SAME_TYPE)
}

fn restore_shared<T: Clone + Resource>(resources: &mut Resources, saved: &SavedShared) {
    match &saved.resource {
        Some(value) => resources.insert(value.downcast_ref::<T>().expect(SAME_TYPE).clone()),
        None => resources.remove::<T>(),
    };
    if let Some(events) = &saved.events {
        resources.get_or_default::<Queue<T>>().restore(events.downcast_ref().expect(SAME_TYPE));
    } else if let Some(queue) = resources.get_mut::<Queue<T>>() {
        queue.restore(&Queue::default());
    }
}

/// Sorted, so that two schedules with the same types go through them alike.
#[derive(Default)]
pub(crate) struct Registry(BTreeMap<TypeId, Registered>);

impl Registry {
    pub(crate) fn add<T: Clone + Resource>(&mut self) {
        self.insert::<T>(Some(Copying::of::<T>()));
    }

    pub(crate) fn excuse<T: 'static>(&mut self) {
        self.insert::<T>(None);
    }

    fn insert<T: 'static>(&mut self, copying: Option<Copying>) {
        let registered = Registered { name: type_name::<T>(), info: TypeInfo::of::<T>(), copying };
        self.0.insert(TypeId::of::<T>(), registered);
    }

    pub(crate) fn get(&self, id: TypeId) -> Option<&Registered> {
        self.0.get(&id)
    }

    pub(crate) fn copying(&self, id: TypeId) -> Option<&Copying> {
        self.get(id)?.copying.as_ref()
    }

    /// The types that are saved.
    pub(crate) fn saved(&self) -> impl Iterator<Item = (TypeId, &Copying)> {
        self.0.iter().filter_map(|(&id, registered)| Some((id, registered.copying.as_ref()?)))
    }
}
