//! Which chunks touch, and which still hang together.

use hecs::Entity;

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) joint: usize,
    pub(crate) other_chunk: usize,
}

/// An index of the chunk and joint entities, by number. It never changes: whether a joint still
/// holds is in its `JointState`.
#[derive(Default)]
pub(crate) struct JointGraph {
    pub(crate) chunks: Vec<Entity>,
    pub(crate) joints: Vec<Entity>,
    /// For each chunk.
    pub(crate) links: Vec<Vec<Link>>,
    /// For each chunk.
    pub(crate) anchors: Vec<bool>,
}

/// Chunks that unbroken joints connect.
#[derive(Default)]
pub(crate) struct Island {
    pub(crate) chunks: Vec<usize>,
    pub(crate) anchored: bool,
}

/// An event: `parent` has lost the chunks that are now the island `child`.
pub(crate) struct IslandSplit {
    pub(crate) parent: usize,
    pub(crate) child: usize,
}

/// Joints never heal, so islands only split. An island keeps its index, and so its colour and its
/// body, for the largest part; an anchored part goes before any free one.
#[derive(Default)]
pub(crate) struct Islands {
    pub(crate) list: Vec<Island>,
    /// For each chunk.
    pub(crate) island_of: Vec<usize>,
}

impl Islands {
    /// Whether no path of joints leads from the chunk to an anchor.
    pub(crate) fn is_free(&self, chunk: usize) -> bool {
        !self.list[self.island_of[chunk]].anchored
    }

    /// Searches `island`, and makes a new one of each part that has come away from it.
    pub(crate) fn split(
        &mut self,
        island: usize,
        graph: &JointGraph,
        mut holds: impl FnMut(usize) -> bool,
    ) -> Vec<IslandSplit> {
        const FOUND: usize = usize::MAX;
        let mut parts = Vec::new();
        for start in std::mem::take(&mut self.list[island].chunks) {
            if std::mem::replace(&mut self.island_of[start], FOUND) == FOUND {
                continue;
            }
            // Breadth first, with the part's own list as the queue.
            let (mut chunks, mut next) = (vec![start], 0);
            while let Some(&chunk) = chunks.get(next) {
                next += 1;
                for link in &graph.links[chunk] {
                    if self.island_of[link.other_chunk] == island && holds(link.joint) {
                        self.island_of[link.other_chunk] = FOUND;
                        chunks.push(link.other_chunk);
                    }
                }
            }
            let anchored = chunks.iter().any(|&chunk| graph.anchors[chunk]);
            parts.push(Island { chunks, anchored });
        }

        parts.sort_by_key(|part| std::cmp::Reverse((part.anchored, part.chunks.len())));
        let first_child = self.list.len();
        self.list.resize_with(first_child + parts.len().saturating_sub(1), Island::default);
        for (index, part) in [island].into_iter().chain(first_child..).zip(parts) {
            part.chunks.iter().for_each(|&chunk| self.island_of[chunk] = index);
            self.list[index] = part;
        }
        (first_child..self.list.len()).map(|child| IslandSplit { parent: island, child }).collect()
    }
}
