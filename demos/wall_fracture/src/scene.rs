//! The scene file. Units are metres, kilograms, seconds and pascals; Y is up.

use common::scene::{Invalid, each, in_range, vector_within};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// The largest coordinate or length. Further out, an `f32` is too coarse for resting contact.
const MAX_LENGTH: f32 = 10_000.0;
const MAX_SITES: usize = 2_000_000;
/// The fastest that anything moves along an axis, in metres a second.
pub(crate) const MAX_SPEED: f32 = 2000.0;

/// A solid, how it is cut, and what is fired at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The version of the file format.
    pub version: u32,
    /// Decides where uniform sites lie.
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
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: 1,
            seed: 1234,
            shape: Shape::Box { size: default_size(), position: Vec3::ZERO },
            sites: Sites::Uniform { count: default_count() },
            material: Material::default(),
            anchors: vec![Side::Bottom],
            shots: Vec::new(),
        }
    }
}

fn default_size() -> Vec3 {
    Vec3::new(10.0, 5.0, 0.5)
}

fn default_count() -> u32 {
    450
}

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
}

impl Shape {
    /// The lowest and highest corners.
    pub(crate) fn bounds(&self) -> [DVec3; 2] {
        let Self::Box { size, position } = self;
        let low = position.as_dvec3() - size.as_dvec3().with_y(0.0) / 2.0;
        [low, low + size.as_dvec3()]
    }

    /// The ground is at zero, or under the shape if that reaches lower.
    pub(crate) fn ground_level(&self) -> f32 {
        self.bounds()[0].y.min(0.0) as f32
    }
}

/// Where the Voronoi sites lie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Sites {
    /// At random inside the solid.
    #[non_exhaustive]
    Uniform {
        /// How many.
        #[serde(default = "default_count")]
        count: u32,
    },
    /// At these points of the scene. A repeat, or a site whose cell misses the solid, has no chunk.
    Points(Vec<Vec3>),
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
}

impl Default for Material {
    fn default() -> Self {
        Self {
            density: 2400.0,
            tensile_strength: 3.0e6,
            shear_strength: 4.0e6,
            compressive_strength: 3.0e7,
        }
    }
}

/// A side of the shape's bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

impl common::scene::Scene for Scene {
    const VERSION: u32 = 1;

    fn check(&self) -> Result<(), Invalid> {
        let Shape::Box { size, position } = self.shape;
        each("shape.size", &size.to_array(), |&side| in_range("", side, 0.001..=MAX_LENGTH))?;
        vector_within("shape.position", position, MAX_LENGTH)?;
        match &self.sites {
            Sites::Uniform { count } => in_range("sites.count", *count as usize, 1..=MAX_SITES)?,
            Sites::Points(points) if !(1..=MAX_SITES).contains(&points.len()) => {
                let cause = format!("needs from 1 to {MAX_SITES} points, but has {}", points.len());
                return Err(Invalid::new("sites", cause));
            }
            Sites::Points(points) => {
                each("sites", points, |&site| vector_within("", site, 3.0 * MAX_LENGTH))?
            }
        }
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
}
