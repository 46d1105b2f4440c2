//! The system that loads every island's frame, and writes the results to the joint entities.

use common::ecs::{EventReader, EventWriter, Query, Res, ResMut};
use rayon::prelude::*;

use super::contacts::{Contacts, Touch};
use super::frame::{Frame, Loads};
use super::solver::Spatial;
use crate::components::{Chunk, Joint, JointBroke, JointState};
use crate::graph::{Islands, JointGraph};
use crate::scene::Scene;

/// Each island's chunks and joints, packed for the solver.
#[derive(Default)]
pub(crate) struct Frames {
    /// By island. `None` until it is needed, after the island has been damaged.
    frames: Vec<Option<Frame>>,
    /// By chunk: its index in its frame.
    nodes: Vec<usize>,
    /// By chunk: its last steady movement, from which a rebuilt frame starts.
    movements: Vec<Spatial>,
}

impl Frames {
    fn discard(&mut self, island: usize) {
        let Some(frame) = self.frames.get_mut(island).and_then(Option::take) else { return };
        for (node, movement) in frame.nodes.iter().zip(frame.movements) {
            self.movements[node.number] = movement;
        }
    }
}

/// An event: a blow from `pile` broke joints of `island`, which bore only `share` of it.
pub(crate) struct GaveWay {
    pub(super) island: usize,
    pub(super) pile: usize,
    pub(super) share: f64,
}

pub(crate) fn load_joints(
    scene: Res<Scene>,
    (graph, islands, contacts): (Res<JointGraph>, Res<Islands>, Res<Contacts>),
    mut frames: ResMut<Frames>,
    mut chunks: Query<&Chunk>,
    mut joints: Query<(&Joint, &mut JointState)>,
    mut breaks: EventWriter<JointBroke>,
    mut gave_way: EventWriter<GaveWay>,
) {
    let is_start_up = frames.frames.is_empty();
    frames.frames.resize_with(islands.list.len(), || None);
    frames.nodes.resize(graph.chunks.len(), 0);
    frames.movements.resize(graph.chunks.len(), Spatial::default());
    for island in 0..islands.list.len() {
        if frames.frames[island].is_none() {
            frames.frames[island] =
                Some(build(island, &islands, &graph, &mut frames, &mut chunks, &mut joints));
        }
    }

    let mut touches: Vec<&Touch> = contacts.touches.iter().flatten().collect();
    touches.sort_by_key(|touch| islands.island_of[touch.chunk]);
    let touches_of = |island: usize| {
        let start = touches.partition_point(|touch| islands.island_of[touch.chunk] < island);
        let count =
            touches[start..].partition_point(|touch| islands.island_of[touch.chunk] == island);
        &touches[start..start + count]
    };
    let Frames { frames, nodes, .. } = &mut *frames;
    let due = frames.iter_mut().flatten().enumerate();
    let due = due.filter(|(_, frame)| {
        frame.nodes.len() > 1 && (contacts.touches.is_some() || !frame.is_solved())
    });
    let outcomes: Vec<_> = (due.collect::<Vec<_>>().into_par_iter())
        .map(|(island, frame)| match is_start_up {
            true => (island, frame.take_up_weight()),
            false => (island, frame.bear(loads(touches_of(island), frame, nodes), &scene.material)),
        })
        .collect();

    for (island, outcome) in outcomes {
        for (joint, force) in outcome.forces {
            if let Some((_, state)) =
                joints.get(graph.joints[joint]).filter(|(_, state)| !state.broken)
            {
                state.force = force;
            }
        }
        for joint in outcome.broken {
            breaks.send_all(
                joints.get(graph.joints[joint]).and_then(|(_, state)| state.sever(joint)),
            );
        }
        if let Some(share) = outcome.share_borne {
            let piles = touches_of(island).iter().filter_map(|touch| touch.blow);
            gave_way.send_all(piles.map(|blow| GaveWay { island, pile: blow.pile, share }));
        }
    }
}

fn build(
    island: usize,
    islands: &Islands,
    graph: &JointGraph,
    frames: &mut Frames,
    chunks: &mut Query<&Chunk>,
    joints: &mut Query<(&Joint, &mut JointState)>,
) -> Frame {
    let island = &islands.list[island];
    let nodes: Vec<Chunk> = island
        .chunks
        .iter()
        .filter_map(|&chunk| chunks.get(graph.chunks[chunk]).copied())
        .collect();
    nodes.iter().enumerate().for_each(|(index, node)| frames.nodes[node.number] = index);
    let mut holding = Vec::new();
    for node in &nodes {
        for link in graph.links[node.number].iter().filter(|link| link.other_chunk > node.number) {
            if let Some((joint, _)) =
                joints.get(graph.joints[link.joint]).filter(|(_, state)| !state.broken)
            {
                holding.push((*joint, joint.chunks.map(|chunk| frames.nodes[chunk])));
            }
        }
    }
    // A free island's old movements are from another life, and no use as a first guess.
    let guess = |node: &Chunk| {
        if island.anchored { frames.movements[node.number] } else { Spatial::default() }
    };
    let movements = nodes.iter().map(guess).collect();
    Frame::new(nodes, holding, movements)
}

fn loads(touches: &[&Touch], frame: &Frame, node_of: &[usize]) -> Loads {
    let none = || vec![Spatial::default(); frame.nodes.len()];
    let mut loads = Loads { steady: none(), blow: None };
    let mut hardest = 0.0;
    for touch in touches {
        let node = node_of[touch.chunk];
        loads.steady[node] += touch.steady;
        if let Some(blow) = touch.blow {
            let (impulses, duration) = loads.blow.get_or_insert_with(|| (none(), blow.duration));
            impulses[node] += blow.impulse;
            // All blows of a step are solved together, in the time of the hardest.
            if blow.impulse.linear.length() > hardest {
                (hardest, *duration) = (blow.impulse.linear.length(), blow.duration);
            }
        }
    }
    loads
}

/// Makes the next step rebuild the frames that breaks have outdated.
pub(crate) fn discard_damaged_frames(
    mut breaks: EventReader<JointBroke>,
    (graph, islands): (Res<JointGraph>, Res<Islands>),
    mut joints: Query<&Joint>,
    mut frames: ResMut<Frames>,
) {
    for broke in breaks.read() {
        if let Some(joint) = joints.get(graph.joints[broke.joint]) {
            frames.discard(islands.island_of[joint.chunks[0]]);
        }
    }
}
