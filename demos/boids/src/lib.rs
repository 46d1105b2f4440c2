//! Schools of fish that flock, chase targets and flee a shark, on spatial-hash cells.
//!
//! Start with [`BoidsDemo`]'s schedule, then read `systems/reference.rs` for the model and
//! `systems/tuned` for what makes it fast.

mod cells;
pub mod components;
mod report;
pub mod scene;
mod systems;
mod view;

use common::app::{BuiltInScene, Demo, Kernel, Stats};
use common::ecs::{IntoSystem, Resources, Schedule, ScheduleBuilder};
use hecs::World;

use cells::Landmarks;
use components::Playback;
use systems::{clips, reference, spawn, tuned};

/// The demo, for [`common::app::main`] and [`common::app::Simulation`].
pub struct BoidsDemo;

impl Demo for BoidsDemo {
    const NAME: &'static str = "boids";
    const ABOUT: &'static str = env!("CARGO_PKG_DESCRIPTION");
    const STEPS_PER_SECOND: u32 = 60;
    const SCENES: &'static [BuiltInScene] = &[BuiltInScene::new(
        "shark",
        "two schools of 25,000, two lures and a shark, as in the Unity sample",
        include_str!("../../../assets/scenes/boids/shark.ron"),
    )];

    type Scene = scene::Scene;

    fn schedule(kernel: Kernel) -> ScheduleBuilder {
        let start = Schedule::builder()
            .resource(Landmarks::default())
            .startup(spawn::spawn_schools)
            .startup(spawn::spawn_landmarks)
            .barrier()
            .startup(spawn::spawn_fish)
            .fixed(clips::sample_clips.while_component::<Playback>())
            .fixed(clips::advance_clips.while_component::<Playback>())
            .fixed(cells::collect_landmarks);
        match kernel {
            Kernel::Reference => start
                .resource(reference::SchoolCells::default())
                .fixed(reference::bin_fish)
                .fixed(reference::survey_cells)
                .fixed(reference::steer),
            Kernel::Tuned => start
                .resource(tuned::CellTable::default())
                .fixed(tuned::bin_fish)
                .fixed(tuned::survey_cells)
                .fixed(tuned::steer),
        }
        .frame(view::frame_the_sea.once())
        .frame(view::extract_water)
        .frame(view::extract_fish)
        .frame(view::extract_landmarks)
    }

    fn stats(world: &World, resources: &Resources) -> Stats {
        report::stats(world, resources)
    }

    fn dump(world: &World, _: &Resources) -> impl serde::Serialize {
        report::dump(world)
    }
}
