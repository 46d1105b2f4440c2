//! The scene file. Lengths are in metres; Y is up.

use common::scene::{Invalid, each, in_range, vector_within};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The largest coordinate or length.
const MAX_LENGTH: f32 = 1_000_000.0;
const MAX_FISH: u64 = 50_000_000;
const MAX_WEIGHT: f32 = 1_000_000.0;

/// Schools, and what draws and scares them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The version of the file format.
    pub version: u32,
    /// Decides where the fish start.
    pub seed: u64,
    /// Fish flock only with their own school.
    pub schools: Vec<School>,
    /// Fish swim towards the nearest.
    pub targets: Vec<Landmark>,
    /// Fish flee the nearest when it is close.
    pub obstacles: Vec<Landmark>,
}

impl Default for Scene {
    fn default() -> Self {
        let (targets, obstacles) = Default::default();
        Self { version: 1, seed: 1234, schools: vec![School::default()], targets, obstacles }
    }
}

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
        }
    }
}

/// Who a fish's neighbours are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Neighbourhood {
    /// The fish of its school in the same cell.
    Cell,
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

/// A target or an obstacle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Landmark {
    /// Where it is. A clip's positions are measured from here.
    pub position: Vec3,
    /// How it moves, if it does.
    pub clip: Option<Clip>,
}

/// Evenly spaced frames, played in a loop. Repeat the first frame at the end to close the path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Clip {
    /// Frames a second.
    pub sample_rate: f32,
    /// At least one.
    pub frames: Vec<Frame>,
}

impl Default for Clip {
    fn default() -> Self {
        Self { sample_rate: 10.0, frames: Vec::new() }
    }
}

/// One frame of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Frame {
    /// Where it is.
    pub position: Vec3,
    /// A quaternion (x, y, z, w). Without one, +z points along the path.
    pub rotation: Option<Quat>,
    /// A factor on its drawn size.
    pub scale: f32,
}

impl Default for Frame {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: None, scale: 1.0 }
    }
}

impl common::scene::Scene for Scene {
    const VERSION: u32 = 1;

    fn check(&self) -> Result<(), Invalid> {
        each("schools", &self.schools, School::check)?;
        let total: u64 = self.schools.iter().map(School::size).sum();
        if total > MAX_FISH {
            let cause = format!("there are {total} fish in all, and the limit is {MAX_FISH}");
            return Err(Invalid::new("schools", cause));
        }
        each("targets", &self.targets, Landmark::check)?;
        each("obstacles", &self.obstacles, Landmark::check)
    }
}

impl School {
    pub(crate) fn size(&self) -> u64 {
        u64::from(self.count) + self.fish.len() as u64
    }

    fn check(&self) -> Result<(), Invalid> {
        in_range("count", self.count.into(), 0..=MAX_FISH)?;
        vector_within("position", self.position, MAX_LENGTH)?;
        in_range("radius", self.radius, 0.0..=MAX_LENGTH)?;
        in_range("cell_size", self.cell_size, 0.001..=10_000.0)?;
        in_range("alignment", self.alignment, -MAX_WEIGHT..=MAX_WEIGHT)?;
        in_range("separation", self.separation, -MAX_WEIGHT..=MAX_WEIGHT)?;
        in_range("target", self.target, -MAX_WEIGHT..=MAX_WEIGHT)?;
        in_range("aversion", self.aversion, 0.0..=MAX_LENGTH)?;
        in_range("speed", self.speed, 0.0..=10_000.0)?;
        each("fish", &self.fish, |fish| {
            vector_within("position", fish.position, MAX_LENGTH)?;
            vector_within("heading", fish.heading, MAX_LENGTH)?;
            let direction = fish.heading.as_dvec3().try_normalize();
            direction.map(drop).ok_or_else(|| Invalid::new("heading", "must not be zero"))
        })
    }
}

impl Landmark {
    fn check(&self) -> Result<(), Invalid> {
        vector_within("position", self.position, MAX_LENGTH)?;
        let Some(clip) = &self.clip else { return Ok(()) };
        in_range("clip.sample_rate", clip.sample_rate, 0.000_001..=1_000_000.0)?;
        if clip.frames.is_empty() {
            return Err(Invalid::new("clip.frames", "a clip needs at least one frame"));
        }
        each("clip.frames", &clip.frames, |frame| {
            vector_within("position", frame.position, MAX_LENGTH)?;
            in_range("scale", frame.scale, 0.0..=10_000.0)?;
            match frame.rotation.map(Quat::length) {
                None | Some(0.000_001..1_000_000.0) => Ok(()),
                _ => Err(Invalid::new("rotation", "must be a finite quaternion, and not zero")),
            }
        })
    }
}
