//! Lays the bars out in the order that the kernel takes them.

use std::ops::Range;

use common::ecs::{Group, Grouped, Query, Res, ResMut};
use common::random::KeyedRng;
use hecs::Entity;
use rand::Rng;
use rayon::prelude::*;

use super::batch::{BATCH_SIZE, Batch};
use crate::components::{Bar, BarNumber, Region};
use crate::points::{PointRef, Points};
use crate::systems::regions::cut;
use crate::systems::spawn::TownBars;

#[derive(Default)]
pub(super) struct Tile {
    pub(super) batches: Vec<Batch>,
    /// Each lane's bar and break resistance. Only a tear needs them, so they are stored apart.
    pub(super) tearing: Vec<[(BarNumber, f32); BATCH_SIZE]>,
    /// The least of those resistances.
    pub(super) weakest: f32,
    /// The bars of a hub that found no colour left.
    pub(super) spokes: Vec<Numbered>,
    /// The bars that cross the cut in front of this tile. See [`cut`].
    pub(super) seam: Vec<Numbered>,
    /// This step's tears: the bar, which end, and its new index.
    pub(super) tears: Vec<(BarNumber, usize, u32)>,
}

/// A copy of every [`Bar`], arranged for speed. Only tears change bars, and they change both.
#[derive(Default)]
pub(crate) struct PackedBars {
    /// One for each group of points.
    pub(super) tiles: Vec<Tile>,
    /// By bar number.
    pub(super) entities: Vec<Entity>,
}

pub(super) type Numbered = (BarNumber, Bar);

/// The first cut that parts tiles `a` and `b`, as the index of the tile behind it.
fn cut_between(a: usize, b: usize, mut tiles: Range<usize>) -> usize {
    loop {
        let middle = tiles.start + cut(tiles.len());
        match (a < middle, b < middle) {
            (true, true) => tiles.end = middle,
            (false, false) => tiles.start = middle,
            _ => return middle,
        }
    }
}

pub(crate) fn pack_bars(
    points: Res<Points>,
    town: Res<TownBars>,
    mut bars: Grouped<Region, (&BarNumber, &Bar)>,
    mut entities: Query<(Entity, &BarNumber)>,
    mut packed: ResMut<PackedBars>,
) {
    packed.entities = vec![Entity::DANGLING; entities.count()];
    for (entity, number) in entities.iter() {
        packed.entities[number.0 as usize] = entity;
    }

    let regions: Vec<(usize, Tile, Vec<Numbered>)> = bars.with(|regions| {
        let pack = |mut region: Group<Region, (&BarNumber, &Bar)>| {
            let group = region.key().0 as usize;
            let bars = region
                .runs()
                .flat_map(|(numbers, bars)| numbers.iter().copied().zip(bars.iter().copied()));
            let (tile, seams) = pack_tile(bars, points.groups[group].now.len(), &town);
            (group, tile, seams)
        };
        regions.into_par_iter().map(pack).collect()
    });
    packed.tiles.resize_with(points.groups.len(), Tile::default);
    let mut seams = Vec::new();
    for (group, tile, left_over) in regions {
        packed.tiles[group] = tile;
        seams.extend(left_over);
    }

    // Colour order helps scalar code too: neighbours in the list do not wait for each other.
    shuffle_structures(&mut seams, &town);
    let number_of = |end: PointRef| points.group(end).numbers[end.index as usize];
    let (colours, rest) = colour(seams, points.count, number_of);
    for bar in colours.into_iter().flatten().chain(rest) {
        let [a, b] = bar.1.ends.map(|end| end.group as usize);
        packed.tiles[cut_between(a, b, 0..points.groups.len())].seam.push(bar);
    }
}

/// Also returns the bars that lead to other tiles.
fn pack_tile(
    bars: impl Iterator<Item = Numbered>,
    point_count: usize,
    town: &TownBars,
) -> (Tile, Vec<Numbered>) {
    let (mut inside, seams): (Vec<_>, Vec<_>) =
        bars.partition(|(_, bar)| bar.ends[0].group == bar.ends[1].group);
    shuffle_structures(&mut inside, town);
    let (colours, spokes) = colour(inside, point_count, |end| end.index);

    let count = colours.iter().map(|colour| colour.len().div_ceil(BATCH_SIZE)).sum();
    let (batches, tearing) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut tile = Tile { batches, tearing, weakest: f32::INFINITY, spokes, ..Tile::default() };
    for bars in colours.iter().flat_map(|colour| colour.chunks(BATCH_SIZE)) {
        let lanes: [Numbered; BATCH_SIZE] =
            std::array::from_fn(|lane| bars[lane.min(bars.len() - 1)]);
        tile.batches.push(Batch::new(&lanes.map(|(_, bar)| bar)));
        tile.tearing.push(lanes.map(|(number, bar)| (number, bar.break_resistance)));
        tile.weakest =
            bars.iter().fold(tile.weakest, |least, (_, bar)| least.min(bar.break_resistance));
    }
    (tile, seams)
}

/// Shuffles the bars of structures, which are often listed in turn round a wheel or a spire. Each
/// would then nudge the hub the same way, and spin it up until it tears. The town has no such
/// order, and tears most like the reference when left as it is.
fn shuffle_structures(bars: &mut [Numbered], town: &TownBars) {
    bars.sort_by_cached_key(|(number, _)| {
        (number.0 as usize >= town.0).then(|| KeyedRng::new(0, "", number.0.into()).next_u32())
    });
}

/// Gives each bar the first colour that neither of its points has yet. Returns the bars of each
/// colour, and those for which none of the 128 was left.
fn colour(
    bars: Vec<Numbered>,
    point_count: usize,
    index_of: impl Fn(PointRef) -> u32,
) -> (Vec<Vec<Numbered>>, Vec<Numbered>) {
    let mut used = vec![0_u128; point_count];
    let (mut colours, mut rest) = (vec![Vec::new(); u128::BITS as usize], Vec::new());
    for bar in bars {
        let [a, b] = bar.1.ends.map(|end| index_of(end) as usize);
        let colour = (used[a] | used[b]).trailing_ones();
        let bit = 1_u128.unbounded_shl(colour);
        used[a] |= bit;
        used[b] |= bit;
        colours.get_mut(colour as usize).unwrap_or(&mut rest).push(bar);
    }
    // The order within a colour changes no result, and this one keeps a batch's points close.
    colours.iter_mut().for_each(|bars| bars.sort_unstable_by_key(|(number, _)| number.0));
    (colours, rest)
}
