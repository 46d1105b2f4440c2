//! How long systems take: for reports, for traces, and for the executor's own decisions.

use std::sync::Arc;
use std::time::Duration;

use super::stage::Stage;
use crate::time::Instant;

/// What one system costs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SystemTiming<'a> {
    /// The system's name.
    pub name: &'a str,
    /// The mean over all runs so far, counting those that a condition skipped.
    pub mean: Duration,
    /// A moving average over the last few timed runs.
    pub recent: Duration,
}

/// One run of one system.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// The system's name.
    pub system: Arc<str>,
    /// Its stage.
    pub stage: Stage,
    /// Its stage's name, which tells those apart that are [`Stage::Other`].
    pub stage_name: Arc<str>,
    /// The index of the rayon thread that ran it; `None` for a thread outside the pool.
    pub thread: Option<usize>,
    /// When it began, from the start of the trace.
    pub start: Duration,
    /// How long it took.
    pub duration: Duration,
}

/// The weight of a new sample in the moving average.
const SMOOTHING: f64 = 0.25;

#[derive(Default)]
pub(super) struct Stopwatch {
    total_ns: f64,
    runs: u64,
    pub(super) recent_ns: f64,
    spans: Vec<UnnamedSpan>,
}

/// A [`Span`] as it is recorded. The name is added later, to keep an `Arc` out of the timed loop.
struct UnnamedSpan {
    thread: Option<usize>,
    start: Duration,
    duration: Duration,
}

/// What the schedule's owner has asked to have recorded.
#[derive(Clone, Copy, Default)]
pub(super) struct TimingOptions {
    pub(super) every_run: bool,
    /// When tracing began, if it has.
    pub(super) trace_start: Option<Instant>,
}

/// How one timed run is to be recorded.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The runs that it stands for: itself and the untimed ones before it.
    pub(super) runs: u32,
    pub(super) trace_start: Option<Instant>,
}

impl Stopwatch {
    pub(super) fn record(&mut self, start: Instant, end: Instant, sample: Sample) {
        let duration = end - start;
        let ns = duration.as_nanos() as f64;
        let weight = if self.runs == 0 { 1.0 } else { SMOOTHING };
        self.recent_ns += (ns - self.recent_ns) * weight;
        self.total_ns += ns * f64::from(sample.runs);
        self.runs += u64::from(sample.runs);
        if let Some(trace_start) = sample.trace_start {
            let thread = rayon::current_thread_index();
            self.spans.push(UnnamedSpan { thread, start: start - trace_start, duration });
        }
    }

    pub(super) fn timing<'a>(&self, name: &'a str) -> SystemTiming<'a> {
        let mean_ns = self.total_ns / self.runs.max(1) as f64;
        let [mean, recent] = [mean_ns, self.recent_ns].map(|ns| Duration::from_nanos(ns as u64));
        SystemTiming { name, mean, recent }
    }

    pub(super) fn clear_spans(&mut self) {
        self.spans.clear();
    }

    pub(super) fn drain_spans(
        &mut self,
        system: &Arc<str>,
        (stage, name): (Stage, &Arc<str>),
        into: &mut Vec<Span>,
    ) {
        for UnnamedSpan { thread, start, duration } in self.spans.drain(..) {
            let (system, stage_name) = (Arc::clone(system), Arc::clone(name));
            into.push(Span { system, stage, stage_name, thread, start, duration });
        }
    }
}
