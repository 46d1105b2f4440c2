//! Carves a mesh down to each cell.
//!
//! The cells are halved again and again, and each half takes only the part of the solid inside the
//! box round its cells. Those parts are closed solids too, so nothing ever has to ask what is
//! inside, and a cell's own planes meet only the few triangles near it. The faces that the boxes
//! make lie outside every cell, and are gone by the end.

mod parts;

use common::app::Progress;
use common::mesh_file::bounds;
use glam::DVec3;

use super::polyhedron::{Across, Polyhedron, Side};
use super::shell::{Knife, Plane, Shell};
use super::solid::TriangleMesh;
use super::{Layout, Piece};
pub(super) use parts::{Skin, separate};

/// Boxes reach this many tolerances past their cells.
const BOX_MARGIN: f64 = 100.0;

struct Cell {
    site: usize,
    shape: Polyhedron,
    bounds: [DVec3; 2],
}

struct Carver<'a> {
    tolerance: f64,
    layout: &'a Layout,
    progress: &'a Progress,
}

/// In any order of sites, but with the pieces of one site together.
pub(super) fn pieces(
    mesh: &TriangleMesh,
    tolerance: f64,
    layout: &Layout,
    cells: Vec<(usize, Polyhedron)>,
    progress: &Progress,
) -> Vec<Piece> {
    let with_bounds = |(site, shape): (usize, Polyhedron)| Cell {
        site,
        bounds: bounds(shape.corners.iter().copied()),
        shape,
    };
    let mut cells: Vec<Cell> = cells.into_iter().map(with_bounds).collect();
    let triangles =
        (0..).map(Across::Triangle).zip(mesh.triangles.iter().map(|corners| &corners[..]));
    Carver { tolerance, layout, progress }
        .carve(&Shell::new(mesh.positions.clone(), triangles), &mut cells)
}

fn has_skin(shell: &Shell) -> bool {
    shell.faces().any(|(across, _)| matches!(across, Across::Triangle(_)))
}

impl Carver<'_> {
    /// `around` is the solid, or a part of it that covers all of `cells`.
    fn carve(&self, around: &Shell, cells: &mut [Cell]) -> Vec<Piece> {
        let [low, high] = bounds(cells.iter().flat_map(|cell| cell.bounds));
        let sides = Side::CORNERS.into_iter().map(|(side, _)| {
            let normal = side.normal();
            let corner = if normal.element_sum() > 0.0 { high } else { low };
            Plane {
                normal,
                point: corner + normal * (BOX_MARGIN * self.tolerance),
                across: Across::Side(side),
            }
        });
        let mut knife = Knife::new(self.tolerance);
        let mut shell = knife.trimmed(around, sides);
        if cells.len() > 1 && has_skin(&shell) {
            drop(knife);
            let middle = |cell: &Cell| cell.bounds[0] + cell.bounds[1];
            let [low, high] = bounds(cells.iter().map(middle));
            let (axis, half) = ((high - low).max_position(), cells.len() / 2);
            cells.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            let (first, second) = cells.split_at_mut(half);
            let (mut pieces, mut more) =
                rayon::join(|| self.carve(&shell, first), || self.carve(&shell, second));
            pieces.append(&mut more);
            return pieces;
        }

        self.progress.advance(cells.len());
        if let [cell] = cells
            && has_skin(&shell)
        {
            for planes in cell.shape.faces.chunk_by(|a, b| a.0 == b.0) {
                let across @ Across::Site(other) = planes[0].0 else { continue };
                let (normal, point) = self.layout.bisector(cell.site, other as usize);
                knife.trim(&mut shell, Plane { normal, point, across });
            }
            if has_skin(&shell) {
                let parts = separate(shell.to_polyhedron(), self.tolerance);
                return parts
                    .into_iter()
                    .filter_map(|part| Piece::new(cell.site, part, false))
                    .collect();
            }
        }
        // None of the surface is left here, so the cells are wholly outside the solid, or wholly inside.
        let inside = cells.iter_mut().filter(|_| shell.faces().len() > 0);
        inside
            .filter_map(|cell| Piece::new(cell.site, std::mem::take(&mut cell.shape), true))
            .collect()
    }
}
