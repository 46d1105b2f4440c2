//! Replaces parts that overlap, or a surface that passes through itself, by their union.

use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, WindingRule};

use super::{Repairs, TriangleMesh, winding};

pub(super) fn overlapping_parts(
    mesh: &mut TriangleMesh,
    has_buried_part: bool,
    repairs: &mut Repairs,
) {
    if mesh.triangles.is_empty() {
        return;
    }
    mesh.drop_unused_positions();
    // Moved to the origin if far from it, which is exact, so that the library's tolerance suits its size.
    let is_far = mesh.positions[0].abs().cmpgt(DVec3::splat(4.0 * mesh.size()));
    let origin = DVec3::select(is_far, mesh.positions[0], DVec3::ZERO);
    let soup = Manifold::from_mesh_gl64_robust(&MeshGL64 {
        num_prop: 3,
        vert_properties: mesh.positions.iter().flat_map(|&at| (at - origin).to_array()).collect(),
        tri_verts: mesh.triangles.as_flattened().iter().map(|&corner| corner.into()).collect(),
        face_id: (0..mesh.triangles.len() as u64).collect(),
        ..MeshGL64::default()
    });
    if soup.status() == Error::NoError && !has_buried_part && !soup.has_self_intersections() {
        return;
    }
    let union = soup.rebuild_solid(WindingRule::Positive).get_mesh_gl64(-1);
    let positions = union
        .vert_properties
        .chunks(union.num_prop.max(3) as usize)
        .map(|at| origin + DVec3::from_slice(at));
    let triangles =
        union.tri_verts.as_chunks().0.iter().map(|corners| corners.map(|corner| corner as u32));
    let mut united = TriangleMesh {
        positions: positions.collect(),
        triangles: triangles.collect(),
        paints: Vec::new(),
    };
    let paint = |(triangle, &source): (usize, &u64)| {
        Some(
            mesh.paints
                .get(source as usize)?
                .within(united.corners(triangle), mesh.corners(source as usize)),
        )
    };
    united.paints = union.face_id.iter().enumerate().filter_map(paint).collect();

    if united.triangles.is_empty()
        || united.paints.len() != united.triangles.len()
        || !winding::is_closed(&united)
    {
        return repairs
            .0
            .push("could not unite its overlapping parts, so overlaps count twice".to_owned());
    }
    repairs.0.push(match winding::parts(mesh).1 {
        1 => "removed the places where it passes through itself".to_owned(),
        _ => "united its overlapping parts".to_owned(),
    });
    *mesh = united;
}
