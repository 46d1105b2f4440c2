//! Finds out which chunks have a path to an anchor, by searching all of them.

use common::ecs::{EventReader, Query, Res, ResMut};
use hecs::Entity;

use crate::components::{Chunk, Joint, JointBroke};
use crate::graph::{Islands, JointGraph};

pub(crate) fn link_chunks(
    mut chunks: Query<(Entity, &Chunk)>,
    mut joints: Query<(Entity, &Joint)>,
    mut graph: ResMut<JointGraph>,
    mut islands: ResMut<Islands>,
) {
    // Both were just spawned in order, and so are stored in order.
    (graph.chunks, graph.anchors) =
        chunks.iter().map(|(entity, chunk)| (entity, chunk.anchor)).unzip();
    graph.links = vec![Vec::new(); graph.chunks.len()];
    joints.iter().for_each(|(entity, joint)| graph.add_joint(entity, joint.chunks));
    *islands = Islands::of(&graph);
}

/// For the reference kernel: any break starts a search of the whole graph.
pub(crate) fn search_everything(
    mut breaks: EventReader<JointBroke>,
    graph: Res<JointGraph>,
    mut islands: ResMut<Islands>,
) {
    if breaks.read().map(|broke| islands.sever(broke.joint)).count() > 0 {
        (0..islands.list.len()).for_each(|island| islands.split(island, &graph));
    }
}
