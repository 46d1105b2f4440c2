//! Finds each fish's cell and adds the fish to its sums.

use bytemuck::cast_slice;
use common::ecs::{Grouped, Res, ResMut};
use common::simd::{LANES, SimdLevel, prefetch};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u8x32};
use glam::Vec3;
use rayon::prelude::*;

use super::ahead::ask_ahead;
use super::bits::{Bits, list_bits};
use super::cell::{Cell, Key, Share};
use super::directory::{Directory, Probe};
use super::survey::close_empty_cells;
use super::table::{Table, Tables};
use crate::cells;
use crate::components::{CellSlot, Heading, Position, SchoolId};
use crate::scene::Scene;

/// Fish that go through each loop together. They and their cells stay in the L1 cache meanwhile.
const BLOCK: usize = 256;
const ALL_AXES: u8 = 0b111;

type Run<'a> = (&'a [Position], &'a [Heading], &'a mut [CellSlot]);

pub(crate) fn bin_fish(
    scene: Res<Scene>,
    simd: Res<SimdLevel>,
    mut fish: Grouped<SchoolId, (&Position, &Heading, &mut CellSlot)>,
    mut tables: ResMut<Tables>,
) {
    let level = simd.level();
    tables.0.resize_with(scene.schools.len(), Table::default);
    tables.0.iter_mut().for_each(|table| table.fish = 0);
    fish.with(|schools| {
        cells::pair_up(schools, &mut tables.0).into_par_iter().for_each(|(mut fish, table)| {
            table.fish = fish.count();
            table.forget_advice();
            let mut parts = fish.parts(table.fish.div_ceil(1 + table.copies.len()));
            let positions = parts.iter().flatten().map(|run| run.0);
            let size = cells::cell_size(&scene.schools[fish.key().0 as usize], positions);
            table.cell_size = size;

            let directory = &table.directory;
            let sums = Vec::from_iter([&mut table.cells].into_iter().chain(&mut table.copies));
            let bin_part = |(runs, cells): (&mut Vec<Run>, &mut Vec<Cell>)| {
                let bin_run = |run: &mut Run| dispatch!(level, simd => bin_run(simd, run, size, cells, directory));
                runs.iter_mut().map(bin_run).collect()
            };
            let pioneers: Vec<Vec<Bits>> = parts.par_iter_mut().zip(sums).map(bin_part).collect();

            // When most fish change cell in every step, this keeps the table from doubling.
            let count: usize = pioneers.iter().flatten().map(Bits::count).sum();
            if count > table.vacant.len() + table.fish / 32 {
                close_empty_cells(table);
            }
            for (run, rows) in parts.iter_mut().flatten().zip(pioneers.into_iter().flatten()) {
                dispatch!(level, simd => settle_pioneers(simd, run, &rows, table));
            }
        });
    });
    tables.0.iter_mut().filter(|table| table.fish == 0).for_each(Table::forget_advice);
}

/// Returns the rows of the pioneers: the fish that have entered a cell with no slot yet.
#[inline(always)]
fn bin_run<S: Simd>(
    simd: S,
    (positions, headings, slots): &mut Run,
    cell_size: f32,
    cells: &mut [Cell],
    directory: &Directory,
) -> Bits {
    let [positions, headings]: [&[Vec3]; 2] = [cast_slice(positions), cast_slice(headings)];
    let (mut keys, mut movers, mut probes) =
        ([[0; 3]; BLOCK + LANES], [0; BLOCK + LANES], [Probe::default(); BLOCK]);
    let mut pioneers = Bits::new(slots.len());
    for start in (0..slots.len()).step_by(BLOCK) {
        let block = start..slots.len().min(start + BLOCK);
        let (positions, headings) = (&positions[block.clone()], &headings[block]);
        let slots = &mut slots[start..];
        find_keys(simd, positions, cell_size, &mut keys);
        let moved = add_where_last_seen(simd, (positions, headings, slots), &keys, cells);
        let moved = list_bits(&moved, &mut movers);

        // Two loops, so that the first asks for the entries that the second needs.
        for (&row, probe) in movers[..moved].iter().zip(&mut probes) {
            *probe = directory.probe(simd, keys[usize::from(row)]);
        }
        for (row, &probe) in movers[..moved].iter().map(|&row| usize::from(row)).zip(&probes) {
            let share = Share::new(simd, positions[row], headings[row]);
            cells[slots[row].0 as usize].remove(share);
            slots[row] = directory.search(probe, |slot| cells[slot].key == keys[row]);
            match slots[row].0 {
                0 => pioneers.set(start + row),
                slot => cells[slot as usize].add(share),
            }
        }
    }
    pioneers
}

