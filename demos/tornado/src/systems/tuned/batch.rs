//! The innermost loop: sixteen bars that share no point, solved as two sets of eight lanes.
//!
//! A square root and a division in a row take some forty cycles, and the processor cannot look far
//! enough ahead to fill them from the next batch. Two sets in one batch fill them for each other.

#![allow(unsafe_code)]

use common::simd::{LANES, Vec3x8};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::Vec4;

use crate::components::Bar;

const SETS: usize = 2;
pub(super) const BATCH_SIZE: usize = SETS * LANES;

/// A short batch repeats its last bar, whose lanes then compute and store the same values.
#[repr(align(64))]
pub(super) struct Batch {
    /// For the first ends and the second, twice the index in the tile. x86 can scale an index by
    /// 8 for nothing, but not by a point's 16 bytes.
    doubled: [[u32; BATCH_SIZE]; 2],
    rest_lengths: [f32; BATCH_SIZE],
}

impl Batch {
    pub(super) fn new(bars: &[Bar; BATCH_SIZE]) -> Self {
        Self {
            doubled: [0, 1].map(|end| bars.map(|bar| 2 * bar.ends[end].index)),
            rest_lengths: bars.map(|bar| bar.rest_length),
        }
    }

    pub(super) fn point(&self, end: usize, lane: usize) -> u32 {
        self.doubled[end][lane] / 2
    }

    pub(super) fn set_point(&mut self, end: usize, lane: usize, index: u32) {
        self.doubled[end][lane] = 2 * index;
    }

    /// `reference::relax` for every bar. Returns how much too long each was.
    #[inline(always)]
    pub(super) fn relax<S: Simd>(&self, simd: S, points: &mut [Vec4]) -> [f32x8<S>; SETS] {
        let mut rows = Rows::new(simd, &self.doubled, points);
        let zero = f32x8::splat(simd, 0.0);
        let mut ends = [[(Vec3x8 { x: zero, y: zero, z: zero }, zero); 2]; SETS];
        let (mut stretches, mut pulls) = ([zero; SETS], [zero; SETS]);
        for set in 0..SETS {
            let (a, a_mobility) = Vec3x8::load_rows(simd, |lane| rows.get(0, set * LANES + lane));
            let (b, b_mobility) = Vec3x8::load_rows(simd, |lane| rows.get(1, set * LANES + lane));
            ends[set] = [(a, a_mobility), (b, b_mobility)];
            stretches[set] = (b - a).length_squared().sqrt();
        }
        for set in 0..SETS {
            let divisor = stretches[set] * (ends[set][0].1 + ends[set][1].1);
            stretches[set] -= f32x8::load_array_ref(simd, &self.rest_lengths.as_chunks().0[set]);
            pulls[set] = divisor.simd_gt(0.0).select(stretches[set] / divisor, zero);
        }
        for (set, [(a, a_mobility), (b, b_mobility)]) in ends.into_iter().enumerate() {
            let correction = (b - a) * pulls[set];
            rows.set(0, set * LANES, (a + correction * a_mobility).to_rows(a_mobility));
            rows.set(1, set * LANES, (b - correction * b_mobility).to_rows(b_mobility));
        }
        stretches
    }
}

/// The points of one batch, with one range check for them all in place of one for each.
struct Rows<'a> {
    doubled: &'a [[u32; BATCH_SIZE]; 2],
    halves: &'a mut [[f32; 2]],
}

impl<'a> Rows<'a> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, doubled: &'a [[u32; BATCH_SIZE]; 2], points: &'a mut [Vec4]) -> Self {
        let halves: &mut [[f32; 2]] = bytemuck::cast_slice_mut(points);
        let mut highest = u32x8::splat(simd, 0);
        for lanes in doubled.as_flattened().as_chunks().0 {
            highest = highest.max(u32x8::load_array_ref(simd, lanes));
        }
        let limit = u32::try_from(halves.len().saturating_sub(1)).unwrap_or(u32::MAX);
        assert!(highest.simd_lt(limit).all_true(), "a bar's point is not in its tile");
        // Loading the indices again is faster than picking them out of the vectors above.
        Self { doubled: std::hint::black_box(doubled), halves }
    }

    #[inline(always)]
    fn get(&self, end: usize, lane: usize) -> &[f32; 4] {
        let at = self.doubled[end][lane] as usize;
        // SAFETY: `new` checked that `at + 1 < halves.len()`, and both borrows have been held
        // since. Two `[f32; 2]` have the size and alignment of one `[f32; 4]`.
        unsafe { &*self.halves.as_ptr().add(at).cast() }
    }

    #[inline(always)]
    fn set(&mut self, end: usize, first: usize, rows: [[f32; 4]; LANES]) {
        for (lane, row) in rows.into_iter().enumerate() {
            let at = self.doubled[end][first + lane] as usize;
            // SAFETY: as in `get`.
            unsafe { self.halves.as_mut_ptr().add(at).cast::<[f32; 4]>().write(row) };
        }
    }
}

#[cfg(test)]
mod tests {
    use common::simd::SimdLevel;
    use fearless_simd::dispatch;

    use super::*;

    #[test]
    fn a_point_past_the_end_is_caught_in_every_lane_at_every_level() {
        for simd in SimdLevel::available() {
            for slot in 0..2 * BATCH_SIZE {
                let is_refused = |doubled_index: u32, point_count: usize| {
                    let mut batch =
                        Batch { doubled: [[0; BATCH_SIZE]; 2], rest_lengths: [1.0; BATCH_SIZE] };
                    batch.doubled.as_flattened_mut()[slot] = doubled_index;
                    let mut points = vec![Vec4::ONE; point_count];
                    let relax =
                        move || dispatch!(simd.level(), simd => _ = batch.relax(simd, &mut points));
                    std::panic::catch_unwind(relax).is_err()
                };
                assert!(!is_refused(8, 5));
                assert!(
                    is_refused(9, 5)
                        && is_refused(10, 5)
                        && is_refused(u32::MAX, 5)
                        && is_refused(0, 0)
                );
            }
        }
    }
}
