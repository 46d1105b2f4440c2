//! What the panel exports, keeps and refuses.

use std::fs;

use common::app::Demo;
use serde_json::Value;

use crate::places::{NAME_BOX, REPLACE_THE_SCENE, SAVE_SCENE, SCENE_PICKER, WIDTH_BOX};
use crate::shapes::Shape;
use crate::support::display::{Display, Process, wait_until};
use crate::support::{program, report};
use crate::{SAMPLE, Tested};

/// Places in the open panel.
const SECOND_SCENE: &str = "mousemove 60 130 click 1";
const HEIGHT_BOX: &str = "mousemove 320 154 click 1";
const OPEN: &str = "mousemove 200 702 click 1";
const ANY_FIELD: &str =
    "mousemove 200 400 click --repeat 120 --delay 5 5 sleep 3 mousemove 200 630 click 1";
const EXPORT_TAB: &str = "mousemove 356 50 click 1";
const EXPORT_GLB: &str = "mousemove 45 124 click 1";
const EXPORT_PREFAB: &str = "mousemove 45 260 click 1";
/// The answers to a question.
const GO_BACK: &str = "mousemove 550 379 click 1";
const GO_AHEAD: &str = "mousemove 730 379 click 1";

fn enter(place: &str, keys: &str) -> String {
    format!("{place} key ctrl+a key {keys} Return")
}

fn wait_for(display: &Display, phrase: &str, count: usize) {
    wait_until(phrase, || display.messages().matches(phrase).count() >= count);
}

