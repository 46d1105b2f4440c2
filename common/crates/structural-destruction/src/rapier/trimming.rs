//! Makes the hulls of different solids meet face to face, where they touch or overlap a little.
//!
//! Of two solids, one keeps its shape, and the other is cut back to it. Otherwise the engine would throw them apart.

use std::collections::BTreeMap;

use glam::DVec3;
use rapier3d::parry::query::{contact, distance};
use rapier3d::prelude::Pose as EnginePose;
use rayon::prelude::*;
use simulation_basics::Aabb;
use voronoi_fracture::{Hull, Piece};

use super::hull::reach;
use super::hull_shape::HullShape;
use super::near_pairs::near_pairs;
use crate::Pose;

/// In clearances. Hulls touch if they are this near, and a deeper overlap than the second is left alone.
const TOUCHING: f64 = 0.25;
const DEEPEST: f64 = 13.0;
/// In clearances: a shallower overlap is rounding.
const ROUNDING: f64 = 1e-3;
/// A hull that would keep less than this share of its depth is moved back whole.
const LEAST_KEPT: f64 = 0.3;
/// A face bears weight if its normal is at least this far from level, as a sine.
const BEARING: f64 = 0.2;
/// Normals with this cosine are the same.
const PARALLEL: f64 = 0.9999;
/// The most directions of a piece's outer faces that are tried. One with so many is curved.
const MAX_NORMALS: usize = 16;
/// The most hulls that a piece may have, to keep its exact shape.
const MAX_EXACT_PARTS: usize = 64;
const MAX_CURVED_PARTS: usize = 8;

/// The pieces of one solid, and where that is.
pub(super) struct Placed<'a> {
    pub(super) pieces: &'a [&'a Piece],
    pub(super) pose: Pose,
    pub(super) clearance: f64,
}

/// A convex part of a piece.
pub(super) struct Trimmed {
    pub(super) corners: Vec<DVec3>,
    /// The outward normals of the faces on which it rests, or something rests on it.
    pub(super) bearings: Vec<DVec3>,
}

/// A piece that is near to another solid, in the world's coordinates.
struct Outline {
    hulls: Vec<Trimmed>,
    /// By hull, as it was before any was trimmed: its box, and its shape about the middle of that.
    shapes: Vec<(Aabb, Option<HullShape>)>,
    /// Of its outer faces, the largest first.
    normals: Vec<DVec3>,
    meets_another: bool,
}

/// A solid, and the place of one of its pieces.
type Key = [usize; 2];

/// Two hulls that touch or overlap.
struct Meeting {
    hulls: [(Key, usize); 2],
    /// From the first to the second, and how far they overlap that way.
    normal: DVec3,
    depth: f64,
    /// The volume that each would lose if it gave way.
    losses: [f64; 2],
    clearance: f64,
}

/// The convex parts of each piece that meets another solid, in its own coordinates.
pub(super) fn trimmed(solids: &[Placed]) -> BTreeMap<Key, Vec<Trimmed>> {
    let pairs = near_pieces(solids);
    let mut keys = pairs.as_flattened().to_vec();
    keys.sort_unstable();
    keys.dedup();
    let outline = |key: Key| (key, Outline::of(solids[key[0]].pieces[key[1]], solids[key[0]].pose));
    let mut outlines: BTreeMap<Key, Outline> = keys.into_par_iter().map(outline).collect();
    let meetings_of = |&pair: &[Key; 2]| {
        let clearance = solids[pair[0][0]].clearance.max(solids[pair[1][0]].clearance);
        meetings(pair, &outlines, clearance)
    };
    let mut meetings: Vec<Meeting> = pairs.par_iter().flat_map_iter(meetings_of).collect();

    // The same solid gives way all over, or the two would be left with a gap between them.
    let mut losses: BTreeMap<[usize; 2], f64> = BTreeMap::new();
    for meeting in &meetings {
        *losses.entry(meeting.solids()).or_default() += meeting.losses[0] - meeting.losses[1];
    }
    // Hulls that only graze each other come last, when they are mostly clear already.
    meetings.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    for meeting in &meetings {
        meeting.settle(usize::from(losses[&meeting.solids()] > 0.0), &mut outlines);
    }

    let mut trimmed = BTreeMap::new();
    for (key, Outline { mut hulls, .. }) in outlines.into_iter().filter(|it| it.1.meets_another) {
        let pose = solids[key[0]].pose;
        for Trimmed { corners, bearings } in &mut hulls {
            corners.iter_mut().for_each(|corner| *corner = pose.to_solid(*corner));
            bearings.iter_mut().for_each(|bearing| *bearing = pose.unturned(*bearing));
        }
        trimmed.insert(key, hulls);
    }
    trimmed
}

