//! Why a game could not be saved or restored.

use std::fmt;

/// Why [`Schedule::save`](crate::Schedule::save) or [`restore`](crate::Schedule::restore) did
/// nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SnapshotError {
    /// The builder was not asked to save anything.
    NothingRegistered,
    /// `system` uses a `value` that changes, and is neither saved nor excused.
    #[non_exhaustive]
    UnregisteredValue { system: String, value: String },
    /// Entities have had a `component` that is not saved, beside the saved ones in `beside`. Its
    /// name is known only if a system or the builder names it.
    #[non_exhaustive]
    UnregisteredComponent { component: Option<String>, beside: Vec<String> },
    /// A run failed, and left commands queued.
    QueuedCommands,
    /// The snapshot is of a schedule with other systems or types.
    OtherSchedule,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingRegistered => {
                write!(f, "no type is saved: name each with `.saved::<T>()` on the builder")
            }
            Self::UnregisteredValue { system, value } => write!(
                f,
                "system `{system}` uses the {value}, which is not saved: add `.saved::<T>()` for \
                 it, or `.unsaved::<T>()` if later steps do not depend on it"
            ),
            Self::UnregisteredComponent { component: Some(name), .. } => {
                write!(f, "the component {name} is not saved: add `.saved::<{name}>()`")
            }
            Self::UnregisteredComponent { component: None, beside } => write!(
                f,
                "entities with ({}) have one more component, which no system names and which is \
                 not saved: add `.saved::<T>()` for it",
                beside.join(", ")
            ),
            Self::QueuedCommands => {
                write!(f, "a failed run left commands queued: run the stage again, or restore")
            }
            Self::OtherSchedule => {
                write!(f, "the snapshot is of a schedule with other systems or other saved types")
            }
        }
    }
}

impl std::error::Error for SnapshotError {}
