//! The first repair: vertices that should be one.

use common::sets::Sets;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Repairs, TriangleMesh};
use crate::cutter::polyhedron::edges;

/// Vertices of open edges this close are one, as a share of the mesh's diagonal. It covers a file
/// written with five or six digits.
const CRACK: f64 = 1e-5;
/// While more than this share of the edges are open, these wider cracks are closed in turn.
const MOSTLY_CLOSED: f64 = 0.1;
const WIDER_CRACKS: [f64; 2] = [1e-4, 1e-3];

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
    let (count, size) = (mesh.positions.len(), mesh.size());
    let mut first_at = HashMap::default();
    let firsts = mesh.positions.iter().zip(0..).map(|(&at, index)| {
        *first_at.entry((at + 0.0).to_array().map(f64::to_bits)).or_insert(index)
    });
    let firsts: Vec<u32> = firsts.collect();
    mesh.triangles
        .as_flattened_mut()
        .iter_mut()
        .for_each(|corner| *corner = firsts[*corner as usize]);

    for crack in [CRACK].into_iter().chain(WIDER_CRACKS) {
        let uses = edge_uses(mesh);
        let open_edges = uses.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() == 1);
        let on_rim: Vec<u32> = open_edges.flat_map(|same| same[0].0).collect();
        if crack > CRACK && (on_rim.len() / 2) as f64 <= MOSTLY_CLOSED * uses.len() as f64 {
            break;
        }
        close_cracks(mesh, on_rim, crack * size);
    }
    mesh.drop_unused_positions();
    repairs.note("welded", count - mesh.positions.len(), ["split vertex", "split vertices"]);
}

fn close_cracks(mesh: &mut TriangleMesh, mut on_rim: Vec<u32>, crack: f64) {
    on_rim.sort_unstable();
    on_rim.dedup();
    // Each joins an earlier one that has joined none, so a fine rim is not drawn together into a point.
    let (mut sets, mut by_cube) =
        (Sets::new(mesh.positions.len()), HashMap::<[i64; 3], Vec<u32>>::default());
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
}