/// The pieces of different solids whose boxes touch, each pair with the earlier solid's first.
fn near_pieces(solids: &[Placed]) -> Vec<[Key; 2]> {
    if solids.len() < 2 {
        return Vec::new();
    }
    let boxes_of = |solid: &Placed| {
        let margin = TOUCHING * solid.clearance;
        let aabb = |piece: &&Piece| {
            let tight = Aabb::of(piece.corners().iter().map(|&it| solid.pose.to_world(it)));
            Aabb { min: tight.min - margin, max: tight.max + margin }
        };
        solid.pieces.par_iter().map(aabb).collect::<Vec<Aabb>>()
    };
    let boxes: Vec<Vec<Aabb>> = solids.iter().map(boxes_of).collect();
    let bounds: Vec<Aabb> =
        boxes.iter().map(|own| Aabb::of(own.iter().flat_map(|it| it.corners()))).collect();
    let mut pairs = Vec::new();
    for (second, first) in near_pairs(bounds.iter().copied()) {
        let mut keys: Vec<Key> = Vec::new();
        for [own, other] in [[first, second], [second, first]] {
            let is_near = |&piece: &usize| boxes[own][piece].intersects(bounds[other]);
            keys.extend((0..boxes[own].len()).filter(is_near).map(|piece| [own, piece]));
        }
        let near = near_pairs(keys.iter().map(|&[solid, piece]| boxes[solid][piece]));
        let near = near.into_iter().map(|(later, earlier)| [keys[earlier], keys[later]]);
        pairs.extend(near.filter(|[a, b]| a[0] != b[0]));
    }
    pairs
}

impl Outline {
    fn of(piece: &Piece, pose: Pose) -> Self {
        let mut faces: Vec<DVec3> =
            piece.outer_triangles().map(|[a, b, c]| (b - a).cross(c - a)).collect();
        faces.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let mut normals = Vec::new();
        for normal in faces.into_iter().filter_map(DVec3::try_normalize) {
            if normals.len() < MAX_NORMALS {
                add_direction(&mut normals, pose.rotation * normal);
            }
        }
        // The air in a rougher hull might reach far into what fits its notch, as a pane does its opening.
        let most = if normals.len() < MAX_NORMALS { MAX_EXACT_PARTS } else { MAX_CURVED_PARTS };
        let parts = piece.exact_convex_parts(most).unwrap_or_else(|| piece.convex_parts());
        let (mut hulls, mut shapes) = (Vec::new(), Vec::new());
        for mut corners in parts {
            corners.iter_mut().for_each(|corner| *corner = pose.to_world(*corner));
            let aabb = Aabb::of(corners.iter().copied());
            shapes.push((aabb, HullShape::new(&around(&corners, aabb.centre()), f32::MAX)));
            hulls.push(Trimmed { corners, bearings: Vec::new() });
        }
        Self { hulls, shapes, normals, meets_another: false }
    }

    /// Whether an overlap of this depth goes right through the solid, as through a pane that is flush with its wall.
    fn is_passed_through(&self, hull: usize, normal: DVec3, depth: f64) -> bool {
        let corners = &self.hulls[hull].corners;
        let has_face = |normal: DVec3| self.normals.iter().any(|own| own.dot(normal) > PARALLEL);
        has_face(normal) && has_face(-normal) && depth > PARALLEL * extent(corners, normal)
    }
}

/// Among the normals of their outer faces, the way in which two hulls overlap least, and how far that is.
fn way_apart([(a, first), (b, second)]: [(&Outline, usize); 2]) -> Option<(DVec3, f64)> {
    let mut best: Option<(DVec3, f64)> = None;
    for normal in a.normals.iter().copied().chain(b.normals.iter().map(|&normal| -normal)) {
        let depth = overlap([&a.hulls[first], &b.hulls[second]], normal);
        if best.is_none_or(|(_, least)| depth < least)
            && !a.is_passed_through(first, normal, depth)
            && !b.is_passed_through(second, normal, depth)
        {
            best = Some((normal, depth));
        }
    }
    best
}

