//! The one error type of the shell.

use std::fmt;

use crate::ecs::{BuildError, RunError};
use crate::scene::{Invalid, SceneError, SceneSource};

/// Why a simulation could not start, go on, or write its results. It prints as one message.
#[derive(Debug)]
pub struct Error(Cause);

#[derive(Debug)]
enum Cause {
    /// Kept apart so that whoever knows the scene's file can add the line.
    Scene(Invalid),
    /// The same, once its place has been found.
    Placed(Invalid, SceneError),
    Other(String),
}

impl Error {
    /// An error that prints as `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Cause::Other(message.into()))
    }

    /// Adds the file and the line, if this is a fault that a system found in the scene of `source`.
    pub(crate) fn placed_in(self, source: &SceneSource) -> Self {
        match self.0 {
            Cause::Scene(fault) => Self(Cause::Placed(fault.clone(), source.blame(fault))),
            Cause::Placed(..) | Cause::Other(_) => self,
        }
    }

    /// The field at fault, if one is.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn fault(&self) -> Option<&Invalid> {
        match &self.0 {
            Cause::Scene(fault) | Cause::Placed(fault, _) => Some(fault),
            Cause::Other(_) => None,
        }
    }

    pub(crate) fn no_threads(error: rayon::ThreadPoolBuildError) -> Self {
        Self::new(format!("cannot start the threads: {error}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Scene(fault) => fault.fmt(f),
            Cause::Placed(_, error) => error.fmt(f),
            Cause::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

impl From<Invalid> for Error {
    fn from(fault: Invalid) -> Self {
        Self(Cause::Scene(fault))
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        match error.cause.downcast_ref::<Invalid>() {
            Some(fault) => fault.clone().into(),
            None if error.cause.is::<Self>() => Self::new(error.cause.to_string()),
            None => Self::new(error.to_string()),
        }
    }
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        Self::new(error.to_string())
    }
}
