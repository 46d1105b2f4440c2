//! Closes each hole in a mesh with a flat patch.

use common::mesh_file::bounds;
use foldhash::HashMap;
use glam::DVec3;

use super::TriangleMesh;
use super::mend::edge_uses;
use crate::cutter::fill::{self, Edge, Filler};
use crate::cutter::polyhedron::{edges, fan};

/// Two rims are in one plane if they are this near to it, as a share of the larger's size.
const IN_PLANE: f64 = 1e-4;
/// Only so many of the largest rims are searched for others inside them.
const MOST_OUTER_RIMS: usize = 200;

struct Rim {
    edges: Vec<Edge>,
    /// Twice its area, along its normal.
    normal: DVec3,
}

/// Returns the first triangle of each patch.
pub(super) fn close_holes(mesh: &mut TriangleMesh) -> Vec<usize> {
    let (mut rims, mut beside) = (Vec::new(), HashMap::default());
    for same in edge_uses(mesh).chunk_by(|a, b| a.0 == b.0) {
        let [a, b] = same[0].0;
        let forwards = same
            .iter()
            .filter(|(edge, triangle)| {
                edges(&mesh.triangles[*triangle as usize]).any(|side| side == *edge)
            })
            .count();
        let backwards = same.len() - forwards;
        if forwards != backwards {
            rims.extend(std::iter::repeat_n(
                if forwards > backwards { [b, a] } else { [a, b] },
                forwards.abs_diff(backwards),
            ));
            beside.extend([a, b].map(|corner| (corner, same[0].1 as usize)));
        }
    }
    let (mut filler, mut loops) = (Filler::default(), Vec::new());
    filler.loops(&rims, &mut |rim| {
        let edges: Vec<Edge> = edges(rim).collect();
        loops.push(Rim { normal: fill::normal(&edges, &mesh.positions), edges });
    });
    join_nested(&mut loops, &mesh.positions);
    let patch = |rim: &Rim| {
        let first = mesh.triangles.len();
        filler.fill(&rim.edges, &mesh.positions, &mut |face| mesh.triangles.extend(fan(face)));
        mesh.paints.resize(mesh.triangles.len(), mesh.paints[beside[&rim.edges[0][0]]].patch());
        first
    };
    loops.iter().filter(|rim| !rim.edges.is_empty()).map(patch).collect()
}

/// At the open end of a pipe, the inner rim is a hole in the outer one's patch.
fn join_nested(rims: &mut [Rim], positions: &[DVec3]) {
    rims.sort_by(|a, b| b.normal.length_squared().total_cmp(&a.normal.length_squared()));
    for index in 0..rims.len().min(MOST_OUTER_RIMS) {
        let Some((outer, smaller)) =
            rims[index..].split_first_mut().filter(|(outer, _)| !outer.edges.is_empty())
        else {
            continue;
        };
        let [low, high] = bounds(outer.edges.iter().map(|edge| positions[edge[0] as usize]));
        let (point, normal) =
            (positions[outer.edges[0][0] as usize], outer.normal.normalize_or_zero());
        let slack = IN_PLANE * low.distance(high);
        let is_within = |edge: &Edge| {
            let corner = positions[edge[0] as usize];
            normal.dot(corner - point).abs() < slack
                && corner.distance(corner.clamp(low, high)) < slack
        };
        for inner in smaller {
            let left = outer.normal + inner.normal;
            if inner.normal.dot(normal) < 0.0
                && left.dot(normal) > slack * slack
                && inner.edges.iter().all(is_within)
            {
                outer.edges.append(&mut inner.edges);
                (outer.normal, inner.normal) = (left, DVec3::ZERO);
            }
        }
    }
}
