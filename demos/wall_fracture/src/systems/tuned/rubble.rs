//! Lets heaps of chunks fall asleep.

use common::app::Clock;
use common::ecs::{Local, Res, ResMut};
use foldhash::HashMap;
use glam::Vec3;
use rapier3d::prelude::{Pose, RigidBody, RigidBodyActivation, RigidBodyHandle};

use crate::physics::{Physics, chunk_of};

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
