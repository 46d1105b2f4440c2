//! The chunks as files for other programs.

mod glb;
mod obj;
mod recording;

use common::app::{Error, Export, MeshLoader};
use common::ecs::{Res, Resources};
use common::mesh_file::MeshMaterial;
use common::scene::Invalid;
use glam::{DVec3, Vec3};
use hecs::World;
use rayon::prelude::*;

use crate::components::{Chunk, Joint};
use crate::cutter::{Finish, Piece, Surface};
use crate::graph::JointGraph;
use crate::scene::Scene;
use crate::subject::Subject;
use crate::view::colours;
pub(crate) use recording::{Recording, record_poses};

/// Chunks whose surfaces are worked out together, on all threads, before they are written.
const CHUNKS_AT_ONCE: usize = 1024;

/// What both formats write.
struct Model<'a> {
    subject: &'a Subject,
    /// For each object: its mesh's own, then one for an outside that has none, and last the inside.
    materials: Vec<MeshMaterial>,
    /// By object.
    material_ends: Vec<usize>,
    chunks: Vec<(&'a Chunk, &'a Piece)>,
    joints: Vec<&'a Joint>,
    graph: &'a JointGraph,
    uv_size: f64,
}

impl Model<'_> {
    fn material(&self, chunk: &Chunk, finish: Finish) -> usize {
        let end = self.material_ends[chunk.object];
        match finish {
            Finish::Outside(Some(own)) => {
                end - 2 - self.subject.solids[chunk.object].materials().len() + own
            }
            Finish::Outside(None) => end - 2,
            Finish::Cut => end - 1,
        }
    }

    fn in_scene(&self, point: DVec3) -> DVec3 {
        self.subject.origin + point
    }

    fn with_surfaces(&self) -> impl Iterator<Item = (&Chunk, &Piece, Vec<Surface>)> {
        self.chunks.chunks(CHUNKS_AT_ONCE).flat_map(|chunks| {
            let solids = &self.subject.solids;
            chunks
                .par_iter()
                .map(|&(chunk, piece)| {
                    (chunk, piece, piece.surfaces(&solids[chunk.object], self.uv_size))
                })
                .collect::<Vec<_>>()
        })
    }
}

fn chunk_name(number: usize) -> String {
    format!("chunk_{number}")
}

/// Those of all objects, and where each object's end.
fn materials(subject: &Subject, scene: &Scene) -> (Vec<MeshMaterial>, Vec<usize>) {
    let (mut materials, mut ends) = (Vec::new(), Vec::new());
    for (object, solid) in scene.all_objects().zip(&subject.solids) {
        let (outside, inside, opacity) = colours(object.look());
        let suffix = if object.number == 0 { String::new() } else { format!("_{}", object.number) };
        let plain = |(name, colour): (&str, Vec3)| {
            MeshMaterial::plain(format!("{name}{suffix}"), colour.extend(opacity))
        };
        materials.extend(
            solid
                .materials()
                .iter()
                .cloned()
                .chain([("outside", outside), ("inside", inside)].map(plain)),
        );
        ends.push(materials.len());
    }
    (materials, ends)
}

/// Finds out before the cut that the export cannot be written.
pub(crate) fn check_paths(
    (scene, subject, loader): (Res<Scene>, Res<Subject>, Res<MeshLoader>),
    export: Option<Res<Export>>,
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let Some(export) = export.filter(|export| export.extension() == "obj") else { return Ok(()) };
    if scene.export.animation {
        return Err(
            Invalid::new("export.animation", "an OBJ cannot hold one; export a .glb").into()
        );
    }
    Ok(obj::Companions::new(&export, &materials(&subject, &scene).0, loader.companions())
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
    let ([low, high], (materials, material_ends)) =
        (subject.solids[0].bounds(), materials(&subject, &scene));
    let model = Model {
        subject: &subject,
        materials,
        material_ends,
        chunks: graph.chunks.iter().filter_map(|&entity| chunks.get(entity)).collect(),
        joints: graph.joints.iter().filter_map(|&entity| joints.get(entity)).collect(),
        graph: &graph,
        uv_size: scene.export.uv_size.unwrap_or((high - low).max_element()),
    };
    match &*to.extension() {
        "obj" => obj::write(&model, to, resource::<MeshLoader>(resources).companions()),
        _ => to.write(|out| glb::write(&model, &resource::<Recording>(resources), out)),
    }
}
