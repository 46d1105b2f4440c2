//! What the shell asks of a program.

use hecs::World;
use serde::Serialize;

use super::error::Error;
use super::export::{Export, ExportKind};
use super::inspect::Inspector;
use super::kernel::Kernel;
use super::stats::Stats;
use crate::ecs::{Resources, ScheduleBuilder};
use crate::input::Control;
use crate::scene::{Scene, SceneSource};

/// What a program tells the shell about itself.
///
/// Before the schedule is built, the shell inserts these resources: the scene, [`Clock`],
/// [`Kernel`], [`Progress`], [`MeshLoader`], [`SimdLevel`] and [`Canvas`]. It adds [`Export`] if one
/// is asked for, and sends what the player does as [`Input`] events.
///
/// [`Canvas`]: crate::canvas::Canvas
/// [`Clock`]: super::Clock
/// [`Input`]: super::Input
/// [`MeshLoader`]: super::MeshLoader
/// [`Progress`]: super::Progress
/// [`SimdLevel`]: crate::simd::SimdLevel
pub trait Demo: 'static {
    /// The program's name.
    const NAME: &'static str;
    /// One line for `--help`.
    const ABOUT: &'static str;
    /// Fixed steps in a simulated second.
    const STEPS_PER_SECOND: u32;
    /// The embedded scenes; at least one. The first is the default.
    const SCENES: &'static [BuiltInScene];
    /// The demo's own keys and mouse actions.
    const CONTROLS: &'static [Control] = &[];
    /// What `--export` writes. With none, there is no such flag.
    const EXPORT: Option<ExportKind> = None;
    /// What [`open`](Self::open) does with a file that is no scene, when it is named with no flag or
    /// dropped on the window (which only Wayland and browsers tell it of). With none, the program takes no such file.
    const OPENS: Option<&'static str> = None;
    /// The line of `--prefab` in `--help`. With none, there is no such flag. It exports a `.glb` of each mesh
    /// file that it is given, from the scene that [`prefab`](Self::prefab) makes.
    const PREFAB: Option<&'static str> = None;
    /// If set, a window runs the start-up systems on other threads and shows a progress bar
    /// meanwhile. The schedule must then have no [main-thread](crate::ecs::main_thread) system.
    const SLOW_TO_START: bool = false;

    /// Its scene file.
    type Scene: Scene;

    /// All of its systems.
    fn schedule(kernel: Kernel) -> ScheduleBuilder;

    /// Changes `scene` to show the file at the absolute `path`. `--set` is applied afterwards.
    fn open(_path: &str, scene: SceneSource) -> SceneSource {
        scene
    }

    /// As [`open`](Self::open), for `--prefab`.
    fn prefab(path: &str, scene: SceneSource) -> SceneSource {
        Self::open(path, scene)
    }

    /// The mode that a key of [`CONTROLS`](Self::CONTROLS) has switched to, in a word for the overlay.
    /// `presses` counts from the start, and includes those that no step has yet seen.
    fn mode(_key: char, _presses: usize, _scene: &Self::Scene) -> Option<&'static str> {
        None
    }

    /// Whether its state is still made of finite numbers. The shell asks once in each simulated second
    /// and before an export, and stops the run if it is not.
    fn is_finite(_world: &World, _resources: &Resources) -> bool {
        true
    }

    /// Its components, for the panel.
    fn inspector() -> Inspector {
        Inspector::default()
    }

    /// Its counts, for the report and the overlay.
    fn stats(world: &World, resources: &Resources) -> Stats;

    /// What the overlay shows, several times a second. Give this if [`stats`](Self::stats) is slow.
    fn live_stats(world: &World, resources: &Resources) -> Stats {
        Self::stats(world, resources)
    }

    /// Writes the file that `--export` asks for, at the end of the run.
    fn export(_world: &World, _resources: &Resources, _to: &Export) -> Result<(), Error> {
        Ok(())
    }

    /// Whether an export of `scene` holds what systems gather on the way, while [`Export`] is there. To
    /// export, the panel must then play the run again.
    fn exports_the_run(_scene: &Self::Scene) -> bool {
        true
    }

    /// Its state, for `--dump` and the state hash. It must not contain `null`, which is how JSON
    /// would show a number that is not finite.
    fn dump(world: &World, resources: &Resources) -> impl Serialize;
}

/// A scene that is embedded in the program.
#[derive(Clone, Copy, Debug)]
pub struct BuiltInScene {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    ron: &'static str,
}

impl BuiltInScene {
    /// `--list-scenes` prints `name` and `about`.
    pub const fn new(name: &'static str, about: &'static str, ron: &'static str) -> Self {
        Self { name, about, ron }
    }

    /// The scene, ready to override and load.
    pub fn source(&self) -> SceneSource {
        SceneSource::text(format!("built-in scene `{}`", self.name), self.ron)
    }
}
