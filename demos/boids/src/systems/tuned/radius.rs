//! `Radius` neighbourhoods: every fish within a distance, exactly.
//!
//! The hash has already put each fish in a cell a little wider than the radius. Here the cells are
//! sorted by z, y and x, and the fish copied out in that order. The 27 cells round one are then nine
//! stretches of fish, found by nine cursors that only move forwards. Eight fish of a cell, one in
//! each lane, meet every fish of those stretches in turn, so no sum depends on the width of a vector.

use std::ops::Range;

use common::simd::{LANES, Vec3x8};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::Shortlists;
use super::cell::{Cell, encode};
use super::rule::{Rule, Surroundings, zero_unless};
use super::steer::{FISH_PER_TASK, Run};
use crate::cells::FURTHEST_RADIUS_CELL;

/// Far fewer than for `Cell`, since each is far more work.
const SEARCHES_PER_TASK: usize = 512;
/// What one cell along y, and along z, adds to a cell's order.
const ROW: u64 = 4 * FURTHEST_RADIUS_CELL as u64;
const LAYER: u64 = ROW * ROW;

#[derive(Default)]
pub(crate) struct SortedSchool {
    /// Each cell's order and where its fish start, and then a cell that comes after all.
    cells: Vec<(u64, u32)>,
    /// By slot, where the cell's next fish goes.
    next: Vec<u32>,
    /// The positions and headings, cell by cell.
    fish: Vec<[Vec3; 2]>,
    new_headings: Vec<Vec3>,
    /// By row, where the fish is in `fish`.
    places: Vec<u32>,
}

fn order(cell: &Cell) -> u64 {
    // A NaN, which only a program can have set, goes in the middle and meets nobody.
    let [x, y, z] = cell.coordinates().to_array().map(|axis| (axis as i64 + ROW as i64 / 2) as u64);
    x + y * ROW + z * LAYER
}

impl SortedSchool {
    pub(super) fn sort(&mut self, cells: &[Cell], parts: &[Vec<Run>]) {
        self.cells.clear();
        let occupied = cells.iter().zip(0..).filter(|(cell, _)| cell.count > 0);
        self.cells.extend(occupied.map(|(cell, slot)| (order(cell), slot)));
        self.cells.par_sort_unstable();
        self.next.clear();
        self.next.extend(cells.iter().map(|cell| cell.count));
        let mut total = 0;
        for (_, slot_then_start) in &mut self.cells {
            let count = std::mem::replace(&mut self.next[*slot_then_start as usize], total);
            (*slot_then_start, total) = (total, total + count);
        }
        self.cells.push((u64::MAX, total));

        self.places.clear();
        for slot in parts.iter().flatten().flat_map(|run| run.2) {
            self.places.push(self.next[slot.0 as usize]);
            self.next[slot.0 as usize] += 1;
        }
        self.fish.resize(total as usize, Default::default());
        let fish = parts.iter().flatten().flat_map(|run| run.0.iter().zip(&*run.1));
        for ((position, heading), &place) in fish.zip(&self.places) {
            self.fish[place as usize] = [position.0, heading.0];
        }
    }

    pub(super) fn turn(
        &mut self,
        level: Level,
        radius: f32,
        rule: &Rule,
        landmarks: &Shortlists,
        aversion: f32,
    ) {
        self.new_headings.resize(self.fish.len(), Vec3::ZERO);
        let search =
            Search { cells: &self.cells, fish: &self.fish, radius, rule, landmarks, aversion };
        self.new_headings.par_chunks_mut(SEARCHES_PER_TASK).enumerate().for_each(
            |(task, headings)| {
                dispatch!(level, simd => search.turn_all(simd, task * SEARCHES_PER_TASK, headings));
            },
        );
    }

    pub(super) fn swim(&self, parts: &mut [Vec<Run>], stride: f32) {
        parts.par_iter_mut().zip(self.places.par_chunks(FISH_PER_TASK)).for_each(
            |(runs, places)| {
                let fish = runs.iter_mut().flat_map(|run| run.0.iter_mut().zip(&mut *run.1));
                for ((position, heading), &place) in fish.zip(places) {
                    heading.0 = self.new_headings[place as usize];
                    position.0 += heading.0 * stride;
                }
            },
        );
    }
}

