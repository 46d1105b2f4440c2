//! One rule, written for one bar and for eight, and the orders in which it is applied.

use common::glam::Vec4;
use common::simd::{LANES, Vec3x8};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::layout::{Batch, Tile};

/// Moves the free ends of a bar until it has its rest length.
#[inline]
fn relax(a: Vec4, b: Vec4, rest_length: f32) -> [Vec4; 2] {
    let span = (b - a).truncate();
    let length = span.length();
    let divisor = length * (a.w + b.w);
    let share = if divisor > 0.0 { (length - rest_length) / divisor } else { 0.0 };
    let correction = (span * share).extend(0.0);
    [a + correction * a.w, b - correction * b.w]
}

pub(super) fn one_by_one(Tile { points, bars, .. }: &mut Tile) {
    for bar in bars {
        let [a, b] = bar.ends.map(|end| end as usize);
        [points[a], points[b]] = relax(points[a], points[b], bar.rest_length);
    }
}

/// The bars between the two halves of `tiles`, the first of which has the number `first`.
fn boundary(tiles: &mut [Tile], first: usize) {
    let bars = std::mem::take(&mut tiles[tiles.len() / 2].boundary);
    for &(homes, bar) in &bars {
        let ([i, j], [a, b]) = (homes.map(|home| home - first), bar.ends.map(|end| end as usize));
        [tiles[i].points[a], tiles[j].points[b]] =
            relax(tiles[i].points[a], tiles[j].points[b], bar.rest_length);
    }
    tiles[tiles.len() / 2].boundary = bars;
}

/// Every boundary, once all the tiles are done.
pub(super) fn all_boundaries(tiles: &mut [Tile], first: usize) {
    if tiles.len() > 1 {
        let (left, right) = tiles.split_at_mut(tiles.len() / 2);
        all_boundaries(left, first);
        all_boundaries(right, first + left.len());
        boundary(tiles, first);
    }
}

/// Both halves in parallel, and then at once the boundary between them.
pub(super) fn dissected(
    tiles: &mut [Tile],
    first: usize,
    relax_tile: &(impl Fn(&mut Tile) + Sync),
) {
    if let [tile] = tiles {
        return relax_tile(tile);
    }
    let middle = tiles.len() / 2;
    let (left, right) = tiles.split_at_mut(middle);
    rayon::join(
        || dissected(left, first, relax_tile),
        || dissected(right, first + middle, relax_tile),
    );
    boundary(tiles, first);
}

/// [`relax`] for eight bars at once. The `if` has become a choice in each lane.
#[inline(always)]
pub(super) fn in_lanes<S: Simd>(simd: S, Tile { points, batches, .. }: &mut Tile) {
    let rows: &mut [[f32; 4]] = bytemuck::cast_slice_mut(points);
    for Batch { ends: [first, second], rest_lengths } in &*batches {
        let (a, a_is_free) = Vec3x8::load_rows(simd, |lane| &rows[first[lane] as usize]);
        let (b, b_is_free) = Vec3x8::load_rows(simd, |lane| &rows[second[lane] as usize]);
        let lengths = (b - a).length_squared().sqrt();
        let stretches = lengths - f32x8::load_array_ref(simd, rest_lengths);
        let divisors = lengths * (a_is_free + b_is_free);
        let shares = divisors.simd_gt(0.0).select(stretches / divisors, f32x8::splat(simd, 0.0));
        let corrections = (b - a) * shares;
        let a = (a + corrections * a_is_free).to_rows(a_is_free);
        let b = (b - corrections * b_is_free).to_rows(b_is_free);
        for lane in 0..LANES {
            rows[first[lane] as usize] = a[lane];
            rows[second[lane] as usize] = b[lane];
        }
    }
}
