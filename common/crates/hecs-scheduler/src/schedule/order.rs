//! Sorts the systems of a stage by their `before`, `after` and barriers: a topological sort by
//! Kahn's algorithm, with ties broken by the order of declaration.
//!
//! A label with several members gets a *milestone* at each end: a node that does nothing and stands
//! for all of them. Ordering two groups of a thousand systems then takes two thousand edges, not a
//! million.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::id::{Id, IdVec, NodeId, Position};
use super::prepared::PreparedSystem;
use crate::error::BuildError;
use crate::label::Label;

/// What the user adds to a stage.
pub(super) enum Entry<S> {
    System(Box<S>),
    Barrier,
}

impl<S> Entry<S> {
    pub(super) fn system(&self) -> Option<&S> {
        match self {
            Self::System(system) => Some(system),
            Self::Barrier => None,
        }
    }
}

pub(super) enum Node {
    System(Box<PreparedSystem>),
    Barrier,
    Milestone(String),
}

impl Node {
    pub(super) fn system(&self) -> Option<&PreparedSystem> {
        match self {
            Self::System(system) => Some(system),
            Self::Barrier | Self::Milestone(_) => None,
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::System(system) => &system.name,
            Self::Barrier => "a barrier",
            Self::Milestone(name) => name,
        }
    }
}

pub(super) struct SortedNode {
    pub(super) node: Node,
    pub(super) position: Position,
    /// The nodes that it was told to follow. Conflicts add more later.
    pub(super) predecessors: Vec<Position>,
}

/// In each stage that has both groups, all of `first` runs before any of `second`.
pub(super) struct GroupOrder {
    pub(super) first: Label,
    pub(super) second: Label,
}

/// For each node, those that it must follow.
type Predecessors = IdVec<NodeId, Vec<NodeId>>;

pub(super) fn sort(
    entries: IdVec<NodeId, Entry<PreparedSystem>>,
    group_orders: &[GroupOrder],
) -> Result<Vec<SortedNode>, BuildError> {
    let mut constraints = Constraints::new(&entries);
    for (id, entry) in entries.iter() {
        if let Entry::System(system) = entry {
            constraints.add_system(id, system)?;
        }
    }
    for order in group_orders {
        constraints.add_group_order(order);
    }
    let Constraints { predecessors, milestone_names, .. } = constraints;

    let mut nodes = IdVec::new();
    for entry in entries.into_values() {
        nodes.push(match entry {
            Entry::System(system) => Node::System(system),
            Entry::Barrier => Node::Barrier,
        });
    }
    for name in milestone_names {
        nodes.push(Node::Milestone(name));
    }
    let positions = topological_positions(&nodes, &predecessors)?;

    let mut sorted = Vec::new();
    for (id, node) in nodes.ids().zip(nodes.into_values()) {
        let predecessors = predecessors[id].iter().map(|&earlier| positions[earlier]).collect();
        sorted.push(SortedNode { node, position: positions[id], predecessors });
    }
    sorted.sort_by_key(|node| node.position);
    Ok(sorted)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Start,
    End,
}

/// The order that the user asked for, as a graph.
struct Constraints<'a> {
    predecessors: Predecessors,
    /// The systems that each label names.
    members: HashMap<&'a Label, Vec<NodeId>>,
    milestones: HashMap<(&'a Label, Side), NodeId>,
    milestone_names: Vec<String>,
}

impl<'a> Constraints<'a> {
    /// Starts with what the barriers ask for.
    fn new(entries: &'a IdVec<NodeId, Entry<PreparedSystem>>) -> Self {
        let mut members = HashMap::<&Label, Vec<NodeId>>::new();
        let mut predecessors = Predecessors::filled(Vec::new(), entries.len());
        let mut last_barrier = None;
        let mut since_barrier = Vec::new();
        for (id, entry) in entries.iter() {
            predecessors[id].extend(last_barrier);
            match entry {
                Entry::System(system) => {
                    since_barrier.push(id);
                    for label in &system.labels {
                        members.entry(label).or_default().push(id);
                    }
                }
                Entry::Barrier => {
                    predecessors[id].append(&mut since_barrier);
                    last_barrier = Some(id);
                }
            }
        }
        Self { predecessors, members, milestones: HashMap::new(), milestone_names: Vec::new() }
    }

