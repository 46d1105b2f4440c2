//! The solid that a scene names: loaded, mended and put in its place.

use std::path::{Path, PathBuf};

use common::app::Progress;
use common::ecs::{Res, ResMut};
use common::mesh_file::MeshFile;
use common::scene::Invalid;
use glam::{DVec3, Vec3};

use crate::cutter::Solid;
use crate::scene::{MAX_LENGTH, Scene, Shape};

const BUILT_IN: [(&str, &str); 1] = [("urn", include_str!("../../../assets/meshes/urn.obj"))];
/// The diagonal of the default wall, in metres, for which the weapons and rapier's tolerances are set.
const USUAL_SIZE: f32 = 11.191_515;
/// The shortest diagonal of a mesh that can be simulated, in metres.
const SMALLEST: f64 = 0.000_1;
/// A shape more than this many of its diagonals from the origin is simulated nearer to it.
const FAR: f64 = 50.0;

pub(crate) struct Subject {
    /// In the simulation's coordinates.
    pub(crate) solid: Solid,
    /// Where the simulation's origin is in the scene. Physics and drawing are in `f32`, which would be
    /// too coarse for a shape that is far out.
    pub(crate) origin: DVec3,
    /// The height of the ground, in the simulation's coordinates.
    pub(crate) ground: f32,
    /// The files that the mesh's own file names.
    pub(crate) companions: Vec<PathBuf>,
}

/// A stand-in, until the first start-up system has run.
impl Default for Subject {
    fn default() -> Self {
        let solid = Solid::cuboid(DVec3::ZERO, DVec3::ONE).expect("a unit cube has an inside");
        Self { solid, origin: DVec3::ZERO, ground: 0.0, companions: Vec::new() }
    }
}

impl Subject {
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        self.solid.bounds().map(|corner| corner.as_vec3())
    }

    /// Its size against the default wall's.
    pub(crate) fn scale(&self) -> f32 {
        let [low, high] = self.bounds();
        low.distance(high) / USUAL_SIZE
    }

    /// What a metre is to rapier. It is 1 for anything from a doorway to a house.
    pub(crate) fn length_unit(&self) -> f32 {
        (4.0 * self.scale()).min(1.0).max(self.scale() / 4.0)
    }
}

pub(crate) fn built_in(path: &Path) -> Option<&'static str> {
    BUILT_IN.iter().find(|(name, _)| path.as_os_str() == *name).map(|&(_, obj)| obj)
}

pub(crate) fn load_subject(
    scene: Res<Scene>,
    progress: Res<Progress>,
    mut subject: ResMut<Subject>,
) -> Result<(), Invalid> {
    let solid = match scene.shape {
        Shape::Box { size, position } => {
            let low = position.as_dvec3() - size.as_dvec3().with_y(0.0) / 2.0;
            Solid::cuboid(low, low + size.as_dvec3())
                .map_err(|fault| Invalid::new("shape.size", fault.to_string()))?
        }
        Shape::Mesh { ref path, height, max_size, scale, position, z_up } => {
            let solid = read(path, &progress, &mut subject.companions)
                .map_err(|cause| Invalid::new("shape.path", cause))?;
            let solid = if z_up { solid.with_z_up() } else { solid };
            let solid = match height {
                Some(height) => fitted(solid, height, max_size),
                None => solid,
            };
            solid.placed(scale, position.as_dvec3())
        }
    };
    let [low, high] = solid.bounds();
    let (size, base) = (low.distance(high), low.midpoint(high).with_y(low.y));
    if !(SMALLEST..=10.0 * f64::from(MAX_LENGTH)).contains(&size) {
        let cause = format!(
            "it is {size:.3e} m across, and must be from {SMALLEST} to {}; give it a `height`",
            10.0 * MAX_LENGTH
        );
        return Err(Invalid::new("shape", cause));
    }
    let origin = DVec3::select(base.abs().cmpgt(DVec3::splat(FAR * size)), base, DVec3::ZERO);
    (subject.origin, subject.ground) = (origin, (low.y.min(0.0) - origin.y) as f32);
    subject.solid = solid.placed(1.0, -origin);
    Ok(())
}

fn read(path: &Path, progress: &Progress, companions: &mut Vec<PathBuf>) -> Result<Solid, String> {
    progress.begin("reading the mesh", 0);
    let file = match built_in(path) {
        Some(obj) => MeshFile::from_bytes(path.with_extension("obj"), obj.as_bytes()),
        None => MeshFile::read(path),
    };
    let (file, name) = (file.map_err(|error| error.to_string())?, path.display());
    file.companions().clone_into(companions);
    file.warnings().iter().for_each(|warning| progress.note(format!("{name}: {warning}")));
    progress.begin("mending the mesh", 0);
    let solid = Solid::from_mesh(&file).map_err(|fault| format!("{name}: {fault}"))?;
    if !solid.repairs().is_empty() {
        progress.note(format!("{name}: {}", solid.repairs().join(", ")));
    }
    Ok(solid)
}

/// With the middle of its base at the origin.
fn fitted(solid: Solid, height: f64, max_size: Option<f64>) -> Solid {
    let [low, high] = solid.bounds();
    let scale = (height / (high.y - low.y))
        .min(max_size.unwrap_or(f64::INFINITY) / (high - low).max_element());
    solid.placed(1.0, -low.midpoint(high).with_y(low.y)).placed(scale, DVec3::ZERO)
}
