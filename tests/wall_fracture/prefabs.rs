//! `--prefab`, and what an export holds for an engine.

use std::fs;
use std::path::Path;

use common::mesh_file::{Map, MeshFile, NodeAnimation, bounds};
use glam::{DVec3, Vec3, dvec3};
use serde_json::Value;

use crate::exports::{json, run, volume};
use crate::shapes::Shape;
use crate::support::{assert_near, items, program, vector};

/// Whether it succeeded, and what it said.
fn prefab(folder: &Path, flags: &[&str]) -> (bool, String) {
    let output = program(flags).current_dir(folder).env_remove("DISPLAY").output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

fn names(glb: &Value) -> Vec<&str> {
    items(&glb["nodes"]).iter().map(|node| node["name"].as_str().unwrap()).collect()
}

#[test]
fn a_prefab_has_thirty_named_pieces_where_the_source_was() {
    let folder = tempfile::tempdir().unwrap();
    let comb = Shape::comb().moved(|at| at * 0.02 + dvec3(5.0, -1.0, 2.0));
    // Windows forbids double quotes in a name.
    let stem = if cfg!(windows) { "my 'comb'.v2" } else { "my \"comb\".v2" };
    let source = format!("{stem}.obj");
    fs::write(folder.path().join(&source), comb.obj()).unwrap();
    let (is_made, said) = prefab(folder.path(), &[&source, "--prefab=out/new"]);
    assert!(is_made && said.contains("exported 30 chunks") && !said.contains("warning"), "{said}");
    let path = folder.path().join(format!("out/new/{stem}.glb"));
    let glb = json(&path);
    assert_eq!(names(&glb)[..30], Vec::from_iter((0..30).map(|n| format!("{stem}_chunk_{n}"))));
    assert_eq!(items(&glb["scenes"][0]["nodes"]).len(), 30);
    let [low, high] = bounds(MeshFile::read(&path).unwrap().positions().to_vec());
    assert!(
        low.abs_diff_eq(dvec3(5.0, -1.0, 2.0), 1e-6)
            && high.abs_diff_eq(dvec3(5.14, -0.92, 2.02), 1e-6)
    );
    assert!((volume(&path) / comb.volume() - 1.0).abs() < 1e-4, "no hull is drawn");
}

#[test]
fn each_engine_finds_a_chunks_hulls_under_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ring.obj"), Shape::torus(2.0, 0.5).obj()).unwrap();
    for (kind, first) in [
        ("Gltf", "ring_hull_2_0"),
        ("Godot", "ring_hull_2_0-convcolonly"),
        ("Unreal", "UCX_ring_chunk_2_00"),
    ] {
        let colliders = format!("--set=export.colliders={kind}");
        let flags = [
            "ring.obj",
            "--prefab=out",
            "--set=sites.count=3",
            "--set=export.collider_corners=10",
            &colliders,
        ];
        assert!(prefab(folder.path(), &flags).0);
        let glb = json(&folder.path().join("out/ring.glb"));
        let at = |list: &str, index: &Value| &glb[list][index.as_u64().unwrap() as usize];
        let chunk = &glb["nodes"][2];
        assert_eq!(at("nodes", &chunk["children"][0])["name"], first);
        assert!(items(&chunk["children"]).len() > 1, "a third of a ring is concave");
        for child in items(&chunk["children"]) {
            let mut node = at("nodes", child);
            if kind == "Gltf" {
                let physics = |node: &Value| node["extensions"]["KHR_physics_rigid_bodies"].clone();
                let geometry = &physics(node)["collider"]["geometry"];
                assert!(
                    geometry["convexHull"] == true
                        && glb["extensionsUsed"][0] == "KHR_physics_rigid_bodies"
                );
                assert_eq!(physics(chunk)["motion"]["mass"], chunk["extras"]["mass"]);
                node = at("nodes", &geometry["node"]);
            }
            let corners = at(
                "accessors",
                &at("meshes", &node["mesh"])["primitives"][0]["attributes"]["POSITION"],
            );
            assert!((4..=10).contains(&corners["count"].as_u64().unwrap()));
        }
    }
}

