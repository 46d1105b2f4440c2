//! A school, as a scene gives it.

use std::path::PathBuf;

use common::scene::{Invalid, each, in_range, vector_within};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MAX_FISH, MAX_LENGTH, MAX_SPEED};

const MAX_WEIGHT: f32 = 1_000_000.0;
const CELL_SIZES: std::ops::RangeInclusive<f32> = 0.001..=10_000.0;

/// Where a school's fish start, and how they steer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct School {
    /// How many fish start on the sphere, each heading outwards.
    pub count: u32,
    /// The sphere's centre.
    pub position: Vec3,
    /// The sphere's radius.
    pub radius: f32,
    /// The side of a cell.
    pub cell_size: f32,
    /// The weight of turning to the neighbours' mean heading.
    pub alignment: f32,
    /// The weight of turning away from the neighbours' centre.
    pub separation: f32,
    /// The weight of turning to the nearest target.
    pub target: f32,
    /// Fish flee an obstacle that is nearer than this to their neighbours' centre.
    pub aversion: f32,
    /// In metres a second.
    pub speed: f32,
    /// Who a fish's neighbours are.
    pub neighbourhood: Neighbourhood,
    /// Further fish, placed one by one.
    pub fish: Vec<Fish>,
    /// The colour of their flanks, in linear RGB. With none, schools take six colours in turn.
    pub colour: Option<Vec3>,
    /// How long a fish is drawn, on average.
    pub length: f32,
    /// An OBJ, glTF or STL file to draw in place of our fish, with its nose at +z and y up.
    pub mesh: Option<PathBuf>,
}

impl Default for School {
    fn default() -> Self {
        Self {
            count: 25_000,
            position: Vec3::ZERO,
            radius: 15.0,
            cell_size: 8.0,
            alignment: 1.0,
            separation: 1.0,
            target: 2.0,
            aversion: 30.0,
            speed: 25.0,
            neighbourhood: Neighbourhood::Cell,
            fish: Vec::new(),
            colour: None,
            length: 1.25,
            mesh: None,
        }
    }
}

/// Who a fish's neighbours are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Neighbourhood {
    /// The fish of its school in the same cell.
    Cell,
    /// The fish of its school within this distance.
    Radius(f32),
}

/// One fish, placed by hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Fish {
    /// Where it starts.
    pub position: Vec3,
    /// The way it swims. Any length but zero.
    pub heading: Vec3,
}

impl Default for Fish {
    fn default() -> Self {
        Self { position: Vec3::ZERO, heading: Vec3::Z }
    }
}

impl School {
    pub(crate) fn size(&self) -> u64 {
        u64::from(self.count) + self.fish.len() as u64
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        in_range("count", self.count.into(), 0..=MAX_FISH)?;
        vector_within("position", self.position, MAX_LENGTH)?;
        in_range("radius", self.radius, 0.0..=MAX_LENGTH)?;
        in_range("cell_size", self.cell_size, CELL_SIZES)?;
        in_range("alignment", self.alignment, -MAX_WEIGHT..=MAX_WEIGHT)?;
        in_range("separation", self.separation, -MAX_WEIGHT..=MAX_WEIGHT)?;
        in_range("target", self.target, -MAX_WEIGHT..=MAX_WEIGHT)?;
        in_range("aversion", self.aversion, 0.0..=MAX_LENGTH)?;
        in_range("speed", self.speed, 0.0..=MAX_SPEED)?;
        if let Neighbourhood::Radius(radius) = self.neighbourhood {
            in_range("neighbourhood", radius, CELL_SIZES)?;
        }
        each("colour", &self.colour.unwrap_or_default().to_array(), |&part| {
            in_range("", part, 0.0..=1.0)
        })?;
        in_range("length", self.length, 0.001..=1000.0)?;
        each("fish", &self.fish, |fish| {
            vector_within("position", fish.position, MAX_LENGTH)?;
            vector_within("heading", fish.heading, MAX_LENGTH)?;
            let direction = fish.heading.as_dvec3().try_normalize();
            direction.map(drop).ok_or_else(|| Invalid::new("heading", "must not be zero"))
        })
    }
}
