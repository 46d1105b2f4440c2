//! Whole towns.

use std::collections::HashSet;

use common::app::Kernel;
use glam::DVec3;
use serde_json::Value;

use crate::support::{KERNELS, dump, items, program, simulate, stat, vector};

/// Large enough for several tiles, with bars between them.
const BOROUGH: &str = "towers: (count: 250, spread: 120), debris: (count: 4000, spread: 140)";

fn points(dump: &Value) -> Vec<DVec3> {
    items(&dump["points"]).iter().map(vector).collect()
}

fn bars(dump: &Value) -> Vec<[usize; 2]> {
    serde_json::from_value(dump["bars"].clone()).unwrap()
}

#[test]
fn the_grid_finds_the_bars_that_all_pairs_would_in_the_same_order() {
    for kernel in KERNELS {
        let dump = dump(&simulate("(seed: 3, bars: (min_length: 1, max_length: 4.3))", kernel, 0));
        let points: Vec<glam::Vec3> = serde_json::from_value(dump["points"].clone()).unwrap();
        let pairs = (0..points.len()).flat_map(|a| (a + 1..points.len()).map(move |b| [a, b]));
        let joined = |&[a, b]: &[usize; 2]| {
            points[a].distance(points[b]) > 1.0 && points[a].distance(points[b]) < 4.3
        };
        let expected: Vec<_> = pairs.filter(joined).collect();
        assert!(expected.len() > 3000);
        assert_eq!(bars(&dump), expected);
    }
}

#[test]
fn a_tower_is_three_points_a_floor_and_anchored_at_the_ground() {
    let scene = "(towers: (count: 1, min_floors: 2, max_floors: 2, spread: 0, spacing: 3), debris: (count: 0))";
    let dump = dump(&simulate(scene, Kernel::Tuned, 0));
    let floor = |y| [(3.0, y, -3.0), (-3.0, y, -3.0), (0.0, y, 3.0)].map(DVec3::from);
    assert_eq!(points(&dump), [floor(0.0), floor(3.0)].concat());
    assert_eq!(dump["anchors"], serde_json::json!([0, 1, 2]));
}

#[test]
fn both_kernels_start_from_the_same_town() {
    let [reference, tuned] =
        KERNELS.map(|kernel| simulate(&format!("({BOROUGH})"), kernel, 0).state_hash().unwrap());
    assert_eq!(reference, tuned);
}

#[test]
fn nothing_tears_in_a_minute_without_wind() {
    for town in ["seed: 1234", "seed: 1", "seed: 2", BOROUGH] {
        let simulation = simulate(&format!("({town}, tornado: (force: 0))"), Kernel::Tuned, 3000);
        assert_eq!(stat(&simulation, "breaks"), 0.0, "{town}");
    }
}

#[test]
fn a_storm_tears_bars_loose_but_loses_none_and_moves_no_anchor() {
    let scene = format!("({BOROUGH}, tornado: (reach: 150, force: 0.06))");
    for kernel in KERNELS {
        let mut simulation = simulate(&scene, kernel, 0);
        let start = dump(&simulation);
        simulation.step(400).unwrap();
        let end = dump(&simulation);
        let (before, after) = (points(&start), points(&end));

        assert!(stat(&simulation, "breaks") > 5000.0);
        assert_eq!((after.len() - before.len()) as f64, stat(&simulation, "breaks"));
        assert_eq!(end["anchors"], start["anchors"]);
        let mut anchors =
            items(&end["anchors"]).iter().map(|index| index.as_u64().unwrap() as usize);
        assert!(anchors.all(|anchor| before[anchor] == after[anchor]));

        // A torn point belongs to exactly one bar, and a bar that is loose at both ends has
        // exactly its old length.
        let mut bars_at = vec![0; after.len()];
        bars(&end).iter().flatten().for_each(|&point| bars_at[point] += 1);
        assert!(bars_at[before.len()..].iter().all(|&count| count == 1));
        assert_eq!(bars(&start).len(), bars(&end).len());
        let loose = bars(&start)
            .into_iter()
            .zip(bars(&end))
            .filter(|(_, ends)| ends.iter().all(|&end| end >= before.len()));
        let errors: Vec<f64> = loose
            .map(|([a, b], [c, d])| before[a].distance(before[b]) - after[c].distance(after[d]))
            .collect();
        assert!(errors.len() > 100 && errors.iter().all(|error| error.abs() < 1e-3));
    }
}

