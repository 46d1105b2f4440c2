//! A k-d tree of the sites. Unlike a grid, it does not mind how they are bunched.

use glam::DVec3;

/// A subtree with no more sites than this is built on one thread.
const SERIAL_SIZE: usize = 4096;

struct Node {
    site: DVec3,
    index: u32,
    axis: usize,
}

/// A subtree is a slice, with its root in the middle.
pub(super) struct SiteTree(Vec<Node>);

impl SiteTree {
    pub(super) fn new(sites: &[DVec3]) -> Self {
        let mut nodes: Vec<Node> =
            (sites.iter().zip(0..)).map(|(&site, index)| Node { site, index, axis: 0 }).collect();
        build(&mut nodes);
        Self(nodes)
    }

    /// Offers sites to `visit`, roughly from the nearest outwards. It answers with the squared
    /// distance from `centre` beyond which it wants no more.
    pub(super) fn visit_near(&self, centre: DVec3, mut visit: impl FnMut(u32, DVec3) -> f64) {
        search(&self.0, centre, DVec3::ZERO, &mut { f64::INFINITY }, &mut visit);
    }
}

fn build(nodes: &mut [Node]) {
    if nodes.len() < 2 {
        return;
    }
    let grow = |(low, high): (DVec3, DVec3), node: &Node| (low.min(node.site), high.max(node.site));
    let (low, high) = nodes.iter().fold((DVec3::MAX, DVec3::MIN), grow);
    let (axis, size) = ((high - low).max_position(), nodes.len());
    let order =
        |a: &Node, b: &Node| a.site[axis].total_cmp(&b.site[axis]).then(a.index.cmp(&b.index));
    let (below, root, above) = nodes.select_nth_unstable_by(size / 2, order);
    root.axis = axis;
    if size > SERIAL_SIZE {
        rayon::join(|| build(below), || build(above));
    } else {
        build(below);
        build(above);
    }
}

/// `gap` is the distance along each axis from `centre` to the space that `nodes` covers.
fn search(
    nodes: &[Node],
    centre: DVec3,
    mut gap: DVec3,
    limit: &mut f64,
    visit: &mut impl FnMut(u32, DVec3) -> f64,
) {
    if nodes.is_empty() || gap.length_squared() > *limit {
        return;
    }
    let middle = nodes.len() / 2;
    let (below, root, above) = (&nodes[..middle], &nodes[middle], &nodes[middle + 1..]);
    let offset = centre[root.axis] - root.site[root.axis];
    let (near, far) = if offset < 0.0 { (below, above) } else { (above, below) };
    search(near, centre, gap, limit, visit);
    if root.site.distance_squared(centre) <= *limit {
        *limit = visit(root.index, root.site);
    }
    gap[root.axis] = offset;
    search(far, centre, gap, limit, visit);
}
