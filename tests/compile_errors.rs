//! The usual mistakes with the scheduler get a compile error that says what to write. Only our own
//! words are pinned, since the rest changes with the compiler.

use std::fs;
use std::path::Path;
use std::process::Command;

const PRELUDE: &str = "#![allow(unused)]\nuse hecs_scheduler::*;\nuse std::{cell::Cell, rc::Rc};\nstruct Score(u32);\n";

/// A name, a program's `main`, and what its first error must say.
const MISTAKES: &[(&str, &str, &[&str])] = &[
    (
        "mutable_reference",
        "fn tally(_: Commands, _: &mut Score) {} Schedule::builder().fixed(tally);",
        &["a system cannot take `&mut Score`", "write `ResMut<Score>` for a resource"],
    ),
    (
        "shared_reference",
        "fn show(_: &Score) {} Schedule::builder().frame(show);",
        &["a system cannot take `&Score`", "write `Res<Score>` for a resource"],
    ),
    (
        "reference_with_a_setting",
        "fn show(_: &Score) {} Schedule::builder().frame(show.once());",
        &["`Score: ", "WriteResOrQueryInstead`"],
    ),
    (
        "value",
        "fn show(_: Score) {} Schedule::builder().frame(show);",
        &["`Score` is not a system parameter", "write `Res<Score>` or `ResMut<Score>`"],
    ),
    (
        "whole_world",
        "fn wipe(_: &mut hecs::World) {} Schedule::builder().fixed(wipe);",
        &["a system cannot take `&mut World`", "add it as `exclusive(system)`"],
    ),
    (
        "unshareable_resource",
        "Schedule::builder().resource(Rc::new(1));",
        &["`Rc<{integer}>` cannot be a resource", "write `Arc` in place of `Rc`"],
    ),
    (
        "unshareable_parameter",
        "struct Hits(Cell<u32>); fn count(_: Res<Hits>) {} Schedule::builder().fixed(count);",
        &["`Hits` cannot be a resource", "plain fields in place of `Cell`"],
    ),
    (
        "return_type",
        "fn points(score: Res<Score>) -> u32 { score.0 } Schedule::builder().fixed(points);",
        &["a system cannot return `u32`", "return nothing, or `Result<(), SystemError>`"],
    ),
    (
        "unshareable_capture",
        "let handle = Rc::new(1); Schedule::builder().frame(move || drop(handle.clone()));",
        &["is not a system", "add it as `main_thread(system)`"],
    ),
    (
        "label",
        "fn tally() {} Schedule::builder().fixed(tally.after_system(\"other\"));",
        &["`&str` is not a function", "write the name of a `fn`"],
    ),
    (
        "state",
        "enum Mode { Menu } Schedule::builder().state(Mode::Menu);",
        &["`Mode` cannot be a state", "write `#[derive(Clone, PartialEq, Debug)]`"],
    ),
];

#[test]
fn each_usual_mistake_is_told_what_to_write() {
    let scheduler = Path::new(env!("CARGO_MANIFEST_DIR"));
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile_errors");
    fs::create_dir_all(project.join("src")).unwrap();
    let manifest = format!(
        "[package]\nname = 'mistake'\nedition = '2024'\n[workspace]\n\
         [dependencies]\nhecs-scheduler.path = {scheduler:?}\n"
    );
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    // With our own versions, nothing has to be fetched.
    fs::copy(scheduler.join("../../../Cargo.lock"), project.join("Cargo.lock")).unwrap();

    let mut faults = String::new();
    for (name, main, phrases) in MISTAKES {
        fs::write(project.join("src/main.rs"), format!("{PRELUDE}fn main() {{ {main} }}")).unwrap();
        let output = Command::new(env!("CARGO"))
            .args(["check", "--quiet", "--offline", "--color=never", "--target-dir=target"])
            .current_dir(&project)
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let first = errors.split("\nerror").next().unwrap();
        if !phrases.iter().all(|phrase| first.contains(phrase)) {
            faults += &format!("{name} should say {phrases:?}, but says:\n{first}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
