//! Finds the joint forces that balance a set of loads.
//!
//! Many sets of forces would balance them. A real solid takes the one with the least elastic
//! energy. So each joint is a short beam, each chunk may shift and turn by a tiny amount, and
//! preconditioned conjugate gradients find the movements at which every chunk is in balance. The
//! movements only serve to give forces: nothing on screen bends.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DVec3};

use crate::components::{Chunk, Joint};
use crate::cutter::outer;

/// Concrete's, in pascals. Steady forces do not depend on it; it sets how far a blow spreads.
const YOUNGS_MODULUS: f64 = 3.0e10;

/// A force and a moment, or a shift and a turn.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spatial {
    pub(super) linear: DVec3,
    pub(super) angular: DVec3,
}

impl Spatial {
    /// `force`, acting at `arm` from the point that moments are taken about.
    #[inline]
    pub(super) fn force_at(force: DVec3, arm: DVec3) -> Self {
        Self { linear: force, angular: arm.cross(force) }
    }

    #[inline]
    fn dot(self, other: Self) -> f64 {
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

/// A matrix that treats shifts and turns separately, and all shifts alike.
#[derive(Clone, Copy)]
struct Block {
    linear: f64,
    angular: DMat3,
}

impl Block {
    #[inline]
    fn apply(&self, to: Spatial) -> Spatial {
        Spatial { linear: to.linear * self.linear, angular: self.angular * to.angular }
    }
}

/// A joint, as a spring at its face.
pub(super) struct Beam {
    ends: [usize; 2],
    /// From each chunk's centre to the face's.
    arms: [DVec3; 2],
    stiffness: Block,
}

impl Beam {
    /// `ends` are the indices of the joint's two chunks in `nodes`.
    pub(super) fn new(joint: &Joint, ends: [usize; 2], nodes: &[Chunk]) -> Self {
        let section = &joint.section;
        let arms = ends.map(|end| section.centre - nodes[end].centre);
        let per_area = YOUNGS_MODULUS / (arms[0] - arms[1]).dot(section.normal).abs();
        let stiffness =
            Block { linear: per_area * section.area, angular: section.moment_tensor() * per_area };
        Self { ends, arms, stiffness }
    }

    /// What the first chunk exerts on the second, about the face's centre.
    #[inline]
    pub(super) fn load(&self, movements: &[Spatial]) -> Spatial {
        let at_face = |end: usize| {
            let Spatial { linear, angular } = movements[self.ends[end]];
            Spatial { linear: linear + angular.cross(self.arms[end]), angular }
        };
        self.stiffness.apply(at_face(0) - at_face(1))
    }
}

/// The linear system for one island.
pub(super) struct Balance<'a> {
    pub(super) nodes: &'a [Chunk],
    pub(super) beams: &'a [Beam],
    /// The nodes that cannot move.
    pub(super) held: &'a [bool],
    /// 1 / t² for a load that lasts t seconds, which the chunks' inertia then helps to bear. 0 for
    /// one that lasts.
    pub(super) suddenness: f64,
}

/// A solve in progress. It can be paused between steps without losing its speed of convergence.
pub(super) struct Solve {
    yields: Vec<Block>,
    residual: Vec<Spatial>,
    direction: Vec<Spatial>,
    response: Vec<Spatial>,
    previous_error: f64,
    goal: f64,
}

impl Solve {
    /// Starts from the guess in `movements`. The solve is done when the loads left unbalanced are
    /// less than the share `tolerance` of `loads`.
    pub(super) fn new(
        balance: &Balance,
        loads: &[Spatial],
        movements: &mut [Spatial],
        tolerance: f64,
    ) -> Self {
        let yields = balance.inverse_diagonal();
        let goal = energy(&yields, loads) * tolerance * tolerance;
        if goal == 0.0 {
            movements.fill(Spatial::default());
        }
        let direction = vec![Spatial::default(); loads.len()];
        let mut response = direction.clone();
        balance.resistance(movements, &mut response);
        let residual = loads.iter().zip(&response).map(|(&load, &met)| load - met).collect();
        Self { yields, residual, direction, response, previous_error: f64::INFINITY, goal }
    }

    /// Improves `movements` for at most `iterations`, and says whether the solve is done.
    pub(super) fn advance(
        &mut self,
        balance: &Balance,
        movements: &mut [Spatial],
        iterations: usize,
    ) -> bool {
        let Self { yields, residual, direction, response, previous_error, goal } = self;
        for _ in 0..iterations {
            let error = energy(yields, residual);
            if error <= *goal {
                return true;
            }
            let keep = error / std::mem::replace(previous_error, error);
            for ((direction, by), &left) in direction.iter_mut().zip(&*yields).zip(&*residual) {
                *direction = by.apply(left) + *direction * keep;
            }
            balance.resistance(direction, response);
            let curvature: f64 = direction.iter().zip(&*response).map(|(a, &b)| a.dot(b)).sum();
            let stride = error / curvature;
            // Rounding has left nothing to gain.
            if !stride.is_normal() {
                return true;
            }
            for node in 0..movements.len() {
                movements[node] += direction[node] * stride;
                residual[node] += response[node] * -stride;
            }
        }
        false
    }
}

/// The size of a set of loads, in a measure that weighs forces and moments fairly.
fn energy(yields: &[Block], loads: &[Spatial]) -> f64 {
    yields.iter().zip(loads).map(|(by, &load)| by.apply(load).dot(load)).sum()
}

impl Balance<'_> {
    fn inertia(&self, node: &Chunk) -> Block {
        Block { linear: node.mass * self.suddenness, angular: node.inertia * self.suddenness }
    }

    /// The loads that would cause `movements`.
    fn resistance(&self, movements: &[Spatial], loads: &mut [Spatial]) {
        for ((load, node), &movement) in loads.iter_mut().zip(self.nodes).zip(movements) {
            *load = self.inertia(node).apply(movement);
        }
        for beam in self.beams {
            let Spatial { linear, angular } = beam.load(movements);
            let about =
                |end: usize| Spatial { linear, angular: angular + beam.arms[end].cross(linear) };
            loads[beam.ends[0]] += about(0);
            loads[beam.ends[1]] = loads[beam.ends[1]] - about(1);
        }
    }

    /// How each node would yield if all its neighbours were held. Zero for a held node, which is
    /// all that it takes to keep it still.
    fn inverse_diagonal(&self) -> Vec<Block> {
        let mut diagonal: Vec<Block> = self.nodes.iter().map(|node| self.inertia(node)).collect();
        for beam in self.beams {
            for (end, arm) in beam.ends.into_iter().zip(beam.arms) {
                diagonal[end].linear += beam.stiffness.linear;
                diagonal[end].angular +=
                    beam.stiffness.angular + point_inertia(arm) * beam.stiffness.linear;
            }
        }
        let invert = |(block, &held): (Block, &bool)| match held || block.linear == 0.0 {
            true => Block { linear: 0.0, angular: DMat3::ZERO },
            false => {
                Block { linear: block.linear.recip(), angular: block.angular.inverse_or_zero() }
            }
        };
        diagonal.into_iter().zip(self.held).map(invert).collect()
    }
}

/// The inertia tensor of a unit mass at `arm`.
pub(super) fn point_inertia(arm: DVec3) -> DMat3 {
    DMat3::IDENTITY * arm.length_squared() - outer(arm, arm)
}
