//! The tornado demo: its model here, and its program through the shared tests.

mod collide;
mod elastic;
#[cfg(target_os = "linux")]
mod framebuffers;
mod funnel;
mod model;
mod scale_factors;
mod skins;
mod sleep;
mod storms;
mod structures;
#[path = "../support/mod.rs"]
mod support;
mod town;
mod truss;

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
    counts: &["towers.count", "towers.max_floors", "debris.count", "funnel.particles"],
    stats: &[
        "points",
        "bars",
        "awake_bars",
        "breaks",
        "particles",
        "structure_bars",
        "structure_breaks",
    ],
    counted: ("bars", "bars"),
    live: &[
        ("tornado.reach", "90"),
        ("tornado.force", "0.5"),
        ("tornado.height", "9"),
        ("tornado.up_force", "0.2"),
        ("tornado.inward_force", "3"),
        ("tornado.gust", "(0, 2)"),
        ("bars.damping", "0.1"),
        ("bars.friction", "0.9"),
        ("bars.iterations", "3"),
        ("bars.gravity", "9"),
        ("storms.0.path", "[(0, 0, 0), (9, 0, 0)]"),
        ("storms.0.speed", "20"),
        ("storms.0.strength", "2"),
        ("funnel.spin_rate", "5"),
        ("funnel.upward_speed", "1"),
    ],
    live_looks: &[("view.strain", "true"), ("view.detail", "1")],
    picked: (
        "(towers: (count: 0), debris: (count: 0), funnel: (particles: 0), structures: [Truss(
            points: [(0, 0, 0), (0, 4, 0), (0, 0, 5), (0, 3, 5)], bars: [(0, 1), (2, 3)])])",
        [0.1, 2.0, 0.0],
        "rest_length: 3.000",
    ),
};
