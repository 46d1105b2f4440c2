//! What the per-frame systems put on the canvas.

use common::app::{Input, Kernel};
use common::canvas::Canvas;
use glam::{Vec3, Vec4};

use crate::schools::states;
use crate::support::{KERNELS, simulate, stat};

fn fish(canvas: &Canvas) -> Vec<Vec4> {
    let layers = canvas.layers().iter().filter(|layer| layer.name().ends_with("fish"));
    layers.flat_map(|layer| layer.instance_data()).copied().collect()
}

#[test]
fn a_fish_is_sixteen_bytes_and_is_drawn_between_its_last_two_positions() {
    let mut simulation =
        simulate("(schools: [(count: 0, fish: [(heading: (2, -3, 6))])])", Kernel::Tuned, 0);
    assert_eq!(fish(&simulation.extract(1.0).unwrap()).len(), 1);
    simulation.step(1).unwrap();
    let [drawn] = fish(&simulation.extract(0.25).unwrap())[..] else {
        panic!("one row for one fish")
    };
    let heading = Vec3::new(2.0, -3.0, 6.0) / 7.0;
    assert!(drawn.truncate().abs_diff_eq(heading * 25.0 / 60.0 / 4.0, 1e-6));
    let [x, y, z, _] = drawn.w.to_bits().to_le_bytes().map(|byte| f32::from(byte) / 127.0 - 1.0);
    assert!(drawn.w.is_normal() && Vec3::new(x, y, z).abs_diff_eq(heading, 0.004));
}

#[test]
fn every_fish_in_sight_is_drawn_most_others_are_not_and_far_ones_are_plainer() {
    let scene = "(schools: [(count: 3000, speed: 1), (count: 3000, radius: 50), (count: 50000, radius: 120, cell_size: 5)], view: (distance: 5))";
    for kernel in KERNELS {
        let mut simulation = simulate(scene, kernel, 20);
        let all = states(&simulation);
        let canvas = simulation.extract(1.0).unwrap();
        let (sight, mut drawn) = (canvas.sight(), fish(&canvas));
        drawn.sort_by(|a, b| a.x.total_cmp(&b.x));
        let in_sight: Vec<Vec3> = all
            .iter()
            .map(|fish| fish.1.0)
            .filter(|&at| sight.reaches(at - 0.7, at + 0.7))
            .collect();
        assert!(
            in_sight.len() > 1000 && drawn.len() < all.len() / 2,
            "{} {}",
            in_sight.len(),
            drawn.len()
        );
        for at in in_sight {
            let from = drawn.partition_point(|row| row.x < at.x - 1e-4);
            assert!(drawn[from..].iter().any(|row| row.truncate().abs_diff_eq(at, 1e-4)));
        }
        let mut kinds = 0;
        for layer in canvas.layers().iter().filter(|layer| layer.name().ends_with("fish")) {
            let (nearest, furthest, kind) = match layer.triangle_count() {
                1 => (87.4, f32::MAX, 1),
                2..50 => (27.4, 87.6, 2),
                _ => (0.0, 27.6, 4),
            };
            for row in layer.instance_data() {
                assert!((nearest..furthest).contains(&row.truncate().distance(sight.eye())));
                kinds |= kind;
            }
        }
        assert_eq!(kinds, 7);
    }
}

#[test]
fn hundreds_of_schools_share_a_few_layers() {
    let mut simulation =
        simulate(&format!("(schools: [{}])", "(count: 3),".repeat(300)), Kernel::Tuned, 1);
    let canvas = simulation.extract(1.0).unwrap();
    assert!(fish(&canvas).len() == 900 && canvas.layers().len() < 25);
}

#[test]
fn the_cell_view_outlines_each_occupied_cell_with_its_count() {
    for kernel in KERNELS {
        let mut simulation =
            simulate("(schools: [(count: 5000, speed: 0)], view: (distance: 200))", kernel, 1);
        let cells = stat(&simulation, "cells") as usize;
        simulation.send(Input::Key('g'));
        let canvas = simulation.extract(1.0).unwrap();
        let layer = canvas.layers().iter().find(|layer| layer.name() == "cells").unwrap();
        let (boxes, _) = layer.instance_data().as_chunks::<2>();
        assert_eq!((boxes.len(), boxes.iter().map(|cell| cell[1].x).sum()), (cells, 5000.0));
        assert!(boxes.iter().all(|cell| cell[0] % 8.0 == Vec4::ZERO && cell[0].w == 8.0));
    }
}

#[test]
fn the_camera_rides_behind_a_fish_and_outlives_it() {
    let mut simulation =
        simulate("(schools: [(count: 0, fish: [(heading: (1, 0, 0))])])", Kernel::Tuned, 60);
    simulation.send(Input::Key('c'));
    let eye = simulation.extract(1.0).unwrap().sight().eye() - Vec3::X * 25.0;
    assert!(eye.length() < 5.0 && eye.x < -3.5, "{eye}");
    simulation.world_mut().clear();
    assert!(simulation.extract(1.0).unwrap().sight().eye().x.abs() < 1e-3);
}
