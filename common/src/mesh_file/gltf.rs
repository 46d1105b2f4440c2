//! glTF and GLB: the triangles and lines of the default scene, with node transforms applied.
//!
//! The gltf crate trusts a file's counts and offsets, so they are checked here before it reads.

use std::path::Path;

use ::gltf::accessor::{DataType, Dimensions};
use ::gltf::buffer::{Source, View};
use ::gltf::mesh::Mode;
use ::gltf::{Accessor, Buffer, Document, Glb, Primitive, Semantic};
use base64::Engine;
use glam::{DMat4, Mat4, Vec3};
use serde_json::{Map, Value};

use super::{MAX_ELEMENTS, MAX_FILE_SIZE, MeshFile, Parsed};
use crate::input_file;

pub(super) fn parse(bytes: &[u8], folder: &Path, mesh: &mut MeshFile) -> Parsed {
    let (document, mut blob) = open(bytes)?;
    let load = |buffer: Buffer| {
        load_buffer(&buffer, &mut blob, folder)
            .map_err(|cause| format!("buffer {}: {cause}", buffer.index()))
    };
    let buffers = document.buffers().map(load).collect::<Parsed<Vec<_>>>()?;

    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect();
    pending.reverse();
    let mut visited = vec![false; document.nodes().len()];
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(format!(
                "node {}: it is its own ancestor, or has two parents",
                node.index()
            ));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        for primitive in node.mesh().iter().flat_map(|shape| shape.primitives()) {
            add_primitive(&primitive, transform, &buffers, mesh).map_err(|cause| {
                format!("node {}, primitive {}: {cause}", node.index(), primitive.index())
            })?;
        }
        let first_child = pending.len();
        pending.extend(node.children().map(|child| (child, transform)));
        pending[first_child..].reverse();
    }
    Ok(())
}

fn open(bytes: &[u8]) -> Parsed<(Document, Option<Vec<u8>>)> {
    let (text, blob) = match bytes.strip_prefix(b"glTF").map(|rest| rest.get(4..8)) {
        None => (input_file::decode(bytes), None),
        Some(Some(length)) if length == (bytes.len() as u32).to_le_bytes() => {
            let Glb { json, bin, .. } =
                Glb::from_slice(bytes).map_err(|error| error.to_string())?;
            (input_file::decode(&json), bin.map(Vec::from))
        }
        Some(_) => {
            return Err(format!(
                "byte {}: the file is not as long as its header says",
                bytes.len()
            ));
        }
    };
    let mut json: Map<String, Value> =
        serde_json::from_str(&text).map_err(|error| error.to_string())?;
    keep_only_geometry(&mut json)?;
    let root = serde_json::from_value(json.into()).map_err(|error| error.to_string())?;
    Ok((Document::from_json(root).map_err(|error| error.to_string())?, blob))
}

fn objects<'a>(
    parent: &'a mut Map<String, Value>,
    list: &str,
) -> impl Iterator<Item = &'a mut Map<String, Value>> + use<'a> {
    parent
        .get_mut(list)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
}

/// The gltf crate refuses a file over any part that it does not know, even one that is never read.
fn keep_only_geometry(json: &mut Map<String, Value>) -> Parsed {
    const KEPT: [&str; 8] =
        ["asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews", "buffers"];
    let changes_geometry = |name: &&str| {
        ["compression", "quantization", "instancing"].iter().any(|part| name.contains(part))
    };
    let required = json.get("extensionsRequired").and_then(Value::as_array).into_iter().flatten();
    if let Some(name) = required.filter_map(Value::as_str).find(changes_geometry) {
        return Err(format!("it needs the extension {name}; export it without that"));
    }
    json.retain(|key, _| KEPT.contains(&key.as_str()));
    objects(json, "scenes")
        .for_each(|scene| _ = scene.entry("nodes").or_insert(Value::Array(Vec::new())));
    objects(json, "nodes").for_each(|node| node.retain(|key, _| key != "skin" && key != "camera"));
    let accessors = objects(json, "accessors").count() as u64;
    for (number, shape) in objects(json, "meshes").enumerate() {
        for primitive in objects(shape, "primitives") {
            primitive.retain(|key, _| ["attributes", "indices", "mode"].contains(&key.as_str()));
            let Some(attributes) = primitive.get_mut("attributes").and_then(Value::as_object_mut)
            else {
                continue;
            };
            attributes.retain(|name, _| name == "POSITION");
            if let Some(lost) =
                attributes.values().filter_map(Value::as_u64).find(|&index| index >= accessors)
            {
                return Err(format!("mesh {number}: there is no accessor {lost}"));
            }
        }
    }
    Ok(())
}

