//! From sites to chunk and joint entities, and a destructible for each object, or for each set of glued ones.

use std::time::Duration;

use common::app::{Export, Progress, check_room};
use common::ecs::{Commands, Res, ResMut, SystemError};
use common::scene::Invalid;
use common::time::Instant;
use rapier3d::prelude::{Collider as RapierCollider, ColliderHandle};
use structural_destruction::rapier::assembly_colliders;
use structural_destruction::{BondId, Destructible, PieceId};
use voronoi_fracture::{CutOptions, Fracture, Layout};

use super::assembly::{Assembly, groups};
use super::entities::Source;
use super::numbering::Numbering;
use super::standing::take_up_weight;
use crate::components::{Collider, JointState, Placement};
use crate::ids::{ObjectId, SolidId};
use crate::physics::mark_as_chunk;
use crate::scene::{AnyObject, Glue, Scene, Sites, check_total_sites};
use crate::subject::Subject;

/// About what a chunk takes at the most, with its joints, its collider and its picture.
const CHUNK_BYTES: u64 = 12_000;

/// How long it took to get from sites to chunks and joints.
pub(crate) struct FractureTime(pub(crate) Duration);

/// By solid, until the kernel has put them into the world.
#[derive(Default)]
pub(crate) struct CutSolids(pub(super) Vec<CutSolid>);

pub(super) struct CutSolid {
    pub(super) destructible: Destructible,
    pub(super) colliders: Vec<RapierCollider>,
    pub(super) numbering: Numbering,
    /// By part.
    pub(super) objects: Vec<ObjectId>,
}

pub(crate) fn cut_subject(
    (mut scene, subject, progress): (ResMut<Scene>, Res<Subject>, Res<Progress>),
    export: Option<Res<Export>>,
    mut solids: ResMut<CutSolids>,
    mut commands: Commands,
) -> Result<(), SystemError> {
    let (layouts, mut time) = (lay_out_sites(&scene, &subject, &progress)?, Duration::ZERO);
    let (mut assemblies, mut first_chunk, mut first_joint) = (Vec::new(), 0, 0);
    for objects in groups(&scene, &subject) {
        let (start, mut fractures) = (Instant::now(), Vec::new());
        for &number in &objects {
            fractures.push(cut_object(number, &layouts[number], (&scene, &subject, &progress))?);
        }
        time += start.elapsed();
        let mut assembly = Assembly::new(objects, fractures, (&scene, &subject))?;
        let numbering = Numbering { first_chunk, first_joint, ..Numbering::default() };
        // The bonds are not needed after this, and their memory is.
        let bonds = std::mem::take(&mut assembly.fracture.bonds);
        let source = source(&assembly, SolidId::new(assemblies.len()), &numbering, &subject);
        let mut joints = Vec::with_capacity(bonds.len());
        for (id, bond) in BondId::all(bonds.len()).zip(bonds) {
            joints.push(source.joint(id, assembly.fracture.is_glued(&bond))?);
        }
        // A prefab that is not run bears no loads.
        if scene.export.animation || !export.as_ref().is_some_and(|export| export.is_prefab()) {
            progress.begin("finding the loads", 0);
            take_up_weight(&mut assembly, &joints, (&mut scene, &subject, &progress))?;
        }
        (first_chunk, first_joint) =
            (first_chunk + assembly.fracture.pieces.len(), first_joint + joints.len());
        commands.spawn_batch(joints.into_iter().map(|joint| (joint, JointState::default())));
        assemblies.push((assembly, numbering));
    }

    let all: Vec<_> = assemblies.iter().map(|(it, _)| (&it.fracture, &it.destructible)).collect();
    let all_colliders = assembly_colliders(&all, &progress);
    for ((assembly, numbering), mut colliders) in assemblies.into_iter().zip(all_colliders) {
        let source = source(&assembly, SolidId::new(solids.0.len()), &numbering, &subject);
        let mut chunks = Vec::with_capacity(colliders.len());
        for (id, collider) in PieceId::all(colliders.len()).zip(&mut colliders) {
            mark_as_chunk(collider, numbering.chunk(id));
            chunks.push(source.chunk(id)?);
        }
        let Assembly { objects, fracture, destructible } = assembly;
        solids.0.push(CutSolid { destructible, colliders, numbering, objects });
        // The kernel gives the chunks their colliders.
        commands.spawn_batch(chunks.into_iter().zip(fracture.pieces).map(|(chunk, piece)| {
            (
                chunk,
                piece,
                Collider(ColliderHandle::invalid()),
                Placement::at(chunk.centre.as_vec3()),
            )
        }));
    }
    commands.insert_resource(FractureTime(time));
    Ok(())
}

