//! The occupied cells of all schools, in slots that last as long as a cell has fish.

use foldhash::HashMap;
use glam::Vec4;

use super::sums::Sums;
use crate::cells::CellKey;
use crate::components::{CellSlot, SchoolId};

/// All that a fish needs of its cell and its school, as four rows of one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Advice {
    /// The mean heading; `w` is the weight of alignment.
    pub(super) heading: Vec4,
    /// The mean position; `w` is the weight of separation.
    pub(super) centre: Vec4,
    /// The target or the obstacle; `w` is the target's weight, or the distance to flee to.
    pub(super) goal: Vec4,
    /// `x` is 1 when the goal is to be fled; `y` is the distance swum in a step.
    pub(super) motion: Vec4,
}

/// Which slot belongs to which cell.
pub(super) struct Directory {
    slots: HashMap<CellKey, CellSlot>,
    /// By slot: the cell's coordinates, and its size in `w`. A vacant slot has NaN, which matches
    /// no position. Slot 0 is always vacant, for fish that have no cell.
    pub(super) bounds: Vec<Vec4>,
    pub(super) schools: Vec<SchoolId>,
    vacant: Vec<CellSlot>,
}

impl Default for Directory {
    fn default() -> Self {
        let (slots, vacant) = Default::default();
        Self { slots, bounds: vec![Vec4::NAN], schools: vec![SchoolId(0)], vacant }
    }
}

impl Directory {
    #[inline(always)]
    pub(super) fn find(&self, key: CellKey) -> Option<CellSlot> {
        self.slots.get(&key).copied()
    }

    pub(super) fn find_or_open(&mut self, key: CellKey, size: f32) -> CellSlot {
        *self.slots.entry(key).or_insert_with(|| {
            let slot = self.vacant.pop().unwrap_or_else(|| {
                self.bounds.push(Vec4::NAN);
                self.schools.push(key.school());
                CellSlot(self.bounds.len() as u32 - 1)
            });
            self.bounds[slot.0 as usize] = key.coordinates().extend(size);
            self.schools[slot.0 as usize] = key.school();
            slot
        })
    }

    pub(super) fn close(&mut self, slot: CellSlot) {
        let bounds = std::mem::replace(&mut self.bounds[slot.0 as usize], Vec4::NAN);
        self.slots.remove(&CellKey::new(self.schools[slot.0 as usize], bounds.truncate()));
        self.vacant.push(slot);
    }
}

/// One thread's part of the binning.
#[derive(Default)]
pub(super) struct Shard {
    /// By slot. All zero between steps.
    pub(super) sums: Vec<Sums>,
    /// The rows of fish that have entered a cell with no slot yet.
    pub(super) pioneers: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct CellTable {
    pub(super) directory: Directory,
    pub(super) shards: Vec<Shard>,
    /// By slot.
    pub(super) advice: Vec<Advice>,
}
