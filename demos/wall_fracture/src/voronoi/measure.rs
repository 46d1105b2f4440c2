//! Volumes, areas and their moments, by summing over tetrahedra and triangles.

use glam::{DMat3, DVec3};

use super::Polyhedron;

pub(crate) fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The triangles of a convex polygon, measured from `origin`.
fn fan(polygon: &[DVec3], origin: DVec3) -> impl Iterator<Item = [DVec3; 3]> {
    polygon[1..].windows(2).map(move |edge| [polygon[0], edge[0], edge[1]].map(|at| at - origin))
}

/// The mean of r rᵀ over a triangle or tetrahedron, times 12 or 20. A fourth corner is the origin.
fn second_moment([a, b, c]: [DVec3; 3]) -> DMat3 {
    outer(a, a) + outer(b, b) + outer(c, c) + outer(a + b + c, a + b + c)
}

#[derive(Clone, Copy)]
pub(crate) struct Solid {
    pub(crate) volume: f64,
    pub(crate) centre: DVec3,
    /// The inertia tensor about the centre, for a density of 1.
    pub(crate) inertia: DMat3,
}

impl Solid {
    pub(crate) fn of(shape: &Polyhedron) -> Self {
        let origin = shape.corners[0];
        let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for (_, face) in shape.faces() {
            for [a, b, c] in fan(&face, origin) {
                let part = a.dot(b.cross(c)) / 6.0;
                volume += part;
                first += (a + b + c) * (part / 4.0);
                second += second_moment([a, b, c]) * (part / 20.0);
            }
        }
        let centre = first / volume;
        let spread = second - outer(centre, centre) * volume;
        let inertia = DMat3::IDENTITY * spread.diagonal().element_sum() - spread;
        Self { volume, centre: origin + centre, inertia }
    }
}

/// A flat face, as an engineer sees the cross-section of a beam.
#[derive(Clone, Copy)]
pub(crate) struct Section {
    pub(crate) area: f64,
    pub(crate) centre: DVec3,
    pub(crate) normal: DVec3,
    /// The two principal axes in the face, and the second moment of area about each.
    pub(crate) axes: [(DVec3, f64); 2],
}

impl Section {
    /// `None` for a polygon with less than the `smallest` area.
    pub(crate) fn of(polygon: &[DVec3], smallest: f64) -> Option<Self> {
        let origin = polygon[0];
        let (mut area_vector, mut first, mut second) = (DVec3::ZERO, DVec3::ZERO, DMat3::ZERO);
        for [a, b, c] in fan(polygon, origin) {
            let part = (b - a).cross(c - a) / 2.0;
            area_vector += part;
            first += (a + b + c) * (part.length() / 3.0);
            second += second_moment([a, b, c]) * (part.length() / 12.0);
        }
        let area = Some(area_vector.length()).filter(|&area| area > smallest)?;
        let (normal, centre) = (area_vector / area, first / area);
        let spread = second - outer(centre, centre) * area;

        // The eigenvector of the larger eigenvalue of a symmetric 2×2 matrix.
        let (u, v) = normal.any_orthonormal_pair();
        let (uu, uv, vv) = (u.dot(spread * u), u.dot(spread * v), v.dot(spread * v));
        let larger = (uu + vv) / 2.0 + (((uu - vv) / 2.0).powi(2) + uv * uv).sqrt();
        let long = if uu >= vv { u * (larger - vv) + v * uv } else { u * uv + v * (larger - uu) };
        let long = long.normalize_or(u);
        // The floor keeps rounding from making a sliver's moment zero or negative.
        let smaller = (uu + vv - larger).max(larger * 1e-12);
        let axes = [(long, smaller), (normal.cross(long), larger)];
        Some(Self { area, centre: origin + centre, normal, axes })
    }

    /// The second moment of area about the normal, which resists twisting.
    pub(crate) fn polar_moment(&self) -> f64 {
        self.axes[0].1 + self.axes[1].1
    }

    /// A tensor with these values along the two axes and the normal.
    pub(crate) fn moment_tensor(&self) -> DMat3 {
        let all = self.axes.into_iter().chain([(self.normal, self.polar_moment())]);
        all.map(|(axis, moment)| outer(axis, axis) * moment).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::voronoi::cells;

    #[test]
    fn a_brick_has_its_textbook_volume_and_inertia() {
        let bounds = [DVec3::new(1.0, 1.0, 1.0), DVec3::new(3.0, 4.0, 5.0)];
        let solid = Solid::of(cells(&[DVec3::ZERO], bounds)[0].as_ref().unwrap());
        assert!((solid.volume - 24.0).abs() < 1e-12);
        assert!(solid.centre.abs_diff_eq(DVec3::new(2.0, 2.5, 3.0), 1e-12));
        // m (b² + c²) / 12 about each axis.
        let expected = DMat3::from_diagonal(DVec3::new(50.0, 40.0, 26.0));
        assert!(solid.inertia.abs_diff_eq(expected, 1e-10));
    }

    #[test]
    fn a_tilted_rectangle_has_its_textbook_moments() {
        let (long, short) = (DVec3::new(0.6, 0.0, 0.8), DVec3::Y);
        let corners = [DVec3::ZERO, long * 6.0, long * 6.0 + short * 2.0, short * 2.0];
        let section = Section::of(&corners.map(|corner| corner + 9.0), 0.0).unwrap();
        assert!((section.area - 12.0).abs() < 1e-12);
        assert!(section.centre.abs_diff_eq(long * 3.0 + short + 9.0, 1e-12));
        assert!(section.normal.abs_diff_eq(long.cross(short), 1e-12));
        // b h³ / 12 about each axis.
        let [(axis, weak), (_, strong)] = section.axes;
        assert!((axis.dot(long).abs() - 1.0).abs() < 1e-12);
        assert!((weak - 4.0).abs() < 1e-10 && (strong - 36.0).abs() < 1e-10);
    }
}
