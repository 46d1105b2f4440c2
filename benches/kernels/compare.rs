//! Each demo's two kernels, side by side.
//!
//! Both kernels, at every thread count, take turns through the same stretch of the
//! same scene. Whatever else the machine is doing then slows them all alike.

use std::time::{Duration, Instant};

use common::app::{Demo, Kernel, Simulation};
use common::scene::SceneSource;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Enough that a turn's first steps, with cold caches and threads just woken, count for little.
const STEPS_PER_TURN: usize = 100;

pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) scene: String,
    /// Steps run before timing starts, and steps timed.
    pub(crate) steps: (u64, usize),
    /// The stat by which times are divided.
    pub(crate) unit: &'static str,
}

pub(crate) fn print_heading() {
    println!("\nMeans for one step; ns is for each bar, fish or chunk.\n");
    println!(
        "| Case | Threads | Reference ms | ns | Tuned ms | ns | Speed-up | Gain from threads | Tuned p99 / median |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: | --: | --: |");
}

/// One kernel on one pool.
struct Runner<D: Demo> {
    pool: ThreadPool,
    simulation: Simulation<D>,
    times: Vec<Duration>,
}

impl<D: Demo> Runner<D> {
    fn new(case: &Case, kernel: Kernel, threads: usize) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let scene = SceneSource::text(case.name, &case.scene).load().unwrap();
        let mut simulation = pool.install(|| Simulation::new(scene, kernel)).unwrap();
        pool.install(|| simulation.step(case.steps.0)).unwrap();
        Self { pool, simulation, times: Vec::new() }
    }

    fn take_turn(&mut self) {
        self.pool.install(|| {
            for _ in 0..STEPS_PER_TURN {
                let start = Instant::now();
                self.simulation.step(1).unwrap();
                self.times.push(start.elapsed());
            }
        });
    }

    fn mean_ms(&self) -> f64 {
        self.times.iter().sum::<Duration>().as_secs_f64() * 1e3 / self.times.len() as f64
    }

    fn spikiness(&self) -> f64 {
        let mut sorted = self.times.clone();
        sorted.sort_unstable();
        let percentile = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
        percentile(99).div_duration_f64(percentile(50))
    }
}

pub(crate) fn compare<D: Demo>(case: Case) {
    let mut counts = vec![1, 2, std::thread::available_parallelism().map_or(2, usize::from).max(2)];
    counts.dedup();
    let pair =
        |&threads| [Kernel::Reference, Kernel::Tuned].map(|k| Runner::<D>::new(&case, k, threads));
    let mut pairs: Vec<_> = counts.iter().map(pair).collect();
    for _ in 0..case.steps.1 / STEPS_PER_TURN {
        pairs.iter_mut().flatten().for_each(Runner::take_turn);
    }
    for (threads, [reference, tuned]) in counts.iter().zip(&pairs) {
        let per_item = 1e6 / tuned.simulation.stats().get(case.unit).unwrap();
        let (slow, fast) = (reference.mean_ms(), tuned.mean_ms());
        println!(
            "| {} | {threads} | {slow:.2} | {:.1} | {fast:.2} | {:.1} | {:.1}× | {:.2}× | {:.1} |",
            case.name,
            slow * per_item,
            fast * per_item,
            slow / fast,
            pairs[0][1].mean_ms() / fast,
            tuned.spikiness(),
        );
    }
}
