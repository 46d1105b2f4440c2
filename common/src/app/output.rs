//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Error;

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
}

impl Output {
    pub(crate) fn new(path: &Path) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        // These may lead to a file that the shell has opened for us, perhaps to append to.
        let names_a_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|start| path.starts_with(start));
        let probe = || match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() || names_a_stream => Ok(Self::Stream(path.to_owned())),
            _ => {
                let real = real_path(path)?;
                temporary_beside(&real)?;
                Ok(Self::File { shown: path.to_owned(), real })
            }
        };
        probe().map_err(|error| failure(path, &error))
    }

    /// Whether writing here would destroy or garble what is at `path`.
    pub(crate) fn replaces(&self, path: &Path) -> bool {
        match self {
            Self::Stdout => path == Path::new("-"),
            Self::Stream(_) => false,
            Self::File { real, .. } => real_path(path).is_ok_and(|path| path == *real),
        }
    }

    pub(crate) fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let buffered = |sink: &mut dyn Write| {
            let mut writer = BufWriter::new(sink);
            content(&mut writer).and_then(|()| writer.flush())
        };
        let (name, outcome) = match self {
            Self::Stdout => (Path::new("standard output"), buffered(&mut io::stdout().lock())),
            Self::Stream(path) => {
                let stream = fs::OpenOptions::new().append(true).open(path);
                (&**path, stream.and_then(|mut stream| buffered(&mut stream)))
            }
            Self::File { shown, real } => (&**shown, replace(real, buffered)),
        };
        outcome.map_err(|error| failure(name, &error))
    }
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut file = temporary_beside(path)?;
    fill(file.as_file_mut())?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
}

fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let absolute = std::path::absolute(path)?;
        let names_a_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        match absolute.parent().zip(absolute.file_name()) {
            Some((folder, name)) if !names_a_folder => Ok(folder.canonicalize()?.join(name)),
            _ => Err(error),
        }
    })
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Made like any other file, and not private as temporary files usually are.
    let create = |path: &Path| fs::File::create_new(path);
    tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)
}

fn failure(path: &Path, error: &io::Error) -> Error {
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
