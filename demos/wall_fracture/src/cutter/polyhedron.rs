//! A finished shape: convex faces that share their corners.

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// A side of a bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    /// -y
    Bottom,
    /// +y
    Top,
    /// -x
    Left,
    /// +x
    Right,
    /// -z
    Back,
    /// +z
    Front,
}

impl Side {
    /// Each with its corners, anticlockwise from outside. Bit 0 of a corner picks its x, bit 1 its
    /// y, and bit 2 its z.
    pub(super) const CORNERS: [(Self, [u32; 4]); 6] = [
        (Self::Left, [0, 4, 6, 2]),
        (Self::Right, [1, 3, 7, 5]),
        (Self::Bottom, [0, 1, 5, 4]),
        (Self::Top, [2, 6, 7, 3]),
        (Self::Back, [0, 2, 3, 1]),
        (Self::Front, [4, 5, 7, 6]),
    ];

    pub(super) fn normal(self) -> DVec3 {
        match self {
            Self::Bottom => DVec3::NEG_Y,
            Self::Top => DVec3::Y,
            Self::Left => DVec3::NEG_X,
            Self::Right => DVec3::X,
            Self::Back => DVec3::NEG_Z,
            Self::Front => DVec3::Z,
        }
    }
}

pub(super) fn box_corner([low, high]: [DVec3; 2], bits: u32) -> DVec3 {
    DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low)
}

/// What lies on the other side of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Across {
    Side(Side),
    /// The cell of the site with this index.
    Site(u32),
    /// The air outside the mesh's triangle with this index.
    Triangle(u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Polyhedron {
    pub(super) corners: Vec<DVec3>,
    /// The corners of all faces, end to end; anticlockwise as seen from outside.
    pub(super) loops: Vec<u32>,
    /// What is across each face, and where in `loops` it ends. Faces with the same thing across
    /// them follow one another.
    pub(super) faces: Vec<(Across, u32)>,
}

impl Polyhedron {
    pub(super) fn faces(&self) -> impl Iterator<Item = (Across, &[u32])> + Clone {
        let mut start = 0;
        self.faces.iter().map(move |&(across, end)| {
            (across, &self.loops[std::mem::replace(&mut start, end as usize)..end as usize])
        })
    }

    pub(super) fn add_face(&mut self, across: Across, corners: impl IntoIterator<Item = u32>) {
        self.loops.extend(corners);
        self.faces.push((across, self.loops.len() as u32));
    }

    /// The triangles of one face, as positions.
    pub(super) fn triangles_of(&self, face: &[u32]) -> impl Iterator<Item = [DVec3; 3]> {
        fan(face).map(|triangle| triangle.map(|corner| self.corners[corner as usize]))
    }
}

/// The triangles of a convex face.
pub(super) fn fan(face: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    face.windows(2).skip(1).map(|edge| [face[0], edge[0], edge[1]])
}

/// A face's edges, in order.
pub(super) fn edges(face: &[u32]) -> impl Iterator<Item = [u32; 2]> + Clone {
    (0..face.len())
        .map(|index| [face[index], face[if index + 1 == face.len() { 0 } else { index + 1 }]])
}

/// Twice the area, along the normal.
pub(super) fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}
