//! Sets up rapier, steps it, and copies its results back to the entities.

use common::app::Clock;
use common::ecs::{Local, Query, Res, ResMut};
use foldhash::HashMap;
use glam::Vec3;
use hecs::{Entity, With};
use rapier3d::prelude::{
    ColliderBuilder, Pose, RigidBody, RigidBodyActivation, RigidBodyHandle, SharedShape,
};

use crate::components::{Ball, Collider, Placement};
use crate::graph::JointGraph;
use crate::physics::{FRICTION, GRAVITY, Physics, chunk_of};
use crate::scene::MAX_SPEED;
use crate::subject::Subject;

/// How far the ground's slab reaches, in diagonals of the shape, and the step at its edge in metres.
const SLAB_REACH: f32 = 10.0;
const SLAB_STEP: f32 = 0.03;

pub(crate) fn lay_ground(subject: Res<Subject>, clock: Res<Clock>, mut physics: ResMut<Physics>) {
    physics.gravity = Vec3::NEG_Y * GRAVITY as f32;
    physics.integration_parameters.dt = clock.dt;
    let unit = subject.length_unit();
    physics.integration_parameters.length_unit = unit;
    physics.integration_parameters.normalized_max_linear_velocity = 2.0 * MAX_SPEED / unit;

    // Against a half-space, rapier checks at most four corners of a chunk, and the others sink in.
    // So the ground is a slab, with a half-space just below it to catch what flies off its edge.
    let [low, high] = subject.bounds();
    let (top, size) = (low.midpoint(high).with_y(subject.ground), low.distance(high));
    let (reach, depth) = (SLAB_REACH * size, size);
    let slab = ColliderBuilder::cuboid(reach, depth, reach).translation(top - Vec3::Y * depth);
    let beyond = ColliderBuilder::new(SharedShape::halfspace(Vec3::Y));
    for ground in [slab, beyond.translation(top - Vec3::Y * SLAB_STEP * unit)] {
        physics.insert_collider(ground.friction(FRICTION), None);
    }
}

pub(crate) fn step_physics(mut physics: ResMut<Physics>) {
    physics.step();
}

/// Only what is awake is visited, so a standing wall and settled rubble cost nothing.
pub(crate) fn follow_bodies(
    (physics, graph): (Res<Physics>, Res<JointGraph>),
    mut moved: Local<Vec<Entity>>,
    mut balls: Query<With<Entity, &Ball>>,
    mut movers: Query<(&Collider, &mut Placement)>,
) {
    let mut visit = |entities: &[Entity], change: &dyn Fn(&Collider, &mut Placement)| {
        entities.iter().for_each(|&entity| {
            movers
                .get(entity)
                .into_iter()
                .for_each(|(collider, placement)| change(collider, placement))
        });
    };
    visit(&moved, &|_, placement| placement.before = placement.now);
    let colliders = physics
        .active_bodies()
        .filter(|(_, body)| body.is_dynamic())
        .flat_map(|(_, body)| body.colliders());
    moved.clear();
    moved.extend(
        colliders
            .filter_map(|&collider| Some(graph.chunks[chunk_of(&physics.colliders[collider])?])),
    );
    moved.extend(balls.iter());
    visit(&moved, &|collider, placement| {
        let pose = physics.colliders[collider.0].position();
        placement.now = (pose.translation, pose.rotation);
    });
}

/// Where a body was at the last look, and where it has been for how many.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pose: Pose,
    spot: Vec3,
    looks: u32,
}

/// A chunk can tremble or rock in place for ever, and keep a whole heap awake. So a body that has got
/// nowhere is damped, and may sleep though it trembles.
pub(crate) fn calm_rubble(
    clock: Res<Clock>,
    mut last_seen: Local<HashMap<RigidBodyHandle, Sighting>>,
    mut physics: ResMut<Physics>,
) {
    const STEPS_PER_LOOK: u64 = 30;
    /// From one look to the next, in rapier's metres and in radians.
    const NOWHERE: f32 = 0.01;
    /// A lone chunk has also got nowhere if it keeps within this distance for so many looks.
    const SPOT: f32 = 0.15;
    const LOOKS_ON_THE_SPOT: u32 = 8;
    const DAMPING: f32 = 10.0;
    /// In rapier's metres a second.
    const TREMBLE: f32 = 0.3;
    if !clock.step.is_multiple_of(STEPS_PER_LOOK) {
        return;
    }
    let physics = &mut *physics;
    let is_rubble = |body: &RigidBody| {
        body.is_dynamic()
            && body
                .colliders()
                .first()
                .is_some_and(|&first| chunk_of(&physics.colliders[first]).is_some())
    };
    let awake = physics.active_bodies().filter(|(_, body)| is_rubble(body));
    let awake: Vec<_> = awake.map(|(handle, _)| handle).collect();
    let (unit, usual) = (physics.integration_parameters.length_unit, RigidBodyActivation::active());
    let before = std::mem::take(&mut *last_seen);
    for handle in awake {
        let (body, then) = (&mut physics.bodies[handle], before.get(&handle));
        let pose = Pose::from_parts(body.center_of_mass(), *body.rotation());
        let (spot, looks) = then
            .filter(|then| then.spot.distance(pose.translation) < SPOT * unit)
            .map_or((pose.translation, 0), |then| (then.spot, then.looks + 1));
        last_seen.insert(handle, Sighting { pose, spot, looks });
        let is_still = then.is_some_and(|then| {
            then.pose.translation.distance(pose.translation) < NOWHERE * unit
                && then.pose.rotation.abs_diff_eq(pose.rotation, NOWHERE)
        });
        let is_stuck = looks >= LOOKS_ON_THE_SPOT && body.colliders().len() == 1;
        let is_calm = is_still || is_stuck;
        // rapier watches a body's origin, which may lie metres from its chunk and swing widely.
        // And a sliver may never spin slowly for two steps in a row.
        let (tremble, quiet_steps) = if is_stuck { (f32::INFINITY, 0.5) } else { (TREMBLE, 2.0) };
        body.set_angular_damping(if is_calm { DAMPING } else { 0.0 });
        let sleep = body.activation_mut();
        (sleep.normalized_linear_threshold, sleep.time_until_sleep) = if is_calm {
            (tremble, quiet_steps * clock.dt)
        } else {
            (usual.normalized_linear_threshold, usual.time_until_sleep)
        };
    }
}
