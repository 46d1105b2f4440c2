//! The trait behind every system parameter, and the simplest ones: tuples, [`Local`], [`Res`] and
//! [`ResMut`].

use std::any::type_name;
use std::ops::{Deref, DerefMut};

use hecs::World;

use crate::access::{Access, Borrow, BorrowKind, short_name};
use crate::error::SystemError;
use crate::memory::{Memory, Visitor};
use crate::resources::{Res, ResMut, Resource, Resources};
use crate::sources::Sources;
use crate::tuples::for_each_tuple;

/// A type that a system can take as a parameter. The [crate page](crate) lists them; a tuple of
/// parameters is a parameter too, and so is a struct declared with [`params!`](crate::params).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter",
    label = "this system takes a `{Self}`",
    note = "write `Res<{Self}>` or `ResMut<{Self}>` for a resource, or `Query<&{Self}>` for components",
    note = "for a struct of parameters, declare it in `params!`"
)]
pub trait SystemParam {
    /// What the parameter keeps between runs.
    #[doc(hidden)]
    type State: Send + 'static;

    /// The parameter itself, borrowing for `'a`.
    type Item<'a>;

    /// How many of its parts look at the world.
    #[doc(hidden)]
    const WORLD_USERS: usize = 0;

    #[doc(hidden)]
    fn init(access: &mut Access, resources: &mut Resources) -> Self::State;

    #[doc(hidden)]
    fn fetch<'a>(state: &'a mut Self::State, from: &mut Sources<'a>) -> Fetched<'a, Self>;

    /// Carries out what was deferred to a barrier.
    #[doc(hidden)]
    fn apply(_state: &mut Self::State, _world: &mut World, _resources: &mut Resources) {}

    /// Shows a snapshot whatever in the state affects later runs.
    #[doc(hidden)]
    fn show_memory(_state: &mut Self::State, _to: &mut Visitor<'_>) {}
}

/// The parameter `P` as a running system receives it.
pub type Param<'a, P> = <P as SystemParam>::Item<'a>;

pub(crate) type Fetched<'a, P> = Result<Param<'a, P>, SystemError>;

macro_rules! tuple_param {
    ($($P:ident),*) => {
        #[allow(non_snake_case, unused_variables, clippy::unused_unit)]
        impl<$($P: SystemParam),*> SystemParam for ($($P,)*) {
            type State = ($($P::State,)*);
            type Item<'a> = ($($P::Item<'a>,)*);
            const WORLD_USERS: usize = 0 $(+ $P::WORLD_USERS)*;

            fn init(access: &mut Access, resources: &mut Resources) -> Self::State {
                ($($P::init(access, resources),)*)
            }

            #[inline]
            fn fetch<'a>(($($P,)*): &'a mut Self::State, from: &mut Sources<'a>) -> Fetched<'a, Self> {
                Ok(($($P::fetch($P, from)?,)*))
            }

            fn apply(($($P,)*): &mut Self::State, world: &mut World, resources: &mut Resources) {
                $($P::apply($P, world, resources);)*
            }

            fn show_memory(($($P,)*): &mut Self::State, to: &mut Visitor<'_>) {
                $($P::show_memory($P, to);)*
            }
        }
    };
}
for_each_tuple!(tuple_param);

/// A value that belongs to one system and lasts between its runs. It starts as `T::default()`.
///
/// ```
/// use hecs_scheduler::{Local, ResMut, Schedule, Stage};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// fn triangle_numbers(mut runs: Local<u32>, mut total: ResMut<u32>) {
///     *runs += 1;
///     *total += *runs;
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let builder = Schedule::builder().resource(0_u32).fixed(triangle_numbers);
/// let mut schedule = builder.build(&mut world, &mut resources)?;
/// for _ in 0..4 {
///     schedule.run(Stage::Fixed, &mut world, &mut resources)?;
/// }
/// assert_eq!(*resources.get::<u32>().unwrap(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Local<'a, T>(&'a mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: Default + Send + 'static> SystemParam for Local<'_, T> {
    type State = T;
    type Item<'a> = Local<'a, T>;

    fn init(access: &mut Access, _: &mut Resources) -> T {
        access.locals.push(Borrow::of::<T>(BorrowKind::Local, true));
        T::default()
    }

    #[inline]
    fn fetch<'a>(state: &'a mut T, _: &mut Sources<'a>) -> Fetched<'a, Self> {
        Ok(Local(state))
    }

    fn show_memory(state: &mut T, to: &mut Visitor<'_>) {
        to.show(Memory::Local(state));
    }
}

/// The error of a system whose resource was removed after the schedule was built.
#[cold]
fn missing<T>() -> SystemError {
    format!("the resource {} is missing", short_name(type_name::<T>())).into()
}

macro_rules! resource_param {
    ($Guard:ident, $borrow:ident, writes: $writes:literal) => {
        impl<T: Resource> SystemParam for Option<$Guard<'_, T>> {
            type State = usize;
            type Item<'a> = Option<$Guard<'a, T>>;

            fn init(access: &mut Access, _: &mut Resources) -> usize {
                access.add(Borrow::of::<T>(BorrowKind::Resource, $writes));
                0
            }

            #[inline]
            fn fetch<'a>(slot: &'a mut usize, from: &mut Sources<'a>) -> Fetched<'a, Self> {
                Ok(from.resources.cell(slot).map(|cell| $Guard(cell.$borrow())))
            }
        }

        impl<T: Resource> SystemParam for $Guard<'_, T> {
            type State = usize;
            type Item<'a> = $Guard<'a, T>;

            fn init(access: &mut Access, resources: &mut Resources) -> usize {
                access.required.push(Borrow::of::<T>(BorrowKind::Resource, $writes));
                Option::<Self>::init(access, resources)
            }

            #[inline]
            fn fetch<'a>(slot: &'a mut usize, from: &mut Sources<'a>) -> Fetched<'a, Self> {
                Option::<Self>::fetch(slot, from)?.ok_or_else(missing::<T>)
            }
        }
    };
}
resource_param!(Res, borrow, writes: false);
resource_param!(ResMut, borrow_mut, writes: true);
