//! A school's occupied cells, in slots that last as long as a cell has fish.

use glam::Vec3;
use rayon::prelude::*;

use super::cell::{Cell, Key, VACANT};
use super::directory::Directory;
use crate::cells::Cells;
use crate::components::{CellSlot, SchoolId};

/// Cells in one task of a pass over them.
pub(super) const CELLS_PER_TASK: usize = 4096;

/// By school.
#[derive(Default)]
pub(crate) struct Tables(pub(super) Vec<Table>);

pub(super) struct Table {
    pub(super) cell_size: f32,
    /// By slot. Slot 0 is always vacant, for fish that have no cell.
    pub(super) cells: Vec<Cell>,
    /// For each thread but the first, the cells' keys with sums of its own. They have no fish
    /// between steps, and lack the cells that opened since the last survey.
    pub(super) copies: Vec<Vec<Cell>>,
    pub(super) directory: Directory,
    pub(super) vacant: Vec<CellSlot>,
    pub(super) fish: usize,
}

impl Default for Table {
    fn default() -> Self {
        let (copies, directory, vacant) = Default::default();
        Self {
            cell_size: 1.0,
            cells: vec![Cell::empty(VACANT)],
            copies,
            directory,
            vacant,
            fish: 0,
        }
    }
}

impl Table {
    /// Leaves each cell with its key and no fish.
    pub(super) fn forget_advice(&mut self) {
        let tasks = self.cells.par_chunks_mut(CELLS_PER_TASK);
        tasks.for_each(|cells| cells.iter_mut().for_each(|cell| *cell = Cell::empty(cell.key)));
    }

    /// Takes a slot for a cell. The caller tells the directory.
    #[inline(always)]
    pub(super) fn open(&mut self, key: Key) -> CellSlot {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            // Growing holds the old cells and the new together, so the last growth comes early.
            if self.cells.len() == self.cells.capacity() && self.cells.len() > self.fish / 8 {
                self.cells.reserve_exact(self.fish + self.fish / 16);
            }
            self.cells.push(Cell::empty(key));
            CellSlot(self.cells.len() as u32 - 1)
        });
        self.cells[slot.0 as usize] = Cell::empty(key);
        slot
    }
}

impl Cells for Tables {
    fn layout(&self, school: SchoolId) -> (usize, f32) {
        self.0.get(school.0 as usize).map_or((0, 1.0), |table| (table.cells.len(), table.cell_size))
    }

    #[inline]
    fn cell(&self, school: SchoolId, slot: usize) -> (Vec3, u32) {
        let table = &self.0[school.0 as usize];
        (table.cells[slot].coordinates() * table.cell_size, table.cells[slot].count)
    }
}
