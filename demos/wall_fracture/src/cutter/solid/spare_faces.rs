//! Drops faces that have collapsed, and copies of faces.

use common::sets::Sets;
use foldhash::HashMap;
use rayon::prelude::*;

use super::mend::edge_uses;
use super::{Repairs, TriangleMesh};
use crate::cutter::polyhedron::{area_vector, edges};

/// What a sheet of doubled faces is. It has the first role that any edge of its rim gives it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Skin that was made two-sided: the other faces cannot go on without it.
    Skin,
    /// The wall between two parts that touch.
    Wall,
    /// Two parts stand on one side of it, and so overlap.
    Base,
}

/// A face whose corners are three points of a line stays, since it closes a crack.
pub(super) fn drop_spare_faces(mesh: &mut TriangleMesh, repairs: &mut Repairs) {
    let is_whole: Vec<bool> =
        mesh.triangles.iter().map(|&[a, b, c]| a != b && b != c && c != a).collect();
    repairs.note("dropped", mesh.retain(&is_whole), ["degenerate face", "degenerate faces"]);

    let key = |(index, corners): (usize, &[u32; 3])| {
        let mut sorted = *corners;
        sorted.sort_unstable();
        (sorted, index)
    };
    let mut faces: Vec<([u32; 3], usize)> =
        mesh.triangles.par_iter().enumerate().map(key).collect();
    faces.par_sort_unstable();
    // By face: how many copies it has, if it is the first, and whether they are all wound alike.
    let mut copies = vec![(0, false); faces.len()];
    for same in faces.chunk_by(|a, b| a.0 == b.0) {
        let runs_upwards = |&(sorted, face): &([u32; 3], usize)| {
            edges(&mesh.triangles[face]).any(|edge| edge == [sorted[0], sorted[1]])
        };
        let are_alike = same.iter().all(|copy| runs_upwards(copy) == runs_upwards(&same[0]));
        copies[same[0].1] = (same.len(), are_alike);
    }
    let mut dropped = mesh.retain(&copies.iter().map(|&(count, _)| count > 0).collect::<Vec<_>>());
    if dropped > 0 {
        copies.retain(|&(count, _)| count > 0);
        let is_doubled: Vec<bool> = copies.iter().map(|&(count, _)| count > 1).collect();
        let roles = roles(mesh, &is_doubled);
        let mut keep = Vec::with_capacity(roles.len());
        for (face, (role, &(count, are_alike))) in roles.into_iter().zip(&copies).enumerate() {
            // Each part needs its copy until they are united. Wound otherwise, one is a hollow in the other.
            let is_shared = role == Role::Base && are_alike;
            if is_shared {
                mesh.triangles.extend(vec![mesh.triangles[face]; count - 1]);
                mesh.paints.extend(vec![mesh.paints[face]; count - 1]);
                dropped -= count - 1;
            }
            keep.push(is_shared || role == Role::Skin);
        }
        keep.resize(mesh.triangles.len(), true);
        dropped += mesh.retain(&keep);
    }
    repairs.note("dropped", dropped, ["doubled face", "doubled faces"]);
}

/// By face. One that is not doubled is skin.
fn roles(mesh: &TriangleMesh, is_doubled: &[bool]) -> Vec<Role> {
    let (mut sheets, mut rims) = (Sets::new(is_doubled.len()), Vec::new());
    for same in edge_uses(mesh).chunk_by(|a, b| a.0 == b.0) {
        let faces = same.iter().map(|at| at.1);
        let Some(first) = faces.clone().find(|&face| is_doubled[face as usize]) else { continue };
        let (doubled, others): (Vec<u32>, Vec<u32>) =
            faces.partition(|&face| is_doubled[face as usize]);
        doubled.iter().for_each(|&face| sheets.join(first, face));
        let plane = mesh.corners(first as usize);
        let height = |face: u32| {
            let corners = mesh.corners(face as usize).into_iter();
            corners.map(|corner| (corner - plane[0]).dot(area_vector(plane))).sum::<f64>()
        };
        let role = match others[..] {
            [] if doubled.len() > 1 => continue,
            [] | [_] => Role::Skin,
            [a, b] if height(a) * height(b) > 0.0 => Role::Base,
            _ => Role::Wall,
        };
        rims.push((first, role));
    }
    let mut by_sheet = HashMap::default();
    for (face, role) in rims {
        let known = by_sheet.entry(sheets.lowest(face)).or_insert(role);
        *known = role.min(*known);
    }
    (0..is_doubled.len() as u32)
        .map(|face| *by_sheet.get(&sheets.lowest(face)).unwrap_or(&Role::Skin))
        .collect()
}
