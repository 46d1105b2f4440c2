//! Finds out, after a break, which chunks still have a path to an anchor.

use common::ecs::{EventReader, EventWriter, Query, Res, ResMut};
use hecs::Entity;

use crate::components::{Chunk, Joint, JointBroke, JointState};
use crate::graph::{Island, IslandSplit, Islands, JointGraph, Link};

pub(crate) fn link_chunks(
    mut chunks: Query<(Entity, &Chunk)>,
    mut joints: Query<(Entity, &Joint)>,
    mut graph: ResMut<JointGraph>,
    mut islands: ResMut<Islands>,
) {
    // Both were just spawned in one batch, so they are stored in order.
    (graph.chunks, graph.anchors) =
        chunks.iter().map(|(entity, chunk)| (entity, chunk.anchor)).unzip();
    let count = graph.chunks.len();
    graph.links.resize(count, Vec::new());
    for (entity, &Joint { number: joint, chunks: [a, b], .. }) in joints.iter() {
        graph.joints.push(entity);
        graph.links[a].push(Link { joint, other_chunk: b });
        graph.links[b].push(Link { joint, other_chunk: a });
    }
    let whole = Island { chunks: (0..count).collect(), anchored: false };
    *islands = Islands { list: vec![whole], island_of: vec![0; count] };
    islands.split(0, &graph, |_| true);
}

/// For the reference kernel: any break starts a search of the whole graph.
pub(crate) fn search_everything(
    mut breaks: EventReader<JointBroke>,
    graph: Res<JointGraph>,
    mut states: Query<&JointState>,
    mut islands: ResMut<Islands>,
) {
    if breaks.read().len() > 0 {
        for island in 0..islands.list.len() {
            islands.split(island, &graph, holds(&graph, &mut states));
        }
    }
}

/// For the tuned kernel: only an island with a new break is searched.
pub(crate) fn search_broken_islands(
    mut breaks: EventReader<JointBroke>,
    graph: Res<JointGraph>,
    mut joints: Query<&Joint>,
    mut states: Query<&JointState>,
    mut islands: ResMut<Islands>,
    mut splits: EventWriter<IslandSplit>,
) {
    let island_of = |broke: &JointBroke| {
        Some(islands.island_of[joints.get(graph.joints[broke.joint])?.chunks[0]])
    };
    let mut damaged: Vec<usize> = breaks.read().filter_map(island_of).collect();
    damaged.sort_unstable();
    damaged.dedup();
    for island in damaged {
        splits.send_all(islands.split(island, &graph, holds(&graph, &mut states)));
    }
}

fn holds(graph: &JointGraph, states: &mut Query<&JointState>) -> impl FnMut(usize) -> bool {
    |joint| states.get(graph.joints[joint]).is_some_and(|state| !state.broken)
}
