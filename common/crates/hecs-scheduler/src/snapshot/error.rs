//! Why a game could not be saved or restored.

use std::collections::BTreeMap;
use std::fmt;

/// Why [`Schedule::save`](crate::Schedule::save) or [`restore`](crate::Schedule::restore) did
/// nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SnapshotError {
    /// The builder was not asked to save anything.
    NothingRegistered,
    /// Values that change are neither saved nor excused. `users` has a system that uses each.
    #[non_exhaustive]
    UnregisteredValues { users: BTreeMap<String, String> },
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
            Self::UnregisteredValues { users } => {
                for (value, system) in users {
                    write!(f, "the {value} of system `{system}` is not saved; ")?;
                }
                write!(
                    f,
                    "add `.saved::<T>()` for each, or `.unsaved::<T>()` if no later step depends on it"
                )
            }
            Self::UnregisteredComponent { component, beside } => {
                match component {
                    Some(name) => write!(f, "the component {name} is not saved")?,
                    None if beside.is_empty() => {
                        write!(f, "a component that no system names is not saved")?
                    }
                    None => {
                        write!(f, "a component that came with {} is not saved", beside.join(", "))?
                    }
                }
                let name = component.as_deref().unwrap_or("T");
                write!(
                    f,
                    ": add `.saved::<{name}>()`, or `.unsaved::<{name}>()` if no entity has it any more"
                )
            }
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
