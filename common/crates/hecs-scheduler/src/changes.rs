//! Change detection, by comparing each value with a copy.
//!
//! hecs hands out plain references, so a write leaves no mark. Comparing needs none: writers pay
//! nothing, and no way of writing is missed, whether by a query, by columns, by a command, by a
//! restored snapshot or from outside the schedule.

use hecs::{Component, Entity, With, World};

use crate::access::{Access, Borrow, BorrowKind};
use crate::memory::Visitor;
use crate::param::{Fetched, SystemParam};
use crate::resources::Resources;
use crate::sources::Sources;

/// A system parameter that tells how the components `T` differ from when this system last ran.
///
/// It keeps a copy of each `T` and compares with `==` before each run, so only its own system pays.
/// A value that was written but is equal has not changed, and one with a NaN always has. At the
/// first run, everything is added. The system may also write `T`, and hears of that in its next run.
///
/// `T` is the component itself, with no `&`. To watch a resource, keep a copy in a [`Local`](crate::Local).
///
/// ```
/// use hecs_scheduler::{Changes, ResMut, Schedule, Stage};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// #[derive(Clone, PartialEq)]
/// struct Health(u32);
///
/// fn narrate(healths: Changes<Health>, mut log: ResMut<Vec<String>>) {
///     for (_, new) in healths.added() {
///         log.push(format!("born with {}", new.0));
///     }
///     for (_, old, new) in healths.changed() {
///         log.push(format!("{} to {}", old.0, new.0));
///     }
///     for (_, last) in healths.removed() {
///         log.push(format!("gone with {}", last.0));
///     }
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let builder = Schedule::builder().resource(Vec::<String>::new()).frame(narrate);
/// let mut schedule = builder.build(&mut world, &mut resources)?;
/// let hero = world.spawn((Health(3),));
/// schedule.run(Stage::Frame, &mut world, &mut resources)?;
/// world.get::<&mut Health>(hero)?.0 = 2;
/// schedule.run(Stage::Frame, &mut world, &mut resources)?;
/// world.despawn(hero)?;
/// schedule.run(Stage::Frame, &mut world, &mut resources)?;
/// assert_eq!(*resources.get::<Vec<String>>().unwrap(), ["born with 3", "3 to 2", "gone with 2"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Changes<'a, T>(&'a Tracker<T>);

impl<T> Changes<'_, T> {
    /// The entities that have gained a `T`, with its value, in storage order.
    pub fn added(&self) -> impl ExactSizeIterator<Item = (Entity, &T)> {
        self.0.added.iter().map(|&entity| (entity, self.0.known.value_of(entity)))
    }

    /// The entities whose `T` is different, with the old value and the new, in storage order.
    pub fn changed(&self) -> impl ExactSizeIterator<Item = (Entity, &T, &T)> {
        self.0.changed.iter().map(|(entity, old)| (*entity, old, self.0.known.value_of(*entity)))
    }

    /// The entities that have lost their `T` or were despawned, with the value that this system
    /// saw last.
    pub fn removed(&self) -> impl ExactSizeIterator<Item = (Entity, &T)> {
        self.0.removed.iter().map(|(entity, last)| (*entity, last))
    }

    /// Whether nothing was added, changed or removed.
    pub fn is_empty(&self) -> bool {
        self.0.added.is_empty() && self.0.changed.is_empty() && self.0.removed.is_empty()
    }
}

/// The values that a system saw last: a sparse set, by entity id.
#[derive(Clone)]
struct Known<T> {
    row_of_id: Vec<u32>,
    rows: Vec<(Entity, T)>,
}

const NO_ROW: u32 = u32::MAX;

impl<T> Known<T> {
    fn value_of(&self, entity: Entity) -> &T {
        &self.rows[self.row_of_id[entity.id() as usize] as usize].1
    }

    /// The row of the entity, or of an earlier one that had its id.
    #[inline]
    fn row_mut(&mut self, entity: Entity) -> Option<&mut (Entity, T)> {
        self.rows.get_mut(*self.row_of_id.get(entity.id() as usize)? as usize)
    }

    fn push(&mut self, entity: Entity, value: T) {
        let id = entity.id() as usize;
        if id >= self.row_of_id.len() {
            self.row_of_id.resize(id + 1, NO_ROW);
        }
        self.row_of_id[id] = self.rows.len() as u32;
        self.rows.push((entity, value));
    }

    fn swap_remove(&mut self, row: usize) -> (Entity, T) {
        let removed = self.rows.swap_remove(row);
        self.row_of_id[removed.0.id() as usize] = NO_ROW;
        if let Some((moved, _)) = self.rows.get(row) {
            self.row_of_id[moved.id() as usize] = row as u32;
        }
        removed
    }
}

#[allow(unreachable_pub)]
pub struct Tracker<T> {
    known: Known<T>,
    added: Vec<Entity>,
    changed: Vec<(Entity, T)>,
    removed: Vec<(Entity, T)>,
    /// By row. Kept to save the allocation.
    is_present: Vec<bool>,
}

impl<T: Component + Clone + PartialEq> Tracker<T> {
    fn compare(&mut self, world: &World) {
        self.added.clear();
        self.changed.clear();
        self.removed.clear();
        let mut query = world.query::<(Entity, &T)>();
        let present = query.iter();
        let count = present.len();
        // `for_each`, since hecs's `fold` is much tighter than its `next`.
        present.for_each(|(entity, value)| match self.known.row_mut(entity) {
            Some((known, last)) if *known == entity && last == value => {}
            _ => self.record(entity, value),
        });
        self.find_removed(world, count);
    }

    #[inline(never)]
    fn record(&mut self, entity: Entity, value: &T) {
        let Some(row) = self.known.row_mut(entity) else {
            self.added.push(entity);
            return self.known.push(entity, value.clone());
        };
        let before = std::mem::replace(row, (entity, value.clone()));
        if before.0 == entity {
            self.changed.push(before);
        } else {
            self.removed.push(before);
            self.added.push(entity);
        }
    }

    /// Each of the `present` entities has a row by now, so any further rows are of those that left.
    fn find_removed(&mut self, world: &World, present: usize) {
        if self.known.rows.len() == present {
            return;
        }
        self.is_present.clear();
        self.is_present.resize(self.known.rows.len(), false);
        world.query::<With<Entity, &T>>().iter().for_each(|entity| {
            self.is_present[self.known.row_of_id[entity.id() as usize] as usize] = true;
        });
        // From the end, so that the row that fills a gap has been looked at.
        for row in (0..self.is_present.len()).rev() {
            if !self.is_present[row] {
                self.removed.push(self.known.swap_remove(row));
            }
        }
    }
}

impl<T: Component + Clone + PartialEq> SystemParam for Changes<'_, T> {
    type State = Tracker<T>;
    type Item<'a> = Changes<'a, T>;
    const WORLD_USERS: usize = 1;

    fn init(access: &mut Access, _: &mut Resources) -> Tracker<T> {
        access.add_alongside(Borrow::of::<T>(BorrowKind::Component, false));
        let known = Known { row_of_id: Vec::new(), rows: Vec::new() };
        Tracker {
            known,
            added: Vec::new(),
            changed: Vec::new(),
            removed: Vec::new(),
            is_present: Vec::new(),
        }
    }

    fn fetch<'a>(tracker: &'a mut Tracker<T>, from: &mut Sources<'a>) -> Fetched<'a, Self> {
        tracker.compare(from.world.get());
        Ok(Changes(tracker))
    }

    fn show_memory(tracker: &mut Tracker<T>, to: &mut Visitor<'_>) {
        to.show_internal(&mut tracker.known);
    }
}
