//! Convex stand-ins for pieces, for a physics engine.
//!
//! A piece's hull lies inside its cell, so hulls from different cells never overlap. A piece that
//! fills too little of its hull is halved, by whichever plane leaves the least air, until its parts do.

use common::mesh_file::bounds;
use glam::{DVec3, Vec3};
use rapier3d::parry::transformation::try_convex_hull;

use super::Piece;
use super::carve::separate;
use super::measure::Bulk;
use super::polyhedron::{Across, Polyhedron};
use super::shell::{Knife, Plane, Shell};

/// A part may add this share of its own volume as air, or this share of the whole piece's.
const AIR_IN_PART: f64 = 0.12;
const AIR_IN_PIECE: f64 = 0.01;
const MOST_HALVINGS: u32 = 6;
/// A part with more corners is stood in for by those that reach furthest in a fixed set of directions.
const MOST_CORNERS: usize = 98;

/// The corners of each convex part.
pub(crate) fn convex_parts(piece: &Piece) -> Vec<Vec<DVec3>> {
    if piece.is_whole_cell {
        return vec![piece.corners().to_vec()];
    }
    let mut pending = vec![(Part::new(piece.shape.clone()), 0)];
    let mut parts = Vec::new();
    while let Some((part, halvings)) = pending.pop() {
        let fits = part.air() <= (AIR_IN_PART * part.volume).max(AIR_IN_PIECE * piece.volume);
        match (!fits && halvings < MOST_HALVINGS).then(|| part.halves()).flatten() {
            Some(halves) => pending.extend(halves.into_iter().map(|half| (half, halvings + 1))),
            None => parts.push(part.outermost),
        }
    }
    parts
}

struct Part {
    shape: Polyhedron,
    volume: f64,
    outermost: Vec<DVec3>,
    hull_volume: f64,
}

impl Part {
    fn new(shape: Polyhedron) -> Self {
        let outermost = outermost(&shape.corners);
        let [low, high] = bounds(outermost.iter().copied());
        let (size, volume) = (low.distance(high), Bulk::of(&shape).volume);
        let points: Vec<Vec3> =
            outermost.iter().map(|&corner| ((corner - low) / size).as_vec3()).collect();
        let (corners, triangles) = try_convex_hull(&points).unwrap_or_default();
        let cones = triangles
            .iter()
            .map(|triangle| triangle.map(|corner| corners[corner as usize].as_dvec3()));
        let hull_volume =
            cones.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>().abs() * size.powi(3) / 6.0;
        Self { shape, volume, outermost, hull_volume }
    }

    fn air(&self) -> f64 {
        self.hull_volume - self.volume
    }

    fn halves(&self) -> Option<Vec<Self>> {
        let [low, high] = bounds(self.shape.corners.iter().copied());
        let (size, shell) =
            (high - low, Shell::new(self.shape.corners.clone(), self.shape.faces()));
        let tolerance = 1e-6 * size.length();
        let mut knife = Knife::new(tolerance);
        let mut split = |axis: usize| -> Vec<Self> {
            let half = |normal: DVec3| {
                let plane = Plane { normal, point: low.midpoint(high), across: Across::Site(0) };
                separate(knife.trimmed(&shell, [plane].into_iter()).to_polyhedron(), tolerance)
            };
            [DVec3::AXES[axis], -DVec3::AXES[axis]]
                .into_iter()
                .flat_map(half)
                .map(Self::new)
                .collect()
        };
        // Halving a ring or a bowl gains nothing at first, so near ties go to the longest side.
        let cost = |axis: usize, parts: &[Self]| {
            parts.iter().map(|part| part.hull_volume).sum::<f64>()
                * (1.0 - 0.1 * size[axis] / size.max_element())
        };
        let choices = (0..3).map(|axis| (axis, split(axis))).filter(|(_, parts)| parts.len() > 1);
        choices.min_by(|a, b| cost(a.0, &a.1).total_cmp(&cost(b.0, &b.1))).map(|(_, parts)| parts)
    }
}

fn outermost(corners: &[DVec3]) -> Vec<DVec3> {
    if corners.len() <= MOST_CORNERS {
        return corners.to_vec();
    }
    // Towards each point on the surface of a lattice of 5 × 5 × 5, shaped like the part's box.
    let [low, high] = bounds(corners.iter().copied());
    let lattice = (0..125).map(|n| DVec3::from([n % 5, n / 5 % 5, n / 25].map(f64::from)) - 2.0);
    let directions =
        lattice.filter(|point| point.abs().max_element() == 2.0).map(|point| point / (high - low));
    let furthest = |direction: DVec3| {
        let reaches = corners.iter().map(|&corner| direction.dot(corner - low)).zip(0..);
        reaches.fold((f64::MIN, 0), |best, next| if next.0 > best.0 { next } else { best }).1
    };
    let mut chosen: Vec<usize> = directions.map(furthest).collect();
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|index| corners[index]).collect()
}
