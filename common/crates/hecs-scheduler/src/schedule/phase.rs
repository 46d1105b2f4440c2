//! The executor: runs the systems between two joins, serially or across the pool.
//!
//! Both ways give the same result, so the choice is only about speed. It is made from measured
//! costs: threads can save at most the total work less the critical path, and are used when that is
//! more than it takes to wake them. In parallel, a finished task starts those that waited only for
//! it. No thread ever blocks, so idle ones are free to help with a system's own parallel loops.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hecs::World;
use rayon::prelude::*;

use super::description::Description;
use super::graph::{self, Edge};
use super::id::{Id, IdVec, TaskId};
use super::order::{Node, SortedNode};
use super::stage::Stage;
use super::task::{Sequence, Task};
use super::timing::{Sample, Span, Stopwatch, SystemTiming, TimingOptions};
use crate::error::RunError;
use crate::resources::Resources;
use crate::time::Instant;

/// What it costs to wake sleeping threads and wait for the last of them.
const WAKE_NS: f64 = 20_000.0;
/// What a system costs extra in a parallel run: a lock, counters, two clock readings, cache misses.
const TASK_OVERHEAD_NS: f64 = 200.0;
/// What it costs to time a system in a serial run and to estimate the cost again.
const STOPWATCH_NS: f64 = 50.0;
/// The share of a phase's time that may go to timing it.
const TIMING_BUDGET: f64 = 0.005;
/// Each fork within a fork takes stack, so their depth is limited.
const MAX_FORK_DEPTH: usize = 24;
/// A few rayon jobs for each thread balance the load; one for each task would cost too much when
/// there are thousands.
const JOBS_PER_THREAD: usize = 16;

/// What only the thread that runs a task touches.
struct TaskState {
    task: Task,
    /// Boxed, so that a serial run strides over less memory.
    stopwatch: Box<Stopwatch>,
    /// The successors that became ready when it finished. Kept to save the allocation.
    ready: Vec<TaskId>,
}

#[derive(Default)]
struct Dependencies {
    successors: Vec<TaskId>,
    predecessor_count: usize,
    /// Predecessors that have not finished in this run.
    unfinished: AtomicUsize,
}

/// What a run of a phase takes, going by recent timings.
#[derive(Clone, Copy)]
struct Cost {
    total_ns: f64,
    critical_path_ns: f64,
}

/// Tasks that may overlap, as far as the edges between them allow.
pub(super) struct Phase {
    pub(super) descriptions: IdVec<TaskId, Description>,
    pub(super) edges: Vec<Edge>,
    /// The tasks that wait for no other.
    pub(super) roots: Vec<TaskId>,
    pub(super) ends_in_barrier: bool,
    /// It ends in a barrier, and something since the last one may have left work for that.
    pub(super) applies_commands: bool,
    /// In a valid serial order. The locks are never contended: they only prove to the compiler
    /// that one thread runs a task at a time, and a serial run does not take them.
    tasks: IdVec<TaskId, Mutex<TaskState>>,
    dependencies: IdVec<TaskId, Dependencies>,
    work_at_barrier: Vec<TaskId>,
    /// Tasks that became ready too deep in the stack, and are to be started from its top.
    postponed: Mutex<Vec<TaskId>>,
    /// The tasks being started from the top of the stack. Kept to save the allocation.
    ready: Vec<TaskId>,
    /// When each task could start if there were threads without limit. Kept likewise.
    earliest_start_ns: IdVec<TaskId, f64>,
    cost: Option<Cost>,
    untimed_runs: u32,
    max_untimed_runs: u32,
}

impl Phase {
    pub(super) fn new(nodes: IdVec<TaskId, SortedNode>) -> Self {
        let count = nodes.len();
        let edges = graph::edges(&nodes);
        let mut dependencies: IdVec<_, _> = nodes.ids().map(|_| Dependencies::default()).collect();
        for edge in &edges {
            dependencies[edge.from].successors.push(edge.to);
            dependencies[edge.to].predecessor_count += 1;
        }
        let roots = nodes.ids().filter(|&id| dependencies[id].predecessor_count == 0).collect();

        let mut descriptions = IdVec::new();
        let mut tasks = IdVec::new();
        let mut work_at_barrier = Vec::new();
        for (id, sorted) in nodes.ids().zip(nodes.into_values()) {
            let (description, sequence) = match sorted.node {
                Node::System(system) => {
                    if system.works_at_barrier {
                        work_at_barrier.push(id);
                    }
                    (Description::of_system(&system), system.sequence)
                }
                Node::Milestone(name) => (Description::of_milestone(name), Sequence::default()),
                Node::Barrier => unreachable!("barriers lie between phases"),
            };
            descriptions.push(description);
            tasks.push(Mutex::new(TaskState {
                task: sequence.into(),
                stopwatch: Box::default(),
                ready: Vec::with_capacity(dependencies[id].successors.len()),
            }));
        }
        Self {
            descriptions,
            edges,
            roots,
            ends_in_barrier: false,
            applies_commands: false,
            tasks,
            dependencies,
            work_at_barrier,
            postponed: Mutex::new(Vec::with_capacity(count)),
            ready: Vec::with_capacity(count),
            earliest_start_ns: IdVec::filled(0.0, count),
            cost: None,
            untimed_runs: 0,
            max_untimed_runs: 0,
        }
    }

