//! From sites to chunk and joint entities.

use std::time::{Duration, Instant};

use common::app::Progress;
use common::ecs::{Commands, Res, ResMut};
use common::scene::Invalid;

use crate::components::{Chunk, Collider, Joint, JointState, Placement};
use crate::cutter::{Bond, Fracture, Piece, cut_with_progress};
use crate::physics::{Physics, chunk_colliders};
use crate::scene::{Scene, Sites};
use crate::subject::Subject;

/// How long it took to get from sites to chunks and joints.
pub(crate) struct FractureTime(pub(crate) Duration);

pub(crate) fn cut_subject(
    (scene, subject, progress): (Res<Scene>, Res<Subject>, Res<Progress>),
    mut physics: ResMut<Physics>,
    mut commands: Commands,
) -> Result<(), Invalid> {
    progress.begin("placing the sites", 0);
    let layout = moved(&scene.sites, &subject).lay_out(&subject.solid, scene.seed);
    let layout = layout.map_err(|fault| fault.inside("sites"))?;
    let start = Instant::now();
    let Fracture { pieces, bonds } = cut_with_progress(&subject.solid, &layout, &progress);
    commands.insert_resource(FractureTime(start.elapsed()));
    if pieces.is_empty() {
        return Err(Invalid::new("sites", "they leave no chunk thick enough to keep"));
    }

    let chunk = |(number, piece): (usize, &Piece)| Chunk {
        number,
        site: subject.origin + layout.sites[piece.site],
        volume: piece.volume,
        mass: piece.volume * scene.material.density,
        centre: piece.centre,
        inertia: piece.inertia * scene.material.density,
        anchor: scene.anchors.iter().any(|&side| piece.touches(side, &subject.solid)),
    };
    let chunks: Vec<Chunk> = pieces.iter().enumerate().map(chunk).collect();

    // Colliders start with no body. The kernel gives them theirs.
    let colliders = chunk_colliders(&chunks, &pieces, subject.length_unit(), &progress);
    progress.begin("finding the loads", 0);
    let handles: Vec<_> =
        colliders.into_iter().map(|new| physics.insert_collider(new, None)).collect();
    commands.spawn_batch(chunks.into_iter().zip(pieces).zip(handles).map(
        |((chunk, piece), handle)| {
            (chunk, piece, Collider(handle), Placement::at(chunk.centre.as_vec3()))
        },
    ));
    commands.spawn_batch(bonds.into_iter().enumerate().map(
        |(number, Bond { pieces, section })| {
            (Joint { number, chunks: pieces, section }, JointState::default())
        },
    ));
    Ok(())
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
