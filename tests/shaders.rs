//! Every shader, as the renderer assembles it, is compiled and linked by glslang, the reference compiler.
//! Drivers differ in what they forgive, so a picture from one says little of the others.

#[path = "../common/src/gfx/glsl.rs"]
mod glsl;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use demo_assets::{boids, tornado, wall_fracture};
use glsl::Dialect::{self, Desktop140, Desktop330, Es300};
use glsl::Pass;

const DIALECTS: [Dialect; 3] = [Desktop140, Desktop330, Es300];
const EXTENSION: &str = "#extension GL_ARB_shader_bit_encoding : require";
/// The extension is defined for every version, but glslang declares its functions only from 1.50 on.
const EXTENSION_FUNCTIONS: &str = "
    uint floatBitsToUint(float value) { return 0u; }
    float uintBitsToFloat(uint bits) { return 0.0; }";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The name and the shader of every material.
fn materials() -> Vec<(String, String)> {
    let lists = [
        tornado::shaders::LIST,
        boids::shaders::LIST,
        boids::dusk_shaders::LIST,
        wall_fracture::shaders::LIST,
        wall_fracture::shaders::WITH_LOOKS,
    ];
    let mut materials = Vec::new();
    for &(name, shader) in lists.concat().iter() {
        materials.push((name.to_owned(), shader.to_owned()));
    }
    for path in files_in("common/shaders") {
        if !path.ends_with("prelude.glsl") && !path.ends_with("ui.glsl") {
            materials.push((path.display().to_string(), fs::read_to_string(path).unwrap()));
        }
    }
    let example = include_str!("../common/examples/fountain.rs");
    let shader = example.split_once("const SHADER").unwrap().1.split('"').nth(1).unwrap();
    materials.push(("the fountain".to_owned(), shader.to_owned()));
    materials
}

/// Says so, loudly, if it has not. With `REQUIRE_DISPLAY` set, that fails the test instead.
fn has_glslang() -> bool {
    let version = Command::new("glslangValidator").arg("--version").output();
    let is_there = version.is_ok_and(|output| output.status.success());
    if !is_there {
        assert!(std::env::var_os("REQUIRE_DISPLAY").is_none(), "glslangValidator is required");
        let _ = writeln!(std::io::stderr(), "\n*** SKIPPED a test that needs glslangValidator ***");
    }
    is_there
}

fn validate(stages: [String; 2]) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let names = ["stage.vert", "stage.frag"];
    for (name, text) in names.iter().zip(stages) {
        let text = text.replace(EXTENSION, &format!("{EXTENSION}{EXTENSION_FUNCTIONS}"));
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut glslang = Command::new("glslangValidator");
    let output = glslang.arg("-l").args(names).current_dir(&folder).output().unwrap();
    let log = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() && !log.contains("WARNING") { Ok(()) } else { Err(log) }
}

#[test]
fn every_shader_is_valid_in_every_dialect() {
    if !has_glslang() {
        return;
    }
    let mut faults = String::new();
    for dialect in DIALECTS {
        let mut programs = vec![("the panel".to_owned(), dialect.ui())];
        for (name, shader) in materials() {
            for pass in [Pass::Shadow, Pass::Colour] {
                for is_plain in [false, true] {
                    let stages = dialect.material(&shader, pass, is_plain);
                    programs.push((format!("{name}, {pass:?}, plain: {is_plain}"), stages));
                }
            }
        }
        for (name, stages) in programs {
            if let Err(log) = validate(stages) {
                faults += &format!("{name}, {dialect:?}\n{log}");
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn no_shader_file_is_left_out() {
    let materials = materials();
    for demo in ["tornado", "boids", "wall_fracture"] {
        for path in files_in(&format!("assets/{demo}/shaders")) {
            let text = fs::read_to_string(&path).unwrap();
            assert!(materials.iter().any(|(_, shader)| shader.contains(&text)), "{path:?}");
        }
    }
}

#[test]
fn what_one_dialect_lacks_is_refused_there_at_the_shaders_own_line() {
    if !has_glslang() {
        return;
    }
    for (line, lacking) in [
        ("float one = 1;", &[Es300][..]),
        ("float area = determinant(mat2(1.0));", &[Desktop140]),
        ("int ones = bitCount(7);", &DIALECTS),
    ] {
        for dialect in DIALECTS {
            let shader = format!("void main() {{\n{line}\n}}");
            let log = validate(dialect.material(&shader, Pass::Colour, false)).err();
            assert_eq!(log.is_some(), lacking.contains(&dialect), "{line} in {dialect:?}: {log:?}");
            assert!(log.iter().all(|log| log.contains(":2: ")), "{dialect:?}: {log:?}");
        }
    }
}

#[test]
fn each_context_gets_its_own_dialect_first() {
    for (gl_version, dialects) in [
        ("3.1.0 NVIDIA 551.86", &[Desktop140, Desktop330][..]),
        ("3.1.0 - Build 31.0.101.2111", &[Desktop140, Desktop330]),
        ("3.2 (Core Profile) Mesa 22.3.6", &[Desktop140, Desktop330]),
        ("3.3 (Compatibility Profile) Mesa 22.3.6", &[Desktop330]),
        ("4.1 Metal - 88.1", &[Desktop330]),
        ("4.6.0 Core Profile Forward-Compatible Context 23.9.1", &[Desktop330]),
        ("OpenGL ES 3.0 Mesa 22.3.6", &[Es300]),
        ("WebGL 2.0 (OpenGL ES 3.0 Chromium)", &[Es300]),
        ("WebGL 2.0", &[Es300]),
        ("3.0 Mesa 22.3.6", &[]),
        ("2.1 Mesa 22.3.6", &[]),
        ("OpenGL ES 2.0 Mesa 22.3.6", &[]),
        ("WebGL 1.0 (OpenGL ES 2.0 Chromium)", &[]),
        ("", &[]),
    ] {
        assert_eq!(Dialect::for_context(gl_version), dialects, "{gl_version}");
    }
}
