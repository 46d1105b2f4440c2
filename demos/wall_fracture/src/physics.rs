//! The rapier world. It moves bodies and resolves contacts; what breaks is decided elsewhere.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderBuilder, MassProperties, PhysicsWorld};

use crate::components::{Chunk, Hull};

/// Downwards, in metres a second each second.
pub(crate) const GRAVITY: f64 = 9.81;
pub(crate) const FRICTION: f32 = 0.6;
/// Colliders are a little smaller than their chunks, so that a loose one does not start out
/// pressed against its neighbours.
const SHRINK: f64 = 0.015;
/// But no corner moves further than this, in metres, so that the smallest ball fits no gap.
const MOST_SHRINK: f64 = 0.0045;

pub(crate) type Physics = PhysicsWorld;

/// A chunk's collider, with its origin at the centre of mass and the chunk's exact mass.
pub(crate) fn chunk_collider(chunk: &Chunk, hull: &Hull) -> ColliderBuilder {
    let arms = || hull.0.corners.iter().map(|&corner| corner - chunk.centre);
    let scale = 1.0 - arms().map(|arm| MOST_SHRINK / arm.length()).fold(SHRINK, f64::min);
    let corners: Vec<Vec3> = arms().map(|arm| (arm * scale).as_vec3()).collect();
    // A sliver can be too flat for a hull in f32.
    let ball = || ColliderBuilder::ball(0.25 * libm::cbrt(chunk.volume) as f32);
    let mass =
        MassProperties::with_inertia_matrix(Vec3::ZERO, chunk.mass as f32, chunk.inertia.as_mat3());
    (ColliderBuilder::convex_hull(&corners).unwrap_or_else(ball))
        .mass_properties(mass)
        .friction(FRICTION)
        .translation(chunk.centre.as_vec3())
        .user_data(chunk.number as u128 + 1)
}

/// The number of the chunk that a collider belongs to. The ground and the balls have none.
pub(crate) fn chunk_of(collider: &Collider) -> Option<usize> {
    (collider.user_data as usize).checked_sub(1)
}
