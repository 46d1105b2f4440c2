//! Sets up rapier, steps it, and copies its results back to the entities.

use common::app::Clock;
use common::ecs::{Query, Res, ResMut};
use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, SharedShape};

use crate::components::{Collider, Placement};
use crate::physics::{FRICTION, GRAVITY, Physics};
use crate::scene::{MAX_SPEED, Scene};

pub(crate) fn lay_ground(scene: Res<Scene>, clock: Res<Clock>, mut physics: ResMut<Physics>) {
    physics.gravity = Vec3::NEG_Y * GRAVITY as f32;
    physics.integration_parameters.dt = clock.dt;
    physics.integration_parameters.normalized_max_linear_velocity = 2.0 * MAX_SPEED;
    let ground = ColliderBuilder::new(SharedShape::halfspace(Vec3::Y));
    let ground = ground.translation(Vec3::Y * scene.shape.ground_level()).friction(FRICTION);
    physics.insert_collider(ground, None);
}

pub(crate) fn step_physics(mut physics: ResMut<Physics>) {
    physics.step();
}

pub(crate) fn follow_bodies(physics: Res<Physics>, mut movers: Query<(&Collider, &mut Placement)>) {
    let colliders = &physics.colliders;
    movers.par_for_each(|(collider, placement)| {
        let pose = colliders[collider.0].position();
        *placement = Placement { now: (pose.translation, pose.rotation), before: placement.now };
    });
}
