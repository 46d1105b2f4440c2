//! The simulation that the window runs, with its scene and its edits.

use std::path::PathBuf;

use hecs::Entity;

use super::command::Save;
use super::edits::{Edits, Saved};
use super::watch::Watch;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::export::extension;
use crate::app::output::Output;
use crate::app::setup::{Origin, Overrides, Setup};
use crate::app::simulation::Simulation;
use crate::canvas::camera::Viewpoint;
use crate::ecs::{Span, Stage};
use crate::mesh_file::MeshFile;
use crate::scene::Scene;

pub(super) struct Workbench<D: Demo> {
    pub(super) setup: Setup<D>,
    pub(super) simulation: Simulation<D>,
    pub(super) edits: Edits,
    pub(super) watch: Watch,
    pub(super) picked: Option<Entity>,
    /// The systems' runs in the last frame that had a step, while the panel asks for them.
    pub(super) timeline: Vec<Span>,
    /// Those of all such frames, for `--trace`.
    pub(super) trace: Vec<Span>,
}

fn watch<D: Demo>(setup: &Setup<D>, simulation: &Simulation<D>) -> Watch {
    // One that was missing, and was done without, would hold back every reload.
    let companions = simulation.inputs().into_iter().filter(|path| path.exists());
    Watch::new(setup.input_paths().chain(companions))
}

impl<D: Demo> Workbench<D> {
    pub(super) fn new(setup: Setup<D>, simulation: Simulation<D>, edits: Edits) -> Self {
        Self {
            watch: watch(&setup, &simulation),
            setup,
            simulation,
            edits,
            picked: None,
            timeline: Vec::new(),
            trace: Vec::new(),
        }
    }

    /// The mesh file that was opened, or else the first that the scene names.
    pub(super) fn mesh(&self) -> Option<PathBuf> {
        let is_mesh = |path: &PathBuf| MeshFile::EXTENSIONS.contains(&&*extension(path));
        self.setup.origin.mesh.clone().or_else(|| self.setup.input_paths().find(is_mesh))
    }

    /// Call this once a frame. With `is_traced`, nothing that is taken is dropped.
    pub(super) fn update_timeline(&mut self, is_wanted: bool, is_traced: bool) {
        let schedule = &mut self.simulation.schedule;
        if !is_wanted {
            if !is_traced {
                schedule.stop_trace();
            }
            return;
        }
        schedule.start_trace();
        let spans = schedule.take_trace();
        if is_traced {
            self.trace.extend_from_slice(&spans);
        }
        let has_a_step = |spans: &[Span]| spans.iter().any(|span| span.stage == Stage::Fixed);
        // What piled up before the panel asked is more than a frame.
        let mut extractions = spans.iter().filter(|span| span.stage == Stage::Frame);
        let first = extractions.next().map(|span| &span.system);
        let is_one_frame = extractions.all(|span| Some(&span.system) != first);
        if is_one_frame && (has_a_step(&spans) || !has_a_step(&self.timeline)) {
            self.timeline = spans;
        }
    }

    /// A scene that has a script of its own is saved as a replay, since its values have that in them.
    pub(super) fn save(
        &mut self,
        Save { path, as_replay }: &Save,
        camera: Viewpoint,
    ) -> Result<(), Error> {
        let has_script = self.setup.scene.script().is_some_and(|script| !script.actions.is_empty());
        let text = if *as_replay || has_script {
            self.setup.replay(&self.simulation, Some(camera), path)?
        } else {
            let mut scene = self.simulation.resource::<D::Scene>().clone();
            if let Some(script) = scene.script() {
                script.camera = camera;
                script.kernel = script.kernel.and(Some(self.setup.kernel));
            }
            crate::scene::to_ron_at(scene, path)?
        };
        let output = Output::new(path)?;
        output.write(|out| out.write_all(text.as_bytes()))?;
        // A mesh that was opened is laid over the file, and the edits must come after it.
        let Origin { scene, mesh, overrides } = &mut self.setup.origin;
        let is_own = mesh.is_none() && output.replaces(scene);
        if is_own && *overrides == Overrides::LaidOver {
            *overrides = Overrides::InItsFile;
        }
        self.edits.note_saved(if is_own { Saved::InTheScenesFile } else { Saved::Elsewhere });
        // Saving over its own file is no reason to start again.
        self.watch = watch(&self.setup, &self.simulation);
        Ok(())
    }
}