#[test]
fn a_folder_passes_over_bad_files_and_overwrites_no_source() {
    let folder = tempfile::tempdir().unwrap();
    let (root, cube) = (folder.path(), Shape::cube().obj());
    fs::create_dir_all(root.join("pack/deep")).unwrap();
    for (name, text) in [
        ("a.obj", &*cube),
        ("deep/A.OBJ", &cube),
        ("deep/b.obj", &cube),
        ("torn.obj", "v 0 1"),
        ("._a.obj", ""),
        ("read me.txt", ""),
    ] {
        fs::write(root.join("pack").join(name), text).unwrap();
    }
    // The second run must not take the first one's prefabs for sources.
    for _ in 0..2 {
        let (is_made, said) = prefab(root, &["pack", "--prefab=pack/out", "--set=sites.count=4"]);
        assert!(
            !is_made && said.contains("[4/4]") && said.contains("2 of 4 gave no prefab"),
            "{said}"
        );
        assert!(
            said.contains("torn.obj: line 1") && said.contains("A.OBJ is passed over"),
            "{said}"
        );
        assert_eq!(fs::read_dir(root.join("pack/out")).unwrap().count(), 2);
    }
    let ours = fs::read(root.join("pack/out/a.glb")).unwrap();
    let mut theirs = ours.clone();
    theirs[20 + r#"{"asset":{"version":"2.0","generator":""#.len()] = b'B';
    let cases = [
        (&ours, "pack/deep/b.glb", "among the sources"),
        (&ours, "pack/deep", "among the sources"),
        (&theirs, "pack", "among the sources"),
        (&theirs, "pack/deep/b.obj", "another program made"),
    ];
    for (bytes, source, cause) in cases {
        fs::write(root.join("pack/deep/b.glb"), bytes).unwrap();
        let (is_made, said) =
            prefab(root, &[source, "--prefab=pack/out/../deep", "--set=sites.count=2"]);
        assert!(!is_made && said.contains(cause), "{said}");
        assert_eq!(&fs::read(root.join("pack/deep/b.glb")).unwrap(), bytes);
    }

    fs::create_dir(root.join("empty")).unwrap();
    assert!(prefab(root, &["empty", "--prefab=out"]).1.contains("empty: it holds no mesh"));
    assert!(
        prefab(root, &["pack", "--prefab=out", "--set=min_chunk=7"])
            .1
            .contains("min_chunk: must be from")
    );
    assert!(!root.join("out").exists());
}

/// The place and the whole colour of each corner of each cut face.
fn inside_colours(path: &Path) -> Vec<(DVec3, Vec3)> {
    let (file, mut found) = (MeshFile::read(path).unwrap(), Vec::new());
    for triangle in file.triangles() {
        let material = &file.materials()[triangle.material.unwrap()];
        let colours = triangle
            .colours
            .unwrap_or([glam::Vec4::ONE; 3])
            .map(|own| (own * material.colour).truncate());
        let corners =
            triangle.vertices.map(|at| file.positions()[at as usize]).into_iter().zip(colours);
        found.extend(corners.filter(|_| material.name == "inside"));
    }
    assert!(found.len() > 100);
    found
}

#[test]
fn the_inside_is_the_colour_of_the_surface_nearby_unless_it_is_set() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let blue = Shape::cube().moved(|at| at + DVec3::X * 3.0).obj();
    fs::write(
        root.join("two.obj"),
        format!("mtllib two.mtl\nusemtl red\n{}usemtl blue\n{blue}", Shape::cube().obj()),
    )
    .unwrap();
    fs::write(root.join("two.mtl"), "newmtl red\nKd 0.5 0.1 0\nnewmtl blue\nmap_Kd blue.png")
        .unwrap();
    let mut picture = png::Encoder::new(fs::File::create(root.join("blue.png")).unwrap(), 1, 1);
    picture.set_color(png::ColorType::Rgb);
    picture.write_header().unwrap().write_image_data(&[0, 0, 255]).unwrap();
    // The blue cube needs UVs for its map.
    let obj = fs::read_to_string(root.join("two.obj")).unwrap();
    fs::write(
        root.join("two.obj"),
        format!("vt 0.5 0.5\n{}", obj.replace("f -4 -3 -2 -1", "f -4/1 -3/1 -2/1 -1/1")),
    )
    .unwrap();

    let out = root.join("out/two.glb");
    assert!(prefab(root, &["two.obj", "--prefab=out"]).0);
    for (place, colour) in inside_colours(&out) {
        assert!(
            colour
                .abs_diff_eq(if place.x < 2.0 { Vec3::new(0.5, 0.1, 0.0) } else { Vec3::Z }, 1e-5),
            "{colour}"
        );
    }
    let flags =
        ["two.obj", "--prefab=out", "--set=inside=(colour: (0, 0.5, 0), texture: \"blue.png\")"];
    assert!(prefab(root, &flags).0);
    assert!(inside_colours(&out).iter().all(|&(_, colour)| colour == Vec3::Y * 0.5));
    let inside = MeshFile::read(&out).unwrap().materials().last().unwrap().clone();
    assert_eq!(inside.map(Map::Colour).unwrap().bytes(), fs::read(root.join("blue.png")).unwrap());
    let said = run(root, &["--set=inside.texture=\"two.mtl\""]).unwrap_err();
    assert!(said.contains("inside.texture") && said.contains("two.mtl"), "{said}");
}

