//! Messages between systems.
//!
//! Each reader has a cursor into one queue, and an event is dropped when every cursor has passed
//! it. Double buffering would be simpler, but loses events when a reader's stage runs less often
//! than the writer's.

use std::any::TypeId;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use crate::access::{Access, Borrow, BorrowKind};
use crate::memory::{Memory, PARKED, Visitor};
use crate::outbox::Outbox;
use crate::param::{Fetched, SystemParam};
use crate::resources::{Res, ResMut, Resources};
use crate::sources::Sources;

#[allow(unreachable_pub)]
pub struct Queue<T> {
    events: VecDeque<T>,
    /// How many events came before the front one.
    dropped: u64,
    /// Weak, so that the readers of a dropped schedule hold nothing back.
    cursors: Vec<Weak<AtomicU64>>,
    /// Empty lists for the batches of parallel loops, kept for their memory.
    spare: Vec<VecDeque<T>>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { events: VecDeque::new(), dropped: 0, cursors: Vec::new(), spare: Vec::new() }
    }
}

impl<T> Queue<T> {
    fn sent(&self) -> u64 {
        self.dropped + self.events.len() as u64
    }

    fn drop_read_events(&mut self) {
        let mut slowest = self.sent();
        self.cursors.retain(|cursor| {
            let Some(cursor) = cursor.upgrade() else { return false };
            slowest = slowest.min(cursor.load(Relaxed));
            true
        });
        self.events.drain(..(slowest - self.dropped) as usize);
        self.dropped = slowest;
    }
}

impl<T: Clone> Queue<T> {
    /// A copy of the events and their numbering, with no readers.
    pub(crate) fn save(&self) -> Self {
        Self { events: self.events.clone(), dropped: self.dropped, ..Self::default() }
    }

    /// Each reader is moved as little as keeps it within the restored events.
    pub(crate) fn restore(&mut self, saved: &Self) {
        self.events.clone_from(&saved.events);
        self.dropped = saved.dropped;
        for cursor in self.cursors.iter().filter_map(Weak::upgrade) {
            let seen = cursor.load(Relaxed);
            if seen != PARKED {
                cursor.store(seen.clamp(self.dropped, self.sent()), Relaxed);
            }
        }
    }
}

impl Resources {
    /// Sends an event from outside the schedule, such as a key press. Build the schedule first:
    /// a reader sees what is sent after it was built.
    pub fn send<T: Send + Sync + 'static>(&mut self, event: T) {
        let queue = self.get_or_default::<Queue<T>>();
        queue.drop_read_events();
        queue.events.push_back(event);
    }
}

/// A system parameter that sends events.
pub struct EventWriter<'a, T>(Target<'a, T>);

enum Target<'a, T> {
    Shared(ResMut<'a, Queue<T>>),
    /// That of one batch of a parallel loop.
    Batch(&'a mut Queue<T>),
}

impl<T> EventWriter<'_, T> {
    #[inline]
    fn queue(&mut self) -> &mut Queue<T> {
        match &mut self.0 {
            Target::Shared(queue) => queue,
            Target::Batch(queue) => queue,
        }
    }

    /// Sends one event.
    pub fn send(&mut self, event: T) {
        self.queue().events.push_back(event);
    }

    /// Sends each of `events`, in order.
    pub fn send_all(&mut self, events: impl IntoIterator<Item = T>) {
        self.queue().events.extend(events);
    }
}

impl<T: Send + Sync + 'static> SystemParam for EventWriter<'_, T> {
    type State = usize;
    type Item<'a> = EventWriter<'a, T>;

    fn init(access: &mut Access, resources: &mut Resources) -> usize {
        access.add(Borrow::of::<T>(BorrowKind::Event, true));
        resources.get_or_default::<Queue<T>>();
        0
    }

    fn fetch<'a>(slot: &'a mut usize, from: &mut Sources<'a>) -> Fetched<'a, Self> {
        let mut queue = ResMut::<Queue<T>>::fetch(slot, from)?;
        queue.drop_read_events();
        Ok(EventWriter(Target::Shared(queue)))
    }
}

impl<T: Send + 'static> Outbox for &mut EventWriter<'_, T> {
    type Writer<'a> = EventWriter<'a, T>;
    type Batch = Queue<T>;

    fn fork(&mut self) -> Queue<T> {
        Queue { events: self.queue().spare.pop().unwrap_or_default(), ..Queue::default() }
    }

    #[inline]
    fn writer(batch: &mut Queue<T>) -> EventWriter<'_, T> {
        EventWriter(Target::Batch(batch))
    }

    fn append(&mut self, mut batch: Queue<T>) {
        let queue = self.queue();
        queue.events.append(&mut batch.events);
        queue.spare.push(batch.events);
    }
}

/// A system parameter that sees every event exactly once, however seldom the system runs.
///
/// Events wait for their slowest reader, so one that stops reading keeps them in memory. In a
/// start-up system, add [`once`](crate::IntoSystem::once), which lets go of them.
///
/// ```
/// use hecs_scheduler::{EventReader, EventWriter, ResMut, Schedule, Stage};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Hit(u32);
///
/// fn strike(mut hits: EventWriter<Hit>) {
///     hits.send(Hit(5));
/// }
///
/// fn tally(mut hits: EventReader<Hit>, mut damage: ResMut<u32>) {
///     *damage += hits.read().map(|hit| hit.0).sum::<u32>();
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let builder = Schedule::builder().resource(0_u32).fixed(strike).frame(tally);
/// let mut schedule = builder.build(&mut world, &mut resources)?;
/// for stage in [Stage::Fixed, Stage::Fixed, Stage::Fixed, Stage::Frame, Stage::Frame] {
///     schedule.run(stage, &mut world, &mut resources)?;
/// }
/// assert_eq!(*resources.get::<u32>().unwrap(), 15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EventReader<'a, T> {
    queue: Res<'a, Queue<T>>,
    cursor: &'a AtomicU64,
}

impl<T> EventReader<'_, T> {
    /// The events that this system has not seen yet, oldest first. All of them now count as seen.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &T> {
        // A parked reader that a snapshot has revived starts from now.
        let seen = self.cursor.swap(self.queue.sent(), Relaxed).min(self.queue.sent());
        self.queue.events.range((seen - self.queue.dropped) as usize..)
    }
}

impl<T: Send + Sync + 'static> SystemParam for EventReader<'_, T> {
    type State = (usize, Arc<AtomicU64>);
    type Item<'a> = EventReader<'a, T>;

    fn init(access: &mut Access, resources: &mut Resources) -> Self::State {
        access.add(Borrow::of::<T>(BorrowKind::Event, false));
        let queue = resources.get_or_default::<Queue<T>>();
        let cursor = Arc::new(AtomicU64::new(queue.sent()));
        queue.cursors.push(Arc::downgrade(&cursor));
        (0, cursor)
    }

    fn fetch<'a>((slot, cursor): &'a mut Self::State, from: &mut Sources<'a>) -> Fetched<'a, Self> {
        Ok(EventReader { queue: Res::<Queue<T>>::fetch(slot, from)?, cursor })
    }

    fn show_memory((_, cursor): &mut Self::State, to: &mut Visitor<'_>) {
        to.show(Memory::Cursor(TypeId::of::<T>(), cursor));
    }
}
