//! The demos' benchmarks. `cargo bench -- memory` runs only those with that in their name.

mod boids_limits;
mod compare;
#[cfg(feature = "wall")]
mod long_runs;
mod measure;
#[cfg_attr(not(feature = "wall"), allow(dead_code))]
mod memory;
#[cfg(feature = "wall")]
mod recut;
mod size;
mod tornado_limits;
mod tornado_sleep;
mod tuning;
#[cfg(feature = "wall")]
mod wall_limits;

use boids::BoidsDemo;
use boids_limits::school;
use common::simd::SimdLevel;
use compare::{Case, compare};
use size::sized;
use tornado::TornadoDemo;

/// The default town's density, with this many towers.
fn city(towers: u32, more: &str) -> String {
    let towers = sized(towers).max(35);
    let (times, wider) = (towers / 35, (towers as f32 / 35.0).sqrt());
    let towers = format!("towers: (count: {towers}, spread: {})", 45.0 * wider);
    format!("({towers}, debris: (count: {}, spread: {}), {more})", 600 * times, 55.0 * wider)
}

#[cfg(feature = "wall")]
fn demolition() -> String {
    let shot = |(step, x): (u32, f32)| format!("(step: {step}, from: ({x}, 2.2, 10)),");
    format!(
        "(sites: Uniform(count: {}), shots: [{}])",
        sized(2000),
        [(30, -3.0), (130, 3.0), (230, 0.0)].map(shot).concat()
    )
}

fn main() {
    match measure::child_job().as_deref() {
        Some([demo, towers]) if demo == "tornado" => return tornado_limits::one_size(towers),
        #[cfg(feature = "wall")]
        Some([job, demo]) if job == "memory" => return long_runs::one(demo),
        Some([_, crowd, count]) => return boids_limits::one_size(crowd, count.parse().unwrap()),
        _ => {}
    }
    let filters: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|part| name.contains(part));
    let case = |name, scene, steps, unit| Case { name, scene, steps, unit };
    let cases: Vec<(Case, fn(Case))> = vec![
        (case("tornado, calm", city(3500, ""), (0, 300), "bars"), compare::<TornadoDemo>),
        (
            case("tornado, mid-storm", city(3500, "tornado: (reach: 300)"), (1000, 300), "bars"),
            compare::<TornadoDemo>,
        ),
        (
            case("boids, dense", school(1_000_000, "radius: 15"), (0, 600), "fish"),
            compare::<BoidsDemo>,
        ),
        (
            case("boids, sparse", school(1_000_000, "radius: 300"), (0, 600), "fish"),
            compare::<BoidsDemo>,
        ),
        #[cfg(feature = "wall")]
        (
            case("wall_fracture, three shots", demolition(), (0, 600), "chunks"),
            compare::<wall_fracture::WallDemo>,
        ),
    ];

    println!("SIMD level: {}", SimdLevel::default().name());
    if cfg!(feature = "wall") {
        println!(
            "Built with the wall, glam has no SIMD. That slows the tornado and the boids; see docs/benchmarks.md."
        );
    }
    compare::print_heading();
    cases.into_iter().filter(|(case, _)| wanted(case.name)).for_each(|(case, run)| run(case));
    if wanted("tornado, limits") {
        tornado_limits::scaling();
        tornado_limits::distance_from_the_hardware();
        tornado_limits::extraction();
    }
    if wanted("tuning") {
        tuning::idea_by_idea();
    }
    if wanted("tornado, sleep") {
        tornado_sleep::beside_the_city();
    }
    if wanted("boids, limits") {
        boids_limits::scaling();
        boids_limits::many_landmarks_and_schools();
        boids_limits::distance_from_the_hardware();
        boids_limits::extraction();
    }
    #[cfg(feature = "wall")]
    if wanted("wall_fracture, limits") {
        wall_limits::phases_and_parts();
    }
    #[cfg(feature = "wall")]
    if wanted("wall_fracture, refracture") {
        recut::one_cut();
    }
    #[cfg(feature = "wall")]
    if wanted("memory") {
        long_runs::all();
    }
}