    /// The tasks that no other waits for.
    pub(super) fn leaves(&self) -> impl Iterator<Item = TaskId> {
        self.tasks.ids().filter(|&id| self.dependencies[id].successors.is_empty())
    }

    pub(super) fn works_at_barrier(&self) -> bool {
        !self.work_at_barrier.is_empty()
    }

    pub(super) fn needs_main_thread(&self) -> bool {
        self.descriptions.values().any(|description| description.on_main_thread)
    }

    /// What the point between it and the next phase is called.
    pub(super) fn join_name(&self) -> &'static str {
        if self.ends_in_barrier { "barrier" } else { "wait for all" }
    }

    #[inline]
    pub(super) fn run(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
        timing: &TimingOptions,
    ) -> Result<(), RunError> {
        let must_time = timing.every_run || timing.trace_start.is_some();
        if self.untimed_runs < self.max_untimed_runs && !must_time {
            self.untimed_runs += 1;
            return self.run_serially(world, resources, |_| ());
        }
        self.run_timed(world, resources, timing.trace_start)
    }

    #[inline(never)]
    fn run_timed(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
        trace_start: Option<Instant>,
    ) -> Result<(), RunError> {
        let sample = Sample { runs: std::mem::take(&mut self.untimed_runs) + 1, trace_start };
        if self.threads_pay() {
            self.run_in_parallel(world, resources, sample)?;
        } else {
            let mut start = Instant::now();
            self.run_serially(world, resources, |stopwatch| {
                let end = Instant::now();
                stopwatch.record(std::mem::replace(&mut start, end), end, sample);
            })?;
        }
        self.estimate_cost();
        Ok(())
    }

    fn threads_pay(&self) -> bool {
        let threads = || rayon::current_num_threads() as f64;
        let Some(Cost { total_ns, critical_path_ns }) = self.cost else {
            // Before anything is measured, threads are tried: a stage that runs once is usually
            // heavy.
            return !self.is_chain() && threads() > 1.0;
        };
        let overhead_ns = WAKE_NS + TASK_OVERHEAD_NS * self.tasks.len() as f64;
        // The first test keeps a cheap schedule from starting rayon's pool at all.
        total_ns - critical_path_ns > overhead_ns && total_ns - total_ns / threads() > overhead_ns
    }

    fn is_chain(&self) -> bool {
        self.roots.len() == 1 && self.dependencies.values().all(|task| task.successors.len() < 2)
    }

    /// Finds the critical path, and how seldom the phase must be timed to stay within the budget.
    fn estimate_cost(&mut self) {
        let mut cost = Cost { total_ns: 0.0, critical_path_ns: 0.0 };
        for id in self.tasks.ids() {
            let task_ns = unlocked(&mut self.tasks[id]).stopwatch.recent_ns;
            let finish_ns = std::mem::take(&mut self.earliest_start_ns[id]) + task_ns;
            for &successor in &self.dependencies[id].successors {
                let start_ns = &mut self.earliest_start_ns[successor];
                *start_ns = start_ns.max(finish_ns);
            }
            cost.total_ns += task_ns;
            cost.critical_path_ns = cost.critical_path_ns.max(finish_ns);
        }
        self.cost = Some(cost);
        let timing_share = STOPWATCH_NS * self.tasks.len() as f64 / cost.total_ns.max(1.0);
        let untimed_runs = (timing_share / TIMING_BUDGET).min(1.0 / TIMING_BUDGET) as u32;
        self.max_untimed_runs = if self.threads_pay() { 0 } else { untimed_runs };
    }

    #[inline]
    fn run_serially(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
        mut on_finish: impl FnMut(&mut Stopwatch),
    ) -> Result<(), RunError> {
        let mut finished = 0;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for state in self.tasks.values_mut() {
                let state = unlocked(state);
                state.task.run_exclusively(world, resources)?;
                on_finish(&mut state.stopwatch);
                finished += 1;
            }
            Ok(())
        }));
        match outcome {
            Ok(Ok(())) => Ok(()),
            failure => {
                let failed = TaskId::new(finished);
                self.run_unaffected(failed, world, resources);
                RunError::check(&self.descriptions[failed].name, failure)
            }
        }
    }

    /// In parallel, the tasks that do not wait for a failed one may already have run. So they run
    /// here too, and a failure leaves the same state either way.
    #[cold]
    fn run_unaffected(&mut self, failed: TaskId, world: &mut World, resources: &mut Resources) {
        let mut blocked = IdVec::filled(false, self.tasks.len());
        blocked[failed] = true;
        for id in self.tasks.ids().skip(failed.index()) {
            let task = &mut unlocked(&mut self.tasks[id]).task;
            let run = AssertUnwindSafe(|| task.run_exclusively(world, resources));
            let succeeded = !blocked[id] && matches!(catch_unwind(run), Ok(Ok(())));
            if !succeeded {
                for &successor in &self.dependencies[id].successors {
                    blocked[successor] = true;
                }
            }
        }
    }

    fn run_in_parallel(
        &mut self,
        world: &World,
        resources: &Resources,
        sample: Sample,
    ) -> Result<(), RunError> {
        for task in self.dependencies.values_mut() {
            *task.unfinished.get_mut() = task.predecessor_count;
        }
        let mut ready = std::mem::take(&mut self.ready);
        ready.extend(&self.roots);
        let run = ParallelRun { phase: self, world, resources, sample, failure: Mutex::new(None) };
        while !ready.is_empty() {
            run.start_all(&ready, 0);
            ready.clear();
            ready.append(&mut lock(&self.postponed));
        }
        let failure = lock(&run.failure).take();
        self.ready = ready;
        failure.map_or(Ok(()), |(_, error)| Err(error))
    }

    #[inline(never)]
    pub(super) fn apply_commands(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), RunError> {
        for &id in &self.work_at_barrier {
            let task = &mut unlocked(&mut self.tasks[id]).task;
            let outcome = catch_unwind(AssertUnwindSafe(|| task.apply_commands(world, resources)));
            RunError::check(&self.descriptions[id].name, outcome.map(Ok))?;
        }
        Ok(())
    }

    pub(super) fn for_each_task(&mut self, mut visit: impl FnMut(&Description, &mut Task)) {
        for (description, state) in self.descriptions.values().zip(self.tasks.values_mut()) {
            visit(description, &mut unlocked(state).task);
        }
    }

    pub(super) fn timings(&self) -> impl Iterator<Item = SystemTiming<'_>> {
        let systems = self.tasks.ids().filter(|&id| !self.descriptions[id].is_milestone);
        systems.map(|id| lock(&self.tasks[id]).stopwatch.timing(&self.descriptions[id].name))
    }

    pub(super) fn drain_spans(&mut self, stage: (Stage, &Arc<str>), into: &mut Vec<Span>) {
        for (id, description) in self.descriptions.iter() {
            let stopwatch = &mut unlocked(&mut self.tasks[id]).stopwatch;
            if description.is_milestone {
                stopwatch.clear_spans();
            } else {
                stopwatch.drain_spans(&description.name, stage, into);
            }
        }
    }
}