/// Runs with no window in the display's folder, and gives the bytes of the file `name`.
fn written_by(display: &Display, flags: &[&str], name: &str) -> Vec<u8> {
    let output = program(flags).current_dir(display.path("")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    fs::read(display.path(name)).unwrap()
}

fn hash(flags: &[&str]) -> Value {
    report(&[SAMPLE.light, &["--steps=0"], flags].concat())["state_hash"].clone()
}

#[test]
fn the_panel_exports_the_bytes_that_the_flag_does_and_asks_before_it_replaces() {
    let Some(display) = Display::start() else { return };
    let file = display.path("my-wall_fracture.glb");
    for animation in ["--set=export.animation=false", "--set=export.animation=true"] {
        fs::write(&file, "mine").unwrap();
        let demo =
            display.open_and_wait(&[SAMPLE.light, &["--paused", "--panel", animation]].concat());
        display
            .act(&format!("mousemove 700 380 click 1 key --repeat 24 n {EXPORT_TAB} {EXPORT_GLB}"));
        wait_for(&display, "is there already", 1);
        display.act(&format!("{GO_BACK} {EXPORT_GLB}"));
        wait_for(&display, "is there already", 2);
        assert_eq!(fs::read(&file).unwrap(), b"mine");
        display.act(GO_AHEAD);
        wait_for(&display, "saved my-wall_fracture.glb", 1);
        display.act("key Escape");
        let played = display.finish(demo).report;
        assert!(played["steps"] == 24 && played["stats"]["broken_joints"] != 0, "{played}");
        let flags = ["replay.ron", "--headless", "--steps=24", "--export=flag.glb"];
        assert!(
            fs::read(&file).unwrap() == written_by(&display, &flags, "flag.glb"),
            "{animation}"
        );
    }
}

#[test]
fn edits_outlast_a_restart_and_a_saved_mesh_and_go_into_its_prefab() {
    let Some(display) = Display::start() else { return };
    fs::write(display.path("comb.obj"), Shape::comb().obj()).unwrap();
    let demo = display.open_and_wait(&["comb.obj", "--paused", "--panel", "--set=sites.count=9"]);
    display.act(ANY_FIELD);
    display.act("type material.preset=Wood");
    display.act("key Return key r");
    display.act(&format!("{ANY_FIELD} key ctrl+a type sites.count=12"));
    display.act("key Return key p");
    wait_for(&display, "saved wall_fracture-001.png", 1);
    fs::write(display.path("comb.obj"), Shape::comb().moved(|at| at * 0.5).obj()).unwrap();
    wait_for(&display, "reloaded comb.obj, and kept your changes to material, sites.count", 1);
    display.act(&format!("{EXPORT_TAB} {EXPORT_PREFAB}"));
    wait_for(&display, "exported 12 chunks", 1);
    display.act("key Escape");
    let played = display.finish(demo);

    let changes = ["--set=material.preset=Wood", "--set=sites.count=12"];
    let mesh = display.path("comb.obj");
    assert_eq!(
        played.report["state_hash"],
        hash(&[&[mesh.to_str().unwrap()], &changes[..]].concat())
    );
    let flags = [&["comb.obj", "--prefab=flag"], &changes[..]].concat();
    assert!(
        fs::read(display.path("prefabs/comb.glb")).unwrap()
            == written_by(&display, &flags, "flag/comb.glb")
    );
}

#[test]
fn an_edit_that_is_saved_outranks_the_flag_at_a_reload_and_still_goes_into_the_prefab() {
    let Some(display) = Display::start() else { return };
    fs::write(display.path("comb.obj"), Shape::comb().obj()).unwrap();
    fs::write(display.path("my-wall_fracture.ron"), "(shape: Mesh(path: \"comb.obj\"))").unwrap();
    fs::create_dir(display.path("prefabs")).unwrap();
    fs::write(display.path("prefabs/comb.glb"), "mine").unwrap();
    let flags = ["my-wall_fracture.ron", "--paused", "--panel", "--set=sites.count=9"];
    let demo = display.open_and_wait(&flags);
    display.act(&format!("{ANY_FIELD} type sites.count=12"));
    display.act("key Return key r key p");
    wait_for(&display, "saved wall_fracture-001.png", 1);
    display.act(&format!("{SAVE_SCENE} {REPLACE_THE_SCENE}"));
    wait_for(&display, "saved my-wall_fracture.ron", 1);
    display.act(&format!("{EXPORT_TAB} {EXPORT_PREFAB}"));
    wait_for(&display, "comb.glb is there already", 1);
    assert_eq!(fs::read(display.path("prefabs/comb.glb")).unwrap(), b"mine");
    display.act(GO_AHEAD);
    wait_for(&display, "exported 12 chunks", 1);
    fs::write(display.path("comb.obj"), Shape::comb().moved(|at| at * 0.5).obj()).unwrap();
    wait_for(&display, "reloaded my-wall_fracture.ron", 1);
    display.act(EXPORT_PREFAB);
    wait_for(&display, "comb.glb is there already", 2);
    display.act(GO_AHEAD);
    wait_for(&display, "exported 12 chunks", 2);
    display.act("key Escape");
    let saved = report(&[display.path(flags[0]).to_str().unwrap(), "--steps=0"]);
    assert_eq!(display.finish(demo).report["state_hash"], saved["state_hash"]);
}

#[test]
fn a_mesh_opens_in_a_scene_whose_flags_name_fields_of_a_box() {
    let Some(display) = Display::start() else { return };
    fs::write(display.path("comb.obj"), Shape::comb().obj()).unwrap();
    let flags = ["--paused", "--panel", "--set=sites.count=9", "--set=shape.size.0=6"];
    let demo = display.open_and_wait(&flags);
    display.act(&format!("{NAME_BOX} key ctrl+a type comb.obj"));
    display.act(OPEN);
    wait_for(&display, "opened comb.obj", 1);
    display.act(&format!("{EXPORT_TAB} {EXPORT_PREFAB}"));
    wait_for(&display, "exported 9 chunks", 1);
    display.act("key Escape");
    let mesh = display.path("comb.obj");
    let expected = report(&[mesh.to_str().unwrap(), "--set=sites.count=9", "--steps=0"]);
    assert_eq!(display.finish(demo).report["state_hash"], expected["state_hash"]);
}

#[test]
fn a_script_that_is_typed_in_takes_effect_at_the_restart() {
    let Some(display) = Display::start() else { return };
    let demo = display.open_and_wait(&[SAMPLE.light, &["--paused", "--panel"]].concat());
    display.act(&format!("{ANY_FIELD} type script=(kernel:Reference,skip:3)"));
    display.act("key Return key r key p");
    wait_for(&display, "saved wall_fracture-001.png", 1);
    display.act("key Escape");
    let played = display.finish(demo).report;
    assert!(played["kernel"] == "reference" && played["steps"] == 3, "{played}");
}

#[test]
fn a_refused_value_says_why_beside_its_field_and_the_others_take_effect() {
    let Some(display) = Display::start() else { return };
    let (narrower, negative) = (enter(WIDTH_BOX, "6"), enter(HEIGHT_BOX, "minus 3"));
    let played = display.play(&format!("key Tab {narrower} {negative} key r"));
    assert!(
        display.messages().contains("refused shape.size.1: must be from 0.001 to 10000, but is -3")
    );
    assert_eq!(played.report["state_hash"], hash(&["--set=shape.size.0=6"]));
    let is_red = |[red, green, _]: &&[u8; 3]| *red > 150 && *green < 140;
    let below_the_field = played.pixels[166 * 1280..190 * 1280].chunks(1280);
    assert!(below_the_field.flat_map(|row| &row[..400]).filter(is_red).count() > 100);
}

#[test]
fn a_file_that_is_not_there_is_refused_at_the_restart_and_holds_up_no_later_one() {
    let Some(display) = Display::start() else { return };
    let demo = display.open_and_wait(&[SAMPLE.light, &["--paused", "--panel"]].concat());
    display.act(&format!("{ANY_FIELD} type inside.texture=\"absent.png\""));
    display.act("key Return key r");
    wait_for(&display, "absent.png", 1);
    display.act(&format!(
        "mousemove 200 400 click --repeat 120 --delay 5 4 sleep 3 {} key r key p",
        enter(WIDTH_BOX, "6")
    ));
    wait_for(&display, "saved wall_fracture-001.png", 1);
    display.act("key Escape");
    assert_eq!(display.finish(demo).report["state_hash"], hash(&["--set=shape.size.0=6"]));
}

#[test]
fn another_scene_is_opened_over_unsaved_edits_only_by_leave() {
    let Some(display) = Display::start() else { return };
    let edited = format!("key Tab {} key r", enter(WIDTH_BOX, "6"));
    let open = format!("{SCENE_PICKER} {SECOND_SCENE}");
    // Esc answers the question, and so does not quit.
    let kept = display.play(&format!("{edited} {open} {GO_BACK} {open} key n key Escape"));
    assert_eq!(display.messages().matches("Your changes to shape.size.0 are not saved").count(), 2);
    assert_eq!(kept.report["state_hash"], hash(&["--set=shape.size.0=6"]));
    for script in [format!("{edited} {open} {GO_AHEAD}"), format!("{edited} {SAVE_SCENE} {open}")] {
        let demo = display.open_and_wait(&[SAMPLE.light, &["--paused"]].concat());
        display.act(&format!("mousemove 640 360 {script}"));
        wait_for(&display, "opened glass", 1);
        display.act("key Escape");
        display.finish(demo);
    }
}

#[test]
fn esc_asks_before_it_quits_over_unsaved_edits() {
    let Some(display) = Display::start() else { return };
    let mut command =
        program(&[SAMPLE.light, &["--paused", "--panel", "--report=report.json"]].concat());
    command.env("DISPLAY", &display.name).current_dir(display.path(""));
    let mut demo = Process(
        command.stderr(fs::File::create(display.path("messages")).unwrap()).spawn().unwrap(),
    );
    display.act("mousemove 640 360 search --sync --onlyvisible --name ^wall_fracture$");
    wait_until("the first frame", || {
        display.act("key p sleep 0.5");
        display.messages().contains("saved")
    });
    display.act(&format!("{} key Escape {GO_BACK} key n key Escape", enter(WIDTH_BOX, "6")));
    wait_for(&display, "Press Esc again", 2);
    display.act("key Escape");
    wait_until("the window to close", || demo.0.try_wait().unwrap().is_some());
    let report: Value =
        serde_json::from_slice(&fs::read(display.path("report.json")).unwrap()).unwrap();
    assert_eq!(report["steps"], 1);
}

#[test]
fn a_replay_that_is_opened_in_the_panel_brings_its_kernel() {
    let Some(display) = Display::start() else { return };
    let flags =
        ["--headless", "--steps=3", "--kernel=reference", "--save-replay=my-wall_fracture.ron"];
    written_by(&display, &[SAMPLE.light, &flags].concat(), "my-wall_fracture.ron");
    let demo = display.open_and_wait(&[SAMPLE.light, &["--paused", "--panel"]].concat());
    display.act(OPEN);
    wait_for(&display, "opened my-wall_fracture.ron", 1);
    display.act("key Escape");
    assert_eq!(display.finish(demo).report["kernel"], "reference");
}

#[test]
fn set_can_name_a_preset_and_a_field_of_what_is_none() {
    let load = |text: &str, changes: &[(&str, &str)]| {
        let source = common::scene::SceneSource::text("test", text);
        let source = changes.iter().fold(source, |source, (path, value)| source.set(*path, *value));
        source.load::<<Tested as Demo>::Scene>().map_err(|error| error.to_string())
    };
    let start = r#"(material: (density: 5), objects: [()], parts: [(name: "*")])"#;
    let changes = [
        ("material.preset", "Wood"),
        ("material.shear_strength", "7"),
        ("objects.0.material.preset", "Glass // a comment"),
        ("parts.0.material.preset", "Steel"),
        ("wind.velocity", "(1, 2, 3)"),
    ];
    let written = r#"(
        material: (preset: Wood, shear_strength: 7),
        objects: [(material: (preset: Glass))],
        parts: [(name: "*", material: (preset: Steel))],
        wind: (velocity: (1, 2, 3)),
    )"#;
    assert_eq!(load(start, &changes).unwrap(), load(written, &[]).unwrap());
    for (path, value, phrase) in [
        ("material.preset", "Wod", "did you mean `Wood`"),
        ("material.preset", "Wood), seed: (1", "expected one RON value"),
        ("budget.preset", "Wood", "unknown field `preset`"),
        ("wind.velocty", "1", "did you mean `velocity`"),
        ("inside.colour.0", "1", "inside.colour: it is `None`, so give it a whole value first"),
        ("parts.0.sites.count", "3", "it is `None`"),
    ] {
        let message = load(start, &[(path, value)]).unwrap_err();
        assert!(message.contains(phrase), "{message}");
    }
}
