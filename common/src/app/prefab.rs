//! `--prefab`: an export of each mesh in a folder, on all threads. One that fails does not stop the rest.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use simulation_basics::Progress;

use super::cli::Flags;
use super::console::{print, say};
use super::demo::Demo;
use super::error::Error;
use super::export::{Export, extension};
use super::output::{self, Output};
use super::setup::absolute_text;
use super::simulation::Simulation;
use crate::mesh_file::MeshFile;
use crate::scene::{Scene, SceneSource, to_ron};

struct Task {
    mesh: PathBuf,
    prefab: PathBuf,
    /// An earlier mesh that has the same stem.
    rival: Option<PathBuf>,
}

pub(crate) fn run<D: Demo>(source: &Path, folder: &Path, flags: &Flags) -> Result<(), Error> {
    if D::PREFAB.is_none() || cfg!(target_arch = "wasm32") {
        return Err(Error::new(format!("--prefab: this build of {} makes none", D::NAME)));
    }
    let meshes = meshes_in::<D>(source, folder)?;
    // A fault in the flags is told once, and not for each mesh.
    let first = meshes.iter().find(|mesh| mesh.to_str().is_some()).unwrap_or(&meshes[0]);
    let first: D::Scene = flags.with_overrides(scene_of::<D>(first)?).load()?;
    flags.simd_level()?;
    if flags.print_scene {
        return print(&to_ron(&first)?);
    }
    fs::create_dir_all(folder).map_err(|error| output::failure(folder, &error))?;
    let sources: HashSet<PathBuf> =
        meshes.iter().filter_map(|mesh| mesh.canonicalize().ok()).collect();
    let (tasks, done) = (tasks(meshes, folder), AtomicUsize::new(0));
    let fails = |task: &&Task| {
        let made = make::<D>(task, &sources, flags);
        let (count, mesh) =
            (format!("[{}/{}]", done.fetch_add(1, Relaxed) + 1, tasks.len()), task.mesh.display());
        match &made {
            Ok(notes) => {
                say(format!("{count} {}\n  {}", task.prefab.display(), notes.join("\n  ")))
            }
            Err(error) => say(format!("{count} error: {mesh} is passed over: {error}")),
        }
        made.is_err()
    };
    let failed: Vec<&Task> = tasks.par_iter().with_max_len(1).filter(fails).collect();
    let names: Vec<String> = failed.iter().map(|task| task.mesh.display().to_string()).collect();
    match names.len() {
        0 => Ok(()),
        count => Err(Error::new(format!(
            "{count} of {} gave no prefab: {}",
            tasks.len(),
            names.join(", ")
        ))),
    }
}

/// `source` itself, or the mesh files anywhere under it, in the order of their paths. There is at least one.
/// The prefabs of an earlier run are not among them, if they have a folder of their own.
fn meshes_in<D: Demo>(source: &Path, prefabs: &Path) -> Result<Vec<PathBuf>, Error> {
    if !source.is_dir() {
        return Ok(vec![source.to_owned()]);
    }
    let prefabs = prefabs
        .canonicalize()
        .ok()
        .filter(|prefabs| source.canonicalize().is_ok_and(|own| own != *prefabs));
    let (mut meshes, mut pending) = (Vec::new(), vec![source.to_owned()]);
    while let Some(folder) = pending.pop() {
        let has_prefabs = prefabs.is_some() && folder.canonicalize().ok() == prefabs;
        let failure = |error| Error::new(format!("cannot read {}: {error}", folder.display()));
        for entry in fs::read_dir(&folder).map_err(failure)? {
            let entry = entry.map_err(failure)?;
            let path = entry.path();
            // Hidden files are not the artist's: macOS leaves a `._chair.glb` beside each `chair.glb`.
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().map_err(failure)?.is_dir() {
                pending.push(path);
            } else if MeshFile::EXTENSIONS.contains(&&*extension(&path))
                && !(has_prefabs && maker_of::<D>(&path) == Maker::ThisProgram)
            {
                meshes.push(path);
            }
        }
    }
    if meshes.is_empty() {
        let endings = MeshFile::EXTENSIONS.join(", .");
        return Err(Error::new(format!("{}: it holds no mesh (.{endings})", source.display())));
    }
    meshes.sort();
    Ok(meshes)
}

