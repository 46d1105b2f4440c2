//! Lays the bars out in the order that the kernel takes them.

use common::ecs::{Grouped, Query, Res, ResMut};
use common::simd::LANES;
use hecs::Entity;
use rayon::prelude::*;

use crate::components::{Bar, BarNumber, Region};
use crate::points::{PointRef, Points};

/// Eight bars of one tile that share no point. A short batch repeats its last bar, whose lanes
/// then compute and store the same values.
#[repr(align(32))]
pub(super) struct Batch {
    /// The first ends and the second ends, as indices in the tile.
    pub(super) ends: [[u32; LANES]; 2],
    pub(super) rest_lengths: [f32; LANES],
}

#[derive(Default)]
pub(super) struct Tile {
    pub(super) batches: Vec<Batch>,
    /// Each lane's bar. Only a tear needs it, so it stays out of the hot loop's way.
    pub(super) numbers: Vec<[u32; LANES]>,
    /// This step's tears: the bar, which end, and its new index.
    pub(super) tears: Vec<(BarNumber, usize, u32)>,
}

/// A copy of every [`Bar`], arranged for speed. Only tears change bars, and they change both.
#[derive(Default)]
pub(crate) struct PackedBars {
    /// One for each group of points.
    pub(super) tiles: Vec<Tile>,
    /// The bars between tiles, and those of a hub with more bars than there are colours.
    pub(super) seams: Vec<(BarNumber, Bar)>,
    /// By bar number.
    pub(super) entities: Vec<Entity>,
}

type Numbered = (BarNumber, Bar);

pub(crate) fn pack_bars(
    points: Res<Points>,
    mut bars: Grouped<Region, (&BarNumber, &Bar)>,
    mut entities: Query<(Entity, &BarNumber)>,
    mut packed: ResMut<PackedBars>,
) {
    packed.entities = vec![Entity::DANGLING; entities.count()];
    for (entity, number) in entities.iter() {
        packed.entities[number.0 as usize] = entity;
    }

    let regions: Vec<(usize, Tile, Vec<Numbered>)> = bars.with(|regions| {
        let pack = |mut region: common::ecs::Group<Region, (&BarNumber, &Bar)>| {
            let group = region.key().0 as usize;
            let bars = region
                .runs()
                .flat_map(|(numbers, bars)| numbers.iter().copied().zip(bars.iter().copied()));
            let (tile, seams) = pack_tile(bars, points.groups[group].now.len());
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
    let number_of = |end: PointRef| points.group(end).numbers[end.index as usize];
    let (colours, rest) = colour(seams, points.count, number_of);
    packed.seams = colours.into_iter().flatten().chain(rest).collect();
}

/// Also returns the bars that do not fit in a batch.
fn pack_tile(bars: impl Iterator<Item = Numbered>, point_count: usize) -> (Tile, Vec<Numbered>) {
    let (inside, mut seams): (Vec<_>, Vec<_>) =
        bars.partition(|(_, bar)| bar.ends[0].group == bar.ends[1].group);
    let (colours, rest) = colour(inside, point_count, |end| end.index);
    seams.extend(rest);

    let lanes = || {
        let batches = colours.iter().flat_map(|colour| colour.chunks(LANES));
        batches.map(|bars| std::array::from_fn(|lane| bars[lane.min(bars.len() - 1)]))
    };
    let batch = |lanes: [Numbered; LANES]| Batch {
        ends: [0, 1].map(|end| lanes.map(|(_, bar)| bar.ends[end].index)),
        rest_lengths: lanes.map(|(_, bar)| bar.rest_length),
    };
    let mut tile = Tile {
        batches: lanes().map(batch).collect(),
        numbers: lanes().map(|lanes| lanes.map(|(number, _)| number.0)).collect(),
        tears: Vec::new(),
    };
    tile.batches.shrink_to_fit();
    tile.numbers.shrink_to_fit();
    (tile, seams)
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
    (colours, rest)
}
