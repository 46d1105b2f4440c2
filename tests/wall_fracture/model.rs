//! Standing, breaking and falling.

use common::app::{Input, Kernel, Ray};
use glam::{DVec3, Vec3};
use serde_json::Value;

use crate::support::display::Display;
use crate::support::{KERNELS, assert_near, dump, items, simulate, stat, vector};

/// Of one cubic metre, in newtons.
const CUBE_WEIGHT: f64 = 2400.0 * 9.81;

/// Three cubes, one on another, from `base` up.
fn column(base: f64, rest: &str) -> String {
    let sites = [0.5, 1.5, 2.5].map(|y| format!("(0, {}, 0)", base + y)).join(", ");
    format!(
        "(shape: Box(size: (1, 3, 1), position: (0, {base}, 0)), sites: Points([{sites}]), {rest})"
    )
}

fn broken(dump: &Value) -> Vec<bool> {
    items(&dump["joints"]).iter().map(|joint| joint["broken"] == true).collect()
}

#[test]
fn each_joint_of_a_column_carries_the_weight_above_it() {
    // rapier's joints are slightly soft, and what they give is lost when the chunks are put back.
    for (kernel, tolerance) in [(Kernel::Tuned, 1e-6), (Kernel::Reference, 0.1)] {
        let dump = dump(&simulate(&column(0.0, ""), kernel, 120));
        for (joint, cubes_above) in items(&dump["joints"]).iter().zip([2.0, 1.0]) {
            assert_near(
                &joint["force"],
                DVec3::Y * cubes_above * CUBE_WEIGHT,
                tolerance * CUBE_WEIGHT,
            );
        }
    }
}

#[test]
fn the_joints_of_a_standing_wall_balance_each_chunks_weight() {
    let dump = dump(&simulate("()", Kernel::Tuned, 1));
    let chunks = items(&dump["chunks"]);
    let mut net: Vec<DVec3> =
        chunks.iter().map(|chunk| DVec3::NEG_Y * 9.81 * chunk["mass"].as_f64().unwrap()).collect();
    for joint in items(&dump["joints"]) {
        net[joint["a"].as_u64().unwrap() as usize] -= vector(&joint["force"]);
        net[joint["b"].as_u64().unwrap() as usize] += vector(&joint["force"]);
    }
    let mean_weight = 25.0 * CUBE_WEIGHT / 450.0;
    let mut held_up = chunks.iter().zip(net).filter(|(chunk, _)| chunk["anchor"] == false);
    assert!(held_up.all(|(_, net)| net.length() < 0.01 * mean_weight));
}

#[test]
fn a_hanging_column_breaks_at_the_top_when_its_weight_passes_the_strength() {
    for (margin, expected) in [(1.2, [false, false]), (0.8, [false, true])] {
        let rest =
            format!("anchors: [Top], material: (tensile_strength: {})", margin * 2.0 * CUBE_WEIGHT);
        assert_eq!(broken(&dump(&simulate(&column(20.0, &rest), Kernel::Tuned, 30))), expected);
    }
}

#[test]
fn a_cantilever_breaks_at_the_root_when_bending_passes_the_strength() {
    // Three cubes hang from the first. M = 3 W × 1.5 m, and the section modulus is 1/6 m³.
    let root_stress = 3.0 * CUBE_WEIGHT * 1.5 * 6.0;
    for (margin, expected) in [(1.05, [false; 3]), (0.95, [true, false, false])] {
        let scene = format!(
            "(shape: Box(size: (4, 1, 1), position: (0, 20, 0)), anchors: [Left],
              sites: Points([(-1.5, 20.5, 0), (-0.5, 20.5, 0), (0.5, 20.5, 0), (1.5, 20.5, 0)]),
              material: (tensile_strength: {}))",
            margin * root_stress
        );
        assert_eq!(broken(&dump(&simulate(&scene, Kernel::Tuned, 30))), expected);
    }
}

#[test]
fn the_untouched_wall_neither_moves_nor_breaks_in_a_minute() {
    for kernel in KERNELS {
        let mut simulation = simulate("()", kernel, 0);
        let start = dump(&simulation);
        simulation.step(3600).unwrap();
        assert_eq!(dump(&simulation)["chunks"], start["chunks"], "{kernel:?}");
        assert_eq!((stat(&simulation, "broken_joints"), stat(&simulation, "islands")), (0.0, 1.0));
    }
}

#[test]
fn a_shot_goes_through_and_makes_a_hole_and_the_rest_stands() {
    for (kernel, seed) in
        (1..=8).map(|seed| (Kernel::Tuned, seed)).chain(KERNELS.map(|kernel| (kernel, 1234)))
    {
        let mut simulation = simulate(&format!("(seed: {seed}, shots: [()])"), kernel, 0);
        let start = dump(&simulation);
        simulation.step(300).unwrap();
        let end = dump(&simulation);
        for (before, after) in items(&start["chunks"]).iter().zip(items(&end["chunks"])) {
            let (from, to) = (vector(&before["position"]), vector(&after["position"]));
            let off_target = (from - DVec3::Y * 2.4).truncate().length();
            assert!(
                off_target > 0.35 || (after["free"] == true && from.distance(to) > 0.5),
                "{kernel:?} {seed}: {after}"
            );
            assert!(off_target < 2.5 || after["free"] == false, "{kernel:?} {seed}: {after}");
            assert!(after["free"] == true || from == to);
            assert!(to.y > 0.0);
        }
        assert!(vector(&end["balls"][0]["position"]).z < -1.0, "{kernel:?} {seed}");
    }
}

