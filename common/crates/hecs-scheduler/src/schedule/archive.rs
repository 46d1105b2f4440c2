//! Saves and restores a whole game: the world, the resources and the systems' memory.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;

use hecs::World;

use super::stages::Stages;
use crate::access::{BorrowKind, short_name};
use crate::command_queue::Pending;
use crate::memory::{Memory, SAME_TYPE, Saved, Visitor};
use crate::resources::Resources;
use crate::snapshot::error::SnapshotError;
use crate::snapshot::registry::{Registry, SavedShared};
use crate::snapshot::world::{SavedWorld, Unsavable};

/// A game at one moment, from [`Schedule::save`](crate::Schedule::save). It can be restored any
/// number of times. It lives in memory only, and is not a file format.
pub struct Snapshot {
    layout: u64,
    world: SavedWorld,
    shared: Vec<SavedShared>,
    /// One for each piece of memory, or `None` where that is not saved.
    memory: Vec<Option<Saved>>,
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").finish_non_exhaustive()
    }
}

/// What a schedule needs in order to take snapshots.
pub(super) struct Archive {
    registry: Registry,
    /// A hash of all that decides where each thing is in a snapshot.
    layout: u64,
}

/// Shows each piece of memory, and whether its system is rolled back.
fn visit(stages: &mut Stages, mut see: impl FnMut(Memory<'_>, bool)) {
    for phase in stages.all_phases_mut() {
        phase.for_each_task(|description, task| {
            task.show_memory(&mut Visitor(&mut |memory| see(memory, description.is_saved)));
        });
    }
}

impl Archive {
    /// Refuses a value that changes but is not registered, since it would silently be left out.
    pub(super) fn new(registry: Registry, stages: &mut Stages) -> Result<Self, SnapshotError> {
        let mut layout = DefaultHasher::new();
        let mut missing = BTreeMap::new();
        for system in stages.all_phases().flat_map(|phase| phase.descriptions.values()) {
            system.name.hash(&mut layout);
            for value in system.borrows.iter().chain(&system.locals) {
                let changes = match value.kind {
                    BorrowKind::Resource => value.writes,
                    BorrowKind::Event | BorrowKind::Local => true,
                    BorrowKind::Component | BorrowKind::Ids => false,
                };
                if changes && system.is_saved && registry.get(value.type_id).is_none() {
                    missing.entry(value.to_string()).or_insert_with(|| system.name.to_string());
                }
            }
        }
        if !missing.is_empty() {
            return Err(SnapshotError::UnregisteredValues { users: missing });
        }
        for (id, _) in registry.saved() {
            id.hash(&mut layout);
        }
        visit(stages, |memory, is_saved| {
            (std::mem::discriminant(&memory), is_saved).hash(&mut layout);
            match memory {
                Memory::Local(value) | Memory::Internal(value, _) => (*value).type_id(),
                Memory::Cursor(event, _) => event,
                Memory::Commands(_) => TypeId::of::<Pending>(),
            }
            .hash(&mut layout);
        });
        Ok(Self { registry, layout: layout.finish() })
    }

    pub(super) fn save(
        &self,
        stages: &mut Stages,
        world: &mut World,
        resources: &Resources,
    ) -> Result<Snapshot, SnapshotError> {
        let mut memory = Vec::new();
        let mut has_queued_commands = false;
        visit(stages, |piece, is_saved| {
            if let Memory::Commands(pending) = &piece {
                has_queued_commands |= !pending.is_empty();
            }
            memory.push(if is_saved { self.copy(piece) } else { None });
        });
        if has_queued_commands {
            return Err(SnapshotError::QueuedCommands);
        }
        let world =
            SavedWorld::new(world, &self.registry).map_err(|why| self.explain(why, stages))?;
        let shared = self.registry.saved().map(|(_, copying)| (copying.save_shared)(resources));
        Ok(Snapshot { layout: self.layout, world, shared: shared.collect(), memory })
    }

    fn copy(&self, memory: Memory<'_>) -> Option<Saved> {
        match memory {
            Memory::Local(value) => {
                Some((self.registry.copying((*value).type_id())?.value.copy)(value))
            }
            Memory::Internal(value, copier) => Some((copier.copy)(value)),
            Memory::Cursor(event, cursor) => {
                self.registry.copying(event)?;
                Some(Box::new(cursor.load(Relaxed)))
            }
            Memory::Commands(_) => None,
        }
    }

    /// hecs keeps no names, so they are looked for in the registry and the systems' borrows.
    fn explain(&self, why: Unsavable, stages: &Stages) -> SnapshotError {
        let registered_name = |id: TypeId| Some(short_name(self.registry.get(id)?.name));
        let borrowed_name = || {
            let systems = stages.all_phases().flat_map(|phase| phase.descriptions.values());
            let mut borrows = systems.flat_map(|system| &system.borrows);
            Some(short_name(borrows.find(|borrow| borrow.type_id == why.component)?.type_name))
        };
        let others = why.archetype.iter().filter(|&&id| id != why.component);
        let mut beside: Vec<String> = others.filter_map(|&id| registered_name(id)).collect();
        beside.sort();
        let component = registered_name(why.component).or_else(borrowed_name);
        SnapshotError::UnregisteredComponent { component, beside }
    }

    pub(super) fn restore(
        &self,
        snapshot: &Snapshot,
        stages: &mut Stages,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), SnapshotError> {
        if snapshot.layout != self.layout {
            return Err(SnapshotError::OtherSchedule);
        }
        snapshot.world.restore(world);
        for ((_, copying), saved) in self.registry.saved().zip(&snapshot.shared) {
            (copying.restore_shared)(resources, saved);
        }
        let mut copies = snapshot.memory.iter();
        visit(stages, |piece, _| self.overwrite(piece, copies.next().and_then(Option::as_ref)));
        for phase in stages.all_phases_mut() {
            phase.for_each_task(|_, task| task.let_go_if_retired());
        }
        Ok(())
    }

    fn overwrite(&self, memory: Memory<'_>, saved: Option<&Saved>) {
        match (memory, saved) {
            // What a failed run left queued belongs to the time that is being undone.
            (Memory::Commands(pending), _) if !pending.is_empty() => *pending = Pending::default(),
            (Memory::Commands(_), _) | (_, None) => {}
            (Memory::Local(value), Some(saved)) => {
                let copying = self.registry.copying((*value).type_id()).expect("it was saved");
                (copying.value.overwrite)(value, saved);
            }
            (Memory::Internal(value, copier), Some(saved)) => (copier.overwrite)(value, saved),
            (Memory::Cursor(_, cursor), Some(saved)) => {
                cursor.store(*saved.downcast_ref().expect(SAME_TYPE), Relaxed);
            }
        }
    }
}
