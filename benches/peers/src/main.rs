//! Runs the same work on our scheduler and its peers, checks that the results are equal, and
//! prints a table. An argument keeps only the cases whose name contains it.
//!
//! The contenders take turns, and each one's median turn counts. Where a library can run a case in
//! several ways, all are tried and its best is shown.

mod bevy;
mod ours;
mod plain;
mod shipyard;
mod specs;
mod work;

use std::sync::Arc;
use std::time::{Duration, Instant};

use common::rayon::{ThreadPool, ThreadPoolBuilder};
use work::{Case, Contender, Settings};

const THREADS: usize = 2;
const TURNS: usize = 21;

const COLUMNS: [&str; 8] = [
    "Ours",
    "Ours, 1 thread",
    "Plain loop",
    "specs",
    "specs, serial",
    "bevy_ecs",
    "bevy_ecs, serial",
    "shipyard",
];

struct Pools {
    shared: Arc<ThreadPool>,
    single: &'static ThreadPool,
}

fn main() {
    // With this thread in the pool, no rayon-based library pays to enter it.
    let shared =
        ThreadPoolBuilder::new().num_threads(THREADS).use_current_thread().build().unwrap();
    let single = Box::leak(Box::new(ThreadPoolBuilder::new().num_threads(1).build().unwrap()));
    let pools = Pools { shared: Arc::new(shared), single };
    bevy_tasks::ComputeTaskPool::get_or_init(|| {
        bevy_tasks::TaskPoolBuilder::new().num_threads(THREADS).build()
    });

    let mut cases = Vec::new();
    let tiny: [(&str, fn(usize) -> Case); 3] = [
        ("independent", Case::Independent),
        ("chained", Case::Chained),
        ("chained queries", Case::ChainedQueries),
    ];
    for (kind, case) in tiny {
        cases.extend(
            [1, 10, 100, 1000]
                .map(|count| (format!("{count} {kind}"), case(count), 20_000 / count)),
        );
    }
    cases.push(("mix of 30".into(), Case::Mix, 10));
    cases.push(("heavy query".into(), Case::Heavy, 3));
    cases.push(("respawn singly".into(), Case::Respawn { in_bulk: false }, 20));
    cases.push(("respawn in bulk".into(), Case::Respawn { in_bulk: true }, 20));

    println!("Microseconds for one dispatch, on {THREADS} threads.\n");
    println!("| Case | {} |\n| --- |{}", COLUMNS.join(" | "), " --: |".repeat(COLUMNS.len()));
    let filter = std::env::args().nth(1).unwrap_or_default();
    for (name, case, dispatches) in cases.into_iter().filter(|case| case.0.contains(&filter)) {
        println!("| {name} | {} |", race(case, dispatches, &pools).map(shown).join(" | "));
    }

    let start = Instant::now();
    drop(ours::Ours::new(
        Case::Chained(5000),
        Settings { parallel_executor: true, parallel_loops: false },
    ));
    println!("\nBuilding our schedule of 5,000 chained systems took {:.1?}.", start.elapsed());
}

/// Each with the index of its column.
fn contenders(case: Case, pools: &Pools) -> Vec<(usize, Box<dyn Contender>)> {
    let is_large = matches!(case, Case::Mix | Case::Heavy);
    let mut all: Vec<(usize, Box<dyn Contender>)> = Vec::new();
    for &parallel_loops in &[false, true][..1 + usize::from(is_large)] {
        let [parallel, serial] =
            [true, false].map(|parallel_executor| Settings { parallel_executor, parallel_loops });
        all.push((0, Box::new(ours::Ours::new(case, parallel))));
        if is_large {
            all.push((1, Box::new(ours::OnOneThread(ours::Ours::new(case, serial), pools.single))));
        }
        all.push((3, Box::new(specs::Specs::new(case, parallel, &pools.shared))));
        all.push((4, Box::new(specs::Specs::new(case, serial, &pools.shared))));
        all.push((5, Box::new(bevy::Bevy::new(case, parallel))));
        all.push((6, Box::new(bevy::Bevy::new(case, serial))));
        all.push((7, Box::new(shipyard::Shipyard::new(case, parallel))));
    }
    if !is_large && !matches!(case, Case::Respawn { .. }) {
        all.push((2, Box::new(plain::Plain::new(case))));
    }
    all
}

/// The best median of each column, in microseconds for one dispatch.
fn race(case: Case, dispatches: usize, pools: &Pools) -> [Option<f64>; COLUMNS.len()] {
    let mut contenders = contenders(case, pools);
    let mut turns = vec![Vec::<Duration>::new(); contenders.len()];
    for _ in 0..TURNS {
        for ((_, contender), turns) in contenders.iter_mut().zip(&mut turns) {
            let start = Instant::now();
            contender.dispatch(dispatches);
            turns.push(start.elapsed());
        }
    }
    let expected = contenders[0].1.checksum();
    let mut best = [None::<f64>; COLUMNS.len()];
    for ((column, mut contender), mut turns) in contenders.into_iter().zip(turns) {
        assert_eq!(contender.checksum(), expected, "{} got another result", COLUMNS[column]);
        turns.sort_unstable();
        let median = turns[TURNS / 2].as_secs_f64() * 1e6 / dispatches as f64;
        best[column] = Some(best[column].map_or(median, |other| other.min(median)));
    }
    best
}

/// Three significant digits, or the whole number.
fn shown(time: Option<f64>) -> String {
    time.map_or_else(String::new, |time| {
        format!("{time:.*}", (2.0 - time.log10().floor()).clamp(0.0, 3.0) as usize)
    })
}
