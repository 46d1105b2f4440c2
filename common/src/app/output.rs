//! Files that appear whole or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::error::Error;

/// A virus scanner or an indexer lets go of a file within this many tries, this far apart.
const REPLACING_TRIES: u32 = 20;
const REPLACING_PAUSE: Duration = Duration::from_millis(50);

/// Somewhere to write a result, checked before the run that makes it.
#[derive(Clone, Debug)]
pub(crate) enum Output {
    Stdout,
    /// A device or a pipe, which must be written to and never replaced.
    Stream(PathBuf),
    File {
        /// As the user gave it.
        shown: PathBuf,
        /// With links followed, so that the link survives and two names of one file compare equal.
        real: PathBuf,
    },
    /// All that a web page can do with a file.
    #[cfg(all(feature = "window", target_arch = "wasm32"))]
    Download(PathBuf),
}

impl Output {
    pub(crate) fn new(path: &Path) -> Result<Self, Error> {
        #[cfg(all(feature = "window", target_arch = "wasm32"))]
        if let Some(name) = path.file_name() {
            return Ok(Self::Download(name.into()));
        }
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        if is_windows_device(path) {
            return Ok(Self::Stream(path.to_owned()));
        }
        // These may lead to a file that the shell has opened for us, perhaps to append to.
        let names_a_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|start| path.starts_with(start));
        let probe = || match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() || names_a_stream => Ok(Self::Stream(path.to_owned())),
            // The draft has another name, so nothing else would show this before the end.
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => Err(error),
            _ => {
                let real = real_path(path)?;
                temporary_beside(&real)?;
                Ok(Self::File { shown: path.to_owned(), real })
            }
        };
        probe().map_err(|error: io::Error| failure(path, &error))
    }

    /// Whether writing here would destroy or garble what is at `path`.
    pub(crate) fn replaces(&self, path: &Path) -> bool {
        match self {
            Self::Stdout => path == Path::new("-"),
            Self::File { real, .. } => real_path(path).is_ok_and(|path| is_same_name(&path, real)),
            _ => false,
        }
    }

    pub(crate) fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut draft = self.begin()?;
        content(&mut draft).map_err(|error| self.failure(&error))?;
        self.commit(draft)
    }

    /// For a file that is written bit by bit. It takes its place at [`commit`](Self::commit).
    pub(crate) fn begin(&self) -> Result<Draft, Error> {
        let sink = match self {
            Self::Stdout => Ok(Sink::Stream(Box::new(io::stdout()))),
            Self::Stream(path) => fs::OpenOptions::new()
                .append(true)
                .open(path)
                .map(|file| Sink::Stream(Box::new(file))),
            Self::File { real, .. } => {
                temporary_beside(real).map(|file| Sink::File(file, real.clone()))
            }
            #[cfg(all(feature = "window", target_arch = "wasm32"))]
            Self::Download(name) => Ok(Sink::Download(Vec::new(), name.clone())),
        };
        sink.map(BufWriter::new).map_err(|error| self.failure(&error))
    }

    pub(crate) fn commit(&self, draft: Draft) -> Result<(), Error> {
        let committed = draft.into_inner().map_err(io::Error::from).and_then(|sink| match sink {
            Sink::Stream(mut stream) => stream.flush(),
            Sink::File(file, path) => replace(&path, file),
            #[cfg(all(feature = "window", target_arch = "wasm32"))]
            Sink::Download(bytes, name) => {
                crate::page::download(&name.to_string_lossy(), &bytes);
                Ok(())
            }
        });
        committed.map_err(|error| self.failure(&error))
    }

    pub(crate) fn failure(&self, error: &dyn Display) -> Error {
        match self {
            Self::Stdout => failure(Path::new("standard output"), error),
            Self::Stream(path) | Self::File { shown: path, .. } => failure(path, error),
            #[cfg(all(feature = "window", target_arch = "wasm32"))]
            Self::Download(name) => failure(name, error),
        }
    }
}

/// An output that is being written.
pub(crate) type Draft = BufWriter<Sink>;

pub(crate) enum Sink {
    Stream(Box<dyn Write>),
    File(NamedTempFile, PathBuf),
    #[cfg(all(feature = "window", target_arch = "wasm32"))]
    Download(Vec<u8>, PathBuf),
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(file, _) => file.as_file_mut(),
            #[cfg(all(feature = "window", target_arch = "wasm32"))]
            Self::Download(bytes, _) => bytes,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Such as `NUL` or a named pipe, which have no metadata.
fn is_windows_device(path: &Path) -> bool {
    let is_device = |part: Component| match part {
        Component::Prefix(prefix) => {
            // The same prefix can lead to a drive.
            matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.to_string_lossy().ends_with(':'))
        }
        _ => false,
    };
    std::path::absolute(path).is_ok_and(|path| path.components().any(is_device))
}

fn is_same_name(one: &Path, other: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    one == other || ignores_case && folded(one) == folded(other)
}

fn replace(path: &Path, file: NamedTempFile) -> io::Result<()> {
    // On Windows these are only attributes, and a draft that is read-only could not be cleared away.
    if let (Ok(old), false) = (fs::metadata(path), cfg!(windows)) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    let mut draft = file.into_temp_path();
    // Unlike tempfile's own renaming, this replaces a file whose readers allow that.
    let mut renamed = fs::rename(&draft, path);
    for _ in 1..REPLACING_TRIES {
        if renamed.as_ref().is_err_and(is_held) {
            std::thread::sleep(REPLACING_PAUSE);
            renamed = fs::rename(&draft, path);
        }
    }
    match renamed {
        Err(error) if is_held(&error) => {
            // The run may have taken hours.
            let kept = free_name_beside(path);
            draft.persist_noclobber(&kept).map_err(|_| error)?;
            Err(io::Error::other(format!(
                "it is read-only or open in another program, so the result is beside it, in {}",
                kept.file_name().unwrap_or_default().display()
            )))
        }
        _ => {
            draft.disable_cleanup(renamed.is_ok());
            renamed
        }
    }
}

/// Whether Windows has refused to replace a file that is in use.
fn is_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// `report-1.json` for `report.json`, or the first such name that is free.
fn free_name_beside(path: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    (1..).map(numbered).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let absolute = std::path::absolute(path)?;
        let names_a_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        match absolute.parent().zip(absolute.file_name()) {
            Some((folder, name)) if !names_a_folder => match folder.canonicalize() {
                // Some of Windows' drives cannot tell a folder's real name, nor can Wine a long one's.
                Err(_) if folder.is_dir() => Ok(absolute),
                real => Ok(real?.join(name)),
            },
            _ => Err(error),
        }
    })
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Made like any other file, and not private as temporary files usually are.
    let create = |path: &Path| fs::File::create_new(path);
    tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)
}

pub(crate) fn failure(path: &Path, error: &dyn Display) -> Error {
    Error::new(format!("cannot write {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.json");
        fs::write(&path, "old").unwrap();
        let output = Output::new(&path).unwrap();

        let failed = output.write(|out| {
            out.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().to_string().contains("report.json"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        output.write(|out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }
}