#[test]
fn a_slow_ball_breaks_nothing_and_a_very_fast_one_is_not_missed() {
    let shot = |speed| {
        simulate(
            &format!("(shots: [(step: 0, from: (0, 2.5, 1), velocity: (0, 0, -{speed}))])"),
            Kernel::Tuned,
            60,
        )
    };
    let slow = shot(3);
    assert_eq!(stat(&slow, "broken_joints"), 0.0);
    assert!(vector(&dump(&slow)["balls"][0]["position"]).z > 0.5);

    let fast = shot(1000);
    assert!(stat(&fast, "free_chunks") > 10.0);
    let ball = &dump(&fast)["balls"][0];
    assert!(
        vector(&ball["position"]).z < -10.0 && vector(&ball["velocity"]).length() < 990.0,
        "{ball}"
    );
}

#[test]
fn the_smallest_ball_does_not_slip_between_two_large_chunks() {
    let scene = "(sites: Points([(-2.5, 2.5, 0), (2.5, 2.5, 0)]), shots: [(step: 0, radius: 0.005, mass: 0.01)])";
    for kernel in KERNELS {
        assert!(vector(&dump(&simulate(scene, kernel, 30))["balls"][0]["position"]).z > -0.25);
    }
}

#[test]
fn a_wall_with_no_anchors_stands_on_the_ground_unbroken() {
    for kernel in KERNELS {
        let simulation = simulate("(anchors: [])", kernel, 60);
        assert_eq!(
            (stat(&simulation, "broken_joints"), stat(&simulation, "free_chunks")),
            (0.0, 450.0),
            "{kernel:?}"
        );
    }
}

#[test]
fn only_the_newest_two_hundred_balls_are_kept() {
    let shots: String = (0..205)
        .map(|n| format!("(step: {}, from: ({n}, 9, 50), velocity: (0, 0, 0)),", n / 50))
        .collect();
    let dump = dump(&simulate(&column(0.0, &format!("shots: [{shots}]")), Kernel::Tuned, 8));
    assert!(
        items(&dump["balls"])
            .iter()
            .map(|ball| vector(&ball["position"]).x)
            .eq((5..205).map(f64::from))
    );
}

#[test]
fn a_piece_cut_off_from_the_anchors_falls_freely_to_the_ground() {
    for kernel in KERNELS {
        let mut simulation = simulate(&column(6.0, "anchors: [Top]"), kernel, 5);
        let start = dump(&simulation);
        // Through the top cube, which is the anchor.
        simulation
            .send(Input::Hold(Ray { origin: Vec3::new(0.0, 8.5, 9.0), direction: Vec3::NEG_Z }));
        simulation.step(1).unwrap();
        simulation.send(Input::Release);
        simulation.step(59).unwrap();

        let falling = dump(&simulation);
        assert_eq!(broken(&falling), [false, true], "{kernel:?}");
        assert_eq!((stat(&simulation, "free_chunks"), stat(&simulation, "islands")), (2.0, 1.0));
        // ½ g t² after a second, give or take a step.
        for (chunk, start) in [(0, 6.5), (1, 7.5)] {
            assert_near(&falling["chunks"][chunk]["position"], [0.0, start - 4.905, 0.0], 0.2);
        }
        assert_near(&falling["joints"][0]["force"], DVec3::ZERO, 0.01 * CUBE_WEIGHT);
        assert_eq!(falling["chunks"][2], start["chunks"][2]);

        simulation.step(240).unwrap();
        assert!(
            (vector(&dump(&simulation)["chunks"][0]["position"]).y - 0.5).abs() < 0.02,
            "{kernel:?}"
        );
    }
}

#[test]
fn breaking_a_free_slab_keeps_its_momentum_and_adds_no_energy() {
    let scene = "(shape: Box(size: (4, 3, 0.4), position: (0, 100, 0)), sites: Uniform(count: 80), anchors: [],
                  shots: [(step: 0, from: (0.5, 101.5, 2))])";
    let mut simulation = simulate(scene, Kernel::Tuned, 40);
    let before = dump(&simulation);
    simulation.step(10).unwrap();
    let after = dump(&simulation);
    assert!(stat(&simulation, "broken_joints") > 20.0);

    // Gravity does not act along z.
    let ball = vector(&after["balls"][0]["velocity"]).z;
    let (mut momentum, mut energy) = (400.0 * ball, 200.0 * ball * ball);
    for (from, to) in items(&before["chunks"]).iter().zip(items(&after["chunks"])) {
        let (mass, speed) = (
            to["mass"].as_f64().unwrap(),
            (vector(&to["position"]) - vector(&from["position"])).z * 6.0,
        );
        (momentum, energy) = (momentum + mass * speed, energy + mass * speed * speed / 2.0);
    }
    assert!((momentum / (400.0 * -60.0) - 1.0).abs() < 0.01, "{momentum}");
    assert!(energy < 200.0 * 60.0 * 60.0);
}

#[test]
fn in_the_window_a_click_shoots_a_hold_cuts_and_c_shows_the_islands() {
    let Some(display) = Display::start() else { return };
    assert!(display.play("key c").difference(&display.watch("0")) > 0.1);
    // Both end before the scene's own shot.
    let steps = "key n ".repeat(25);
    for script in [format!("click 1 {steps}"), format!("mousedown 1 sleep 8 {steps} mouseup 1")] {
        let report = display.play(&script).report;
        assert_eq!(report["steps"], 25);
        assert!(report["stats"]["broken_joints"].as_u64().unwrap() > 0, "{script}");
    }
}
