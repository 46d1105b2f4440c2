//! What the three demos' tests share. Each includes it, and defines `PROGRAM`, `Tested` and
//! `SAMPLE` at its root.

mod contexts;
mod contract;
pub(crate) mod display;
mod extremes;
mod files;
mod frozen;
mod hashes;
#[cfg(target_os = "linux")]
mod linux;
mod paths;
mod released;
mod studio;
mod window;

use std::path::PathBuf;
use std::process::{Command, Output};

use common::app::{Demo, Kernel, Simulation};
use common::scene::SceneSource;
use glam::DVec3;
use serde_json::Value;

use crate::{PROGRAM, Tested};

pub(crate) const KERNELS: [Kernel; 2] = [Kernel::Reference, Kernel::Tuned];

/// What the shared tests need to know of a demo.
pub(crate) struct Sample {
    /// Flags for a run that is large enough to be split between threads, and eventful.
    pub(crate) busy: &'static [&'static str],
    /// Flags for a scene that software GL draws quickly.
    pub(crate) light: &'static [&'static str],
    /// A scene with `SIZE` in place of a length, on line 3, and that length's path.
    pub(crate) sized: (&'static str, &'static str),
    /// The paths of the counts that decide how much memory it takes.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(crate) counts: &'static [&'static str],
    pub(crate) stats: &'static [&'static str],
    /// The list in the dump, and the stat that counts it.
    pub(crate) counted: (&'static str, &'static str),
    /// New values for the live fields that change the state of the light scene.
    pub(crate) live: &'static [(&'static str, &'static str)],
    /// The same, for those that change only its picture.
    pub(crate) live_looks: &'static [(&'static str, &'static str)],
    /// A scene, a point in two things that lie one behind the other, and a value of the one at +z.
    pub(crate) picked: (&'static str, [f32; 3], &'static str),
}

fn tests_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join("tests")
}

/// Where the files are that the first release of this demo wrote.
fn released_folder() -> PathBuf {
    tests_folder().join("released/stored").join(Tested::NAME)
}

fn released_file(name: &str) -> String {
    std::fs::read_to_string(released_folder().join(name)).unwrap()
}

pub(crate) fn simulate(scene: &str, kernel: Kernel, steps: u64) -> Simulation<Tested> {
    let scene = SceneSource::text("test", scene).load().unwrap();
    let mut simulation = Simulation::new(scene, kernel).unwrap();
    simulation.step(steps).unwrap();
    simulation
}

pub(crate) fn dump(simulation: &Simulation<Tested>) -> Value {
    let mut json = Vec::new();
    simulation.write_dump(&mut json).unwrap();
    serde_json::from_slice(&json).unwrap()
}

pub(crate) fn stat(simulation: &Simulation<Tested>, name: &str) -> f64 {
    simulation.stats().get(name).unwrap()
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub(crate) fn vector(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(value: &Value, expected: impl Into<DVec3>, tolerance: f64) {
    let (found, expected) = (vector(value), expected.into());
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected}");
}

/// The message with which a scene is refused.
pub(crate) fn refusal(scene: &str) -> String {
    let loaded = SceneSource::text("test", scene).load::<<Tested as Demo>::Scene>();
    loaded.expect_err("the scene should be refused").to_string()
}

/// The demo's program, with no display.
pub(crate) fn program(flags: &[&str]) -> Command {
    // A program for another processor needs an emulator, which `scripts/check-platforms` names.
    let emulator = std::env::var_os("DEMO_EMULATOR");
    let mut command = Command::new(emulator.as_deref().unwrap_or(PROGRAM.as_ref()));
    command.args(emulator.map(|_| PROGRAM));
    command.args(flags).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

#[track_caller]
pub(crate) fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The report of a headless run.
#[track_caller]
pub(crate) fn report(flags: &[&str]) -> Value {
    let output = program(&["--headless", "--report", "-"]).args(flags).output().unwrap();
    serde_json::from_str(&stdout(output)).unwrap()
}
