//! What is drawn: the storm sky and fields, the bars, and the funnel.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use common::app::Clock;
use common::canvas::{Canvas, Material, Mesh};
use common::ecs::{Query, Res, ResMut};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use crate::components::{Bar, Look, Particle, Storm};
use crate::points::Points;
use crate::systems::funnel::FUNNEL_HEIGHT;
use crate::wind::{SWAY, SWAY_HEIGHT};

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../assets/shaders/tornado/", $name, ".glsl"))
    };
}

static FIELDS: Material = Material::new("fields", shader!("fields"), &[]).shadowless();
static BARS: Material = Material::new("bars", shader!("bars"), &["start", "end"]);
static SPECKS: Material = Material::new("specks", shader!("specks"), &["place", "look"]);
static VORTEX: Material = Material::new("vortex", shader!("vortex"), &[]).translucent();
static DUST: Material = Material::new("dust", shader!("dust"), &["puff"]).translucent();

const CAMERA_DISTANCE: f32 = 60.0;
/// The height that the camera looks at, in metres.
const CAMERA_AIM: f32 = 10.0;
const DUST_PUFFS: usize = 96;
const INSTANCES_PER_TASK: usize = 8192;

/// The vertex shader builds the box between the two ends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BarInstance {
    start: Vec3,
    thickness: f32,
    end: Vec3,
    grey: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SpeckInstance {
    position: Vec3,
    size: f32,
    grey: f32,
    /// From 0 to 1, and fixed for a particle. It sets the tumble.
    variety: f32,
    unused: Vec2,
}

/// The storm as the shaders' `params[0]` and `params[1]`.
fn storm_params(clock: &Clock) -> [Vec4; 4] {
    let Storm { centre, sway_phase, ramp } = Storm::at(clock.frame_time());
    let shape = Vec4::new(SWAY, SWAY_HEIGHT, FUNNEL_HEIGHT, 0.0);
    [centre.extend(sway_phase).extend(ramp), shape, Vec4::ZERO, Vec4::ZERO]
}

pub(crate) fn follow_tornado(clock: Res<Clock>, mut canvas: ResMut<Canvas>) {
    let centre = Storm::at(clock.frame_time()).centre;
    let framing = &mut canvas.framing;
    framing.focus = Vec3::new(centre.x, CAMERA_AIM, centre.y);
    (framing.distance, framing.pitch, framing.floor) = (CAMERA_DISTANCE, 0.2, 0.5);

    let air = &mut canvas.atmosphere;
    air.sun_direction = Vec3::new(-0.75, 0.42, 0.5);
    air.sun = Vec3::new(2.6, 1.9, 1.15);
    air.zenith = Vec3::new(0.05, 0.075, 0.12);
    air.horizon = Vec3::new(0.30, 0.33, 0.35);
    air.nadir = Vec3::new(0.13, 0.13, 0.09);
    (air.clouds, air.visibility, air.shadow_radius) = (1.0, 700.0, 100.0);

    canvas.layer(&FIELDS, Mesh::square).show().params = storm_params(&clock);
}

pub(crate) fn extract_bars(
    clock: Res<Clock>,
    points: Res<Points>,
    mut bars: Query<(&Bar, &Look)>,
    mut canvas: ResMut<Canvas>,
) {
    let layer = canvas.layer(&BARS, Mesh::cube);
    bars.columns(|(bars, looks)| {
        let rows = (layer.add_instances(bars.len()), bars, looks).into_par_iter();
        rows.with_min_len(INSTANCES_PER_TASK).for_each(|(instance, bar, look)| {
            let [start, end] = bar.ends.map(|end| points.blended(end, clock.blend));
            *instance = BarInstance { start, thickness: look.size, end, grey: look.grey };
        });
    });
}

pub(crate) fn extract_funnel(
    clock: Res<Clock>,
    mut particles: Query<(&Particle, &Look)>,
    mut canvas: ResMut<Canvas>,
) {
    let layer = canvas.layer(&SPECKS, Mesh::cube);
    particles.columns(|(particles, looks)| {
        let rows = (layer.add_instances(particles.len()), particles, looks).into_par_iter();
        rows.with_min_len(INSTANCES_PER_TASK).for_each(|(instance, particle, look)| {
            *instance = SpeckInstance {
                position: particle.previous.lerp(particle.position, clock.blend),
                size: look.size,
                grey: look.grey,
                variety: particle.orbit,
                unused: Vec2::ZERO,
            };
        });
    });

    canvas.layer(&VORTEX, vortex_mesh).show().params = storm_params(&clock);
    let dust = canvas.layer(&DUST, Mesh::square);
    dust.params = storm_params(&clock);
    for (number, puff) in dust.add_instances(DUST_PUFFS).iter_mut().enumerate() {
        // Multiples of irrational numbers spread evenly; the shader animates each puff from them.
        *puff = (Vec4::new(0.618_034, 0.754_878, 0.569_840, 0.414_214) * number as f32).fract();
    }
}

/// Tubes of radius 1 and height 1, from the innermost out, which the shader shapes.
fn vortex_mesh() -> Mesh {
    let mut mesh = Mesh::default();
    for shell in [0.0, 0.5, 1.0] {
        mesh.add_surface(40, 48, |around, up| {
            let outward = Vec3::new((TAU * around).sin(), 0.0, (TAU * around).cos());
            (outward.with_y(up), outward, Vec2::new(shell, 0.0))
        });
    }
    mesh
}
