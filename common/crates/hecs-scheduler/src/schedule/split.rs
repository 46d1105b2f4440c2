//! Cuts a sorted stage into phases wherever all threads must join: at barriers, and on both sides
//! of a system that runs alone.

use super::order::{Node, SortedNode};
use super::phase::Phase;

pub(super) fn into_phases(stage: Vec<SortedNode>) -> Vec<Phase> {
    let mut splitter = Splitter::default();
    for sorted in stage {
        match &sorted.node {
            Node::Barrier => splitter.barrier(),
            Node::System(system) if system.is_exclusive() => {
                splitter.barrier();
                splitter.open_phase.push(sorted);
                splitter.barrier();
            }
            Node::System(system) if system.on_main_thread => {
                splitter.join();
                splitter.open_phase.push(sorted);
                splitter.join();
            }
            Node::System(_) | Node::Milestone(_) => splitter.open_phase.push(sorted),
        }
    }
    splitter.barrier();
    splitter.phases
}

#[derive(Default)]
struct Splitter {
    phases: Vec<Phase>,
    open_phase: Vec<SortedNode>,
    /// The first phase since the last barrier.
    unapplied: usize,
}

impl Splitter {
    /// Ends the open phase. One of milestones alone would order nothing, so it is dropped.
    fn join(&mut self) {
        let nodes = std::mem::take(&mut self.open_phase);
        if nodes.iter().any(|sorted| sorted.node.system().is_some()) {
            self.phases.push(Phase::new(nodes.into_iter().collect()));
        }
    }

    /// A join at which commands are applied.
    fn barrier(&mut self) {
        self.join();
        let has_work = self.phases[self.unapplied..].iter().any(Phase::works_at_barrier);
        if let Some(last) = self.phases[self.unapplied..].last_mut() {
            (last.ends_in_barrier, last.applies_commands) = (true, has_work);
        }
        self.unapplied = self.phases.len();
    }
}
