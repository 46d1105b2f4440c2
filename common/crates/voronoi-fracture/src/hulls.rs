//! Convex stand-ins for pieces, for a physics engine.
//!
//! A piece's hull lies inside its cell, so hulls from different cells never overlap. A piece that
//! fills too little of its hull is halved, by whichever plane leaves the least air, until its parts do.

use glam::DVec3;
use manifold_rust::linalg::Vec3;
use manifold_rust::quickhull::convex_hull;
use simulation_basics::Aabb;

use crate::fill;
use crate::ids::SiteId;
use crate::piece::Piece;
use crate::polyhedron::{Across, area_vector};
use crate::shell::{Knife, Plane, Shell};

/// A part may add this share of its own volume as air, or this share of the whole piece's.
const AIR_IN_PART: f64 = 0.12;
const AIR_IN_PIECE: f64 = 0.01;
const MAX_HALVINGS: u32 = 6;
/// A notch is looked for in a part with at most this many corners. Its faces' normals are at least 60° apart.
const MAX_NOTCHED_CORNERS: usize = 40;
const NOTCH_COSINE: f64 = 0.5;
/// Exact parts take quadratic time, and are not looked for in a piece with more corners.
const MAX_EXACT_CORNERS: usize = 2000;
/// Sides of lattices of directions: 98 for a part's hull, and 26 to tell a good plane from a bad one.
const FINE: u32 = 5;
const ROUGH: u32 = 3;
/// Corners this near to a plane lie on it, as a share of the part's diagonal.
const TOLERANCE: f64 = 1e-6;

impl Piece {
    /// Convex shapes that stand in for it in a physics engine, each as the points whose hull it is, in
    /// the solid's coordinates.
    ///
    /// A convex piece has one. Parts of pieces of different sites never overlap, unless one [is merged](Self::is_merged). They are only near to
    /// the piece, so take its mass from the piece and not from them:
    ///
    /// - A concave piece is halved until its parts hold about a tenth of air, but at most six times. Those
    ///   of a thin, curved shell hold much more.
    /// - One with a single sharp notch, such as a brick at the corner of a window, is parted there exactly.
    /// - A part with more than 98 corners keeps only those that reach furthest, and so lies inside a finely
    ///   curved surface, by up to a few hundredths of its width.
    pub fn convex_parts(&self) -> Vec<Vec<DVec3>> {
        if self.is_whole_cell {
            return vec![self.corners().to_vec()];
        }
        let mut pending: Vec<_> = self.members().into_iter().map(|it| (Part::new(it), 0)).collect();
        let mut parts = Vec::new();
        while let Some((part, halvings)) = pending.pop() {
            let fits = part.air() <= (AIR_IN_PART * part.volume).max(AIR_IN_PIECE * self.volume);
            let halves = match halvings {
                MAX_HALVINGS => None,
                _ if fits => part.without_notch(),
                _ => part.without_notch().or_else(|| part.halves()),
            };
            match halves {
                Some(halves) => pending.extend(halves.into_iter().map(|half| (half, halvings + 1))),
                None => parts.push(part.support_points),
            }
        }
        parts
    }

    /// Convex parts that together have exactly its shape, unless that would take over `most`. They suit a piece that
    /// something else fits into, such as a wall with windows. A hollow curve takes far too many, and a part
    /// keeps at most 98 corners.
    pub fn exact_convex_parts(&self, most: usize) -> Option<Vec<Vec<DVec3>>> {
        if self.is_whole_cell {
            return (most > 0).then(|| vec![self.corners().to_vec()]);
        }
        if self.corners().len() > MAX_EXACT_CORNERS.min(most.saturating_mul(MAX_NOTCHED_CORNERS)) {
            return None;
        }
        let (mut pending, mut parts) = (self.members(), Vec::new());
        // Each cut should add a part. The count also ends the cuts that rounding keeps from doing so.
        for _ in 0..most.saturating_mul(2).min(MAX_EXACT_CORNERS) {
            let shell = pending.pop()?;
            match hollow_faces(&shell).max_by(|a, b| a.area.total_cmp(&b.area)) {
                Some(Hollow { normal, point, .. }) => pending.extend(cut(&shell, normal, point)),
                None => parts.push(support_points(&shell.corners, FINE)),
            }
            if parts.len() + pending.len() > most {
                break;
            }
            if pending.is_empty() {
                return Some(parts);
            }
        }
        None
    }

    /// The closed surfaces that it was made of, with no loose skin.
    fn members(&self) -> Vec<Shell> {
        let shape = self.shape.unpacked();
        let closed = shape.faces().filter(|(across, _)| !across.is_loose_skin());
        Shell::new(shape.corners.clone(), closed).solids(0.0)
    }
}

/// It stays a shell, since filling the faces that halving makes would take longer than all the rest.
struct Part {
    shell: Shell,
    volume: f64,
    support_points: Vec<DVec3>,
    hull_volume: f64,
}

impl Part {
    fn new(shell: Shell) -> Self {
        let support_points = support_points(&shell.corners, FINE);
        let hull_volume = hull_volume(&support_points);
        Self { volume: shell.volume(), shell, support_points, hull_volume }
    }

    fn air(&self) -> f64 {
        self.hull_volume - self.volume
    }

