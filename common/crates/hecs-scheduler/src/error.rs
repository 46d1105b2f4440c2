//! What can go wrong when a schedule is built or run.

use std::any::Any;
use std::error::Error;
use std::fmt;

/// The error that a system returns. `?` and `.into()` make one from any error or string.
pub type SystemError = Box<dyn Error + Send + Sync>;

/// A mistake in a schedule, found by [`ScheduleBuilder::build`](crate::ScheduleBuilder::build).
///
/// ```
/// use hecs_scheduler::{Res, Schedule};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Gravity;
/// fn fall(_: Res<Gravity>) {}
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let error = Schedule::builder().fixed(fall).build(&mut world, &mut resources).unwrap_err();
/// assert!(error.to_string().starts_with("system `fall` needs the resource Gravity"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BuildError {
    /// `before`, `after` and barriers ask each of `systems` to run before the next, and the last
    /// before the first.
    #[non_exhaustive]
    Cycle { systems: Vec<String> },
    /// `user` names a `label` that no system or group of its stage has.
    #[non_exhaustive]
    UnknownLabel { user: String, label: String },
    /// Two parameters of `system` borrow `borrowed`, and one of them writes.
    #[non_exhaustive]
    SelfConflict { system: String, borrowed: String },
    /// `system` takes a `resource` that does not exist.
    #[non_exhaustive]
    MissingResource { system: String, resource: String },
    /// `system` depends on a type of `state` that the builder was not given.
    #[non_exhaustive]
    MissingState { system: String, state: String },
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cycle { systems } => {
                write!(f, "the order has a cycle: {} -> {}", systems.join(" -> "), systems[0])
            }
            Self::UnknownLabel { user, label } => {
                write!(f, "{user} refers to `{label}`, but its stage has no such system or group")
            }
            Self::SelfConflict { system, borrowed } => write!(
                f,
                "system `{system}` conflicts with itself: it writes the {borrowed} and also \
                 borrows it elsewhere. Keep two queries apart with `Without`, or use two systems"
            ),
            Self::MissingResource { system, resource } => write!(
                f,
                "system `{system}` needs the resource {resource}, which does not exist: insert it \
                 first, take it as an Option, or use `while_resource`"
            ),
            Self::MissingState { system, state } => write!(
                f,
                "system `{system}` depends on the state {state}: add `.state(first)` to the builder"
            ),
        }
    }
}

impl Error for BuildError {}

/// A system returned an error or panicked.
///
/// Up to the next barrier, every system has run but those that wait for a failed one; nothing after
/// it has. No thread is left working, and commands not yet applied stay queued.
///
/// ```
/// use hecs_scheduler::{Schedule, Stage, SystemError};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// fn load_level() -> Result<(), SystemError> {
///     Err("no such level".into())
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let mut schedule = Schedule::builder().startup(load_level).build(&mut world, &mut resources)?;
/// let error = schedule.run(Stage::Startup, &mut world, &mut resources).unwrap_err();
/// assert_eq!(error.to_string(), "system `load_level` failed: no such level");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct RunError {
    /// The system's name.
    pub system: String,
    /// What it returned, or the message of its panic.
    pub cause: SystemError,
    /// Whether it panicked.
    pub panicked: bool,
}

impl RunError {
    pub(crate) fn new(system: &str, cause: &str) -> Self {
        Self { system: system.to_owned(), cause: cause.into(), panicked: false }
    }

    /// The error in the outcome of `catch_unwind` around `system`, if there is one.
    pub(crate) fn check(
        system: &str,
        outcome: std::thread::Result<Result<(), SystemError>>,
    ) -> Result<(), Self> {
        let (cause, panicked) = match outcome {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(cause)) => (cause, false),
            Err(payload) => (panic_message(&*payload).into(), true),
        };
        Err(Self { system: system.to_owned(), cause, panicked })
    }
}

#[doc(hidden)]
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<&str>().copied();
    text.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message")
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.panicked { "panicked" } else { "failed" };
        write!(f, "system `{}` {verb}: {}", self.system, self.cause)
    }
}

impl Error for RunError {}
