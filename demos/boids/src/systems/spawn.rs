//! From the scene to entities: spawners and landmarks first, and then each spawner's fish.

use common::app::{MeshLoader, check_room};
use common::ecs::{Commands, Query, Res, ResMut};
use common::scene::Invalid;
use glam::Vec3;
use hecs::{Entity, EntityBuilder};
use rayon::prelude::*;

use super::row_order::in_row_order;
use super::starts::start;
use crate::components::{
    Alarmed, CellSlot, FishNumber, Heading, Hunter, Obstacle, Placement, Playback, Pose, Position,
    Rank, SchoolId, Spawner, Target,
};
use crate::paths;
use crate::roster::Roster;
use crate::scene::{Landmark, Scene};
use crate::water::SceneExtent;

const MAX_KEYFRAMES_IN_ALL: usize = 10_000_000;
/// About what a fish takes at the most, with its cell and its picture.
const FISH_BYTES: u64 = 200;

pub(crate) fn spawn_schools(
    scene: Res<Scene>,
    mut roster: ResMut<Roster>,
    mut commands: Commands,
) -> Result<(), Invalid> {
    check_room("schools", scene.fish_count() * FISH_BYTES)?;
    for (id, school) in SchoolId::all(scene.schools.len()).zip(&scene.schools) {
        commands.spawn((Spawner {
            school: id,
            first_number: roster.take_numbers(school.size() as usize),
        },));
    }
    Ok(())
}

pub(crate) fn spawn_fish(
    scene: Res<Scene>,
    mut spawners: Query<(Entity, &Spawner)>,
    mut commands: Commands,
) {
    for (entity, spawner) in spawners.iter() {
        spawn_school(&scene, spawner.school, spawner.first_number, &mut commands);
        commands.despawn(entity);
    }
}

pub(super) fn spawn_school(
    scene: &Scene,
    id: SchoolId,
    first_number: FishNumber,
    commands: &mut Commands,
) {
    let (seed, school) = (scene.seed, &scene.schools[id]);
    let drawn = (0..school.count).into_par_iter().map(|index| start(seed, id, school, index));
    let placed = school.fish.par_iter();
    let placed = placed.map(|fish| (fish.position, fish.heading.as_dvec3().normalize().as_vec3()));
    let starts: Vec<(Vec3, Vec3)> = drawn.chain(placed).collect();

    let rows = in_row_order(starts, school.cell_size);
    let fish = rows.into_iter().map(move |((position, heading), index)| {
        let number = FishNumber::new(first_number.index() + index as usize);
        (Position(position), Heading(heading), id, number, CellSlot::default())
    });
    match school.alarm {
        None => commands.spawn_batch(fish),
        Some(_) => commands.spawn_batch(fish.map(|(position, heading, id, number, slot)| {
            (position, heading, id, number, slot, Alarmed(0.0))
        })),
    }
}

pub(crate) fn spawn_landmarks(
    scene: Res<Scene>,
    mut loader: ResMut<MeshLoader>,
    mut extent: ResMut<SceneExtent>,
    mut commands: Commands,
) -> Result<(), Invalid> {
    let mut visited = Vec::new();
    for (rank, target) in Rank::all(scene.targets.len()).zip(&scene.targets) {
        let mut entity = landmark_entity(target, &mut loader, &mut visited)
            .map_err(|fault| fault.inside(format!("targets.{rank}.clip")))?;
        commands.spawn(entity.add(rank).add(Target).build());
    }
    for (rank, obstacle) in Rank::all(scene.obstacles.len()).zip(&scene.obstacles) {
        let mut entity = landmark_entity(obstacle, &mut loader, &mut visited)
            .map_err(|fault| fault.inside(format!("obstacles.{rank}.clip")))?;
        commands.spawn(entity.add(rank).add(Obstacle).build());
    }
    *extent = SceneExtent::new(&scene, visited.into_iter());
    Ok(())
}

fn landmark_entity(
    landmark: &Landmark,
    loader: &mut MeshLoader,
    visited: &mut Vec<Vec3>,
) -> Result<EntityBuilder, Invalid> {
    let &Landmark { position, radius, scale, .. } = landmark;
    let mut entity = EntityBuilder::new();
    if let Some(clip) = &landmark.clip {
        let (keyframes, sample_rate) = paths::keyframes(clip, loader)?;
        if visited.len() + keyframes.len() > MAX_KEYFRAMES_IN_ALL {
            return Err(Invalid::new(
                "",
                format!("all clips together may have {MAX_KEYFRAMES_IN_ALL} frames"),
            ));
        }
        let playback = Playback::new(&keyframes, sample_rate, position, scale);
        visited.extend(playback.frames.iter().map(|pose| pose.position));
        entity.add(Placement::new(playback.frames[0], radius)).add(playback);
    } else {
        visited.push(position);
        entity.add(Placement::new(Pose::facing(position, Vec3::Z, scale), radius));
    }
    if let Some(hunt) = landmark.hunt {
        entity.add(Hunter { hunt, heading: Vec3::Z, prey: None, next_bite: 0 });
    }
    Ok(entity)
}
