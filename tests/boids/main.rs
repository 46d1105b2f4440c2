//! The boids demo: its model here, and its program through the shared tests.

mod model;
mod schools;
#[path = "../support/mod.rs"]
mod support;

const PROGRAM: &str = env!("CARGO_BIN_EXE_boids");
type Tested = boids::BoidsDemo;
const SAMPLE: support::Sample = support::Sample {
    busy: &["--steps=120", "--set=schools.0.count=40003", "--set=schools.1.cell_size=3.3"],
    light: &["--set=schools.0.count=1500", "--set=schools.1.count=1500"],
    sized: ("(\n  schools: [(\n    radius: SIZE,\n  )],\n)", "schools.0.radius"),
    stats: &["fish", "cells"],
    counted: ("fish", "fish"),
};
