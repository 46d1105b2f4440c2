//! Joins every two points that are the right distance apart.
//!
//! The broad phase is a uniform grid whose cells are as wide as the longest bar. Points are sorted by
//! cell, so a point's partners lie in 27 cells, which are 9 runs of the sorted list. Only occupied
//! cells take memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use common::app::check_room;
use common::ecs::{Res, ResMut};
use common::scene::Invalid;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use crate::blueprint::Blueprint;
use crate::ids::PointNumber;
use crate::scene::{Bars, Scene};

/// Pairs that may be tested for each bar allowed. An ordinary town needs well under this.
const MAX_TESTS_PER_BAR: u64 = 50;
/// About what a bar takes at the most, with its share of the points and its picture.
const BAR_BYTES: u64 = 160;

pub(crate) fn find_bars(
    scene: Res<Scene>,
    mut blueprint: ResMut<Blueprint>,
) -> Result<(), Invalid> {
    blueprint.bars = pairs(&blueprint.positions, &scene.bars)?;
    Ok(())
}

/// The pairs (a, b) with a < b, in the order that two nested loops would find them.
pub(super) fn pairs(positions: &[Vec3], rule: &Bars) -> Result<Vec<[PointNumber; 2]>, Invalid> {
    let grid = Grid::new(positions, rule);
    // Points can also be so crowded that most pairs are too close to join.
    let max_tests = MAX_TESTS_PER_BAR * u64::from(rule.max_count.max(Bars::default().max_count));
    if grid.test_count() > max_tests {
        return Err(too_many_bars(rule.max_count));
    }
    // Counting first costs a second search, but refuses a runaway scene before it takes memory.
    let count =
        grid.pair_count(rule.max_count.into()).ok_or_else(|| too_many_bars(rule.max_count))?;
    check_room("towers", count * BAR_BYTES)?;
    let mut pairs: Vec<_> = grid.cells().flat_map_iter(|cell| grid.pairs_from(cell)).collect();
    pairs.par_sort_unstable_by_key(|&[a, b]| (a.index() as u64) << 32 | b.index() as u64);
    Ok(pairs)
}

fn too_many_bars(limit: u32) -> Invalid {
    let cause = format!(
        "the scene has more than {limit} bars, or points too crowded to search; spread the towers and debris out, lower \
         bars.max_length, or raise the limit with --set bars.max_count=N"
    );
    Invalid::new("bars.max_count", cause)
}

struct GridPoint {
    cell: [i32; 3],
    position: Vec3,
    number: PointNumber,
}

struct Grid<'a> {
    sorted: Vec<GridPoint>,
    rule: &'a Bars,
}

impl<'a> Grid<'a> {
    fn new(positions: &[Vec3], rule: &'a Bars) -> Self {
        // The margin covers the rounding of a distance, and the floor keeps cell numbers in range.
        let cell_size = f64::from(rule.max_length).max(0.01) * 1.0001;
        let locate = |(number, &position): (usize, &Vec3)| GridPoint {
            cell: (position.as_dvec3() / cell_size).floor().as_ivec3().to_array(),
            position,
            number: PointNumber::new(number),
        };
        let mut sorted: Vec<GridPoint> = positions.par_iter().enumerate().map(locate).collect();
        sorted.par_sort_unstable_by_key(|point| point.cell);
        Self { sorted, rule }
    }

    fn cells(&self) -> impl ParallelIterator<Item = &[GridPoint]> {
        self.sorted.par_chunk_by(|a, b| a.cell == b.cell)
    }

    /// How many pairs the broad phase leaves to be measured.
    fn test_count(&self) -> u64 {
        let tests_from = |cell: &[GridPoint]| {
            let candidates: usize = self.runs_near(cell).iter().map(|run| run.len()).sum();
            cell.len() as u64 * candidates as u64
        };
        self.cells().map(tests_from).sum()
    }

    /// Gives up once there are more than `limit`.
    fn pair_count(&self, limit: u64) -> Option<u64> {
        let total = AtomicU64::new(0);
        let is_over = self.cells().any(|cell| {
            let near = self.runs_near(cell);
            cell.iter().any(|point| {
                let count = self.partners(point, near).count() as u64;
                total.fetch_add(count, Relaxed) + count > limit
            })
        });
        (!is_over).then(|| total.into_inner())
    }

    /// The pairs whose first point is in `cell`.
    fn pairs_from<'g>(&'g self, cell: &'g [GridPoint]) -> impl Iterator<Item = [PointNumber; 2]> {
        let near = self.runs_near(cell);
        cell.iter().flat_map(move |a| self.partners(a, near).map(|b| [a.number, b.number]))
    }

    fn runs_near(&self, cell: &[GridPoint]) -> [&[GridPoint]; 9] {
        std::array::from_fn(|run| {
            let offset = IVec3::new(run as i32 / 3 - 1, run as i32 % 3 - 1, 0);
            let middle = IVec3::from(cell[0].cell) + offset;
            let [first, last] = [middle - IVec3::Z, middle + IVec3::Z].map(|cell| cell.to_array());
            let rest = &self.sorted[self.sorted.partition_point(|point| point.cell < first)..];
            &rest[..rest.iter().take_while(|point| point.cell <= last).count()]
        })
    }

    fn partners<'g>(
        &'g self,
        point: &'g GridPoint,
        near: [&'g [GridPoint]; 9],
    ) -> impl Iterator<Item = &'g GridPoint> {
        near.into_iter().flatten().filter(move |other| {
            let distance = point.position.distance(other.position);
            (other.number > point.number)
                & (distance > self.rule.min_length)
                & (distance < self.rule.max_length)
        })
    }
}