#[test]
fn glass_is_see_through_inside_and_what_stands_beside_it_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let stone = Shape::cube().moved(|at| at + DVec3::X * 3.0).obj();
    fs::write(
        folder.path().join("two.obj"),
        format!("mtllib two.mtl\nusemtl glass\n{}usemtl stone\n{stone}", Shape::cube().obj()),
    )
    .unwrap();
    fs::write(folder.path().join("two.mtl"), "newmtl glass\nd 0.2\nnewmtl stone").unwrap();
    assert!(prefab(folder.path(), &["two.obj", "--prefab=out"]).0);
    let file = MeshFile::read(folder.path().join("out/two.glb")).unwrap();
    for triangle in file.triangles() {
        let (material, is_glass) = (
            &file.materials()[triangle.material.unwrap()],
            file.positions()[triangle.vertices[0] as usize].x < 2.0,
        );
        let opacity = material.colour.w * triangle.colours.map_or(1.0, |colours| colours[0].w);
        assert_eq!(
            (material.is_blended, opacity < 0.21),
            (is_glass, is_glass),
            "{}",
            material.name
        );
    }
}

#[test]
fn vertex_colours_come_back_from_both_formats() {
    let folder = tempfile::tempdir().unwrap();
    let coloured = |line: &str| {
        if line.starts_with("v ") { format!("{line} 1 0.5 0\n") } else { format!("{line}\n") }
    };
    fs::write(
        folder.path().join("orange.obj"),
        Shape::cube().obj().lines().map(coloured).collect::<String>(),
    )
    .unwrap();
    for name in ["out.glb", "out.obj"] {
        run(folder.path(), &["orange.obj", "--set=sites.count=20", "--export", name]).unwrap();
        let file = MeshFile::read(folder.path().join(name)).unwrap();
        for triangle in file.triangles() {
            let material = &file.materials()[triangle.material.unwrap()];
            let colour = (triangle.colours.unwrap()[0] * material.colour).truncate();
            assert!(
                colour.abs_diff_eq(Vec3::new(1.0, 0.214, 0.0), 1e-3),
                "{name}, {}: {colour}",
                material.name
            );
        }
    }
}

#[test]
fn a_baked_collapse_has_the_ball_and_lists_every_break() {
    let folder = tempfile::tempdir().unwrap();
    let flags = [
        "--steps=100",
        "--set=export=(animation: true, balls: true)",
        "--export=fall.glb",
        "--dump=dump.json",
    ];
    run(folder.path(), &flags).unwrap();
    let path = folder.path().join("fall.glb");
    let (glb, dump) = (json(&path), json(&folder.path().join("dump.json")));
    let ball = NodeAnimation::read(&path, Some("ball_0"), None).unwrap();
    assert_near(&dump["balls"][0]["position"], ball.at(100.0 / 60.0).translation.as_dvec3(), 1e-4);
    assert!(ball.at(0.0).matrix3.x_axis.length() < 0.01 * ball.at(1.6).matrix3.x_axis.length());

    let breaks = items(&glb["animations"][0]["extras"]["breaks"]);
    let pair = |a: &Value, b: &Value| [a, b].map(|it| it.as_u64().unwrap());
    let mut listed: Vec<_> =
        breaks.iter().map(|it| pair(&it["chunks"][0], &it["chunks"][1])).collect();
    listed.sort_unstable();
    let broken = items(&dump["joints"]).iter().filter(|joint| joint["broken"] == true);
    assert!(listed.len() > 50 && broken.map(|joint| pair(&joint["a"], &joint["b"])).eq(listed));
    assert!(breaks.is_sorted_by_key(|it| it["time"].as_f64().unwrap()));
    let first = &breaks[0];
    let struck_from = ball.at(first["time"].as_f64().unwrap() as f32).translation.as_dvec3();
    assert!(vector(&first["position"]).distance(struck_from) < 3.0);
}
