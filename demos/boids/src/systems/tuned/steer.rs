//! The steering rule in eight lanes. Seeking and fleeing are both worked out, and one is selected.

use bytemuck::TransparentWrapper;
use common::app::Clock;
use common::ecs::{Query, Res};
use common::simd::{LANES, SimdLevel, Vec3x8, padded};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, mask32x8};
use glam::Vec3;

use super::table::{Advice, CellTable};
use crate::cells::SHORTEST_SQUARED;
use crate::components::{CellSlot, Heading, Position};

/// Batches that go through each of the three loops together.
const BLOCK: usize = 16;

pub(crate) fn steer(
    clock: Res<Clock>,
    simd: Res<SimdLevel>,
    table: Res<CellTable>,
    mut fish: Query<(&mut Position, &mut Heading, &CellSlot)>,
) {
    fish.par_columns(|(positions, headings, slots)| {
        let (positions, headings) = (Position::peel_slice_mut(positions), Heading::peel_slice_mut(headings));
        dispatch!(simd.level(), simd => steer_rows(simd, positions, headings, slots, &table.advice, clock.dt));
    });
}

#[inline(always)]
fn steer_rows<S: Simd>(
    simd: S,
    positions: &mut [Vec3],
    headings: &mut [Vec3],
    slots: &[CellSlot],
    advice: &[Advice],
    dt: f32,
) {
    let (positions, last_positions) = positions.as_chunks_mut();
    let (headings, last_headings) = headings.as_chunks_mut();
    let (slots, last_slots) = slots.as_chunks();
    let zero = f32x8::splat(simd, 0.0);
    let still = Vec3x8 { x: zero, y: zero, z: zero };
    let mut plans =
        [Plan { heading: still, urge: still, fleeing: zero.simd_gt(0.0), stride: zero }; BLOCK];
    for ((positions, headings), slots) in
        positions.chunks_mut(BLOCK).zip(headings.chunks_mut(BLOCK)).zip(slots.chunks(BLOCK))
    {
        steer_block(simd, (positions, headings, slots), &mut plans, advice, dt);
    }
    let (mut positions, mut headings) = ([padded(last_positions)], [padded(last_headings)]);
    steer_block(
        simd,
        (&mut positions, &mut headings, &[padded(last_slots)]),
        &mut plans,
        advice,
        dt,
    );
    last_positions.copy_from_slice(&positions[0][..last_slots.len()]);
    last_headings.copy_from_slice(&headings[0][..last_slots.len()]);
}

/// Eight fish, between the loops of [`steer_block`].
#[derive(Clone, Copy)]
struct Plan<S: Simd> {
    heading: Vec3x8<S>,
    /// The wish before it is normalised, and then the new heading before that is.
    urge: Vec3x8<S>,
    fleeing: mask32x8<S>,
    stride: f32x8<S>,
}

type Batches<'a> = (&'a mut [[Vec3; LANES]], &'a mut [[Vec3; LANES]], &'a [[CellSlot; LANES]]);

/// The rule normalises three times in a row, and each must wait for the last. With a loop for
/// each, the processor fills the wait with the next batch.
#[inline(always)]
fn steer_block<S: Simd>(
    simd: S,
    (positions, headings, slots): Batches,
    plans: &mut [Plan<S>],
    advice: &[Advice],
    dt: f32,
) {
    let plans = &mut plans[..slots.len()];
    for (batch, plan) in plans.iter_mut().enumerate() {
        let cell = |lane: usize| &advice[slots[batch][lane].0 as usize];
        let (position, heading) =
            (Vec3x8::load(simd, &positions[batch]), Vec3x8::load(simd, &headings[batch]));
        let (mean_heading, alignment) = Vec3x8::load_rows(simd, |lane| cell(lane).heading.as_ref());
        let align = unit(mean_heading - heading) * alignment;
        let (centre, separation) = Vec3x8::load_rows(simd, |lane| cell(lane).centre.as_ref());
        let separate = unit(position - centre) * separation;
        let (goal, goal_weight) = Vec3x8::load_rows(simd, |lane| cell(lane).goal.as_ref());
        let seek = unit(goal - position) * goal_weight;
        let (motion, _) = Vec3x8::load_rows(simd, |lane| cell(lane).motion.as_ref());
        let fleeing = motion.x.simd_gt(0.0);
        let urge = Vec3x8::select(fleeing, (goal - position) - seek, align + separate + seek);
        *plan = Plan { heading, urge, fleeing, stride: motion.y };
    }
    for Plan { heading, urge, fleeing, .. } in &mut *plans {
        *urge = *heading + (Vec3x8::select(*fleeing, *urge, unit(*urge)) - *heading) * dt;
    }
    for ((plan, positions), headings) in plans.iter().zip(positions).zip(headings) {
        let has_direction = plan.urge.length_squared().simd_gt(SHORTEST_SQUARED);
        let heading = Vec3x8::select(has_direction, unit(plan.urge), plan.heading);
        heading.store(headings);
        (Vec3x8::load(simd, positions) + heading * plan.stride).store(positions);
    }
}

#[inline(always)]
fn unit<S: Simd>(vector: Vec3x8<S>) -> Vec3x8<S> {
    let length_squared = vector.length_squared();
    let zero = f32x8::splat(length_squared.token(), 0.0);
    vector * length_squared.simd_gt(SHORTEST_SQUARED).select(length_squared.sqrt().recip(), zero)
}
