//! Convex hulls of few corners, as an engine wants them in a file.

use glam::DVec3;
use simulation_basics::Aabb;

use crate::hulls::hull_triangles;
use crate::piece::Piece;
use crate::polyhedron::area_vector;

/// A point that sticks out by less than this share of its part's diagonal needs no corner.
const NEAR_ENOUGH: f64 = 0.01;
/// A hull that is under this share of the longest one's size is left out.
const SPECK: f64 = 0.15;
const MAX_HULLS: usize = 16;

/// A closed convex shape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hull {
    /// In the solid's coordinates.
    pub corners: Vec<DVec3>,
    /// Indices of corners, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Piece {
    /// Its [`convex_parts`](Self::convex_parts), each with only the corners that stick out furthest: at most
    /// `max_corners`, or 4 if that is less. Each has some volume. Specks are left out, and if over 16 remain, the
    /// smallest join others.
    pub fn simple_hulls(&self, max_corners: usize) -> Vec<Hull> {
        let with_box = |points: Vec<DVec3>| (Aabb::of(points.iter().copied()), points);
        let mut parts: Vec<(Aabb, Vec<DVec3>)> =
            self.convex_parts().into_iter().map(with_box).collect();
        parts.sort_by(|a, b| b.0.diagonal().total_cmp(&a.0.diagonal()));
        let least = parts.first().map_or(0.0, |(aabb, _)| SPECK * aabb.diagonal());
        parts.retain(|(aabb, _)| aabb.diagonal() >= least);
        for (aabb, mut points) in parts.split_off(MAX_HULLS.min(parts.len())) {
            let with = |host: Aabb| host.including(aabb.min).including(aabb.max);
            let growth =
                |host: Aabb| with(host).size().element_product() - host.size().element_product();
            if let Some(host) = parts.iter_mut().min_by(|a, b| growth(a.0).total_cmp(&growth(b.0)))
            {
                host.0 = with(host.0);
                host.1.append(&mut points);
            }
        }
        parts.iter().filter_map(|(_, points)| simplified(points, max_corners)).collect()
    }
}

impl Hull {
    /// The convex hull of these points, with the same bits on every platform. If they lie in one plane it is flat
    /// or empty, and if one is not finite it is empty.
    pub fn of(points: &[DVec3]) -> Self {
        let mut hull = Self { corners: Vec::new(), triangles: Vec::new() };
        for triangle in hull_triangles(points) {
            hull.triangles.push(triangle.map(|corner| {
                let known = hull.corners.iter().position(|&own| own == corner);
                hull.corners.extend(known.is_none().then_some(corner));
                known.unwrap_or(hull.corners.len() - 1) as u32
            }));
        }
        hull
    }

    fn faces(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.corners[corner as usize]))
    }

    fn volume(&self) -> f64 {
        self.faces().map(|face| (face[0] - self.corners[0]).dot(area_vector(face)) / 6.0).sum()
    }
}

/// From a large tetrahedron, it takes in the furthest point again and again, as quickhull does, but stops early.
fn simplified(points: &[DVec3], max_corners: usize) -> Option<Hull> {
    let furthest = |distance: &dyn Fn(DVec3) -> f64| {
        points.iter().map(|&point| (point, distance(point))).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let aabb = Aabb::of(points.iter().copied());
    let (a, _) = furthest(&|point| point.distance(aabb.centre()))?;
    let (b, _) = furthest(&|point| point.distance(a))?;
    let (c, _) = furthest(&|point| area_vector([a, b, point]).length())?;
    let normal = area_vector([a, b, c]).try_normalize()?;
    let (d, thickness) = furthest(&|point| normal.dot(point - a).abs())?;
    let near_enough = (NEAR_ENOUGH * aabb.diagonal()).min(thickness / 4.0);

    let mut hull = Hull::of(&[a, b, c, d]);
    for _ in 4..max_corners {
        let planes: Vec<_> =
            hull.faces().map(|face| (area_vector(face).normalize_or_zero(), face[0])).collect();
        let beyond =
            |point: DVec3| planes.iter().map(|(out, at)| out.dot(point - at)).fold(0.0, f64::max);
        let (point, distance) = furthest(&beyond)?;
        if distance <= near_enough {
            break;
        }
        hull = Hull::of(&[&hull.corners[..], &[point]].concat());
    }
    (hull.volume() > 0.0).then_some(hull)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lattice_has_a_cube_for_its_hull_and_points_with_no_volume_give_it_none() {
        let lattice = |n: u32| DVec3::from([n % 3, n / 3 % 3, n / 9].map(f64::from));
        let mut points: Vec<DVec3> = (0..27).map(lattice).collect();
        let cube = Hull::of(&points);
        assert!((cube.volume() - 8.0).abs() < 1e-12);
        assert!(!cube.corners.contains(&DVec3::ONE));
        assert_eq!(cube.triangles.len(), 2 * cube.corners.len() - 4);
        for count in [0, 1, 2, 3, 4, 9] {
            assert_eq!(Hull::of(&points[..count]).volume(), 0.0, "{count}");
        }
        points.push(DVec3::NAN);
        assert!(Hull::of(&points).triangles.is_empty());
    }
}
