//! A building of the user's own, as a scene gives it.

use std::path::PathBuf;

use common::scene::{Invalid, each, in_range, vector_within};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::MAX_LENGTH;

/// A building with exactly the bars that it lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Structure {
    /// Points and bars, given one by one.
    #[non_exhaustive]
    Truss {
        /// Positions in the scene.
        #[serde(default)]
        points: Vec<Vec3>,
        /// The indices of the points that never move.
        #[serde(default)]
        anchors: Vec<u32>,
        /// Pairs of indices of points.
        #[serde(default)]
        bars: Vec<(u32, u32)>,
        /// A factor on its bars' break resistance.
        #[serde(default = "one")]
        strength: f32,
    },
    /// The edges and lines of a mesh, anchored where it meets the ground.
    #[non_exhaustive]
    Mesh {
        /// An OBJ, glTF, GLB or STL file, or the name of a built-in mesh.
        path: PathBuf,
        /// Where its origin goes.
        #[serde(default)]
        position: Vec3,
        /// A factor on its size.
        #[serde(default = "one")]
        scale: f32,
        /// If given, it is first fitted to this height, with the middle of its base at its origin.
        #[serde(default)]
        height: Option<f32>,
        /// Whether the file has Z up, as STL and CAD files often do.
        #[serde(default)]
        z_up: bool,
        /// How many braces each point gets through the inside, so that a hollow shell can stand.
        #[serde(default)]
        bracing: u32,
        /// A factor on its bars' break resistance.
        #[serde(default = "one")]
        strength: f32,
    },
}

fn one() -> f32 {
    1.0
}

impl Structure {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let (Self::Truss { strength, .. } | Self::Mesh { strength, .. }) = self;
        in_range("strength", *strength, 0.0..=1e12)?;
        match self {
            Self::Truss { points, anchors, bars, .. } => Self::check_truss(points, anchors, bars),
            &Self::Mesh { position, scale, height, bracing, .. } => {
                vector_within("position", position, MAX_LENGTH)?;
                in_range("scale", scale, 0.000_001..=1_000_000.0)?;
                height.map_or(Ok(()), |height| in_range("height", height, 0.001..=MAX_LENGTH))?;
                in_range("bracing", bracing, 0..=32)
            }
        }
    }

    fn check_truss(points: &[Vec3], anchors: &[u32], bars: &[(u32, u32)]) -> Result<(), Invalid> {
        let exists = |&index: &u32| match points.get(index as usize) {
            Some(_) => Ok(()),
            None => Err(Invalid::new(
                "",
                format!(
                    "there is no point {index}: the truss has {}, counted from 0",
                    points.len()
                ),
            )),
        };
        each("points", points, |&point| vector_within("", point, MAX_LENGTH))?;
        each("anchors", anchors, exists)?;
        each("bars", bars, |&(a, b)| match a == b {
            true => Err(Invalid::new("", format!("this bar joins point {a} to itself"))),
            false => each("", &[a, b], exists),
        })
    }
}
