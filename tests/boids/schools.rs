//! Whole schools.

use boids::components::{Heading, Position};
use common::app::{Kernel, Simulation};
use glam::{DVec3, Vec3};
use hecs::Entity;

use crate::Tested;
use crate::support::{KERNELS, dump, items, simulate, stat, vector};

const TWO_SCHOOLS: &str = "(
    schools: [(count: 20001, position: (-9, 3, 0)), (count: 9000, cell_size: 2.7, speed: 60, alignment: 3)],
    targets: [(position: (40, 0, 0)), (position: (-30, 9, 5))],
    obstacles: [(position: (0, 35, 0))],
)";

fn states(simulation: &Simulation<Tested>) -> Vec<(Entity, Position, Heading)> {
    let mut fish = simulation.world().query::<(Entity, &Position, &Heading)>();
    fish.iter().map(|(entity, position, heading)| (entity, *position, *heading)).collect()
}

#[test]
fn a_spawner_leaves_only_its_fish_evenly_on_a_sphere_and_heading_out() {
    let simulation = simulate(
        "(schools: [(count: 8000, position: (5, 6, 7), radius: 3, fish: [(position: (1, 2, 3))])])",
        Kernel::Tuned,
        0,
    );
    assert_eq!(simulation.world().len(), 8001);
    let dump = dump(&simulation);
    let (placed, spawned) = items(&dump["fish"]).split_last().unwrap();
    assert_eq!(vector(&placed["position"]), DVec3::new(1.0, 2.0, 3.0));
    let (mut sum, mut squares) = (DVec3::ZERO, DVec3::ZERO);
    for fish in spawned {
        let heading = vector(&fish["heading"]);
        assert!((heading.length() - 1.0).abs() < 1e-6);
        assert!(
            vector(&fish["position"]).abs_diff_eq(DVec3::new(5.0, 6.0, 7.0) + 3.0 * heading, 1e-5)
        );
        (sum, squares) = (sum + heading, squares + heading * heading);
    }
    assert!((sum / 8000.0).length() < 0.03);
    assert!((squares / 8000.0).abs_diff_eq(DVec3::splat(1.0 / 3.0), 0.015));
}

/// Flocks are chaotic, so the reference is given the tuned kernel's state before every step.
#[test]
fn every_tuned_step_agrees_with_the_reference_fish_by_fish() {
    let [mut reference, mut tuned] = KERNELS.map(|kernel| simulate(TWO_SCHOOLS, kernel, 0));
    for step in 0..150 {
        // Entities may be tagged, moved and despawned between steps.
        if step == 70 {
            for simulation in [&mut reference, &mut tuned] {
                for (entity, ..) in states(simulation) {
                    let world = simulation.world_mut();
                    match entity.id() % 50 {
                        0 => world.despawn(entity).unwrap(),
                        1 => world.get::<&mut Position>(entity).unwrap().0 += Vec3::splat(33.0),
                        2..20 => world.insert_one(entity, "tagged").unwrap(),
                        _ => {}
                    }
                }
            }
        }
        for (entity, position, heading) in states(&tuned) {
            reference.world_mut().insert(entity, (position, heading)).unwrap();
        }
        reference.step(1).unwrap();
        tuned.step(1).unwrap();
        for (expected, found) in states(&reference).into_iter().zip(states(&tuned)) {
            assert_eq!(expected.0, found.0);
            let agree = expected.1.0.abs_diff_eq(found.1.0, 1e-4)
                && expected.2.0.abs_diff_eq(found.2.0, 1e-4);
            assert!(agree, "step {step}: expected {expected:?}, found {found:?}");
        }
    }
    assert!(stat(&tuned, "fish") < 29_000.0 && stat(&tuned, "cells") > 2000.0);
}

#[test]
fn each_school_is_one_layer_drawn_between_its_last_two_positions() {
    let mut simulation = simulate(TWO_SCHOOLS, Kernel::Tuned, 5);
    let before = states(&simulation)[0].1.0;
    simulation.step(1).unwrap();
    let after = states(&simulation)[0].1.0;
    let canvas = simulation.extract(0.25).unwrap();
    let layers: Vec<_> = canvas.layers().iter().filter(|layer| layer.name() == "fish").collect();
    assert_eq!(
        layers.iter().map(|layer| layer.instance_count()).collect::<Vec<_>>(),
        [20_001, 9000]
    );
    assert!(layers[0].instance_data()[0].truncate().abs_diff_eq(before.lerp(after, 0.25), 1e-5));
}
