//! The wall fracture demo: its cutter and model here, and its program through the shared tests.

mod assets;
mod budget;
mod cutting;
mod exports;
mod hands;
mod laws;
mod looks;
mod model;
mod panel;
mod parts;
mod places;
mod prefabs;
#[allow(dead_code)]
#[path = "../fracture/shapes.rs"]
mod shapes;
mod structures;
mod studio;
#[path = "../support/mod.rs"]
mod support;
mod threads;
mod weapons;

const PROGRAM: &str = env!("CARGO_BIN_EXE_wall_fracture");
type Tested = wall_fracture::WallDemo;
const SAMPLE: support::Sample = support::Sample {
    busy: &["--steps=130"],
    light: &["--set=sites=Uniform(count: 150)"],
    sized: ("(\n  shape: Box(\n    size: (4, SIZE, 1),\n  ),\n)", "shape.size.1"),
    counts: &["sites.count"],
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
    live: &[
        ("shots", "[(step: 25), (step: 2)]"),
        ("lasers", "[(step: 1, at: (-4, 1, 0), to: (-4, 4, 0), steps: 9)]"),
        ("explosions", "[(step: 3, position: (4, 2, 0))]"),
        ("drags", "[(step: 1, from: (-2, 4, 0))]"),
        ("wind", "(velocity: (0, 0, -90), step: 1, ramp: 0.1)"),
        ("tornadoes", "[(path: [(3, 0, 3)], ramp: 0)]"),
        ("budget", "(awake_pieces: 1, smallest_piece: 0.01, solver_work: 5000)"),
    ],
    live_looks: &[("view", "Joints")],
    picked: (
        "(shape: Box(size: (2, 2, 4)), sites: Points([(0, 1, -1), (0, 1, 1)]))",
        [0.0, 1.0, 0.0],
        "number: 1",
    ),
};
