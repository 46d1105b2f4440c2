//! Makes every face point out of the solid, and closes the holes between them.

use std::f64::consts::{E, FRAC_1_PI};

use common::sets::Sets;

use super::holes::close_holes;
use super::mend::edge_uses;
use super::{Rays, Repairs, TOLERANCE, TriangleMesh};
use crate::cutter::carve::Skin;
use crate::cutter::fill::Edge;
use crate::cutter::polyhedron::edges;

/// An open part is flat if closing it gives less thickness than this share of its size.
const FLAT: f64 = 1e-5;
/// If more than this share of a part's faces were against the rest, its winding tells nothing.
const MUDDLED: f64 = 0.25;
/// Points of a part that are tried, to see whether it lies inside another.
const SAMPLES: usize = 5;

/// Returns whether a part seems to be buried in another.
pub(super) fn close_and_orient(mesh: &mut TriangleMesh, repairs: &mut Repairs) -> bool {
    let from_file = mesh.triangles.len();
    let mut flipped = agree_with_neighbours(mesh);
    let holes = close_holes(mesh);
    flipped.resize(mesh.triangles.len(), false);

    let (part_of, count) = parts(mesh);
    let (mut skins, mut members) = (vec![Skin::default(); count], vec![Vec::new(); count]);
    for (triangle, &part) in part_of.iter().enumerate() {
        skins[part as usize].add(mesh.corners(triangle));
        members[part as usize].push(triangle);
    }
    let is_flat: Vec<bool> = (skins.iter().zip(&members))
        .map(|(skin, members)| {
            let share = if members.last() >= Some(&from_file) { FLAT } else { TOLERANCE };
            skin.volume.abs() <= share * skin.area * skin.bounds[0].distance(skin.bounds[1])
        })
        .collect();

    // From the largest part down, so that what is round a part is settled before it is.
    let around = containers(mesh, &part_of, &skins, &members);
    let mut by_size: Vec<usize> = (0..count).filter(|&part| !is_flat[part]).collect();
    by_size.sort_by(|&a, &b| skins[b].volume.abs().total_cmp(&skins[a].volume.abs()));
    // By part: what crossing it inwards adds to the depth of solid, and whether it was turned over.
    let (mut steps, mut was_turned) = (vec![0; count], vec![false; count]);
    let is_muddled = |members: &Vec<usize>| {
        members.iter().filter(|&&face| flipped[face]).count() as f64
            > MUDDLED * members.len() as f64
    };
    let is_muddled: Vec<bool> = members.iter().map(is_muddled).collect();
    for part in by_size {
        let in_solid = around[part].iter().map(|&outer| steps[outer]).sum::<i32>() > 0;
        let nearest = around[part]
            .iter()
            .copied()
            .filter(|&outer| steps[outer] != 0)
            .min_by(|&a, &b| skins[a].volume.abs().total_cmp(&skins[b].volume.abs()));
        // Inside the solid, a part wound against the one round it is a cavity, and one wound alike is
        // buried. Where the file's winding tells nothing, it is taken for a cavity.
        let is_cavity = |outer: usize| {
            is_muddled[part] || is_muddled[outer] || (skins[part].volume < 0.0) != was_turned[outer]
        };
        steps[part] = if !in_solid { 1 } else { -i32::from(nearest.is_some_and(is_cavity)) };
        was_turned[part] = (skins[part].volume > 0.0) != (steps[part] >= 0);
        for &triangle in members[part].iter().filter(|_| was_turned[part]) {
            mesh.flip(triangle);
            flipped[triangle] ^= true;
        }
    }
    let keep: Vec<bool> = part_of.iter().map(|&part| !is_flat[part as usize]).collect();
    let flat = is_flat.iter().filter(|&&is_flat| is_flat).count();
    repairs.note(
        "turned",
        (0..from_file).filter(|&face| flipped[face] && keep[face]).count(),
        ["face outwards", "faces outwards"],
    );
    repairs.note(
        "closed",
        holes.into_iter().filter(|&patch| keep[patch]).count(),
        ["hole", "holes"],
    );
    let loose = keep[..from_file].iter().filter(|&&keep| !keep).count();
    repairs.note("dropped", loose, ["face that encloses nothing", "faces that enclose nothing"]);
    mesh.retain(&keep);
    steps.iter().filter(|&&step| step == 0).count() > flat
}