/// The file name of a mesh's prefab.
pub(crate) fn name_of(mesh: &Path) -> OsString {
    let mut name = mesh.file_stem().unwrap_or_default().to_owned();
    name.push(".glb");
    name
}

fn tasks(meshes: Vec<PathBuf>, folder: &Path) -> Vec<Task> {
    let (mut tasks, mut taken) = (Vec::new(), HashMap::new());
    for mesh in meshes {
        let name = name_of(&mesh);
        // Some file systems take no notice of case.
        let first =
            taken.entry(name.to_string_lossy().to_lowercase()).or_insert_with(|| mesh.clone());
        let rival = (*first != mesh).then(|| first.clone());
        tasks.push(Task { mesh, prefab: folder.join(name), rival });
    }
    tasks
}

#[derive(PartialEq)]
enum Maker {
    ThisProgram,
    /// It may be an artist's own, such as a `chair.glb` beside a `chair.obj`.
    Another,
    /// There is no such file, or it is no GLB.
    Nobody,
}

/// By the `generator` with which a GLB of ours begins.
fn maker_of<D: Demo>(path: &Path) -> Maker {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && fs::File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok();
    if !(is_read && start.starts_with(b"glTF")) {
        return Maker::Nobody;
    }
    let signature = format!(r#""generator":"{}""#, D::NAME);
    if String::from_utf8_lossy(&start).contains(&signature) {
        Maker::ThisProgram
    } else {
        Maker::Another
    }
}

pub(crate) fn scene_of<D: Demo>(mesh: &Path) -> Result<SceneSource, Error> {
    Ok(D::prefab(&absolute_text(mesh)?, D::SCENES[0].source()))
}

/// Returns what there is to say about it.
fn make<D: Demo>(
    task: &Task,
    sources: &HashSet<PathBuf>,
    flags: &Flags,
) -> Result<Vec<String>, Error> {
    if let Some(rival) = &task.rival {
        let (name, rival) = (task.prefab.display(), rival.display());
        return Err(Error::new(format!("{name} is the prefab of {rival}; rename one of them")));
    }
    if task.prefab.canonicalize().is_ok_and(|real| sources.contains(&real)) {
        return Err(replaces_a_source(&task.prefab));
    }
    let source = flags.with_overrides(scene_of::<D>(&task.mesh)?);
    let mut scene: D::Scene = source.load()?;
    let export = export_to::<D>(&task.prefab, &mut scene)?;
    let (kernel, simd) = (flags.kernel.unwrap_or_default(), flags.simd_level()?);
    let blame = |error: Error| error.placed_in(&source);
    let simulation = Simulation::<D>::assemble(scene, kernel, simd, Some(export.clone()))?;
    let mut simulation = simulation.start().map_err(blame)?;
    check_spares(&export, &simulation.inputs())?;
    simulation.step(flags.steps.unwrap_or(0)).map_err(blame)?;
    simulation.export_to(&export)?;
    Ok(simulation.resource::<Progress>().notes())
}

/// The prefab of `scene` may take the place of nothing but an earlier prefab.
pub(crate) fn export_to<D: Demo>(prefab: &Path, scene: &mut D::Scene) -> Result<Export, Error> {
    let inputs: Vec<PathBuf> = scene.files().into_iter().map(|path| path.clone()).collect();
    let mut export = Export::new(Output::new(prefab)?, prefab.to_owned(), inputs.clone());
    export.is_prefab = true;
    check_spares(&export, &inputs)?;
    if maker_of::<D>(prefab) == Maker::Another {
        let (name, cause) = (prefab.display(), "which another program made; choose another folder");
        return Err(Error::new(format!("its prefab would replace {name}, {cause}")));
    }
    Ok(export)
}

/// Refuses a prefab that would replace one of `inputs`.
pub(crate) fn check_spares(export: &Export, inputs: &[PathBuf]) -> Result<(), Error> {
    match inputs.iter().any(|input| export.output.replaces(input)) {
        true => Err(replaces_a_source(&export.path)),
        false => Ok(()),
    }
}

fn replaces_a_source(prefab: &Path) -> Error {
    Error::new(format!(
        "its prefab would replace {}, which is among the sources; choose another folder",
        prefab.display()
    ))
}
