//! How the bars are stored: in tiles, and in a tile by colour.

use common::glam::{Vec3, Vec4};
use common::simd::LANES;

/// With their bars, this many points fit in a core's own cache.
const POINTS_PER_TILE: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Bar {
    pub(super) ends: [u32; 2],
    pub(super) rest_length: f32,
}

/// Eight bars that share no point. A short batch repeats its last bar.
#[derive(Clone)]
pub(super) struct Batch {
    pub(super) ends: [[u32; LANES]; 2],
    pub(super) rest_lengths: [f32; LANES],
}

#[derive(Clone, Default)]
pub(super) struct Tile {
    /// `w` is 1 for a free point, and 0 for an anchor.
    pub(super) points: Vec<Vec4>,
    pub(super) bars: Vec<Bar>,
    /// The same bars, once they are coloured.
    pub(super) batches: Vec<Batch>,
    /// The bars across the cut just before this tile, each with the tiles of its ends.
    pub(super) boundary: Vec<([usize; 2], Bar)>,
}

#[derive(Clone)]
pub(super) struct Town {
    /// A power of two of them.
    pub(super) tiles: Vec<Tile>,
}

/// Halves `numbers` across their longest side, until there are `tiles` parts.
fn bisect(numbers: &mut [u32], tiles: usize, points: &[Vec4], parts: &mut Vec<Vec<u32>>) {
    if tiles == 1 {
        numbers.sort_unstable();
        return parts.push(numbers.to_vec());
    }
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    for &number in numbers.iter() {
        let point = points[number as usize].truncate();
        (low, high) = (low.min(point), high.max(point));
    }
    let (axis, middle) = ((high - low).max_position(), numbers.len() / 2);
    let place = |number: &u32| points[*number as usize][axis];
    numbers.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
    let (first, second) = numbers.split_at_mut(middle);
    bisect(first, tiles / 2, points, parts);
    bisect(second, tiles / 2, points, parts);
}

impl Town {
    pub(super) fn in_tiles(points: &[Vec4], bars: &[Bar]) -> Self {
        let mut parts = Vec::new();
        let tiles = points.len().div_ceil(POINTS_PER_TILE).next_power_of_two();
        bisect(&mut Vec::from_iter(0..points.len() as u32), tiles, points, &mut parts);
        let mut town = Self { tiles: vec![Tile::default(); tiles] };
        let mut home_of = vec![(0_usize, 0); points.len()];
        for (tile, numbers) in parts.iter().enumerate() {
            for (index, &number) in numbers.iter().enumerate() {
                home_of[number as usize] = (tile, index as u32);
                town.tiles[tile].points.push(points[number as usize]);
            }
        }
        for bar in bars {
            let [(first, a), (second, b)] = bar.ends.map(|end| home_of[end as usize]);
            let bar = Bar { ends: [a, b], ..*bar };
            if first == second {
                town.tiles[first].bars.push(bar);
            } else {
                // The highest bit in which the tiles' numbers differ is the cut that parted them.
                let level = (first ^ second).ilog2();
                town.tiles[first.max(second) >> level << level]
                    .boundary
                    .push(([first, second], bar));
            }
        }
        town
    }

    pub(super) fn coloured(mut self) -> Self {
        self.tiles.iter_mut().for_each(Tile::colour);
        self
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Vec4> {
        self.tiles.iter().flat_map(|tile| &tile.points)
    }

    /// How far the bars within tiles are from their rest lengths.
    pub(super) fn mean_error(&self) -> f64 {
        let (mut sum, mut count) = (0.0, 0.0);
        for tile in &self.tiles {
            for bar in &tile.bars {
                let [a, b] = bar.ends.map(|end| tile.points[end as usize].truncate());
                sum += f64::from((a.distance(b) - bar.rest_length).abs());
                count += 1.0;
            }
        }
        sum / count
    }
}

impl Tile {
    /// Greedy colouring: each bar takes the first colour that neither of its points has yet.
    fn colour(&mut self) {
        let mut colours_at = vec![0_u128; self.points.len()];
        let mut colours = vec![Vec::new(); u128::BITS as usize];
        for bar in self.bars.drain(..) {
            let [a, b] = bar.ends.map(|end| end as usize);
            let colour = (colours_at[a] | colours_at[b]).trailing_ones();
            colours[colour as usize].push(bar);
            colours_at[a] |= 1 << colour;
            colours_at[b] |= 1 << colour;
        }
        for bars in colours.iter().flat_map(|colour| colour.chunks(LANES)) {
            let lanes: [Bar; LANES] = std::array::from_fn(|lane| bars[lane.min(bars.len() - 1)]);
            let ends = [0, 1].map(|end| lanes.map(|bar| bar.ends[end]));
            self.batches.push(Batch { ends, rest_lengths: lanes.map(|bar| bar.rest_length) });
            self.bars.extend(bars);
        }
    }
}
