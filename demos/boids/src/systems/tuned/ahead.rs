//! Asks for memory before a pass over the fish needs it.

use common::simd::{LANES, prefetch};
use fearless_simd::Simd;
use glam::Vec3;

use super::cell::Cell;
use crate::components::CellSlot;

/// In batches. The columns come from further away than the cells, and the processor's own
/// prefetching of them stops at every page.
const CELLS_AHEAD: usize = 4;
const COLUMNS_AHEAD: usize = 48;
/// This many fit in any L2 cache, from which the processor fetches in time by itself.
const CELLS_IN_CACHE: usize = 6000;

/// Brings a small table into the cache, from which other schools may have pushed it.
#[inline(always)]
pub(super) fn ask_for_all<S: Simd>(simd: S, cells: &[Cell]) {
    if cells.len() <= CELLS_IN_CACHE {
        cells.iter().for_each(|cell| prefetch(simd, cell));
    }
}

/// Takes the batch that is being worked on, with the slots from that batch on.
#[inline(always)]
pub(super) fn ask_ahead<S: Simd>(
    simd: S,
    (positions, headings, slots): (&[Vec3; LANES], &[Vec3; LANES], &[[CellSlot; LANES]]),
    cells: &[Cell],
) {
    for column in [positions, headings] {
        let later = column.as_ptr().wrapping_add(COLUMNS_AHEAD * LANES);
        prefetch(simd, later);
        prefetch(simd, later.wrapping_add(LANES / 2));
    }
    prefetch(simd, slots.as_ptr().wrapping_add(COLUMNS_AHEAD));
    if let Some(later) = slots.get(CELLS_AHEAD).filter(|_| cells.len() > CELLS_IN_CACHE) {
        for slot in later {
            prefetch(simd, cells.as_ptr().wrapping_add(slot.0 as usize));
        }
    }
}