#[test]
fn the_kernels_tear_alike_within_the_spread_between_seeds() {
    let tears = |kernel, seed: u32| {
        let mut simulation = simulate(&format!("(seed: {seed})"), kernel, 0);
        [500, 1000, 1500].map(|steps| {
            simulation.step(steps).unwrap();
            stat(&simulation, "breaks")
        })
    };
    let [reference, tuned] = KERNELS.map(|kernel| [1, 2, 3, 4].map(|seed| tears(kernel, seed)));
    for moment in 0..3 {
        let [reference, tuned] = [reference, tuned].map(|runs| runs.map(|run| run[moment]));
        let spread = reference.into_iter().fold(0.0, f64::max)
            - reference.into_iter().fold(f64::MAX, f64::min);
        let gap = (reference.iter().sum::<f64>() - tuned.iter().sum::<f64>()).abs() / 4.0;
        assert!(gap < spread, "reference {reference:?}, tuned {tuned:?}");
    }
}

#[test]
fn all_bars_are_one_layer_drawn_between_their_last_two_positions() {
    let scene = "(towers: (count: 0), debris: (count: 0), structures: [Truss(points: [(30, 9, 0), (32, 9, 0), (34, 9, 0)], bars: [(0, 1), (1, 2)])])";
    let mut simulation = simulate(scene, Kernel::Tuned, 1);
    let canvas = simulation.extract(0.5).unwrap();
    let layers: Vec<_> = canvas.layers().iter().filter(|layer| layer.name() == "bars").collect();
    assert_eq!((layers.len(), layers[0].instance_count()), (1, 2));
    assert!(layers[0].instance_data().iter().all(|end| (end.y - (9.0 - 0.00494)).abs() < 1e-5));
}

#[test]
fn culling_drops_some_bars_but_none_in_view() {
    let scene = "(towers: (count: 3000, spread: 1200), debris: (count: 0), tornado: (reach: 200, force: 0.1))";
    let mut simulation = simulate(scene, Kernel::Tuned, 300);
    let state = dump(&simulation);
    let (at, all) = (points(&state), bars(&state));
    let canvas = simulation.extract(1.0).unwrap();
    let layer = canvas.layers().iter().find(|layer| layer.name() == "bars").unwrap();
    let key = |point: glam::Vec3| point.to_array().map(f32::to_bits);
    let drawn: HashSet<_> = layer
        .instance_data()
        .chunks(2)
        .map(|ends| [ends[0], ends[1]].map(|end| key(end.truncate())))
        .collect();
    assert!(layer.instance_count() < all.len() * 9 / 10);

    // The picture is 50° high, at 16:9.
    let (framing, half_height) = (canvas.framing, 25.0_f64.to_radians().tan());
    let back = DVec3::new(0.0, framing.pitch.sin().into(), framing.pitch.cos().into());
    let eye = framing.focus.as_dvec3() + back * f64::from(framing.distance);
    let in_view = |point: DVec3| {
        let reach = (eye - point).dot(back) * half_height;
        (point - eye).x.abs() < reach * 16.0 / 9.0
            && (point - eye).dot(back.cross(DVec3::X)).abs() < reach
    };
    let seen: Vec<_> = all.iter().filter(|ends| ends.iter().any(|&end| in_view(at[end]))).collect();
    assert!(seen.len() > 10_000);
    assert!(seen.iter().all(|ends| drawn.contains(&ends.map(|end| key(at[end].as_vec3())))));
}

#[test]
fn nothing_becomes_nan_in_thirty_minutes() {
    for kernel in KERNELS {
        let scene = "(towers: (count: 8, spread: 25), debris: (count: 100, spread: 30), funnel: (particles: 100))";
        // The dump refuses a number that is not finite.
        let far = points(&dump(&simulate(scene, kernel, 90_000)))
            .into_iter()
            .map(DVec3::length)
            .fold(0.0, f64::max);
        assert!(far < 1000.0, "{far}");
    }
}

#[test]
fn thousands_of_towers_in_one_spot_are_refused_with_the_way_to_raise_the_limit() {
    for towers in [
        "count: 20000, spread: 1",
        "count: 600, spread: 1",
        "count: 5000, spread: 0, spacing: 0.01",
    ] {
        let output =
            program(&["--headless", "--set", &format!("towers=({towers})")]).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1));
        assert!(
            message.contains("more than 20000000 bars")
                && message.contains("--set bars.max_count="),
            "{message}"
        );
    }
}

#[test]
fn towers_and_debris_share_one_limit_on_points() {
    let message = crate::support::refusal("(towers: (count: 1500000), debris: (count: 25000000))");
    assert!(message.contains("up to 99500000 points"), "{message}");
}
