//! What a system reads and writes, worked out from its parameter types.

use std::any::{TypeId, type_name};
use std::fmt;

use hecs::{Component, Entity, Fetch, Or, Satisfies, With, Without};

use crate::tuples::for_each_tuple;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum BorrowKind {
    Component,
    Resource,
    Event,
    /// The world's supply of entity ids.
    Ids,
    Local,
}

/// One type that a system borrows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Borrow {
    pub(crate) kind: BorrowKind,
    pub(crate) type_id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) writes: bool,
}

impl Borrow {
    pub(crate) fn of<T: 'static>(kind: BorrowKind, writes: bool) -> Self {
        Self { kind, type_id: TypeId::of::<T>(), type_name: type_name::<T>(), writes }
    }

    /// What is borrowed. A component and a resource of one type are different targets.
    pub(crate) fn target(&self) -> (BorrowKind, TypeId) {
        (self.kind, self.type_id)
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        self.target() == other.target() && (self.writes || other.writes)
    }
}

impl fmt::Display for Borrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            BorrowKind::Component => "component",
            BorrowKind::Resource => "resource",
            BorrowKind::Event => "event",
            BorrowKind::Ids => "ids of",
            BorrowKind::Local => "local",
        };
        write!(f, "{kind} {}", short_name(self.type_name))
    }
}

/// The components that every match of a query has, and those that none has.
#[derive(Clone, Default)]
struct Filter {
    present: Vec<TypeId>,
    absent: Vec<TypeId>,
}

impl Filter {
    fn is_disjoint_from(&self, other: &Self) -> bool {
        self.absent.iter().any(|id| other.present.contains(id))
            || other.absent.iter().any(|id| self.present.contains(id))
    }
}

/// Everything that one system borrows. Only the scheduler fills it in and reads it.
#[derive(Default)]
pub struct Access {
    pub(crate) borrows: Vec<Borrow>,
    /// Borrows that order it among other systems, but cannot clash with its own.
    pub(crate) alongside: Vec<Borrow>,
    pub(crate) locals: Vec<Borrow>,
    /// Resources that must exist when the system runs.
    pub(crate) required: Vec<Borrow>,
    /// The first type that two of the system's own borrows conflict over.
    pub(crate) self_conflict: Option<Borrow>,
    pub(crate) has_commands: bool,
    /// For each borrow, the filter of the query that made it.
    filter_of: Vec<Option<Filter>>,
    /// The filter of the query being described.
    filter: Filter,
    /// Whether the query being described may match in ways that `Filter` cannot express.
    inexact: bool,
}

impl Access {
    pub(crate) fn add(&mut self, borrow: Borrow) {
        self.push(borrow, None);
    }

    pub(crate) fn add_alongside(&mut self, borrow: Borrow) {
        self.alongside.push(borrow);
    }

    pub(crate) fn add_query<Q: QueryAccess>(&mut self) {
        let query = Self::of::<Q>();
        self.self_conflict = self.self_conflict.or(query.self_conflict);
        for borrow in query.borrows {
            self.push(borrow, Some(query.filter.clone()));
        }
    }

    fn push(&mut self, borrow: Borrow, filter: Option<Filter>) {
        for (earlier, earlier_filter) in self.borrows.iter().zip(&self.filter_of) {
            let on_other_entities = match (&filter, earlier_filter) {
                (Some(filter), Some(earlier_filter)) => filter.is_disjoint_from(earlier_filter),
                _ => false,
            };
            if earlier.conflicts_with(&borrow) && !on_other_entities {
                self.self_conflict.get_or_insert(borrow);
            }
        }
        self.borrows.push(borrow);
        self.filter_of.push(filter);
    }

    fn of<Q: QueryAccess>() -> Self {
        let mut query = Self::default();
        Q::describe(&mut query);
        query
    }

    fn add_component<T: Component>(&mut self, writes: bool) {
        self.add(Borrow::of::<T>(BorrowKind::Component, writes));
        self.filter.present.push(TypeId::of::<T>());
    }

    /// Takes the borrows of a sub-query that need not match, and so says nothing of the entities.
    fn add_optional<Q: QueryAccess>(&mut self) {
        for borrow in Self::of::<Q>().borrows {
            self.add(borrow);
        }
        self.inexact = true;
    }
}

/// A [`hecs::Query`] whose borrows the scheduler can see.
///
/// Every query built from hecs's own types has it. For a struct with `#[derive(hecs::Query)]`,
/// write `impl QueryAccess for MyQuery<'_> {}`. That derive needs hecs as a dependency of your own,
/// with its feature `macros`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "a query is made of references: write `Query<&T>`, or `Query<(&A, &mut B)>` for several",
    note = "for a struct that derives `hecs::Query`, write `impl QueryAccess for MyQuery<'_> {{}}`"
)]
pub trait QueryAccess: hecs::Query {
    /// Records the borrows. The default asks hecs, which knows no component's name, so messages
    /// name the whole query instead.
    #[doc(hidden)]
    fn describe(access: &mut Access) {
        access.inexact = true;
        Self::Fetch::for_each_borrow(|type_id, writes| {
            access.add(Borrow {
                kind: BorrowKind::Component,
                type_id,
                type_name: type_name::<Self>(),
                writes,
            });
        });
    }
}

