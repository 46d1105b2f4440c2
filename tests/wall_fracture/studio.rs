//! The panel, reloading and recording, which are the same code in every demo.

use std::fs;
use std::process::Command;

use crate::SAMPLE;
use crate::places::{NAME_BOX, REPLACE_THE_SCENE, SAVE_SCENE, SCENE_PICKER, WIDTH_BOX};
use crate::support::display::{Display, wait_until};
use crate::support::{program, report};

/// Places in the open panel.
const SEED_BOX: &str = "mousemove 270 82 click 1";
const RESTART_OFFER: &str = "mousemove 36 644 click 1";

fn hash(flags: &[&str]) -> serde_json::Value {
    report(&[SAMPLE.light, flags].concat())["state_hash"].clone()
}

#[test]
fn the_panel_keeps_its_clicks_and_its_typing_from_the_demo() {
    let Some(display) = Display::start() else { return };
    // N would step, E would change the weapon, and Esc would quit.
    let played = display.play(&format!(
        "key Tab mousemove 200 500 click 1 {SEED_BOX} key n key e key Escape \
         {SEED_BOX} key ctrl+a key 7 key Return key --repeat 3 n"
    ));
    assert_eq!(
        (&played.report["steps"], &played.report["state_hash"]),
        (&3.into(), &hash(&["--seed=7", "--steps=3"]))
    );
    assert!(fs::read_to_string(display.path("replay.ron")).unwrap().contains("actions: []"));
}

#[test]
fn a_change_that_needs_a_restart_waits_for_it_and_saving_asks_before_it_replaces() {
    let Some(display) = Display::start() else { return };
    let narrower = format!("key Tab {WIDTH_BOX} key ctrl+a key 6 key Return");
    assert_eq!(display.play(&narrower).report["state_hash"], hash(&["--steps=0"]));

    let file = display.path("my-wall_fracture.ron");
    fs::write(&file, "mine").unwrap();
    let asked = format!("{narrower} {RESTART_OFFER} key v {SAVE_SCENE}");
    let played = display.play(&format!("{asked} {SAVE_SCENE}"));
    assert_eq!(played.report["state_hash"], hash(&["--set=shape.size.0=6", "--steps=0"]));
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");

    display.play(&format!("{asked} {REPLACE_THE_SCENE}"));
    assert_eq!(
        report(&[file.to_str().unwrap(), "--steps=0"])["state_hash"],
        played.report["state_hash"]
    );
    assert!(fs::read_to_string(&file).unwrap().contains("view: Islands"));
}

#[test]
fn a_scene_is_never_saved_over_a_mesh_and_esc_closes_only_an_open_menu() {
    let Some(display) = Display::start() else { return };
    fs::write(display.path("a.obj"), "mine").unwrap();
    let played = display.play(&format!(
        "key Tab {NAME_BOX} key ctrl+a key a period o b j Return {SAVE_SCENE} {REPLACE_THE_SCENE} \
         {SCENE_PICKER} key Escape key n"
    ));
    assert_eq!(fs::read_to_string(display.path("a.obj")).unwrap(), "mine");
    assert_eq!(played.report["steps"], 1);
}

#[test]
fn the_switches_change_the_kernel_and_the_threads() {
    let Some(display) = Display::start() else { return };
    let played = display.play(
        "key Tab mousemove 150 50 click 1 mousemove 150 82 click 1 mousemove 68 106 click 1 key n",
    );
    assert_eq!(
        (&played.report["kernel"], &played.report["threads"]),
        (&"reference".into(), &1.into())
    );
    assert_eq!(played.report["state_hash"], hash(&["--kernel=reference", "--steps=1"]));
}

#[test]
fn a_saved_file_is_reloaded_and_a_broken_one_leaves_the_scene_running() {
    let Some(display) = Display::start() else { return };
    let save_by_renaming = |text: &str| {
        fs::write(display.path("scene.ron~"), text).unwrap();
        fs::rename(display.path("scene.ron~"), display.path("scene.ron")).unwrap();
    };
    let wait_for_message = |phrase| wait_until(phrase, || display.messages().contains(phrase));
    save_by_renaming("(sites: Uniform(count: 20))");
    let demo = display.open_and_wait(&["scene.ron", "--paused"]);
    save_by_renaming("(sites: Uniform(count: 30))");
    wait_for_message("reloaded scene.ron");
    display.act("mousemove 640 360 key n key n key p");
    wait_for_message("saved wall_fracture-001.png");
    save_by_renaming("(\n  sites: Uniform(count: -40))");
    wait_for_message("error: scene.ron:2:");
    save_by_renaming("(\n\n  shape: Mesh(path: \"absent.obj\"))");
    wait_for_message("error: scene.ron:3:");
    display.act("key Escape");
    let played = display.finish(demo);
    assert_eq!(
        (&played.report["stats"]["chunks"], &played.report["steps"]),
        (&30.into(), &2.into())
    );
    assert!(
        played.pixels.iter().filter(|&&pixel| pixel == [255, 135, 125]).count() > 500,
        "no error is shown"
    );
}

fn gif_delays(path: &std::path::Path) -> Vec<u16> {
    let mut gif = gif::DecodeOptions::new().read_info(fs::File::open(path).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (160, 90));
    std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay)).collect()
}

#[test]
fn a_recording_has_its_size_and_exactly_its_frame_rate() {
    let Some(display) = Display::start() else { return };
    let record = |flags: &[&str]| {
        let flags = [SAMPLE.light, &["--size=160x90", "--quality=low"], flags].concat();
        display.finish(display.open(&flags)).report
    };
    // Half a second at 30 frames a second.
    assert_eq!(
        record(&["--record=a.gif", "--fps=30", "--steps=30"])["state_hash"],
        hash(&["--steps=30"])
    );
    assert_eq!(gif_delays(&display.path("a.gif")), [3, 4, 3].repeat(5));

    record(&["--record=slow", "--fps=10", "--steps=60"]);
    record(&["--record=fast", "--fps=20", "--steps=60"]);
    let frame = |name: &str| fs::read(display.path(name)).ok();
    assert_eq!(
        ["slow", "fast"].map(|folder| fs::read_dir(display.path(folder)).unwrap().count()),
        [10, 20]
    );
    assert_eq!(frame("slow/00009.png"), frame("fast/00018.png"));
    assert_ne!(frame("slow/00009.png"), frame("fast/00019.png"));

    let again = program(&["--record", display.path("slow").to_str().unwrap()]).output().unwrap();
    assert!(String::from_utf8_lossy(&again.stderr).contains("holds a recording already"));
}

#[test]
fn ctrl_c_finishes_the_recording_and_the_report() {
    let Some(display) = Display::start() else { return };
    let demo = display.open(&[SAMPLE.light, &["--size=160x90", "--record=endless.gif"]].concat());
    let is_a_draft = |file: fs::DirEntry| {
        file.file_name().to_string_lossy().starts_with(".tmp")
            && file.metadata().is_ok_and(|file| file.len() > 20_000)
    };
    wait_until("some frames", || fs::read_dir(display.path("")).unwrap().flatten().any(is_a_draft));
    assert!(!display.path("endless.gif").exists());
    Command::new("kill").args(["-INT", &demo.0.id().to_string()]).status().unwrap();
    let steps = display.finish(demo).report["steps"].as_f64().unwrap();
    let frames = gif_delays(&display.path("endless.gif")).len() as f64;
    assert!(
        frames > 1.0 && ((frames - 1.0) * 2.4 - 1e-9).ceil() == steps,
        "{frames} frames in {steps} steps"
    );
}
