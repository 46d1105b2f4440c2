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
use std::time::Instant;

use common::rayon::{ThreadPool, ThreadPoolBuilder};
use work::{Case, Contender, Settings, Spawning};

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

const FIRST_PEER: usize = 3;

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
    cases.push(("respawn singly".into(), Case::Respawn(Spawning::Singly), 20));
    cases.push(("respawn singly, by `spawn`".into(), Case::Respawn(Spawning::SinglyErased), 20));
    cases.push(("respawn in bulk".into(), Case::Respawn(Spawning::InBulk), 20));
    cases.push(("changes to 1%".into(), Case::Changes { one_in: 100 }, 20));
    cases.push(("changes to all".into(), Case::Changes { one_in: 1 }, 20));
    cases.push(("roll back values".into(), Case::Rollback { spawns: false }, 5));
    cases.push(("roll back spawns".into(), Case::Rollback { spawns: true }, 5));

    println!("Microseconds for one dispatch, on {THREADS} threads.\n");
    let (names, rules) = (COLUMNS.join(" | "), " --: |".repeat(COLUMNS.len() + 1));
    println!("| Case | {names} | Best peer ÷ ours |\n| --- |{rules}");
    let filter = std::env::args().nth(1).unwrap_or_default();
    for (name, case, dispatches) in cases.into_iter().filter(|case| case.0.contains(&filter)) {
        let columns = race(case, dispatches, &pools);
        let medians = columns.each_ref().map(|turns| shown(turns.as_deref().map(median)));
        println!("| {name} | {} | {} |", medians.join(" | "), lead(&columns));
    }

    let start = Instant::now();
    drop(ours::Ours::new(
        Case::Chained(5000),
        Settings { parallel_executor: true, parallel_loops: false, slices: false },
    ));
    println!("\nBuilding our schedule of 5,000 chained systems took {:.1?}.", start.elapsed());
}

/// Each with the index of its column.
fn contenders(case: Case, pools: &Pools) -> Vec<(usize, Box<dyn Contender>)> {
    let is_large = matches!(case, Case::Mix | Case::Heavy);
    let is_for_all = !matches!(case, Case::Changes { .. } | Case::Rollback { .. });
    let ways = [(false, false), (true, false), (false, true), (true, true)];
    let mut all: Vec<(usize, Box<dyn Contender>)> = Vec::new();
    for &(parallel_loops, slices) in if is_large { &ways } else { &ways[..1] } {
        let [parallel, serial] = [true, false].map(|parallel_executor| Settings {
            parallel_executor,
            parallel_loops,
            slices,
        });
        all.push((0, Box::new(ours::Ours::new(case, parallel))));
        if is_large {
            all.push((1, Box::new(ours::OnOneThread(ours::Ours::new(case, serial), pools.single))));
        }
        if case != (Case::Rollback { spawns: true }) {
            all.push((5, Box::new(bevy::Bevy::new(case, parallel))));
            all.push((6, Box::new(bevy::Bevy::new(case, serial))));
        }
        if is_for_all && !slices {
            all.push((3, Box::new(specs::Specs::new(case, parallel, &pools.shared))));
            all.push((4, Box::new(specs::Specs::new(case, serial, &pools.shared))));
            all.push((7, Box::new(shipyard::Shipyard::new(case, parallel))));
        }
    }
    if matches!(case, Case::Independent(_) | Case::Chained(_) | Case::ChainedQueries(_)) {
        all.push((2, Box::new(plain::Plain::new(case))));
    }
    all
}

/// The turns of each column's best way, in microseconds for one dispatch.
type Columns = [Option<Vec<f64>>; COLUMNS.len()];

fn race(case: Case, dispatches: usize, pools: &Pools) -> Columns {
    let mut contenders = contenders(case, pools);
    let mut turns = vec![Vec::new(); contenders.len()];
    for _ in 0..TURNS {
        for ((_, contender), turns) in contenders.iter_mut().zip(&mut turns) {
            let start = Instant::now();
            contender.dispatch(dispatches);
            turns.push(start.elapsed().as_secs_f64() * 1e6 / dispatches as f64);
        }
    }
    let expected = contenders[0].1.checksum();
    let mut best = Columns::default();
    for ((column, mut contender), turns) in contenders.into_iter().zip(turns) {
        assert_eq!(contender.checksum(), expected, "{} got another result", COLUMNS[column]);
        if best[column].as_deref().is_none_or(|other| median(&turns) < median(other)) {
            best[column] = Some(turns);
        }
    }
    best
}

fn quartiles(values: &[f64]) -> [f64; 3] {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| sorted[sorted.len() * quarter / 4])
}

fn median(values: &[f64]) -> f64 {
    quartiles(values)[1]
}

/// The best peer's time over ours, turn by turn: the median, and the quartiles around it.
fn lead(columns: &Columns) -> String {
    let peers = columns[FIRST_PEER..].iter().flatten();
    let best_peer = peers.min_by(|a, b| median(a).total_cmp(&median(b)));
    let (Some(peer), Some(ours)) = (best_peer, &columns[0]) else { return String::new() };
    let ratios: Vec<f64> = peer.iter().zip(ours).map(|(peer, ours)| peer / ours).collect();
    let [low, middle, high] = quartiles(&ratios);
    format!("{middle:.2} ({low:.2} to {high:.2})")
}

/// Three significant digits, or the whole number.
fn shown(time: Option<f64>) -> String {
    time.map_or_else(String::new, |time| {
        format!("{time:.*}", (2.0 - time.log10().floor()).clamp(0.0, 3.0) as usize)
    })
}
