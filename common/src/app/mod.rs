//! The shell around a demo: command line, fixed-step loop, window and reports.
//!
//! A program implements [`Demo`] and calls [`main`]. Tests and benchmarks drive the same demo
//! through [`Simulation`].

pub(crate) mod cli;
pub(crate) mod clock;
pub(crate) mod console;
mod debug_text;
pub(crate) mod demo;
mod dump;
pub(crate) mod error;
pub(crate) mod export;
pub(crate) mod headless;
pub(crate) mod inspect;
pub(crate) mod interrupt;
pub(crate) mod job;
pub(crate) mod kernel;
mod memory;
pub(crate) mod mesh_loader;
pub(crate) mod output;
pub(crate) mod prefab;
pub(crate) mod progress_bar;
pub(crate) mod report;
pub(crate) mod setup;
pub(crate) mod simulation;
pub(crate) mod stats;
pub(crate) mod step_times;
mod trace;

pub use clock::Clock;
pub use demo::{BuiltInScene, Demo};
pub use error::Error;
pub use export::{Export, ExportKind};
pub use inspect::Inspector;
pub use kernel::Kernel;
pub use memory::check_room;
pub use mesh_loader::MeshLoader;
pub use simulation::Simulation;
pub use simulation_basics::Progress;
pub use stats::Stats;

pub use crate::input::{Control, Input, Ray};
pub use crate::launch::main;
