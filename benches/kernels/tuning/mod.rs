//! The steps of docs/tuning.md: one pass over the calm city's bars, made faster an idea at a time.

mod layout;
mod relax;

use common::app::{Kernel, Simulation};
use common::glam::{Vec3, Vec4};
use common::scene::SceneSource;
use common::simd::SimdLevel;
use fearless_simd::dispatch;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use tornado::TornadoDemo;

use crate::city;
use crate::measure::race;
use layout::{Bar, Tile, Town};

fn start(kernel: Kernel) -> Simulation<TornadoDemo> {
    Simulation::new(SceneSource::text("city", city(3500, "")).load().unwrap(), kernel).unwrap()
}

/// The demo's own points and bars. Each free point is then nudged, so that there is work to do.
fn read_city(simulation: &Simulation<TornadoDemo>) -> (Vec<Vec4>, Vec<Bar>) {
    #[derive(serde::Deserialize)]
    struct Dump {
        points: Vec<Vec3>,
        anchors: Vec<usize>,
        bars: Vec<[u32; 2]>,
    }
    let mut json = Vec::new();
    simulation.write_dump(&mut json).unwrap();
    let dump: Dump = serde_json::from_slice(&json).unwrap();
    let bar = |ends: [u32; 2]| {
        let [a, b] = ends.map(|end| dump.points[end as usize]);
        Bar { ends, rest_length: a.distance(b) }
    };
    let mut points = Vec::new();
    for (index, point) in dump.points.iter().enumerate() {
        points.push((*point + 0.05 * (index as f32).sin()).extend(1.0));
    }
    for &anchor in &dump.anchors {
        points[anchor] = dump.points[anchor].extend(0.0);
    }
    (points, dump.bars.iter().copied().map(bar).collect())
}

fn tile_by_tile(town: &mut Town, relax_tile: impl Fn(&mut Tile)) {
    town.tiles.iter_mut().for_each(relax_tile);
    relax::all_boundaries(&mut town.tiles, 0);
}

pub(crate) fn idea_by_idea() {
    let one_thread = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut reference = start(Kernel::Reference);
    let [mut tuned, mut threaded] = [Kernel::Tuned; 2].map(start);
    let (points, bars) = read_city(&reference);
    let tiled = Town::in_tiles(&points, &bars);
    let (error_before, coloured) = (tiled.mean_error(), tiled.clone().coloured());
    let mut plain = Tile { points, bars, ..Tile::default() };
    let mut towns = [tiled, coloured.clone(), coloured.clone(), coloured.clone(), coloured];

    let level = SimdLevel::default().level();
    let in_lanes = |tile: &mut Tile| dispatch!(level, simd => relax::in_lanes(simd, tile));
    let [tiled, coloured, lanes, threads, dissected] = &mut towns;
    let times = race([
        &mut || relax::one_by_one(&mut plain),
        &mut || tile_by_tile(tiled, relax::one_by_one),
        &mut || tile_by_tile(coloured, relax::one_by_one),
        &mut || tile_by_tile(lanes, in_lanes),
        &mut || {
            threads.tiles.par_iter_mut().for_each(in_lanes);
            relax::all_boundaries(&mut threads.tiles, 0);
        },
        &mut || relax::dissected(&mut dissected.tiles, 0, &in_lanes),
        &mut || one_thread.install(|| reference.step(1).unwrap()),
        &mut || one_thread.install(|| tuned.step(1).unwrap()),
        &mut || threaded.step(1).unwrap(),
    ]);
    for town in &towns {
        assert!(town.mean_error() < error_before / 10.0, "a pass does not relax the bars");
    }
    for town in &towns[2..] {
        assert!(town.points().eq(towns[1].points()), "lanes or threads changed the result");
    }

    let count = plain.bars.len() as f64;
    let boundary =
        100.0 * towns[0].tiles.iter().map(|tile| tile.boundary.len() as f64).sum::<f64>() / count;
    println!("\nOne pass over {count} bars, of which {boundary:.1}% lie between tiles.\n");
    println!("| Idea | ns for each bar | Its own gain | In all |\n| --- | --: | --: | --: |");
    let ideas = ["The plain loop", "Tiles", "Colours", "Lanes", "Threads", "Nested dissection"];
    for (index, idea) in ideas.iter().enumerate() {
        let (time, before) = (times[index], times[index.saturating_sub(1)]);
        println!(
            "| {idea} | {:.2} | {:.2}× | {:.1}× |",
            time / count,
            before / time,
            times[0] / time
        );
    }
    let demos =
        [("reference kernel", reference), ("tuned kernel", tuned), ("same, on threads", threaded)];
    for (name, simulation) in demos {
        let timings = simulation.step_timings();
        let mut solvers = timings.iter().filter(|timing| timing.name == "solve_bars");
        let time = solvers.next().unwrap().mean.as_nanos() as f64;
        println!("| The demo: the {name} | {:.2} | | {:.1}× |", time / count, times[0] / time);
    }
}
