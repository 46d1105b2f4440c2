//! The bytes of a glTF's buffers and images: in the file, beside it, or compressed by meshopt.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Value, json};
use simulation_basics::input_file;

use super::extensions::{self, MESHOPT};
use super::json::{items, whole_number};
#[cfg(feature = "meshopt")]
use super::meshopt::decode;
use crate::error::Parsed;
use crate::mesh::MAX_FILE_SIZE;

/// Loads the buffers that `core` lists. Each compressed view is decoded into a new buffer, and `core`
/// is changed to match. `json` has the rest of the file.
pub(super) fn load(
    core: &mut Value,
    json: &Value,
    mut blob: Option<Vec<u8>>,
    folder: &Path,
    read: &mut Vec<PathBuf>,
) -> Parsed<Vec<Vec<u8>>> {
    let mut compressed = Vec::new();
    for (number, view) in items(&json["bufferViews"]).iter().enumerate() {
        if let Some(stream) = MESHOPT.iter().find_map(|&name| view["extensions"].get(name)) {
            compressed.push((number, whole_number(&view["buffer"]), stream));
        }
    }
    // Many buffers may name one large file.
    let mut room = MAX_FILE_SIZE as usize;
    let mut buffers = Vec::new();
    for (number, buffer) in items(&core["buffers"]).iter().enumerate() {
        let is_marked = MESHOPT.iter().any(|&name| buffer["extensions"][name]["fallback"] == true);
        let loaded = match buffer["uri"].as_str() {
            Some(uri) if is_marked => Ok(load_uri(uri, folder, read).unwrap_or_default()),
            Some(uri) => load_uri(uri, folder, read),
            // A fallback buffer need not exist.
            None if is_marked => Ok(Vec::new()),
            None if blob.is_none() && compressed.iter().any(|view| view.1 == Some(number)) => {
                Ok(Vec::new())
            }
            None => blob.take().ok_or_else(|| "its binary chunk is missing".to_owned()),
        };
        let blame = |cause| format!("buffer {number}: {cause}");
        let loaded = loaded.map_err(blame)?;
        room = room.checked_sub(loaded.len()).ok_or_else(|| {
            blame(format!("the buffers may have {} MiB in all", MAX_FILE_SIZE >> 20))
        })?;
        buffers.push(loaded);
    }

    let is_required = MESHOPT.iter().any(|name| extensions::is_required(json, name));
    for (number, fallback, stream) in compressed {
        let fallback = fallback.and_then(|index| buffers.get(index));
        if !is_required && fallback.is_some_and(|bytes| !bytes.is_empty()) {
            continue;
        }
        let bytes = decode(stream, &buffers, room)
            .map_err(|cause| format!("buffer view {number}: {cause}"))?;
        room -= bytes.len();
        let view = &mut core["bufferViews"][number];
        view["buffer"] = buffers.len().into();
        view["byteOffset"] = 0.into();
        if let Some(list) = core["buffers"].as_array_mut() {
            list.push(json!({"byteLength": bytes.len()}));
        }
        buffers.push(bytes);
    }
    Ok(buffers)
}

#[cfg(not(feature = "meshopt"))]
fn decode(_: &Value, _: &[Vec<u8>], _: usize) -> Parsed<Vec<u8>> {
    Err("it is compressed, and mesh-files was built without its feature `meshopt`".to_owned())
}

/// `None` if it reaches outside its buffer.
pub(super) fn view_bytes<'a>(
    view: &::gltf::buffer::View,
    buffers: &'a [Vec<u8>],
) -> Option<&'a [u8]> {
    buffers[view.buffer().index()].get(view.offset()..)?.get(..view.length())
}

pub(super) fn load_uri(uri: &str, folder: &Path, read: &mut Vec<PathBuf>) -> Parsed<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
    {
        return base64::engine::general_purpose::STANDARD
            .decode(data)
            .map_err(|error| error.to_string());
    }
    let name = urlencoding::decode(uri).map_err(|error| error.to_string())?;
    if name.contains(':') || name.starts_with(['/', '\\']) {
        return Err(format!("`{uri:.80}` is not a relative path, and is not fetched"));
    }
    read.push(folder.join(&*name));
    input_file::read(&folder.join(&*name), MAX_FILE_SIZE).map_err(|error| {
        // Where there is no file system, the error has advice of its own.
        if error.kind() == ErrorKind::NotFound && error.raw_os_error().is_some() {
            return format!("{name} is missing; put it beside the glTF, or export a .glb");
        }
        format!("cannot read {name}: {error}")
    })
}
