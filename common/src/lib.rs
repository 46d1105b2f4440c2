//! A parallel system scheduler for [hecs], with an app shell and a renderer on top.
//!
//! The scheduler's goals, in order:
//!
//! 1. The same result at any thread count.
//! 2. Parallelism that never costs more than it gains.
//! 3. Mistakes found when the schedule is built, with the system and the type named.
//! 4. Plain functions as systems, over your own `hecs::World`.
//!
//! ```
//! use common::ecs::{Commands, Query, Res, Resources, Schedule, Stage};
//! use common::hecs::World;
//!
//! struct Height(f32);
//! struct Speed(f32);
//!
//! fn spawn(mut commands: Commands) {
//!     commands.spawn_batch((0..1000).map(|_| (Height(10.0),)));
//! }
//!
//! fn sink(speed: Res<Speed>, mut heights: Query<&mut Height>) {
//!     heights.par_for_each(|height| height.0 -= speed.0);
//! }
//!
//! let (mut world, mut resources) = (World::new(), Resources::new());
//! let mut schedule = Schedule::builder()
//!     .resource(Speed(2.0))
//!     .startup(spawn)
//!     .fixed(sink)
//!     .build(&mut world, &mut resources)?;
//! schedule.run(Stage::Startup, &mut world, &mut resources)?;
//! schedule.run(Stage::Fixed, &mut world, &mut resources)?;
//! assert!(world.query_mut::<&Height>().into_iter().all(|height| height.0 == 8.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Cargo feature | Adds |
//! | --- | --- |
//! | (none) | [`ecs`], the scheduler |
//! | `app` | Scene and mesh files, the command line, headless runs, SIMD dispatch, the canvas |
//! | `window` (default) | The window, the renderer and the panel, on macroquad and egui |
//!
//! What these pages show is kept working from release to release. Items that are hidden from them
//! are not, and so a trait that has hidden methods is not for other crates to implement.

/// Calls `$implement!` for tuples of zero to twelve type names.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        for_each_tuple!($implement: A, B, C, D, E, F, G, H, I, J, K, L);
    };
    ($implement:ident:) => {
        $implement!();
    };
    ($implement:ident: $first:ident $(, $rest:ident)*) => {
        $implement!($first $(, $rest)*);
        for_each_tuple!($implement: $($rest),*);
    };
}

#[forbid(unsafe_code)]
pub mod ecs;
#[doc(hidden)]
pub mod time;

#[cfg(feature = "app")]
pub mod app;
#[cfg(feature = "app")]
pub mod canvas;
#[cfg(feature = "app")]
pub mod mesh_file;
#[cfg(feature = "app")]
pub mod random;
#[cfg(feature = "app")]
pub mod scene;
#[cfg(feature = "app")]
pub mod sets;
#[cfg(feature = "app")]
pub mod simd;

#[cfg(feature = "window")]
mod gfx;
#[cfg(feature = "app")]
mod input_file;
#[cfg(all(feature = "window", target_arch = "wasm32"))]
mod page;
#[cfg(feature = "window")]
mod studio;

#[cfg(feature = "app")]
pub use {fearless_simd, glam};
pub use {hecs, rayon};

/// Runs the code in the README.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

/// Runs the code in the scheduler's manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/scheduler.md")]
struct Manual;
