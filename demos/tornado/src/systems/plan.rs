//! Puts the towers, the debris and the scene's structures on the blueprint.

use common::ecs::{Res, ResMut};
use common::random::KeyedRng;
use glam::Vec3;
use rand::RngExt;

use crate::blueprint::Blueprint;
use crate::scene::{Scene, Structure};

fn site(rng: &mut KeyedRng, spread: f32) -> Vec3 {
    Vec3::new(rng.random_range(-spread..=spread), 0.0, rng.random_range(-spread..=spread))
}

pub(crate) fn plan_towers(scene: Res<Scene>, mut blueprint: ResMut<Blueprint>) {
    let towers = scene.towers;
    for tower in 0..towers.count {
        let mut rng = KeyedRng::new(scene.seed, "towers", tower.into());
        let site = site(&mut rng, towers.spread);
        for floor in 0..rng.random_range(towers.min_floors..=towers.max_floors) {
            for (x, z) in [(1.0, -1.0), (-1.0, -1.0), (0.0, 1.0)] {
                blueprint
                    .add_point(site + Vec3::new(x, floor as f32, z) * towers.spacing, floor == 0);
            }
        }
    }
}

pub(crate) fn plan_debris(scene: Res<Scene>, mut blueprint: ResMut<Blueprint>) {
    for piece in 0..scene.debris.count {
        let mut rng = KeyedRng::new(scene.seed, "debris", piece.into());
        let site = site(&mut rng, scene.debris.spread);
        let mut uniform = |low: f32, high: f32| rng.random_range(low..high);
        let head = Vec3::new(uniform(-0.2, -0.1), uniform(0.0, 3.0), uniform(0.1, 0.2));
        let foot = Vec3::new(uniform(0.1, 0.2), uniform(0.0, 0.2), uniform(-0.2, -0.1));
        blueprint.add_point(site + head, false);
        blueprint.add_point(site + foot, rng.random_bool(scene.debris.anchored_share.into()));
    }
}

/// Runs after the bars are found, so that a structure has only those it lists.
pub(crate) fn plan_structures(scene: Res<Scene>, mut blueprint: ResMut<Blueprint>) {
    for Structure::Truss { points, anchors, bars } in &scene.structures {
        let first = blueprint.positions.len() as u32;
        points.iter().for_each(|&point| blueprint.add_point(point, false));
        anchors.iter().for_each(|&anchor| blueprint.anchored[(first + anchor) as usize] = true);
        blueprint.bars.extend(bars.iter().map(|&(a, b)| [first + a, first + b]));
    }
}
