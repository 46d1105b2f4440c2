//! Entities grouped by a shared value, as Unity's shared components group them.
//!
//! hecs stores entities by their set of types, not by value. But entities that are spawned
//! together lie together, so a group is a few runs of rows, found by one scan of the key column.
//! Nothing is copied, and there is no index to go stale.

use std::marker::PhantomData;

use hecs::{Component, World};
use rayon::prelude::*;

use crate::access::Access;
use crate::columns::{Columns, matching};
use crate::param::{Fetched, SystemParam};
use crate::resources::Resources;
use crate::sources::Sources;

/// A system parameter that gives the matches of `Q`, grouped by their `K` component.
///
/// It is fastest when the entities of a group were spawned one after another.
///
/// ```
/// use hecs_scheduler::{Grouped, Schedule, Stage};
/// use hecs_scheduler::rayon::prelude::*;
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// #[derive(PartialEq, Eq, PartialOrd, Ord)]
/// struct Team(u8);
/// struct Gold(u32);
///
/// fn tax(mut players: Grouped<Team, &mut Gold>) {
///     players.with(|teams| {
///         teams.into_par_iter().for_each(|mut team| {
///             let rate = u32::from(team.key().0);
///             team.runs().flatten().for_each(|gold| gold.0 -= rate);
///         });
///     });
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let players = [1, 2, 1].map(|team| world.spawn((Team(team), Gold(10))));
/// let builder = Schedule::builder().fixed(tax);
/// builder.build(&mut world, &mut resources)?.run(Stage::Fixed, &mut world, &mut resources)?;
/// assert_eq!(players.map(|player| world.get::<&Gold>(player).unwrap().0), [9, 8, 9]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grouped<'w, K, Q> {
    world: &'w World,
    marker: PhantomData<fn(K, Q)>,
}

/// The entities that share one value of `K`.
pub struct Group<'r, 'c, K, Q: Columns> {
    key: &'c K,
    runs: &'r mut [Run<'c, K, Q>],
}

struct Run<'c, K, Q: Columns> {
    key: &'c K,
    rows: usize,
    slices: Option<Q::Slices<'c>>,
}

impl<'c, K, Q: Columns> Group<'_, 'c, K, Q> {
    /// The shared value.
    pub fn key(&self) -> &'c K {
        self.key
    }

    /// Hands out the group's columns in storage order, a run of adjacent entities at a time. Each
    /// run is handed out once.
    pub fn runs(&mut self) -> impl Iterator<Item = Q::Slices<'c>> {
        self.runs.iter_mut().filter_map(|run| run.slices.take())
    }

    /// How many entities share the value.
    pub fn count(&self) -> usize {
        self.runs.iter().map(|run| run.rows).sum()
    }

    /// Hands out the same runs, cut and gathered into parts of `size` entities. The last part may
    /// have fewer.
    pub fn parts(&mut self, size: usize) -> Vec<Vec<Q::Slices<'c>>> {
        let (mut parts, mut room) = (Vec::<Vec<_>>::new(), 0);
        for run in self.runs.iter_mut() {
            let Some(mut rest) = run.slices.take() else { continue };
            let mut left = run.rows;
            while left > 0 {
                if room == 0 {
                    parts.push(Vec::new());
                    room = size.max(1);
                }
                let taken = left.min(room);
                let (piece, after) = Q::split_at(rest, taken);
                parts.last_mut().expect("one was pushed above").push(piece);
                rest = after;
                left -= taken;
                room -= taken;
            }
        }
        parts
    }
}

/// The row after each run of equal keys.
fn run_ends<K: Eq + Sync>(keys: &[K]) -> Vec<usize> {
    const BLOCK: usize = 256;
    const MIN_BLOCKS_PER_JOB: usize = 256;
    let next = keys.get(1..).unwrap_or_default();
    let blocks = keys.par_chunks(BLOCK).zip(next.par_chunks(BLOCK)).enumerate();
    // With no early exit, the test of a whole block becomes vector instructions.
    let differs =
        |keys: &[K], next: &[K]| keys.iter().zip(next).fold(false, |any, (a, b)| any | (a != b));
    let mut ends: Vec<usize> = (blocks.with_min_len(MIN_BLOCKS_PER_JOB))
        .filter(|(_, (keys, next))| differs(keys, next))
        .flat_map_iter(|(block, (keys, next))| {
            let changes = (0..next.len()).filter(move |&row| keys[row] != next[row]);
            changes.map(move |row| block * BLOCK + row + 1)
        })
        .collect();
    ends.push(keys.len());
    ends
}

impl<'w, K: Component + Ord, Q: Columns> Grouped<'w, K, Q> {
    /// Groups outside any system, as in a test or a report.
    pub fn new(world: &'w World) -> Self {
        Self { world, marker: PhantomData }
    }

    /// Calls `visit` with the groups, in the order of their keys. Groups can go to other threads.
    pub fn with<R>(&mut self, visit: impl FnOnce(Vec<Group<'_, '_, K, Q>>) -> R) -> R {
        let mut guards: Vec<_> = matching::<(&K, Q)>(self.world).map(<(&K, Q)>::borrow).collect();
        let mut runs = Vec::new();
        for guard in &mut guards {
            let (keys, mut rest) = <(&K, Q)>::slices(guard);
            let mut start = 0;
            for end in run_ends(keys) {
                let slices;
                (slices, rest) = Q::split_at(rest, end - start);
                runs.push(Run { key: &keys[start], rows: end - start, slices: Some(slices) });
                start = end;
            }
        }
        runs.sort_by_key(|run| run.key);
        let groups = runs.chunk_by_mut(|a, b| a.key == b.key);
        visit(groups.map(|runs| Group { key: runs[0].key, runs }).collect())
    }
}

impl<K: Component + Ord, Q: Columns + 'static> SystemParam for Grouped<'_, K, Q> {
    type State = ();
    type Item<'a> = Grouped<'a, K, Q>;
    const WORLD_USERS: usize = 1;

    fn init(access: &mut Access, _: &mut Resources) {
        access.add_query::<(&K, Q)>();
    }

    fn fetch<'a>(_: &'a mut (), from: &mut Sources<'a>) -> Fetched<'a, Self> {
        Ok(Grouped::new(from.world.share()))
    }
}
