//! Balls and the laser, from the scene's script and from the player.

use common::app::{Clock, Input, Ray};
use common::ecs::{Commands, EventReader, EventWriter, Local, Query, Res, ResMut};
use hecs::Entity;
use rapier3d::prelude::{ColliderBuilder, QueryFilter, RigidBodyBuilder};

use crate::components::{Ball, Collider, JointBroke, JointState, Placement};
use crate::graph::JointGraph;
use crate::physics::{Physics, chunk_of};
use crate::scene::{Scene, Shot};
use crate::subject::Subject;

/// When there are more balls than this, the oldest go.
const MOST_BALLS: usize = 200;
/// Rolling resistance, in shares of the spin a second. Without it a ball would never rest.
const BALL_SPIN_DAMPING: f32 = 1.5;
/// These lengths are for the default wall, and grow with the shape.
///
/// The player's ball starts this far from the eye, in metres, so that it does not fill the picture.
const MUZZLE_DISTANCE: f32 = 1.5;
/// How far the laser cuts past the first surface that it meets, in metres.
const LASER_DEPTH: f32 = 1.0;
/// The laser's push on a loose chunk, in metres a second each second.
const LASER_PUSH: f32 = 40.0;
const LASER_RANGE: f32 = 100_000.0;

pub(crate) fn fire_balls(
    (scene, subject, clock): (Res<Scene>, Res<Subject>, Res<Clock>),
    mut inputs: EventReader<Input>,
    mut fired: Local<u64>,
    mut physics: ResMut<Physics>,
    mut commands: Commands,
) {
    let due = scene.shots.iter().filter(|shot| shot.step == clock.step);
    let scripted =
        due.map(|&shot| Shot { from: (shot.from.as_dvec3() - subject.origin).as_vec3(), ..shot });
    let clicked = inputs.read().filter_map(|input| match input {
        Input::Click(ray) => Some(aimed(ray, subject.scale())),
        _ => None,
    });
    for Shot { from, velocity, radius, mass, .. } in scripted.chain(clicked) {
        let body = RigidBodyBuilder::dynamic().translation(from).linvel(velocity);
        let body = body.angular_damping(BALL_SPIN_DAMPING).ccd_enabled(true);
        let (body, collider) = physics.insert(body, ColliderBuilder::ball(radius).mass(mass));
        commands.spawn((
            Ball { body, radius, number: *fired },
            Collider(collider),
            Placement::at(from),
        ));
        *fired += 1;
    }
}

/// The default shot, along `ray`, and as large against the shape as it is against the default wall.
fn aimed(ray: &Ray, scale: f32) -> Shot {
    let Shot { step, velocity, radius, mass, .. } = Shot::default();
    let (from, velocity) =
        (ray.origin + ray.direction * MUZZLE_DISTANCE * scale, ray.direction * velocity.length());
    Shot { step, from, velocity, radius: radius * scale, mass: mass * scale.powi(3) }
}

pub(crate) fn too_many_balls(balls: Query<&Ball>) -> bool {
    balls.count() > MOST_BALLS
}

pub(crate) fn retire_balls(
    mut balls: Query<(Entity, &Ball)>,
    mut physics: ResMut<Physics>,
    mut commands: Commands,
) {
    let mut by_age: Vec<_> = balls.iter().collect();
    by_age.sort_unstable_by_key(|(_, ball)| ball.number);
    for &(entity, ball) in by_age.iter().rev().skip(MOST_BALLS) {
        physics.remove_body(ball.body);
        commands.despawn(entity);
    }
}

#[derive(Default)]
pub(crate) struct Laser {
    /// Where it points, while it is on.
    pub(crate) aim: Option<Ray>,
    /// How far the beam gets.
    pub(crate) length: f32,
}

/// Cuts every joint of the chunks in the beam, and pushes what is loose.
pub(crate) fn fire_laser(
    (clock, subject, graph): (Res<Clock>, Res<Subject>, Res<JointGraph>),
    mut inputs: EventReader<Input>,
    mut laser: ResMut<Laser>,
    mut physics: ResMut<Physics>,
    mut states: Query<&mut JointState>,
    mut breaks: EventWriter<JointBroke>,
) {
    for input in inputs.read() {
        match *input {
            Input::Hold(ray) => laser.aim = Some(ray),
            Input::Release => laser.aim = None,
            _ => {}
        }
    }
    let Some(Ray { origin, direction }) = laser.aim else { return };
    let beam = rapier3d::prelude::Ray::new(origin, direction);
    let first_hit = physics.cast_ray(&beam, LASER_RANGE, true, QueryFilter::default());
    laser.length = first_hit.map_or(LASER_RANGE, |(_, distance)| distance);

    let hits = physics.intersect_ray(
        beam,
        laser.length + LASER_DEPTH * subject.scale(),
        true,
        QueryFilter::default(),
    );
    let hits: Vec<_> = hits
        .map(|(_, hit, at)| {
            (chunk_of(hit), hit.parent(), hit.mass(), beam.point_at(at.time_of_impact))
        })
        .collect();
    for (chunk, body, mass, point) in hits {
        for link in chunk.map_or(&[][..], |chunk| &graph.links[chunk]) {
            breaks.send_all(
                states.get(graph.joints[link.joint]).and_then(|state| state.sever(link.joint)),
            );
        }
        if let Some(body) = body {
            physics.bodies[body].apply_impulse_at_point(
                direction * (LASER_PUSH * mass * clock.dt),
                point,
                true,
            );
        }
    }
}