/// All three axes are treated alike, so the positions are read as plain floats, with no transpose.
#[inline(always)]
fn find_keys<S: Simd>(
    simd: S,
    positions: &[Vec3],
    cell_size: f32,
    keys: &mut [Key; BLOCK + LANES],
) {
    let (floats, _) = bytemuck::cast_slice::<_, f32>(positions).as_chunks();
    // The reciprocal of a power of two is exact, and multiplying is several times as fast.
    let is_power_of_two = cell_size.to_bits() << 9 == 0;
    for (floats, keys) in floats.iter().zip(bytemuck::cast_slice_mut::<_, [f32; LANES]>(keys)) {
        let floats = f32x8::load_array_ref(simd, floats);
        let scaled = if is_power_of_two { floats * cell_size.recip() } else { floats / cell_size };
        *keys = *(scaled.floor() + 0.0);
    }
    for row in positions.len() / LANES * LANES..positions.len() {
        keys[row] = bytemuck::cast(cells::coordinates(positions[row], cell_size));
    }
}

/// Adds every fish to the cell that it remembers, with no branch, and marks those that have left
/// it, a bit for each. Taking those few out again is exact, and cheaper than waiting to know.
/// `slots` goes on past the block.
#[inline(always)]
fn add_where_last_seen<S: Simd>(
    simd: S,
    (positions, headings, slots): (&[Vec3], &[Vec3], &[CellSlot]),
    keys: &[Key; BLOCK + LANES],
    cells: &mut [Cell],
) -> [u8; BLOCK / LANES] {
    let mut matches = [[ALL_AXES; LANES]; BLOCK / LANES];
    let batches = positions.as_chunks::<LANES>().0.iter().zip(headings.as_chunks::<LANES>().0);
    let (slot_batches, key_words) = (slots.as_chunks::<LANES>().0, keys.as_flattened());
    for (batch, ((positions, headings), matches)) in batches.zip(&mut matches).enumerate() {
        ask_ahead(simd, (positions, headings, &slot_batches[batch..]), cells);
        let [at, to]: [&[f32; 3 * LANES]; 2] =
            [bytemuck::cast_ref(positions), bytemuck::cast_ref(headings)];
        // A row is read with one float too many, except at the ends of the batch.
        let (last_at, first_to) = ([at[21], at[22], at[23], 0.0], [0.0, to[0], to[1], to[2]]);
        let keys = &key_words[3 * LANES * batch..][..3 * LANES + 1];
        for lane in 0..LANES {
            let position = at[3 * lane..].first_chunk().unwrap_or(&last_at);
            let heading = to[..3 * lane + 3].last_chunk().unwrap_or(&first_to);
            let cell = &mut cells[slot_batches[batch][lane].0 as usize];
            matches[lane] =
                cell.matches(simd, keys[3 * lane..].first_chunk().expect("one word is spare"));
            cell.add(Share::from_rows(simd, position, heading));
        }
    }
    for row in positions.len() / LANES * LANES..positions.len() {
        cells[slots[row].0 as usize].add(Share::new(simd, positions[row], headings[row]));
        matches[row / LANES][row % LANES] = 0;
    }
    let mut moved = [[0; 4]; BLOCK / 32];
    for (moved, matches) in moved.iter_mut().zip(matches.as_flattened().as_chunks().0) {
        let stayed = (u8x32::load_array_ref(simd, matches) & ALL_AXES).simd_eq(ALL_AXES);
        *moved = (!stayed.to_bitmask() as u32).to_le_bytes();
    }
    bytemuck::cast(moved)
}

/// Opening a cell changes the directory, so this part is serial.
#[inline(always)]
fn settle_pioneers<S: Simd>(
    simd: S,
    (positions, headings, slots): &mut Run,
    rows: &Bits,
    table: &mut Table,
) {
    const TOGETHER: usize = 32;
    let (mut rows, mut searches) =
        (rows.places().peekable(), [(0, Key::default(), Probe::default()); TOGETHER]);
    while rows.peek().is_some() {
        if !table.directory.has_room_for(TOGETHER, table.fish) {
            table.directory.rebuild(simd, &table.cells, TOGETHER, table.fish);
        }
        let mut count = 0;
        for (search, row) in searches.iter_mut().zip(&mut rows) {
            let key = bytemuck::cast(cells::coordinates(positions[row].0, table.cell_size));
            prefetch(simd, &headings[row]);
            (*search, count) = ((row, key, table.directory.probe(simd, key)), count + 1);
        }
        for slot in table.vacant.iter().rev().take(count) {
            prefetch(simd, &table.cells[slot.0 as usize]);
        }
        for &(row, key, probe) in &searches[..count] {
            slots[row] = table.directory.search(probe, |slot| table.cells[slot].key == key);
            if slots[row].0 == 0 {
                slots[row] = table.open(key);
                table.directory.insert(probe, slots[row]);
            }
            table.cells[slots[row].0 as usize].add(Share::new(
                simd,
                positions[row].0,
                headings[row].0,
            ));
        }
    }
}
