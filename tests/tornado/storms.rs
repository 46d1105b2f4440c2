//! Paths, several tornadoes, and steering.

use common::app::{Input, Kernel, Ray, Simulation};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Tested;
use crate::support::display::Display;
use crate::support::{KERNELS, assert_near, dump, refusal, simulate, vector};

const NO_TOWN: &str = "towers: (count: 0), debris: (count: 0), funnel: (particles: 0)";

/// The camera follows the storm that the player took last.
fn followed(simulation: &mut Simulation<Tested>) -> Vec2 {
    simulation.extract(1.0).unwrap().framing.focus.xz()
}

fn point_at(x: f32, z: f32) -> Input {
    Input::Hold(Ray { origin: Vec3::new(x - 6.0, 8.0, z), direction: Vec3::new(0.6, -0.8, 0.0) })
}

#[test]
fn a_storm_goes_round_its_path_at_its_speed() {
    // A 3-4-5 triangle: one lap of 120 m takes 12 s.
    let storm = "(position: (100, 0, 0), path: [(0, 0, 0), (30, 0, 0), (30, 9, 0), (30, 0, 40)], speed: 10)";
    let mut simulation = simulate(&format!("({NO_TOWN}, storms: [{storm}])"), Kernel::Tuned, 1);
    for (steps, x, z) in
        [(100, 120.0, 0.0), (150, 130.0, 20.0), (225, 115.0, 20.0), (175, 110.0, 0.0)]
    {
        simulation.step(steps).unwrap();
        assert!(followed(&mut simulation).abs_diff_eq(Vec2::new(x, z), 1e-3), "{x}, {z}");
    }
}

#[test]
fn winds_add_up_and_each_storm_blows_only_where_it_is() {
    let moved = |storms: &str, kernel| {
        let truss = "Truss(points: [(10, 40, 0), (510, 40, 0)])";
        dump(&simulate(
            &format!("({NO_TOWN}, storms: [{storms}], structures: [{truss}])"),
            kernel,
            60,
        ))["points"]
            .take()
    };
    for kernel in KERNELS {
        let (here, there) = ("(path: [(0, 0, 0)])", "(path: [(500, 0, 0)])");
        let [one, twins, double, apart] = [
            here,
            &format!("{here}, {here}"),
            "(path: [(0, 0, 0)], strength: 2)",
            &format!("{here}, {there}"),
        ]
        .map(|storms| moved(storms, kernel));
        assert_near(&twins[0], vector(&double[0]), 1e-4);
        assert!(vector(&twins[0]).distance(vector(&one[0])) > 0.1);
        assert_eq!(apart[0], one[0]);
        assert!(vector(&one[1]).z == 0.0 && vector(&apart[1]).z.abs() > 0.1);
    }
}

#[test]
fn a_hold_drags_the_nearest_storm_which_stays_where_it_is_left() {
    let storms = "(path: [(0, 0, 0)]), (path: [(200, 0, 0)])";
    let mut simulation = simulate(&format!("({NO_TOWN}, storms: [{storms}])"), Kernel::Tuned, 1);
    simulation.send(point_at(200.0, 45.0));
    simulation.step(50).unwrap();
    assert!(followed(&mut simulation).abs_diff_eq(Vec2::new(200.0, 30.0), 1e-3), "30 m a second");

    // Still the same hold, so the other storm is not taken, near as it is.
    simulation.send(point_at(20.0, 30.0));
    simulation.step(400).unwrap();
    simulation.send(Input::Release);
    simulation.step(100).unwrap();
    assert!(followed(&mut simulation).abs_diff_eq(Vec2::new(20.0, 30.0), 1e-3));
}

#[test]
fn unusable_storms_are_refused_by_field() {
    assert!(refusal("(storms: [])").contains("storms: needs from 1"));
    assert!(refusal("(storms: [(path: [(0, 0, NaN)])])").contains("storms.0.path.0.2: must be"));
    assert!(
        refusal("(towers: (min_floors: 20))")
            .contains("towers: min_floors is 20, which is more than max_floors, 11")
    );
}

#[test]
fn in_the_window_a_hold_steers_and_c_shows_the_strain() {
    let Some(display) = Display::start() else { return };
    let steps = "key n ".repeat(20);
    let plain = display.play(&steps);
    assert!(display.play(&format!("key c {steps}")).difference(&plain) > 0.005);
    let steered = display.play(&format!("mousemove 900 600 mousedown 1 sleep 8 {steps} mouseup 1"));
    assert_eq!(steered.report["steps"], plain.report["steps"]);
    assert_ne!(steered.report["state_hash"], plain.report["state_hash"]);
}
