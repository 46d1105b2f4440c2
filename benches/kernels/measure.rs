//! Clocks and gauges.

use std::process::Command;
use std::time::Instant;

const CHILD_JOB: &str = "BENCHMARK_CHILD_JOB";

pub(crate) fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64
}

/// The median time of each job, when they take turns.
pub(crate) fn race<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let turns: Vec<[f64; N]> = (0..41).map(|_| jobs.each_mut().map(nanoseconds)).collect();
    std::array::from_fn(|job| {
        let mut times: Vec<f64> = turns.iter().map(|turn| turn[job]).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// The most memory that this process has held.
pub(crate) fn peak_bytes() -> Option<f64> {
    crate::memory::bytes(std::process::id(), "VmHWM")
}

/// Runs this program again for one job, so that the job's peak memory is its own.
pub(crate) fn in_child_process(job: &str) {
    let child = Command::new(std::env::current_exe().unwrap()).env(CHILD_JOB, job).status();
    assert!(child.unwrap().success());
}

/// The words of the job that this process was started for, if it is such a child.
pub(crate) fn child_job() -> Option<Vec<String>> {
    let job = std::env::var(CHILD_JOB).ok()?;
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global().unwrap();
    Some(job.split('/').map(str::to_owned).collect())
}
