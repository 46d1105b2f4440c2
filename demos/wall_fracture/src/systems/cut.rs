//! From sites to chunk and joint entities.

use std::time::Duration;

use common::app::Progress;
use common::ecs::{Commands, Res, ResMut};
use common::scene::Invalid;
use common::time::Instant;

use crate::components::{Chunk, Collider, Joint, JointState, Placement};
use crate::cutter::{Bond, Fracture, Layout, Piece, cut_with_progress};
use crate::physics::{Physics, chunk_colliders};
use crate::scene::{Scene, Sites, check_total_sites};
use crate::subject::Subject;

/// How long it took to get from sites to chunks and joints.
pub(crate) struct FractureTime(pub(crate) Duration);

pub(crate) fn cut_subject(
    (scene, subject, progress): (Res<Scene>, Res<Subject>, Res<Progress>),
    mut physics: ResMut<Physics>,
    mut commands: Commands,
) -> Result<(), Invalid> {
    let (mut chunks_so_far, mut joints_so_far, mut time) = (0, 0, Duration::ZERO);
    let layouts = lay_out_sites(&scene, &subject, &progress)?;
    for ((object, solid), layout) in scene.all_objects().zip(&subject.solids).zip(layouts) {
        let start = Instant::now();
        let Fracture { pieces, bonds } = cut_with_progress(solid, &layout, &progress);
        time += start.elapsed();
        if pieces.is_empty() {
            return Err(
                object.blame("sites", Invalid::new("", "they leave no chunk thick enough to keep"))
            );
        }

        let (first_chunk, first_joint, number) = (chunks_so_far, joints_so_far, object.number);
        (chunks_so_far, joints_so_far) = (first_chunk + pieces.len(), first_joint + bonds.len());
        let chunk = |(piece, number): (&Piece, usize)| Chunk {
            number,
            object: object.number,
            site: subject.origin + layout.sites[piece.site],
            volume: piece.volume,
            mass: piece.volume * object.material.density,
            centre: piece.centre,
            inertia: piece.inertia * object.material.density,
            anchor: object
                .anchors
                .iter()
                .any(|&side| piece.touches(side, solid, object.shape.footing())),
        };
        let chunks: Vec<Chunk> = pieces.iter().zip(first_chunk..).map(chunk).collect();

        // Colliders start with no body. The kernel gives them theirs.
        let colliders = chunk_colliders(&chunks, &pieces, subject.length_unit(), &progress);
        let handles: Vec<_> =
            colliders.into_iter().map(|new| physics.insert_collider(new, None)).collect();
        commands.spawn_batch(chunks.into_iter().zip(pieces).zip(handles).map(
            |((chunk, piece), handle)| {
                (chunk, piece, Collider(handle), Placement::at(chunk.centre.as_vec3()))
            },
        ));
        commands.spawn_batch(bonds.into_iter().enumerate().map(
            move |(index, Bond { pieces, section })| {
                let chunks = pieces.map(|piece| first_chunk + piece);
                (
                    Joint { number: first_joint + index, object: number, chunks, section },
                    JointState::default(),
                )
            },
        ));
    }
    progress.begin("finding the loads", 0);
    commands.insert_resource(FractureTime(time));
    Ok(())
}

/// All of them before any cut, so that too many are refused early.
fn lay_out_sites(
    scene: &Scene,
    subject: &Subject,
    progress: &Progress,
) -> Result<Vec<Layout>, Invalid> {
    progress.begin("placing the sites", 0);
    let (mut layouts, mut total) = (Vec::new(), 0);
    for (object, solid) in scene.all_objects().zip(&subject.solids) {
        let seed = scene.seed.wrapping_add(object.number as u64);
        let layout = moved(object.sites, subject).lay_out(solid, seed);
        let layout = layout.map_err(|fault| object.blame("sites", fault))?;
        total += layout.sites.len() as u64;
        check_total_sites(total)?;
        layouts.push(layout);
    }
    Ok(layouts)
}

/// The pattern, with its places in the simulation's coordinates.
fn moved(sites: &Sites, subject: &Subject) -> Sites {
    let mut sites = sites.clone();
    let places = match &mut sites {
        Sites::Points(points) => &mut points[..],
        Sites::Cluster { centre, .. } | Sites::Radial { centre, .. } => centre.as_mut_slice(),
        _ => &mut [],
    };
    places.iter_mut().for_each(|place| *place -= subject.origin);
    sites
}
