//! The one error type of the shell.

use std::fmt;

use crate::ecs::{BuildError, RunError};
use crate::scene::{Invalid, SceneError};

/// Why a simulation could not start, go on, or write its results. It prints as one message.
#[derive(Debug)]
pub struct Error(pub(crate) Cause);

#[derive(Debug)]
pub(crate) enum Cause {
    /// Kept apart so that whoever knows the scene's file can add the line.
    Scene(Invalid),
    Other(String),
}

impl Error {
    /// An error that prints as `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Cause::Other(message.into()))
    }

    pub(crate) fn no_threads(error: rayon::ThreadPoolBuildError) -> Self {
        Self::new(format!("cannot start the threads: {error}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Scene(fault) => fault.fmt(f),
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
