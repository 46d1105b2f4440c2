//! The space that a scene uses: its walls, and the stage where things happen.

use glam::{Vec3, Vec3A};

use crate::scene::Scene;

/// With this, a fish that meets a wall within half a degree of head-on turns inside the margin.
const TURN_STRENGTH: f32 = 10.0;

/// The bounds and the floor, as one box. Its open sides are infinitely far.
#[derive(Clone, Copy)]
pub(crate) struct Walls {
    pub(crate) low: Vec3A,
    pub(crate) high: Vec3A,
    /// The box inside the margin, where nothing pushes.
    pub(crate) free_low: Vec3A,
    pub(crate) free_high: Vec3A,
    /// The wish for each metre of depth into the margin.
    pub(crate) gain: f32,
}

impl Walls {
    /// The walls as felt at `speed`, if the scene has any.
    pub(crate) fn new(scene: &Scene, speed: f32) -> Option<Self> {
        let (mut low, high) = match scene.bounds {
            Some(bounds) => (bounds.min.into(), bounds.max.into()),
            None => scene.floor.map(|_| (Vec3A::NEG_INFINITY, Vec3A::INFINITY))?,
        };
        low.y = low.y.max(scene.floor.unwrap_or(low.y));
        let margin = Vec3A::splat(scene.margin).min((high - low) / 2.0);
        let gain = TURN_STRENGTH * speed / (scene.margin * scene.margin);
        Some(Self { low, high, free_low: low + margin, free_high: high - margin, gain })
    }

    /// What is added to the wish of a fish at `position`.
    #[inline(always)]
    pub(crate) fn push(&self, position: Vec3A) -> Vec3A {
        (position.max(self.free_low).min(self.free_high) - position) * self.gain
    }

    /// Mirrors each part of `heading` that a `stride` would carry out through a wall.
    #[inline(always)]
    pub(crate) fn bounce(&self, position: Vec3A, heading: Vec3A, stride: f32) -> Vec3A {
        let next = position + heading * stride;
        let heading = Vec3A::select(next.cmplt(self.low), heading.abs(), heading);
        Vec3A::select(next.cmpgt(self.high), -heading.abs(), heading)
    }
}

/// The ball round all that the scene places.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stage {
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
}

impl Stage {
    /// `paths` are the places that the landmarks visit.
    pub(crate) fn new(scene: &Scene, paths: impl Iterator<Item = Vec3>) -> Self {
        let spheres = scene.schools.iter().filter(|school| school.count > 0);
        let spheres =
            spheres.flat_map(|school| [-school.radius, school.radius].map(|r| school.position + r));
        let fish = scene.schools.iter().flat_map(|school| &school.fish).map(|fish| fish.position);
        let points = spheres.chain(fish).chain(paths).map(|point| (point, point));
        let (low, high) = points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Self { centre: low.midpoint(high), radius: (high - low).max_element() / 2.0 }
    }
}
