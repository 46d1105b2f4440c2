//! Any soup of triangles is refused, or is cut into finite pieces that add up to it.
//!
//! Corners and sites lie on a coarse grid, where faces, edges and cutting planes often coincide.

#![no_main]

use std::fmt::Write;

use common::glam::DVec3;
use common::mesh_file::MeshFile;
use wall_fracture::cutter::{Solid, cut};

/// Two bits for each axis, and two for a nudge of about the size of the cutter's tolerances.
fn point(byte: u8) -> DVec3 {
    let nudge = [0.0, 0.0, 1e-7, 0.3][usize::from(byte >> 6)];
    DVec3::from([0, 2, 4].map(|shift| f64::from(byte >> shift & 3)))
        + nudge * DVec3::new(1.0, 0.7, -0.4)
}

/// Each four bytes are a tetrahedron, or if the last repeats the first, a lone triangle.
fn soup(bytes: &[u8]) -> String {
    let mut obj = String::new();
    for corners in bytes.as_chunks::<4>().0 {
        for DVec3 { x, y, z } in corners.map(point) {
            writeln!(obj, "v {x} {y} {z}").unwrap();
        }
        obj += "f -4 -3 -2\n";
        if corners[3] != corners[0] {
            obj += "f -3 -4 -1\nf -2 -3 -1\nf -4 -2 -1\n";
        }
    }
    obj
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&count, rest)) = bytes.split_first() else { return };
    let Some((sites, corners)) = rest.split_at_checked(1 + usize::from(count % 12)) else { return };
    let solid = match MeshFile::from_bytes("soup.obj", soup(corners).as_bytes()) {
        Ok(mesh) => Solid::from_mesh(&mesh),
        Err(_) => Solid::cuboid(DVec3::ZERO, DVec3::splat(3.0)),
    };
    let Ok(solid) = solid else { return };
    let fracture = cut(&solid, &sites.iter().copied().map(point).collect::<Vec<_>>().into());
    let [low, high] = solid.bounds();
    // A tangle that could not be mended is reported, and one too small for the mender's rays is not found.
    if !solid.repairs().iter().any(|repair| repair.starts_with("could not")) {
        let total: f64 = fracture.pieces.iter().map(|piece| piece.volume).sum();
        let slack = 1e-4 + 1e-3 * (high - low).element_product();
        assert!((total - solid.volume()).abs() < slack, "{total} of {}", solid.volume());
    }
    for piece in &fracture.pieces {
        assert!(piece.volume > 0.0 && piece.centre.is_finite() && piece.inertia.is_finite());
        assert!(piece.corners().iter().all(|at| at.distance(at.clamp(low, high)) < 1e-4));
        let surfaces = piece.surfaces(&solid, 1.0);
        assert!(surfaces.iter().any(|surface| !surface.triangles.is_empty()));
    }
    for bond in &fracture.bonds {
        assert!(bond.area() > 0.0 && bond.centre().is_finite());
        assert!(bond.pieces[0] < bond.pieces[1] && bond.pieces[1] < fracture.pieces.len());
    }
});
