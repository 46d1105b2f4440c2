//! The scene file. Units are metres, kilograms, seconds and pascals; Y is up.

mod shape;
mod sites;

use std::path::PathBuf;

use common::scene::{Invalid, each, in_range, vector_within};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use crate::cutter::Side;
pub use shape::Shape;
pub(crate) use sites::MAX_SITES;
pub use sites::{Axis, Sites};

/// The largest coordinate or length. Further out, an `f32` is too coarse for resting contact.
pub(crate) const MAX_LENGTH: f32 = 10_000.0;
/// The fastest that anything moves along an axis, in metres a second.
pub(crate) const MAX_SPEED: f32 = 2000.0;

/// A solid, how it is cut, and what is fired at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The version of the file format.
    pub version: u32,
    /// Decides where random sites lie.
    pub seed: u64,
    /// The solid.
    pub shape: Shape,
    /// Each site's chunk is the part of the solid that is nearest to it.
    pub sites: Sites,
    /// What the solid is made of.
    pub material: Material,
    /// Chunks that touch one of these sides never move.
    pub anchors: Vec<Side>,
    /// Balls that fire by themselves.
    pub shots: Vec<Shot>,
    /// What `--export` writes.
    pub export: ExportOptions,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: 1,
            seed: 1234,
            shape: Shape::default(),
            sites: Sites::default(),
            material: Material::default(),
            anchors: vec![Side::Bottom],
            shots: Vec::new(),
            export: ExportOptions::default(),
        }
    }
}

/// A brittle material. A joint breaks when a stress in it passes the matching strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// In kilograms a cubic metre.
    pub density: f64,
    /// Against pulling, and the stretched side of bending.
    pub tensile_strength: f64,
    /// Against sliding and twisting.
    pub shear_strength: f64,
    /// Against crushing.
    pub compressive_strength: f64,
    /// How it is drawn, where a mesh has no material of its own. With none, a box is `Concrete` and
    /// a mesh `Marble`.
    pub look: Option<Look>,
}

/// How a material is drawn, outside and where it is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Look {
    Concrete,
    Marble,
    Brick,
    Wood,
    Glass,
    Pottery,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            density: 2400.0,
            tensile_strength: 3.0e6,
            shear_strength: 4.0e6,
            compressive_strength: 3.0e7,
            look: None,
        }
    }
}

/// A ball, and when it is fired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Shot {
    /// The step in which it starts to move, counted from 0.
    pub step: u64,
    /// Where it starts.
    pub from: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
    /// In kilograms.
    pub mass: f32,
}

impl Default for Shot {
    fn default() -> Self {
        let (from, velocity) = (Vec3::new(0.0, 2.5, 10.0), Vec3::new(0.0, 0.0, -60.0));
        Self { step: 30, from, velocity, radius: 0.3, mass: 400.0 }
    }
}

/// What `--export` writes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Whether a GLB also holds the run, as an animation.
    pub animation: bool,
    /// Steps from one key of the animation to the next.
    pub every: u32,
    /// The width of the texture on a cut face. With none, the shape's longest side.
    pub uv_size: Option<f64>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { animation: false, every: 2, uv_size: None }
    }
}

impl Scene {
    pub(crate) fn look(&self) -> Look {
        let usual =
            if matches!(self.shape, Shape::Box { .. }) { Look::Concrete } else { Look::Marble };
        self.material.look.unwrap_or(usual)
    }
}

impl common::scene::Scene for Scene {
    const VERSION: u32 = 1;

    fn check(&self) -> Result<(), Invalid> {
        self.shape.check().map_err(|fault| fault.inside("shape"))?;
        self.sites.check().map_err(|fault| fault.inside("sites"))?;
        in_range("export.every", self.export.every, 1..=u32::MAX)?;
        in_range("export.uv_size", self.export.uv_size.unwrap_or(1.0), 0.000_001..=1_000_000.0)?;
        let material = &self.material;
        in_range("material.density", material.density, 0.01..=1e6)?;
        in_range("material.tensile_strength", material.tensile_strength, 0.001..=1e15)?;
        in_range("material.shear_strength", material.shear_strength, 0.001..=1e15)?;
        in_range("material.compressive_strength", material.compressive_strength, 0.001..=1e15)?;
        each("shots", &self.shots, |shot| {
            vector_within("from", shot.from, 3.0 * MAX_LENGTH)?;
            vector_within("velocity", shot.velocity, MAX_SPEED)?;
            in_range("radius", shot.radius, 0.005..=1000.0)?;
            in_range("mass", shot.mass, 0.001..=1e12)
        })
    }

    fn files(&mut self) -> Vec<&mut PathBuf> {
        match &mut self.shape {
            Shape::Mesh { path, .. } if crate::subject::built_in(path).is_none() => vec![path],
            _ => Vec::new(),
        }
    }
}
