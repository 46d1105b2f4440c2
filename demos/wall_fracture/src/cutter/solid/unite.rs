//! Replaces parts that overlap, or a surface that passes through itself, by their union.

use common::mesh_file::bounds;
use common::random::KeyedRng;
use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, WindingRule};
use rand::RngExt;

use super::{Rays, Repairs, TriangleMesh, winding};

/// Rays that differ by less than this share of their length inside the mesh agree.
const MOST_DIFFERENCE: f64 = 1e-5;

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
    let room = bounds(mesh.positions.iter().copied());
    let before = Lengths::through(mesh, room);
    let slack = MOST_DIFFERENCE * before.inside;
    // The library misses a surface that passes through itself only where faces are coplanar or meet.
    let is_tangled = has_buried_part || before.tangled > slack;
    if soup.status() == Error::NoError && !is_tangled && !soup.has_self_intersections() {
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
        // The union can lose volume where faces nearly coincide, as in a mesh that is already in pieces.
        || (Lengths::through(&united, room).inside - before.inside).abs() > slack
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

/// How far a fixed sheaf of rays runs through a mesh.
#[derive(Default)]
struct Lengths {
    inside: f64,
    /// Where it is inside twice over, or inside out.
    tangled: f64,
}

impl Lengths {
    fn through(mesh: &TriangleMesh, [low, high]: [DVec3; 2]) -> Self {
        const RAYS: u64 = 4096;
        let (rays, mut lengths) = (Rays::new(mesh), Self::default());
        for ray in 0..RAYS {
            let share = DVec3::from_array(KeyedRng::new(0, "union", ray).random()).with_z(-1.0);
            let mut hits = Vec::from_iter(rays.beyond(low + (high - low) * share));
            hits.sort_by(|a, b| a.z.total_cmp(&b.z));
            let mut depth = 0;
            for two in hits.windows(2) {
                depth -= two[0].step;
                let length = two[1].z - two[0].z;
                lengths.inside += if depth > 0 { length } else { 0.0 };
                lengths.tangled += if matches!(depth, 0 | 1) { 0.0 } else { length };
            }
        }
        lengths
    }
}
