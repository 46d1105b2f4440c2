//! A wall of Voronoi chunks, held together by joints that break under load.
//!
//! Start with [`WallDemo`]'s schedule. `systems/reference.rs` is the literal model, and
//! `systems/tuned.rs` hands the work to the destruction library. [`cutter`] and [`stress`] are the
//! crates `voronoi-fracture` and `structural-destruction`, which a game can use without this one.

mod components;
mod dump;
mod export;
mod graph;
mod ids;
mod inside;
mod inspect;
mod lineage;
mod loads;
mod physics;
mod report;
mod rough;
pub mod scene;
mod shapes;
mod subject;
mod systems;
mod view;
mod weather;

use common::app::{
    BuiltInScene, Control, Demo, Error, Export, ExportKind, Inspector, Kernel, Stats,
};
use common::ecs::{IntoSystem, Resources, Schedule, ScheduleBuilder, exclusive};
use common::scene::SceneSource;
use demo_assets::wall_fracture::scenes;
use hecs::World;

#[doc(inline)]
pub use {structural_destruction as stress, voronoi_fracture as cutter};

use systems::{cut, fading, ground, motion, reference, refracture, support, tuned, weapons, wind};

/// Runs the code in the destruction library's manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/destruction.md")]
struct Manual;

/// The demo, for [`common::app::main`] and [`common::app::Simulation`].
pub struct WallDemo;