struct ParallelRun<'a> {
    phase: &'a Phase,
    world: &'a World,
    resources: &'a Resources,
    sample: Sample,
    /// The failure that comes first in schedule order, which a serial run would report too.
    failure: Mutex<Option<(TaskId, RunError)>>,
}

impl ParallelRun<'_> {
    fn start_all(&self, ready: &[TaskId], depth: usize) {
        if depth == MAX_FORK_DEPTH {
            return lock(&self.phase.postponed).extend(ready);
        }
        let tasks_per_job = ready.len().div_ceil(JOBS_PER_THREAD * rayon::current_num_threads());
        ready.par_iter().with_max_len(tasks_per_job).for_each(|&id| self.start(id, depth));
    }

    /// Runs a task, then whatever that makes ready. A chain is a loop, and takes no stack.
    fn start(&self, mut id: TaskId, depth: usize) {
        let Phase { tasks, dependencies, descriptions, .. } = self.phase;
        loop {
            let state = &mut *lock(&tasks[id]);
            let start = Instant::now();
            let outcome =
                catch_unwind(AssertUnwindSafe(|| state.task.run(self.world, self.resources)));
            state.stopwatch.record(start, Instant::now(), self.sample);
            if let Err(error) = RunError::check(&descriptions[id].name, outcome) {
                return self.record_failure(id, error);
            }
            state.ready.clear();
            for &successor in &dependencies[id].successors {
                let unfinished = &dependencies[successor].unfinished;
                let was_last = unfinished.fetch_sub(1, Ordering::AcqRel) == 1;
                if was_last {
                    state.ready.push(successor);
                }
            }
            match state.ready[..] {
                [] => return,
                [only] => id = only,
                _ => return self.start_all(&state.ready, depth + 1),
            }
        }
    }

    fn record_failure(&self, id: TaskId, error: RunError) {
        let mut failure = lock(&self.failure);
        if failure.as_ref().is_none_or(|&(first, _)| id < first) {
            *failure = Some((id, error));
        }
    }
}

// Panics are caught inside the lock, so poison cannot occur.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}