/// Winds each sheet of faces one way, the way that most of it had. Returns which were flipped.
fn agree_with_neighbours(mesh: &mut TriangleMesh) -> Vec<bool> {
    // Each triangle is two members: as it is, and flipped. Neighbours join the two that agree.
    let mut sets = Sets::new(2 * mesh.triangles.len());
    for same in edge_uses(mesh).chunk_by(|a, b| a.0 == b.0) {
        let &[(edge, a), (_, b)] = same else { continue };
        let runs_forwards =
            |triangle: u32| edges(&mesh.triangles[triangle as usize]).any(|side| side == edge);
        let clash = u32::from(runs_forwards(a) == runs_forwards(b));
        // A one-sided sheet cannot agree all round; the edge that would close the loop stays open.
        if sets.lowest(2 * a) != sets.lowest(2 * b + 1 - clash) {
            sets.join(2 * a, 2 * b + clash);
            sets.join(2 * a + 1, 2 * b + 1 - clash);
        }
    }
    let (set_of, count) = sets.numbered();
    let mut votes = vec![0; count];
    set_of.iter().step_by(2).for_each(|&set| votes[set as usize] += 1);
    let rank = |set: u32| (votes[set as usize], std::cmp::Reverse(set));
    let flipped: Vec<bool> =
        set_of.as_chunks().0.iter().map(|&[as_is, other]| rank(other) > rank(as_is)).collect();
    (0..flipped.len())
        .filter(|&triangle| flipped[triangle])
        .for_each(|triangle| mesh.flip(triangle));
    flipped
}

/// Each triangle's part, and how many there are. A sheet that is closed by itself is one, whatever it
/// touches. Other sheets are joined at the edges that they share.
pub(super) fn parts(mesh: &TriangleMesh) -> (Vec<u32>, usize) {
    let (mut sets, uses) = (Sets::new(mesh.triangles.len()), edge_uses(mesh));
    let by_edge = || uses.chunk_by(|a, b| a.0 == b.0);
    by_edge().filter(|same| same.len() == 2).for_each(|two| sets.join(two[0].1, two[1].1));
    let mut joins = Vec::new();
    for same in by_edge().filter(|same| same.len() > 2) {
        let mut sheets: Vec<u32> = same.iter().map(|at| sets.lowest(at.1)).collect();
        sheets.sort_unstable();
        let open = Vec::from_iter(
            sheets.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1).map(|uses| uses[0]),
        );
        joins.extend(open.iter().map(|&sheet| (open[0], sheet)));
    }
    joins.into_iter().for_each(|(a, b)| sets.join(a, b));
    sets.numbered()
}

/// For each part, the larger ones that it lies wholly inside.
fn containers(
    mesh: &TriangleMesh,
    part_of: &[u32],
    skins: &[Skin],
    members: &[Vec<usize>],
) -> Vec<Vec<usize>> {
    if skins.len() < 2 {
        return vec![Vec::new(); skins.len()];
    }
    let rays = Rays::new(mesh);
    let around_point = |triangle: usize| {
        // An odd point of the triangle, so that the ray from it meets no edge of a tidy mesh.
        let [a, b, c] = mesh.corners(triangle);
        let point = a * FRAC_1_PI + b / E + c * (1.0 - FRAC_1_PI - 1.0 / E);
        let mut crossed: Vec<_> =
            rays.beyond(point).map(|hit| (part_of[hit.triangle] as usize, hit.step)).collect();
        crossed.sort_unstable();
        let by_part = crossed.chunk_by(|a, b| a.0 == b.0);
        by_part
            .filter(|hits| hits.iter().map(|hit| hit.1).sum::<i32>() != 0)
            .map(|hits| hits[0].0)
            .collect::<Vec<_>>()
    };
    let around_part = |(skin, members): (&Skin, &Vec<usize>)| {
        let mut around = around_point(members[0]);
        around.retain(|&outer| {
            skins[outer].spans(skin) && skins[outer].volume.abs() > skin.volume.abs()
        });
        for sample in 1..SAMPLES {
            if !around.is_empty() {
                let also = around_point(members[sample * members.len() / SAMPLES]);
                around.retain(|outer| also.contains(outer));
            }
        }
        around
    };
    skins.iter().zip(members).map(around_part).collect()
}

pub(super) fn is_closed(mesh: &TriangleMesh) -> bool {
    let mut open: Vec<Edge> = mesh.triangles.iter().flat_map(|corners| edges(corners)).collect();
    crate::cutter::fill::cancel_opposites(&mut open);
    open.is_empty()
}
