//! Which entities a query matches: what both kinds of query share.

use std::any::type_name;
use std::fmt;

use hecs::{Entity, With, World};

use crate::access::short_name;

/// hecs's views take a reused id that is only reserved for a row of the empty archetype, far out
/// of bounds. So every look-up asks this first.
#[inline]
pub(crate) fn is_stored(world: &World, entity: Entity) -> bool {
    world.entity(entity).is_ok()
}

/// In storage order. It borrows no component.
pub(crate) fn list<Q: hecs::Query>(world: &World) -> Vec<Entity> {
    world.query::<With<Entity, Q>>().iter().collect()
}

pub(crate) fn pairs(entities: &[Entity]) -> impl Iterator<Item = [Entity; 2]> {
    let with_later = |(index, &first): (usize, &Entity)| {
        entities[index + 1..].iter().map(move |&later| [first, later])
    };
    entities.iter().enumerate().flat_map(with_later)
}

pub(crate) fn only<Q, I: ExactSizeIterator>(mut matches: I) -> Result<I::Item, NotSingle> {
    let found = matches.len();
    matches.next().filter(|_| found == 1).ok_or(NotSingle { query: type_name::<Q>(), found })
}

/// [`Query::single`](crate::Query::single) found no match, or more than one.
#[derive(Debug, PartialEq, Eq)]
pub struct NotSingle {
    query: &'static str,
    found: usize,
}

impl fmt::Display for NotSingle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected one entity with {}, found {}", short_name(self.query), self.found)
    }
}

impl std::error::Error for NotSingle {}
