//! Files as people save them, and an output that nobody reads.

use std::fs;
use std::path::Path;

use super::{frozen, program, report};

fn hash(scene: &Path) -> serde_json::Value {
    report(&["--steps=10", "--scene", scene.to_str().unwrap()])["state_hash"].clone()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()
}

/// The same text as Windows tools and old editors save it.
fn saved_forms(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{windows}").into(),
        utf16(&windows),
        latin1(text),
        text.replace(' ', "\t").into(),
        text.trim_end().into(),
    ]
}

#[test]
fn a_scene_gives_the_same_run_however_and_wherever_it_is_saved() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("my scènes 場面");
    fs::create_dir(&folder).unwrap();
    frozen::copy_to(&folder);
    let typed = frozen::text()
        .replace("seed: 77,", "seed: /* café */ 77, // naïve")
        .replace("pan: (1, 2, -3)", "pan: (1.0, 2.0, -3.0,)");
    let clean = hash(&frozen::folder().join("v1.ron"));
    for bytes in saved_forms(&typed) {
        fs::write(folder.join("À MOI.RON"), bytes).unwrap();
        assert_eq!(hash(&folder.join("À MOI.RON")), clean);
    }
}

#[test]
fn a_text_mesh_gives_the_same_run_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let hash = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        let flags = [crate::SAMPLE.light, &["--steps=5", path.to_str().unwrap()]].concat();
        report(&flags)["state_hash"].clone()
    };
    let obj = "v 0 0 0\nv 2 0 0\nv 0 0 2\nv 0 3 0\nf 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\n";
    let clean = hash("clean.obj", obj.as_bytes());
    let typed = format!("# modèle\no théière\nusemtl crème\n{}", obj.replace("v 2 ", "v 2.0 "));
    for bytes in saved_forms(&typed) {
        assert_eq!(hash("ma théière.OBJ", &bytes), clean);
    }
}

#[test]
fn a_closed_pipe_is_an_error_and_the_other_outputs_are_still_written() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut demo = program(&["--headless", "--steps=1", "--dump=-", "--report=report.json"]);
    let output = demo.current_dir(&folder).stdout(writer).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("cannot write standard output"), "{message}");
    assert!(fs::read_to_string(folder.path().join("report.json")).unwrap().ends_with("}\n"));
}
