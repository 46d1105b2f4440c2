//! What the entities are made of. Fish are ordinary entities: between steps, a program may query,
//! move, tag and despawn them.

use bytemuck::{Pod, TransparentWrapper, Zeroable};
use glam::{Quat, Vec3};

/// Where a fish is, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, TransparentWrapper)]
#[repr(transparent)]
pub struct Position(pub Vec3);

/// The way a fish swims: a unit vector.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, TransparentWrapper)]
#[repr(transparent)]
pub struct Heading(pub Vec3);

/// The index of a fish's school in the scene. The school's settings are stored there, once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SchoolId(pub(crate) u32);

/// A fish's place in the order of creation.
#[derive(Clone, Copy)]
pub(crate) struct FishNumber(pub(crate) u32);

/// Where the kernel keeps the cell that a fish was last found in. The default is no cell.
#[derive(Clone, Copy, Default)]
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
#[derive(Clone, Copy)]
pub(crate) struct Rank(pub(crate) usize);

#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: f32,
}

impl Pose {
    pub(crate) fn blend(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale + (other.scale - self.scale) * share,
        }
    }
}

/// The pose of anything that is not a fish, in this step and the one before.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) now: Pose,
    pub(crate) before: Pose,
}

/// Moves the [`Placement`] of the entity that carries it.
pub(crate) struct Playback {
    pub(crate) frames: Vec<Pose>,
    pub(crate) sample_rate: f64,
    /// Frames played since the start of the loop.
    pub(crate) playhead: f64,
}
