//! Walls, hunters, and what the player does.

use common::app::{Input, Kernel, Ray, Simulation};
use glam::Vec3;

use crate::Tested;
use crate::schools::states;
use crate::support::{KERNELS, dump, items, simulate, stat};

/// Where the things of a layer are drawn.
fn drawn(simulation: &mut Simulation<Tested>, name: &str) -> Vec<Vec3> {
    let canvas = simulation.extract(1.0).unwrap();
    let layers = canvas.layers().iter().filter(|layer| layer.name() == name);
    layers
        .flat_map(|layer| layer.instance_data().iter().step_by(2).map(|row| row.truncate()))
        .collect()
}

#[test]
fn no_fish_or_hunter_leaves_the_bounds_though_the_target_is_outside() {
    let scene =
        "(schools: [(count: 3000)], targets: [(position: (300, -300, 0))], obstacles: [(hunt: ())],
        bounds: (min: (-60, -60, -60), max: (60, 60, 60)), floor: -30)";
    let mut simulation = simulate(scene, Kernel::Tuned, 0);
    let mut lowest = 0.0_f32;
    for _ in 0..900 {
        simulation.step(1).unwrap();
        let fish = states(&simulation).into_iter().map(|fish| fish.1.0);
        for at in fish.chain(drawn(&mut simulation, "shark")) {
            assert!(at.abs().max_element() <= 60.0 && at.y >= -30.0, "{at}");
            lowest = lowest.min(at.y);
        }
    }
    assert!(lowest < -20.0, "the floor was never neared");
}

#[test]
fn a_hunter_turns_round_within_its_limits_and_runs_down_a_fish() {
    let scene = "(schools: [(count: 0, speed: 2, aversion: 0, fish: [(position: (0, 20, -200))])],
        obstacles: [(hunt: (speed: 30, turn_rate: 1.2))])";
    let mut simulation = simulate(scene, Kernel::Tuned, 0);
    let (mut at, mut stride, mut nearest) = (Vec3::ZERO, Vec3::Z, f32::MAX);
    for _ in 0..700 {
        simulation.step(1).unwrap();
        let next = drawn(&mut simulation, "shark")[0];
        assert!((next.distance(at) - 0.5).abs() < 1e-3 && stride.angle_between(next - at) < 0.021);
        (at, stride) = (next, next - at);
        nearest = nearest.min(at.distance(states(&simulation)[0].1.0));
    }
    assert!(nearest < 2.0, "{nearest}");
}

#[test]
fn a_held_lure_draws_a_fish_and_a_scare_drives_it_off_until_let_go() {
    let hold = Input::Hold(Ray { origin: Vec3::new(10.0, 0.0, 100.0), direction: Vec3::NEG_Z });
    for kernel in KERNELS {
        let mut simulation = simulate("(schools: [(count: 0, speed: 0, fish: [()])])", kernel, 0);
        let mut turn_after = |inputs: &[Input]| {
            inputs.iter().for_each(|&input| simulation.send(input));
            simulation.step(2).unwrap();
            let before = states(&simulation)[0].2.0;
            simulation.step(1).unwrap();
            ((states(&simulation)[0].2.0 - before).x, drawn(&mut simulation, "glow"))
        };
        let (turn, glows) = turn_after(&[hold]);
        assert!(turn > 0.01 && glows == [Vec3::X * 10.0]);
        assert!(turn_after(&[Input::Key('s')]).0 < -0.1);
        let (turn, glows) = turn_after(&[Input::Release]);
        assert!(turn.abs() < 1e-6 && glows.is_empty());
    }
}

#[test]
fn schools_come_and_go_by_key_and_leave_the_others_as_they_were() {
    const SCENE: &str =
        "(schools: [(count: 700), (count: 300, neighbourhood: Radius(3))], targets: [()])";
    for kernel in KERNELS {
        let mut simulation = simulate(SCENE, kernel, 5);
        let mut fish_after = |keys: &str| {
            keys.chars().for_each(|key| simulation.send(Input::Key(key)));
            simulation.step(5).unwrap();
            simulation.extract(0.5).unwrap();
            (stat(&simulation, "fish"), dump(&simulation))
        };
        let (count, state) = fish_after("aa");
        assert_eq!((count, &items(&state["fish"])[2399]["school"]), (2400.0, &3.into()));
        assert_eq!(fish_after("xaxax").0, 1700.0);
        assert_eq!(fish_after("x"), (1000.0, dump(&simulate(SCENE, kernel, 20))));
        assert_eq!(fish_after("xxx").0, 0.0);
        assert_eq!(fish_after("a").0, 700.0);
    }
}
