//! Systems over a [`hecs::World`], and the [`Schedule`] that runs them in parallel.
//!
//! A system is a function whose parameters say what it touches:
//!
//! | Parameter | Gives the system |
//! | --- | --- |
//! | [`Query`] | The components of matching entities |
//! | [`Grouped`] | The same, grouped by a shared value |
//! | [`Res`], [`ResMut`], or an `Option` of either | A value in [`Resources`] |
//! | [`EventReader`], [`EventWriter`] | Messages from or to other systems |
//! | [`Commands`] | Spawns and despawns, deferred to the next barrier |
//! | [`Local`] | State of its own |
//!
//! The methods of [`IntoSystem`] order a system and make it conditional.

mod access;
mod columns;
mod commands;
mod config;
pub(crate) mod error;
mod events;
mod grouped;
mod param;
mod query;
mod resources;
mod schedule;
mod system;

#[doc(hidden)]
pub use access::Access;
pub use access::QueryAccess;
#[cfg(feature = "app")]
pub(crate) use access::short_name;
pub use columns::Columns;
pub use commands::Commands;
pub use config::{IntoSystem, SystemConfig, exclusive, main_thread};
pub use error::{BuildError, RunError, SystemError};
pub use events::{EventReader, EventWriter};
pub use grouped::{Group, Grouped};
pub use param::{Local, Param, SystemParam};
pub use query::{NotSingle, Query};
pub use resources::{Res, ResMut, Resources};
#[cfg(feature = "window")]
pub(crate) use schedule::chart::Node;
pub use schedule::{Schedule, ScheduleBuilder, Span, Stage, SystemTiming};
pub use system::{Condition, System, SystemFunction, SystemOutput};
