//! Queries that only read, and so can be used many times at once.

use std::sync::OnceLock;

use hecs::{Entity, QueryShared, ViewBorrow, World};

use crate::access::{Access, QueryAccess};
use crate::matches::{self, NotSingle};
use crate::param::{Fetched, SystemParam};
use crate::resources::Resources;
use crate::sources::Sources;

/// A system parameter like [`Query`](crate::Query), for a `Q` without `&mut`. All its methods take
/// `&self`, so loops nest, look-ups can be held together, and threads can share it.
///
/// Each match is found by its id, so a single loop is faster with a `Query`.
///
/// ```
/// use hecs_scheduler::{ReadQuery, ResMut, Schedule, Stage};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Height(u32);
///
/// fn rank(heights: ReadQuery<&Height>, mut ranks: ResMut<Vec<usize>>) {
///     for own in heights.iter() {
///         ranks.push(heights.iter().filter(|other| other.0 > own.0).count());
///     }
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// world.extend([5, 9, 7].map(|height| (Height(height),)));
/// let builder = Schedule::builder().resource(Vec::<usize>::new()).fixed(rank);
/// builder.build(&mut world, &mut resources)?.run(Stage::Fixed, &mut world, &mut resources)?;
/// assert_eq!(*resources.get::<Vec<usize>>().unwrap(), [2, 0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ReadQuery<'w, Q: hecs::Query> {
    world: &'w World,
    view: ViewBorrow<'w, Q>,
    /// Listed on first use, so that a system that only looks up does not pay for it.
    matches: OnceLock<Vec<Entity>>,
}

impl<'w, Q: hecs::Query + QueryShared> ReadQuery<'w, Q> {
    /// A query outside any system, as in a test or in the code that draws.
    pub fn new(world: &'w World) -> Self {
        Self { world, view: world.view(), matches: OnceLock::new() }
    }

    /// The components of one entity, if it exists and matches.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<Q::Item<'_>> {
        if matches::is_stored(self.world, entity) { self.view.get(entity) } else { None }
    }

    /// Visits the matches in storage order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Q::Item<'_>> {
        self.matches().iter().map(|&entity| self.item(entity))
    }

    /// Each two matches once, the earlier first.
    ///
    /// ```
    /// # use hecs_scheduler::{ReadQuery, hecs::World};
    /// # let mut world = World::new();
    /// world.extend([(2,), (3,), (5,)]);
    /// let numbers = ReadQuery::<&i32>::new(&world);
    /// assert_eq!(numbers.pairs().map(|(a, b)| a * b).collect::<Vec<_>>(), [6, 10, 15]);
    /// ```
    pub fn pairs(&self) -> impl Iterator<Item = (Q::Item<'_>, Q::Item<'_>)> {
        matches::pairs(self.matches()).map(|[first, second]| (self.item(first), self.item(second)))
    }

    /// The one match. `?` turns none, or several, into an error that names the system.
    pub fn single(&self) -> Result<Q::Item<'_>, NotSingle> {
        matches::only::<Q, _>(self.iter())
    }

    /// How many entities match.
    pub fn count(&self) -> usize {
        self.matches().len()
    }

    fn matches(&self) -> &[Entity] {
        self.matches.get_or_init(|| matches::list::<Q>(self.world))
    }

    #[inline]
    fn item(&self, entity: Entity) -> Q::Item<'_> {
        self.view.get(entity).expect("it is a match")
    }
}

impl<Q: QueryAccess + QueryShared + 'static> SystemParam for ReadQuery<'_, Q> {
    type State = ();
    type Item<'a> = ReadQuery<'a, Q>;
    const WORLD_USERS: usize = 1;

    fn init(access: &mut Access, _: &mut Resources) {
        access.add_query::<Q>();
    }

    fn fetch<'a>(_: &'a mut (), from: &mut Sources<'a>) -> Fetched<'a, Self> {
        Ok(ReadQuery::new(from.world.share()))
    }
}
