//! The parameter through which systems reach components.

use hecs::{Batch, BatchedIter, Entity, QueryBorrow, QueryIter, QueryShared, ViewBorrow, World};

use crate::access::{Access, QueryAccess};
use crate::batches;
use crate::columns::{self, Columns};
use crate::matches::{self, NotSingle};
use crate::outbox::Outbox;
use crate::param::{Fetched, SystemParam};
use crate::read_query::ReadQuery;
use crate::resources::Resources;
use crate::sources::{Sources, WorldRef};

/// Entities in one batch of a parallel loop, unless the caller says otherwise. Large enough to
/// hide the cost of a rayon job behind the cheapest loop body.
const DEFAULT_BATCH_SIZE: u32 = 4096;

/// A system parameter that gives the components of every entity that matches `Q`.
///
/// `Q` is any hecs query: `&T`, `&mut T`, [`Entity`], `Option<&T>`, [`hecs::With`],
/// [`hecs::Without`], [`hecs::Or`], [`hecs::Satisfies`] and tuples of them. To nest
/// loops, or to hold two look-ups, take a [`ReadQuery`].
///
/// ```
/// use hecs_scheduler::{Query, Schedule, Stage};
/// use hecs_scheduler::hecs::Without;
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Height(f32);
/// struct Boost(f32);
/// struct Pinned;
///
/// fn rise(mut loose: Query<Without<(&mut Height, Option<&Boost>), &Pinned>>) {
///     for (height, boost) in loose.iter() {
///         height.0 += 1.0 + boost.map_or(0.0, |boost| boost.0);
///     }
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let boosted = world.spawn((Height(0.0), Boost(2.0)));
/// let pinned = world.spawn((Height(0.0), Pinned));
/// let mut schedule = Schedule::builder().fixed(rise).build(&mut world, &mut resources)?;
/// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
/// assert_eq!(world.get::<&Height>(boosted)?.0, 3.0);
/// assert_eq!(world.get::<&Height>(pinned)?.0, 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Query<'w, Q: hecs::Query> {
    world: WorldRef<'w>,
    batch_size: u32,
    borrows: Borrows<'w, Q>,
}

/// hecs's run-time borrows, taken on first use. At most one of the two is held.
struct Borrows<'w, Q: hecs::Query> {
    iteration: Option<QueryBorrow<'w, Q>>,
    lookup: Option<ViewBorrow<'w, Q>>,
}

impl<'w, Q: hecs::Query> Borrows<'w, Q> {
    const NONE: Self = Self { iteration: None, lookup: None };

