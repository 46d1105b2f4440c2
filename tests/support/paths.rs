//! Paths as each system spells them, and outputs that another program has open.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Output;

use super::{program, report, stdout};
use crate::SAMPLE;

const TETRAHEDRON: &str =
    "v 0 0 0\nv 2 0 0\nv 0 0 2\nv 0 3 0\nf 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\n";

fn run_in(folder: &Path, flags: &[&str]) -> Output {
    let mut demo = program(&[SAMPLE.light, &["--headless", "--steps=2"], flags].concat());
    demo.current_dir(folder).output().unwrap()
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_report_replaces_a_file_that_is_being_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json");
    fs::write(&path, "old").unwrap();
    let mut reader = fs::File::open(&path).unwrap();
    let output = run_in(folder.path(), &["--report=report.json"]);
    // Older Windows file systems, and Wine's, cannot replace it. The result is then beside it.
    let name =
        if cfg!(windows) && !output.status.success() { "report-1.json" } else { "report.json" };
    assert!(text(folder.path(), name).ends_with("}\n"));
    let mut seen = String::new();
    reader.read_to_string(&mut seen).unwrap();
    assert_eq!(seen, "old");
}

#[test]
fn a_replay_names_its_mesh_so_that_the_folder_can_go_to_any_system() {
    let root = tempfile::tempdir().unwrap();
    let [here, there] = ["here", "over there"].map(|name| root.path().join(name));
    fs::create_dir_all(here.join("my meshes")).unwrap();
    let mesh = here.join("my meshes").join("tétra.obj");
    fs::write(&mesh, TETRAHEDRON).unwrap();
    let mut demo = program(&["--headless", "--steps=2", "--save-replay=replay.ron", "--report=-"]);
    let output = demo.arg(&mesh).current_dir(&here).output().unwrap();
    let first: serde_json::Value = serde_json::from_str(&stdout(output)).unwrap();
    let replay = text(&here, "replay.ron");
    assert!(replay.contains("\"my meshes/tétra.obj\""), "{replay}");

    fs::rename(&here, &there).unwrap();
    let again = report(&["--steps=2", "--scene", there.join("replay.ron").to_str().unwrap()]);
    assert_eq!(again["state_hash"], first["state_hash"]);
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    #[track_caller]
    fn refusal(output: Output) -> String {
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8_lossy(&output.stderr).into_owned()
    }

    /// As most Windows programs open a file: others may read it, and no more.
    fn hold(path: &Path) -> fs::File {
        const FILE_SHARE_READ: u32 = 1;
        fs::OpenOptions::new().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap()
    }

    #[test]
    fn a_result_for_a_file_that_is_held_is_kept_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        for name in ["report.json", "report-1.json"] {
            fs::write(folder.join(name), "old").unwrap();
        }
        let _held = hold(&folder.join("report.json"));
        let message = refusal(run_in(folder, &["--report=report.json"]));
        assert!(
            message.contains("another program") && message.contains("report-2.json"),
            "{message}"
        );
        assert_eq!([text(folder, "report.json"), text(folder, "report-1.json")], ["old"; 2]);
        assert!(text(folder, "report-2.json").ends_with("}\n"));
        assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
    }

    #[test]
    fn a_file_that_is_held_for_a_moment_is_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("report.json"), "old").unwrap();
        let held = hold(&folder.join("report.json"));
        let has_a_whole_draft = || {
            let mut files = fs::read_dir(folder).unwrap();
            files.any(|file| fs::read(file.unwrap().path()).is_ok_and(|it| it.ends_with(b"}\n")))
        };
        std::thread::scope(|scope| {
            let demo = scope.spawn(|| run_in(folder, &["--report=report.json"]));
            crate::support::display::wait_until("the draft", has_a_whole_draft);
            std::thread::sleep(std::time::Duration::from_millis(200));
            drop(held);
            stdout(demo.join().unwrap());
        });
        assert!(text(folder, "report.json").ends_with("}\n"));
    }

    #[test]
    fn every_spelling_of_a_path_is_read_and_written_and_known_for_the_same_file() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("My Scenes");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("scene.ron"), "()").unwrap();
        let whole = folder.to_str().unwrap();
        for start in [
            format!(r"{whole}\"),
            format!("{}/", whole.replace('\\', "/")),
            format!(r"\\?\{whole}\"),
            format!(r"{}\", &whole[2..]),
            whole[..2].to_owned(),
            r"..\my scenes\.\".to_owned(),
        ] {
            let [scene, report] = ["scene.ron", "report.json"].map(|name| format!("{start}{name}"));
            stdout(run_in(&folder, &["--scene", &scene, "--report", &report]));
            fs::remove_file(folder.join("report.json")).unwrap();
            let message = refusal(run_in(&folder, &["--scene", &scene, "--dump=SCENE.RON"]));
            assert!(message.contains("--dump and --scene"), "{start}: {message}");
        }
        let message = refusal(run_in(&folder, &["--dump=new.json", "--report=NEW.json"]));
        assert!(message.contains("--dump and --report"), "{message}");
    }

    #[test]
    fn a_path_of_more_than_260_letters_is_written() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("a".repeat(150)).join("b".repeat(150));
        fs::create_dir_all(&folder).unwrap();
        stdout(run_in(root.path(), &["--report", folder.join("report.json").to_str().unwrap()]));
        assert!(text(&folder, "report.json").ends_with("}\n"));
    }

    #[test]
    fn nul_takes_an_output_and_a_name_that_windows_forbids_is_refused_before_the_run() {
        let folder = tempfile::tempdir().unwrap();
        stdout(run_in(folder.path(), &["--report=NUL"]));
        let mut endless = program(&["--headless", "--steps=1000000000000", "--report=what?.json"]);
        let message = refusal(endless.current_dir(&folder).output().unwrap());
        assert!(message.contains("cannot write what?.json"), "{message}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
