//! The steering rule in eight lanes. Seeking and fleeing are both worked out, and one is selected.
//!
//! The rule normalises three times in a row, and each must wait for the last. So it comes in four
//! parts, which end where a square root and a division begin: `plan`, `wish`, `turn` and
//! `new_heading`. With a loop for each, the processor fills the wait with the next eight fish.

use common::simd::Vec3x8;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

use crate::cells::SHORTEST_SQUARED;
use crate::scene::{Scene, School};
use crate::water::Walls;

/// A school's settings.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    alignment: f32,
    separation: f32,
    target: f32,
    dt: f32,
    /// The distance swum in a step.
    pub(super) stride: f32,
    walls: Option<Walls>,
}

/// What eight fish know of the others.
pub(super) struct Surroundings<S: Simd> {
    pub(super) to_mean_heading: Vec3x8<S>,
    pub(super) from_centre: Vec3x8<S>,
    pub(super) goal: Vec3x8<S>,
    /// As [`encode`](super::cell::encode) gives it.
    pub(super) flight: f32x8<S>,
}

/// Eight fish, between the parts of the rule.
#[derive(Clone, Copy)]
pub(super) struct Plan<S: Simd> {
    position: Vec3x8<S>,
    heading: Vec3x8<S>,
    align: Scaled<S>,
    separate: Scaled<S>,
    /// Towards the goal, then the wish, and then the new heading.
    urge: Scaled<S>,
    fleeing: mask32x8<S>,
}

/// A vector, and the factor that gives it the length that it should have.
#[derive(Clone, Copy)]
struct Scaled<S: Simd> {
    vector: Vec3x8<S>,
    factor: f32x8<S>,
}

impl<S: Simd> Scaled<S> {
    /// The factor is zero if the vector has no direction.
    #[inline(always)]
    fn new(vector: Vec3x8<S>, length: impl SimdInto<f32x8<S>, S>) -> Self {
        let (simd, length_squared) = (vector.x.token(), vector.length_squared());
        let factor = length.simd_into(simd) / length_squared.sqrt();
        Self { vector, factor: zero_unless(length_squared.simd_gt(SHORTEST_SQUARED), factor) }
    }

    #[inline(always)]
    fn get(&self) -> Vec3x8<S> {
        self.vector * self.factor
    }
}

impl<S: Simd> Plan<S> {
    #[inline(always)]
    pub(super) fn blank(simd: S) -> Self {
        let zero = Vec3x8::splat(simd, glam::Vec3::ZERO);
        let none = Scaled { vector: zero, factor: zero.x };
        Self {
            position: zero,
            heading: zero,
            align: none,
            separate: none,
            urge: none,
            fleeing: zero.x.simd_gt(0.0),
        }
    }

    #[inline(always)]
    pub(super) fn wish(&mut self) {
        let (to_goal, seek) = (self.urge.vector, self.urge.get());
        let flock = self.align.get() + self.separate.get() + seek;
        let wish = Scaled::new(Vec3x8::select(self.fleeing, to_goal - seek, flock), 1.0);
        let one = f32x8::splat(self.fleeing.token(), 1.0);
        self.urge = Scaled { factor: self.fleeing.select(one, wish.factor), ..wish };
    }
}

impl Rule {
    pub(super) fn new(scene: &Scene, school: &School, dt: f32) -> Self {
        let &School { alignment, separation, target, speed, .. } = school;
        Self {
            alignment,
            separation,
            target,
            dt,
            stride: speed * dt,
            walls: Walls::new(scene, speed),
        }
    }

    #[inline(always)]
    pub(super) fn plan<S: Simd>(
        &self,
        position: Vec3x8<S>,
        heading: Vec3x8<S>,
        near: Surroundings<S>,
    ) -> Plan<S> {
        let target = f32x8::splat(position.x.token(), self.target);
        let weight = near.flight.simd_eq(0.0).select(target, near.flight.max(0.0));
        Plan {
            position,
            heading,
            align: Scaled::new(near.to_mean_heading, self.alignment),
            separate: Scaled::new(near.from_centre, self.separation),
            urge: Scaled::new(near.goal - position, weight),
            fleeing: near.flight.simd_gt(0.0),
        }
    }

    #[inline(always)]
    pub(super) fn turn<S: Simd>(&self, plan: &mut Plan<S>) {
        let (mut wish, at) = (plan.urge.get(), plan.position);
        if let Some(walls) = &self.walls {
            let (low, high) = (walls.free_low, walls.free_high);
            let x = at.x.max(low.x).min(high.x);
            let y = at.y.max(low.y).min(high.y);
            let z = at.z.max(low.z).min(high.z);
            wish = wish + (Vec3x8 { x, y, z } - at) * walls.gain;
        }
        plan.urge = Scaled::new(plan.heading + (wish - plan.heading) * self.dt, 1.0);
    }

    #[inline(always)]
    pub(super) fn new_heading<S: Simd>(&self, plan: &Plan<S>) -> Vec3x8<S> {
        let heading = Vec3x8::select(plan.urge.factor.simd_gt(0.0), plan.urge.get(), plan.heading);
        let Some(Walls { low, high, .. }) = &self.walls else { return heading };
        let next = plan.position + heading * self.stride;
        Vec3x8 {
            x: bounce(heading.x, next.x, low.x, high.x),
            y: bounce(heading.y, next.y, low.y, high.y),
            z: bounce(heading.z, next.z, low.z, high.z),
        }
    }
}

/// One instruction, where a select against zero becomes two.
#[inline(always)]
pub(super) fn zero_unless<S: Simd>(mask: mask32x8<S>, value: f32x8<S>) -> f32x8<S> {
    let bits: i32x8<S> = value.bitcast();
    (bits & mask.to_vector()).bitcast()
}

#[inline(always)]
fn bounce<S: Simd>(heading: f32x8<S>, next: f32x8<S>, low: f32, high: f32) -> f32x8<S> {
    next.simd_gt(high).select(-heading.abs(), next.simd_lt(low).select(heading.abs(), heading))
}
