//! Reading OBJ, STL, PLY and glTF.

#[cfg(all(feature = "draco", feature = "meshopt"))]
mod compressed;
mod gltf_geometry;
mod gltf_materials;
mod names;
mod obj;
mod ply;
mod samples;
mod stl;

use glam::DVec3;
use mesh_files::MeshFile;
use rand::RngExt;
use serde_json::{Value, json};
use simulation_basics::KeyedRng;

use samples::{TEXT_STL, TRIANGLE, assert_refused, binary_stl, buffer, edited, faces, glb};

#[test]
fn one_triangle_reads_the_same_from_every_format() {
    let obj = "# é\nmtllib lost.mtl\no C:\\\nv 0 0 0\nv\t2 0 0 1 0 0\nv 0 1.5 0 # top\nvt 0 0\nf 1/1 \\\n -2//1 3/1/1";
    let utf16: Vec<u8> = format!("\u{feff}{obj}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [(&str, &[u8]); 7] = [
        ("a.ply", ply::TEXT.as_bytes()),
        ("a.obj", obj.as_bytes()),
        ("a.OBJ", &utf16),
        ("a.stl", TEXT_STL.as_bytes()),
        ("a.STL", &binary_stl()),
        ("a.gltf", &edited(|_| ())),
        ("a.glb", &glb()),
    ];
    for (name, bytes) in files {
        assert_eq!(faces(name, bytes), [TRIANGLE], "{name}");
    }
}

#[test]
fn every_listed_extension_has_a_reader() {
    for extension in MeshFile::EXTENSIONS {
        let error = MeshFile::from_bytes(format!("a.{extension}"), b"").unwrap_err();
        assert!(!error.to_string().contains("must end in"), "{error}");
        assert_refused("a.fbx", b"", &format!(".{extension}"));
    }
}

#[test]
fn lines_are_read_as_segments() {
    let obj = MeshFile::from_bytes("a.obj", b"l 1 2 3\nv 0 0 0\nv 1 0 0\nv 2 0 0\n").unwrap();
    assert_eq!((obj.lines(), obj.faces().count()), (&[[0, 1], [1, 2]][..], 0));
    let looped = edited(|document| document["meshes"][0]["primitives"][0]["mode"] = json!(2));
    assert_eq!(MeshFile::from_bytes("a.gltf", &looped).unwrap().lines(), [[0, 1], [1, 2], [2, 0]]);
}

#[test]
fn node_transforms_nest_and_a_mirror_keeps_faces_outwards() {
    let nodes =
        json!([{"translation": [10, 0, 0], "children": [1]}, {"scale": [-2, 1, 1], "mesh": 0}]);
    let found = faces("a.gltf", &edited(|document| document["nodes"] = nodes));
    assert_eq!(found, [[[10.0, 0.0, 0.0], [10.0, 1.5, 0.0], [6.0, 0.0, 0.0]]]);
}

#[test]
fn parts_that_are_not_geometry_may_be_of_any_kind() {
    let file = edited(|document| {
        document["meshes"][0]["primitives"][0]["attributes"]["_BATCHID"] = json!(1);
        document["meshes"][0]["primitives"][0]["material"] = json!(0);
        document["scenes"] = json!([{"nodes": [0]}, {"name": "Empty"}]);
        document["animations"] = json!([{"channels": [{"target": {"path": "pointer"}}]}]);
        document["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    });
    assert_eq!(faces("a.gltf", &file), [TRIANGLE]);
}

#[test]
fn a_buffer_is_read_from_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my data.bin"), buffer()).unwrap();
    let path = folder.path().join("a.gltf");
    std::fs::write(
        &path,
        edited(|document| document["buffers"][0]["uri"] = json!("my%20data.bin")),
    )
    .unwrap();
    assert_eq!(MeshFile::read(&path).unwrap().positions()[1], DVec3::X * 2.0);
    std::fs::remove_file(folder.path().join("my data.bin")).unwrap();
    let message = MeshFile::read(path).unwrap_err().to_string();
    assert!(message.contains("buffer 0: my data.bin is missing; put it beside"), "{message}");
}

#[test]
fn a_faulty_file_is_refused_with_the_place_and_the_cause() {
    assert_refused("a.fbx", b"", "must end in .obj");
    assert_refused("a.obj", b"v 0 0 0", "no faces and no lines");
    assert_refused(
        "a.obj",
        b"v 0 0 0\nv 1,5 0 0",
        "line 2: `1,5` is not a number; write decimals with a point",
    );
    assert_refused("a.obj", b"v 0 nan 0", "line 1: the vertex");
    assert_refused("a.obj", b"v 0 0 0\nf 1 0 1", "line 2: there is no vertex 0");
    assert_refused("a.obj", b"v 0 0 0\nl 1 -2", "line 2: there is no vertex -2");
    assert_refused(
        "a.stl",
        &TEXT_STL.as_bytes()[..TEXT_STL.len() - 11],
        "line 8: the file ends before `endsolid`",
    );
    assert_refused("a.stl", &binary_stl()[..120], "byte 120: the header promises 1 triangles");
    let unknown = edited(|document| document["extensionsRequired"] = json!(["ACME_compression"]));
    assert_refused("a.gltf", &unknown, "needs the extension ACME_compression");
    assert_refused("a.glb", &glb()[..200], "byte 200: the file is not as long");

    let cases: [(&str, Value, &str); 6] = [
        ("/nodes/0", json!({"children": [0]}), "node 0: it is its own ancestor"),
        ("/accessors/0/count", json!(4), "accessor 0 reaches outside its buffer"),
        ("/accessors/0/count", json!(0), "accessor 0 has no items"),
        ("/accessors/0/count", json!(2), "there is no vertex 2; it has 2"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "mesh 0: there is no accessor 7"),
        ("/buffers/0/uri", json!("scheme://nowhere/a.bin"), "is not fetched"),
    ];
    for (pointer, value, message) in cases {
        assert_refused(
            "a.gltf",
            &edited(|document| *document.pointer_mut(pointer).unwrap() = value),
            message,
        );
    }
}

#[test]
fn a_damaged_file_is_refused_or_read_with_its_indices_in_range() {
    let obj = b"v 0 0 0\nv 2 0 0\nv 0 1.5 0\nf 1 2 -1\nl 1 3".to_vec();
    let files = [
        ("a.obj", obj),
        ("a.ply", ply::TEXT.into()),
        ("a.ply", ply::CUBE.into()),
        ("a.stl", TEXT_STL.into()),
        ("a.stl", binary_stl()),
        ("a.gltf", edited(|_| ())),
        ("a.glb", glb()),
    ];
    for (name, whole) in files {
        for (place, seed) in
            (0..whole.len()).flat_map(|place| (0..6).map(move |seed| (place, seed)))
        {
            let mut bytes = whole.clone();
            let mut rng = KeyedRng::new(seed, name, place as u64);
            match seed {
                0 => bytes.truncate(place),
                1 => bytes[place] = rng.random(),
                _ => bytes[place] = rng.random_range(b'0'..=b'9'),
            }
            let Ok(mesh) = MeshFile::from_bytes(name, &bytes) else { continue };
            let mut indices = mesh.faces().flatten().chain(mesh.lines().as_flattened());
            assert!(indices.all(|&index| mesh.positions()[index as usize].is_finite()));
        }
    }
}
