//! What is drawn: a yard, all chunks in one draw call, the balls and the laser.

use common::app::{Clock, Input};
use common::canvas::{Canvas, Material, Mesh};
use common::ecs::{EventReader, Local, Query, Res, ResMut};
use glam::{Vec2, Vec3, Vec4};

use crate::components::{Ball, Chunk, Hull, Placement};
use crate::graph::Islands;
use crate::scene::Scene;
use crate::systems::weapons::Laser;
use crate::voronoi::Across;

/// Switches between the material and the island colours.
pub(crate) const ISLAND_KEY: char = 'c';

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../assets/shaders/wall_fracture/", $name, ".glsl"))
    };
}

static YARD: Material = Material::new("yard", shader!("yard"), &[]).shadowless();
static CHUNKS: Material = Material::new("chunks", shader!("chunks"), &[]);
static BALLS: Material = Material::new("balls", shader!("balls"), &["place"]);
static LASER: Material =
    Material::new("laser", shader!("laser"), &["spot"]).translucent().two_sided();

pub(crate) fn frame_the_wall(scene: Res<Scene>, mut canvas: ResMut<Canvas>) {
    let [low, high] = scene.shape.bounds().map(|corner| corner.as_vec3());
    let ground = scene.shape.ground_level();
    let low = low.with_y(ground);
    let size = (high - low).length().max(1.7 * (high.y - low.y));

    let framing = &mut canvas.framing;
    framing.focus = low.midpoint(high).with_y(low.y + 0.36 * (high.y - low.y));
    (framing.distance, framing.yaw, framing.pitch) = (0.9 * size, 0.62, 0.13);
    framing.floor = ground + 0.02 * size;
    (canvas.atmosphere.shadow_radius, canvas.atmosphere.visibility) = (1.5 * size, 22.0 * size);

    canvas.layer(&YARD, Mesh::square).show().params[0] =
        low.midpoint(high).with_y(ground).extend(size);
}

pub(crate) fn extract_chunks(
    (scene, clock, islands): (Res<Scene>, Res<Clock>, Res<Islands>),
    mut inputs: EventReader<Input>,
    mut show_islands: Local<bool>,
    mut shapes: Query<(&Chunk, &Hull)>,
    mut chunks: Query<(&Chunk, &Placement)>,
    mut canvas: ResMut<Canvas>,
) {
    inputs.toggle(ISLAND_KEY, &mut show_islands);
    let layer = canvas.layer(&CHUNKS, || wall_mesh(&mut shapes)).show();
    let [low, high] = scene.shape.bounds().map(|corner| corner.as_vec3());
    layer.params[..2]
        .copy_from_slice(&[low.extend(f32::from(*show_islands)), (high - low).extend(0.0)]);

    let table = layer.add_to_table::<[Vec4; 2]>(islands.island_of.len());
    for (chunk, placement) in chunks.iter() {
        let (position, rotation) = placement.blended(clock.blend);
        let origin = position - rotation * chunk.centre.as_vec3();
        let island = if islands.is_free(chunk.number) {
            -1.0
        } else {
            islands.island_of[chunk.number] as f32
        };
        table[chunk.number] = [origin.extend(island), rotation.into()];
    }
}

/// All chunks in the rest frame. A vertex's `extra` is its chunk's number, and 1 on a cut face.
fn wall_mesh(chunks: &mut Query<(&Chunk, &Hull)>) -> Mesh {
    let mut mesh = Mesh::default();
    for (chunk, hull) in chunks.iter() {
        for (across, face) in hull.0.faces() {
            let corners: Vec<Vec3> = face.iter().map(|corner| corner.as_vec3()).collect();
            let is_cut = matches!(across, Across::Site(_));
            mesh.add_polygon(&corners, Vec2::new(chunk.number as f32, f32::from(is_cut)));
        }
    }
    mesh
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
