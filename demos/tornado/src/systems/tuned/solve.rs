//! The bar solver: tiles in parallel, a batch at a time, and then the seams.

use common::ecs::{Query, Res, ResMut};
use common::simd::SimdLevel;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::pack::{PackedBars, Tile};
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
    let PackedBars { tiles, seams, entities } = &mut *packed;
    let mut retie = |number: BarNumber, end: usize, index: u32| {
        if let Some(bar) = bars.get(entities[number.0 as usize]) {
            bar.ends[end].index = index;
        }
    };
    for _ in 0..scene.bars.iterations {
        (&mut *tiles, &mut points.groups).into_par_iter().with_max_len(1).for_each(
            |(tile, points)| {
                dispatch!(simd.level(), simd => solve_tile(simd, tile, points));
            },
        );
        for (number, end, index) in tiles.iter_mut().flat_map(|tile| tile.tears.drain(..)) {
            retie(number, end, index);
        }
        for (number, bar) in &mut *seams {
            if let Some(end) = solve_seam(bar, &mut points.groups) {
                retie(*number, end, bar.ends[end].index);
            }
        }
    }
}

#[inline(always)]
fn solve_tile<S: Simd>(simd: S, tile: &mut Tile, points: &mut PointGroup) {
    for batch in 0..tile.batches.len() {
        let stretches = tile.batches[batch].relax(simd, &mut points.now);
        let mut worst = stretches[0].abs();
        for stretch in &stretches[1..] {
            worst = worst.max(stretch.abs());
        }
        if worst.simd_gt(tile.weakest).any_true() {
            tear_lanes(tile, batch, stretches.map(|set| *set).as_flattened(), points);
        }
    }
}

#[cold]
fn tear_lanes(tile: &mut Tile, batch: usize, stretches: &[f32], points: &mut PointGroup) {
    let (batch, bars) = (&mut tile.batches[batch], &tile.tearing[batch]);
    for (lane, stretch) in
        stretches.iter().enumerate().filter(|(_, stretch)| stretch.abs() > tile.weakest)
    {
        let (number, resistance) = bars[lane];
        if lane > 0 && number.0 == bars[lane - 1].0.0 {
            // Padding follows the bar that it repeats.
            (0..2).for_each(|end| batch.set_point(end, lane, batch.point(end, lane - 1)));
        } else if stretch.abs() > resistance
            && let Some((end, index)) = tear(|end| points.tear(batch.point(end, lane)))
        {
            batch.set_point(end, lane, index);
            tile.tears.push((number, end, index));
        }
    }
}

/// Returns the end that tore, if one did.
fn solve_seam(bar: &mut Bar, groups: &mut [PointGroup]) -> Option<usize> {
    let [a, b] = bar.ends.map(|end| (end.group as usize, end.index as usize));
    let stretch;
    ([groups[a.0].now[a.1], groups[b.0].now[b.1]], stretch) =
        relax(groups[a.0].now[a.1], groups[b.0].now[b.1], bar.rest_length);
    if stretch.abs() <= bar.break_resistance {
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
