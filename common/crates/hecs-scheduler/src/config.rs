//! A system together with its name, its place in the order, and its conditions.

use std::any::TypeId;
use std::marker::PhantomData;

use hecs::{Component, With, World};
use send_wrapper::SendWrapper;

use crate::error::SystemError;
use crate::function::Function;
use crate::label::Label;
use crate::query::Query;
use crate::resources::{Res, Resources};
use crate::state::{self, States};
use crate::system::{Condition, Factory, System, SystemFunction, SystemOutput, factory};

pub(crate) type ExclusiveBody =
    Box<dyn FnMut(&mut World, &mut Resources) -> Result<(), SystemError> + Send>;

pub(crate) enum Body {
    Parallel(Factory),
    MainThread(Factory),
    Exclusive(ExclusiveBody),
}

/// A system with its settings. [`IntoSystem`]'s methods make and change one.
pub struct SystemConfig {
    pub(crate) name: String,
    /// Its function or type.
    pub(crate) source: Label,
    pub(crate) body: Body,
    pub(crate) groups: Vec<String>,
    pub(crate) before: Vec<Label>,
    pub(crate) after: Vec<Label>,
    pub(crate) conditions: Vec<Factory>,
    /// Resources that a condition waits for, and so may be missing at first.
    pub(crate) awaited: Vec<TypeId>,
    pub(crate) once: bool,
    pub(crate) is_saved: bool,
}

impl SystemConfig {
    fn new<Source: 'static>(body: Body) -> Self {
        let source = Label::of::<Source>();
        Self {
            name: source.to_string(),
            source,
            body,
            groups: Vec::new(),
            before: Vec::new(),
            after: Vec::new(),
            conditions: Vec::new(),
            awaited: Vec::new(),
            once: false,
            is_saved: true,
        }
    }
}

pub(crate) fn condition_factory<S, C: Condition<S>>(mut condition: C) -> Factory {
    factory::<C::Params>(move |params| Ok(condition.call(params)))
}

/// Anything that can be added to a schedule: a function, a closure, a [`System`] or a
/// [`SystemConfig`]. `Marker` is inferred.
///
/// ```
/// use hecs_scheduler::{IntoSystem, Res, ResMut, Schedule, Stage};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Paused(bool);
/// struct Boss;
/// struct Enemy;
///
/// fn say(word: &'static str) -> impl FnMut(ResMut<Vec<&'static str>>) {
///     move |mut log| log.push(word)
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let mut schedule = Schedule::builder()
///     .resource(Vec::<&str>::new())
///     .resource(Paused(false))
///     .fixed(say("draw").after("physics"))
///     .fixed(say("move").in_group("physics").run_if(|paused: Res<Paused>| !paused.0))
///     .fixed(say("hello").named("greet").before("physics").once())
///     .fixed(say("roar").while_resource::<Boss>())
///     .fixed(say("chase").while_component::<Enemy>())
///     .build(&mut world, &mut resources)?;
/// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
/// resources.insert(Paused(true));
/// resources.insert(Boss);
/// world.spawn((Enemy,));
/// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
///
/// let log = resources.get::<Vec<&str>>().unwrap();
/// assert_eq!(*log, ["hello", "move", "draw", "draw", "roar", "chase"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "write a function of up to twelve parameters, such as `Query<&T>`, `Res<T>`, `ResMut<T>` and `Commands`",
    note = "it returns () or Result<(), E>, and is Send; add it as `main_thread(system)` if it is not",
    note = "add systems one at a time, and not as a tuple"
)]
pub trait IntoSystem<Marker>: Sized {
    /// The system with no settings.
    fn into_config(self) -> SystemConfig;

    /// Replaces its name, which starts as that of its function or type.
    fn named(self, name: impl Into<String>) -> SystemConfig {
        SystemConfig { name: name.into(), ..self.into_config() }
    }

    /// Adds it to a group, named by one of your [`labels!`](crate::labels) or by a string. A group's
    /// name works wherever a system's does.
    fn in_group(self, group: impl Into<String>) -> SystemConfig {
        let mut config = self.into_config();
        config.groups.push(group.into());
        config
    }

    /// Makes it finish before the system or group `label` of the same stage starts. A label is
    /// one of your [`labels!`](crate::labels), or a name as a string. For a function, there
    /// is [`before_system`](Self::before_system).
    fn before(self, label: impl Into<String>) -> SystemConfig {
        let mut config = self.into_config();
        config.before.push(Label::Name(label.into()));
        config
    }

    /// Makes it start after the system or group `label` of the same stage has finished.
    fn after(self, label: impl Into<String>) -> SystemConfig {
        let mut config = self.into_config();
        config.after.push(Label::Name(label.into()));
        config
    }

    /// Makes it finish before the system that was made from `function` starts, whatever that is named.
    fn before_system<S>(self, function: impl Function<S>) -> SystemConfig {
        let mut config = self.into_config();
        config.before.push(Label::of_function(function));
        config
    }

    /// Makes it start after the system that was made from `function` has finished.
    fn after_system<S>(self, function: impl Function<S>) -> SystemConfig {
        let mut config = self.into_config();
        config.after.push(Label::of_function(function));
        config
    }

    /// Skips it when `condition` is false. Conditions are asked in order, just before the system
    /// would run, until one says no.
    fn run_if<S>(self, condition: impl Condition<S>) -> SystemConfig {
        let mut config = self.into_config();
        config.conditions.push(condition_factory(condition));
        config
    }

