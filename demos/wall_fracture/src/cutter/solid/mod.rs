//! What can be cut: a box, or a mesh that has been mended into the skin of a solid.

mod holes;
mod mend;
mod paint;
mod rays;
mod spare_faces;
mod unite;
mod winding;

use std::fmt;

use common::mesh_file::bounds;
use common::mesh_file::{MeshFile, MeshMaterial};
use glam::DVec3;

use super::carve::Skin;
use super::voronoi;
use paint::Paint;
pub(super) use rays::Rays;

/// A mesh's corners this close to a cutting plane lie on it, as a share of its diagonal. It is about
/// the last digit of an `f32`, so a plane meant to pass along a face does so.
const TOLERANCE: f64 = 1e-7;

/// A closed volume.
#[derive(Clone, Debug)]
pub struct Solid {
    bounds: [DVec3; 2],
    /// A box has none.
    pub(super) mesh: Option<TriangleMesh>,
    materials: Vec<MeshMaterial>,
    repairs: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct TriangleMesh {
    pub(super) positions: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// By triangle.
    pub(super) paints: Vec<Paint>,
}

/// A shape that encloses nothing, even after repair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoInside(&'static str);

impl fmt::Display for NoInside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it has no inside to cut: {}", self.0)
    }
}

impl std::error::Error for NoInside {}

impl Solid {
    /// The box from its lowest corner to its highest.
    pub fn cuboid(low: DVec3, high: DVec3) -> Result<Self, NoInside> {
        let solid =
            Self { bounds: [low, high], mesh: None, materials: Vec::new(), repairs: Vec::new() };
        let is_box = low.cmplt(high).all() && (high - low).is_finite();
        is_box.then_some(solid).ok_or(NoInside("the box's sides must be positive and finite"))
    }

    /// What a file's faces enclose, in the file's coordinates. [`repairs`](Self::repairs) says what
    /// had to be mended.
    pub fn from_mesh(file: &MeshFile) -> Result<Self, NoInside> {
        let (triangles, paints) =
            file.triangles().map(|triangle| (triangle.vertices, Paint::of(&triangle))).unzip();
        let mut mesh = TriangleMesh { positions: file.positions().to_vec(), triangles, paints };
        if mesh.triangles.is_empty() {
            return Err(NoInside("it has no faces"));
        }
        let mut repairs = Repairs::default();
        mend::weld(&mut mesh, &mut repairs);
        spare_faces::drop_spare_faces(&mut mesh, &mut repairs);
        let has_buried_part = winding::close_and_orient(&mut mesh, &mut repairs);
        unite::overlapping_parts(&mut mesh, has_buried_part, &mut repairs);
        if mesh.triangles.is_empty() {
            return Err(NoInside("it is flat; give it a thickness"));
        }
        mesh.drop_unused_positions();
        paint::complete_normals(&mut mesh);
        let (bounds, materials) =
            (bounds(mesh.positions.iter().copied()), file.materials().to_vec());
        Ok(Self { bounds, mesh: Some(mesh), materials, repairs: repairs.0 })
    }

    /// The same solid, with each point moved to `scale * point + offset`.
    ///
    /// # Panics
    ///
    /// If `scale` is not positive.
    #[must_use]
    pub(crate) fn placed(mut self, scale: f64, offset: DVec3) -> Self {
        assert!(scale > 0.0, "the scale must be positive");
        let positions = self.mesh.iter_mut().flat_map(|mesh| &mut mesh.positions);
        positions.chain(&mut self.bounds).for_each(|point| *point = *point * scale + offset);
        self
    }

    /// The same solid, turned so that what pointed along +z points up.
    #[must_use]
    pub(crate) fn with_z_up(mut self) -> Self {
        let turn = |point: DVec3| DVec3::new(point.x, point.z, -point.y);
        self.bounds = bounds(self.bounds.map(turn));
        if let Some(mesh) = &mut self.mesh {
            mesh.positions.iter_mut().for_each(|point| *point = turn(*point));
            let normals =
                mesh.paints.iter_mut().flat_map(|paint| paint.normals.iter_mut().flatten());
            normals.for_each(|normal| *normal = turn(normal.as_dvec3()).as_vec3());
        }
        self
    }

    /// The lowest and highest corners of the box round it.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.bounds
    }

    /// How much it encloses.
    pub fn volume(&self) -> f64 {
        let Some(mesh) = &self.mesh else {
            return (self.bounds[1] - self.bounds[0]).element_product();
        };
        let mut skin = Skin::default();
        (0..mesh.triangles.len()).for_each(|triangle| skin.add(mesh.corners(triangle)));
        skin.volume
    }

    /// The materials of its file.
    pub fn materials(&self) -> &[MeshMaterial] {
        &self.materials
    }

    /// What was done to make a solid of the mesh, in words. The wording may change.
    pub fn repairs(&self) -> &[String] {
        &self.repairs
    }

    pub(crate) fn is_box(&self) -> bool {
        self.mesh.is_none()
    }

    /// Lengths below this are rounding.
    pub(super) fn tolerance(&self) -> f64 {
        let [low, high] = self.bounds;
        let share = if self.is_box() { voronoi::TOLERANCE } else { TOLERANCE };
        share * low.distance(high) + 8.0 * f64::EPSILON * low.abs().max(high.abs()).max_element()
    }
}

impl TriangleMesh {
    pub(super) fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|corner| self.positions[corner as usize])
    }

    fn size(&self) -> f64 {
        let [low, high] = bounds(
            self.triangles.as_flattened().iter().map(|&corner| self.positions[corner as usize]),
        );
        low.distance(high)
    }

    fn flip(&mut self, triangle: usize) {
        self.triangles[triangle].swap(1, 2);
        self.paints[triangle].flip();
    }

    /// Returns how many go.
    fn retain(&mut self, keep: &[bool]) -> usize {
        let (mut for_triangles, mut for_paints) = (keep.iter(), keep.iter());
        self.triangles.retain(|_| for_triangles.next() == Some(&true));
        self.paints.retain(|_| for_paints.next() == Some(&true));
        keep.len() - self.triangles.len()
    }

    fn drop_unused_positions(&mut self) {
        let old = std::mem::take(&mut self.positions);
        let mut renumbered = vec![None; old.len()];
        for corner in self.triangles.as_flattened_mut() {
            *corner = *renumbered[*corner as usize].get_or_insert_with(|| {
                self.positions.push(old[*corner as usize]);
                self.positions.len() as u32 - 1
            });
        }
    }
}

#[derive(Default)]
struct Repairs(Vec<String>);

impl Repairs {
    /// `things` is the singular and the plural.
    fn note(&mut self, verb: &str, count: usize, things: [&str; 2]) {
        self.0.extend(
            (count > 0).then(|| format!("{verb} {count} {}", things[usize::from(count > 1)])),
        );
    }
}