    #[inline]
    fn for_iteration(&mut self, world: &'w World) -> &mut QueryBorrow<'w, Q> {
        self.lookup = None;
        self.iteration.get_or_insert_with(|| world.query())
    }

    #[inline]
    fn for_lookup(&mut self, world: &'w World) -> &mut ViewBorrow<'w, Q> {
        self.iteration = None;
        self.lookup.get_or_insert_with(|| world.view())
    }
}

impl<'w, Q: hecs::Query> Query<'w, Q> {
    /// A query outside any system, as in a test or an [exclusive](crate::exclusive) system.
    pub fn new(world: &'w World) -> Self {
        Self::on(WorldRef::Shared(world))
    }

    #[inline]
    fn on(world: WorldRef<'w>) -> Self {
        Self { world, batch_size: DEFAULT_BATCH_SIZE, borrows: Borrows::NONE }
    }

    /// Visits the matches in storage order, which is the same on every run.
    #[inline]
    pub fn iter(&mut self) -> QueryIter<'_, Q> {
        match self.world {
            WorldRef::Sole(ref mut world) => world.query_mut().into_iter(),
            _ => self.borrows.for_iteration(self.world.share()).iter(),
        }
    }

    /// How many entities match.
    pub fn count(&self) -> usize {
        columns::matching::<Q>(self.world.get()).map(|archetype| archetype.len() as usize).sum()
    }

    /// The components of one entity, if it exists and matches. The first lookup allocates once.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// let (named, other) = (world.spawn(("Ada",)), world.spawn((7,)));
    /// let mut names = Query::<&&str>::new(&world);
    /// assert_eq!(names.get(named), Some(&"Ada"));
    /// assert_eq!(names.get(other), None);
    /// ```
    #[inline]
    pub fn get(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        if matches::is_stored(self.world.get(), entity) {
            self.view().get_mut(entity)
        } else {
            None
        }
    }

    /// The components of several entities at once, if they all match and no two are the same.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// let (giver, taker) = (world.spawn((10,)), world.spawn((0,)));
    /// let mut purses = Query::<&mut i32>::new(&world);
    /// if let Some([from, to]) = purses.get_many([giver, taker]) {
    ///     std::mem::swap(from, to);
    /// }
    /// assert_eq!(purses.get(taker), Some(&mut 10));
    /// assert_eq!(purses.get_many([giver, giver]), None);
    /// ```
    pub fn get_many<const N: usize>(&mut self, entities: [Entity; N]) -> Option<[Q::Item<'_>; N]> {
        for (index, entity) in entities.iter().enumerate() {
            let is_match = self.get(*entity).is_some();
            if !is_match || entities[..index].contains(entity) {
                return None;
            }
        }
        if N == 0 {
            // hecs's check for twins fails on an empty list.
            return Some(std::array::from_fn(|_| unreachable!()));
        }
        Some(self.view().get_disjoint_mut(entities).map(|item| item.expect("it was found above")))
    }

    /// Visits each two matches once, the earlier in storage order first.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// world.extend((0..4).map(|_| (0_u32,)));
    /// Query::<&mut u32>::new(&world).for_each_pair(|a, b| (*a, *b) = (*a + 1, *b + 1));
    /// assert!(world.query_mut::<&u32>().into_iter().all(|&handshakes| handshakes == 3));
    /// ```
    pub fn for_each_pair(&mut self, mut visit: impl FnMut(Q::Item<'_>, Q::Item<'_>)) {
        let entities = matches::list::<Q>(self.world.get());
        let view = self.view();
        matches::pairs(&entities).for_each(|pair| {
            if let [Some(first), Some(second)] = view.get_disjoint_mut(pair) {
                visit(first, second);
            }
        });
    }

    /// The same query with methods that take `&self`, if `Q` only reads.
    pub fn read(&self) -> ReadQuery<'_, Q>
    where
        Q: QueryShared,
    {
        ReadQuery::new(self.world.get())
    }

    /// The match at `index` in storage order, found much sooner than by `iter().nth(index)`.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// world.extend((0..5).map(|n| (n,)));
    /// world.spawn((77, "another archetype"));
    /// let mut numbers = Query::<&i32>::new(&world);
    /// assert_eq!([3, 5, 6].map(|index| numbers.nth(index).copied()), [Some(3), Some(77), None]);
    /// ```
    pub fn nth(&mut self, index: usize) -> Option<Q::Item<'_>> {
        // Batches are skipped whole, and never span archetypes.
        const BATCH: usize = 1024;
        let (mut batches, mut rest) = (0, index);
        for archetype in columns::matching::<Q>(self.world.get()) {
            let rows = archetype.len() as usize;
            if rest < rows {
                break;
            }
            (batches, rest) = (batches + rows.div_ceil(BATCH), rest - rows);
        }
        self.batches(BATCH as u32).nth(batches + rest / BATCH)?.nth(rest % BATCH)
    }

    /// Random access to the matches: hecs's own view.
    ///
    /// If `Q` matches an entity with no components, as `(Entity, Option<&T>)` does, hecs reads out of
    /// bounds when it is asked for an id that is yet to be spawned: one from a [`Spawner`](crate::Spawner)
    /// before the barrier, or one kept from before a restore. [`get`](Self::get),
    /// [`get_many`](Self::get_many) and [`ReadQuery`] check for that.
    #[inline]
    pub fn view(&mut self) -> &mut ViewBorrow<'w, Q> {
        self.borrows.for_lookup(self.world.share())
    }

    /// The one match. `?` turns none, or several, into an error that names the system.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// world.spawn((7_u32,));
    /// assert_eq!(Query::<&u32>::new(&world).single(), Ok(&7));
    /// world.spawn((8_u32,));
    /// assert!(Query::<&u32>::new(&world).single().is_err());
    /// ```
    pub fn single(&mut self) -> Result<Q::Item<'_>, NotSingle> {
        matches::only::<Q, _>(self.iter())
    }

    /// Sets how many entities make one batch of the parallel loops (4,096 at first). Lower it when
    /// each entity takes long. A single batch runs on the calling thread.
    pub fn batch_size(&mut self, entities: usize) -> &mut Self {
        self.batch_size = entities.clamp(1, i32::MAX as usize) as u32;
        self
    }

    fn batches(&mut self, size: u32) -> BatchedIter<'_, Q> {
        match self.world {
            WorldRef::Sole(ref mut world) => world.query_mut().into_iter_batched(size),
            _ => self.borrows.for_iteration(self.world.share()).iter_batched(size),
        }
    }
}