struct Search<'a> {
    cells: &'a [(u64, u32)],
    fish: &'a [[Vec3; 2]],
    radius: f32,
    rule: &'a Rule,
    landmarks: &'a Shortlists,
    aversion: f32,
}

impl Search<'_> {
    /// Finds the new headings of the fish from `first` on.
    #[inline(always)]
    fn turn_all<S: Simd>(&self, simd: S, first: usize, headings: &mut [Vec3]) {
        let start = |cell: usize| self.cells[cell].1 as usize;
        // The order of the first of three cells in each of the nine rows.
        let row_start = |cell: usize, row: usize| {
            self.cells[cell].0 + row as u64 % 3 * ROW + row as u64 / 3 * LAYER - (1 + ROW + LAYER)
        };
        let mut cell = self.cells.partition_point(|cell| cell.1 as usize <= first) - 1;
        let mut cursors: [usize; 9] = std::array::from_fn(|row| {
            self.cells.partition_point(|other| other.0 < row_start(cell, row))
        });
        let end = first + headings.len();
        while start(cell) < end {
            let stretches: [Range<usize>; 9] = std::array::from_fn(|row| {
                let (wanted, cursor) = (row_start(cell, row), &mut cursors[row]);
                while self.cells[*cursor].0 < wanted {
                    *cursor += 1;
                }
                let near =
                    self.cells[*cursor..].iter().take(3).filter(|other| other.0 < wanted + 3);
                start(*cursor)..start(*cursor + near.count())
            });
            let own = start(cell).max(first)..start(cell + 1).min(end);
            let batches = headings[own.start - first..own.end - first].chunks_mut(LANES);
            for (fish, headings) in self.fish[own].chunks(LANES).zip(batches) {
                let mut turned = [Vec3::ZERO; LANES];
                self.turn_batch(simd, fish, &stretches).store(&mut turned);
                headings.copy_from_slice(&turned[..fish.len()]);
            }
            cell += 1;
        }
    }

    #[inline(always)]
    fn turn_batch<S: Simd>(
        &self,
        simd: S,
        fish: &[[Vec3; 2]],
        stretches: &[Range<usize>],
    ) -> Vec3x8<S> {
        let column =
            |which: usize| std::array::from_fn(|lane| fish[lane.min(fish.len() - 1)][which]);
        let (position, heading) = (Vec3x8::load(simd, &column(0)), Vec3x8::load(simd, &column(1)));
        // Sums of differences stay exact for a lone fish, and precise far from the origin.
        let none = Vec3x8::splat(simd, Vec3::ZERO);
        let (mut offsets, mut turns, mut count, one) =
            (none, none, none.x, f32x8::splat(simd, 1.0));
        for stretch in stretches {
            for &[other, other_heading] in &self.fish[stretch.clone()] {
                let offset = position - Vec3x8::splat(simd, other);
                let near = offset.length_squared().simd_le(self.radius * self.radius);
                offsets = offsets + masked(near, offset);
                turns = turns + masked(near, heading - Vec3x8::splat(simd, other_heading));
                count += zero_unless(near, one);
            }
        }
        let share = count.max(1.0).recip();
        let (from_centre, to_mean_heading) = (offsets * share, turns * -share);

        let (centres, mut goals) = ((position - from_centre).to_rows(share), [[0.0; 4]; LANES]);
        for ((goal, centre), [place, _]) in goals.iter_mut().zip(centres).zip(fish) {
            let places = ((*place).into(), glam::Vec3A::from_vec4(Vec4::from(centre)));
            let (place, flight) = encode(self.landmarks.goal(places, self.aversion));
            *goal = place.extend(flight).into();
        }
        let (goal, flight) = Vec3x8::load_rows(simd, |lane| &goals[lane]);
        let mut plan = self.rule.plan(
            position,
            heading,
            Surroundings { to_mean_heading, from_centre, goal, flight },
        );
        plan.wish();
        self.rule.turn(&mut plan);
        self.rule.new_heading(&plan)
    }
}

#[inline(always)]
fn masked<S: Simd>(mask: mask32x8<S>, Vec3x8 { x, y, z }: Vec3x8<S>) -> Vec3x8<S> {
    Vec3x8 { x: zero_unless(mask, x), y: zero_unless(mask, y), z: zero_unless(mask, z) }
}
