//! Files as people save them, files past the limits, and outputs that cannot be finished.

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
    for file in fs::read_dir(frozen::folder()).unwrap().flatten() {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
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

/// What the program says when it fails under the shell's `limits`.
#[cfg(target_os = "linux")]
#[track_caller]
fn failure_under(limits: &str, flags: &[&str], folder: &Path) -> String {
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", &format!("{limits}; exec \"$@\""), "bash", crate::PROGRAM]);
    shell.args(["--headless", "--steps=1", "--threads=2"]).args(flags).current_dir(folder);
    let output = shell.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{flags:?}: {message}");
    message
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_past_a_limit_is_refused_within_two_gigabytes() {
    let folder = tempfile::tempdir().unwrap();
    let refused = |flag: &str, phrase: &str| {
        let message = failure_under("ulimit -v 2000000", &[flag], folder.path());
        assert!(message.contains(phrase) && message.len() < 600, "{flag:.80}: {message:.900}");
    };
    let file = |name: &str, bytes: &[u8], phrase| {
        fs::write(folder.path().join(name), bytes).unwrap();
        refused(name, name);
        refused(name, phrase);
    };
    for count in crate::SAMPLE.counts {
        refused(&format!("--set={count}=1000000000000"), "too large");
        refused(&format!("--set={count}=4000000000"), "must be from");
    }
    file("deep.ron", format!("(script: {}", "(".repeat(1_000_000)).as_bytes(), "deep.ron:1:");
    file("deep.gltf", format!("{{\"nodes\": {}", "[".repeat(1_000_000)).as_bytes(), "limit");
    file(
        "lie.stl",
        &[&[0; 80][..], &4_000_000_000_u32.to_le_bytes(), &[0; 50]].concat(),
        "promises",
    );

    let gltf = |nodes: &str, count: u32, uri: &str| {
        format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": {nodes},
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {count},
                "min": [0, 0, 0], "max": [0, 0, 0]}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
            "buffers": [{{"byteLength": 36, "uri": "{uri}"}}]}}"#
        )
        .into_bytes()
    };
    fs::write(folder.path().join("zeros.bin"), [0; 36]).unwrap();
    let (one, cycle) = (r#"[{"mesh": 0}]"#, r#"[{"children": [1]}, {"children": [0]}]"#);
    file("cycle.gltf", &gltf(cycle, 3, "zeros.bin"), "its own ancestor");
    file("outside.gltf", &gltf(one, 29_000_000, "zeros.bin"), "outside its buffer");
    file("remote.gltf", &gltf(one, 3, "https://host.invalid/zeros.bin"), "is not fetched");

    for (name, phrase) in [("vast.ron", "limit of 256 MiB"), ("vast.obj", "limit of 1024 MiB")] {
        // It has a length, but takes no room on the disk.
        fs::File::create(folder.path().join(name)).unwrap().set_len(3 << 30).unwrap();
        refused(name, phrase);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_runs_out_of_room_or_is_killed_leaves_the_old_file() {
    use std::os::unix::process::ExitStatusExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dump.json");
    fs::write(&path, "old").unwrap();
    let message = failure_under("trap '' XFSZ; ulimit -f 8", &["--dump=dump.json"], folder.path());
    assert!(message.contains("cannot write dump.json"), "{message}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    // Unless it is ignored, this limit's signal kills the program in the middle of the write.
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", "ulimit -c 0 -f 8; exec \"$0\" --headless --steps=1 --dump=dump.json"]);
    let killed = shell.arg(crate::PROGRAM).current_dir(&folder).output().unwrap();
    assert!(killed.status.signal().is_some());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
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