fn load_buffer(buffer: &Buffer, blob: &mut Option<Vec<u8>>, folder: &Path) -> Parsed<Vec<u8>> {
    let Source::Uri(uri) = buffer.source() else {
        return blob.take().ok_or_else(|| "its binary chunk is missing".to_owned());
    };
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
    {
        return base64::engine::general_purpose::STANDARD
            .decode(data)
            .map_err(|error| error.to_string());
    }
    let name = urlencoding::decode(uri).map_err(|error| error.to_string())?;
    if name.contains(':') || name.starts_with(['/', '\\']) {
        return Err(format!("`{uri:.80}` is not a file beside the glTF, and is not fetched"));
    }
    input_file::read(&folder.join(&*name), MAX_FILE_SIZE)
        .map_err(|error| format!("cannot read {name}: {error}"))
}

fn add_primitive(
    primitive: &Primitive,
    transform: DMat4,
    buffers: &[Vec<u8>],
    mesh: &mut MeshFile,
) -> Parsed {
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(()) };
    check_accessor(&positions, Dimensions::Vec3, &[DataType::F32], buffers)?;
    if let Some(indices) = primitive.indices() {
        check_accessor(
            &indices,
            Dimensions::Scalar,
            &[DataType::U8, DataType::U16, DataType::U32],
            buffers,
        )?;
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let first = mesh.positions.len() as u32;
    for position in reader.read_positions().ok_or("its positions have no data")? {
        mesh.add_vertex(transform.transform_point3(Vec3::from(position).as_dvec3()))?;
    }
    let count = mesh.positions.len() as u32 - first;
    let mut indices: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or("its indices have no data")?.into_u32().collect(),
        None => (0..count).collect(),
    };
    if let Some(lost) = indices.iter().find(|&&index| index >= count) {
        return Err(format!("there is no vertex {lost}; it has {count}"));
    }
    indices.iter_mut().for_each(|index| *index += first);

    // A mirror turns triangles inside out.
    let mirrored = transform.determinant() < 0.0;
    let mut triangle = |[a, b, c]: [u32; 3], flipped: bool| {
        mesh.add_face(&if flipped == mirrored { [a, b, c] } else { [a, c, b] })
    };
    let mut triples = indices.windows(3).enumerate();
    match primitive.mode() {
        Mode::Triangles => {
            indices.as_chunks().0.iter().try_for_each(|&corners| triangle(corners, false))
        }
        Mode::TriangleStrip => {
            triples.try_for_each(|(n, at)| triangle([at[0], at[1], at[2]], n % 2 == 1))
        }
        Mode::TriangleFan => {
            triples.try_for_each(|(_, at)| triangle([indices[0], at[1], at[2]], false))
        }
        Mode::Lines => indices.chunks_exact(2).try_for_each(|ends| mesh.add_polyline(ends)),
        Mode::LineStrip => mesh.add_polyline(&indices),
        Mode::LineLoop => mesh.add_polyline(&[&indices, &indices[..indices.len().min(1)]].concat()),
        Mode::Points => Ok(()),
    }
}

fn check_accessor(
    accessor: &Accessor,
    shape: Dimensions,
    types: &[DataType],
    buffers: &[Vec<u8>],
) -> Parsed {
    let fits = |view: View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end =
            || offset.checked_add(stride.checked_mul(count.checked_sub(1)?)?)?.checked_add(size);
        let view_end = view.offset().checked_add(view.length());
        stride >= size
            && end().is_some_and(|end| end <= view.length())
            && view_end.is_some_and(|end| end <= buffers[view.buffer().index()].len())
    };
    let (count, size) = (accessor.count(), accessor.size());
    let dense_fits = accessor.view().is_none_or(|view| fits(view, accessor.offset(), count, size));
    let sparse_fits = accessor.sparse().is_none_or(|sparse| {
        let (indices, values) = (sparse.indices(), sparse.values());
        fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
            && fits(values.view(), values.offset(), sparse.count(), size)
    });
    let fault = if accessor.dimensions() != shape || !types.contains(&accessor.data_type()) {
        "has the wrong type"
    } else if !(1..=MAX_ELEMENTS).contains(&count) {
        "has no items, or too many"
    } else if !(dense_fits && sparse_fits) {
        "reaches outside its buffer"
    } else {
        return Ok(());
    };
    Err(format!("accessor {} {fault}", accessor.index()))
}
