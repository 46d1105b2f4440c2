//! What the window shows, and what an export holds.

use std::path::PathBuf;

use common::scene::scene_fields;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::SIZES;

/// What the chunks are drawn to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// What they are made of.
    #[default]
    Material,
    /// A colour for each anchored island, and black for free chunks.
    Islands,
    /// How near each chunk's worst joint is to breaking.
    Stress,
    /// The joints, as bars between shrunken chunks.
    Joints,
    /// The chunks, drawn apart.
    Exploded,
}

impl View {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Material => "material",
            Self::Islands => "islands",
            Self::Stress => "stress",
            Self::Joints => "joints",
            Self::Exploded => "exploded",
        }
    }
}

/// What `--export` writes.
#[scene_fields]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Whether a GLB also holds the run.
    pub animation: bool,
    /// From one key of the animation to the next.
    #[field(default = 2, unit = "steps", range = 1..=u32::MAX)]
    pub every: u32,
    /// A cut face's texture. With none, the longest side.
    #[field(unit = "m", range = SIZES, choices = ["None", "1"])]
    pub uv_size: Option<f64>,
    /// Whether the animation has the balls too.
    pub balls: bool,
    /// Convex hulls for each chunk, as this engine reads them.
    #[field(choices = ["None", "Gltf", "Godot", "Unreal"])]
    pub colliders: Option<Colliders>,
    /// The most corners of such a hull.
    #[field(default = 24, range = 4..=255)]
    pub collider_corners: u32,
}

/// How a GLB marks its colliders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Colliders {
    /// By the extension `KHR_physics_rigid_bodies`, which makes each chunk a rigid body too.
    Gltf,
    /// As child nodes whose names end in `-convcolonly`.
    Godot,
    /// As child nodes whose names start with `UCX_`.
    Unreal,
}

/// How cut faces are painted. With neither field, a painted mesh's take the colour of the surface nearby.
#[scene_fields]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inside {
    /// Linear red, green and blue.
    #[field(range = 0.0..=1.0, choices = ["None", "(0.5, 0.3, 0.15)"])]
    pub colour: Option<Vec3>,
    /// A PNG or JPEG for exports, laid on `export.uv_size` wide.
    #[field(choices = ["None", r#""grain.png""#])]
    pub texture: Option<PathBuf>,
}
