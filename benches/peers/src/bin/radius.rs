//! The boids' `Radius` neighbourhoods beside kiddo's k-d tree, on one thread.
//!
//! Ours is a whole step, steering included. kiddo only builds its tree and sums the neighbours.

#[path = "../../../kernels/size.rs"]
mod size;

use std::hint::black_box;
use std::time::Instant;

use boids::BoidsDemo;
use boids::components::{Heading, Position};
use boids::scene::{Fish, Neighbourhood, Scene};
use common::app::{Kernel, Simulation};
use common::glam::Vec3;
use common::random::KeyedRng;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rand::RngExt;

const RADIUS: f32 = 3.0;
const NEIGHBOURS: f32 = 30.0;
const TURNS: usize = 5;

/// Fish spread at random through a cube, so that each has about `NEIGHBOURS`.
fn scene(count: usize) -> Scene {
    let side = (count as f32 / NEIGHBOURS * 4.19).cbrt() * RADIUS;
    let mut rng = KeyedRng::new(1, "radius", 0);
    let mut scene = Scene::default();
    let school = &mut scene.schools[0];
    (school.count, school.neighbourhood) = (0, Neighbourhood::Radius(RADIUS));
    school.fish.resize(count, Fish::default());
    for fish in &mut school.fish {
        (fish.position, fish.heading) =
            (Vec3::from_array(rng.random()) * side, Vec3::from_array(rng.random()) - 0.5);
    }
    scene
}

/// Returns the mean number of neighbours.
fn search_with_kiddo(points: &[[f32; 3]], headings: &[Vec3]) -> f32 {
    let tree = ImmutableKdTree::<f32, 3>::new_from_slice(points).unwrap();
    let mut total = 0;
    for point in points {
        let (mut centre, mut heading) = (Vec3::ZERO, Vec3::ZERO);
        tree.query(point).within::<SquaredEuclidean<f32>>(RADIUS * RADIUS).unsorted().visit(
            |found| {
                centre += Vec3::from(points[found.item as usize]);
                heading += headings[found.item as usize];
                total += 1_u64;
            },
        );
        black_box((centre, heading));
    }
    total as f32 / points.len() as f32
}

fn main() {
    common::rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .unwrap();
    println!(
        "| Fish | Neighbours | Ours, ns | kiddo, ns | Speed-up | kiddo on sorted fish, ns | Speed-up |"
    );
    println!("| --: | --: | --: | --: | --: | --: | --: |");
    for count in [50_000, 1_000_000].map(|count| size::sized(count) as usize) {
        let mut simulation = Simulation::<BoidsDemo>::new(scene(count), Kernel::Tuned).unwrap();
        simulation.step(1).unwrap();
        let (mut times, mut neighbours) = ([const { Vec::new() }; 3], 0.0);
        for _ in 0..TURNS {
            let mut time = |job: usize, work: &mut dyn FnMut()| {
                let start = Instant::now();
                work();
                times[job].push(start.elapsed().as_nanos() as f64 / count as f64);
            };
            let fish = simulation.world_mut().query_mut::<(&Position, &Heading)>().into_iter();
            let mut fish: Vec<_> =
                fish.map(|(position, heading)| (position.0.to_array(), heading.0)).collect();
            for job in [1, 2] {
                let (points, headings): (Vec<_>, Vec<_>) = fish.iter().copied().unzip();
                time(job, &mut || neighbours = search_with_kiddo(&points, &headings));
                // kiddo's best case: the sorting, which spares it most cache misses, is not timed.
                fish.sort_by_key(|fish| fish.0.map(|axis| (axis / (2.0 * RADIUS)) as i32));
            }
            time(0, &mut || simulation.step(1).unwrap());
        }
        let [ours, kiddo, sorted] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[TURNS / 2]
        });
        let (against, against_sorted) = (kiddo / ours, sorted / ours);
        println!(
            "| {count} | {neighbours:.1} | {ours:.0} | {kiddo:.0} | {against:.1}× | {sorted:.0} | {against_sorted:.1}× |"
        );
    }
}
