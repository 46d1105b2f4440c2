//! A tornado tears up a town of Verlet points and bars.
//!
//! Start with [`TornadoDemo`]'s schedule, then read `systems/reference.rs` for the model and
//! `systems/tuned` for what makes it fast. `elastic` is a second rule, of real forces, and [`Truss`]
//! gives it to other programs.

mod beam;
mod blueprint;
mod components;
mod elastic;
mod from_mesh;
mod ids;
mod inspect;
mod points;
mod rehearsal;
mod report;
pub mod scene;
mod skin;
mod systems;
mod truss;
mod view;
mod wind;

use common::app::{BuiltInScene, Control, Demo, Inspector, Kernel, Stats};
use common::ecs::{IntoSystem, Resources, Schedule, ScheduleBuilder};
use common::scene::SceneSource;
use demo_assets::tornado::scenes;
use hecs::World;

pub use glam::Vec3;
pub use truss::error::TrussError;
pub use truss::parts::{BarId, Member, PointId, TrussSettings};
pub use truss::state::Truss;

use blueprint::Blueprint;
use points::Points;
use skin::tailor::Skins;
use systems::elastic::{is_elastic, is_original};
use systems::skin::{StructureBars, blow_panels, has_skins, hide_covered_bars};
use systems::{
    collide, find_bars, funnel, plan, reference, regions, sleep, spawn, storms, structures, tuned,
};

/// The demo, for [`common::app::main`] and [`common::app::Simulation`].
pub struct TornadoDemo;

impl Demo for TornadoDemo {
    const NAME: &'static str = "tornado";
    const ABOUT: &'static str = env!("CARGO_PKG_DESCRIPTION");
    const STEPS_PER_SECOND: u32 = scene::STEPS_PER_SECOND;
    const SCENES: &'static [BuiltInScene] = &[
        BuiltInScene::new(
            "town",
            "35 towers and their debris, as in the Unity sample",
            scenes::TOWN,
        ),
        BuiltInScene::new(
            "city",
            "3,500 towers, over a million bars, and three tornadoes",
            scenes::CITY,
        ),
        BuiltInScene::new(
            "bridge",
            "a steel arch bridge and its pylons, made from meshes",
            scenes::BRIDGE,
        ),
        BuiltInScene::new(
            "village",
            "houses, a barn, a chapel and a water tower, which lose their roofs and walls",
            scenes::VILLAGE,
        ),
        BuiltInScene::new(
            "metropolis",
            "35,000 towers and 11 million bars, asleep until the tornado comes",
            scenes::METROPOLIS,
        ),
    ];
    const CONTROLS: &'static [Control] =
        &[Control::Hold("steer the tornado"), Control::Key(view::STRAIN_KEY, "strain colours")];
    const OPENS: Option<&'static str> = Some("a mesh to tear up, in place of the towers");

    type Scene = scene::Scene;

    fn schedule(kernel: Kernel) -> ScheduleBuilder {
        let start = Schedule::builder()
            .resource(Blueprint::default())
            .resource(Points::default())
            .resource(Skins::default())
            .resource(StructureBars::default())
            .resource(spawn::TownBars::default())
            .resource(storms::Vortices::default())
            .resource(storms::Grip::default())
            .resource(sleep::Sleep::default())
            .startup(storms::spawn_storms)
            .startup(funnel::spawn_particles)
            .startup(plan::plan_towers)
            .startup(plan::plan_debris)
            .startup(find_bars::find_bars)
            .startup(plan::rehearse_tower)
            .startup(structures::plan_structures)
            .fixed(storms::grab_storm)
            .fixed(storms::move_storms)
            .fixed(sleep::sleep_and_wake);
        // The funnel touches no points, so it runs beside the kernel.
        let start = match kernel {
            Kernel::Reference => start.fixed(funnel::swirl_funnel),
            Kernel::Tuned => start.fixed(tuned::swirl_funnel),
        };
        match kernel {
            Kernel::Reference => start
                .startup(regions::find_clusters)
                .startup(spawn::spawn_bars)
                .barrier()
                .fixed(reference::blow_points.run_if(is_original))
                .fixed(reference::solve_bars.run_if(is_original))
                .fixed(systems::elastic::step_reference.run_if(is_elastic)),
            Kernel::Tuned => start
                .resource(tuned::PackedBars::default())
                .startup(regions::cut_tiles)
                .startup(spawn::spawn_bars)
                .barrier()
                .startup(tuned::pack_bars)
                .fixed(tuned::blow_points.run_if(is_original))
                .fixed(tuned::solve_bars.run_if(is_original))
                .fixed(systems::elastic::step_tuned.run_if(is_elastic)),
        }
        .startup(hide_covered_bars.run_if(has_skins))
        .fixed(spawn::number_torn_points)
        .fixed(blow_panels.run_if(has_skins))
        .fixed(collide::strike_bars.run_if(collide::is_on))
        .frame(view::toggle_strain)
        .frame(view::follow_storm)
        .frame(view::extract_bars)
        .frame(view::extract_skins.run_if(has_skins))
        .frame(view::extract_funnels)
    }

    fn open(path: &str, scene: SceneSource) -> SceneSource {
        let mesh = format!(
            "[Mesh(path: {path:?}, height: 22, max_width: 36, frame: 500, skin: true, nails: 1500, margin: 3)]"
        );
        scene
            .imply("structures", mesh)
            .imply("towers.count", "0")
            .imply("debris.count", "60")
            .imply("bars.material", "(ductility: 0.03)")
    }

    fn mode(key: char, _: usize, scene: &scene::Scene) -> Option<&'static str> {
        (key == view::STRAIN_KEY).then_some(if scene.view.strain { "on" } else { "off" })
    }

    fn is_finite(world: &World, resources: &Resources) -> bool {
        report::is_finite(world, resources)
    }

    fn inspector() -> Inspector {
        inspect::inspector()
    }

    fn stats(world: &World, resources: &Resources) -> Stats {
        report::stats(world, resources)
    }

    fn dump(world: &World, resources: &Resources) -> impl serde::Serialize {
        report::dump(world, resources)
    }
}
