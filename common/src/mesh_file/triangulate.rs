//! Cuts a face of a file into triangles.

use glam::DVec3;

/// Each triangle as three places in `face`, wound as the face is.
pub(super) fn polygon(face: &[u32], positions: &[DVec3]) -> Vec<[usize; 3]> {
    let count = face.len();
    let corner =
        |place: usize| positions[face[place % count] as usize] - positions[face[0] as usize];
    let normal: DVec3 = (1..count).map(|place| corner(place).cross(corner(place + 1))).sum();
    let turns_left = |place: usize| {
        (corner(place + 1) - corner(place)).cross(corner(place + 2) - corner(place + 1)).dot(normal)
            > 0.0
    };
    let Some(normal) = normal.try_normalize().filter(|_| count > 3 && !(0..count).all(turns_left))
    else {
        return (2..count).map(|place| [0, place - 1, place]).collect();
    };
    let (right, up) = normal.any_orthonormal_pair();
    let flat = |place: usize| [corner(place).dot(right), corner(place).dot(up)];
    let mut places: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut((0..count).map(flat), &[], &mut places);
    // The corners of a triangle of a simple polygon come in the polygon's own order.
    let mut triangles = places.as_chunks().0.to_vec();
    triangles.iter_mut().for_each(|triangle| triangle.sort_unstable());
    triangles
}
