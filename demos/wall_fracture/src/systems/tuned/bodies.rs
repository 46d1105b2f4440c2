//! Keeps one rapier body for each island.
//!
//! Every body uses the rest frame as its own, so a chunk's collider has the same place in whichever
//! body holds it, and a new body simply starts with its parent's pose.

use common::ecs::{EventReader, Query, Res, ResMut};
use rapier3d::prelude::{Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::contacts::Contacts;
use super::loads::GaveWay;
use crate::components::{Chunk, Collider};
use crate::graph::{Island, IslandSplit, Islands, JointGraph};
use crate::physics::Physics;

type Chunks<'w, 'q> = Query<'w, (&'q Chunk, &'q Collider)>;

pub(crate) fn add_island_bodies(
    (graph, islands): (Res<JointGraph>, Res<Islands>),
    mut chunks: Chunks,
    mut physics: ResMut<Physics>,
) {
    for island in &islands.list {
        add_body(island, Pose::IDENTITY, &graph, &mut chunks, &mut physics);
    }
}

fn add_body(
    island: &Island,
    pose: Pose,
    graph: &JointGraph,
    chunks: &mut Chunks,
    physics: &mut Physics,
) -> RigidBodyHandle {
    let kind = if island.anchored { RigidBodyType::Fixed } else { RigidBodyType::Dynamic };
    let body = physics.insert_body(RigidBodyBuilder::new(kind).pose(pose));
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
    body
}

pub(crate) fn split_bodies(
    mut splits: EventReader<IslandSplit>,
    mut gave_way: EventReader<GaveWay>,
    (graph, islands): (Res<JointGraph>, Res<Islands>),
    mut chunks: Chunks,
    mut contacts: ResMut<Contacts>,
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

    for family in splits.chunk_by(|a, b| a.parent == b.parent) {
        let first = graph.chunks[islands.list[family[0].parent].chunks[0]];
        let Some(parent) = chunks.get(first).and_then(|(_, at)| physics.colliders[at.0].parent())
        else {
            continue;
        };
        let whole = &physics.bodies[parent];
        let (pose, centre, linear, angular) = (
            *whole.position(),
            *whole.position() * whole.local_center_of_mass(),
            whole.linvel(),
            whole.angvel(),
        );
        let add = |split: &&IslandSplit| {
            add_body(&islands.list[split.child], pose, &graph, &mut chunks, physics)
        };
        let parts: Vec<RigidBodyHandle> = family.iter().map(add).collect();
        physics.bodies[parent].recompute_mass_properties_from_colliders(&physics.colliders);
        // Each part moves on as it did within the whole, which keeps momentum and energy.
        for part in parts.into_iter().chain([parent]) {
            let part = &mut physics.bodies[part];
            part.set_linvel(linear + angular.cross(part.center_of_mass() - centre), true);
            part.set_angvel(angular, true);
        }
    }
}