impl Demo for WallDemo {
    const NAME: &'static str = "wall_fracture";
    const ABOUT: &'static str = env!("CARGO_PKG_DESCRIPTION");
    const STEPS_PER_SECOND: u32 = 60;
    const SCENES: &'static [BuiltInScene] = &[
        BuiltInScene::new("wall", "a concrete wall of 450 chunks, and one shot", scenes::WALL),
        BuiltInScene::new("glass", "a pane that shatters into radial shards", scenes::GLASS),
        BuiltInScene::new("urn", "a hollow, fluted urn, cut from a mesh", scenes::URN),
        BuiltInScene::new(
            "bridge",
            "a stone arch that stands until its crown is blown out",
            scenes::BRIDGE,
        ),
        BuiltInScene::new("tower", "a brick tower, undercut so that it topples", scenes::TOWER),
        BuiltInScene::new("big_wall", "a wall of 10,000 chunks, and three shots", scenes::BIG_WALL),
        BuiltInScene::new(
            "materials",
            "concrete, brick, wood and glass, each hit alike",
            scenes::MATERIALS,
        ),
        BuiltInScene::new(
            "rampart",
            "100,000 chunks, with a budget for their debris",
            scenes::RAMPART,
        ),
        BuiltInScene::new("house", "a brick house that a tornado unroofs", scenes::HOUSE),
        BuiltInScene::new(
            "frame",
            "a concrete frame that charges bring down in its footprint",
            scenes::FRAME,
        ),
        BuiltInScene::new(
            "street",
            "a dozen buildings of brick, stone, wood and glass",
            scenes::STREET,
        ),
        BuiltInScene::new(
            "range",
            "uncut glass, wood, brick and concrete, cut where they are hit",
            scenes::RANGE,
        ),
    ];
    const CONTROLS: &'static [Control] = &[
        Control::Click("shoot"),
        Control::Hold("laser"),
        Control::Key(weapons::EXPLODE_KEY, "click: ball or blast"),
        Control::Key(weapons::GRAB_KEY, "hold: laser or hand"),
        Control::Key(view::VIEW_KEY, "next view"),
        Control::Key(view::ISLAND_KEY, "island colours"),
    ];
    const EXPORT: Option<ExportKind> = Some(
        ExportKind::new("Write the chunks, as they lie at the start", &["glb", "obj"])
            .with_options("export"),
    );
    const OPENS: Option<&'static str> =
        Some("an OBJ, glTF, GLB, STL or PLY mesh to cut, fitted to a height of 4 m");
    const PREFAB: Option<&'static str> = Some(
        "Cut FILE, or each mesh in that folder, at its own size, and write DIR/<stem>.glb; no window",
    );
    const SLOW_TO_START: bool = true;

    type Scene = scene::Scene;

    fn schedule(kernel: Kernel) -> ScheduleBuilder {
        let start = with_resources(Schedule::builder())
            .startup(subject::load_subject)
            .startup(inside::load_texture)
            .startup(export::check_paths.while_resource::<Export>())
            .startup(motion::set_up_physics)
            .startup(ground::lay_ground)
            .startup(cut::cut_subject)
            .barrier()
            .startup(support::link_chunks)
            .fixed(weapons::take_orders)
            .fixed(weapons::fire_balls)
            .fixed(weapons::fire_lasers)
            .fixed(weapons::drag_chunks);
        let spawn_children = || exclusive(refracture::spawn_children).run_if(refracture::any_cut);
        match kernel {
            Kernel::Reference => start
                .resource(reference::RapierJoints::default())
                .startup(reference::warn_of_what_it_lacks)
                .startup(reference::add_loads)
                .startup(reference::add_bodies_and_joints)
                .fixed(reference::crush_with_all_blasts)
                .fixed(weapons::crush)
                .fixed(wind::drag_free_chunks)
                .fixed(motion::step_physics)
                .fixed(reference::break_joints)
                .fixed(reference::search_everything)
                .fixed(reference::hold_supported_chunks),
            Kernel::Tuned => start
                .resource(tuned::Solids::default())
                .startup(tuned::add_destructibles)
                .fixed(tuned::follow_budget)
                .fixed(tuned::break_bonds.named("cut_bonds"))
                .fixed(refracture::cut_for_crushing)
                .fixed(spawn_children().named("spawn_for_crushing"))
                .fixed(weapons::crush)
                .fixed(tuned::break_bonds)
                .fixed(tuned::load_with_blasts)
                .fixed(wind::blow)
                .fixed(tuned::resolve_impacts)
                .fixed(motion::step_physics)
                .fixed(tuned::load_joints)
                .fixed(spawn_children().named("spawn_children"))
                .fixed(tuned::follow_destructibles),
        }
        .startup(motion::admit_colliders)
        .fixed(weapons::push_loose_chunks)
        .fixed(ground::let_onto_the_plain)
        .fixed(motion::follow_bodies)
        .fixed(fading::drift)
        .fixed(view::note_cracks)
        .fixed(view::raise_dust)
        .fixed(export::record_poses.while_resource::<Export>())
        .fixed(export::record_balls.while_resource::<Export>())
        .fixed(export::record_breaks.while_resource::<Export>())
        .fixed(weapons::retire_balls.run_if(weapons::too_many_balls))
        .frame(view::frame_the_subject)
        .frame(view::frame_the_storm)
        .frame(view::choose_view)
        .frame(view::find_stresses)
        .frame(view::mesh_chunks)
        .frame(view::pose_chunks)
        .frame(view::extract_chunks)
        .frame(view::extract_joints)
        .frame(view::extract_bars)
        .frame(view::extract_weapons)
        .frame(view::extract_dust)
        .frame(view::extract_funnels)
    }

    fn open(path: &str, scene: SceneSource) -> SceneSource {
        as_asset(format!("path: {path:?}, height: 4, max_size: 12"), scene)
    }

    fn prefab(path: &str, scene: SceneSource) -> SceneSource {
        as_asset(format!("path: {path:?}"), scene)
            .imply("sites", "Uniform(count: 30)")
            .imply("exact_count", "true")
            .imply("export.colliders", "Gltf")
    }

    fn export(world: &World, resources: &Resources, to: &Export) -> Result<(), Error> {
        export::write(world, resources, to)
    }

    fn exports_the_run(scene: &scene::Scene) -> bool {
        scene.export.animation
    }

    fn mode(key: char, presses: usize, scene: &scene::Scene) -> Option<&'static str> {
        match key {
            weapons::EXPLODE_KEY => Some(["ball", "blast"][presses % 2]),
            weapons::GRAB_KEY => Some(["laser", "hand"][presses % 2]),
            view::VIEW_KEY => Some(scene.view.name()),
            view::ISLAND_KEY => Some(if scene.view == scene::View::Islands { "on" } else { "off" }),
            _ => None,
        }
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
        dump::dump(world, resources)
    }
}

/// What it takes for any mesh to stand, whole and with no crumbs.
fn as_asset(fields: String, scene: SceneSource) -> SceneSource {
    scene
        .imply("shape", format!("Mesh({fields}, footing: 0.06, thickness: 0)"))
        .imply("glue", "(strays: true)")
        .imply("min_chunk", "0.05")
        .imply("strengthen", "true")
        .imply("shots", "[]")
}

fn with_resources(builder: ScheduleBuilder) -> ScheduleBuilder {
    builder
        .resource(subject::Subject::default())
        .resource(inside::InsideTexture::default())
        .resource(physics::Physics::default())
        .resource(graph::JointGraph::default())
        .resource(graph::Islands::default())
        .resource(cut::CutSolids::default())
        .resource(fading::Faded::default())
        .resource(lineage::Lineage::default())
        .resource(weapons::Orders::default())
        .resource(weapons::LaserBeams::default())
        .resource(weapons::Loosened::default())
        .resource(view::Cracks::default())
        .resource(view::Drawn::default())
        .resource(view::Poses::default())
        .resource(view::Stresses::default())
        .resource(view::Dust::default())
        .resource(export::Recording::default())
}