impl<Q: hecs::Query> Query<'_, Q>
where
    for<'a> Q::Item<'a>: Send,
{
    /// Visits every match, in parallel.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// world.extend((0..10_000_u32).map(|n| (n,)));
    /// Query::<&mut u32>::new(&world).par_for_each(|n| *n *= 2);
    /// assert_eq!(world.query_mut::<&u32>().into_iter().max(), Some(&19_998));
    /// ```
    pub fn par_for_each(&mut self, visit: impl Fn(Q::Item<'_>) + Sync) {
        self.par_fold(|| (), |(), item| visit(item), |(), ()| ());
    }

    /// Folds each batch from `start()` in parallel, then combines the batches in storage order.
    /// The batches do not depend on the thread count, so neither do a float sum's bits.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// world.extend((0..10_000).map(|_| (0.5_f32,)));
    /// let total = Query::<&f32>::new(&world).par_fold(|| 0.0, |sum, x| sum + x, |a, b| a + b);
    /// assert_eq!(total, 5_000.0);
    /// ```
    pub fn par_fold<T: Send>(
        &mut self,
        start: impl Fn() -> T + Sync,
        fold: impl Fn(T, Q::Item<'_>) -> T + Sync,
        mut combine: impl FnMut(T, T) -> T,
    ) -> T {
        let fold_batch = |result: &mut Option<T>, batch: Batch<'_, Q>| {
            *result = Some(batch.fold(start(), &fold));
        };
        let mut total = None;
        let gather = |total: &mut Option<T>, result: Option<T>| {
            *total = total.take().into_iter().chain(result).reduce(&mut combine);
        };
        batches::fork_join(self.batches(self.batch_size), &mut total, |_| None, fold_batch, gather);
        total.unwrap_or_else(&start)
    }

    /// Visits every match in parallel, with commands or events to write to. They end up in the
    /// order that a plain loop gives, on any number of threads.
    ///
    /// ```
    /// use hecs_scheduler::{Commands, EventWriter, Query, Schedule, Stage};
    /// use hecs_scheduler::hecs::Entity;
    /// # use hecs_scheduler::{Resources, hecs::World};
    ///
    /// struct Fuse(u32);
    /// struct Bang(Entity);
    ///
    /// fn burn(mut all: Query<(Entity, &mut Fuse)>, mut commands: Commands, mut bangs: EventWriter<Bang>) {
    ///     let outbox = (&mut commands, &mut bangs);
    ///     all.par_for_each_with(outbox, |(entity, fuse), (mut commands, mut bangs)| {
    ///         fuse.0 -= 1;
    ///         if fuse.0 == 0 {
    ///             commands.despawn(entity);
    ///             bangs.send(Bang(entity));
    ///         }
    ///     });
    /// }
    ///
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// world.extend((0..10_000).map(|n| (Fuse(1 + n % 10),)));
    /// let builder = Schedule::builder().fixed(burn);
    /// builder.build(&mut world, &mut resources)?.run(Stage::Fixed, &mut world, &mut resources)?;
    /// assert_eq!(world.len(), 9_000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn par_for_each_with<O: Outbox>(
        &mut self,
        mut outbox: O,
        visit: impl Fn(Q::Item<'_>, O::Writer<'_>) + Sync,
    ) {
        let visit_batch = |sent: &mut O::Batch, batch: Batch<'_, Q>| {
            batch.for_each(|item| visit(item, O::writer(sent)));
        };
        let batches = self.batches(self.batch_size);
        batches::fork_join(batches, &mut outbox, O::fork, visit_batch, O::append);
    }
}

impl<Q: Columns> Query<'_, Q> {
    /// Visits the whole columns of each matching archetype in turn.
    pub fn columns(&mut self, mut visit: impl FnMut(Q::Slices<'_>)) {
        self.columns_with_len(|slices, _| visit(slices));
    }

    /// Visits the columns a batch at a time, in parallel. Within an archetype, every batch but the
    /// last is exactly [`batch_size`](Self::batch_size) long.
    ///
    /// ```
    /// # use hecs_scheduler::{Query, hecs::World};
    /// # let mut world = World::new();
    /// world.extend((0..10_000).map(|_| (1.0_f32, 2_u8)));
    /// Query::<(&mut f32, &u8)>::new(&world).par_columns(|(values, factors)| {
    ///     for (value, &factor) in values.iter_mut().zip(factors) {
    ///         *value *= f32::from(factor);
    ///     }
    /// });
    /// assert!(world.query_mut::<&f32>().into_iter().all(|&value| value == 2.0));
    /// ```
    pub fn par_columns(&mut self, visit: impl Fn(Q::Slices<'_>) + Sync) {
        let size = self.batch_size as usize;
        self.columns_with_len(|slices, rows| columns::par_chunks::<Q>(slices, rows, size, &visit));
    }

    fn columns_with_len(&mut self, mut visit: impl FnMut(Q::Slices<'_>, usize)) {
        self.borrows = Borrows::NONE;
        for archetype in columns::matching::<Q>(self.world.get()) {
            visit(Q::slices(&mut Q::borrow(archetype)), archetype.len() as usize);
        }
    }
}

impl<Q: QueryAccess + 'static> SystemParam for Query<'_, Q> {
    type State = ();
    type Item<'a> = Query<'a, Q>;
    const WORLD_USERS: usize = 1;

    fn init(access: &mut Access, _: &mut Resources) {
        access.add_query::<Q>();
    }

    #[inline]
    fn fetch<'a>(_: &'a mut (), from: &mut Sources<'a>) -> Fetched<'a, Self> {
        Ok(Query::on(from.world.hand_on()))
    }
}
