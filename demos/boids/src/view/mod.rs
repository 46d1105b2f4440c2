//! What is drawn: open water, a layer of fish for each school, sharks and lures.

mod shapes;

use bytemuck::{Pod, Zeroable};
use common::app::Clock;
use common::canvas::{Canvas, Material, Mesh};
use common::ecs::{Grouped, Query, Res, ResMut};
use glam::{Vec3, Vec4};
use hecs::Satisfies;
use rayon::prelude::*;

use crate::components::{FishNumber, Heading, Obstacle, Placement, Position, SchoolId};
use crate::scene::Scene;

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../../assets/shaders/boids/", $name, ".glsl"))
    };
}

static FISH: Material = Material::new("fish", shader!("fish"), &["place", "heading"]).two_sided();
static SHARK: Material = Material::new("shark", shader!("shark"), &["place", "turn"]).two_sided();
static LURE: Material = Material::new("lure", shader!("lure"), &["place", "turn"]).translucent();
static WATER: Material = Material::new("water", shader!("water"), &[]).translucent();

/// The flanks of each school in turn.
const SCHOOL_COLOURS: [Vec3; 6] = [
    Vec3::new(0.55, 0.78, 0.95),
    Vec3::new(1.00, 0.36, 0.03),
    Vec3::new(0.95, 0.16, 0.25),
    Vec3::new(0.85, 0.85, 0.12),
    Vec3::new(0.60, 0.30, 0.95),
    Vec3::new(0.20, 0.90, 0.45),
];
const INSTANCES_PER_TASK: usize = 8192;

/// The vertex shader turns the fish to its heading and makes it swim.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FishInstance {
    position: Vec3,
    /// From 0 to 1, and fixed for a fish. It sets the phase of its stroke and its size.
    variety: f32,
    heading: Vec3,
    unused: f32,
}

pub(crate) fn extract_water(mut canvas: ResMut<Canvas>) {
    canvas.layer(&WATER, Mesh::square).show();
}

pub(crate) fn frame_the_sea(scene: Res<Scene>, mut canvas: ResMut<Canvas>) {
    let (centre, radius) = stage(&scene);
    let framing = &mut canvas.framing;
    (framing.focus, framing.distance, framing.pitch) = (centre, 1.2 * radius + 25.0, -0.05);

    let air = &mut canvas.atmosphere;
    air.sun_direction = Vec3::new(-0.25, 1.0, 0.45);
    air.sun = Vec3::new(1.5, 1.75, 1.7);
    air.zenith = Vec3::new(0.012, 0.2, 0.38);
    air.horizon = Vec3::new(0.004, 0.062, 0.15);
    air.nadir = Vec3::new(0.0005, 0.005, 0.025);
    (air.clouds, air.visibility, air.shadow_radius) = (0.0, 2.5 * radius + 70.0, 0.0);
}

/// The centre and half-width of the box round all that the scene places.
fn stage(scene: &Scene) -> (Vec3, f32) {
    let spheres = scene.schools.iter().filter(|school| school.count > 0);
    let spheres =
        spheres.flat_map(|school| [-school.radius, school.radius].map(|r| school.position + r));
    let fish = scene.schools.iter().flat_map(|school| &school.fish).map(|fish| fish.position);
    let landmarks = scene.targets.iter().chain(&scene.obstacles).flat_map(|landmark| {
        let path = landmark.clip.iter().flat_map(|clip| &clip.frames).map(|frame| frame.position);
        path.chain(landmark.clip.is_none().then_some(Vec3::ZERO)).map(|at| landmark.position + at)
    });
    let points = spheres.chain(fish).chain(landmarks).map(|point| (point, point));
    let (low, high) = points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    (low.midpoint(high), (high - low).max_element() / 2.0)
}

pub(crate) fn extract_fish(
    scene: Res<Scene>,
    clock: Res<Clock>,
    mut fish: Grouped<SchoolId, (&Position, &Heading, &FishNumber)>,
    mut canvas: ResMut<Canvas>,
) {
    fish.with(|schools| {
        for mut school in schools {
            let index = school.key().0 as usize;
            let layer = canvas.numbered_layer(&FISH, index, shapes::fish);
            layer.params[0] = SCHOOL_COLOURS[index % SCHOOL_COLOURS.len()].extend(0.0);
            // A step ends with a straight move, so the earlier position need not be stored.
            let rewind = scene.schools[index].speed * (clock.time() - clock.frame_time()) as f32;
            for (positions, headings, numbers) in school.runs() {
                let rows = (layer.add_instances(positions.len()), positions, headings, numbers);
                let rows = rows.into_par_iter().with_min_len(INSTANCES_PER_TASK);
                rows.for_each(|(instance, position, &Heading(heading), number)| {
                    let variety = number.0.wrapping_mul(0x9e37_79b1) as f32 / u32::MAX as f32;
                    let position = position.0 - heading * rewind;
                    *instance = FishInstance { position, variety, heading, unused: 0.0 };
                });
            }
        }
    });
}

pub(crate) fn extract_landmarks(
    clock: Res<Clock>,
    mut landmarks: Query<(&Placement, Satisfies<&Obstacle>)>,
    mut canvas: ResMut<Canvas>,
) {
    for (placement, is_obstacle) in landmarks.iter() {
        let pose = placement.before.blend(placement.now, clock.blend);
        let layer = match is_obstacle {
            true => canvas.layer(&SHARK, shapes::shark),
            false => canvas.layer(&LURE, Mesh::square),
        };
        layer.add_instances(1)[0] = [pose.position.extend(pose.scale), Vec4::from(pose.rotation)];
    }
}
