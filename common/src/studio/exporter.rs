//! The panel's exports. They are the files that `--export` and `--prefab` write, and leave the running
//! simulation as it is.

use std::path::Path;

use simulation_basics::Progress;

use super::browser::IS_PAGE;
use super::loader::{Bar, Loading};
use super::state::Studio;
use super::workbench::Workbench;
use crate::app::cli::Flags;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::export::Export;
use crate::app::setup::{Origin, Overrides, Setup};
use crate::app::simulation::Simulation;
use crate::app::{output, prefab};
use crate::scene::{Scene, SceneSource};

/// As `--export` would at this step, with the edits that wait.
pub(super) async fn export<D: Demo>(studio: &mut Studio<D>, path: &Path) -> Result<(), Error> {
    let Workbench { setup, simulation, edits, .. } = &studio.workbench;
    let inputs = setup.input_paths().chain(simulation.inputs()).collect();
    let export = studio.job.export_to(path, inputs)?;
    if !edits.any_wait() && !D::exports_the_run(&simulation.resource()) {
        let news = write(simulation, &export, path)?;
        studio.interface.tell(news);
        return Ok(());
    }
    // Systems gather for an export only if they know of it from the start.
    let source = edits.waiting_over(&setup.source);
    let scene = simulation.replay(source.load()?);
    let replay = Setup { origin: setup.origin.clone(), source, scene, kernel: setup.kernel };
    let steps = simulation.steps_done();
    if let Some(simulation) = run_apart(studio, &replay, &export, steps).await? {
        studio.interface.tell(write(&simulation, &export, path)?);
    }
    Ok(())
}

/// As `--prefab` would of the scene's mesh, with those edits that fit a prefab's scene.
pub(super) async fn prefab<D: Demo>(studio: &mut Studio<D>, folder: &Path) -> Result<(), Error> {
    let Studio { job, workbench, .. } = &*studio;
    let mesh = workbench.mesh().ok_or_else(|| Error::new("open a mesh to make a prefab of"))?;
    let path = folder.join(prefab::name_of(&mesh));
    let origin = Origin { mesh: Some(mesh.clone()), ..workbench.setup.origin.clone() };
    let mut source = prefab::scene_of::<D>(&mesh)?;
    if origin.overrides != Overrides::NotMeant {
        source = with_overrides_that_fit::<D>(source, &job.flags);
    }
    let mut setup = Setup { origin, scene: source.load()?, source, kernel: workbench.setup.kernel };
    let misfits = workbench.edits.carry_to(&mut setup).misfits_since(&workbench.edits);
    job.check_is_free(&path)?;
    if !IS_PAGE {
        std::fs::create_dir_all(folder).map_err(|error| output::failure(folder, &error))?;
    }
    let export = prefab::export_to::<D>(&path, &mut setup.scene)?;
    if let Some(simulation) = run_apart(studio, &setup, &export, 0).await? {
        prefab::check_spares(&export, &simulation.inputs())?;
        studio.interface.tell_with_warnings(write(&simulation, &export, &path)?, &misfits);
    }
    Ok(())
}

/// The flags may have been meant for a scene with no mesh, as those of a link always are.
fn with_overrides_that_fit<D: Demo>(mut source: SceneSource, flags: &Flags) -> SceneSource {
    for (path, value) in flags.overrides() {
        let changed = source.clone().set(path, value);
        if changed.load::<D::Scene>().is_ok_and(|mut scene| !scene.files().is_empty()) {
            source = changed;
        }
    }
    source
}

/// A second simulation after `steps`, or nothing if the player stops it.
async fn run_apart<D: Demo>(
    studio: &mut Studio<D>,
    setup: &Setup<D>,
    export: &Export,
    steps: u64,
) -> Result<Option<Simulation<D>>, Error> {
    let Studio { job, playback, interface, .. } = studio;
    let (scene, export) = (setup.scene.clone(), Some(export.clone()));
    let assembled = Simulation::assemble(scene, setup.kernel, job.simd, export)?;
    let mut run = Loading::of(assembled, playback.threads())?.finish(job, setup, interface).await?;
    let mut bar = Bar::new("playing the run again, to export it", steps);
    for _ in 0..steps {
        let Some(simulation) = &mut run else { break };
        playback.on_threads(|| simulation.step(1)).map_err(|error| setup.blame(error))?;
        if !bar.advance(interface).await {
            run = None;
        }
    }
    if run.is_none() {
        // The Esc that stopped it must not go on to quit.
        studio.has_stale_input = true;
        studio.interface.tell("the export was stopped".to_owned());
    }
    Ok(run)
}

/// Returns what there is to say about it.
fn write<D: Demo>(
    simulation: &Simulation<D>,
    export: &Export,
    path: &Path,
) -> Result<String, Error> {
    let notes = || simulation.resource::<Progress>().notes();
    let said = notes().len();
    simulation.export_to(export)?;
    let mut lines = vec![format!("saved {}", path.display())];
    lines.extend(notes().into_iter().skip(said));
    Ok(lines.join("\n"))
}
