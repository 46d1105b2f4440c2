//! The chunks as files for other programs.

mod glb;
mod obj;
mod recording;

use common::app::{Error, Export};
use common::ecs::{Res, Resources};
use common::mesh_file::MeshMaterial;
use common::scene::Invalid;
use glam::{DVec3, Vec3};
use hecs::World;
use rayon::prelude::*;

use crate::components::{Chunk, Joint};
use crate::cutter::{Finish, Piece, Surface};
use crate::graph::JointGraph;
use crate::scene::{Look, Scene};
use crate::subject::Subject;
pub(crate) use recording::{Recording, record_poses};

/// Chunks whose surfaces are worked out together, on all threads, before they are written.
const CHUNKS_AT_ONCE: usize = 1024;

/// What both formats write.
struct Model<'a> {
    subject: &'a Subject,
    /// The mesh's own, then one for an outside that has none, and last the inside.
    materials: Vec<MeshMaterial>,
    chunks: Vec<(&'a Chunk, &'a Piece)>,
    joints: Vec<&'a Joint>,
    graph: &'a JointGraph,
    uv_size: f64,
}

impl Model<'_> {
    fn material(&self, finish: Finish) -> usize {
        match finish {
            Finish::Outside(own) => own.unwrap_or(self.materials.len() - 2),
            Finish::Cut => self.materials.len() - 1,
        }
    }

    fn in_scene(&self, point: DVec3) -> DVec3 {
        self.subject.origin + point
    }

    fn with_surfaces(&self) -> impl Iterator<Item = (&Chunk, &Piece, Vec<Surface>)> {
        self.chunks.chunks(CHUNKS_AT_ONCE).flat_map(|chunks| {
            let solid = &self.subject.solid;
            chunks
                .par_iter()
                .map(|&(chunk, piece)| (chunk, piece, piece.surfaces(solid, self.uv_size)))
                .collect::<Vec<_>>()
        })
    }
}

fn chunk_name(number: usize) -> String {
    format!("chunk_{number}")
}

fn materials(subject: &Subject, look: Look) -> Vec<MeshMaterial> {
    let (outside, inside, opacity) = match look {
        Look::Concrete => ([0.3, 0.3, 0.29], [0.42, 0.23, 0.12], 1.0),
        Look::Marble => ([0.62, 0.6, 0.56], [0.55, 0.36, 0.18], 1.0),
        Look::Brick => ([0.33, 0.09, 0.05], [0.4, 0.37, 0.32], 1.0),
        Look::Wood => ([0.2, 0.1, 0.04], [0.55, 0.35, 0.15], 1.0),
        Look::Glass => ([0.6, 0.8, 0.8], [0.2, 0.6, 0.5], 0.3),
        Look::Pottery => ([0.02, 0.12, 0.25], [0.55, 0.19, 0.07], 1.0),
    };
    let ours = [("outside", outside), ("inside", inside)];
    let ours =
        ours.map(|(name, colour)| MeshMaterial::plain(name, Vec3::from(colour).extend(opacity)));
    subject.solid.materials().iter().cloned().chain(ours).collect()
}

/// Finds out before the cut that the export cannot be written.
pub(crate) fn check_paths(
    (scene, subject): (Res<Scene>, Res<Subject>),
    export: Option<Res<Export>>,
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let Some(export) = export.filter(|export| export.extension() == "obj") else { return Ok(()) };
    if scene.export.animation {
        return Err(
            Invalid::new("export.animation", "an OBJ cannot hold one; export a .glb").into()
        );
    }
    Ok(obj::Companions::new(&export, &materials(&subject, scene.look()), &subject.companions)
        .map(drop)?)
}

pub(crate) fn write(world: &World, resources: &Resources, to: &Export) -> Result<(), Error> {
    use crate::report::resource;

    let (scene, subject, graph) = (
        resource::<Scene>(resources),
        resource::<Subject>(resources),
        resource::<JointGraph>(resources),
    );
    let (chunks, joints) = (world.view::<(&Chunk, &Piece)>(), world.view::<&Joint>());
    let [low, high] = subject.solid.bounds();
    let model = Model {
        subject: &subject,
        materials: materials(&subject, scene.look()),
        chunks: graph.chunks.iter().filter_map(|&entity| chunks.get(entity)).collect(),
        joints: graph.joints.iter().filter_map(|&entity| joints.get(entity)).collect(),
        graph: &graph,
        uv_size: scene.export.uv_size.unwrap_or((high - low).max_element()),
    };
    match &*to.extension() {
        "obj" => obj::write(&model, to),
        _ => to.write(|out| glb::write(&model, &resource::<Recording>(resources), out)),
    }
}
