//! Steps worked out by hand, in both kernels.

use common::app::Kernel;
use glam::{DVec3, dvec3};
use serde_json::{Value, json};

use crate::support::{KERNELS, assert_near, dump, items, refusal, simulate, stat, vector};

/// What gravity moves a point at rest in one step: 0.01 × (1 − 0.012).
const FIRST_FALL: f64 = 0.00988;

/// A scene with only this truss.
fn scene(truss: &str, settings: &str) -> String {
    format!("(towers: (count: 0), debris: (count: 0), structures: [Truss({truss})], {settings})")
}

/// Each kernel's dump after `steps` with no wind.
fn calm(truss: &str, bars: &str, steps: u64) -> [Value; 2] {
    let scene = scene(truss, &format!("tornado: (force: 0), bars: ({bars})"));
    KERNELS.map(|kernel| dump(&simulate(&scene, kernel, steps)))
}

#[test]
fn a_free_point_falls_with_damping() {
    for dump in calm("points: [(1, 10, 2)]", "", 2) {
        let second_fall = (FIRST_FALL + 0.01) * 0.988;
        assert_near(&dump["points"][0], [1.0, 10.0 - FIRST_FALL - second_fall, 2.0], 2e-6);
    }
}

#[test]
fn a_point_bounces_off_the_ground() {
    // Step 1 ends at 0.02 and step 2 at 0, with q.y = −0.02. Step 3 rises by 0.02 − 0.01.
    for dump in calm("points: [(0, 0.025, 0)]", "damping: 0", 3) {
        assert_near(&dump["points"][0], [0.0, 0.005, 0.0], 1e-7);
    }
}

#[test]
fn a_bar_from_an_anchor_moves_only_its_free_end() {
    for (bars, anchors) in [("(0, 1)", "0"), ("(1, 0)", "0")] {
        for dump in calm(
            &format!("points: [(0, 9, 0), (2, 9, 0)], anchors: [{anchors}], bars: [{bars}]"),
            "",
            1,
        ) {
            let swung = dvec3(2.0, -FIRST_FALL, 0.0).normalize() * 2.0 + DVec3::Y * 9.0;
            assert_near(&dump["points"][0], [0.0, 9.0, 0.0], 0.0);
            assert_near(&dump["points"][1], swung, 1e-6);
        }
    }
}

#[test]
fn two_free_ends_share_the_correction() {
    // The ground stops the foot, so the bar is one fall too short, and each end moves half of it.
    for dump in calm("points: [(0, 0, 0), (0, 2, 0)], bars: [(0, 1)]", "", 1) {
        assert_near(&dump["points"][0], [0.0, -FIRST_FALL / 2.0, 0.0], 1e-6);
        assert_near(&dump["points"][1], [0.0, 2.0 - FIRST_FALL / 2.0, 0.0], 1e-6);
    }
}

#[test]
fn a_bar_between_two_anchors_moves_neither() {
    for dump in calm("points: [(0, 1, 0), (3, -1, 0)], anchors: [0, 1], bars: [(0, 1)]", "", 50) {
        assert_eq!(dump["points"], json!([[0.0, 1.0, 0.0], [3.0, -1.0, 0.0]]));
        assert_eq!(dump["anchors"], json!([0, 1]));
    }
}

#[test]
fn a_bar_of_no_length_does_nothing() {
    for dump in calm("points: [(0, 5, 0), (0, 5, 0)], bars: [(0, 1)]", "", 1) {
        items(&dump["points"])
            .iter()
            .for_each(|at| assert_near(at, [0.0, 5.0 - FIRST_FALL, 0.0], 1e-6));
    }
}

#[test]
fn an_overstretched_bar_tears_at_its_second_end_or_else_its_first() {
    // Point 1 hangs from the anchor, which stretches that bar by a whole fall. The bar to point 2
    // is level, and is hardly stretched at all.
    let points = "points: [(0, 9, 0), (0, 7, 0), (2, 7, 0)], anchors: [0]";
    for (bars, torn) in [("(0, 1)", json!([0, 3])), ("(1, 0)", json!([3, 0]))] {
        for dump in calm(&format!("{points}, bars: [{bars}, (1, 2)]"), "break_resistance: 0.005", 1)
        {
            assert_eq!(dump["bars"], json!([torn, [1, 2]]));
            assert_near(&dump["points"][3], [0.0, 7.0, 0.0], 1e-6);
        }
    }
    // Between two points that both have other bars, the second is the one.
    let truss =
        "points: [(0, 0, 0), (0, 2, 0), (2, 0, 0), (2, 2, 0)], bars: [(0, 1), (0, 2), (1, 3)]";
    for dump in calm(truss, "break_resistance: 0.005", 1) {
        assert_eq!(dump["bars"], json!([[0, 4], [0, 2], [1, 3]]));
    }
}

#[test]
fn a_points_only_bar_never_tears() {
    for dump in calm(
        "points: [(0, 9, 0), (0, 7, 0)], anchors: [0], bars: [(0, 1)]",
        "break_resistance: 0",
        20,
    ) {
        assert_eq!(dump["bars"], json!([[0, 1]]));
    }
}

