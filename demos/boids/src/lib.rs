//! Schools of fish that flock, chase targets and flee a shark, on spatial-hash cells.
//!
//! Start with [`BoidsDemo`]'s schedule, then read `systems/reference.rs` for the model and
//! `systems/tuned` for what makes it fast. [`Flock`] steers agents of your own, and [`NeighbourSearch`] finds
//! their neighbours.

mod aabb;
mod cells;
pub mod components;
mod flock;
mod inspect;
mod landmarks;
mod masks;
mod neighbours;
mod paths;
pub mod populate;
mod reefs;
mod report;
mod roster;
pub mod scene;
mod solids;
mod systems;
mod timing;
mod view;
mod water;

use common::app::{
    BuiltInScene, Control, Demo, Error, Export, ExportKind, Inspector, Kernel, Stats,
};
use common::ecs::{IntoSystem, Resources, Schedule, ScheduleBuilder};
use common::scene::SceneSource;
use demo_assets::boids::scenes;
use hecs::World;

pub use common::scene::Invalid;
pub use flock::agents::Agents;
pub use flock::library::{Flock, Sphere};
pub use flock::rules::{Neighbours, Rules};
pub use glam::Vec3;
pub use neighbours::search::{Neighbour, NeighbourSearch};
pub use scene::{Alarm, Bounds, Zones};

use components::{Hunter, MeshObstacle, Playback};
use systems::{
    clips, collide, eat, flocks, hunt, mesh_obstacles, player, reference, spawn, tracks, tuned,
};

/// The demo, for [`common::app::main`] and [`common::app::Simulation`].
pub struct BoidsDemo;

impl Demo for BoidsDemo {
    const NAME: &'static str = "boids";
    const ABOUT: &'static str = env!("CARGO_PKG_DESCRIPTION");
    const STEPS_PER_SECOND: u32 = timing::STEPS_PER_SECOND;
    const SCENES: &'static [BuiltInScene] = &[
        BuiltInScene::new(
            "shark",
            "two schools of 25,000, two lures and a shark, as in the Unity sample",
            scenes::SHARK,
        ),
        BuiltInScene::new(
            "million",
            "a million fish in four schools, and three hunting sharks",
            scenes::MILLION,
        ),
        BuiltInScene::new(
            "bait_ball",
            "sardines that mill in a tight ball while two sharks cut through it",
            scenes::BAIT_BALL,
        ),
        BuiltInScene::new(
            "murmuration",
            "starlings at dusk, each heeding its seven nearest, and a falcon",
            scenes::MURMURATION,
        ),
        BuiltInScene::new("torus", "jacks that mill round an empty core", scenes::TORUS),
        BuiltInScene::new(
            "reef",
            "five species among boulders, and a shark that eats them",
            scenes::REEF,
        ),
    ];
    const CONTROLS: &'static [Control] = &[
        Control::Hold("drag a lure"),
        Control::Key(player::SCARE_KEY, "lure or scare"),
        Control::Key(player::ADD_KEY, "add a school"),
        Control::Key(player::REMOVE_KEY, "remove a school"),
        Control::Key(view::RIDE_KEY, "ride behind a fish"),
        Control::Key(view::CELLS_KEY, "occupied cells"),
    ];
    const EXPORT: Option<ExportKind> = Some(
        ExportKind::new("Write the paths of the scene's `tracks`", &["csv"]).with_options("tracks"),
    );
    const OPENS: Option<&'static str> = Some("a mesh to draw in place of the first school's fish");

    type Scene = scene::Scene;

    fn schedule(kernel: Kernel) -> ScheduleBuilder {
        let start = Schedule::builder()
            .resource(landmarks::Landmarks::default())
            .resource(roster::Roster::default())
            .resource(water::SceneExtent::default())
            .resource(reefs::Reefs::default())
            .resource(view::Looks::default())
            .resource(view::VisibleCells::default())
            .resource(view::Ride::default())
            .startup(view::load_meshes)
            .startup(spawn::spawn_landmarks)
            .startup(spawn::spawn_schools)
            .barrier()
            .startup(spawn::spawn_fish)
            .startup(mesh_obstacles::load_obstacle_meshes)
            .startup(reefs::lay_out_reefs)
            .barrier()
            .startup(collide::clear_solids)
            .startup(view::follow_fish)
            .startup(tracks::choose_tracked_fish.while_resource::<Export>())
            .fixed(player::drag_landmark)
            .fixed(player::add_and_remove_schools)
            .barrier()
            .fixed(tracks::record_tracks.while_resource::<Export>())
            .fixed(clips::sample_clips.while_component::<Playback>())
            .fixed(clips::advance_clips.while_component::<Playback>())
            .fixed(hunt::hunt.while_component::<Hunter>())
            .fixed(landmarks::collect_landmarks)
            .fixed(mesh_obstacles::avoid_meshes.while_component::<MeshObstacle>())
            .frame(view::toggle_views)
            .frame(view::aim_camera);
        match kernel {
            Kernel::Reference => start
                .resource(reference::Grids::default())
                .fixed(reference::bin_fish)
                .fixed(reference::survey_cells)
                .fixed(reference::steer)
                .fixed(flocks::steer_reference.run_if(flocks::has_flocks))
                .frame(view::cull_cells::<reference::Grids>.named("cull_cells")),
            Kernel::Tuned => start
                .resource(tuned::Tables::default())
                .resource(tuned::Shortlists::default())
                .fixed(tuned::shortlist_landmarks)
                .fixed(tuned::bin_fish)
                .fixed(tuned::survey_cells)
                .fixed(tuned::steer)
                .fixed(flocks::steer_tuned.run_if(flocks::has_flocks))
                .frame(view::cull_cells::<tuned::Tables>.named("cull_cells")),
        }
        .fixed(collide::collide)
        .fixed(eat::eat.while_component::<Hunter>())
        .fixed(view::follow_fish)
        .frame(view::extract_fish)
        .frame(view::extract_landmarks)
        .frame(view::extract_mesh_obstacles.while_component::<MeshObstacle>())
        .frame(view::extract_sea)
        .frame(view::extract_dusk)
    }

    fn open(path: &str, scene: SceneSource) -> SceneSource {
        scene.imply("schools.0.mesh", format!("{path:?}"))
    }

    fn mode(key: char, presses: usize, scene: &scene::Scene) -> Option<&'static str> {
        match key {
            player::SCARE_KEY => Some(["lure", "scare"][presses % 2]),
            view::RIDE_KEY => Some(if scene.view.ride { "on" } else { "off" }),
            view::CELLS_KEY => Some(if scene.view.cells { "on" } else { "off" }),
            _ => None,
        }
    }

    fn is_finite(world: &World, _: &Resources) -> bool {
        report::is_finite(world)
    }

    fn inspector() -> Inspector {
        inspect::inspector()
    }

    fn stats(world: &World, resources: &Resources) -> Stats {
        report::stats(world, resources)
    }

    fn live_stats(world: &World, resources: &Resources) -> Stats {
        report::live_stats(world, resources)
    }

    fn export(world: &World, resources: &Resources, to: &Export) -> Result<(), Error> {
        tracks::export(world, resources, to)
    }

    fn dump(world: &World, _: &Resources) -> impl serde::Serialize {
        report::dump(world)
    }
}
