//! What is drawn: a yard, the chunks, the balls and the laser.

use common::app::Clock;
use common::canvas::{Canvas, Material, Mesh};
use common::ecs::{Query, Res, ResMut};

use crate::components::{Ball, Placement};
use crate::subject::Subject;
use crate::systems::weapons::Laser;

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../../assets/shaders/wall_fracture/", $name, ".glsl"))
    };
}

mod chunks;

pub(crate) use chunks::{ISLAND_KEY, extract_chunks};

static YARD: Material = Material::new("yard", shader!("yard"), &[]).shadowless();
static BALLS: Material = Material::new("balls", shader!("balls"), &["place"]);
static LASER: Material =
    Material::new("laser", shader!("laser"), &["spot"]).translucent().two_sided();

pub(crate) fn frame_the_subject(subject: Res<Subject>, mut canvas: ResMut<Canvas>) {
    let ([low, high], ground) = (subject.bounds(), subject.ground);
    let low = low.with_y(ground);
    let size = (high - low).length().max(2.0 * (high.y - low.y));

    let framing = &mut canvas.framing;
    framing.focus = low.midpoint(high).with_y(low.y + 0.42 * (high.y - low.y));
    (framing.distance, framing.yaw, framing.pitch) = (0.9 * size, 0.62, 0.13);
    framing.floor = ground + 0.02 * size;
    (canvas.atmosphere.shadow_radius, canvas.atmosphere.visibility) = (1.5 * size, 22.0 * size);

    canvas.layer(&YARD, Mesh::square).show().params[0] =
        low.midpoint(high).with_y(ground).extend(size);
}

pub(crate) fn extract_weapons(
    (clock, laser): (Res<Clock>, Res<Laser>),
    mut balls: Query<(&Ball, &Placement)>,
    mut canvas: ResMut<Canvas>,
) {
    let instances = canvas.layer(&BALLS, Mesh::sphere).add_instances(balls.count());
    for (instance, (ball, placement)) in instances.iter_mut().zip(balls.iter()) {
        *instance = placement.blended(clock.blend).0.extend(ball.radius);
    }
    if let Some(aim) = laser.aim {
        // Two squares: the beam, and the glow where it lands.
        let spot = aim.origin + aim.direction * laser.length.min(canvas.atmosphere.visibility);
        let parts = canvas.layer(&LASER, Mesh::square).add_instances(2);
        parts.copy_from_slice(&[spot.extend(0.0), spot.extend(1.0)]);
    }
}
