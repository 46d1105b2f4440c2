//! Turns functions, closures and structs into the one shape that the executor calls.

use std::marker::PhantomData;

use hecs::World;

use crate::access::Access;
use crate::error::SystemError;
use crate::function::Function;
use crate::memory::Visitor;
use crate::param::{Param, SystemParam};
use crate::resources::Resources;
use crate::sources::{Sources, WorldRef};
use crate::tuples::for_each_tuple;

/// A system written as a struct, with state and set-up of its own, in the style of specs.
///
/// ```
/// use hecs_scheduler::{Param, ResMut, Resources, Schedule, Stage, System, SystemError};
/// use hecs_scheduler::hecs::World;
///
/// struct Fuel(u32);
/// struct Engine {
///     consumption: u32,
/// }
///
/// impl System for Engine {
///     type Data = ResMut<'static, Fuel>;
///
///     fn setup(&mut self, _: &mut World, resources: &mut Resources) {
///         resources.insert(Fuel(100));
///     }
///
///     fn run(&mut self, mut fuel: Param<Self::Data>) -> Result<(), SystemError> {
///         fuel.0 = fuel.0.checked_sub(self.consumption).ok_or("out of fuel")?;
///         Ok(())
///     }
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let builder = Schedule::builder().fixed(Engine { consumption: 30 });
/// builder.build(&mut world, &mut resources)?.run(Stage::Fixed, &mut world, &mut resources)?;
/// assert_eq!(resources.get::<Fuel>().unwrap().0, 70);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait System: Send + 'static {
    /// Its parameter, or a tuple of them. Write `'static` for their lifetimes.
    type Data: SystemParam;

    /// Called once, when the schedule is built and before resources are checked.
    fn setup(&mut self, _world: &mut World, _resources: &mut Resources) {}

    /// Does the system's work.
    fn run(&mut self, data: Param<'_, Self::Data>) -> Result<(), SystemError>;
}

/// What a system function may return: `()`, or a `Result<(), E>`.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    label = "this system returns `{Self}`",
    note = "return nothing, or `Result<(), SystemError>` to use `?`",
    note = "to pass a value on, write it to a `ResMut<T>` or send it with an `EventWriter<T>`"
)]
pub trait SystemOutput {
    #[doc(hidden)]
    fn into_result(self) -> Result<(), SystemError>;
}

impl SystemOutput for () {
    #[inline]
    fn into_result(self) -> Result<(), SystemError> {
        Ok(())
    }
}

impl<E: Into<SystemError>> SystemOutput for Result<(), E> {
    #[inline]
    fn into_result(self) -> Result<(), SystemError> {
        self.map_err(Into::into)
    }
}

/// A function or closure whose parameters, up to twelve, are all [`SystemParam`]s. `Signature` is
/// inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function of system parameters",
    note = "it may have up to twelve, such as `Query<&T>`, `Res<T>`, `ResMut<T>` and `Commands`"
)]
pub trait SystemFunction<Signature>: Function<Signature> {
    #[doc(hidden)]
    type Params: SystemParam + 'static;
    #[doc(hidden)]
    type Output;
    #[doc(hidden)]
    fn call(&mut self, params: Param<'_, Self::Params>) -> Self::Output;
}

macro_rules! system_function {
    ($($P:ident),*) => {
        // The last bound says that the function accepts its parameters at any lifetime.
        #[allow(non_snake_case)]
        impl<Func, Out, $($P: SystemParam + 'static),*> SystemFunction<fn($($P),*) -> Out>
            for Func
        where
            Func: Function<fn($($P),*) -> Out>,
            for<'f> &'f mut Func: FnMut($(Param<'_, $P>),*) -> Out,
        {
            type Params = ($($P,)*);
            type Output = Out;

            #[inline]
            fn call(&mut self, ($($P,)*): Param<'_, Self::Params>) -> Out {
                // The compiler does not find the bound on `&mut Func` for a direct call.
                fn call<Out, $($P),*>(mut f: impl FnMut($($P),*) -> Out, $($P: $P),*) -> Out {
                    f($($P),*)
                }
                call(self, $($P),*)
            }
        }
    };
}
for_each_tuple!(system_function);

/// A [`SystemFunction`] that returns `bool`, for [`run_if`](crate::IntoSystem::run_if).
pub trait Condition<Signature>: SystemFunction<Signature, Output = bool> + Send {}

impl<F: SystemFunction<S, Output = bool> + Send, S> Condition<S> for F {}

/// Why a run went no further: a condition said no, or something failed. The second box lets a
/// `Result` of it come back in registers, which halves the cost of a tiny system.
pub(crate) enum Halt {
    Skipped,
    Failed(Box<SystemError>),
}

/// A system or a condition, with its types erased and its parameters' state beside it.
pub(crate) trait Runnable: Send {
    fn run(&mut self, world: WorldRef<'_>, resources: &Resources) -> Result<(), Halt>;
    fn apply(&mut self, world: &mut World, resources: &mut Resources);
    fn show_memory(&mut self, to: &mut Visitor<'_>);
}

/// Makes a [`Runnable`] once the world and resources are known, and records its access.
pub(crate) type Factory =
    Box<dyn FnOnce(&mut World, &mut Resources, &mut Access) -> Box<dyn Runnable> + Send>;

struct WithState<P: SystemParam, F> {
    state: P::State,
    body: F,
    marker: PhantomData<fn(P)>,
}

impl<P: SystemParam, F> Runnable for WithState<P, F>
where
    F: FnMut(Param<'_, P>) -> Result<bool, SystemError> + Send,
{
    fn run(&mut self, mut world: WorldRef<'_>, resources: &Resources) -> Result<(), Halt> {
        if P::WORLD_USERS > 1 {
            world.share();
        }
        let params = P::fetch(&mut self.state, &mut Sources { world, resources });
        match params.and_then(&mut self.body) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Halt::Skipped),
            Err(error) => Err(Halt::Failed(Box::new(error))),
        }
    }

    fn apply(&mut self, world: &mut World, resources: &mut Resources) {
        P::apply(&mut self.state, world, resources);
    }

    fn show_memory(&mut self, to: &mut Visitor<'_>) {
        P::show_memory(&mut self.state, to);
    }
}

/// A system's `body` gives `true`, and a condition's gives its answer.
pub(crate) fn factory<P: SystemParam + 'static>(
    body: impl FnMut(Param<'_, P>) -> Result<bool, SystemError> + Send + 'static,
) -> Factory {
    Box::new(|_, resources, access| {
        let state = P::init(access, resources);
        Box::new(WithState::<P, _> { state, body, marker: PhantomData })
    })
}
