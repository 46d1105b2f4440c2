//! The tuned boids against their own size, against awkward scenes, and against what the machine can do.

use boids::BoidsDemo;
use boids::components::{Heading, Position};
use common::app::{Kernel, Simulation};
use common::ecs::Query;
use common::scene::SceneSource;
use common::simd::SimdLevel;
use fearless_simd::dispatch;
use rayon::ThreadPoolBuilder;

use crate::measure::{in_child_process, nanoseconds, peak_bytes, race};
use crate::size::sized;

const MILLION: u32 = 1_000_000;
const LANDMARKS: &str = "targets: [(position: (40, 0, 0))], obstacles: [(position: (-40, 0, 0))]";
const CROWDS: [(&str, &str); 4] = [
    ("Dense", "radius: 15"),
    ("Sparse", "radius: 300"),
    ("All in one cell", "position: (5000, 5000, 5000), cell_size: 10000"),
    ("A new cell each, every step", "radius: 300, cell_size: 0.001"),
];

/// One school with these `settings`, a target and an obstacle.
pub(crate) fn school(count: u32, settings: &str) -> String {
    format!("(schools: [(count: {}, {settings})], {LANDMARKS})", sized(count))
}

fn start(scene: &str, steps: u64) -> Simulation<BoidsDemo> {
    let scene = SceneSource::text("boids", scene).load().unwrap();
    let mut simulation = Simulation::new(scene, Kernel::Tuned).unwrap();
    simulation.step(steps).unwrap();
    simulation
}

pub(crate) fn scaling() {
    println!("\nSteps 5 to 105 on all threads, for each fish.\n");
    println!(
        "| School | Fish | Cells | Step ns | p99 / median | Peak bytes |\n| --- | --: | --: | --: | --: | --: |"
    );
    for (crowd, _) in CROWDS {
        for count in [MILLION / 10, MILLION, 10 * MILLION] {
            in_child_process(&format!("boids/{crowd}/{count}"));
        }
    }
}

pub(crate) fn one_size(crowd: &str, count: u32) {
    let (_, settings) = CROWDS.into_iter().find(|known| known.0 == crowd).unwrap();
    // What the program takes with no fish is not theirs.
    start(&school(0, settings), 1).state_hash().unwrap();
    let without_fish = peak_bytes();
    let mut simulation = start(&school(count, settings), 5);
    let mut times: Vec<f64> =
        (0..100).map(|_| nanoseconds(|| simulation.step(1).unwrap())).collect();
    times.sort_by(f64::total_cmp);
    // As a headless run does at its end.
    simulation.state_hash().unwrap();
    let (cells, fish) = (simulation.stats().get("cells").unwrap(), f64::from(count));
    let peak = peak_bytes()
        .zip(without_fish)
        .map(|(with, without)| format!("{:.0}", (with - without) / fish));
    let (mean, peak) =
        (times.iter().sum::<f64>() / 100.0, peak.unwrap_or("needs Linux".to_owned()));
    println!(
        "| {crowd} | {count} | {cells} | {:.1} | {:.1} | {peak} |",
        mean / fish,
        times[98] / times[49]
    );
}

pub(crate) fn many_landmarks_and_schools() {
    // Points spread evenly through a cube of side 400.
    let place = |n: u32| {
        let [x, y, z] = [0.819_172_5, 0.671_043_6, 0.549_700_5]
            .map(|step| (f64::from(n) * step).fract() * 400.0 - 200.0);
        format!("({x}, {y}, {z})")
    };
    let movers = |first: u32| {
        let mover = |n| format!("(clip: (waypoints: [{}, {}])),", place(n), place(n + 1000));
        (first..first + 300).map(mover).collect::<String>()
    };
    let one = format!("(count: {}, radius: 300, aversion: 10)", sized(MILLION));
    let many: String = (0..500)
        .map(|n| format!("(count: {}, position: {}, aversion: 10),", sized(2000), place(n)))
        .collect();
    let scenes = [
        ("One school, one target and one obstacle", format!("(schools: [{one}], {LANDMARKS})")),
        (
            "300 moving targets and 300 moving obstacles",
            format!("(schools: [{one}], targets: [{}], obstacles: [{}])", movers(0), movers(300)),
        ),
        ("500 schools", format!("(schools: [{many}], {LANDMARKS})")),
    ];
    let mut simulations = scenes.each_ref().map(|(_, scene)| start(scene, 200));
    let mut turns = simulations.each_mut().map(|simulation| || simulation.step(5).unwrap());
    let times = race(turns.each_mut().map(|turn| turn as &mut dyn FnMut()));
    println!("\nA million fish on all threads, in steps 200 to 405.\n");
    println!("| Scene | Cells | Step ms | Against the first |\n| --- | --: | --: | --: |");
    for (((name, _), simulation), time) in scenes.iter().zip(&simulations).zip(times) {
        let cells = simulation.stats().get("cells").unwrap();
        println!("| {name} | {cells} | {:.1} | {:.2}× |", time / 5e6, time / times[0]);
    }
}

pub(crate) fn distance_from_the_hardware() {
    ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let [mut dense, mut sparse, streamed] = [0, 1, 0].map(|crowd| start(&school(MILLION, CROWDS[crowd].1), 300));
        let (level, slots) = (SimdLevel::default().level(), vec![1_u32; 2 * MILLION as usize]);
        // Reads and writes each position and heading, and reads as much again as a school and a slot.
        let mut stream = || {
            Query::<(&mut Position, &mut Heading)>::new(streamed.world()).columns(|(positions, headings)| {
                let floats = bytemuck::cast_slice_mut::<_, f32>(positions).iter_mut();
                let both = floats.zip(bytemuck::cast_slice_mut::<_, f32>(headings));
                dispatch!(level, _ => both.for_each(|(at, to)| (*at, *to) = (*at + *to, -*to)));
            });
            dispatch!(level, _ => _ = std::hint::black_box(slots.iter().fold(0, |a, b| a ^ b)));
        };
        let times = race([&mut stream, &mut || dense.step(1).unwrap(), &mut || sparse.step(1).unwrap()]);
        println!("\nA million fish on one thread.\n\n| Work | ns for each fish | Streaming passes |\n| --- | --: | --: |");
        for (work, time) in ["One streaming pass", "A step, dense", "A step, sparse"].into_iter().zip(times) {
            println!("| {work} | {:.2} | {:.1} |", time / 1e6, time / times[0]);
        }
    });
}

pub(crate) fn extraction() {
    let views = [("All of it", 3000), ("From inside", 40)];
    let scene = |distance| {
        format!(
            "(schools: [(count: {}, radius: 300)], {LANDMARKS}, view: (distance: {distance}))",
            sized(MILLION)
        )
    };
    let mut simulations = views.map(|(_, distance)| start(&scene(distance), 300));
    let [far, near] = &mut simulations;
    let times = race([&mut || drop(far.extract(0.5)), &mut || drop(near.extract(0.5))]);
    println!("\nFilling the canvas for one frame of the sparse school, on all threads.\n");
    println!(
        "| View | Fish drawn | ms | ns for each fish of the million |\n| --- | --: | --: | --: |"
    );
    for (((name, _), simulation), time) in views.into_iter().zip(&mut simulations).zip(times) {
        let canvas = simulation.extract(0.5).unwrap();
        let fish = canvas.layers().iter().filter(|layer| layer.name().ends_with("fish"));
        let drawn: usize = fish.map(|layer| layer.instance_count()).sum();
        println!("| {name} | {drawn} | {:.2} | {:.1} |", time / 1e6, time / f64::from(MILLION));
    }
}
