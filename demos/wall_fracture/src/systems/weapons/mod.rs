//! Balls, the laser, explosions and the dragging hand. The scene's script and the player give them
//! the same orders.

mod balls;
mod drag;
mod explosion;
mod laser;
mod loosen;

use common::app::{Clock, Input, Ray};
use common::ecs::{EventReader, Local, Res, ResMut};
use glam::Vec3;
use rapier3d::prelude::QueryFilter;

use crate::physics::Physics;
use crate::scene::{Explosion, Scene, Shot};
use crate::subject::Subject;
pub(crate) use balls::{fire_balls, retire_balls, too_many_balls};
pub(crate) use drag::drag_chunks;
pub(crate) use explosion::explode;
pub(crate) use laser::{Beams, fire_lasers};
pub(crate) use loosen::{Loosened, push_loose_chunks};

pub(crate) const EXPLODE_KEY: char = 'e';
pub(crate) const GRAB_KEY: char = 'g';

/// The player's ball starts this far from the eye, so that it does not fill the picture. This and
/// the weapons' other lengths are in metres for the default wall, and grow with the scene.
const MUZZLE_DISTANCE: f32 = 1.5;
const RANGE: f32 = 1e6;

/// What is to be done in this step, in the simulation's coordinates.
#[derive(Default)]
pub(crate) struct Orders {
    shots: Vec<Shot>,
    pub(crate) explosions: Vec<Explosion>,
    /// Each with whether it is the player's.
    beams: Vec<(Ray, bool)>,
    pulls: Vec<Pull>,
}

/// A hand that is closed.
struct Pull {
    /// The index of a scripted drag. The player's has none.
    hand: Option<usize>,
    /// The player's hand is somewhere along its ray, and a scripted one at the ray's origin.
    ray: Ray,
}

#[derive(Default)]
pub(crate) struct Player {
    holding: Option<Ray>,
    explodes: bool,
    grabs: bool,
}

pub(crate) fn take_orders(
    (scene, subject, clock, physics): (Res<Scene>, Res<Subject>, Res<Clock>, Res<Physics>),
    mut inputs: EventReader<Input>,
    mut player: Local<Player>,
    mut orders: ResMut<Orders>,
) {
    orders.follow_scene(&scene, &subject, clock.step);
    let scale = subject.scale();
    for &input in inputs.read() {
        match input {
            Input::Key(EXPLODE_KEY) => player.explodes ^= true,
            Input::Key(GRAB_KEY) => player.grabs ^= true,
            Input::Hold(ray) => player.holding = Some(ray),
            Input::Release => player.holding = None,
            Input::Click(ray) if player.explodes => {
                orders.explosions.extend(first_hit(ray, &physics).map(|(_, distance)| {
                    let (usual, position) = (
                        Explosion::default(),
                        ray.origin + ray.direction * (distance - 0.2 * scale),
                    );
                    Explosion {
                        position: position.as_dvec3(),
                        radius: usual.radius * scale,
                        ..usual
                    }
                }))
            }
            Input::Click(ray) => {
                let (usual, from) =
                    (Shot::default(), ray.origin + ray.direction * MUZZLE_DISTANCE * scale);
                let (radius, mass) = (usual.radius * scale, usual.mass * scale.powi(3));
                orders.shots.push(Shot {
                    from: from.as_dvec3(),
                    velocity: ray.direction * usual.velocity.length(),
                    radius,
                    mass,
                    ..usual
                });
            }
            _ => {}
        }
    }
    match player.holding {
        Some(ray) if player.grabs => orders.pulls.push(Pull { hand: None, ray }),
        Some(ray) => orders.beams.push((ray, true)),
        None => {}
    }
}

fn first_hit(
    Ray { origin, direction }: Ray,
    physics: &Physics,
) -> Option<(rapier3d::prelude::ColliderHandle, f32)> {
    physics.cast_ray(
        &rapier3d::prelude::Ray::new(origin, direction),
        RANGE,
        true,
        QueryFilter::default(),
    )
}

impl Orders {
    fn follow_scene(&mut self, scene: &Scene, subject: &Subject, now: u64) {
        // How far through a stretch of steps this one is, if it is in it.
        let share = |first: u64, steps: u32| {
            let done = now.checked_sub(first).filter(|&done| done < steps.into())?;
            Some(done as f64 / f64::from(steps - 1).max(1.0))
        };
        let shots = scene.shots.iter().filter(|shot| shot.step == now);
        let explosions = scene.explosions.iter().filter(|blast| blast.step == now);
        let beams = scene.lasers.iter().filter_map(|laser| {
            let at = laser.at.lerp(laser.to.unwrap_or(laser.at), share(laser.step, laser.steps)?);
            Some((
                Ray {
                    origin: subject.local(laser.from),
                    direction: (at - laser.from).try_normalize()?.as_vec3(),
                },
                false,
            ))
        });
        let pulls = scene.drags.iter().enumerate().filter_map(|(index, drag)| {
            let origin = subject.local(drag.from.lerp(drag.to, share(drag.step, drag.steps)?));
            Some(Pull { hand: Some(index), ray: Ray { origin, direction: Vec3::Y } })
        });
        *self = Self {
            shots: shots.map(|&shot| Shot { from: shot.from - subject.origin, ..shot }).collect(),
            explosions: explosions
                .map(|&blast| Explosion { position: blast.position - subject.origin, ..blast })
                .collect(),
            beams: beams.collect(),
            pulls: pulls.collect(),
        };
    }
}
