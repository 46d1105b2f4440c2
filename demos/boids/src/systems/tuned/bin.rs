//! Finds each fish's cell and adds the fish to its sums.

use bytemuck::TransparentWrapper;
use common::ecs::{Query, Res, ResMut};
use common::simd::{LANES, SimdLevel, Vec3x8};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::sums::Sums;
use super::table::{CellTable, Directory, Shard};
use crate::cells::CellKey;
use crate::components::{CellSlot, Heading, Position, SchoolId};
use crate::scene::{Scene, School};

/// Fish that go through each of the three loops together. They stay in the L1 cache meanwhile.
const BLOCK: usize = 512;
/// Fewer fish than this are not worth another thread.
const FISH_PER_SHARD: usize = 8192;

/// Some rows of the fish's columns.
struct Rows<'a> {
    positions: &'a [Vec3],
    headings: &'a [Vec3],
    schools: &'a [SchoolId],
    slots: &'a mut [CellSlot],
}

impl Rows<'_> {
    fn chunks(&mut self, size: usize) -> impl Iterator<Item = Rows<'_>> {
        let vectors = self.positions.chunks(size).zip(self.headings.chunks(size));
        let ids = self.schools.chunks(size).zip(self.slots.chunks_mut(size));
        vectors.zip(ids).map(|((positions, headings), (schools, slots))| Rows {
            positions,
            headings,
            schools,
            slots,
        })
    }
}

pub(crate) fn bin_fish(
    scene: Res<Scene>,
    simd: Res<SimdLevel>,
    mut fish: Query<(&Position, &Heading, &SchoolId, &mut CellSlot)>,
    mut table: ResMut<CellTable>,
) {
    let CellTable { directory, shards, .. } = &mut *table;
    // Each shard has an array of all the cells, so there are fewer when cells are many.
    let most_shards = 2 * fish.count() / directory.bounds.len();
    shards.resize_with(most_shards.clamp(1, rayon::current_num_threads()), Shard::default);

    fish.columns(|(positions, headings, schools, slots)| {
        let (positions, headings) = (Position::peel_slice(positions), Heading::peel_slice(headings));
        let mut rows = Rows { positions, headings, schools, slots };
        let share = positions.len().div_ceil(shards.len()).max(FISH_PER_SHARD);
        let tasks: Vec<_> = rows.chunks(share).zip(&mut *shards).collect();
        tasks.into_par_iter().for_each(|(rows, shard)| {
            dispatch!(simd.level(), simd => bin_shard(simd, rows, shard, directory, &scene.schools));
        });
        for (rows, shard) in rows.chunks(share).zip(&mut *shards) {
            settle_pioneers(rows, shard, directory, &scene.schools);
        }
    });
}

/// Three short loops in place of one with branches, so that cache misses overlap.
#[inline(always)]
fn bin_shard<S: Simd>(
    simd: S,
    mut rows: Rows,
    shard: &mut Shard,
    directory: &Directory,
    schools: &[School],
) {
    shard.sums.resize(directory.bounds.len(), Sums::default());
    let mut movers = [0; BLOCK];
    for (block, rows) in rows.chunks(BLOCK).enumerate() {
        let moved = find_movers(simd, &rows, &directory.bounds, &mut movers);
        for row in movers[..moved].iter().map(|&row| usize::from(row)) {
            let school = rows.schools[row];
            let key =
                CellKey::of(school, rows.positions[row], schools[school.0 as usize].cell_size);
            rows.slots[row] = directory.find(key).unwrap_or_else(|| {
                shard.pioneers.push((block * BLOCK + row) as u32);
                CellSlot::default()
            });
        }
        let sums = &mut shard.sums[..];
        for ((slot, &position), &heading) in
            rows.slots.iter().zip(rows.positions).zip(rows.headings)
        {
            sums[slot.0 as usize].add_fish(position, heading);
        }
    }
}

/// Lists the rows whose fish may no longer be in the cell that they remember, and counts them.
#[inline(always)]
fn find_movers<S: Simd>(simd: S, rows: &Rows, bounds: &[Vec4], movers: &mut [u16; BLOCK]) -> usize {
    let (positions, _) = rows.positions.as_chunks();
    let (slots, _) = rows.slots.as_chunks::<LANES>();
    let mut count = 0;
    for (batch, (positions, slots)) in positions.iter().zip(slots).enumerate() {
        let at = Vec3x8::load(simd, positions);
        let (cell, size) = Vec3x8::load_rows(simd, |lane| bounds[slots[lane].0 as usize].as_ref());
        let stayed = (at.x / size).floor().simd_eq(cell.x)
            & (at.y / size).floor().simd_eq(cell.y)
            & (at.z / size).floor().simd_eq(cell.z);
        let left = !stayed.to_bitmask() as usize;
        for lane in 0..LANES {
            movers[count % BLOCK] = (batch * LANES + lane) as u16;
            count += left >> lane & 1;
        }
    }
    for row in positions.len() * LANES..rows.positions.len() {
        movers[count] = row as u16;
        count += 1;
    }
    count
}

/// Opening a cell changes the directory, so this part is serial.
fn settle_pioneers(rows: Rows, shard: &mut Shard, directory: &mut Directory, schools: &[School]) {
    for row in shard.pioneers.drain(..).map(|row| row as usize) {
        let (school, position) = (rows.schools[row], rows.positions[row]);
        let size = schools[school.0 as usize].cell_size;
        rows.slots[row] = directory.find_or_open(CellKey::of(school, position, size), size);
        shard.sums.resize(directory.bounds.len(), Sums::default());
        shard.sums[rows.slots[row].0 as usize].add_fish(position, rows.headings[row]);
    }
}
