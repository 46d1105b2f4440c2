//! The tornado demo: its model here, and its program through the shared tests.

mod model;
mod storms;
mod structures;
#[path = "../support/mod.rs"]
mod support;
mod town;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tornado");
type Tested = tornado::TornadoDemo;
const SAMPLE: support::Sample = support::Sample {
    busy: &[
        "--steps=200",
        "--set=towers=(count: 200, spread: 110)",
        "--set=debris=(count: 3000, spread: 130)",
        "--set=tornado=(reach: 150, force: 0.1)",
        "--set=funnel.particles=9000",
    ],
    light: &["--set=towers=(count: 6, spread: 20)", "--set=debris=(count: 50, spread: 20)"],
    sized: ("(\n  towers: (\n    spread: SIZE,\n  ),\n)", "towers.spread"),
    stats: &["points", "bars", "breaks", "particles"],
    counted: ("bars", "bars"),
};
