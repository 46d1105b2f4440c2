//! Targets and obstacles, as a scene gives them.

use std::path::PathBuf;

use common::scene::{Invalid, each, in_range, vector_within};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{MAX_LENGTH, MAX_SPEED};

const MAX_SCALE: f32 = 10_000.0;

/// A target or an obstacle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Landmark {
    /// Where it is. A clip's positions are measured from here.
    pub position: Vec3,
    /// How it moves, if it does.
    pub clip: Option<Clip>,
    /// An obstacle's size: fish measure their distance from this sphere.
    pub radius: f32,
    /// Makes an obstacle chase the fish.
    pub hunt: Option<Hunt>,
    /// A factor on the drawn size of a shark or a lure.
    pub scale: f32,
}

impl Default for Landmark {
    fn default() -> Self {
        Self { position: Vec3::ZERO, clip: None, radius: 0.0, hunt: None, scale: 1.0 }
    }
}

/// How a shark chases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hunt {
    /// In metres a second.
    pub speed: f32,
    /// Its fastest turn, in radians a second.
    pub turn_rate: f32,
}

impl Default for Hunt {
    fn default() -> Self {
        Self { speed: 22.0, turn_rate: 0.8 }
    }
}

/// A movement that plays in a loop. It comes from one of `frames`, `waypoints` and `file`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Clip {
    /// Frames a second, of `frames` and of the samples taken from `file`.
    pub sample_rate: f32,
    /// Evenly spaced frames. Repeat the first at the end to close the path.
    pub frames: Vec<Frame>,
    /// Places that a smooth closed path passes through.
    pub waypoints: Vec<Vec3>,
    /// Metres a second along the path through the waypoints.
    pub speed: f32,
    /// A glTF or GLB file with a node animation.
    pub file: Option<PathBuf>,
    /// The name of the node in `file`. With none, it is the first that moves.
    pub node: Option<String>,
    /// The name of the animation in `file`. With none, it is the first that moves the node.
    pub animation: Option<String>,
}

impl Default for Clip {
    fn default() -> Self {
        let (frames, waypoints, file, node, animation) = Default::default();
        Self { sample_rate: 10.0, frames, waypoints, speed: 20.0, file, node, animation }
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

impl Landmark {
    pub(super) fn check_target(&self) -> Result<(), Invalid> {
        match (self.radius, &self.hunt) {
            (0.0, None) => self.check_obstacle(),
            (_, None) => Err(Invalid::new("radius", "only an obstacle has a size")),
            _ => Err(Invalid::new("hunt", "only an obstacle can hunt")),
        }
    }

    pub(super) fn check_obstacle(&self) -> Result<(), Invalid> {
        vector_within("position", self.position, MAX_LENGTH)?;
        in_range("radius", self.radius, 0.0..=MAX_LENGTH)?;
        in_range("scale", self.scale, 0.0..=MAX_SCALE)?;
        match (&self.clip, &self.hunt) {
            (Some(_), Some(_)) => Err(Invalid::new("hunt", "a hunter cannot also follow a clip")),
            (Some(clip), None) => clip.check().map_err(|fault| fault.inside("clip")),
            (None, Some(hunt)) => {
                in_range("hunt.speed", hunt.speed, 0.0..=MAX_SPEED)?;
                in_range("hunt.turn_rate", hunt.turn_rate, 0.0..=60.0)
            }
            (None, None) => Ok(()),
        }
    }
}

impl Clip {
    fn check(&self) -> Result<(), Invalid> {
        in_range("sample_rate", self.sample_rate, 0.000_001..=1_000_000.0)?;
        in_range("speed", self.speed, 0.001..=MAX_SPEED)?;
        let given = [!self.frames.is_empty(), !self.waypoints.is_empty(), self.file.is_some()];
        match given.into_iter().filter(|&is_given| is_given).count() {
            0 => {
                Err(Invalid::new("frames", "a clip needs at least one frame, a waypoint or a file"))
            }
            1 => Ok(()),
            _ => Err(Invalid::new("", "give only one of `frames`, `waypoints` and `file`")),
        }?;
        if self.file.is_none() && (self.node.is_some() || self.animation.is_some()) {
            return Err(Invalid::new("file", "a `node` or an `animation` needs one"));
        }
        each("waypoints", &self.waypoints, |&waypoint| vector_within("", waypoint, MAX_LENGTH))?;
        each("frames", &self.frames, Frame::check)
    }
}

impl Frame {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        vector_within("position", self.position, MAX_LENGTH)?;
        in_range("scale", self.scale, 0.0..=MAX_SCALE)?;
        match self.rotation.map(Quat::length) {
            None | Some(0.000_001..1_000_000.0) => Ok(()),
            _ => Err(Invalid::new("rotation", "must be a finite quaternion, and not zero")),
        }
    }
}
