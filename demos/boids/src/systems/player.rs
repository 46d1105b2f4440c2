//! What the player does: drags a lure or a scare, and adds and removes schools.

use common::app::{Clock, Input, Ray};
use common::ecs::{Commands, EventReader, Local, Query, Res, ResMut};
use common::random::KeyedRng;
use glam::Vec3;
use hecs::{Entity, With};

use super::spawn::{self, random_direction};
use crate::components::{Held, Obstacle, Placement, Pose, Rank, SchoolId, Target};
use crate::scene::{MAX_FISH, Scene, School};
use crate::water::Stage;

pub(crate) const SCARE_KEY: char = 's';
pub(crate) const ADD_KEY: char = 'a';
pub(crate) const REMOVE_KEY: char = 'x';

/// What is held stays at least this far from the camera, in metres.
const ARM_LENGTH: f32 = 25.0;
/// The most fish in a school that a key adds.
const ADDED_FISH: u32 = 25_000;

#[derive(Default)]
pub(crate) struct Hand {
    ray: Option<Ray>,
    scares: bool,
}

pub(crate) fn drag_landmark(
    stage: Res<Stage>,
    mut inputs: EventReader<Input>,
    mut hand: Local<Hand>,
    mut held: Query<With<(Entity, &mut Placement), &Held>>,
    mut commands: Commands,
) {
    let scared = hand.scares;
    for &input in inputs.read() {
        match input {
            Input::Hold(ray) => hand.ray = Some(ray),
            Input::Release => hand.ray = None,
            Input::Key(SCARE_KEY) => hand.scares ^= true,
            _ => {}
        }
    }
    // The point of the ray that is nearest to the middle of the scene.
    let pose = hand.ray.map(|Ray { origin, direction }| {
        let depth = direction.dot(stage.centre - origin).max(ARM_LENGTH);
        Pose::facing(origin + direction * depth, Vec3::Z, 1.0)
    });
    match (held.iter().next(), pose) {
        (Some((_, placement)), Some(pose)) if scared == hand.scares => placement.move_to(pose),
        (Some((entity, _)), _) => commands.despawn(entity),
        (None, Some(pose)) => {
            let (rank, placement) = (Rank(usize::MAX), Placement::new(pose, 0.0));
            match hand.scares {
                true => commands.spawn((Held, Obstacle, rank, placement)),
                false => commands.spawn((Held, Target, rank, placement)),
            }
        }
        (None, None) => {}
    }
}

/// The scene lists the schools that are there, and the last to come is the first to go.
pub(crate) fn add_and_remove_schools(
    (clock, stage): (Res<Clock>, Res<Stage>),
    mut inputs: EventReader<Input>,
    mut pattern: Local<Option<School>>,
    mut scene: ResMut<Scene>,
    mut commands: Commands,
) {
    let pattern = pattern.get_or_insert_with(|| {
        let first = scene.schools.first().cloned().unwrap_or_default();
        let count = if first.count == 0 { ADDED_FISH } else { first.count.min(ADDED_FISH) };
        let radius = first.radius.min(School::default().radius);
        School { count, radius, fish: Vec::new(), colour: None, ..first }
    });
    for &input in inputs.read() {
        let next = SchoolId(scene.schools.len() as u32);
        match input {
            Input::Key(ADD_KEY) if scene.fish_count() + pattern.size() <= MAX_FISH => {
                let mut rng =
                    KeyedRng::new(scene.seed, "added school", clock.step << 20 ^ u64::from(next.0));
                let offset = random_direction(&mut rng) * Vec3::new(0.5, 0.15, 0.5) * stage.radius;
                let first_number = scene.fish_count() as u32;
                scene.schools.push(School { position: stage.centre + offset, ..pattern.clone() });
                spawn::spawn_school(&scene, next, first_number, &mut commands);
            }
            Input::Key(REMOVE_KEY) if scene.schools.pop().is_some() => {
                // The running scene is checked again at each live change.
                let left = scene.fish_count();
                scene.tracks.fish.retain(|&number| u64::from(number) < left);
                commands.queue(move |world| {
                    let fish = world.query_mut::<(Entity, &SchoolId)>().into_iter();
                    let leaving: Vec<Entity> =
                        fish.filter(|(_, id)| id.0 == next.0 - 1).map(|fish| fish.0).collect();
                    // From the last row back, so that no other fish is moved to fill a gap.
                    leaving.into_iter().rev().for_each(|fish| _ = world.despawn(fish));
                })
            }
            _ => {}
        }
    }
}
