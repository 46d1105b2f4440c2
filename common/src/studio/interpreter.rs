//! What each command does.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::browser::{self, IS_PAGE};
use super::command::{Command, Save};
use super::edits::Edits;
use super::state::Studio;
use super::ui::Question;
use super::viewport::window_pixels;
use super::workbench::Workbench;
use super::{exporter, link, loader, screenshot};
use crate::app::console::say;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::kernel::Kernel;
use crate::app::mesh_loader::MeshLoader;
use crate::app::prefab;
use crate::app::setup::Setup;
use crate::input::Input;
use crate::scene::Scene;

/// What cannot be done is shown in the window, and the simulation goes on as it was.
pub(super) async fn execute_all<D: Demo>(studio: &mut Studio<D>, commands: &mut VecDeque<Command>) {
    while let Some(command) = commands.pop_front() {
        if !matches!(command, Command::Camera(_) | Command::Demo(Input::Hold(_))) {
            studio.interface.refresh();
        }
        if let Some(question) = question_before(studio, &command) {
            studio.interface.ask(question);
            continue;
        }
        if let Err(error) = execute(studio, command, commands).await {
            studio.interface.warn(error.to_string());
        }
        browser::set_unsaved(studio.workbench.edits.unsaved().is_some());
    }
}

/// What the player must agree to first, if the command would lose something.
fn question_before<D: Demo>(studio: &Studio<D>, command: &Command) -> Option<Question> {
    let flags = &studio.job.flags;
    let unsaved =
        || Some(format!("Your changes to {} are not saved.", studio.workbench.edits.unsaved()?));
    let (text, agreement) = match command {
        Command::Open(path) => {
            let name = path.file_name().unwrap_or_default().display();
            (format!("{} Open {name} without them?", unsaved()?), "Discard and open")
        }
        // A replay will hold them, and a run of a set length has no player. A second try is an answer.
        Command::Quit if IS_PAGE || flags.save_replay.is_some() || flags.steps.is_some() => {
            return None;
        }
        Command::Quit if !studio.interface.asks_about(command) => {
            (format!("{} Press Esc again to quit without them.", unsaved()?), "Discard and quit")
        }
        Command::Export(path) => about_replacing(path)?,
        Command::Prefab(folder) => {
            about_replacing(&folder.join(prefab::name_of(&studio.workbench.mesh()?)))?
        }
        _ => return None,
    };
    Some(Question { text, agreement, command: command.clone() })
}

fn about_replacing(path: &Path) -> Option<(String, &'static str)> {
    path.symlink_metadata().ok()?;
    Some((format!("{} is there already.", path.display()), "Replace it"))
}

/// `next` are the commands that follow it.
async fn execute<D: Demo>(
    studio: &mut Studio<D>,
    command: Command,
    next: &mut VecDeque<Command>,
) -> Result<(), Error> {
    let Studio { workbench, playback, viewport, interface, .. } = studio;
    match command {
        Command::TogglePause => playback.is_paused ^= true,
        Command::SingleStep => {
            playback.is_paused = true;
            studio.step()?;
        }
        Command::ToggleSlowMotion => playback.toggle_slow_motion(),
        Command::Speed(speed) => playback.speed = speed,
        Command::Quality(quality) => viewport.set_quality(quality),
        Command::Threads(count) => set_threads(studio, count)?,
        Command::Kernel(kernel) => restart(studio, Some(kernel)).await?,
        Command::Restart => restart(studio, None).await?,
        Command::Reload => {
            let reloaded = reload(studio).await;
            studio.drops.note_outcome(reloaded)?;
        }
        Command::Open(path) => {
            studio.drops.note_opening(&path);
            let opened = open(studio, &path).await;
            studio.drops.note_outcome(opened)?;
        }
        Command::Drop(files) => next.push_front(command_for_drop(studio, &files)?),
        Command::Edit(path, value) => edit(studio, &path, &value),
        Command::DiscardEdits => workbench.edits.discard_waiting(),
        Command::Withdraw(path) => workbench.edits.withdraw(&path),
        Command::Save(save) => save_scene(studio, &save)?,
        Command::Export(path) => exporter::export(studio, &path).await?,
        Command::Prefab(folder) => exporter::prefab(studio, &folder).await?,
        Command::CopyLink => {
            browser::copy_link(&link::flags(workbench, viewport.camera.viewpoint)?)
        }
        Command::Screenshot => save_screenshot(studio)?,
        Command::ToggleOverlay => interface.toggle_overlay(),
        Command::TogglePanel => interface.toggle_panel(),
        Command::Pick(ray) => workbench.picked = workbench.simulation.pick(ray),
        Command::Camera(motion) => viewport.camera.apply(motion),
        Command::Demo(input) => workbench.simulation.send(input),
        Command::Quit => playback.quit(),
        Command::Agreed(command) => Box::pin(execute(studio, *command, next)).await?,
    }
    Ok(())
}

fn edit<D: Demo>(studio: &mut Studio<D>, path: &str, value: &str) {
    let Workbench { edits, simulation, .. } = &mut studio.workbench;
    edits.make(simulation, path, value);
    if let Some(refusal) = edits.refusals().last().filter(|refusal| refusal.path == path) {
        say(format!("refused {path}: {}", refusal.cause));
    }
}

