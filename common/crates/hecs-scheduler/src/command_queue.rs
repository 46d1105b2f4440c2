//! Where commands wait for their barrier.
//!
//! hecs's `CommandBuffer` takes any command, but erases each component's type and finds the
//! archetype anew for each entity. So despawns, and spawns of a known type, wait in plain lists
//! and are applied a run at a time. The buffer can only be applied whole, so to keep the order,
//! everything after the first command that needs it goes there too.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::mem;

use hecs::{Bundle, CommandBuffer, Entity, World};

use crate::resources::Resources;

pub(crate) type ResourceChange = Box<dyn FnOnce(&mut Resources) + Send>;

/// Commands of one kind, oldest first.
trait List: Any + Send {
    fn apply(&mut self, count: usize, world: &mut World);
}

#[derive(Default)]
struct Despawns(VecDeque<Entity>);

impl List for Despawns {
    fn apply(&mut self, count: usize, world: &mut World) {
        for entity in self.0.drain(..count) {
            // Two systems may well despawn the same entity.
            _ = world.despawn(entity);
        }
    }
}

struct Spawns<B>(VecDeque<B>);

impl<B> Default for Spawns<B> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<B: Bundle + Send + 'static> List for Spawns<B> {
    fn apply(&mut self, count: usize, world: &mut World) {
        world.spawn_batch(self.0.drain(..count)).for_each(drop);
    }
}

struct Inserts<B>(VecDeque<(Entity, B)>);

impl<B> Default for Inserts<B> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<B: Bundle + Send + 'static> List for Inserts<B> {
    fn apply(&mut self, count: usize, world: &mut World) {
        for (entity, bundle) in self.0.drain(..count) {
            _ = world.insert(entity, bundle);
        }
    }
}

/// Commands in a row that went to one list.
struct Run {
    kind: TypeId,
    list: usize,
    count: usize,
}

#[derive(Default)]
pub(crate) struct Queue {
    lists: Vec<Box<dyn List>>,
    runs: Vec<Run>,
    /// Comes after all the runs.
    buffer: CommandBuffer,
    buffer_is_used: bool,
    pub(crate) resource_changes: Vec<ResourceChange>,
}

impl Queue {
    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity) {
        if self.buffer_is_used {
            self.buffer.despawn(entity);
        } else {
            self.extend_run::<Despawns>().0.push_back(entity);
        }
    }

    #[inline]
    pub(crate) fn spawn<B: Bundle + Send + 'static>(&mut self, bundle: B) {
        if self.buffer_is_used {
            self.buffer.spawn(bundle);
        } else {
            self.extend_run::<Spawns<B>>().0.push_back(bundle);
        }
    }

    pub(crate) fn insert<B: Bundle + Send + 'static>(&mut self, entity: Entity, bundle: B) {
        if self.buffer_is_used {
            self.buffer.insert(entity, bundle);
        } else {
            self.extend_run::<Inserts<B>>().0.push_back((entity, bundle));
        }
    }

    #[inline]
    pub(crate) fn buffer(&mut self) -> &mut CommandBuffer {
        self.buffer_is_used = true;
        &mut self.buffer
    }

    /// Counts one more command, and gives the list that it must be put in.
    #[inline]
    fn extend_run<L: List + Default>(&mut self) -> &mut L {
        let list = match self.runs.last_mut() {
            Some(run) if run.kind == TypeId::of::<L>() => {
                run.count += 1;
                run.list
            }
            _ => self.begin_run::<L>(),
        };
        let list: &mut dyn Any = &mut *self.lists[list];
        list.downcast_mut().expect("a run names a list of its kind")
    }

    fn begin_run<L: List + Default>(&mut self) -> usize {
        let found = self.lists.iter().position(|list| (&**list as &dyn Any).is::<L>());
        let list = found.unwrap_or_else(|| {
            self.lists.push(Box::<L>::default());
            self.lists.len() - 1
        });
        self.runs.push(Run { kind: TypeId::of::<L>(), list, count: 1 });
        list
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.runs.is_empty() && !self.buffer_is_used && self.resource_changes.is_empty()
    }

    fn apply(&mut self, world: &mut World, resources: &mut Resources) {
        for Run { list, count, .. } in self.runs.drain(..) {
            self.lists[list].apply(count, world);
        }
        if mem::take(&mut self.buffer_is_used) {
            self.buffer.run_on(world);
        }
        for change in self.resource_changes.drain(..) {
            change(resources);
        }
    }
}

/// All the commands of one system. A parallel loop adds a queue for each batch.
#[derive(Default)]
#[allow(unreachable_pub)]
pub struct Pending {
    closed: Vec<Queue>,
    /// Comes after the closed ones.
    pub(crate) open: Queue,
    /// Empty queues, kept for their memory.
    spare: Vec<Queue>,
}

impl Pending {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.closed.is_empty() && self.open.is_empty()
    }

    pub(crate) fn fork(&mut self) -> Self {
        Self { open: self.spare.pop().unwrap_or_default(), closed: Vec::new(), spare: Vec::new() }
    }

    pub(crate) fn append(&mut self, later: Self) {
        for queue in later.closed.into_iter().chain([later.open]) {
            let earlier = mem::replace(&mut self.open, queue);
            if earlier.is_empty() { &mut self.spare } else { &mut self.closed }.push(earlier);
        }
    }

    pub(crate) fn apply(&mut self, world: &mut World, resources: &mut Resources) {
        // Moved out, so that a command that panics leaves nothing half applied behind.
        let mut all = mem::take(self);
        for mut queue in all.closed.drain(..) {
            queue.apply(world, resources);
            all.spare.push(queue);
        }
        all.open.apply(world, resources);
        *self = all;
    }
}
