//! Puts the towers and the debris on the blueprint.

use common::app::check_room;
use common::ecs::{Res, ResMut};
use common::random::KeyedRng;
use common::scene::Invalid;
use common::simd::SimdLevel;
use glam::Vec3;
use rand::RngExt;
use simulation_basics::Progress;

use crate::blueprint::{Blueprint, Lattice};
use crate::rehearsal::Rehearsal;
use crate::scene::{Scene, Towers};
use crate::systems::find_bars::pairs;

/// About what a point takes at the most, until its bars are counted.
const POINT_BYTES: u64 = 150;

/// A floor's corners, from the foot of its tower.
fn floor(number: u32, towers: &Towers) -> [Vec3; 3] {
    let corners = [(1.0, -1.0), (-1.0, -1.0), (0.0, 1.0)];
    corners.map(|(x, z)| Vec3::new(x, number as f32, z) * towers.spacing)
}

fn site(rng: &mut KeyedRng, spread: f32) -> Vec3 {
    Vec3::new(rng.random_range(-spread..=spread), 0.0, rng.random_range(-spread..=spread))
}

pub(crate) fn plan_towers(
    scene: Res<Scene>,
    mut blueprint: ResMut<Blueprint>,
) -> Result<(), Invalid> {
    let towers = scene.towers;
    let floors = u64::from(towers.count) * u64::from(towers.min_floors + towers.max_floors) / 2;
    check_room("towers", 3 * floors * POINT_BYTES)?;
    for tower in 0..towers.count {
        let mut rng = KeyedRng::new(scene.seed, "towers", tower.into());
        let site = site(&mut rng, towers.spread);
        for number in 0..rng.random_range(towers.min_floors..=towers.max_floors) {
            for corner in floor(number, &towers) {
                blueprint.add_point(site + corner, number == 0);
            }
        }
    }
    Ok(())
}

pub(crate) fn plan_debris(
    scene: Res<Scene>,
    mut blueprint: ResMut<Blueprint>,
) -> Result<(), Invalid> {
    check_room("debris.count", 2 * u64::from(scene.debris.count) * POINT_BYTES)?;
    for piece in 0..scene.debris.count {
        let mut rng = KeyedRng::new(scene.seed, "debris", piece.into());
        let site = site(&mut rng, scene.debris.spread);
        let mut uniform = |low: f32, high: f32| rng.random_range(low..high);
        let head = Vec3::new(uniform(-0.2, -0.1), uniform(0.0, 3.0), uniform(0.1, 0.2));
        let foot = Vec3::new(uniform(0.1, 0.2), uniform(0.0, 0.2), uniform(-0.2, -0.1));
        blueprint.add_point(site + head, false);
        blueprint.add_point(site + foot, rng.random_bool(scene.debris.anchored_share.into()));
    }
    Ok(())
}

/// Under the elastic rule, tries out a tower of the most floors, alone.
pub(crate) fn rehearse_tower(
    (scene, simd, progress): (Res<Scene>, Res<SimdLevel>, Res<Progress>),
) -> Result<(), Invalid> {
    let Some(material) = scene.bars.material.filter(|_| scene.towers.count > 0) else {
        return Ok(());
    };
    let floors = scene.towers.max_floors;
    let points: Vec<Vec3> = (0..floors).flat_map(|number| floor(number, &scene.towers)).collect();
    let bars = pairs(&points, &scene.bars)?;
    let bars = bars.iter().map(|[a, b]| (a.index() as u32, b.index() as u32)).collect();
    let tower = Lattice { points, anchors: vec![0, 1, 2], bars };
    let rehearsal = Rehearsal::of(&tower, &scene.bars, &material, *simd);
    if let Some(fault) = rehearsal.fault(&vec![1.0; tower.bars.len()]) {
        progress.note(format!("warning: a tower of {floors} floors cannot stand: {fault}"));
    }
    Ok(())
}
