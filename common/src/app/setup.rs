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
    /// Whether `--set` and `--seed` were meant for it. They were not, for a scene opened later.
    pub(crate) takes_overrides: bool,
}

impl Origin {
    pub(crate) fn of<D: Demo>(flags: &Flags) -> Self {
        let scene = flags.scene.clone().unwrap_or_else(|| D::SCENES[0].name.into());
        let origin = Self { scene, mesh: None, takes_overrides: true };
        match &flags.file {
            Some(file) => Self { takes_overrides: true, ..origin.opening::<D>(file) },
            None => origin,
        }
    }

    /// A scene takes the place of this one, and a mesh goes into it.
    pub(crate) fn opening<D: Demo>(&self, file: &Path) -> Self {
        let is_built_in = D::SCENES.iter().any(|scene| file.as_os_str() == scene.name);
        if is_built_in || D::OPENS.is_none() || extension(file) == "ron" {
            Self { scene: file.to_owned(), mesh: None, takes_overrides: false }
        } else {
            Self { mesh: Some(file.to_owned()), ..self.clone() }
        }
    }

    /// What the player knows it by.
    #[cfg(feature = "window")]
    pub(crate) fn shown_path(&self) -> &Path {
        self.mesh.as_ref().unwrap_or(&self.scene)
    }

    fn source<D: Demo>(&self) -> Result<SceneSource, Error> {
        let source = match D::SCENES.iter().find(|scene| self.scene.as_os_str() == scene.name) {
            Some(scene) if !self.scene.is_file() => scene.source(),
            _ => SceneSource::file(&self.scene).map_err(|error| {
                let names: Vec<&str> = D::SCENES.iter().map(|scene| scene.name).collect();
                Error::new(format!("{error}; the built-in scenes are: {}", names.join(", ")))
            })?,
        };
        let Some(mesh) = &self.mesh else { return Ok(source) };
        Ok(D::open(&absolute_text(mesh)?, source))
    }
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
        let source = origin.source::<D>()?;
        let source = if origin.takes_overrides { flags.with_overrides(source) } else { source };
        let mut setup = Self { scene: source.load()?, origin, source, kernel: Kernel::default() };
        let asked = flags.kernel.filter(|_| setup.origin.takes_overrides);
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
