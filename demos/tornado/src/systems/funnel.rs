//! The storm's path, and the particles that show it.

use common::app::Clock;
use common::ecs::{Commands, NotSingle, Query, Res};
use common::random::KeyedRng;
use glam::Vec3;
use rand::RngExt;

use crate::components::{Look, Particle, Storm};
use crate::scene::Scene;
use crate::wind::swirl;

/// Particles return to the ground from this height, in metres.
pub(crate) const FUNNEL_HEIGHT: f32 = 50.0;
/// The radius of the funnel at its top, in metres.
const FUNNEL_RADIUS: f32 = 30.0;
/// A steady inward drift, in metres a second, against the outward creep of circling in steps.
const PINCH: f32 = 2.0;
/// Particles start within this distance of the origin, in metres.
const START_SPREAD: f32 = 50.0;

pub(crate) fn spawn_tornado(scene: Res<Scene>, mut commands: Commands) {
    commands.spawn((Storm::at(0.0),));
    let seed = scene.seed;
    commands.spawn_batch((0..scene.funnel.particles).map(move |number| {
        let mut rng = KeyedRng::new(seed, "particles", number.into());
        let mut uniform = |low: f32, high: f32| rng.random_range(low..high);
        let [x, z] = [(); 2].map(|()| uniform(-START_SPREAD, START_SPREAD));
        let position = Vec3::new(x, uniform(0.0, FUNNEL_HEIGHT), z);
        let particle = Particle { position, previous: position, orbit: uniform(0.0, 1.0) };
        (particle, Look { size: uniform(0.2, 0.7), grey: uniform(0.3, 0.7) })
    }));
}

pub(crate) fn move_tornado(
    clock: Res<Clock>,
    mut storm: Query<&mut Storm>,
) -> Result<(), NotSingle> {
    *storm.single()? = Storm::at(clock.time());
    Ok(())
}

pub(crate) fn swirl_funnel(
    scene: Res<Scene>,
    clock: Res<Clock>,
    mut storm: Query<&Storm>,
    mut particles: Query<&mut Particle>,
) -> Result<(), NotSingle> {
    let (storm, funnel) = (storm.single()?, scene.funnel);
    particles.par_for_each(|Particle { position, previous, orbit }| {
        let (distance, inward) = storm.towards_axis(*position);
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
    Ok(())
}