    /// Skips it unless `state` is the current one. See [`ScheduleBuilder::state`](crate::ScheduleBuilder::state).
    fn in_state<S: States>(self, state: S) -> SystemConfig {
        self.run_if(state::in_state(state))
    }

    /// Leaves its locals, its place among events and its [`Changes`](crate::Changes) out of snapshots,
    /// and does not ask that what it writes be saved. This is for a system that draws or plays
    /// sounds: it then sees a rollback as one more change. It must not alter what is saved.
    fn outside_snapshots(self) -> SystemConfig {
        SystemConfig { is_saved: false, ..self.into_config() }
    }

    /// Runs it until it has succeeded once.
    fn once(self) -> SystemConfig {
        SystemConfig { once: true, ..self.into_config() }
    }

    /// Skips it while there is no resource `T`. It may then take a `Res<T>` that does not exist
    /// when the schedule is built.
    fn while_resource<T: Send + Sync + 'static>(self) -> SystemConfig {
        let mut config = self.into_config();
        config.awaited.push(TypeId::of::<T>());
        // First, so that the other conditions may take the resource too.
        config.conditions.insert(0, condition_factory(|found: Option<Res<T>>| found.is_some()));
        config
    }

    /// Skips it while no entity has a `T`.
    fn while_component<T: Component>(self) -> SystemConfig {
        self.run_if(|holders: Query<With<(), &T>>| holders.count() > 0)
    }
}

impl IntoSystem<()> for SystemConfig {
    fn into_config(self) -> SystemConfig {
        self
    }
}

/// The bounds are on the signature, which is not yet known while the compiler picks an `impl`. So it
/// picks this one for any function, and then names the very parameter or result that is wrong.
impl<F: Function<S>, S: SignatureOf<F>> IntoSystem<(S,)> for F {
    fn into_config(self) -> SystemConfig {
        S::configure(self)
    }
}

#[allow(unreachable_pub)]
pub trait SignatureOf<F> {
    fn configure(function: F) -> SystemConfig;
}

/// `Send`, except that a closure without it gets the advice on [`IntoSystem`].
#[allow(unreachable_pub)]
pub trait SendableSystem: Send {}

#[diagnostic::do_not_recommend]
impl<F: Send> SendableSystem for F {}

impl<F, S> SignatureOf<F> for S
where
    F: SystemFunction<S, Output: SystemOutput> + SendableSystem,
{
    fn configure(mut function: F) -> SystemConfig {
        let body =
            factory::<F::Params>(move |params| function.call(params).into_result().map(|()| true));
        SystemConfig::new::<F>(Body::Parallel(body))
    }
}

impl<T: System> IntoSystem<PhantomData<T>> for T {
    fn into_config(mut self) -> SystemConfig {
        let with_setup: Factory = Box::new(move |world, resources, access| {
            self.setup(world, resources);
            let make = factory::<T::Data>(move |data| self.run(data).map(|()| true));
            make(world, resources, access)
        });
        SystemConfig::new::<T>(Body::Parallel(with_setup))
    }
}

/// A system with the whole world to itself. It is a barrier too: it sees the commands of the
/// systems before it.
///
/// ```
/// use hecs_scheduler::{Resources, Schedule, Stage, exclusive};
/// use hecs_scheduler::hecs::World;
///
/// fn clear_level(world: &mut World, _: &mut Resources) {
///     world.clear();
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// world.spawn((1,));
/// let builder = Schedule::builder().fixed(exclusive(clear_level));
/// builder.build(&mut world, &mut resources)?.run(Stage::Fixed, &mut world, &mut resources)?;
/// assert!(world.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn exclusive<F, Out>(mut system: F) -> SystemConfig
where
    F: FnMut(&mut World, &mut Resources) -> Out + Send + 'static,
    Out: SystemOutput,
{
    let body =
        move |world: &mut World, resources: &mut Resources| system(world, resources).into_result();
    SystemConfig::new::<F>(Body::Exclusive(Box::new(body)))
}

/// A system that may hold data that is not `Send`, such as an `Rc` or a window handle.
///
/// It runs alone, on the thread that calls [`Schedule::run`](crate::Schedule::run). That must be
/// the thread that made it: on any other, the run fails, and dropping the schedule panics.
///
/// ```
/// use std::{cell::Cell, rc::Rc};
/// use hecs_scheduler::{Res, Schedule, Stage, main_thread};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// let title = Rc::new(Cell::new(0));
/// let handle = Rc::clone(&title);
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let show_score = main_thread(move |score: Res<u32>| handle.set(*score));
/// let builder = Schedule::builder().resource(42_u32).frame(show_score);
/// builder.build(&mut world, &mut resources)?.run(Stage::Frame, &mut world, &mut resources)?;
/// assert_eq!(title.get(), 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn main_thread<F, S>(system: F) -> SystemConfig
where
    F: SystemFunction<S, Output: SystemOutput>,
{
    let mut system = SendWrapper::new(system);
    let body = factory::<F::Params>(move |params| {
        if !system.valid() {
            return Err("it must run on the thread that made it".into());
        }
        F::call(&mut system, params).into_result().map(|()| true)
    });
    SystemConfig::new::<F>(Body::MainThread(body))
}
