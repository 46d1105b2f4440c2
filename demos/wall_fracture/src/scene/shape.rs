//! The solid, as a scene gives it.

use std::path::PathBuf;

use common::scene::{Invalid, each, in_range, vector_within};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::MAX_LENGTH;

/// The solid to cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// An upright box.
    #[non_exhaustive]
    Box {
        /// Its width, height and depth.
        #[serde(default = "default_size")]
        size: Vec3,
        /// The centre of its base.
        #[serde(default)]
        position: Vec3,
    },
    /// What a mesh encloses. With only a path, it keeps the file's own coordinates.
    #[non_exhaustive]
    Mesh {
        /// An OBJ, glTF, GLB or STL file, or the name of a built-in mesh.
        path: PathBuf,
        /// If given, it is first fitted to this height, with the middle of its base at its origin.
        #[serde(default)]
        height: Option<f64>,
        /// If given, a fitted mesh is made smaller until no side is longer than this.
        #[serde(default)]
        max_size: Option<f64>,
        /// A factor on its size.
        #[serde(default = "one")]
        scale: f64,
        /// Where its origin goes.
        #[serde(default)]
        position: Vec3,
        /// Whether the file has Z up, as STL and CAD files often do.
        #[serde(default)]
        z_up: bool,
        /// A chunk touches an anchored side if it comes within this share of the mesh's size.
        #[serde(default = "default_footing")]
        footing: f64,
    },
}

fn default_size() -> Vec3 {
    Vec3::new(10.0, 5.0, 0.5)
}

fn default_footing() -> f64 {
    0.01
}

fn one() -> f64 {
    1.0
}

impl Default for Shape {
    fn default() -> Self {
        Self::Box { size: default_size(), position: Vec3::ZERO }
    }
}

impl Shape {
    pub(crate) fn footing(&self) -> f64 {
        if let Self::Mesh { footing, .. } = *self { footing } else { 0.0 }
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let (Self::Box { position, .. } | Self::Mesh { position, .. }) = *self;
        vector_within("position", position, MAX_LENGTH)?;
        let lengths = 0.001..=f64::from(MAX_LENGTH);
        match *self {
            Self::Box { size, .. } => {
                each("size", &size.to_array(), |&side| in_range("", side, 0.001..=MAX_LENGTH))
            }
            Self::Mesh { height, max_size, scale, footing, .. } => {
                in_range("footing", footing, 0.000_001..=1.0)?;
                in_range("height", height.unwrap_or(1.0), lengths.clone())?;
                in_range("max_size", max_size.unwrap_or(1.0), lengths)?;
                if height.is_none() && max_size.is_some() {
                    return Err(Invalid::new("max_size", "it needs a `height` too"));
                }
                in_range("scale", scale, 1e-9..=1e9)
            }
        }
    }
}
