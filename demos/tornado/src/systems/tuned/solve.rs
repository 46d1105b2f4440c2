//! The bar solver: tiles in parallel, a batch at a time, and then the seams.

use common::ecs::{Query, Res, ResMut};
use common::simd::SimdLevel;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::pack::{Numbered, PackedBars, Tile};
use crate::components::{Bar, BarNumber};
use crate::points::{PointGroup, Points};
use crate::scene::Scene;
use crate::systems::reference::relax;
use crate::systems::regions::cut;

pub(crate) fn solve_bars(
    scene: Res<Scene>,
    simd: Res<SimdLevel>,
    mut points: ResMut<Points>,
    mut packed: ResMut<PackedBars>,
    mut bars: Query<&mut Bar>,
) {
    let PackedBars { tiles, entities } = &mut *packed;
    for _ in 0..scene.bars.iterations {
        solve_tiles(*simd, 0, tiles, &mut points.groups);
        for (number, end, index) in tiles.iter_mut().flat_map(|tile| tile.tears.drain(..)) {
            if let Some(bar) = bars.get(entities[number.0 as usize]) {
                bar.ends[end].index = index;
            }
        }
    }
}

/// Solves both halves in parallel, and then the seam between them. So only the town's first cut
/// is solved while other threads wait. `first` is the number of `tiles[0]`.
fn solve_tiles(simd: SimdLevel, first: usize, tiles: &mut [Tile], groups: &mut [PointGroup]) {
    match tiles {
        [] => {}
        [tile] => {
            dispatch!(simd.level(), simd => solve_tile(simd, tile, &mut groups[0]));
            solve_singly(&mut tile.spokes, first, groups, &mut tile.tears);
        }
        _ => {
            let middle = cut(tiles.len());
            let ((near, far), (near_groups, far_groups)) =
                (tiles.split_at_mut(middle), groups.split_at_mut(middle));
            rayon::join(
                || solve_tiles(simd, first, near, near_groups),
                || solve_tiles(simd, first + middle, far, far_groups),
            );
            let Tile { seam, tears, .. } = &mut tiles[middle];
            solve_singly(seam, first, groups, tears);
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

/// `first` is the number of `groups[0]`.
fn solve_singly(
    bars: &mut [Numbered],
    first: usize,
    groups: &mut [PointGroup],
    tears: &mut Vec<(BarNumber, usize, u32)>,
) {
    for (number, bar) in bars {
        let ends @ [a, b] = bar.ends.map(|end| (end.group as usize - first, end.index as usize));
        let stretch;
        ([groups[a.0].now[a.1], groups[b.0].now[b.1]], stretch) =
            relax(groups[a.0].now[a.1], groups[b.0].now[b.1], bar.rest_length);
        if stretch.abs() > bar.break_resistance
            && let Some((end, index)) = tear(|end| groups[ends[end].0].tear(bar.ends[end].index))
        {
            bar.ends[end].index = index;
            tears.push((*number, end, index));
        }
    }
}

/// Tries the second end, then the first. Returns the end that tore and its new index.
fn tear(mut tear_end: impl FnMut(usize) -> Option<u32>) -> Option<(usize, u32)> {
    [1, 0].into_iter().find_map(|end| Some((end, tear_end(end)?)))
}
