//! The town on paper, which the start-up systems draw up before anything is spawned.

use glam::Vec3;

/// One structure, with indices of its own.
pub(crate) struct Truss {
    pub(crate) points: Vec<Vec3>,
    pub(crate) anchors: Vec<u32>,
    pub(crate) bars: Vec<(u32, u32)>,
}

/// Points and bars in their order of creation.
#[derive(Default)]
pub(crate) struct Blueprint {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) anchored: Vec<bool>,
    pub(crate) bars: Vec<[u32; 2]>,
    /// Each structure's first bar, and the factor on the break resistance from there on.
    pub(crate) strengths: Vec<(usize, f32)>,
    /// For each point, the group that will store it. Groups are numbered from 0 with no gaps.
    pub(crate) groups: Vec<u32>,
}

impl Blueprint {
    pub(crate) fn add_point(&mut self, position: Vec3, anchored: bool) {
        self.positions.push(position);
        self.anchored.push(anchored);
    }

    pub(crate) fn add_truss(&mut self, truss: &Truss, strength: f32) {
        let first = self.positions.len() as u32;
        truss.points.iter().for_each(|&point| self.add_point(point, false));
        truss.anchors.iter().for_each(|&anchor| self.anchored[(first + anchor) as usize] = true);
        self.strengths.push((self.bars.len(), strength));
        self.bars.extend(truss.bars.iter().map(|&(a, b)| [first + a, first + b]));
    }

    pub(crate) fn strength(&self, bar: usize) -> f32 {
        let begun = self.strengths.partition_point(|&(first, _)| first <= bar);
        self.strengths[..begun].last().map_or(1.0, |&(_, strength)| strength)
    }
}
