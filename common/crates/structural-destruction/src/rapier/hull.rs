//! One convex part of a collider, a little smaller than its piece.

use glam::DVec3;
use simulation_basics::Aabb;

use super::hull_shape::HullShape;
use crate::Settings;

/// A corner lies on a side of the solid's box if it is within this share of the box's diagonal.
const ON_SIDE: f64 = 1e-6;
/// It lies on a bearing face if it is within this share of the clearance.
const ON_BEARING: f64 = 0.01;
/// Two of the six sides, as bits.
const TOP: u32 = 0b000_010;
const BOTTOM: u32 = 0b010_000;
/// One that retreats is made this much smaller.
const RETREAT: f64 = 0.9;

pub(super) struct Hull {
    /// From the piece's centre of mass.
    corners: Vec<DVec3>,
    pub(super) aabb: Aabb,
    /// A sliver can be too flat for a hull in `f32`.
    pub(super) shape: Option<HullShape>,
    swept_thickness: f32,
}

impl Hull {
    /// It shrinks towards where it meets the solid's `bounds`, the bottom above all. So a flat base stays
    /// flat, and a free solid stands on all of it and not on its three lowest corners.
    pub(super) fn with_clearance(
        mut corners: Vec<DVec3>,
        bounds: Aabb,
        &Settings { clearance, max_shrink, swept_thickness, .. }: &Settings,
        skin: f64,
    ) -> Self {
        let near = DVec3::splat(ON_SIDE * bounds.diagonal());
        let sides_of = |corner: DVec3| {
            let (low, high) =
                ((corner - bounds.min).cmplt(near), (bounds.max - corner).cmplt(near));
            low.bitmask() << 3 | high.bitmask()
        };
        let rank = |&sides: &u32| (sides & BOTTOM, sides.count_ones(), sides);
        let best = corners.iter().map(|&corner| sides_of(corner)).max_by_key(rank);
        let pivot = mean(corners.iter().filter(|&&corner| Some(sides_of(corner)) == best));
        let radius = corners.iter().map(|corner| corner.distance(pivot)).fold(0.0, f64::max);
        let mut scale = DVec3::splat(1.0 - max_shrink.min(clearance / radius));
        // One that reaches from the bottom to the top keeps its height, or what lies on it would start with a fall.
        let all_sides = corners.iter().fold(0, |all, &corner| all | sides_of(corner));
        if all_sides & (BOTTOM | TOP) == BOTTOM | TOP {
            scale.y = 1.0 - 2.0 * skin / bounds.size().y;
        }
        // It stands back from those sides by its skin.
        let is_on = |side: u32| f64::from(best.unwrap_or_default() >> side & 1);
        let inwards = DVec3::from_array([0, 1, 2].map(|axis| is_on(axis + 3) - is_on(axis))) * skin;
        corners.iter_mut().for_each(|corner| *corner += inwards);
        Self::scaled(corners, pivot + inwards, scale, swept_thickness as f32)
    }

    /// The same for one that meets another solid. Its faces that look along `bearings` stay in their planes, and
    /// so does its base. So nothing that rests on it, or that it rests on, starts with a fall.
    pub(super) fn with_bearings(
        corners: &[DVec3],
        mut bearings: Vec<DVec3>,
        bounds: Aabb,
        &Settings { clearance, max_shrink, swept_thickness, .. }: &Settings,
        skin: f64,
    ) -> Self {
        let near = (ON_BEARING * clearance).max(ON_SIDE * bounds.diagonal());
        let is_on_base = corners.iter().any(|corner| corner.y - bounds.min.y < near);
        if is_on_base && !bearings.iter().any(|it| it.abs_diff_eq(DVec3::NEG_Y, ON_BEARING)) {
            bearings.push(DVec3::NEG_Y);
        }
        bearings.truncate(u32::BITS as usize);
        // By corner, a bit for each bearing that it is on.
        let mut sets = vec![0_u32; corners.len()];
        for (bit, &bearing) in bearings.iter().enumerate() {
            let furthest = reach(corners, bearing);
            for (set, corner) in sets.iter_mut().zip(corners) {
                *set |= u32::from(furthest - corner.dot(bearing) < near) << bit;
            }
        }
        let all = sets.iter().fold(0, |all, set| all | set);
        let radius = Aabb::of(corners.iter().copied()).diagonal() / 2.0;
        let mut moved = Vec::with_capacity(corners.len());
        for (&corner, &own) in corners.iter().zip(&sets) {
            // With one pivot for all, every face stays flat.
            let set = if sets.contains(&all) { all } else { own };
            let on_same = corners.iter().zip(&sets).filter(|(_, other)| *other & set == set);
            let pivot = mean(on_same.map(|(corner, _)| corner));
            // It stands back from each of those by its skin.
            let mut outwards = DVec3::ZERO;
            for (_, &bearing) in bearings.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1)
            {
                outwards += bearing * (skin - outwards.dot(bearing)).max(0.0);
            }
            moved.push(corner.lerp(pivot, max_shrink.min(clearance / radius)) - outwards);
        }
        Self::new(moved, swept_thickness as f32)
    }

    fn scaled(mut corners: Vec<DVec3>, pivot: DVec3, scale: DVec3, swept_thickness: f32) -> Self {
        corners.iter_mut().for_each(|corner| *corner = pivot + (*corner - pivot) * scale);
        Self::new(corners, swept_thickness)
    }

    fn new(corners: Vec<DVec3>, swept_thickness: f32) -> Self {
        Self {
            aabb: Aabb::of(corners.iter().copied()),
            shape: HullShape::new(&corners, swept_thickness),
            corners,
            swept_thickness,
        }
    }

    pub(super) fn retreat(&mut self) {
        let (middle, corners) = (mean(self.corners.iter()), std::mem::take(&mut self.corners));
        *self = Self::scaled(corners, middle, DVec3::splat(RETREAT), self.swept_thickness);
    }
}

pub(super) fn mean<'a>(points: impl Iterator<Item = &'a DVec3> + Clone) -> DVec3 {
    points.clone().sum::<DVec3>() / points.count() as f64
}

/// How far the furthest corner is along a unit vector.
pub(super) fn reach(corners: &[DVec3], along: DVec3) -> f64 {
    corners.iter().map(|corner| corner.dot(along)).fold(f64::MIN, f64::max)
}
