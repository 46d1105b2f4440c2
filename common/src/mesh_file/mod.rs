//! The meshes in OBJ, glTF, GLB and STL files, and the movement of a glTF node.
//!
//! ```
//! use common::mesh_file::MeshFile;
//!
//! let mesh = MeshFile::from_bytes("flag.obj", b"v 0 0 0\nv 0 2 0\nv 1 2 0\nf 1 2 3\nl 1 2")?;
//! assert_eq!(mesh.faces().collect::<Vec<_>>(), [[0, 1, 2]]);
//!
//! let error = MeshFile::from_bytes("flag.obj", b"v 0 0 0\nl 1 2").unwrap_err();
//! assert_eq!(error.to_string(), "flag.obj: line 2: there is no vertex 2; the file has 1");
//! # Ok::<(), common::mesh_file::MeshError>(())
//! ```

mod gltf;
mod material;
mod mtl;
mod obj;
mod stl;
mod triangulate;

use std::fmt;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec2, Vec3};

use crate::input_file;
pub use gltf::animation::NodeAnimation;
pub use material::{Map, MeshMaterial, Texture};

const MAX_FILE_SIZE: u64 = 1 << 30;
/// The most vertices, and the most corners of faces and lines.
const MAX_ELEMENTS: usize = 30_000_000;

/// A mesh that cannot be read. It prints as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeshError(String);

impl fmt::Display for MeshError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MeshError {}

/// All objects of a file as one mesh, in the file's own coordinates. It has at least one face or
/// line, every position is finite, and every index is in range. Nothing is welded or repaired.
#[derive(Clone, Debug)]
pub struct MeshFile {
    positions: Vec<DVec3>,
    /// The corners of all faces, end to end, and where each face ends.
    corners: Vec<u32>,
    face_ends: Vec<usize>,
    lines: Vec<[u32; 2]>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// By corner, as far as the last that has either: an index into `uvs` and one into `normals`.
    corner_paint: Vec<[u32; 2]>,
    materials: Vec<MeshMaterial>,
    /// The first face of each run that has one material.
    material_runs: Vec<(usize, Option<usize>)>,
    warnings: Vec<String>,
    companions: Vec<PathBuf>,
}

/// A triangle of one of a file's faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triangle {
    /// Indices of positions.
    pub vertices: [u32; 3],
    /// Unit vectors, if the file has one for each corner.
    pub normals: Option<[Vec3; 3]>,
    /// Texture coordinates as in glTF, with v running down the picture.
    pub uvs: Option<[Vec2; 3]>,
    /// An index of a material.
    pub material: Option<usize>,
}

/// The index of a normal or texture coordinate that a corner does not have.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    uv: u32,
    normal: u32,
}

/// A place and a cause, to which the caller adds the file's name.
type Parsed<T = ()> = Result<T, String>;

