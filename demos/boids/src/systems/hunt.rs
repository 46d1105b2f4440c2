//! A hunter singles out a fish ahead of it, chases it for a while, and then picks another.

use common::app::Clock;
use common::ecs::{Query, Res};
use common::random::KeyedRng;
use glam::Vec3;
use hecs::Entity;
use rand::RngExt;

use crate::components::{Hunter, Placement, Pose, Position, Rank};
use crate::scene::Scene;
use crate::water::Walls;

const STEPS_PER_CHASE: u64 = 120;
/// It looks at a random few, which costs the same in any school and leads it to where most are.
const FISH_NOTICED: usize = 12;
const STEEPEST_SLOPE: f32 = 0.6;

pub(crate) fn hunt(
    scene: Res<Scene>,
    clock: Res<Clock>,
    mut hunters: Query<(&mut Hunter, &mut Placement, &Rank)>,
    mut fish: Query<(Entity, &Position)>,
) {
    for (hunter, placement, rank) in hunters.iter() {
        let (at, turn) = (placement.now.position, clock.step + rank.0 as u64);
        if turn.is_multiple_of(STEPS_PER_CHASE)
            || hunter.prey.and_then(|prey| fish.get(prey)).is_none()
        {
            let mut rng = KeyedRng::new(scene.seed, "hunt", (rank.0 as u64) << 40 ^ clock.step);
            hunter.prey = pick(&mut fish, &mut rng, at, hunter.heading);
        }
        let prey = hunter.prey.and_then(|prey| fish.get(prey));
        let chase =
            prey.map_or(hunter.heading, |(_, prey)| (prey.0 - at).normalize_or(hunter.heading));
        // A shark does not swim straight up: it circles as it climbs.
        let level = (chase + 0.1 * hunter.heading).with_y(0.0).normalize_or(Vec3::X);
        let chase = level.with_y(chase.y.clamp(-STEEPEST_SLOPE, STEEPEST_SLOPE));
        let walls = Walls::new(&scene, hunter.hunt.speed);
        let wish = chase + walls.map_or(Vec3::ZERO, |walls| walls.push(at.into()).into());

        let stride = hunter.hunt.speed * clock.dt;
        let turned = turn_towards(hunter.heading, wish, hunter.hunt.turn_rate * clock.dt);
        hunter.heading =
            walls.map_or(turned, |walls| walls.bounce(at.into(), turned.into(), stride).into());
        let scale = placement.now.scale;
        placement.move_to(Pose::facing(at + hunter.heading * stride, hunter.heading, scale));
    }
}

/// The nearest of a random few, where a fish behind counts as three times as far as one ahead.
fn pick(
    fish: &mut Query<(Entity, &Position)>,
    rng: &mut KeyedRng,
    at: Vec3,
    heading: Vec3,
) -> Option<Entity> {
    let count = Some(fish.count()).filter(|&count| count > 0)?;
    let effort = |prey: Vec3| 2.0 * prey.distance(at) - heading.dot(prey - at);
    let noticed = (0..FISH_NOTICED).filter_map(|_| {
        fish.nth(rng.random_range(0..count as u32) as usize)
            .map(|(entity, prey)| (entity, effort(prey.0)))
    });
    noticed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(entity, _)| entity)
}

/// Turns by no more than `limit` radians, and eases off as it comes round.
fn turn_towards(heading: Vec3, wish: Vec3, limit: f32) -> Vec3 {
    let wish = wish.normalize_or(heading);
    let mut sideways = wish - heading * wish.dot(heading);
    if wish.dot(heading) < 0.0 {
        sideways = sideways.try_normalize().unwrap_or_else(|| heading.any_orthonormal_vector());
    }
    (heading + (2.0 * sideways).clamp_length_max(1.0) * limit).normalize()
}
