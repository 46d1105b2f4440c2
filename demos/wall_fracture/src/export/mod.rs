//! The chunks as files for other programs.

mod animation;
mod colliders;
mod glb;
mod glb_builder;
mod model;
mod obj;
mod recording;

use common::app::{Error, Export, MeshLoader, Progress};
use common::ecs::{Res, Resources};
use common::scene::Invalid;
use hecs::World;
use voronoi_fracture::Piece;

use crate::components::{Chunk, Joint};
use crate::graph::JointGraph;
use crate::inside::InsideTexture;
use crate::lineage::Lineage;
use crate::scene::Scene;
use crate::subject::Subject;
use model::{Model, materials};
pub(crate) use recording::{Recording, record_balls, record_breaks, record_poses};

/// Finds out before the cut that the export cannot be written.
pub(crate) fn check_paths(
    (scene, subject, loader): (Res<Scene>, Res<Subject>, Res<MeshLoader>),
    (inside, export): (Res<InsideTexture>, Option<Res<Export>>),
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let Some(export) = export.filter(|export| export.extension() == "obj") else { return Ok(()) };
    check_fits_an_obj(&scene)?;
    let (materials, _) = materials(&subject, &scene, &inside);
    Ok(obj::Companions::new(&export, &materials, loader.companions()).map(drop)?)
}

fn check_fits_an_obj(scene: &Scene) -> Result<(), Invalid> {
    let only_in_glb = [
        ("export.animation", scene.export.animation),
        ("export.colliders", scene.export.colliders.is_some()),
    ];
    match only_in_glb.into_iter().find(|&(_, is_set)| is_set) {
        Some((field, _)) => Err(Invalid::new(field, "an OBJ cannot hold one; export a .glb")),
        None => Ok(()),
    }
}

pub(crate) fn write(world: &World, resources: &Resources, to: &Export) -> Result<(), Error> {
    use crate::report::resource;

    let (scene, subject, graph) = (
        resource::<Scene>(resources),
        resource::<Subject>(resources),
        resource::<JointGraph>(resources),
    );
    // The panel exports from a run that began with no export, and so with no check.
    if to.extension() == "obj" {
        check_fits_an_obj(&scene)?;
    }
    let (chunks, joints) = (world.view::<(&Chunk, &Piece)>(), world.view::<&Joint>());
    let chunks = graph.chunks.iter().filter_map(|&entity| chunks.get(entity)).collect();
    let joints = graph.joints.iter().filter_map(|&entity| joints.get(entity)).collect();
    let lineage = resource::<Lineage>(resources);
    let model =
        Model::new((&scene, &subject, &lineage), (chunks, joints), &resource(resources), to)?;
    let progress = resource::<Progress>(resources);
    match &*to.extension() {
        "obj" => obj::write(&model, to, resource::<MeshLoader>(resources).companions(), &progress),
        _ => to.write(|out| glb::write(&model, &resource::<Recording>(resources), out)),
    }?;
    let ([before, after], count) = (model.triangles.get(), model.chunks.len());
    progress.note(format!(
        "exported {count} chunks: {before} triangles, and {after} after merging coplanar ones"
    ));
    Ok(())
}
