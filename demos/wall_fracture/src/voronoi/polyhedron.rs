//! Convex polyhedra, and cutting them with planes.
//!
//! Faces share corners by index, and each corner is judged against a plane once. So the faces
//! always agree on where a cut runs, and the result is closed even when the plane passes exactly
//! through corners or along edges, as it does all the time when sites form a lattice.

use glam::DVec3;

use crate::scene::Side;

/// What lies on the other side of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Across {
    Outside(Side),
    /// The cell of the site with this index.
    Site(u32),
}

#[derive(Clone, Default)]
pub(crate) struct Polyhedron {
    pub(crate) corners: Vec<DVec3>,
    /// The corners of all faces, end to end; anticlockwise as seen from outside.
    loops: Vec<u32>,
    /// What is across each face, and where in `loops` it ends.
    faces: Vec<(Across, u32)>,
}

impl Polyhedron {
    fn face_loops(&self) -> impl Iterator<Item = (Across, &[u32])> {
        let mut start = 0;
        self.faces.iter().map(move |&(across, end)| {
            (across, &self.loops[std::mem::replace(&mut start, end as usize)..end as usize])
        })
    }

    pub(crate) fn faces(&self) -> impl Iterator<Item = (Across, Vec<DVec3>)> {
        let corners = |indices: &[u32]| indices.iter().map(|&i| self.corners[i as usize]).collect();
        self.face_loops().map(move |(across, indices)| (across, corners(indices)))
    }

    /// Makes a face of the corners added to `loops` since the last one, if they enclose anything.
    fn end_face(&mut self, across: Across) {
        let start = self.faces.last().map_or(0, |&(_, end)| end as usize);
        if self.loops.len() - start >= 3 {
            self.faces.push((across, self.loops.len() as u32));
        } else {
            self.loops.truncate(start);
        }
    }

    fn clear(&mut self) {
        self.corners.clear();
        self.loops.clear();
        self.faces.clear();
    }
}

/// A polyhedron being cut down, with buffers that are reused from cut to cut.
#[derive(Default)]
pub(super) struct Clipper {
    shape: Polyhedron,
    next: Polyhedron,
    /// Each corner's distance beyond the plane; exactly 0 if it is within the tolerance.
    heights: Vec<f64>,
    /// Each kept corner's index in `next`.
    renumbered: Vec<u32>,
    /// The corner made on each cut edge, which two faces need.
    crossings: Vec<([u32; 2], u32)>,
    /// The directed edges of the new face, in no order.
    rim: Vec<[u32; 2]>,
}

impl Clipper {
    pub(super) fn start(&mut self, [low, high]: [DVec3; 2]) {
        // Bit 0 of a corner's index picks its x, bit 1 its y, and bit 2 its z.
        const FACES: [(Side, [u32; 4]); 6] = [
            (Side::Left, [0, 4, 6, 2]),
            (Side::Right, [1, 3, 7, 5]),
            (Side::Bottom, [0, 1, 5, 4]),
            (Side::Top, [2, 6, 7, 3]),
            (Side::Back, [0, 2, 3, 1]),
            (Side::Front, [4, 5, 7, 6]),
        ];
        self.shape.clear();
        let corner =
            |bits: u32| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low);
        self.shape.corners.extend((0..8).map(corner));
        for (side, corners) in FACES {
            self.shape.loops.extend(corners);
            self.shape.end_face(Across::Outside(side));
        }
    }

    pub(super) fn clear(&mut self) {
        self.shape.clear();
    }

    pub(super) fn finish(&self) -> Option<Polyhedron> {
        (!self.shape.faces.is_empty()).then(|| self.shape.clone())
    }

    /// The squared distance from `point` to the furthest corner.
    pub(super) fn reach_squared(&self, point: DVec3) -> f64 {
        self.shape.corners.iter().map(|corner| corner.distance_squared(point)).fold(0.0, f64::max)
    }

    /// Removes what lies beyond the plane through `point` with the unit `normal`.
    pub(super) fn clip(&mut self, normal: DVec3, point: DVec3, across: Across, tolerance: f64) {
        let heights = self.shape.corners.iter().map(|&corner| normal.dot(corner - point));
        self.heights.clear();
        self.heights
            .extend(heights.map(|height| if height.abs() > tolerance { height } else { 0.0 }));
        if !self.heights.iter().any(|&height| height > 0.0) {
            return;
        }
        if !self.heights.iter().any(|&height| height < 0.0) {
            return self.clear();
        }

        self.next.clear();
        self.renumbered.clear();
        for (&corner, &height) in self.shape.corners.iter().zip(&self.heights) {
            self.renumbered.push(self.next.corners.len() as u32);
            self.next.corners.extend((height <= 0.0).then_some(corner));
        }
        self.crossings.clear();
        let shape = std::mem::take(&mut self.shape);
        for (across, corners) in shape.face_loops() {
            self.clip_face(&shape.corners, corners);
            self.next.end_face(across);
        }
        self.close_rim(across);
        self.shape = std::mem::replace(&mut self.next, shape);
    }

    fn clip_face(&mut self, positions: &[DVec3], face: &[u32]) {
        let beyond = |clipper: &Self, corner: u32| clipper.heights[corner as usize] > 0.0;
        // Starting at a kept corner puts each exit before its entry.
        let Some(first) = face.iter().position(|&corner| !beyond(self, corner)) else { return };
        let mut exit = 0;
        for step in first..first + face.len() {
            let (from, to) = (face[step % face.len()], face[(step + 1) % face.len()]);
            match (beyond(self, from), beyond(self, to)) {
                (false, false) => self.next.loops.push(self.renumbered[from as usize]),
                (false, true) => {
                    let kept = self.renumbered[from as usize];
                    exit = self.crossing(positions, from, to);
                    self.next.loops.push(kept);
                    self.next.loops.extend((exit != kept).then_some(exit));
                }
                (true, false) => {
                    let entry = self.crossing(positions, to, from);
                    self.next
                        .loops
                        .extend((entry != self.renumbered[to as usize]).then_some(entry));
                    self.rim.extend((entry != exit).then_some([entry, exit]));
                }
                (true, true) => {}
            }
        }
    }

    /// The corner where the edge from `kept` to `lost` meets the plane.
    fn crossing(&mut self, positions: &[DVec3], kept: u32, lost: u32) -> u32 {
        let [below, above] = [kept, lost].map(|corner| self.heights[corner as usize]);
        if below == 0.0 {
            return self.renumbered[kept as usize];
        }
        if let Some(&(_, made)) = self.crossings.iter().find(|(edge, _)| *edge == [kept, lost]) {
            return made;
        }
        let [from, to] = [kept, lost].map(|corner| positions[corner as usize]);
        let made = self.next.corners.len() as u32;
        self.next.corners.push(from + (to - from) * (below / (below - above)));
        self.crossings.push(([kept, lost], made));
        made
    }

    /// Chains the rim's edges into the new face.
    fn close_rim(&mut self, across: Across) {
        while let Some([start, mut end]) = self.rim.pop() {
            self.next.loops.push(start);
            while let Some(edge) = self.rim.iter().position(|edge| end != start && edge[0] == end) {
                self.next.loops.push(end);
                end = self.rim.swap_remove(edge)[1];
            }
            self.next.end_face(across);
        }
    }
}
