//! All chunks in one draw call, and one more for each texture. Vertices are uploaded once.

use common::app::{Clock, Input};
use common::canvas::{Canvas, Material, Mesh};
use common::ecs::{EventReader, Local, Query, Res, ResMut};
use common::mesh_file::{Map, MeshMaterial, Texture};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use crate::components::{Chunk, Placement};
use crate::cutter::{Finish, Piece, Solid, Vertex};
use crate::graph::Islands;
use crate::scene::{Look, Scene};
use crate::subject::Subject;

/// Switches between the material and the island colours.
pub(crate) const ISLAND_KEY: char = 'c';

static CHUNKS: Material = Material::new("chunks", shader!("chunks"), &[]);
static GLASS: Material = Material::new("glass", shader!("chunks"), &[]).translucent();

/// A vertex's `extra.y` is one of these, or else a colour as a whole number of 24 bits.
const CUT: f32 = -1.0;
const PLAIN: f32 = -2.0;
const CHUNKS_AT_ONCE: usize = 4096;

pub(crate) fn extract_chunks(
    (scene, subject, clock, islands): (Res<Scene>, Res<Subject>, Res<Clock>, Res<Islands>),
    mut inputs: EventReader<Input>,
    (mut show_islands, mut meshes): (Local<bool>, Local<Vec<Mesh>>),
    mut shapes: Query<(&Chunk, &Piece)>,
    mut chunks: Query<(&Chunk, &Placement)>,
    mut canvas: ResMut<Canvas>,
) {
    if meshes.is_empty() {
        *meshes = meshes_by_texture(&shapes.iter().collect::<Vec<_>>(), &subject.solid);
    }
    let (show_islands, look) = (inputs.toggle(ISLAND_KEY, &mut show_islands), scene.look());
    let [low, high] = subject.bounds();
    for (number, mesh) in meshes.iter_mut().enumerate() {
        let material = if look == Look::Glass { &GLASS } else { &CHUNKS };
        let layer = canvas.numbered_layer(material, number, || std::mem::take(mesh)).show();
        layer.params[0] = low.extend(f32::from(show_islands));
        layer.params[1] = (high - low).extend(f32::from(look as u8));
        layer.params[2] =
            Vec4::new(f32::from(number > 0), f32::from(islands.list.len() == 1), 0.0, 0.0);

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
}

/// All chunks in the rest frame, the faces with no texture first. `extra.x` is the chunk's number.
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
            (material.map(Map::Colour).map_or(0, &mut mesh_for), packed_colour(material))
        })
        .collect();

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
                let extra = Vec2::new(chunk.number as f32, paint);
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
fn packed_colour(material: &MeshMaterial) -> f32 {
    (material.colour.truncate().map(f32::sqrt) * 255.0).round().dot(Vec3::new(1.0, 256.0, 65_536.0))
}
