//! The particles that show the wind.

use common::app::{Clock, check_room};
use common::ecs::{Commands, Query, Res};
use common::random::KeyedRng;
use common::scene::Invalid;
use glam::Vec3;
use rand::RngExt;

use crate::components::{Look, Particle};
use crate::ids::StormId;
use crate::scene::Scene;
use crate::systems::storms::Vortices;
use crate::wind::swirl;

/// Particles return to the ground from this height, in metres.
pub(crate) const FUNNEL_HEIGHT: f32 = 50.0;
/// The radius of the funnel at its top, in metres.
pub(super) const FUNNEL_RADIUS: f32 = 30.0;
/// A steady inward drift, in metres a second, against the outward creep of circling in steps.
pub(super) const PINCH: f32 = 2.0;
/// Particles start within this distance of their storm's `position`, in metres.
const START_SPREAD: f32 = 50.0;
/// About what a particle takes at the most, with its picture.
const PARTICLE_BYTES: u64 = 150;

pub(crate) fn spawn_particles(scene: Res<Scene>, mut commands: Commands) -> Result<(), Invalid> {
    check_room("funnel.particles", u64::from(scene.funnel.particles) * PARTICLE_BYTES)?;
    let origins: Vec<Vec3> = scene.storms.iter().map(|storm| storm.position.with_y(0.0)).collect();
    let seed = scene.seed;
    commands.spawn_batch((0..scene.funnel.particles).map(move |number| {
        let mut rng = KeyedRng::new(seed, "particles", number.into());
        let mut uniform = |low: f32, high: f32| rng.random_range(low..high);
        let x = uniform(-START_SPREAD, START_SPREAD);
        let z = uniform(-START_SPREAD, START_SPREAD);
        let storm = StormId::new(number as usize % origins.len());
        let position = origins[storm] + Vec3::new(x, uniform(0.0, FUNNEL_HEIGHT), z);
        let particle = Particle { position, previous: position, orbit: uniform(0.0, 1.0), storm };
        (particle, Look { size: uniform(0.2, 0.7), grey: uniform(0.3, 0.7) })
    }));
    Ok(())
}

/// For the reference kernel.
pub(crate) fn swirl_funnel(
    scene: Res<Scene>,
    clock: Res<Clock>,
    vortices: Res<Vortices>,
    mut particles: Query<&mut Particle>,
) {
    let (vortices, funnel) = (&vortices.0, scene.funnel);
    particles.par_for_each(|Particle { position, previous, orbit, storm }| {
        let (distance, inward) = vortices[*storm].towards_axis(*position);
        let radius = FUNNEL_RADIUS * *orbit * (position.y / FUNNEL_HEIGHT).clamp(0.0, 1.0);
        let pull = distance - radius + PINCH;
        let velocity =
            funnel.spin_rate * swirl(inward) + pull * inward + funnel.upward_speed * Vec3::Y;
        *previous = *position;
        *position += velocity * clock.dt;
        if position.y > FUNNEL_HEIGHT {
            (position.y, previous.y) = (0.0, 0.0);
        }
    });
}