fn source<'a>(
    assembly: &'a Assembly,
    solid: SolidId,
    numbering: &'a Numbering,
    subject: &Subject,
) -> Source<'a> {
    let Assembly { objects, fracture, destructible } = assembly;
    Source { solid, destructible, fracture, objects, numbering, origin: subject.origin }
}

fn cut_object(
    number: ObjectId,
    layout: &Layout,
    (scene, subject, progress): (&Scene, &Subject, &Progress),
) -> Result<Fracture, SystemError> {
    let (object, solid) = (subject.object(scene, number), &subject.solids[number]);
    let mut fracture = options(object, scene.glue)?.cut(solid, layout, progress)?;
    // A part's strays may be held by other parts.
    if scene.glue.is_some_and(|glue| glue.strays) && object.parts.is_empty() {
        fracture.glue_strays(subject.anchor_test(object));
    }
    if fracture.pieces.is_empty() {
        let fault = Invalid::new("", "they leave no chunk thick enough to keep");
        return Err(object.blame("sites", fault).into());
    }
    warn_of_shortfalls(&fracture, layout, object, progress);
    Ok(fracture)
}

fn options(object: AnyObject, glue: Option<Glue>) -> Result<CutOptions, Invalid> {
    let mut options = CutOptions::default().with_min_piece(object.min_chunk)?;
    if let Some(Glue { gap, strength, .. }) = glue {
        options = options.with_glue(gap, strength)?;
    }
    Ok(if object.exact_count { options.with_exact_count() } else { options })
}

fn warn_of_shortfalls(
    fracture: &Fracture,
    layout: &Layout,
    object: AnyObject,
    progress: &Progress,
) {
    let warn = |field: &str, cause: String| {
        progress.note(format!("warning: {}", object.blame(field, Invalid::new("", cause))));
    };
    if fracture.inexact_faces > 0 {
        let count = fracture.inexact_faces;
        warn(
            "shape",
            format!(
                "it is too tangled for {count} of its cut faces to be exact; they are closed roughly"
            ),
        );
    }
    if object.exact_count && fracture.pieces.len() != layout.sites.len() {
        warn("exact_count", format!("the solid parts into only {} chunks", fracture.pieces.len()));
    }
}

/// All of them before any cut, so that too many are refused early.
fn lay_out_sites(
    scene: &Scene,
    subject: &Subject,
    progress: &Progress,
) -> Result<Vec<Layout>, Invalid> {
    progress.begin("placing the sites", 0);
    // The parts that have no sites of their own share the whole's, by volume.
    let shares_sites = |object: AnyObject| !object.parts.is_empty() && !object.has_its_own("sites");
    let mut shared_volumes = vec![0.0; 1 + scene.objects.len()];
    for object in subject.objects(scene).filter(|&it| shares_sites(it)) {
        shared_volumes[object.entry.index] += subject.solids[object.number].volume();
    }
    let (mut layouts, mut total) = (Vec::new(), 0);
    for (object, solid) in subject.objects(scene).zip(&subject.solids) {
        let seed = scene.seed.wrapping_add(object.number.index() as u64);
        let share = if shares_sites(object) {
            solid.volume() / shared_volumes[object.entry.index]
        } else {
            1.0
        };
        let layout = moved(object.sites.share(share), subject).lay_out(solid, seed);
        let layout = layout.map_err(|fault| object.blame("sites", fault))?;
        total += layout.sites.len() as u64;
        check_total_sites(total)?;
        check_room("", total * CHUNK_BYTES).map_err(|fault| object.blame("sites", fault))?;
        layouts.push(layout);
    }
    Ok(layouts)
}

/// The pattern, with its places in the simulation's coordinates.
fn moved(mut sites: Sites, subject: &Subject) -> Sites {
    let places = match &mut sites {
        Sites::Points(points) => &mut points[..],
        Sites::Cluster { centre, .. } | Sites::Radial { centre, .. } => centre.as_mut_slice(),
        _ => &mut [],
    };
    for place in places {
        *place -= subject.origin;
    }
    sites
}
