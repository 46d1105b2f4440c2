//! A stage as a plain graph, for drawing.

use super::id::Id;
use super::run::Schedule;
use super::stage::Stage;

/// A system, or a point at which all before it must have finished.
#[doc(hidden)]
pub struct Node {
    pub name: String,
    pub is_system: bool,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// Earlier nodes that it waits for.
    pub after: Vec<usize>,
}

impl Schedule {
    #[doc(hidden)]
    pub fn chart(&self, stage: Stage) -> Vec<Node> {
        let phases = self.stages.phases_of(&stage);
        let mut nodes = Vec::new();
        let mut last_join = None;
        for (number, phase) in phases.iter().enumerate() {
            let first = nodes.len();
            for description in phase.descriptions.values() {
                nodes.push(Node {
                    name: description.name.to_string(),
                    is_system: !description.is_milestone,
                    reads: description.reads(),
                    writes: description.writes(),
                    after: Vec::from_iter(last_join),
                });
            }
            for edge in &phase.edges {
                nodes[first + edge.to.index()].after.push(first + edge.from.index());
            }
            if number + 1 < phases.len() {
                let join = nodes.len();
                nodes.push(Node {
                    name: phase.join_name().to_owned(),
                    is_system: false,
                    reads: Vec::new(),
                    writes: Vec::new(),
                    after: (first..join).collect(),
                });
                last_join = Some(join);
            }
        }
        nodes
    }
}
