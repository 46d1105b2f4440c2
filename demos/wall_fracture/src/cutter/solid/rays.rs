//! Rays along z through a mesh, to tell what is inside it.

use common::mesh_file::bounds;
use glam::{DVec2, DVec3};

use super::TriangleMesh;

/// The grid is made coarser until a triangle is listed in no more than this many squares, on average.
const MOST_LISTINGS: usize = 12;

/// A grid over x and y, with the triangles that may cover each square.
pub(in crate::cutter) struct Rays<'a> {
    mesh: &'a TriangleMesh,
    low: DVec2,
    squares_per_length: DVec2,
    side: usize,
    /// By square, where its triangles start in `listed`.
    starts: Vec<usize>,
    listed: Vec<u32>,
}

pub(in crate::cutter) struct Hit {
    pub(in crate::cutter) triangle: usize,
    pub(in crate::cutter) z: f64,
    /// 1 where the ray leaves the solid, and -1 where it enters.
    pub(in crate::cutter) step: i32,
}

impl<'a> Rays<'a> {
    pub(in crate::cutter) fn new(mesh: &'a TriangleMesh) -> Self {
        let [low, high] = bounds(mesh.positions.iter().copied()).map(DVec3::truncate);
        let (count, (starts, listed)) = (mesh.triangles.len(), Default::default());
        let mut rays = Self {
            mesh,
            low,
            squares_per_length: DVec2::ZERO,
            side: 2 * count.isqrt(),
            starts,
            listed,
        };
        loop {
            rays.side = rays.side.div_ceil(2);
            rays.squares_per_length = rays.side as f64 / (high - low);
            let area = |triangle| {
                let [first, last] = rays.corner_squares(triangle);
                (last[0] + 1 - first[0]) * (last[1] + 1 - first[1])
            };
            if (0..count).map(area).sum::<usize>() <= MOST_LISTINGS * count {
                break;
            }
        }
        let mut starts = vec![0; rays.side * rays.side + 1];
        (0..count)
            .flat_map(|triangle| rays.squares_of(triangle))
            .for_each(|square| starts[square] += 1);
        (1..starts.len()).for_each(|square| starts[square] += starts[square - 1]);
        let mut listed = vec![0; starts[starts.len() - 1]];
        for (triangle, square) in (0..count)
            .flat_map(|triangle| rays.squares_of(triangle).map(move |square| (triangle, square)))
        {
            starts[square] -= 1;
            listed[starts[square]] = triangle as u32;
        }
        Self { starts, listed, ..rays }
    }

    /// The triangles that the ray from `point` towards +z passes through, in no order.
    pub(in crate::cutter) fn beyond(&self, point: DVec3) -> impl Iterator<Item = Hit> {
        let [x, y] = self.square(point);
        let square = x + y * self.side;
        self.listed[self.starts[square]..self.starts[square + 1]].iter().filter_map(
            move |&triangle| {
                let corners = self.mesh.corners(triangle as usize);
                let [a, b, c] = corners.map(|corner| (corner - point).truncate());
                let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                let step = if areas.element_sum() > 0.0 { 1 } else { -1 };
                // A ray exactly along an edge counts for only one of the two triangles there.
                let is_within = |(area, edge): (f64, DVec2)| {
                    let (area, edge) = (area * f64::from(step), edge * f64::from(step));
                    area > 0.0 || (area == 0.0 && (edge.y, edge.x) > (0.0, 0.0))
                };
                let hits = areas.to_array().into_iter().zip([c - b, a - c, b - a]).all(is_within);
                let z = point.z
                    + areas.dot(DVec3::from(corners.map(|corner| corner.z - point.z)))
                        / areas.element_sum();
                (hits && z > point.z).then_some(Hit { triangle: triangle as usize, z, step })
            },
        )
    }

    pub(in crate::cutter) fn is_inside(&self, point: DVec3) -> bool {
        self.beyond(point).map(|hit| hit.step).sum::<i32>() > 0
    }

    fn square(&self, point: DVec3) -> [usize; 2] {
        ((point.truncate() - self.low) * self.squares_per_length)
            .to_array()
            .map(|place| (place as usize).min(self.side - 1))
    }

    fn corner_squares(&self, triangle: usize) -> [[usize; 2]; 2] {
        bounds(self.mesh.corners(triangle)).map(|corner| self.square(corner))
    }

    fn squares_of(&self, triangle: usize) -> impl Iterator<Item = usize> + use<> {
        let ([first, last], side) = (self.corner_squares(triangle), self.side);
        (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| x + y * side))
    }
}
