//! The demo's own output file, which `--export` names.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::Error;
use super::output::Output;

/// What a demo can export.
#[derive(Clone, Copy, Debug)]
pub struct ExportKind {
    pub(crate) about: &'static str,
    pub(crate) extensions: &'static [&'static str],
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) options: Option<&'static str>,
}

impl ExportKind {
    /// `about` is the flag's line in `--help`. `extensions` are in lower case, with no dot.
    pub const fn new(about: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { about, extensions, options: None }
    }

    /// Names the scene's field that says what an export holds. The panel shows it beside its buttons.
    #[must_use]
    pub const fn with_options(self, field: &'static str) -> Self {
        Self { options: Some(field), ..self }
    }

    pub(super) fn help(self) -> String {
        format!("{} ({})", self.about, self.endings())
    }

    pub(super) fn check(self, path: &Path) -> Result<(), String> {
        match self.extensions.contains(&&*extension(path)) {
            true => Ok(()),
            false => Err(format!("the name must end in {}", self.endings())),
        }
    }

    fn endings(self) -> String {
        format!(".{}", self.extensions.join(" or ."))
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Where the export goes. It is a resource when `--export` is given, so a system that gathers data
/// for it can run only then.
#[derive(Clone, Debug)]
pub struct Export {
    pub(super) output: Output,
    pub(super) path: PathBuf,
    /// The run's inputs and outputs.
    taken: Vec<PathBuf>,
    pub(super) is_prefab: bool,
}

impl Export {
    pub(super) fn new(output: Output, path: PathBuf, taken: Vec<PathBuf>) -> Self {
        Self { output, path, taken, is_prefab: false }
    }

    /// Whether `--prefab` asked for it, and not `--export`.
    pub fn is_prefab(&self) -> bool {
        self.is_prefab
    }

    /// The file's name, with no folder and no extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A further file in the same folder. It is refused if it cannot be written, or would replace
    /// one of `inputs` or of the files that the command line and the scene name.
    pub fn beside(&self, name: &str, inputs: &[PathBuf]) -> Result<Self, Error> {
        let path = self.path.with_file_name(name);
        let output = Output::new(&path)?;
        if self.taken.iter().chain(inputs).any(|other| output.replaces(other)) {
            let (export, path) = (self.path.display(), path.display());
            return Err(Error::new(format!(
                "--export {export} would also replace {path}, which is in use; choose another name"
            )));
        }
        Ok(Self { output, path, ..self.clone() })
    }

    /// The file's extension, in lower case: one of the [`ExportKind`]'s.
    pub fn extension(&self) -> String {
        extension(&self.path)
    }

    /// Writes the file, whole or not at all.
    pub fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.output.write(content)
    }
}
