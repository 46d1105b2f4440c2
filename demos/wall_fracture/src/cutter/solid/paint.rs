//! What a triangle looks like: its normals, texture coordinates and material.

use common::mesh_file::Triangle;
use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::TriangleMesh;
use crate::cutter::polyhedron::area_vector;

/// Where a file has no normals, faces that meet at less than 40° are smoothed into each other.
const CREASE_COSINE: f64 = 0.766;
/// A corner with more faces than this is the hub of a flat fan, or the tip of a cone.
const MOST_SMOOTHED: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::cutter) struct Paint {
    pub(super) normals: Option<[Vec3; 3]>,
    uvs: Option<[Vec2; 3]>,
    material: Option<u32>,
}

impl Paint {
    pub(super) fn of(triangle: &Triangle) -> Self {
        Self {
            normals: triangle.normals,
            uvs: triangle.uvs,
            material: triangle.material.map(|index| index as u32),
        }
    }

    pub(in crate::cutter) fn material(&self) -> Option<usize> {
        self.material.map(|index| index as usize)
    }

    /// The normal and the texture coordinates at a point of the `triangle` that this paints.
    pub(in crate::cutter) fn at(
        &self,
        point: DVec3,
        triangle: [DVec3; 3],
    ) -> (Option<Vec3>, Option<Vec2>) {
        let ([a, b, c], whole) = (triangle.map(|corner| corner - point), area_vector(triangle));
        let parts =
            DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(whole).max(0.0)));
        // In a triangle with no area, any corner will do.
        let shares = Some(parts / parts.element_sum())
            .filter(|shares| shares.is_finite())
            .unwrap_or(DVec3::X)
            .as_vec3();
        let normal = self
            .normals
            .and_then(|[a, b, c]| (a * shares.x + b * shares.y + c * shares.z).try_normalize());
        (normal, self.uvs.map(|[a, b, c]| a * shares.x + b * shares.y + c * shares.z))
    }

    /// The paint of a triangle that lies within `whole`.
    pub(super) fn within(&self, part: [DVec3; 3], whole: [DVec3; 3]) -> Self {
        let [a, b, c] = part.map(|corner| self.at(corner, whole));
        Self {
            normals: (|| Some([a.0?, b.0?, c.0?]))(),
            uvs: (|| Some([a.1?, b.1?, c.1?]))(),
            ..*self
        }
    }

    /// The paint of a patch beside this triangle: its material, in the one colour of its middle.
    pub(super) fn patch(&self) -> Self {
        Self {
            normals: None,
            uvs: self.uvs.map(|uvs| [uvs.iter().sum::<Vec2>() / 3.0; 3]),
            ..*self
        }
    }

    pub(super) fn flip(&mut self) {
        self.normals.iter_mut().for_each(|normals| normals.swap(1, 2));
        self.uvs.iter_mut().for_each(|uvs| uvs.swap(1, 2));
    }
}

/// Turns round the normals that point inwards, and makes those that are missing.
pub(super) fn complete_normals(mesh: &mut TriangleMesh) {
    let areas: Vec<DVec3> = (0..mesh.triangles.len())
        .into_par_iter()
        .map(|index| area_vector(mesh.corners(index)))
        .collect();
    let directions: Vec<DVec3> = areas.par_iter().map(|area| area.normalize_or_zero()).collect();
    let mut uses: Vec<(u32, u32)> = (0..)
        .zip(&mesh.triangles)
        .flat_map(|(index, corners)| corners.map(|corner| (corner, index)))
        .collect();
    uses.par_sort_unstable();
    let faces_at: Vec<&[(u32, u32)]> = uses.chunk_by(|a, b| a.0 == b.0).collect();

    (&mut mesh.paints, &mesh.triangles, &directions).into_par_iter().for_each(
        |(paint, corners, &own)| {
            let smoothed = |corner: u32| {
                let faces =
                    Some(faces_at[corner as usize]).filter(|faces| faces.len() <= MOST_SMOOTHED);
                let faces = faces.into_iter().flatten().map(|&(_, face)| face as usize);
                let alike = faces.filter(|&face| directions[face].dot(own) > CREASE_COSINE);
                alike.map(|face| areas[face]).sum::<DVec3>().normalize_or(own).as_vec3()
            };
            let normals = paint.normals.unwrap_or_else(|| corners.map(smoothed));
            let points_in = normals.iter().sum::<Vec3>().as_dvec3().dot(own) < 0.0;
            paint.normals = Some(normals.map(|normal| if points_in { -normal } else { normal }));
        },
    );
}
