//! The fast kernel: the same rules as `reference`, with almost no hashing.
//!
//! A fish takes about twenty steps to cross a cell. So cells keep their slots from step to step,
//! each fish remembers its slot, and only those that have left their cell ask the hash map.
//!
//! Sums are integers. Integer addition gives the same result in any order, so each thread adds its
//! share of the fish into an array of its own, and the result does not depend on how they were
//! shared out. Steering then takes eight fish at a time, and reads one cache line of each one's
//! cell.

mod bin;
mod steer;
mod sums;
mod survey;
mod table;

pub(crate) use bin::bin_fish;
pub(crate) use steer::steer;
pub(crate) use survey::survey_cells;
pub(crate) use table::CellTable;
