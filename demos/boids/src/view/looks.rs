//! How a school's fish look. Schools that look alike share their draw calls.

use std::path::PathBuf;
use std::sync::Arc;

use common::app::MeshLoader;
use common::canvas::Mesh;
use common::ecs::{Res, ResMut};
use common::scene::Invalid;
use foldhash::HashMap;
use glam::Vec3;

use super::shapes;
use super::simplify::{fitted, simplified};
use crate::scene::{Scene, School};

/// The flanks of each school in turn.
const COLOURS: [Vec3; 6] = [
    Vec3::new(0.55, 0.74, 0.92),
    Vec3::new(1.00, 0.36, 0.03),
    Vec3::new(0.95, 0.78, 0.08),
    Vec3::new(0.95, 0.14, 0.25),
    Vec3::new(0.55, 0.30, 0.95),
    Vec3::new(0.20, 0.90, 0.45),
];
/// The most triangles of a user's mesh, near and in the middle distance.
const TRIANGLES: [usize; 2] = [3000, 120];

#[derive(Default)]
pub(crate) struct Looks {
    meshes: HashMap<PathBuf, Arc<[Mesh; 2]>>,
    known: Vec<Look>,
}

pub(super) struct Look {
    pub(super) colour: Vec3,
    pub(super) length: f32,
    file: Option<PathBuf>,
    meshes: Option<Arc<[Mesh; 2]>>,
    /// By a school, in this frame.
    is_in_use: bool,
}

impl Look {
    /// From 0, the nearest, to 2.
    pub(super) fn mesh(&self, detail: usize) -> Mesh {
        match (&self.meshes, detail) {
            (Some(meshes), 0 | 1) => meshes[detail].clone(),
            (None, 0) => shapes::near_fish(),
            (None, 1) => shapes::fish(),
            _ => shapes::far_fish(),
        }
    }
}

impl Looks {
    pub(super) fn begin_frame(&mut self) {
        self.known.iter_mut().for_each(|look| look.is_in_use = false);
    }

    /// The look of the school at `index`, and a number that is that look's alone.
    pub(super) fn of(&mut self, index: usize, school: &School) -> (usize, &Look) {
        let (colour, length) =
            (school.colour.unwrap_or(COLOURS[index % COLOURS.len()]), school.length);
        let has_the_mesh = |look: &Look| look.file == school.mesh;
        let is_it =
            |look: &Look| (look.colour, look.length) == (colour, length) && has_the_mesh(look);
        // Dragging a colour in the panel would otherwise leave a set of layers for each frame.
        let spare = || self.known.iter().position(|look| !look.is_in_use && has_the_mesh(look));
        let number = self.known.iter().position(is_it).or_else(spare).unwrap_or_else(|| {
            let meshes = school.mesh.as_ref().and_then(|file| self.meshes.get(file)).cloned();
            self.known.push(Look {
                colour,
                length,
                file: school.mesh.clone(),
                meshes,
                is_in_use: true,
            });
            self.known.len() - 1
        });
        let look = &mut self.known[number];
        (look.colour, look.length, look.is_in_use) = (colour, length, true);
        (number, look)
    }
}

/// Runs with no window too, so that a scene is refused in the same way everywhere.
pub(crate) fn load_meshes(
    scene: Res<Scene>,
    mut loader: ResMut<MeshLoader>,
    mut looks: ResMut<Looks>,
) -> Result<(), Invalid> {
    for (index, school) in scene.schools.iter().enumerate() {
        let Some(path) = school.mesh.as_ref().filter(|&path| !looks.meshes.contains_key(path))
        else {
            continue;
        };
        let refuse = |cause: String| Invalid::new(format!("schools.{index}.mesh"), cause);
        let file = loader.mesh(path, &[]).map_err(|error| refuse(error.to_string()))?;
        let corners = fitted(&file)
            .ok_or_else(|| refuse(format!("{}: it has no faces to draw", path.display())))?;
        looks
            .meshes
            .insert(path.clone(), Arc::new(TRIANGLES.map(|most| simplified(&corners, most))));
    }
    Ok(())
}