    /// Its convex parts, if a cut along one of the two faces of a sharp notch leaves only such.
    fn without_notch(&self) -> Option<Vec<Self>> {
        if self.shell.corners.len() > MAX_NOTCHED_CORNERS {
            return None;
        }
        let mut walls: Vec<(DVec3, DVec3)> = Vec::new();
        for Hollow { normal, point, .. } in hollow_faces(&self.shell) {
            if walls.iter().all(|wall| !wall.0.abs_diff_eq(normal, 1e-6)) {
                walls.push((normal, point));
            }
        }
        let [(normal, point), (other, _)] = walls[..] else { return None };
        let shells = (normal.dot(other) < NOTCH_COSINE).then(|| cut(&self.shell, normal, point))?;
        let parts: Vec<Self> = shells.into_iter().map(Self::new).collect();
        let air: f64 = parts.iter().map(Self::air).sum();
        (parts.len() > 1 && air < 0.01 * self.air()).then_some(parts)
    }

    /// What is on each side of the best of three planes through the middle of its box.
    fn halves(&self) -> Option<Vec<Self>> {
        let (aabb, mut choices) = (self.shell.aabb(), Vec::new());
        for (axis, direction) in DVec3::AXES.into_iter().enumerate() {
            let shells = cut(&self.shell, direction, aabb.centre());
            // Halving a ring or a bowl gains nothing at first, so near ties go to the longest side.
            let bias = 1.0 - 0.1 * aabb.size()[axis] / aabb.size().max_element();
            let rough = |shell: &Shell| hull_volume(&support_points(&shell.corners, ROUGH));
            if shells.len() > 1 {
                choices.push((shells.iter().map(rough).sum::<f64>() * bias, shells));
            }
        }
        let (_, best) = choices.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(best.into_iter().map(Self::new).collect())
    }
}

/// A face whose plane has some of the solid in front of it.
struct Hollow {
    normal: DVec3,
    point: DVec3,
    area: f64,
}

fn hollow_faces(shell: &Shell) -> impl Iterator<Item = Hollow> {
    let (corners, tolerance) = (&shell.corners, TOLERANCE * shell.aabb().diagonal());
    shell.faces().filter_map(move |(_, edges)| {
        let (outwards, point) = (fill::normal(edges, corners), corners[edges[0][0] as usize]);
        let normal = outwards.normalize_or_zero();
        let is_hollow = corners.iter().any(|&it| normal.dot(it - point) > 100.0 * tolerance);
        is_hollow.then(|| Hollow { normal, point, area: outwards.length() / 2.0 })
    })
}

/// The separate solids on both sides of a plane.
fn cut(shell: &Shell, normal: DVec3, point: DVec3) -> Vec<Shell> {
    let tolerance = TOLERANCE * shell.aabb().diagonal();
    let (mut knife, mut solids) = (Knife::new(tolerance), Vec::new());
    for normal in [normal, -normal] {
        let plane = Plane { normal, point, across: Across::Site(SiteId::default()) };
        solids.extend(knife.trimmed(shell, [plane].into_iter()).solids(tolerance));
    }
    solids
}

fn hull_volume(points: &[DVec3]) -> f64 {
    let cone = |face: [DVec3; 3]| (face[0] - points[0]).dot(area_vector(face)) / 6.0;
    hull_triangles(points).into_iter().map(cone).sum()
}

/// Wound outwards.
pub(crate) fn hull_triangles(points: &[DVec3]) -> Vec<[DVec3; 3]> {
    // At a size of 1, which suits the library's tolerance.
    let aabb = Aabb::of(points.iter().copied());
    let (size, mut scaled) = (aabb.diagonal(), Vec::with_capacity(points.len()));
    for at in points.iter().map(|&point| (point - aabb.min) / size) {
        if !at.is_finite() {
            return Vec::new();
        }
        scaled.push(Vec3::new(at.x, at.y, at.z));
    }
    let hull = convex_hull(&scaled);
    let corner = |vertex: i32| {
        let at = hull.vert_pos[vertex as usize];
        aabb.min + DVec3::new(at.x, at.y, at.z) * size
    };
    hull.halfedge
        .as_chunks()
        .0
        .iter()
        .map(|edges| edges.map(|edge| corner(edge.start_vert)))
        .collect()
}

/// The corners that reach furthest towards each point on the surface of a lattice with this `side`, shaped like
/// their box. If there are no more corners than such points, it is all of them.
fn support_points(corners: &[DVec3], side: u32) -> Vec<DVec3> {
    if corners.len() as u32 <= side.pow(3) - (side - 2).pow(3) {
        return corners.to_vec();
    }
    let (aabb, half) = (Aabb::of(corners.iter().copied()), f64::from(side / 2));
    let mut chosen = Vec::new();
    for n in 0..side.pow(3) {
        let point = DVec3::from([n % side, n / side % side, n / side / side].map(f64::from)) - half;
        if point.abs().max_element() < half {
            continue;
        }
        let direction = point / aabb.size();
        let (mut furthest, mut longest) = (0, f64::MIN);
        for (index, &corner) in corners.iter().enumerate() {
            let reach = direction.dot(corner - aabb.min);
            if reach > longest {
                (furthest, longest) = (index, reach);
            }
        }
        chosen.push(furthest);
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|index| corners[index]).collect()
}
