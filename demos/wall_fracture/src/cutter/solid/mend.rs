//! The first repairs: vertices that should be one, and faces that should not be there.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Repairs, TriangleMesh};
use crate::cutter::polyhedron::edges;
use crate::cutter::sets::Sets;

/// Vertices of open edges this close are one, as a share of the mesh's diagonal. It covers a file
/// written with five or six digits.
const CRACK: f64 = 1e-5;

/// Each use of an edge: its corners, the lower first, and its triangle. Uses of one edge are together.
pub(super) fn edge_uses(mesh: &TriangleMesh) -> Vec<([u32; 2], u32)> {
    let mut uses = Vec::with_capacity(3 * mesh.triangles.len());
    for (triangle, corners) in (0..).zip(&mesh.triangles) {
        uses.extend(edges(corners).map(|[a, b]| ([a.min(b), a.max(b)], triangle)));
    }
    uses.par_sort_unstable();
    uses
}

pub(super) fn weld(mesh: &mut TriangleMesh, repairs: &mut Repairs) {
    mesh.drop_unused_positions();
    let (count, crack) = (mesh.positions.len(), CRACK * mesh.size());
    let mut first_at = HashMap::default();
    let firsts = mesh.positions.iter().zip(0..).map(|(&at, index)| {
        *first_at.entry((at + 0.0).to_array().map(f64::to_bits)).or_insert(index)
    });
    let firsts: Vec<u32> = firsts.collect();
    mesh.triangles
        .as_flattened_mut()
        .iter_mut()
        .for_each(|corner| *corner = firsts[*corner as usize]);

    let uses = edge_uses(mesh);
    let open_edges = uses.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() == 1);
    let mut on_rim: Vec<u32> = open_edges.flat_map(|same| same[0].0).collect();
    on_rim.sort_unstable();
    on_rim.dedup();
    // Each joins an earlier one that has joined none, so a fine rim is not drawn together into a point.
    let (mut sets, mut by_cube) = (Sets::new(count), HashMap::<[i64; 3], Vec<u32>>::default());
    for vertex in on_rim {
        let at = mesh.positions[vertex as usize];
        let cube = |offset: [f64; 3]| {
            [0, 1, 2].map(|axis| {
                ((at - mesh.positions[0])[axis] / (2.0 * crack) + offset[axis]).floor() as i64
            })
        };
        let around =
            (0..8).map(|bits: u8| cube([0, 1, 2].map(|axis| f64::from(bits >> axis & 1) - 0.5)));
        let mut near = around.filter_map(|cube| by_cube.get(&cube)).flatten().copied();
        match near.find(|&other| mesh.positions[other as usize].distance(at) <= crack) {
            Some(other) => sets.join(other, vertex),
            None => by_cube.entry(cube([0.0; 3])).or_default().push(vertex),
        }
    }
    mesh.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = sets.lowest(*corner));
    mesh.drop_unused_positions();
    repairs.note("welded", count - mesh.positions.len(), ["split vertex", "split vertices"]);
}

/// A face whose corners are three points of a line stays, since it closes a crack.
pub(super) fn drop_spare_faces(mesh: &mut TriangleMesh, repairs: &mut Repairs) {
    let is_whole: Vec<bool> =
        mesh.triangles.iter().map(|&[a, b, c]| a != b && b != c && c != a).collect();
    repairs.note("dropped", mesh.retain(&is_whole), ["degenerate face", "degenerate faces"]);

    let key = |(index, &[a, b, c]): (usize, &[u32; 3])| {
        let mut sorted = [a, b, c];
        sorted.sort_unstable();
        (sorted, (a < b) ^ (b < c) ^ (c < a), index)
    };
    let mut faces: Vec<([u32; 3], bool, usize)> =
        mesh.triangles.par_iter().enumerate().map(key).collect();
    faces.par_sort_unstable();
    // Two faces back to back are the wall between two parts that touch, and both go. But if
    // every face has such a twin, the mesh was made two-sided, and one of each stays.
    let copies = || faces.chunk_by(|a, b| a.0 == b.0);
    let has_twin = |same: &[([u32; 3], bool, usize)]| same[0].1 != same[same.len() - 1].1;
    let is_two_sided = copies().all(has_twin);
    let mut keep = vec![false; faces.len()];
    for same in copies().filter(|same| is_two_sided || !has_twin(same)) {
        keep[same.iter().map(|face| face.2).min().unwrap_or_default()] = true;
    }
    repairs.note("dropped", mesh.retain(&keep), ["doubled face", "doubled faces"]);
}
