//! The demos' benchmarks. `cargo bench -- tornado` runs only those with that in their name.

mod compare;
mod tornado_limits;

use boids::BoidsDemo;
use common::simd::SimdLevel;
use compare::{Case, compare};
use tornado::TornadoDemo;
use wall_fracture::WallDemo;

/// The default town's density, with this many towers.
fn city(towers: u32, more: &str) -> String {
    let (times, wider) = (towers / 35, (towers as f32 / 35.0).sqrt());
    let towers = format!("towers: (count: {towers}, spread: {})", 45.0 * wider);
    format!("({towers}, debris: (count: {}, spread: {}), {more})", 600 * times, 55.0 * wider)
}

fn school(radius: u32) -> String {
    let landmarks = "targets: [(position: (40, 0, 0))], obstacles: [(position: (-40, 0, 0))]";
    format!("(schools: [(count: 1000000, radius: {radius})], {landmarks})")
}

fn main() {
    if tornado_limits::run_as_child() {
        return;
    }
    let filters: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|part| name.contains(part));
    let case = |name, scene, steps, unit| Case { name, scene, steps, unit };
    let cases: [(Case, fn(Case)); 5] = [
        (case("tornado, calm", city(3500, ""), (0, 300), "bars"), compare::<TornadoDemo>),
        (
            case("tornado, mid-storm", city(3500, "tornado: (reach: 300)"), (1000, 300), "bars"),
            compare::<TornadoDemo>,
        ),
        (case("boids, dense", school(15), (0, 600), "fish"), compare::<BoidsDemo>),
        (case("boids, sparse", school(300), (0, 600), "fish"), compare::<BoidsDemo>),
        (
            case("wall_fracture, one shot", "(shots: [()])".into(), (0, 600), "chunks"),
            compare::<WallDemo>,
        ),
    ];

    println!("SIMD level: {}", SimdLevel::default().name());
    compare::print_heading();
    cases.into_iter().filter(|(case, _)| wanted(case.name)).for_each(|(case, run)| run(case));
    if wanted("tornado, limits") {
        tornado_limits::scaling();
        tornado_limits::distance_from_the_hardware();
        tornado_limits::extraction();
    }
}
