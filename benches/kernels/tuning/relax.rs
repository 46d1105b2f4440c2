//! One rule, written three ways that give the same bits.

use common::glam::Vec4;
use common::simd::{LANES, Vec3x8};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::layout::{Batch, Tile, Town};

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

pub(super) fn boundary(Town { tiles, boundary }: &mut Town) {
    for &([first, second], bar) in &*boundary {
        let [a, b] = bar.ends.map(|end| end as usize);
        [tiles[first].points[a], tiles[second].points[b]] =
            relax(tiles[first].points[a], tiles[second].points[b], bar.rest_length);
    }
}

/// The middle of [`relax`], for eight bars. The `if` has become a choice in each lane.
#[inline(always)]
fn shares<S: Simd>(simd: S, spans: Vec3x8<S>, free_ends: f32x8<S>, batch: &Batch) -> f32x8<S> {
    let lengths = spans.length_squared().sqrt();
    let stretches = lengths - f32x8::load_array_ref(simd, &batch.rest_lengths);
    let divisors = lengths * free_ends;
    divisors.simd_gt(0.0).select(stretches / divisors, f32x8::splat(simd, 0.0))
}

/// Transposes both ends into lanes, and back.
#[inline(always)]
pub(super) fn in_lanes<S: Simd>(simd: S, Tile { points, batches, .. }: &mut Tile) {
    let rows: &mut [[f32; 4]] = bytemuck::cast_slice_mut(points);
    for batch in &*batches {
        let [first, second] = &batch.ends;
        let (a, a_is_free) = Vec3x8::load_rows(simd, |lane| &rows[first[lane] as usize]);
        let (b, b_is_free) = Vec3x8::load_rows(simd, |lane| &rows[second[lane] as usize]);
        let corrections = (b - a) * shares(simd, b - a, a_is_free + b_is_free, batch);
        let a = (a + corrections * a_is_free).to_rows(a_is_free);
        let b = (b - corrections * b_is_free).to_rows(b_is_free);
        for lane in 0..LANES {
            rows[first[lane] as usize] = a[lane];
            rows[second[lane] as usize] = b[lane];
        }
    }
}

/// Transposes only the spans, and only one way. The points stay the rows that they are stored as.
#[inline(always)]
pub(super) fn by_spans<S: Simd>(simd: S, Tile { points, batches, .. }: &mut Tile) {
    for batch in &*batches {
        let [first, second] = &batch.ends;
        let [mut a, mut b, mut rows] = [[Vec4::ZERO; LANES]; 3];
        for lane in 0..LANES {
            (a[lane], b[lane]) = (points[first[lane] as usize], points[second[lane] as usize]);
            // The span, with the number of free ends as its `w`.
            rows[lane] = b[lane] + a[lane] * Vec4::new(-1.0, -1.0, -1.0, 1.0);
        }
        let (spans, free_ends) = Vec3x8::load_rows(simd, |lane| rows[lane].as_ref());
        let shares = shares(simd, spans, free_ends, batch);
        for lane in 0..LANES {
            let correction = rows[lane] * shares[lane] * Vec4::new(1.0, 1.0, 1.0, 0.0);
            points[first[lane] as usize] = a[lane] + correction * a[lane].w;
            points[second[lane] as usize] = b[lane] - correction * b[lane].w;
        }
    }
}
