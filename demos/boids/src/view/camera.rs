//! The camera and the light: a view of the whole scene, or a ride behind one fish.

use std::f32::consts::PI;

use common::app::Clock;
use common::canvas::{Canvas, Framing};
use common::ecs::{Local, Query, Res, ResMut};
use glam::{Vec3, Vec3Swizzles};
use hecs::Entity;

use crate::components::{Heading, Position, SchoolId};
use crate::scene::Scene;
use crate::water::Stage;

/// The camera swings behind a turning fish in about this many seconds.
const RIDE_LAG: f32 = 0.5;
const RIDE_LENGTHS_BEHIND: f32 = 3.5;

#[derive(Default)]
pub(crate) struct Ride {
    fish: Option<Entity>,
    /// The way the camera looks, and the time of the frame that it is from.
    direction: Vec3,
    time: f64,
}

pub(crate) fn aim_camera(
    (scene, stage, clock): (Res<Scene>, Res<Stage>, Res<Clock>),
    mut ride: Local<Ride>,
    mut fish: Query<(Entity, &Position, &Heading, &SchoolId)>,
    mut canvas: ResMut<Canvas>,
) {
    let distance = scene.view.distance.unwrap_or(1.3 * stage.radius + 25.0);
    let framing = &mut canvas.framing;
    (framing.focus, framing.distance, framing.yaw, framing.pitch) =
        (stage.centre, distance, 0.0, 0.02);
    framing.floor = scene.floor.map_or(f32::NEG_INFINITY, |floor| floor + 1.0);

    if !scene.view.ride {
        ride.fish = None;
    } else if ride.fish.and_then(|ridden| fish.get(ridden)).is_none() {
        // The one nearest the middle, since it will have company.
        let remoteness = |position: &Position| position.0.distance_squared(stage.centre).to_bits();
        ride.fish = fish.iter().min_by_key(|fish| remoteness(fish.1)).map(|fish| fish.0);
        ride.time = f64::NEG_INFINITY;
    }
    if let Some((_, position, heading, school)) = ride.fish.and_then(|ridden| fish.get(ridden)) {
        let school = &scene.schools[school.0 as usize];
        let position = position.0 - heading.0 * super::fish::rewind(school, &clock);
        ride.follow(heading.0, clock.frame_time());
        ride.frame(framing, position, school.length);
    }

    let air = &mut canvas.atmosphere;
    air.sun_direction = Vec3::new(-0.3, 1.0, 0.25);
    air.sun = Vec3::new(1.35, 1.75, 1.7);
    air.zenith = Vec3::new(0.012, 0.2, 0.42);
    air.horizon = Vec3::new(0.003, 0.055, 0.135);
    air.nadir =
        scene.floor.map_or(Vec3::new(0.0005, 0.005, 0.025), |_| Vec3::new(0.004, 0.05, 0.1));
    (air.clouds, air.visibility) = (0.0, 1.9 * distance + 30.0);
    air.shadow_radius = scene.floor.map_or(0.0, |_| 1.2 * distance);
}

impl Ride {
    fn follow(&mut self, heading: Vec3, time: f64) {
        let elapsed = (time - std::mem::replace(&mut self.time, time)).abs() as f32;
        self.direction =
            heading.lerp(self.direction, (-elapsed / RIDE_LAG).exp()).normalize_or(heading);
    }

    fn frame(&self, framing: &mut Framing, position: Vec3, length: f32) {
        framing.focus = position + Vec3::Y * 0.4 * length;
        framing.distance = RIDE_LENGTHS_BEHIND * length;
        // A little to one side and above, since a fish is thin from straight behind.
        framing.yaw = self.direction.x.atan2(self.direction.z) + PI + 0.3;
        framing.pitch = 0.15 - 0.6 * self.direction.y.atan2(self.direction.xz().length());
    }
}
