//! A piece as something to draw: triangles with normals and texture coordinates, by material.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{DVec3, Vec2, Vec3};

use super::polyhedron::{Across, area_vector, fan};
use super::{Piece, Solid};

/// What a surface shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Finish {
    /// The solid's outside, with the index of its material in [`Solid::materials`] if it has one.
    Outside(Option<usize>),
    /// A face made by the cut.
    Cut,
}

/// A corner of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Its index in [`Piece::corners`].
    pub corner: u32,
    /// A unit vector.
    pub normal: Vec3,
    /// As in glTF, with v running down the picture.
    pub uv: Vec2,
}

/// The faces of a piece that have one finish.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// What it shows.
    pub finish: Finish,
    /// A corner has several where normals or texture coordinates differ.
    pub vertices: Vec<Vertex>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Piece {
    /// Its surfaces, the cut one last. `solid` is what it was cut from.
    ///
    /// Outer faces keep the mesh's normals and texture coordinates. Cut faces, and outer ones that
    /// have none, are mapped flat, with a texture `uv_size` wide.
    ///
    /// # Panics
    ///
    /// It may, if `solid` is another one.
    pub fn surfaces(&self, solid: &Solid, uv_size: f64) -> Vec<Surface> {
        let mut surfaces: BTreeMap<Finish, (Surface, HashMap<[u32; 6], u32>)> = BTreeMap::new();
        let (shape, mut indices) = (&self.shape, Vec::new());
        let mut faces = shape.faces();
        for run in shape.faces.chunk_by(|a, b| a.0 == b.0) {
            let triangles =
                faces.clone().take(run.len()).flat_map(|(_, face)| shape.triangles_of(face));
            let flat = triangles.map(area_vector).sum::<DVec3>().normalize_or(DVec3::Y);
            let (finish, source) = match (run[0].0, &solid.mesh) {
                (Across::Triangle(index), Some(mesh)) => {
                    let (index, paint) = (index as usize, &mesh.paints[index as usize]);
                    (Finish::Outside(paint.material()), Some((paint, mesh.corners(index))))
                }
                (Across::Side(_), None) => (Finish::Outside(None), None),
                _ => (Finish::Cut, None),
            };
            let vertex = |corner: u32| {
                let place = shape.corners[corner as usize];
                let (normal, uv) =
                    source.map_or((None, None), |(paint, triangle)| paint.at(place, triangle));
                let plane = source
                    .and_then(|(_, triangle)| area_vector(triangle).try_normalize())
                    .unwrap_or(flat);
                let uv = uv.unwrap_or_else(|| {
                    flat_uv((place - solid.bounds()[0]) / uv_size, plane, finish)
                });
                Vertex { corner, normal: normal.unwrap_or(plane.as_vec3()), uv }
            };
            let new = || {
                (
                    Surface { finish, vertices: Vec::new(), triangles: Vec::new() },
                    HashMap::default(),
                )
            };
            let (surface, known) = surfaces.entry(finish).or_insert_with(new);
            for (_, face) in faces.by_ref().take(run.len()) {
                indices.clear();
                indices.extend(face.iter().map(|&corner| vertex(corner)).map(|vertex| {
                    let Vertex { corner, normal, uv } = vertex;
                    let [x, y, z, u, v] =
                        [normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
                    *known.entry([corner, x, y, z, u, v]).or_insert_with(|| {
                        surface.vertices.push(vertex);
                        surface.vertices.len() as u32 - 1
                    })
                }));
                surface.triangles.extend(fan(&indices));
            }
        }
        surfaces.into_values().map(|(surface, _)| surface).collect()
    }
}

/// A cut face is mapped in its own plane, so with no distortion. An outer one is mapped from the
/// nearest axis, so that its neighbours agree with it.
fn flat_uv(place: DVec3, normal: DVec3, finish: Finish) -> Vec2 {
    let axis = DVec3::AXES[normal.abs().max_position()];
    let normal = if finish == Finish::Cut { normal } else { axis * axis.dot(normal).signum() };
    let right = DVec3::Y.cross(normal).normalize_or(DVec3::X);
    Vec2::new(place.dot(right) as f32, place.dot(right.cross(normal)) as f32)
}
