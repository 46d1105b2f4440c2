//! Forces with their moments, and the springs that make them.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DVec3};

use crate::cutter::{Section, outer};

/// A force and a moment, or a shift and a turn.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Spatial {
    pub(crate) linear: DVec3,
    pub(crate) angular: DVec3,
}

impl Spatial {
    /// `force`, acting at `arm` from the point that moments are taken about.
    #[inline]
    pub(crate) fn force_at(force: DVec3, arm: DVec3) -> Self {
        Self { linear: force, angular: arm.cross(force) }
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }
}

impl Add for Spatial {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for Spatial {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Spatial {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for Spatial {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// A spring at a point. It resists all shifts alike, and turns about that point separately.
#[derive(Clone, Copy)]
pub(crate) struct Spring {
    pub(super) centre: DVec3,
    pub(super) linear: f64,
    pub(super) angular: DMat3,
}

impl Spring {
    pub(super) const SLACK: Self = Self { centre: DVec3::ZERO, linear: 0.0, angular: DMat3::ZERO };

    /// A joint, as a beam with its face's section, as long as from one centre of mass to the other.
    pub(crate) fn of_joint(section: &Section, [from, to]: [DVec3; 2], youngs_modulus: f64) -> Self {
        // Concave chunks can have their centres side by side.
        let length = (to - from)
            .dot(section.normal)
            .abs()
            .max(0.1 * from.distance(to))
            .max(0.001 * section.area.sqrt());
        let per_area = youngs_modulus / length;
        Self {
            centre: section.centre,
            linear: per_area * section.area,
            angular: section.moment_tensor() * per_area,
        }
    }

    /// A chunk's inertia, which resists a load that lasts only `duration` as a spring to the ground would.
    pub(crate) fn of_inertia(centre: DVec3, mass: f64, inertia: DMat3, duration: f64) -> Self {
        let suddenness = duration.powi(-2);
        Self { centre, linear: mass * suddenness, angular: inertia * suddenness }
    }

    /// The one spring that acts exactly as these two do side by side.
    #[inline]
    pub(super) fn beside(self, other: Self) -> Self {
        let (linear, apart) = (self.linear + other.linear, other.centre - self.centre);
        if self.linear == 0.0 {
            return other;
        }
        let share = other.linear / linear;
        let angular = self.angular + other.angular + point_inertia(apart) * (self.linear * share);
        Self { centre: self.centre + apart * share, linear, angular }
    }
}

/// The inertia tensor of a unit mass at `arm`.
#[inline]
pub(crate) fn point_inertia(arm: DVec3) -> DMat3 {
    DMat3::IDENTITY * arm.length_squared() - outer(arm, arm)
}

/// A symmetric matrix in two thirds of the space.
#[derive(Clone, Copy, Default)]
pub(super) struct Symmetric {
    diagonal: DVec3,
    /// yz, zx and xy.
    across: DVec3,
}

impl From<DMat3> for Symmetric {
    #[inline]
    fn from(matrix: DMat3) -> Self {
        Self {
            diagonal: matrix.diagonal(),
            across: DVec3::new(matrix.y_axis.z, matrix.z_axis.x, matrix.x_axis.y),
        }
    }
}

impl Symmetric {
    #[inline(always)]
    pub(super) fn times(&self, vector: DVec3) -> DVec3 {
        let (DVec3 { x, y, z }, [yz, zx, xy]) = (vector, self.across.to_array());
        self.diagonal * vector + DVec3::new(xy * y + zx * z, xy * x + yz * z, zx * x + yz * y)
    }

    #[inline]
    pub(super) fn in_full(&self) -> DMat3 {
        let ([xx, yy, zz], [yz, zx, xy]) = (self.diagonal.to_array(), self.across.to_array());
        DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz])
    }
}
