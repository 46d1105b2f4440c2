//! All chunks of a solid in one draw call, and one more for each texture. Vertices are uploaded once.

use std::ops::Range;

use common::app::Clock;
use common::canvas::{Canvas, Material, Mesh};
use common::ecs::{Local, Query, Res, ResMut};
use common::mesh_file::{Map, Texture};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::views::heat;
use crate::components::{Chunk, JointState, Placement};
use crate::cutter::{Finish, Piece, Solid, Vertex};
use crate::graph::{Islands, JointGraph};
use crate::scene::{Look, Scene, View};
use crate::subject::Subject;

static CHUNKS: Material = Material::new("chunks", shader!("chunks"), &[]);
static GLASS: Material = Material::new("glass", shader!("chunks"), &[]).translucent();

/// A vertex's `extra.y` is one of these, or else a colour as a whole number of 24 bits.
const CUT: f32 = -1.0;
const PLAIN: f32 = -2.0;
/// In the table, in place of such a colour.
const UNTINTED: f32 = -1.0;
const EXPLODED_SPREAD: f32 = 0.06;
const EXPLODED_SCALE: f32 = 0.68;
const CHUNKS_AT_ONCE: usize = 4096;

/// One solid's chunks, and its meshes until their layers have taken them.
pub(crate) struct Drawn {
    chunks: Range<usize>,
    meshes: Vec<Mesh>,
}

pub(crate) fn extract_chunks(
    (scene, subject, clock): (Res<Scene>, Res<Subject>, Res<Clock>),
    (graph, islands): (Res<JointGraph>, Res<Islands>),
    mut solids: Local<Vec<Drawn>>,
    (mut shapes, mut states): (Query<(&Chunk, &Piece)>, Query<&JointState>),
    mut chunks: Query<(&Chunk, &Placement)>,
    mut canvas: ResMut<Canvas>,
) {
    if solids.is_empty() {
        let all: Vec<_> = shapes.iter().collect();
        let by_object = all.chunk_by(|a, b| a.0.object == b.0.object).zip(&subject.solids);
        solids.extend(by_object.map(|(own, solid)| Drawn {
            chunks: own[0].0.number..own[0].0.number + own.len(),
            meshes: meshes_by_texture(own, solid),
        }));
    }
    let (view, mut layers) = (scene.view, 0..);
    for ((drawn, object), solid) in solids.iter_mut().zip(scene.all_objects()).zip(&subject.solids)
    {
        let [low, high] = solid.bounds().map(|corner| corner.as_vec3());
        let is_spread = matches!(view, View::Joints | View::Exploded);
        let is_whole =
            islands.list[islands.island_of[drawn.chunks.start]].chunks.len() == drawn.chunks.len();
        let mut row = |number: usize| {
            let (chunk, placement) = chunks.get(graph.chunks[number])?;
            let ((mut position, rotation), centre) =
                (placement.blended(clock.blend), chunk.centre.as_vec3());
            let mut worst = || {
                graph.links[number]
                    .iter()
                    .filter_map(|link| Some(states.get(graph.joints[link.joint])?.utilisation))
                    .fold(0.0, f32::max)
            };
            let (scale, colour) = match view {
                View::Material => (1.0, UNTINTED),
                View::Islands if islands.is_free(number) => (1.0, packed(Vec3::splat(0.015))),
                View::Islands => (1.0, packed(island_colour(islands.island_of[number]))),
                View::Stress => (1.0, packed(heat(worst()))),
                View::Joints => (0.22, packed(Vec3::splat(if chunk.anchor { 0.02 } else { 0.5 }))),
                View::Exploded => {
                    position += (centre - low.midpoint(high).with_y(low.y)) * EXPLODED_SPREAD;
                    (EXPLODED_SCALE, UNTINTED)
                }
            };
            // The shader takes the scale from the quaternion's length.
            Some([
                (position - rotation * centre * scale).extend(colour),
                Vec4::from(rotation) * scale,
            ])
        };
        for (index, (mesh, number)) in drawn.meshes.iter_mut().zip(&mut layers).enumerate() {
            let material = if object.look() == Look::Glass { &GLASS } else { &CHUNKS };
            let layer = canvas.numbered_layer(material, number, || std::mem::take(mesh)).show();
            layer.params[0] = low.extend(0.0);
            layer.params[1] = (high - low).extend(f32::from(object.look() as u8));
            layer.params[2] =
                Vec4::new(f32::from(index > 0), f32::from(is_whole && !is_spread), 0.0, 0.0);
            let table = layer.add_to_table::<[Vec4; 2]>(drawn.chunks.len());
            table
                .iter_mut()
                .zip(drawn.chunks.clone())
                .for_each(|(to, number)| *to = row(number).unwrap_or_default());
        }
    }
}

fn island_colour(island: usize) -> Vec3 {
    let phases = (island as f32 * 0.618 + 0.58).fract() + Vec3::new(0.0, 1.0, 2.0) / 3.0;
    0.36 + 0.33 * (std::f32::consts::TAU * phases).map(f32::cos)
}

/// All chunks in the rest frame, the faces with no texture first. `extra.x` counts the chunks.
fn meshes_by_texture(chunks: &[(&Chunk, &Piece)], solid: &Solid) -> Vec<Mesh> {
    let (mut meshes, mut textures) = (vec![Mesh::default()], Vec::<&Texture>::new());
    let mut mesh_for = |texture| {
        1 + textures.iter().position(|known| *known == texture).unwrap_or_else(|| {
            let mut mesh = Mesh::default();
            mesh.set_texture(Texture::clone(texture));
            meshes.push(mesh);
            textures.push(texture);
            textures.len() - 1
        })
    };
    let materials = solid.materials().iter();
    let by_material: Vec<(usize, f32)> = materials
        .map(|material| {
            (material.map(Map::Colour).map_or(0, &mut mesh_for), packed(material.colour.truncate()))
        })
        .collect();

    let first = chunks[0].0.number;
    for chunks in chunks.chunks(CHUNKS_AT_ONCE) {
        let surfaces: Vec<_> =
            chunks.par_iter().map(|(_, piece)| piece.surfaces(solid, 1.0)).collect();
        for ((chunk, piece), surfaces) in chunks.iter().zip(surfaces) {
            for surface in surfaces {
                let (mesh, paint) = match surface.finish {
                    Finish::Cut => (0, CUT),
                    Finish::Outside(material) => {
                        material.map_or((0, PLAIN), |material| by_material[material])
                    }
                };
                let extra = Vec2::new((chunk.number - first) as f32, paint);
                let vertex = |at: &Vertex| {
                    ((piece.corners()[at.corner as usize].as_vec3(), at.normal, extra), at.uv)
                };
                meshes[mesh].add_triangles(surface.vertices.iter().map(vertex), &surface.triangles);
            }
        }
    }
    meshes
}

/// Eight bits for the square root of each channel, which keeps dark colours apart.
fn packed(colour: Vec3) -> f32 {
    (colour.map(f32::sqrt) * 255.0).round().dot(Vec3::new(1.0, 256.0, 65_536.0))
}