/// The axis at height `y` and time `t`, and from `point` the distance and direction to it.
fn towards_axis(point: DVec3, t: f64) -> (f64, DVec3) {
    let x = 30.0 * (t / 6.0).cos() + 3.0 * (point.y / 5.0 + t / 4.0).sin();
    let offset = dvec3(x, point.y, 30.0 * (1.618 * t / 6.0).sin()) - point;
    (offset.length(), offset.normalize())
}

#[test]
fn wind_and_ground_friction_follow_the_formula() {
    let starts = [
        dvec3(20.0, 25.0, 5.0),
        dvec3(35.0, 0.0, -8.0),
        dvec3(28.0, 70.0, 3.0),
        dvec3(-40.0, 9.0, 0.0),
    ];
    let truss =
        format!("points: [{}]", starts.map(|p| format!("({}, {}, {})", p.x, p.y, p.z)).join(", "));
    let scene = scene(&truss, "tornado: (force: 0.3, up_force: 0.2, gust: (0.5, 0.5))");
    for kernel in KERNELS {
        let dump = dump(&simulate(&scene, kernel, 30));
        for (found, start) in items(&dump["points"]).iter().zip(starts) {
            let (mut p, mut q) = (start, start);
            for t in (0..30).map(|step| f64::from(step) / 50.0) {
                let (d, u) = towards_axis(p, t);
                let f = (1.0 - d / 30.0).max(0.0) * (t / 10.0) * 0.3 * 0.5;
                let wind = dvec3(-u.z, 0.2, u.x) + 9.0 * (1.0 - p.y / 50.0).clamp(0.0, 1.0) * u;
                (p, q) = (p + (p - q - DVec3::Y * 0.01 + f * wind) * 0.988, p);
                if p.y < 0.0 {
                    (p, q) = (p.with_y(0.0), q.lerp(p, 0.4).with_y(-q.y));
                }
            }
            assert_near(found, p, 1e-3);
        }
    }
}

#[test]
fn particles_circle_the_axis_and_climb() {
    let scene = scene("", "");
    let [before, after] = [40, 41].map(|steps| dump(&simulate(&scene, KERNELS[1], steps)));
    let mut orbits = Vec::new();
    for (from, to) in items(&before["particles"]).iter().zip(items(&after["particles"])) {
        let (from, to) = (vector(from), vector(to));
        let (velocity, (d, u)) = ((to - from) * 50.0, towards_axis(from, 0.8));
        assert!((velocity.dot(dvec3(-u.z, 0.0, u.x)) - 37.0).abs() < 0.01);
        assert!((velocity.y - 6.0).abs() < 0.01 || (to.y == 0.0 && from.y > 49.8));
        // pull = d − 30 r y/50 + 2, solved for r.
        orbits.extend((from.y > 5.0).then(|| (d + 2.0 - velocity.dot(u)) / (30.0 * from.y / 50.0)));
    }
    assert!(orbits.iter().all(|r| (-0.01..1.01).contains(r)));
    assert!((orbits.iter().sum::<f64>() / orbits.len() as f64 - 0.5).abs() < 0.05);
}

#[test]
fn a_hub_with_thousands_of_bars_is_held_by_them() {
    // With 5,000, the spokes reach into a second tile. The reference takes bars as they are
    // listed, which is only stable if that is not in turn round the rim.
    for (kernel, count, stride) in
        [(Kernel::Tuned, 1000, 1), (Kernel::Tuned, 5000, 1), (Kernel::Reference, 5000, 1909)]
    {
        let angles =
            (0..count).map(|n| f64::from(n * stride) * std::f64::consts::TAU / f64::from(count));
        let rim: String = angles
            .map(|angle| format!("({}, 20, {}),", 3.0 * angle.cos(), 3.0 * angle.sin()))
            .collect();
        let bars: String = (1..=count).map(|n| format!("(0, {n}),")).collect();
        let anchors: String = (1..=count).map(|n| format!("{n},")).collect();
        let truss = format!("points: [(0, 16, 0), {rim}], anchors: [{anchors}], bars: [{bars}]");
        let mut simulation = simulate(&scene(&truss, "tornado: (force: 0)"), kernel, 0);
        // It hangs from a cone of spokes, and each step they undo its fall.
        for _ in 0..10 {
            simulation.step(37).unwrap();
            assert_near(&dump(&simulation)["points"][0], [0.0, 16.0, 0.0], FIRST_FALL);
        }
        assert_eq!(stat(&simulation, "breaks"), 0.0);
    }
}

#[test]
fn a_faulty_truss_is_refused_at_the_faulty_item() {
    let cases = [
        ("points: [(0, 0, 0)], anchors: [0, 3]", "structures.0.anchors.1: there is no point 3"),
        ("points: [(0, 0, 0)], bars: [(0, 1)]", "structures.0.bars.0.1: there is no point 1"),
        (
            "points: [(0, 0, 0)], bars: [(0, 0)]",
            "structures.0.bars.0: this bar joins point 0 to itself",
        ),
        ("points: [(0, NaN, 0)]", "structures.0.points.0.1: must be from"),
    ];
    for (truss, message) in cases {
        let found = refusal(&scene(truss, ""));
        assert!(found.starts_with("test:1:") && found.contains(message), "{found}");
    }
}
