//! The weapons that a scene fires by itself.

use common::scene::{Invalid, in_range, vector_within};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{MAX_SPEED, check_place};

/// A ball, and when it is fired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Shot {
    /// The step in which it starts to move, counted from 0.
    pub step: u64,
    /// Where it starts.
    pub from: DVec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
    /// In kilograms.
    pub mass: f32,
}

impl Default for Shot {
    fn default() -> Self {
        let (from, velocity) = (DVec3::new(0.0, 2.5, 10.0), Vec3::new(0.0, 0.0, -60.0));
        Self { step: 30, from, velocity, radius: 0.3, mass: 400.0 }
    }
}

/// A sweep of the laser.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Laser {
    /// The step in which it comes on, counted from 0.
    pub step: u64,
    /// How many steps it stays on.
    pub steps: u32,
    /// Where the beam starts.
    pub from: DVec3,
    /// What it points at first.
    pub at: DVec3,
    /// What it points at last. With none, it holds still.
    pub to: Option<DVec3>,
}

impl Default for Laser {
    fn default() -> Self {
        Self { step: 30, steps: 60, from: DVec3::new(0.0, 2.5, 10.0), at: DVec3::Y * 2.5, to: None }
    }
}

/// A blast. Its pressure falls from the middle to nothing at the radius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Explosion {
    /// The step in which it goes off, counted from 0.
    pub step: u64,
    /// Its middle.
    pub position: DVec3,
    /// In metres.
    pub radius: f32,
    /// In pascals, at the middle.
    pub pressure: f64,
}

impl Default for Explosion {
    fn default() -> Self {
        Self { step: 30, position: DVec3::Y * 2.5, radius: 2.0, pressure: 4e7 }
    }
}

/// A hand that takes a chunk, carries it in a straight line, and lets go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Drag {
    /// The step in which it takes hold, counted from 0.
    pub step: u64,
    /// How many steps it holds on.
    pub steps: u32,
    /// It takes the chunk that is nearest to here.
    pub from: DVec3,
    /// Where it lets go.
    pub to: DVec3,
}

impl Default for Drag {
    fn default() -> Self {
        Self { step: 30, steps: 60, from: DVec3::Y * 2.5, to: DVec3::new(0.0, 2.5, 3.0) }
    }
}

impl Shot {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        check_place("from", self.from)?;
        vector_within("velocity", self.velocity, MAX_SPEED)?;
        in_range("radius", self.radius, 0.005..=1000.0)?;
        in_range("mass", self.mass, 0.001..=1e12)
    }
}

impl Laser {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        in_range("steps", self.steps, 1..=u32::MAX)?;
        check_place("from", self.from).and(check_place("at", self.at))?;
        check_place("to", self.to.unwrap_or_default())?;
        if self.at == self.from {
            Err(Invalid::new("at", "must not be where the beam starts"))
        } else {
            Ok(())
        }
    }
}

impl Explosion {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        check_place("position", self.position)?;
        in_range("radius", self.radius, 0.000_1..=10_000.0)?;
        in_range("pressure", self.pressure, 0.001..=1e15)
    }
}

impl Drag {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        in_range("steps", self.steps, 1..=u32::MAX)?;
        check_place("from", self.from).and(check_place("to", self.to))
    }
}
