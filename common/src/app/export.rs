//! The demo's own output file, which `--export` names.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Error;
use super::output::Output;

/// What a demo can export.
#[derive(Clone, Copy, Debug)]
pub struct ExportKind {
    about: &'static str,
    extensions: &'static [&'static str],
}

impl ExportKind {
    /// `about` is the flag's line in `--help`. `extensions` are in lower case, with no dot.
    pub const fn new(about: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { about, extensions }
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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Where the export goes. It is a resource when `--export` is given, so a system that gathers data
/// for it can run only then.
#[derive(Clone, Debug)]
pub struct Export {
    output: Output,
    path: PathBuf,
}

impl Export {
    pub(super) fn new((output, path): (Output, PathBuf)) -> Self {
        Self { output, path }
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
