#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod access;
mod batches;
mod changes;
mod clock;
mod columns;
mod command_queue;
mod commands;
mod config;
mod error;
mod events;
mod function;
mod grouped;
mod label;
mod matches;
mod memory;
mod mistakes;
mod outbox;
mod param;
mod param_struct;
mod query;
mod read_query;
mod resources;
mod schedule;
mod snapshot;
mod sources;
mod spawner;
mod state;
mod system;
#[doc(hidden)]
pub mod time;
mod tuples;

pub use access::QueryAccess;
pub use changes::Changes;
pub use clock::FixedClock;
pub use columns::Columns;
pub use commands::Commands;
pub use config::{IntoSystem, SystemConfig, exclusive, main_thread};
pub use error::{BuildError, RunError, SystemError};
pub use events::{EventReader, EventWriter};
pub use grouped::{Group, Grouped};
pub use matches::NotSingle;
pub use outbox::Outbox;
pub use param::{Local, Param, SystemParam};
pub use query::Query;
pub use read_query::ReadQuery;
pub use resources::{Res, ResMut, Resource, Resources};
pub use schedule::{Schedule, ScheduleBuilder, Snapshot, Span, Stage, StageLabel, SystemTiming};
pub use snapshot::error::SnapshotError;
pub use spawner::Spawner;
pub use state::{During, NextState, State, States, in_state};
pub use system::{Condition, System, SystemFunction, SystemOutput};
pub use {hecs, rayon};
// For the macros and for `common`. These are not promised to stay.
#[doc(hidden)]
pub use {
    access::{Access, short_name},
    error::panic_message,
    memory::Visitor,
    param_struct::FieldStates,
    schedule::Node,
    sources::Sources,
};
