//! The town on paper, which the start-up systems draw up before anything is spawned.

use glam::Vec3;

/// Points and bars in their order of creation.
#[derive(Default)]
pub(crate) struct Blueprint {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) anchored: Vec<bool>,
    pub(crate) bars: Vec<[u32; 2]>,
    /// For each point, the group that will store it. Groups are numbered from 0 with no gaps.
    pub(crate) groups: Vec<u32>,
}

impl Blueprint {
    pub(crate) fn add_point(&mut self, position: Vec3, anchored: bool) {
        self.positions.push(position);
        self.anchored.push(anchored);
    }
}
