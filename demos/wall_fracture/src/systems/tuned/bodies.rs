//! Keeps one rapier body for each free island. Anchored chunks have none, and so are fixed: taking
//! one from a body would make rapier look at all the rest again.
//!
//! Every body uses the rest frame as its own, so a chunk's collider has the same place in whichever
//! body holds it, and a new body simply starts with its parent's pose.

use common::ecs::{EventReader, Query, Res, ResMut};
use rapier3d::prelude::{Pose, RigidBodyBuilder, RigidBodyHandle};

use super::contacts::Contacts;
use super::loads::GaveWay;
use crate::components::{Chunk, Collider};
use crate::graph::{Island, IslandSplit, Islands, JointGraph};
use crate::physics::Physics;

type Chunks<'w, 'q> = Query<'w, (&'q Chunk, &'q Collider)>;

/// By island.
#[derive(Default)]
pub(crate) struct IslandBodies(Vec<Option<RigidBodyHandle>>);

pub(crate) fn add_island_bodies(
    (graph, islands): (Res<JointGraph>, Res<Islands>),
    mut chunks: Chunks,
    mut bodies: ResMut<IslandBodies>,
    mut physics: ResMut<Physics>,
) {
    for island in &islands.list {
        bodies.0.push(add_body(island, Pose::IDENTITY, &graph, &mut chunks, &mut physics));
    }
}

fn add_body(
    island: &Island,
    pose: Pose,
    graph: &JointGraph,
    chunks: &mut Chunks,
    physics: &mut Physics,
) -> Option<RigidBodyHandle> {
    let body =
        (!island.anchored).then(|| physics.insert_body(RigidBodyBuilder::dynamic().pose(pose)))?;
    for &number in &island.chunks {
        if let Some((chunk, collider)) = chunks.get(graph.chunks[number]) {
            physics.colliders.set_parent(collider.0, Some(body), &mut physics.bodies);
            let collider = &mut physics.colliders[collider.0];
            let place = Pose::from_translation(chunk.centre.as_vec3());
            collider.set_position_wrt_parent(place);
            collider.set_position(pose * place);
        }
    }
    physics.bodies[body].recompute_mass_properties_from_colliders(&physics.colliders);
    Some(body)
}

pub(crate) fn split_bodies(
    mut splits: EventReader<IslandSplit>,
    mut gave_way: EventReader<GaveWay>,
    (graph, islands): (Res<JointGraph>, Res<Islands>),
    mut chunks: Chunks,
    (mut contacts, mut bodies): (ResMut<Contacts>, ResMut<IslandBodies>),
    mut physics: ResMut<Physics>,
) {
    let physics = &mut *physics;
    let splits: Vec<&IslandSplit> = splits.read().collect();

    // An island that only cracked has borne the whole blow after all.
    let lost_a_piece = |blow: &&GaveWay| splits.iter().any(|split| split.parent == blow.island);
    let mut undone: Vec<&GaveWay> = gave_way.read().filter(lost_a_piece).collect();
    undone.sort_by(|a, b| a.pile.cmp(&b.pile).then(a.share.total_cmp(&b.share)));
    undone.dedup_by_key(|blow| blow.pile);
    for blow in undone {
        contacts.scale_impulses(blow.pile, blow.share as f32, &mut physics.bodies);
    }

    bodies.0.resize(islands.list.len(), None);
    for family in splits.chunk_by(|a, b| a.parent == b.parent) {
        let parent = family[0].parent;
        let whole = bodies.0[parent].map(|body| &physics.bodies[body]);
        let motion = whole.map(|whole| {
            (*whole.position() * whole.local_center_of_mass(), whole.linvel(), whole.angvel())
        });
        let (pose, (centre, linear, angular)) =
            (whole.map_or(Pose::IDENTITY, |whole| *whole.position()), motion.unwrap_or_default());
        // The parent needs a body too, if its anchors have all left it.
        for island in family.iter().map(|split| split.child).chain([parent]) {
            let body = bodies.0[island]
                .or_else(|| add_body(&islands.list[island], pose, &graph, &mut chunks, physics));
            bodies.0[island] = body;
            // Each part moves on as it did within the whole, which keeps momentum and energy.
            let Some(part) = body.map(|body| &mut physics.bodies[body]) else { continue };
            part.recompute_mass_properties_from_colliders(&physics.colliders);
            part.set_linvel(linear + angular.cross(part.center_of_mass() - centre), true);
            part.set_angvel(angular, true);
        }
    }
}
