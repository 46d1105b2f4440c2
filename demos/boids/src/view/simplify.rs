//! Makes a user's mesh into a fish: of unit length, and with few triangles.

use common::canvas::Mesh;
use common::mesh_file::{MeshFile, bounds};
use foldhash::{HashMap, HashSet};
use glam::{DVec3, Vec2, Vec3};

use super::shapes;

/// The triangles, centred and scaled so that the longest side of their box is 1.
pub(super) fn fitted(file: &MeshFile) -> Option<Vec<[Vec3; 3]>> {
    let triangles: Vec<[DVec3; 3]> = file
        .triangles()
        .map(|triangle| triangle.vertices.map(|index| file.positions()[index as usize]))
        .collect();
    let [low, high] = bounds(triangles.iter().flatten().copied());
    let size = Some((high - low).max_element()).filter(|&size| size > 0.0)?;
    Some(
        triangles
            .iter()
            .map(|corners| corners.map(|at| ((at - low.midpoint(high)) / size).as_vec3()))
            .collect(),
    )
}

/// Merges the corners in each box of a grid, on ever coarser grids, until few enough triangles are left.
pub(super) fn simplified(triangles: &[[Vec3; 3]], most: usize) -> Mesh {
    let mut boxes_across = if triangles.len() > most { 2.0 * (most as f32).sqrt() } else { 1e5 };
    // The grid is finer across a thin mesh, which would otherwise fall into one row of boxes.
    let size = triangles
        .iter()
        .flatten()
        .fold(Vec3::splat(0.01), |size, corner| size.max(2.0 * corner.abs()));
    loop {
        let (mut numbers, mut sums) = (HashMap::default(), Vec::<[Vec3; 3]>::new());
        let (mut known, mut kept) = (HashSet::default(), Vec::new());
        for &[a, b, c] in triangles {
            let corners = [a, b, c].map(|corner| {
                let number = *numbers
                    .entry((corner / size.map(f32::sqrt) * boxes_across).floor().as_ivec3())
                    .or_insert(sums.len());
                sums.resize(sums.len().max(number + 1), [Vec3::ZERO; 3]);
                let [positions, normals, count] = &mut sums[number];
                (*positions, *normals, *count) =
                    (*positions + corner, *normals + (b - a).cross(c - a), *count + 1.0);
                number as u32
            });
            let mut sorted = corners;
            sorted.sort_unstable();
            if sorted[0] < sorted[1] && sorted[1] < sorted[2] && known.insert(sorted) {
                kept.push(corners);
            }
        }
        if kept.len() <= most {
            let vertex = |[positions, normals, count]: [Vec3; 3]| {
                let normal = normals.normalize_or(Vec3::Y);
                (
                    (positions / count, normal, Vec2::new(0.7 * normal.y, shapes::UNPAINTED)),
                    Vec2::ZERO,
                )
            };
            let mut mesh = Mesh::default();
            mesh.add_triangles(sums.into_iter().map(vertex), &kept);
            return mesh;
        }
        boxes_across *= 0.85;
    }
}
