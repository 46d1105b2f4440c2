//! What a simulation starts from, and where that came from.

use std::path::{Path, PathBuf};

use super::cli::Flags;
use super::demo::Demo;
use super::error::Error;
use super::export::extension;
use super::kernel::Kernel;
use super::simulation::Simulation;
use crate::canvas::camera::Viewpoint;
use crate::scene::{Scene, SceneSource, to_ron_at};

#[derive(Clone, PartialEq)]
pub(crate) struct Origin {
    /// A file, or the name of a built-in scene.
    pub(crate) scene: PathBuf,
    /// A file for [`Demo::open`].
    pub(crate) mesh: Option<PathBuf>,
    pub(crate) overrides: Overrides,
}

/// What `--set` and `--seed` are to a scene.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overrides {
    LaidOver,
    /// Its file has been saved with them, and may have changed them since.
    #[cfg(feature = "window")]
    InItsFile,
    /// It was opened later.
    NotMeant,
}

impl Origin {
    pub(crate) fn of<D: Demo>(flags: &Flags) -> Self {
        let scene = flags.scene.clone().unwrap_or_else(|| D::SCENES[0].name.into());
        let origin = Self { scene, mesh: None, overrides: Overrides::LaidOver };
        match &flags.file {
            Some(file) => Self { overrides: Overrides::LaidOver, ..origin.opening::<D>(file) },
            None => origin,
        }
    }

    /// A scene takes the place of this one, and a mesh goes into it.
    pub(crate) fn opening<D: Demo>(&self, file: &Path) -> Self {
        let is_built_in = D::SCENES.iter().any(|scene| file.as_os_str() == scene.name);
        if is_built_in || D::OPENS.is_none() || extension(file) == "ron" {
            Self { scene: file.to_owned(), mesh: None, overrides: Overrides::NotMeant }
        } else {
            Self { mesh: Some(file.to_owned()), ..self.clone() }
        }
    }

    /// What the player knows it by.
    #[cfg(feature = "window")]
    pub(crate) fn shown_path(&self) -> &Path {
        self.mesh.as_ref().unwrap_or(&self.scene)
    }

    fn source<D: Demo>(&self, flags: &Flags) -> Result<SceneSource, Error> {
        let mut source = match D::SCENES.iter().find(|scene| self.scene.as_os_str() == scene.name) {
            Some(scene) if !self.scene.is_file() => scene.source(),
            _ => SceneSource::file(&self.scene).map_err(|error| {
                let names: Vec<&str> = D::SCENES.iter().map(|scene| scene.name).collect();
                Error::new(format!("{error}; the built-in scenes are: {}", names.join(", ")))
            })?,
        };
        // The flags may name fields that only the scene of the command line has, so a later mesh comes after them.
        if self.overrides == Overrides::LaidOver {
            let named = Self::of::<D>(flags).mesh;
            source = flags.with_overrides(with_mesh::<D>(source, named.as_deref())?);
            if named == self.mesh {
                return Ok(source);
            }
        }
        with_mesh::<D>(source, self.mesh.as_deref())
    }
}

fn with_mesh<D: Demo>(source: SceneSource, mesh: Option<&Path>) -> Result<SceneSource, Error> {
    let Some(mesh) = mesh else { return Ok(source) };
    Ok(D::open(&absolute_text(mesh)?, source))
}

/// A path as a scene holds it.
pub(super) fn absolute_text(path: &Path) -> Result<String, Error> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let not_unicode = || Error::new(format!("{}: the path is not Unicode", path.display()));
    absolute.to_str().map(str::to_owned).ok_or_else(not_unicode)
}

pub(crate) struct Setup<D: Demo> {
    pub(crate) origin: Origin,
    pub(crate) source: SceneSource,
    pub(crate) scene: D::Scene,
    pub(crate) kernel: Kernel,
}

impl<D: Demo> Setup<D> {
    pub(crate) fn load(origin: Origin, flags: &Flags) -> Result<Self, Error> {
        let source = origin.source::<D>(flags)?;
        let mut setup = Self { scene: source.load()?, origin, source, kernel: Kernel::default() };
        let asked = flags.kernel.filter(|_| setup.origin.overrides == Overrides::LaidOver);
        setup.kernel = asked.or(setup.scripts_kernel()).unwrap_or_default();
        Ok(setup)
    }

    /// The kernel that the scene was saved from, if it is a replay that says so.
    pub(crate) fn scripts_kernel(&mut self) -> Option<Kernel> {
        self.scene.script()?.kernel
    }

    /// The files that it was made from, each with what a message calls it.
    pub(crate) fn inputs(&self) -> Vec<(&'static str, PathBuf)> {
        let mut scene = self.scene.clone();
        let named = scene.files().into_iter().map(|path| ("the scene", path.clone()));
        let own = self.origin.scene.is_file().then(|| ("--scene", self.origin.scene.clone()));
        named.chain(own).collect()
    }

    pub(crate) fn input_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.inputs().into_iter().map(|(_, path)| path)
    }

    /// Adds the file and the line to a fault that a system found in the scene.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.placed_in(&self.source)
    }

    /// A scene file for `path` that brings `simulation` back, under a comment that says how to check it.
    pub(crate) fn replay(
        &self,
        simulation: &Simulation<D>,
        camera: Option<Viewpoint>,
        path: &Path,
    ) -> Result<String, Error> {
        let mut scene = simulation.replay(self.scene.clone());
        let script =
            scene.script().ok_or_else(|| Error::new("this demo's scenes have no script"))?;
        script.camera = camera.unwrap_or(script.camera);
        let (name, kernel, steps) = (D::NAME, self.kernel.name(), simulation.steps_done());
        Ok(format!(
            "// `{name} --scene FILE --kernel {kernel} --headless --steps {steps}` \
             gives the state hash {:016x}.\n{}",
            simulation.state_hash()?,
            to_ron_at(scene, path)?
        ))
    }
}
