//! The program under Linux's limits on memory and file size, and under its signals.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::display::wait_until;
use super::{program, report};
use crate::{PROGRAM, SAMPLE};

/// What the program says when it fails under the shell's `limits`.
#[track_caller]
fn failure_under(limits: &str, flags: &[&str], folder: &Path) -> String {
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("{limits}; exec \"$@\""), "bash", PROGRAM]);
    shell.args(["--headless", "--steps=1", "--threads=2"]).args(flags).current_dir(folder);
    let output = shell.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{flags:?}: {message}");
    message
}

#[test]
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
    for count in SAMPLE.counts {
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
fn a_write_that_runs_out_of_room_or_is_killed_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dump.json");
    fs::write(&path, "old").unwrap();
    let message = failure_under("trap '' XFSZ; ulimit -f 8", &["--dump=dump.json"], folder.path());
    assert!(message.contains("cannot write dump.json"), "{message}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    // Unless it is ignored, this limit's signal kills the program in the middle of the write.
    let mut shell = Command::new("bash");
    shell.args(["-c", "ulimit -c 0 -f 8; exec \"$0\" --headless --steps=1 --dump=dump.json"]);
    let killed = shell.arg(PROGRAM).current_dir(&folder).output().unwrap();
    assert!(killed.status.signal().is_some());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
}

#[test]
fn ctrl_c_ends_a_headless_run_with_a_true_report_of_the_steps_so_far() {
    let mut endless = program(&["--headless", "--steps=4000000000", "--report=-"]);
    let child =
        endless.args(SAMPLE.light).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("it to catch SIGINT", || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.split("SigCgt:").nth(1).unwrap().split_whitespace().next().unwrap();
        // SIGTERM's handler is the last to be set.
        u64::from_str_radix(caught, 16).unwrap() & 1 << 14 != 0
    });
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted after"));
    let cut_short: Value = serde_json::from_slice(&output.stdout).unwrap();
    let whole = report(&[SAMPLE.light, &["--steps", &cut_short["steps"].to_string()]].concat());
    assert_eq!(cut_short["state_hash"], whole["state_hash"]);
}
