//! Two ways to divide the points into groups that threads can work on separately.

use common::ecs::ResMut;
use common::sets::Sets;
use glam::Vec3;
use rayon::prelude::*;

use crate::blueprint::Blueprint;

/// The most points in a tile at the start. At 16 bytes each, they stay in a core's L2 cache even
/// when tearing has multiplied them. Smaller tiles would leave more bars between tiles.
const TILE_POINTS: usize = 4096;

/// For the reference kernel: a group is a connected cluster, found by union-find. No bar leaves
/// its group, but one cluster usually holds most of the town.
pub(crate) fn find_clusters(mut blueprint: ResMut<Blueprint>) {
    let mut clusters = Sets::new(blueprint.positions.len());
    blueprint.bars.iter().for_each(|&[a, b]| clusters.join(a, b));
    (blueprint.groups, _) = clusters.numbered();
}

/// For the tuned kernel: a group is a tile of space, and all tiles hold equally many points. A
/// few bars cross from one tile to another.
pub(crate) fn cut_tiles(mut blueprint: ResMut<Blueprint>) {
    let mut points: Vec<(Vec3, usize)> =
        blueprint.positions.par_iter().copied().zip(0..blueprint.positions.len()).collect();
    let tiles = points.len().div_ceil(TILE_POINTS);
    let tile_size = points.len().div_ceil(tiles.max(1)).max(1);
    sort_into_tiles(&mut points, tile_size);
    blueprint.groups = vec![0; points.len()];
    for (place, &(_, point)) in points.iter().enumerate() {
        blueprint.groups[point] = (place / tile_size) as u32;
    }
}

/// Tiles come from halving the town again and again. This is where a run of `count` tiles was cut.
pub(super) fn cut(count: usize) -> usize {
    count / 2
}

/// Halves the points across their longest side, until each run of `tile_size` is a compact tile.
fn sort_into_tiles(points: &mut [(Vec3, usize)], tile_size: usize) {
    if points.len() <= tile_size {
        return;
    }
    let grow = |(low, high): (Vec3, Vec3), &(point, _): &_| (low.min(point), high.max(point));
    let (low, high) = points.iter().fold((Vec3::MAX, Vec3::MIN), grow);
    let axis = (high - low).max_position();
    let middle = cut(points.len().div_ceil(tile_size)) * tile_size;
    points
        .select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = points.split_at_mut(middle);
    rayon::join(|| sort_into_tiles(left, tile_size), || sort_into_tiles(right, tile_size));
}