    fn add_system(&mut self, id: NodeId, system: &'a PreparedSystem) -> Result<(), BuildError> {
        let unknown = |label: &Label| BuildError::UnknownLabel {
            user: format!("system `{}`", system.name),
            label: label.to_string(),
        };
        for label in &system.after {
            let end = self.node_at(Side::End, label).ok_or_else(|| unknown(label))?;
            self.predecessors[id].push(end);
        }
        for label in &system.before {
            let start = self.node_at(Side::Start, label).ok_or_else(|| unknown(label))?;
            self.predecessors[start].push(id);
        }
        Ok(())
    }

    fn add_group_order(&mut self, order: &'a GroupOrder) {
        // Asked first, so that a stage with only the second group gets no idle milestone.
        if self.members.contains_key(&order.first)
            && let Some(start) = self.node_at(Side::Start, &order.second)
            && let Some(end) = self.node_at(Side::End, &order.first)
        {
            self.predecessors[start].push(end);
        }
    }

    /// The node that stands for one side of `label`, if this stage has such a label.
    fn node_at(&mut self, side: Side, label: &'a Label) -> Option<NodeId> {
        let members = self.members.get(label)?;
        if let [only] = members[..] {
            return Some(only);
        }
        if let Some(&milestone) = self.milestones.get(&(label, side)) {
            return Some(milestone);
        }
        let milestone = self.predecessors.push(Vec::new());
        self.milestones.insert((label, side), milestone);
        match side {
            Side::Start => {
                self.milestone_names.push(format!("the start of {label}"));
                for &member in members {
                    self.predecessors[member].push(milestone);
                }
            }
            Side::End => {
                self.milestone_names.push(format!("the end of {label}"));
                self.predecessors[milestone].extend(members);
            }
        }
        Some(milestone)
    }
}

/// Of the nodes that are ready, milestones go first, so that they delay nothing, and then the one
/// declared earliest.
fn topological_positions(
    nodes: &IdVec<NodeId, Node>,
    predecessors: &Predecessors,
) -> Result<IdVec<NodeId, Position>, BuildError> {
    let priority = |id: NodeId| (matches!(nodes[id], Node::Milestone(_)), Reverse(id));
    let mut successors = IdVec::filled(Vec::new(), nodes.len());
    let mut waiting_for = IdVec::filled(0, nodes.len());
    let mut ready = BinaryHeap::new();
    for id in nodes.ids() {
        for &predecessor in &predecessors[id] {
            successors[predecessor].push(id);
        }
        waiting_for[id] = predecessors[id].len();
        if waiting_for[id] == 0 {
            ready.push(priority(id));
        }
    }

    let mut positions = IdVec::filled(Position::new(0), nodes.len());
    let mut placed = 0;
    while let Some((_, Reverse(id))) = ready.pop() {
        positions[id] = Position::new(placed);
        placed += 1;
        for &successor in &successors[id] {
            waiting_for[successor] -= 1;
            if waiting_for[successor] == 0 {
                ready.push(priority(successor));
            }
        }
    }

    let is_stuck = |id: NodeId| waiting_for[id] > 0;
    let Some(stuck) = nodes.ids().find(|&id| is_stuck(id)) else { return Ok(positions) };
    let cycle = find_cycle(stuck, predecessors, is_stuck);
    Err(BuildError::Cycle { systems: cycle.iter().map(|&id| nodes[id].name().into()).collect() })
}

/// A stuck node follows another stuck one, so walking backwards must come round.
fn find_cycle(
    mut id: NodeId,
    predecessors: &Predecessors,
    is_stuck: impl Fn(NodeId) -> bool,
) -> Vec<NodeId> {
    let mut path = Vec::new();
    let mut place_in_path = IdVec::filled(None, predecessors.len());
    loop {
        if let Some(start) = place_in_path[id] {
            path.drain(..start);
            path.reverse();
            return path;
        }
        place_in_path[id] = Some(path.len());
        path.push(id);
        let stuck = predecessors[id].iter().find(|&&earlier| is_stuck(earlier));
        id = *stuck.expect("a stuck node waits for another");
    }
}
