//! What the entities are made of. Fish are ordinary entities: between steps, a program may query,
//! move, tag and despawn them.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec3Swizzles};
use hecs::Entity;

use crate::scene::Hunt;

/// Where a fish is, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Position(pub Vec3);

/// The way a fish swims: a unit vector.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Heading(pub Vec3);

/// The index of a fish's school in the scene. The school's settings are stored there, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SchoolId(pub(crate) u32);

/// A fish's place in the order of creation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FishNumber(pub(crate) u32);

/// Where the kernel keeps the cell that a fish was last found in. The default is no cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CellSlot(pub(crate) u32);

/// A school whose fish have yet to be made.
pub(crate) struct Spawner {
    pub(crate) school: SchoolId,
    pub(crate) first_number: u32,
}

/// Fish swim towards it.
pub(crate) struct Target;

/// Fish flee it.
pub(crate) struct Obstacle;

/// A target's or obstacle's place in the scene's list. Of two equally near, the first counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank(pub(crate) usize);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: f32,
}

impl Pose {
    /// +z points along `direction`, with no roll.
    pub(crate) fn facing(position: Vec3, direction: Vec3, scale: f32) -> Self {
        let half_turn = |angle: f32| libm::sincosf(angle / 2.0);
        let yaw = half_turn(libm::atan2f(direction.x, direction.z));
        let dive = half_turn(-libm::atan2f(direction.y, direction.xz().length()));
        let rotation =
            Quat::from_xyzw(0.0, yaw.0, 0.0, yaw.1) * Quat::from_xyzw(dive.0, 0.0, 0.0, dive.1);
        Self { position, rotation, scale }
    }

    pub(crate) fn blend(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale + (other.scale - self.scale) * share,
        }
    }
}

/// The pose of anything that is not a fish, in this step and the one before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub(crate) now: Pose,
    pub(crate) before: Pose,
    /// Fish measure their distance from a sphere of this size.
    pub(crate) radius: f32,
}

impl Placement {
    pub(crate) fn new(pose: Pose, radius: f32) -> Self {
        Self { now: pose, before: pose, radius }
    }

    pub(crate) fn move_to(&mut self, pose: Pose) {
        self.before = std::mem::replace(&mut self.now, pose);
    }
}

/// An obstacle that chases fish.
#[derive(Debug)]
pub(crate) struct Hunter {
    pub(crate) hunt: Hunt,
    pub(crate) heading: Vec3,
    pub(crate) prey: Option<Entity>,
}

/// The lure or the scare that the player drags.
pub(crate) struct Held;

/// Moves the [`Placement`] of the entity that carries it.
#[derive(Debug)]
pub(crate) struct Playback {
    pub(crate) sample_rate: f64,
    /// Frames played since the start of the loop.
    pub(crate) playhead: f64,
    pub(crate) frames: Vec<Pose>,
}
