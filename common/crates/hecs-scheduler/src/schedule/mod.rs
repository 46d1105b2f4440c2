//! From a list of systems to a running schedule. `builder` collects them, `prepared` sets each up,
//! `order` sorts them, `split` cuts the order into phases, and `graph` finds what each system must
//! wait for in its phase. Then `stages` runs a stage, `phase` a phase, and `task` one system.
//! Between stages, `transition` changes states, and `archive` saves and restores.

mod archive;
mod builder;
mod chart;
mod description;
mod dot;
mod graph;
mod id;
mod order;
mod phase;
mod prepared;
mod run;
mod split;
mod stage;
mod stages;
mod task;
mod timing;
mod transition;

pub use archive::Snapshot;
pub use builder::ScheduleBuilder;
pub use chart::Node;
pub use run::Schedule;
pub use stage::{Stage, StageLabel};
pub use timing::{Span, SystemTiming};
