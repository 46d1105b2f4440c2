//! Reads users' files: with a limit on their size, and as editors and Windows tools save them.

use std::io::{self, Read};
use std::path::Path;

/// A file's bytes, unless there are more than `limit`.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let ((file, length), mut bytes) = (open(path)?, Vec::new());
    // A pipe has no length, so the reading is limited as well.
    if length > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limit >> 20
        )));
    }
    Ok(bytes)
}

/// Whether there is a file to read.
pub fn exists(path: &Path) -> bool {
    let is_in_memory = cfg!(all(target_arch = "wasm32", target_os = "unknown"));
    if is_in_memory { open(path).is_ok() } else { path.is_file() }
}

/// The file and its length.
fn open(path: &Path) -> io::Result<(impl Read, u64)> {
    #[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
    return in_memory::read(path).map(|bytes| (io::Cursor::new(bytes), 0));
    #[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
    std::fs::File::open(path).and_then(|file| file.metadata().map(|about| (file, about.len())))
}

/// A web page has no file system, and can read only what it has been handed.
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
pub mod in_memory {
    use std::collections::BTreeMap;
    use std::io;
    use std::path::{Path, PathBuf};
    use std::sync::{Mutex, PoisonError};

    static FILES: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());

    /// Returns the path at which the file can now be read.
    pub fn keep(name: &Path, bytes: Vec<u8>) -> PathBuf {
        let path = Path::new("/").join(name);
        FILES.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone(), bytes);
        path
    }

    pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
        let files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
        let missing = || io::Error::new(io::ErrorKind::NotFound, "drop this file on the page too");
        // A dropped file has no folder, though a mesh may name it as `textures/wood.png`.
        let name = path.file_name().unwrap_or_default();
        files.get(&Path::new("/").join(name)).cloned().ok_or_else(missing)
    }
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // These files start with an ASCII character, so a zero byte there can only be UTF-16.
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    }
    .replace("\r\n", "\n")
    // A lone carriage return would not end a `//` comment.
    .replace('\r', "\n")
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "(a: 1) // é\n";
        let wide = |bom: &str, to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("{bom}{text}").encode_utf16().flat_map(to_bytes).collect()
        };
        let saved = [
            "\u{feff}(a: 1) // é\r\n".into(),
            b"(a: 1) // \xe9\r".to_vec(),
            wide("\u{feff}", u16::to_le_bytes),
            wide("\u{feff}", u16::to_be_bytes),
            wide("", u16::to_le_bytes),
            wide("", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), text, "{bytes:?}");
        }
    }
}
