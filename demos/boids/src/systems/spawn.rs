//! From the scene to entities: spawners and landmarks first, and then each spawner's fish.

use std::f32::consts::TAU;

use common::ecs::{Commands, Query, Res};
use common::random::KeyedRng;
use glam::{Quat, Vec3};
use hecs::{Component, Entity};
use rand::RngExt;
use rayon::prelude::*;

use crate::components::{
    CellSlot, FishNumber, Heading, Obstacle, Placement, Playback, Pose, Position, Rank, SchoolId,
    Spawner, Target,
};
use crate::scene::{Landmark, Scene};

pub(crate) fn spawn_schools(scene: Res<Scene>, mut commands: Commands) {
    let mut first_number = 0;
    for (index, school) in (0..).zip(&scene.schools) {
        commands.spawn((Spawner { school: SchoolId(index), first_number },));
        first_number += school.size() as u32;
    }
}

pub(crate) fn spawn_fish(
    scene: Res<Scene>,
    mut spawners: Query<(Entity, &Spawner)>,
    mut commands: Commands,
) {
    for (entity, &Spawner { school: id, first_number }) in spawners.iter() {
        let (seed, school) = (scene.seed, &scene.schools[id.0 as usize]);
        let on_sphere = (0..school.count).into_par_iter().map(|index| {
            let item = u64::from(id.0) << 32 | u64::from(index);
            let heading = random_direction(&mut KeyedRng::new(seed, "fish", item));
            (school.position + school.radius * heading, heading)
        });
        let placed = school.fish.par_iter();
        let placed =
            placed.map(|fish| (fish.position, fish.heading.as_dvec3().normalize().as_vec3()));
        let starts: Vec<(Vec3, Vec3)> = on_sphere.chain(placed).collect();

        let numbers = first_number..first_number + starts.len() as u32;
        commands.spawn_batch(starts.into_iter().zip(numbers).map(
            move |((position, heading), number)| {
                (Position(position), Heading(heading), id, FishNumber(number), CellSlot::default())
            },
        ));
        commands.despawn(entity);
    }
}

/// Bands of a sphere that are equally high have equal areas, so a uniform height is uniform.
fn random_direction(rng: &mut KeyedRng) -> Vec3 {
    let height: f32 = rng.random_range(-1.0..=1.0);
    let (sin, cos) = libm::sincosf(rng.random_range(0.0..TAU));
    let radius = (1.0 - height * height).sqrt();
    Vec3::new(radius * cos, height, radius * sin)
}

pub(crate) fn spawn_landmarks(scene: Res<Scene>, mut commands: Commands) {
    for (rank, target) in scene.targets.iter().enumerate() {
        spawn_landmark(target, Target, Rank(rank), &mut commands);
    }
    for (rank, obstacle) in scene.obstacles.iter().enumerate() {
        spawn_landmark(obstacle, Obstacle, Rank(rank), &mut commands);
    }
}

fn spawn_landmark(landmark: &Landmark, kind: impl Component, rank: Rank, commands: &mut Commands) {
    let at = |pose| Placement { now: pose, before: pose };
    match &landmark.clip {
        Some(clip) => {
            let playback = Playback::new(clip, landmark.position);
            commands.spawn((kind, rank, at(playback.frames[0]), playback));
        }
        None => {
            let pose = Pose { position: landmark.position, rotation: Quat::IDENTITY, scale: 1.0 };
            commands.spawn((kind, rank, at(pose)));
        }
    }
}
