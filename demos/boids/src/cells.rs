//! What both kernels agree on: which cell a fish is in, and what a cell tells its fish.

use common::ecs::{Query, ResMut};
use glam::Vec3;
use hecs::{Component, With};

use crate::components::{Obstacle, Placement, Rank, Target};

/// A vector shorter than a micrometre has no direction. Rounding in a cell's sums stays below it.
pub(crate) const SHORTEST_SQUARED: f32 = 1e-12;

/// A cell's three coordinates: whole numbers, kept as the bits of floats so that no position is
/// out of range. Hash maps compare these in full, so two cells never merge.
pub(crate) type CellKey = [u32; 3];

#[inline(always)]
pub(crate) fn cell_key(position: Vec3, cell_size: f32) -> CellKey {
    // Adding zero turns -0 into 0.
    ((position / cell_size).floor() + 0.0).to_array().map(f32::to_bits)
}

/// Where a cell's fish want to go.
#[derive(Clone, Copy, Default)]
pub(crate) enum Goal {
    #[default]
    None,
    Seek(Vec3),
    Flee(Vec3),
}

/// The positions of the targets and obstacles in this step, in the scene's order.
#[derive(Default)]
pub(crate) struct Landmarks {
    targets: Vec<(usize, Vec3)>,
    obstacles: Vec<(usize, Vec3)>,
}

impl Landmarks {
    #[inline]
    pub(crate) fn goal(&self, centre: Vec3, aversion: f32) -> Goal {
        match nearest(&self.obstacles, centre) {
            Some(obstacle) if obstacle.distance(centre) < aversion => Goal::Flee(obstacle),
            _ => nearest(&self.targets, centre).map_or(Goal::None, Goal::Seek),
        }
    }
}

#[inline]
fn nearest(landmarks: &[(usize, Vec3)], to: Vec3) -> Option<Vec3> {
    let measured = landmarks.iter().map(|&(_, position)| (position.distance_squared(to), position));
    measured.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|best| best.1)
}

pub(crate) fn collect_landmarks(
    targets: Query<With<(&Rank, &Placement), &Target>>,
    obstacles: Query<With<(&Rank, &Placement), &Obstacle>>,
    mut landmarks: ResMut<Landmarks>,
) {
    fn collect<Kind: Component>(
        mut found: Query<With<(&Rank, &Placement), &Kind>>,
        into: &mut Vec<(usize, Vec3)>,
    ) {
        into.clear();
        into.extend(found.iter().map(|(rank, placement)| (rank.0, placement.now.position)));
        into.sort_unstable_by_key(|&(rank, _)| rank);
    }
    collect(targets, &mut landmarks.targets);
    collect(obstacles, &mut landmarks.obstacles);
}
