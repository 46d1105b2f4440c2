//! Replaces parts that overlap, or a surface that passes through itself, by their union.

use common::mesh_file::bounds;
use common::random::KeyedRng;
use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, WindingRule};
use rand::RngExt;

use super::{Rays, Repairs, TriangleMesh, winding};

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
        || !fills_the_same_space(mesh, &united)
    {
        return repairs
            .0
            .push("could not unite its overlapping parts, so they stay separate and any overlap counts twice".to_owned());
    }
    repairs.0.push(match winding::parts(mesh).1 {
        1 => "removed the places where it passes through itself".to_owned(),
        _ => "united its overlapping parts".to_owned(),
    });
    *mesh = united;
}

/// The union can lose volume where faces nearly coincide, as they do in a mesh that is already in
/// pieces. So rays through both measure how far they run inside each.
fn fills_the_same_space(parts: &TriangleMesh, union: &TriangleMesh) -> bool {
    const RAYS: u64 = 4096;
    const MOST_DIFFERENCE: f64 = 1e-5;
    let [low, high] = bounds(parts.positions.iter().copied());
    let length_inside = |mesh: &TriangleMesh| {
        let rays = Rays::new(mesh);
        let length = |ray: u64| {
            let share = DVec3::from_array(KeyedRng::new(0, "union", ray).random()).with_z(-1.0);
            let mut hits = Vec::from_iter(rays.beyond(low + (high - low) * share));
            hits.sort_by(|a, b| a.z.total_cmp(&b.z));
            let mut depth = 0;
            let inside = hits.windows(2).filter(|two| {
                depth -= two[0].step;
                depth > 0
            });
            inside.map(|two| two[1].z - two[0].z).sum::<f64>()
        };
        (0..RAYS).map(length).sum::<f64>()
    };
    let expected = length_inside(parts);
    (length_inside(union) - expected).abs() <= MOST_DIFFERENCE * expected
}
