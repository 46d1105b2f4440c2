//! Entities grouped by a shared value, as Unity's shared components group them.
//!
//! hecs stores entities by their set of types, not by value. But entities that are spawned
//! together lie together, so a group is a few runs of rows, found by one scan of the key column.
//! Nothing is copied, and there is no index to go stale.

use std::marker::PhantomData;

use hecs::{Component, World};

use super::columns::{Columns, matching};
use super::param::{Fetched, Sources, SystemParam};
use super::{Access, Resources};

/// A system parameter that gives the matches of `Q`, grouped by their `K` component.
///
/// It is fastest when the entities of a group were spawned one after another.
///
/// ```
/// use common::ecs::{Grouped, Schedule, Stage};
/// use common::rayon::prelude::*;
/// # use common::{ecs::Resources, hecs::World};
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
    runs: &'r mut [(&'c K, Option<Q::Slices<'c>>)],
}

impl<'c, K, Q: Columns> Group<'_, 'c, K, Q> {
    /// The shared value.
    pub fn key(&self) -> &'c K {
        self.key
    }

    /// Hands out the group's columns in storage order, a run of adjacent entities at a time. Each
    /// run is handed out once.
    pub fn runs(&mut self) -> impl Iterator<Item = Q::Slices<'c>> {
        self.runs.iter_mut().filter_map(|(_, slices)| slices.take())
    }
}

impl<K: Component + Ord, Q: Columns> Grouped<'_, K, Q> {
    /// Calls `visit` with the groups, in the order of their keys. Groups can go to other threads.
    pub fn with<R>(&mut self, visit: impl FnOnce(Vec<Group<'_, '_, K, Q>>) -> R) -> R {
        let mut guards: Vec<_> = matching::<(&K, Q)>(self.world).map(<(&K, Q)>::borrow).collect();
        let mut runs = Vec::new();
        for guard in &mut guards {
            let (keys, mut rest) = <(&K, Q)>::slices(guard);
            for same in keys.chunk_by(|a, b| a == b) {
                let run;
                (run, rest) = Q::split_at(rest, same.len());
                runs.push((&same[0], Some(run)));
            }
        }
        runs.sort_by_key(|run| run.0);
        let groups = runs.chunk_by_mut(|a, b| a.0 == b.0);
        visit(groups.map(|runs| Group { key: runs[0].0, runs }).collect())
    }
}

impl<K: Component + Ord, Q: Columns + 'static> SystemParam for Grouped<'_, K, Q> {
    type State = ();
    type Item<'a> = Grouped<'a, K, Q>;

    fn init(access: &mut Access, _: &mut Resources) {
        access.add_query::<(&K, Q)>();
    }

    fn fetch<'a>(_: &'a mut (), from: Sources<'a>) -> Fetched<'a, Self> {
        Ok(Grouped { world: from.world, marker: PhantomData })
    }
}