impl QueryAccess for Entity {
    fn describe(_: &mut Access) {}
}

impl<T: Component> QueryAccess for &T {
    fn describe(access: &mut Access) {
        access.add_component::<T>(false);
    }
}

impl<T: Component> QueryAccess for &mut T {
    fn describe(access: &mut Access) {
        access.add_component::<T>(true);
    }
}

impl<Q: QueryAccess> QueryAccess for Option<Q> {
    fn describe(access: &mut Access) {
        access.add_optional::<Q>();
    }
}

impl<L: QueryAccess, R: QueryAccess> QueryAccess for Or<L, R> {
    fn describe(access: &mut Access) {
        access.add_optional::<L>();
        access.add_optional::<R>();
    }
}

impl<Q: QueryAccess> QueryAccess for Satisfies<Q> {
    fn describe(_: &mut Access) {}
}

impl<Q: QueryAccess, R: QueryAccess> QueryAccess for With<Q, R> {
    fn describe(access: &mut Access) {
        Q::describe(access);
        let included = Access::of::<R>();
        access.filter.present.extend(included.filter.present);
        access.filter.absent.extend(included.filter.absent);
        access.inexact |= included.inexact;
    }
}

impl<Q: QueryAccess, R: QueryAccess> QueryAccess for Without<Q, R> {
    fn describe(access: &mut Access) {
        Q::describe(access);
        // `Without<Q, (&A, &B)>` still matches an entity with A alone, so only a plain single
        // component is known to be absent.
        let excluded = Access::of::<R>();
        let is_plain = excluded.filter.absent.is_empty() && !excluded.inexact;
        match excluded.filter.present[..] {
            [component] if is_plain => access.filter.absent.push(component),
            _ => access.inexact = true,
        }
    }
}

macro_rules! tuple_access {
    ($($Q:ident),*) => {
        impl<$($Q: QueryAccess),*> QueryAccess for ($($Q,)*) {
            fn describe(_access: &mut Access) {
                $($Q::describe(_access);)*
            }
        }
    };
}
for_each_tuple!(tuple_access);

/// A type's name without its module paths: `a::B<c::D>` becomes `B<D>`.
pub fn short_name(full: &str) -> String {
    full.split_inclusive(|c: char| "<>(),;&[] ".contains(c))
        .map(|path| path.rsplit("::").next().unwrap_or(path))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn borrows<Q: QueryAccess>() -> Vec<(TypeId, bool)> {
        Access::of::<Q>().borrows.iter().map(|borrow| (borrow.type_id, borrow.writes)).collect()
    }

    fn conflict<A: QueryAccess, B: QueryAccess>() -> bool {
        let mut access = Access::default();
        access.add_query::<A>();
        access.add_query::<B>();
        access.self_conflict.is_some()
    }

    #[test]
    fn borrows_match_what_hecs_takes() {
        type Mixed<'a> = Without<
            With<(Entity, &'a u8, Option<&'a mut u16>, Or<&'a u32, &'a mut u64>), &'a i8>,
            Satisfies<&'a i16>,
        >;
        let mut expected = Vec::new();
        <Mixed as hecs::Query>::Fetch::for_each_borrow(|id, writes| expected.push((id, writes)));
        assert_eq!(expected.len(), 4);
        assert_eq!(borrows::<Mixed>(), expected);
    }

    #[test]
    fn queries_conflict_unless_no_entity_can_match_both() {
        assert!(conflict::<&mut u8, &u8>());
        assert!(!conflict::<&u8, &u8>());
        assert!(!conflict::<With<&mut u8, &i8>, Without<&mut u8, &i8>>());
        assert!(!conflict::<(&mut u8, &i8), Without<&u8, &i8>>());
        assert!(conflict::<(&mut u8, Option<&i8>), Without<&u8, &i8>>());
        assert!(conflict::<With<&mut u8, &i8>, Without<&mut u8, (&i8, &i16)>>());
        assert!(conflict::<With<&mut u8, &i8>, Without<&mut u8, (&i8, Or<&i16, &i32>)>>());
        assert!(conflict::<With<&mut u8, &i8>, Without<&mut u8, Without<&i8, &i16>>>());
    }

    #[test]
    fn a_component_is_not_known_to_be_absent_if_only_a_combination_is_excluded() {
        // An entity with just a `u8` and an `i8` matches the first query and each of the second.
        type Marked<'a> = With<&'a mut u8, &'a i8>;
        type Either<'a> = Or<&'a i16, &'a i32>;
        assert!(conflict::<Marked, Without<&mut u8, With<&i8, Either>>>());
        assert!(conflict::<Marked, Without<&mut u8, With<Either, &i8>>>());
    }

    #[test]
    fn short_names_drop_every_path() {
        assert_eq!(short_name("a::b::C<d::E, (f::G, &h::I)>"), "C<E, (G, &I)>");
    }
}