impl MeshFile {
    /// Reads a file. Its extension, in either case, gives the format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, MeshError> {
        let path = path.as_ref();
        let bytes = input_file::read(path, MAX_FILE_SIZE).map_err(|error| {
            MeshError(format!("{}: cannot read the mesh: {error}", path.display()))
        })?;
        Self::from_bytes(path, &bytes)
    }

    /// Parses `bytes` as the file at `path`. The files that it names are read from beside it.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, MeshError> {
        let path = path.as_ref();
        let (mut mesh, folder) = (Self::empty(), path.parent().unwrap_or(path));
        let parsed = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => obj::parse(&input_file::decode(bytes), folder, &mut mesh),
            Some("stl") => stl::parse(bytes, &mut mesh),
            Some("gltf" | "glb") => gltf::parse(bytes, folder, &mut mesh),
            _ => Err("the name must end in .obj, .gltf, .glb or .stl".to_owned()),
        };
        let is_empty = mesh.face_ends.is_empty() && mesh.lines.is_empty();
        match parsed.err().or(is_empty.then(|| "it has no faces and no lines".to_owned())) {
            Some(fault) => Err(MeshError(format!("{}: {fault}", path.display()))),
            None => Ok(mesh),
        }
    }

    /// The vertices.
    pub fn positions(&self) -> &[DVec3] {
        &self.positions
    }

    /// The polygons, each as three or more indices of vertices.
    pub fn faces(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].into_iter().chain(self.face_ends.iter().copied());
        starts.zip(&self.face_ends).map(|(start, &end)| &self.corners[start..end])
    }

    /// The polygons cut into triangles, concave ones too.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.faces().zip(&self.face_ends).enumerate().flat_map(move |(number, (face, end))| {
            let runs =
                &self.material_runs[..self.material_runs.partition_point(|run| run.0 <= number)];
            triangulate::polygon(face, &self.positions).into_iter().map(move |places| {
                let [a, b, c] = places.map(|place| self.paint_of(end - face.len() + place));
                Triangle {
                    vertices: places.map(|place| face[place]),
                    uvs: (|| Some([a.0?, b.0?, c.0?]))(),
                    normals: (|| Some([a.1?, b.1?, c.1?]))(),
                    material: runs.last().and_then(|run| run.1),
                }
            })
        })
    }

    /// The materials that its faces name.
    pub fn materials(&self) -> &[MeshMaterial] {
        &self.materials
    }

    /// What could not be read but can be done without, such as a missing texture.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The other files that were read: buffers, material libraries and textures.
    pub fn companions(&self) -> &[PathBuf] {
        &self.companions
    }

    /// The line segments.
    pub fn lines(&self) -> &[[u32; 2]] {
        &self.lines
    }

    fn empty() -> Self {
        let (positions, corners, face_ends, lines, uvs, normals) = Default::default();
        let (corner_paint, materials, material_runs, warnings, companions) = Default::default();
        Self {
            positions,
            corners,
            face_ends,
            lines,
            uvs,
            normals,
            corner_paint,
            materials,
            material_runs,
            warnings,
            companions,
        }
    }

    fn paint_of(&self, corner: usize) -> (Option<Vec2>, Option<Vec3>) {
        let [uv, normal] =
            self.corner_paint.get(corner).unwrap_or(&[NONE; 2]).map(|index| index as usize);
        let uv =
            self.uvs.get(uv).copied().filter(|uv| uv.abs().max_element() < 1e9 && uv.is_finite());
        (uv, self.normals.get(normal).and_then(|normal| normal.try_normalize()))
    }

    fn read_companion(&mut self, path: &Path) -> Parsed<Vec<u8>> {
        self.companions.push(path.to_owned());
        input_file::read(path, MAX_FILE_SIZE)
            .map_err(|error| format!("cannot read {}: {error}", path.display()))
    }

    /// Applies to the faces that are added next.
    fn use_material(&mut self, material: Option<usize>) {
        self.material_runs.push((self.face_ends.len(), material));
    }

    fn add_vertex(&mut self, position: DVec3) -> Parsed<u32> {
        if !position.as_vec3().is_finite() {
            return Err(format!("the vertex {position} is not finite"));
        }
        self.positions.push(position);
        self.check_size().map(|()| self.positions.len() as u32 - 1)
    }

    /// Some programs write a line as a face with two corners.
    fn add_painted_face(&mut self, corners: &[Corner]) -> Parsed {
        let vertices = corners.iter().map(|corner| corner.vertex);
        if corners.len() < 3 {
            return self.add_polyline(&vertices.collect::<Vec<_>>());
        }
        if corners.iter().any(|corner| corner.uv != NONE || corner.normal != NONE) {
            self.corner_paint.resize(self.corners.len(), [NONE; 2]);
            self.corner_paint.extend(corners.iter().map(|corner| [corner.uv, corner.normal]));
        }
        self.add_face(vertices)
    }

    fn add_face(&mut self, corners: impl IntoIterator<Item = u32>) -> Parsed {
        self.corners.extend(corners);
        self.face_ends.push(self.corners.len());
        self.check_size()
    }

    fn add_polyline(&mut self, corners: &[u32]) -> Parsed {
        if corners.len() < 2 {
            return Err("a face or line needs at least two vertices".to_owned());
        }
        self.lines.extend(corners.windows(2).map(|ends| [ends[0], ends[1]]));
        self.check_size()
    }

    fn check_size(&self) -> Parsed {
        match self.positions.len().max(self.corners.len() + 2 * self.lines.len()) {
            ..=MAX_ELEMENTS => Ok(()),
            _ => Err(format!("a mesh may have at most {MAX_ELEMENTS} vertices or corners")),
        }
    }
}

/// The lowest and highest corners of the box round `points`. With none, the first is above the second.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points
        .into_iter()
        .fold([DVec3::MAX, DVec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// The next three words of a text file, as a position.
fn parse_position<'a>(mut words: impl Iterator<Item = &'a str>) -> Parsed<DVec3> {
    let mut number = || {
        let word = words.next().ok_or("a vertex needs three coordinates")?;
        let hint = if word.contains(',') { "; write decimals with a point" } else { "" };
        word.parse::<f64>().map_err(|_| format!("`{word:.40}` is not a number{hint}"))
    };
    Ok(DVec3::new(number()?, number()?, number()?))
}