fn meetings(pair: [Key; 2], outlines: &BTreeMap<Key, Outline>, clearance: f64) -> Vec<Meeting> {
    let ([a, b], mut found) = (pair.map(|key| &outlines[&key]), Vec::new());
    let (touching, deepest) = (TOUCHING * clearance, DEEPEST * clearance);
    for (first, (own_box, own_shape)) in a.shapes.iter().enumerate() {
        for (second, (other_box, other_shape)) in b.shapes.iter().enumerate() {
            let Some((own, other)) = own_shape.as_ref().zip(other_shape.as_ref()) else { continue };
            let offset = (other_box.centre() - own_box.centre()).as_vec3();
            let (here, there) = (EnginePose::IDENTITY, EnginePose::from_translation(offset));
            let meets = own_box.gap_squared(*other_box) <= touching * touching
                && distance(&here, own, &there, other)
                    .is_ok_and(|it| it.distance <= touching as f32);
            if !meets {
                continue;
            }
            let hulls = [&a.hulls[first], &b.hulls[second]];
            // Edges may cross, or the air in a hull may meet something.
            let any_way = || {
                let normal = contact(&here, own, &there, other, touching as f32).ok()??.normal1;
                let normal = normal.as_dvec3().try_normalize()?;
                Some((normal, overlap(hulls, normal)))
            };
            let is_shallow = |&(_, depth): &(DVec3, f64)| depth <= deepest;
            let way = way_apart([(a, first), (b, second)]).filter(is_shallow).or_else(any_way);
            let Some((normal, depth)) = way.filter(is_shallow) else { continue };
            let loss = |hull: &Trimmed, outwards: DVec3| match depth > ROUNDING * clearance {
                true => {
                    let kept = reach(&hull.corners, outwards) - depth;
                    volume(&clipped(&hull.corners, -outwards, -kept))
                }
                false => 0.0,
            };
            let losses = [loss(hulls[0], normal), loss(hulls[1], -normal)];
            let hulls = [(pair[0], first), (pair[1], second)];
            found.push(Meeting { hulls, normal, depth, losses, clearance });
        }
    }
    found
}

impl Meeting {
    fn solids(&self) -> [usize; 2] {
        self.hulls.map(|([solid, _], _)| solid)
    }

    /// The first or the second `gives_way`.
    fn settle(&self, gives_way: usize, outlines: &mut BTreeMap<Key, Outline>) {
        let sides = self.hulls.map(|(key, hull)| (&outlines[&key], hull));
        let hulls = sides.map(|(outline, hull)| &outline.hulls[hull]);
        let planned = (self.normal, overlap(hulls, self.normal));
        let (normal, depth) = way_apart(sides).filter(|way| way.1 <= planned.1).unwrap_or(planned);
        if depth < -TOUCHING * self.clearance {
            return;
        }
        for (side, outwards) in [normal, -normal].into_iter().enumerate() {
            let (key, hull) = self.hulls[side];
            let Some(outline) = outlines.get_mut(&key) else { continue };
            let Trimmed { corners, bearings } = &mut outline.hulls[hull];
            if side == gives_way && depth > ROUNDING * self.clearance {
                if depth < (1.0 - LEAST_KEPT) * extent(corners, outwards) {
                    *corners = clipped(corners, outwards, reach(corners, outwards) - depth);
                } else {
                    corners.iter_mut().for_each(|corner| *corner -= outwards * depth);
                }
            }
            if outwards.y.abs() > BEARING {
                add_direction(bearings, outwards);
            }
            outline.meets_another = true;
        }
    }
}

fn add_direction(known: &mut Vec<DVec3>, direction: DVec3) {
    if known.iter().all(|other| other.dot(direction) < PARALLEL) {
        known.push(direction);
    }
}

fn overlap([first, second]: [&Trimmed; 2], normal: DVec3) -> f64 {
    reach(&first.corners, normal) + reach(&second.corners, -normal)
}

fn extent(corners: &[DVec3], along: DVec3) -> f64 {
    reach(corners, along) + reach(corners, -along)
}

fn around(corners: &[DVec3], origin: DVec3) -> Vec<DVec3> {
    corners.iter().map(|&corner| corner - origin).collect()
}

/// Wound outwards. Points that lie in one plane may have none.
fn triangles(corners: &[DVec3]) -> Vec<[DVec3; 3]> {
    let Hull { corners, triangles, .. } = Hull::of(corners);
    let place = |corner: u32| corners[corner as usize];
    triangles.into_iter().map(|triangle| triangle.map(place)).collect()
}

fn volume(corners: &[DVec3]) -> f64 {
    let cone = |[a, b, c]: [DVec3; 3]| (a - corners[0]).dot((b - a).cross(c - a)) / 6.0;
    triangles(corners).into_iter().map(cone).sum()
}

/// The corners of what a hull has no further than `limit` along a unit vector.
fn clipped(corners: &[DVec3], outwards: DVec3, limit: f64) -> Vec<DVec3> {
    let height = |corner: DVec3| corner.dot(outwards) - limit;
    let mut kept: Vec<DVec3> = corners.iter().copied().filter(|&it| height(it) <= 0.0).collect();
    for [a, b, c] in triangles(corners) {
        // Each edge runs upwards in one of its two triangles.
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if height(from) < 0.0 && height(to) > 0.0 {
                kept.push(from.lerp(to, height(from) / (height(from) - height(to))));
            }
        }
    }
    kept
}
