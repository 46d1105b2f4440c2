//! The wall fracture demo: its cutter and model here, and its program through the shared tests.

mod cutting;
mod exports;
mod meshes;
mod model;
mod repairs;
mod shapes;
mod structures;
#[path = "../support/mod.rs"]
mod support;
mod weapons;

const PROGRAM: &str = env!("CARGO_BIN_EXE_wall_fracture");
type Tested = wall_fracture::WallDemo;
const SAMPLE: support::Sample = support::Sample {
    busy: &["--steps=130"],
    light: &["--set=sites=Uniform(count: 150)"],
    sized: ("(\n  shape: Box(\n    size: (4, SIZE, 1),\n  ),\n)", "shape.size.1"),
    stats: &[
        "chunks",
        "joints",
        "broken_joints",
        "free_chunks",
        "islands",
        "volume",
        "fracture_ms",
    ],
    counted: ("joints", "joints"),
};
