//! Reads the mesh files that a scene names, on the shell's behalf.

use std::path::{Path, PathBuf};

use simulation_basics::Progress;

use crate::mesh_file::{MeshError, MeshFile, NodeAnimation};

/// The resource with which start-up systems read meshes. The shell prints their warnings, and both
/// protects and watches the further files that they name.
#[derive(Debug)]
pub struct MeshLoader {
    progress: Progress,
    companions: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl MeshLoader {
    pub(super) fn new(progress: Progress) -> Self {
        Self { progress, companions: Vec::new(), warnings: Vec::new() }
    }

    /// The file at `path`, unless `built_in` has that name, beside its OBJ text. Such names have no
    /// extension, and a file must have one.
    pub fn mesh(&mut self, path: &Path, built_in: &[(&str, &str)]) -> Result<MeshFile, MeshError> {
        self.progress.begin("reading the mesh", 0);
        let mesh = match built_in.iter().find(|(name, _)| path.as_os_str() == *name) {
            Some((_, obj)) => MeshFile::from_bytes(path.with_extension("obj"), obj.as_bytes()),
            None => MeshFile::read(path),
        }?;
        self.companions.extend_from_slice(mesh.companions());
        for warning in mesh.warnings() {
            let line = format!("{}: {warning}", path.display());
            self.progress.note(line.clone());
            self.warnings.push(line);
        }
        Ok(mesh)
    }

    /// As [`NodeAnimation::read`].
    pub fn animation(
        &mut self,
        path: &Path,
        node: Option<&str>,
        animation: Option<&str>,
    ) -> Result<NodeAnimation, MeshError> {
        NodeAnimation::read_noting(path, node, animation, &mut self.companions)
    }

    /// The buffers, material libraries and textures that have been read.
    pub fn companions(&self) -> &[PathBuf] {
        &self.companions
    }
}
