//! The steering rule in eight lanes. Seeking and fleeing are both worked out, and one is selected.

use bytemuck::TransparentWrapper;
use common::app::Clock;
use common::ecs::{Query, Res};
use common::simd::{LANES, SimdLevel, Vec3x8, padded};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::Vec3;

use super::table::{Advice, CellTable};
use crate::cells::SHORTEST_SQUARED;
use crate::components::{CellSlot, Heading, Position};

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
    for ((positions, headings), slots) in positions.iter_mut().zip(headings).zip(slots) {
        steer_batch(simd, positions, headings, slots, advice, dt);
    }
    let (mut positions, mut headings) = (padded(last_positions), padded(last_headings));
    steer_batch(simd, &mut positions, &mut headings, &padded(last_slots), advice, dt);
    last_positions.copy_from_slice(&positions[..last_slots.len()]);
    last_headings.copy_from_slice(&headings[..last_slots.len()]);
}

#[inline(always)]
fn steer_batch<S: Simd>(
    simd: S,
    positions: &mut [Vec3; LANES],
    headings: &mut [Vec3; LANES],
    slots: &[CellSlot; LANES],
    advice: &[Advice],
    dt: f32,
) {
    let cell = |lane: usize| &advice[slots[lane].0 as usize];
    let (position, heading) = (Vec3x8::load(simd, positions), Vec3x8::load(simd, headings));
    let (mean_heading, alignment) = Vec3x8::load_rows(simd, |lane| cell(lane).heading.as_ref());
    let align = unit(mean_heading - heading) * alignment;
    let (centre, separation) = Vec3x8::load_rows(simd, |lane| cell(lane).centre.as_ref());
    let separate = unit(position - centre) * separation;
    let (goal, goal_weight) = Vec3x8::load_rows(simd, |lane| cell(lane).goal.as_ref());
    let seek = unit(goal - position) * goal_weight;
    let (motion, _) = Vec3x8::load_rows(simd, |lane| cell(lane).motion.as_ref());
    let (fleeing, stride) = (motion.x.simd_gt(0.0), motion.y);

    let wish = Vec3x8::select(fleeing, (goal - position) - seek, unit(align + separate + seek));
    let turned = heading + (wish - heading) * dt;
    let has_direction = turned.length_squared().simd_gt(SHORTEST_SQUARED);
    let heading = Vec3x8::select(has_direction, unit(turned), heading);
    heading.store(headings);
    (position + heading * stride).store(positions);
}

#[inline(always)]
fn unit<S: Simd>(vector: Vec3x8<S>) -> Vec3x8<S> {
    let length_squared = vector.length_squared();
    let zero = f32x8::splat(length_squared.token(), 0.0);
    vector * length_squared.simd_gt(SHORTEST_SQUARED).select(length_squared.sqrt().recip(), zero)
}
