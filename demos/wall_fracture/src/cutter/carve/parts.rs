//! Sorts a closed surface into its connected solids, each with its cavities.

use common::mesh_file::bounds;
use common::sets::Sets;
use glam::DVec3;

use crate::cutter::polyhedron::{Polyhedron, area_vector};

/// A solid thinner than `tolerance` is rounding, and is left out.
pub(in crate::cutter) fn separate(shape: Polyhedron, tolerance: f64) -> Vec<Polyhedron> {
    let mut sets = Sets::new(shape.corners.len());
    shape.faces().for_each(|(_, face)| face.iter().for_each(|&corner| sets.join(face[0], corner)));
    let (skin_of, count) = sets.numbered();

    let mut skins = vec![Skin::default(); count];
    for (_, face) in shape.faces() {
        let skin = &mut skins[skin_of[face[0] as usize] as usize];
        shape.triangles_of(face).for_each(|triangle| skin.add(triangle));
    }
    let is_thick = |skin: &Skin, sign: f64| sign * skin.volume > tolerance * skin.area / 4.0;
    let solids: Vec<usize> = (0..count).filter(|&skin| is_thick(&skins[skin], 1.0)).collect();
    if count == 1 && solids.len() == 1 {
        return vec![shape];
    }

    let mut part_of = vec![None; count];
    solids.iter().enumerate().for_each(|(part, &skin)| part_of[skin] = Some(part));
    for cavity in (0..count).filter(|&skin| is_thick(&skins[skin], -1.0)) {
        let point = skins[cavity].origin.unwrap_or_default();
        let mut around: Vec<usize> =
            solids.iter().copied().filter(|&skin| skins[skin].spans(&skins[cavity])).collect();
        around.sort_by(|&a, &b| skins[a].volume.total_cmp(&skins[b].volume));
        let encloses = |&skin: &usize| {
            let faces =
                shape.faces().filter(|(_, face)| skin_of[face[0] as usize] as usize == skin);
            let triangles = faces.flat_map(|(_, face)| shape.triangles_of(face));
            around.last() == Some(&skin)
                || triangles.map(|corners| solid_angle(corners, point)).sum::<f64>() > 6.0
        };
        part_of[cavity] = around.iter().copied().find(encloses).and_then(|skin| part_of[skin]);
    }

    let mut parts = vec![Polyhedron::default(); solids.len()];
    let mut renumber = |(&corner, &skin): (&DVec3, &u32)| {
        let corners = &mut parts[part_of[skin as usize]?].corners;
        corners.push(corner);
        Some(corners.len() as u32 - 1)
    };
    let renumbered: Vec<Option<u32>> =
        shape.corners.iter().zip(&skin_of).map(&mut renumber).collect();
    for (across, face) in shape.faces() {
        if let Some(part) = part_of[skin_of[face[0] as usize] as usize] {
            parts[part]
                .add_face(across, face.iter().filter_map(|&corner| renumbered[corner as usize]));
        }
    }
    parts
}

/// One connected surface. A cavity's has a negative volume.
#[derive(Clone, Default)]
pub(in crate::cutter) struct Skin {
    origin: Option<DVec3>,
    pub(in crate::cutter) volume: f64,
    pub(in crate::cutter) area: f64,
    pub(in crate::cutter) bounds: [DVec3; 2],
}

impl Skin {
    pub(in crate::cutter) fn add(&mut self, triangle: [DVec3; 3]) {
        let known = self.origin.map_or([triangle[0]; 2], |_| self.bounds);
        let (origin, area) = (*self.origin.get_or_insert(triangle[0]), area_vector(triangle));
        self.volume += (triangle[0] - origin).dot(area) / 6.0;
        self.area += area.length() / 2.0;
        self.bounds = bounds(known.into_iter().chain(triangle));
    }

    /// Whether its box holds the other's.
    pub(in crate::cutter) fn spans(&self, other: &Self) -> bool {
        self.bounds[0].cmple(other.bounds[0]).all() && self.bounds[1].cmpge(other.bounds[1]).all()
    }
}

/// By the formula of Van Oosterom and Strackee. Those of a closed surface add up to 4π inside it.
fn solid_angle(triangle: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c] = triangle.map(|corner| (corner - point).normalize_or_zero());
    2.0 * libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}