fn set_threads<D: Demo>(studio: &mut Studio<D>, count: usize) -> Result<(), Error> {
    if studio.workbench.simulation.schedule.needs_main_thread() {
        return Err(Error::new(
            "a main-thread system keeps this demo on the threads that it began with",
        ));
    }
    studio.playback.set_threads(count)
}

async fn restart<D: Demo>(studio: &mut Studio<D>, new_kernel: Option<Kernel>) -> Result<(), Error> {
    let Workbench { setup, simulation, edits, .. } = &mut studio.workbench;
    let mut edited = edits.applied_to(setup, &simulation.resource())?;
    edited.kernel = new_kernel.unwrap_or(kernel_after(setup, &mut edited));
    let opening = |scene: &mut D::Scene| scene.script().map(|script| (script.camera, script.skip));
    let opens_anew = opening(&mut edited.scene) != opening(&mut setup.scene);
    let edits = edits.started();
    let started = loader::start(studio, edited, edits).await;
    if let Some(fault) = started.as_ref().err().and_then(Error::fault) {
        studio.workbench.edits.refuse_for(fault);
    }
    if started? && opens_anew {
        loader::go_to_opening(studio, None).await?;
    }
    Ok(())
}

/// The player's choice stands, unless the scene has just named another kernel.
fn kernel_after<D: Demo>(old: &mut Setup<D>, new: &mut Setup<D>) -> Kernel {
    let named = new.scripts_kernel();
    named.filter(|_| named != old.scripts_kernel()).unwrap_or(old.kernel)
}

async fn reload<D: Demo>(studio: &mut Studio<D>) -> Result<(), Error> {
    let Workbench { setup: old, edits: old_edits, .. } = &mut studio.workbench;
    let mut setup = Setup::load(old.origin.clone(), &studio.job.flags)?;
    let edits = old_edits.not_overruled_by(&setup.scene).carry_to(&mut setup);
    setup.kernel = kernel_after(old, &mut setup);

    let mut news = format!("reloaded {}", setup.origin.shown_path().display());
    if let Some(fields) = edits.changed() {
        news += &format!(", and kept your changes to {fields}");
    }
    let warnings = edits.misfits_since(old_edits);
    if loader::start(studio, setup, edits).await? {
        tell_of_loading(studio, news, warnings);
    }
    Ok(())
}

/// It runs on the kernel that is running, unless it is a replay that names its own.
async fn open<D: Demo>(studio: &mut Studio<D>, path: &Path) -> Result<(), Error> {
    let old = &studio.workbench.setup;
    let mut setup = Setup::<D>::load(old.origin.opening::<D>(path), &studio.job.flags)?;
    let named = setup.scripts_kernel().filter(|_| setup.origin.mesh.is_none());
    setup.kernel = named.unwrap_or(old.kernel);
    if loader::start(studio, setup, Edits::default()).await? {
        loader::go_to_opening(studio, None).await?;
        let warnings = studio.drops.take_passed_over();
        tell_of_loading(studio, format!("opened {}", path.display()), warnings);
    }
    Ok(())
}

/// Adds what the meshes had to do without.
fn tell_of_loading<D: Demo>(studio: &mut Studio<D>, news: String, mut warnings: Vec<String>) {
    const MAX_SHOWN: usize = 4;
    let loader = studio.workbench.simulation.resource::<MeshLoader>();
    warnings.extend(loader.warnings.iter().take(MAX_SHOWN).cloned());
    if loader.warnings.iter().any(|warning| warning.contains("is missing")) {
        let advice = if IS_PAGE {
            "drop what is missing on the page too"
        } else {
            "put what is missing beside the mesh, and open that again"
        };
        warnings.push(advice.to_owned());
    }
    studio.interface.tell_with_warnings(news, &warnings);
}

/// To drop a file that is in use again is a page's way of saving it again.
fn command_for_drop<D: Demo>(studio: &mut Studio<D>, files: &[PathBuf]) -> Result<Command, Error> {
    let path = studio.drops.choose(files, D::OPENS.is_some())?;
    let setup = &studio.workbench.setup;
    let is_in_use =
        path == setup.origin.shown_path() || setup.input_paths().any(|input| input == path);
    Ok(if is_in_use { Command::Reload } else { Command::Open(path) })
}

fn save_scene<D: Demo>(studio: &mut Studio<D>, save: &Save) -> Result<(), Error> {
    studio.job.check_is_free(&save.path)?;
    // A key that came earlier in this frame changes the scene only when the frame's systems run.
    let Studio { workbench, playback, viewport, .. } = studio;
    viewport.render(&mut workbench.simulation, playback, viewport.quality, window_pixels())?;
    workbench.save(save, viewport.camera.viewpoint)?;
    studio.interface.tell(format!("saved {}", save.path.display()));
    Ok(())
}

fn save_screenshot<D: Demo>(studio: &mut Studio<D>) -> Result<(), Error> {
    let Studio { workbench, playback, viewport, interface, .. } = studio;
    let picture = viewport.capture(&mut workbench.simulation, playback, window_pixels())?;
    let path = screenshot::write_numbered(D::NAME, &picture)?;
    interface.tell(format!("saved {}", path.display()));
    Ok(())
}
