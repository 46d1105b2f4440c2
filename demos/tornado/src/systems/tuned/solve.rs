//! The bar solver: tiles in parallel, eight bars at a time, and then the seams.

use common::ecs::{Query, Res, ResMut};
use common::simd::{LANES, SimdLevel, Vec3x8};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::Vec4;
use rayon::prelude::*;

use super::pack::{Batch, PackedBars, Tile};
use crate::components::{Bar, BarNumber};
use crate::points::{PointGroup, Points};
use crate::scene::Scene;
use crate::systems::reference::relax;

pub(crate) fn solve_bars(
    scene: Res<Scene>,
    simd: Res<SimdLevel>,
    mut points: ResMut<Points>,
    mut packed: ResMut<PackedBars>,
    mut bars: Query<&mut Bar>,
) {
    let limit = scene.bars.break_resistance;
    let PackedBars { tiles, seams, entities } = &mut *packed;
    (&mut *tiles, &mut points.groups).into_par_iter().with_max_len(1).for_each(|(tile, points)| {
        dispatch!(simd.level(), simd => solve_tile(simd, tile, points, limit));
    });

    let mut retie = |number: BarNumber, end: usize, index: u32| {
        if let Some(bar) = bars.get(entities[number.0 as usize]) {
            bar.ends[end].index = index;
        }
    };
    for (number, end, index) in tiles.iter_mut().flat_map(|tile| tile.tears.drain(..)) {
        retie(number, end, index);
    }
    for (number, bar) in seams {
        if let Some(end) = solve_seam(bar, &mut points.groups, limit) {
            retie(*number, end, bar.ends[end].index);
        }
    }
}

#[inline(always)]
fn solve_tile<S: Simd>(simd: S, tile: &mut Tile, points: &mut PointGroup, limit: f32) {
    for batch in 0..tile.batches.len() {
        let stretch = relax_batch(simd, &tile.batches[batch], &mut points.now);
        let overstrained = stretch.abs().simd_gt(limit).to_bitmask();
        if overstrained != 0 {
            tear_lanes(tile, batch, overstrained, points);
        }
    }
}

/// [`relax`] in eight lanes.
#[inline(always)]
fn relax_batch<S: Simd>(simd: S, batch: &Batch, points: &mut [Vec4]) -> f32x8<S> {
    let [a_indices, b_indices] = batch.ends;
    let (a, a_mobility) = Vec3x8::load_rows(simd, |lane| points[a_indices[lane] as usize].as_ref());
    let (b, b_mobility) = Vec3x8::load_rows(simd, |lane| points[b_indices[lane] as usize].as_ref());

    let span = b - a;
    let length = span.length_squared().sqrt();
    let stretch = length - f32x8::load_array_ref(simd, &batch.rest_lengths);
    let divisor = length * (a_mobility + b_mobility);
    let correction = span * divisor.simd_gt(0.0).select(stretch / divisor, f32x8::splat(simd, 0.0));

    let a_rows = (a + correction * a_mobility).to_rows(a_mobility);
    let b_rows = (b - correction * b_mobility).to_rows(b_mobility);
    for lane in 0..LANES {
        points[a_indices[lane] as usize] = a_rows[lane].into();
        points[b_indices[lane] as usize] = b_rows[lane].into();
    }
    stretch
}

#[cold]
fn tear_lanes(tile: &mut Tile, batch: usize, lanes: u64, points: &mut PointGroup) {
    let (ends, numbers) = (&mut tile.batches[batch].ends, tile.numbers[batch]);
    for lane in (0..LANES).filter(|lane| lanes >> lane & 1 == 1) {
        if lane > 0 && numbers[lane] == numbers[lane - 1] {
            // Padding follows the bar that it repeats.
            ends.iter_mut().for_each(|indices| indices[lane] = indices[lane - 1]);
        } else if let Some((end, index)) = tear(|end| points.tear(ends[end][lane])) {
            ends[end][lane] = index;
            tile.tears.push((BarNumber(numbers[lane]), end, index));
        }
    }
}

/// Returns the end that tore, if one did.
fn solve_seam(bar: &mut Bar, groups: &mut [PointGroup], limit: f32) -> Option<usize> {
    let [a, b] = bar.ends.map(|end| (end.group as usize, end.index as usize));
    let stretch;
    ([groups[a.0].now[a.1], groups[b.0].now[b.1]], stretch) =
        relax(groups[a.0].now[a.1], groups[b.0].now[b.1], bar.rest_length);
    if stretch.abs() <= limit {
        return None;
    }
    let (end, index) = tear(|end| groups[bar.ends[end].group as usize].tear(bar.ends[end].index))?;
    bar.ends[end].index = index;
    Some(end)
}

/// Tries the second end, then the first. Returns the end that tore and its new index.
fn tear(mut tear_end: impl FnMut(usize) -> Option<u32>) -> Option<(usize, u32)> {
    [1, 0].into_iter().find_map(|end| Some((end, tear_end(end)?)))
}
