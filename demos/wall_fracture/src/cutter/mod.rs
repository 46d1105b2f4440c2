//! Cuts a solid into Voronoi pieces. It needs no window and no simulation.
//!
//! ```
//! use common::glam::DVec3;
//! use common::mesh_file::MeshFile;
//! use wall_fracture::cutter::{Solid, cut};
//! use wall_fracture::scene::Sites;
//!
//! // A pyramid with no base. `MeshFile::read` takes a path.
//! let obj = b"v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 3 0\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5";
//! let solid = Solid::from_mesh(&MeshFile::from_bytes("pyramid.obj", obj)?)?;
//! assert_eq!(solid.repairs(), ["closed 1 hole"]);
//!
//! let halves = cut(&solid, &vec![DVec3::new(0.0, 1.0, 0.0), DVec3::new(0.0, 2.0, 0.0)].into());
//! assert!((halves.pieces[1].volume - 0.5).abs() < 1e-12);
//! assert!((halves.bonds[0].area() - 1.0).abs() < 1e-12);
//!
//! let rubble = cut(&solid, &Sites::uniform(50).lay_out(&solid, 1234)?);
//! for surface in rubble.pieces[0].surfaces(&solid, 1.0) {
//!     println!("{:?}: {} triangles", surface.finish, surface.triangles.len());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It works in three passes, each on all of rayon's threads, and gives the same bits on any number.
//! First each site's cell is found inside the solid's box. For a mesh, the solid is then carved down
//! to each cell. Last, pieces that share a face are bonded.

mod bonds;
mod carve;
mod fill;
mod hulls;
mod measure;
mod patterns;
pub(crate) mod polyhedron;
mod shell;
mod solid;
mod surfaces;
mod triangulate;
mod voronoi;

use common::app::Progress;
use glam::{DMat3, DVec3};
use rayon::prelude::*;

pub use bonds::Bond;
pub(crate) use hulls::convex_parts;
pub(crate) use measure::{Section, outer};
use polyhedron::{Across, Polyhedron, Side};
pub use solid::{NoInside, Solid};
pub use surfaces::{Finish, Surface, Vertex};

/// Where the sites lie, and how distance from them is measured.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// A site that repeats an earlier one, or is not finite, has no piece.
    pub sites: Vec<DVec3>,
    stretch: DVec3,
}

impl From<Vec<DVec3>> for Layout {
    fn from(sites: Vec<DVec3>) -> Self {
        Self { sites, stretch: DVec3::ONE }
    }
}

impl Layout {
    /// Distance along each axis is divided by this, so cells come out that many times as long.
    pub fn stretch(&self) -> DVec3 {
        self.stretch
    }

    /// The plane between two sites, as its unit normal towards `other` and a point on it.
    fn bisector(&self, site: usize, other: usize) -> (DVec3, DVec3) {
        let (from, to) = (self.sites[site], self.sites[other]);
        (((to - from) / (self.stretch * self.stretch)).normalize(), from.midpoint(to))
    }
}

/// A solid in pieces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fracture {
    /// In the order of their sites. A site has one for each separate part of the solid in its cell.
    pub pieces: Vec<Piece>,
    /// One for each two pieces that share a face, in the order of the pieces.
    pub bonds: Vec<Bond>,
}

/// One connected part of the solid: closed, wound outwards, and perhaps concave or hollow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// The index of its site in the layout.
    pub site: usize,
    /// Always positive.
    pub volume: f64,
    /// The centre of mass.
    pub centre: DVec3,
    /// The inertia tensor about the centre, for a density of 1.
    pub inertia: DMat3,
    shape: Polyhedron,
    /// Whether it is the whole of its cell, and so convex.
    is_whole_cell: bool,
}

impl Piece {
    fn new(site: usize, shape: Polyhedron, is_whole_cell: bool) -> Option<Self> {
        let measure::Bulk { volume, centre, inertia } = measure::Bulk::of(&shape);
        (volume > 0.0).then_some(Self { site, volume, centre, inertia, shape, is_whole_cell })
    }

    /// Its corners, in the solid's coordinates.
    pub fn corners(&self) -> &[DVec3] {
        &self.shape.corners
    }

    /// Its whole surface, as indices of corners.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.shape.faces().flat_map(|(_, face)| polyhedron::fan(face))
    }

    /// Whether it has a face on this side of a box, or comes within the share `near` of it in a mesh's bounds.
    pub(crate) fn touches(&self, side: Side, solid: &Solid, near: f64) -> bool {
        if solid.mesh.is_none() {
            return self.shape.faces().any(|(across, _)| across == Across::Side(side));
        }
        let ([low, high], outwards) = (solid.bounds(), side.normal());
        let limit =
            outwards.dot(low).max(outwards.dot(high)) - near * outwards.dot(high - low).abs();
        self.corners().iter().any(|&corner| outwards.dot(corner) >= limit)
    }
}

/// Cuts `solid` by the Voronoi cells of `layout`.
pub fn cut(solid: &Solid, layout: &Layout) -> Fracture {
    cut_with_progress(solid, layout, &Progress::default())
}

/// The same, and tells `progress` how far it has got.
pub(crate) fn cut_with_progress(solid: &Solid, layout: &Layout, progress: &Progress) -> Fracture {
    progress.begin("finding cells", layout.sites.len());
    let pieces: Vec<Piece> = match &solid.mesh {
        None => {
            let as_piece = |site, cell| Piece::new(site, cell, true);
            voronoi::cells(layout, solid.bounds(), progress, as_piece)
        }
        Some(mesh) => {
            let [low, high] = solid.bounds();
            let room = 0.001 * low.distance(high);
            let keep = |site, cell| Some((site, cell));
            let cells = voronoi::cells(layout, [low - room, high + room], progress, keep);
            progress.begin("carving", cells.len());
            let mut pieces = carve::pieces(mesh, solid.tolerance(), layout, cells, progress);
            pieces.par_sort_by_key(|piece| piece.site);
            pieces
        }
    };
    progress.begin("joining", pieces.len());
    Fracture { bonds: bonds::between(&pieces, solid, layout, progress), pieces }
}
