//! Joins every two points that are the right distance apart.
//!
//! Points are sorted by the cell of a grid as wide as the longest bar, so a point's partners lie
//! in 27 cells, which are 9 runs of the sorted list. Only occupied cells take memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use common::ecs::{Res, ResMut};
use common::scene::Invalid;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use crate::blueprint::Blueprint;
use crate::scene::{Bars, Scene};

/// Pairs that may be tested for each bar allowed. An ordinary town needs well under this.
const TESTS_PER_BAR: u64 = 50;

pub(crate) fn find_bars(
    scene: Res<Scene>,
    mut blueprint: ResMut<Blueprint>,
) -> Result<(), Invalid> {
    blueprint.bars = pairs(&blueprint.positions, &scene.bars)?;
    Ok(())
}

/// The pairs (a, b) with a < b, in the order that two nested loops would find them.
fn pairs(positions: &[Vec3], rule: &Bars) -> Result<Vec<[u32; 2]>, Invalid> {
    let grid = Grid::new(positions, rule);
    let tests = |cell: &[GridPoint]| {
        cell.len() as u64 * grid.runs_near(cell).iter().map(|run| run.len() as u64).sum::<u64>()
    };
    // Points can also be so crowded that most pairs are too close to join.
    if grid.cells().map(tests).sum::<u64>()
        > TESTS_PER_BAR * u64::from(rule.max_count.max(Bars::default().max_count))
    {
        return Err(too_many_bars(rule.max_count));
    }
    // Counting first costs a second search, but refuses a runaway scene before it takes memory.
    let total = AtomicU64::new(0);
    let counted = grid.cells().try_for_each(|cell| {
        let near = grid.runs_near(cell);
        cell.iter().try_for_each(|point| {
            let count = grid.partners(point, near).count() as u64;
            (total.fetch_add(count, Relaxed) + count <= rule.max_count.into()).then_some(())
        })
    });
    counted.ok_or_else(|| too_many_bars(rule.max_count))?;

    let mut pairs: Vec<[u32; 2]> = (grid.cells())
        .flat_map_iter(|cell| {
            let (grid, near) = (&grid, grid.runs_near(cell));
            cell.iter().flat_map(move |a| grid.partners(a, near).map(|b| [a.number, b.number]))
        })
        .collect();
    pairs.par_sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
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
    number: u32,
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
            number: number as u32,
        };
        let mut sorted: Vec<GridPoint> = positions.par_iter().enumerate().map(locate).collect();
        sorted.par_sort_unstable_by_key(|point| point.cell);
        Self { sorted, rule }
    }

    fn cells(&self) -> impl ParallelIterator<Item = &[GridPoint]> {
        self.sorted.par_chunk_by(|a, b| a.cell == b.cell)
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
