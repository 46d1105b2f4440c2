//! A k-d tree of the sites. Unlike a grid, it does not mind how they are bunched.

use common::mesh_file::bounds;
use glam::DVec3;

const MOST_IN_LEAF: usize = 12;
/// A subtree with no more sites than this is built on one thread.
const SERIAL_SIZE: usize = 4096;

#[derive(Clone, Copy)]
pub(in crate::cutter) struct Site {
    pub(super) place: DVec3,
    pub(super) index: u32,
}

#[derive(Clone, Copy, Default)]
struct Node {
    bounds: [DVec3; 2],
    sites: [u32; 2],
    /// How far on its second child is; the first comes next. 0 for a leaf.
    to_second: u32,
    axis: u8,
}

pub(in crate::cutter) struct SiteTree {
    sites: Vec<Site>,
    nodes: Vec<Node>,
}

pub(super) struct Leaf<'a> {
    pub(super) sites: &'a [Site],
    pub(super) bounds: [DVec3; 2],
}

/// The squared distance between two boxes.
#[inline(always)]
pub(super) fn gap_squared([a_low, a_high]: [DVec3; 2], [b_low, b_high]: [DVec3; 2]) -> f64 {
    (a_low - b_high).max(b_low - a_high).max(DVec3::ZERO).length_squared()
}

/// Leaves are kept nearly full, whatever the count, so that all hold about as much space.
fn leaves_for(sites: usize) -> usize {
    sites.div_ceil(MOST_IN_LEAF).max(1)
}

impl SiteTree {
    pub(super) fn new(mut sites: Vec<Site>) -> Self {
        let mut nodes = vec![Node::default(); 2 * leaves_for(sites.len()) - 1];
        build(&mut sites, 0, &mut nodes);
        Self { sites, nodes }
    }

    pub(in crate::cutter) fn of_points(points: &[DVec3]) -> Self {
        Self::new(points.iter().zip(0..).map(|(&place, index)| Site { place, index }).collect())
    }

    pub(super) fn leaves(&self) -> Vec<Leaf<'_>> {
        let leaves = self.nodes.iter().filter(|node| node.to_second == 0);
        leaves.map(|node| Leaf { sites: self.sites_of(node), bounds: node.bounds }).collect()
    }

    /// The index of the site nearest to `point`.
    pub(in crate::cutter) fn nearest(&self, point: DVec3) -> usize {
        let (mut search, mut best) = (self.start_search(), (f64::INFINITY, 0));
        while let Some(sites) =
            search.next_leaf(point, |bounds| gap_squared(bounds, [point; 2]) < best.0)
        {
            let measured =
                sites.iter().map(|site| (site.place.distance_squared(point), site.index));
            best = measured.fold(best, |best, next| if next.0 < best.0 { next } else { best });
        }
        best.1 as usize
    }

    #[inline(always)]
    pub(super) fn start_search(&self) -> Search<'_> {
        Search { tree: self, pending: [0; 32], count: 1 }
    }

    #[inline(always)]
    fn sites_of(&self, node: &Node) -> &[Site] {
        &self.sites[node.sites[0] as usize..node.sites[1] as usize]
    }
}

fn build(sites: &mut [Site], first: usize, nodes: &mut [Node]) {
    let (count, leaves) = (sites.len(), nodes.len().div_ceil(2));
    let bounds = bounds(sites.iter().map(|site| site.place));
    let (axis, to_second) = ((bounds[1] - bounds[0]).max_position(), leaves / 2 * 2);
    let range = [first, first + count].map(|index| index as u32);
    nodes[0] = Node { bounds, sites: range, to_second: to_second as u32, axis: axis as u8 };
    if leaves == 1 {
        return;
    }
    let middle = (count as u64 * (leaves / 2) as u64 / leaves as u64) as usize;
    sites.select_nth_unstable_by(middle, |a, b| a.place[axis].total_cmp(&b.place[axis]));
    let ((below, above), (first_nodes, second_nodes)) =
        (sites.split_at_mut(middle), nodes[1..].split_at_mut(to_second - 1));
    if count > SERIAL_SIZE {
        rayon::join(
            || build(below, first, first_nodes),
            || build(above, first + middle, second_nodes),
        );
    } else {
        build(below, first, first_nodes);
        build(above, first + middle, second_nodes);
    }
}

/// A walk through the tree that its caller takes a leaf at a time.
pub(super) struct Search<'a> {
    tree: &'a SiteTree,
    pending: [u32; 32],
    count: usize,
}

impl<'a> Search<'a> {
    /// The next leaf, roughly from `centre` outwards, that is `wanted` with all the boxes above it.
    #[inline(always)]
    pub(super) fn next_leaf(
        &mut self,
        centre: DVec3,
        wanted: impl Fn([DVec3; 2]) -> bool,
    ) -> Option<&'a [Site]> {
        loop {
            self.count = self.count.checked_sub(1)?;
            let index = self.pending[self.count];
            let node = &self.tree.nodes[index as usize];
            if !wanted(node.bounds) {
                continue;
            }
            if node.to_second == 0 {
                return Some(self.tree.sites_of(node));
            }
            let (first, second, axis) = (index + 1, index + node.to_second, usize::from(node.axis));
            let is_below = centre[axis] <= self.tree.nodes[first as usize].bounds[1][axis];
            self.pending[self.count..][..2].copy_from_slice(&if is_below {
                [second, first]
            } else {
                [first, second]
            });
            self.count += 2;
        }
    }
}
