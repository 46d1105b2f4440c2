//! Notices that a file has been saved.
//!
//! It asks about each path a few times a second. That works on every system and network drive, and
//! follows an editor that renames a new file into place, which a watch on the old file would lose.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When it was last changed, its length, and on Unix which file it is.
type Stamp = Option<(SystemTime, u64, u64)>;

pub(super) struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    is_changing: bool,
}

impl Watch {
    pub(super) fn new(paths: impl Iterator<Item = PathBuf>) -> Self {
        Self { files: paths.map(|path| (path.clone(), stamp(&path))).collect(), is_changing: false }
    }

    /// True once for each change, when all the files are there and as they were at the last call. A
    /// file that is half written, or between two names, is therefore not read.
    pub(super) fn has_changed(&mut self) -> bool {
        let mut is_steady = true;
        for (path, known) in &mut self.files {
            let now = stamp(path);
            let is_news = std::mem::replace(known, now) != now;
            self.is_changing |= is_news;
            is_steady &= !is_news && now.is_some();
        }
        is_steady && std::mem::take(&mut self.is_changing)
    }
}

fn stamp(path: &Path) -> Stamp {
    let about = path.metadata().ok()?;
    #[cfg(unix)]
    let identity = std::os::unix::fs::MetadataExt::ino(&about);
    #[cfg(not(unix))]
    let identity = 0;
    Some((about.modified().ok()?, about.len(), identity))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_save_is_told_once_when_it_is_over_however_the_editor_does_it() {
        let folder = tempfile::tempdir().unwrap();
        let [path, other] = ["scene.ron", "scene.ron~"].map(|name| folder.path().join(name));
        fs::write(&path, "()").unwrap();
        let mut watch = Watch::new([path.clone()].into_iter());
        let mut three_looks = || [(); 3].map(|()| watch.has_changed());
        assert_eq!(three_looks(), [false; 3]);

        fs::write(&path, "(seed: 1)").unwrap();
        assert_eq!(three_looks(), [false, true, false]);

        fs::rename(&path, &other).unwrap();
        assert_eq!(three_looks(), [false; 3]);
        fs::write(&other, "(seed: 22)").unwrap();
        fs::rename(&other, &path).unwrap();
        assert_eq!(three_looks(), [false, true, false]);
    }
}
