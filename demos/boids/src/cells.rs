//! What both kernels agree on: which cell a fish is in, and what a cell tells its fish.

use common::ecs::{Query, ResMut};
use glam::{Vec3, Vec3A};
use hecs::{Component, With};

use crate::components::{Obstacle, Placement, Rank, SchoolId, Target};

/// A vector shorter than a micrometre has no direction. Rounding in a cell's sums stays below it.
pub(crate) const SHORTEST_SQUARED: f32 = 1e-12;

/// Names one cell of one school. Hash maps compare it in full, so two cells never merge.
///
/// The coordinates are whole numbers kept as the bits of floats, so no position is out of range.
/// All four parts share one integer, which hashes and compares in registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CellKey(u128);

impl CellKey {
    #[inline(always)]
    pub(crate) fn new(school: SchoolId, coordinates: Vec3) -> Self {
        let [x, y, z] = coordinates.to_array().map(|axis| u128::from(axis.to_bits()));
        Self(x | y << 32 | z << 64 | u128::from(school.0) << 96)
    }

    #[inline(always)]
    pub(crate) fn of(school: SchoolId, position: Vec3, cell_size: f32) -> Self {
        // `Vec3A` floors inline where `Vec3` would call the C library. Adding zero turns -0 into 0.
        Self::new(school, ((Vec3A::from(position) / cell_size).floor() + 0.0).into())
    }

    pub(crate) fn school(self) -> SchoolId {
        SchoolId((self.0 >> 96) as u32)
    }

    pub(crate) fn coordinates(self) -> Vec3 {
        [0, 32, 64].map(|shift| f32::from_bits((self.0 >> shift) as u32)).into()
    }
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
