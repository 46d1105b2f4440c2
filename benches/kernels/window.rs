//! What a real window's frame costs beyond the picture: the panel's time, allocations, and memory over
//! many restarts. `cargo bench --bench window` needs a display and `kill`.
//!
//! Each row is the demo's own program, paused so that a frame is all drawing, with one more per-frame
//! system that reads the allocator's count.

#[path = "../../tests/support/counting.rs"]
mod counting;
mod memory;
mod size;

use std::io::{BufRead, BufReader};
use std::marker::PhantomData;
use std::process::{Command, ExitCode, Stdio};

use boids::BoidsDemo;
use common::app::{BuiltInScene, Control, Demo, Kernel, Stats};
use common::ecs::{Resources, ScheduleBuilder};
use common::hecs::World;
use size::sized;
use tornado::TornadoDemo;
use wall_fracture::WallDemo;

const CHILD_DEMO: &str = "BENCHMARK_WINDOW_DEMO";
const WARM_UP: usize = 20;

fn frames() -> usize {
    sized(100) as usize
}

/// To be called once in each frame. When it has seen enough, it prints their mean of allocations.
fn allocation_counter() -> impl FnMut() {
    let (mut frame, mut at_start) = (0, 0);
    move || {
        frame += 1;
        if frame == WARM_UP {
            at_start = counting::allocations();
        } else if frame == WARM_UP + frames() {
            println!("{:.2}", (counting::allocations() - at_start) as f64 / frames() as f64);
        }
    }
}

/// What macroquad's own loop allocates, with nothing of ours in it.
fn empty_window() {
    macroquad::Window::new("empty", async {
        let mut count = allocation_counter();
        for _ in 0..WARM_UP + frames() {
            count();
            macroquad::window::next_frame().await;
        }
    });
}

struct Watched<D>(PhantomData<D>);

impl<D: Demo> Demo for Watched<D> {
    const NAME: &str = D::NAME;
    const ABOUT: &str = D::ABOUT;
    const STEPS_PER_SECOND: u32 = D::STEPS_PER_SECOND;
    const SCENES: &[BuiltInScene] = D::SCENES;
    const CONTROLS: &[Control] = D::CONTROLS;

    type Scene = D::Scene;

    fn schedule(kernel: Kernel) -> ScheduleBuilder {
        D::schedule(kernel).frame(allocation_counter())
    }

    fn stats(world: &World, resources: &Resources) -> Stats {
        D::live_stats(world, resources)
    }

    fn dump(_: &World, _: &Resources) -> impl serde::Serialize {
        0
    }
}

fn row(demo: &str, shown: &str, flags: &[&str]) {
    let mut program = Command::new(std::env::current_exe().unwrap());
    program.args(["--paused", "--skip=100", "--report=-"]).args(flags).env(CHILD_DEMO, demo);
    let mut child = program.stdout(Stdio::piped()).spawn().unwrap();
    let (mut printed, mut allocations) =
        (BufReader::new(child.stdout.take().unwrap()), String::new());
    printed.read_line(&mut allocations).unwrap();
    Command::new("kill").arg(child.id().to_string()).status().unwrap();
    let report: serde_json::Value = serde_json::from_reader(printed).unwrap();
    assert!(child.wait().unwrap().success());
    let [frame, panel] =
        ["frame_ms", "panel_ms"].map(|name| report["frames"][name].as_f64().unwrap());
    let (share, allocations) = (100.0 * panel / frame, allocations.trim());
    println!("| {demo} | {shown} | {frame:.1} | {panel:.3} | {share:.2}% | {allocations} |");
}

/// Each save of the scene's file restarts it, with its meshes and buffers on the GPU.
fn restarts<D: Demo>() {
    let folder = tempfile::tempdir().unwrap();
    let (path, scene) = (folder.path().join("scene.ron"), D::SCENES[0].source().load::<D::Scene>());
    let text = common::scene::to_ron(&scene.unwrap()).unwrap();
    std::fs::write(&path, &text).unwrap();
    let mut program = Command::new(std::env::current_exe().unwrap());
    program.arg(&path).args(["--size=320x180", "--paused"]).env(CHILD_DEMO, D::NAME);
    let mut child = program.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut printed = BufReader::new(child.stdout.take().unwrap());
    printed.read_line(&mut String::new()).unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    let readings = [50, 50, 100].map(|count| {
        for _ in 0..sized(count) {
            std::fs::write(&path, &text).unwrap();
            assert!(messages.next().unwrap().unwrap().starts_with("reloaded"));
        }
        memory::bytes(child.id(), "VmRSS")
    });
    child.kill().unwrap();
    child.wait().unwrap();
    println!("| {} | {} |", D::NAME, memory::growth(&readings));
}

fn main() -> ExitCode {
    match std::env::var(CHILD_DEMO).as_deref() {
        Ok(TornadoDemo::NAME) => return common::app::main::<Watched<TornadoDemo>>(),
        Ok(BoidsDemo::NAME) => return common::app::main::<Watched<BoidsDemo>>(),
        Ok(WallDemo::NAME) => return common::app::main::<Watched<WallDemo>>(),
        Ok(_) => {
            empty_window();
            return ExitCode::SUCCESS;
        }
        Err(_) => {}
    }
    if std::env::args()
        .skip(1)
        .any(|filter| !filter.starts_with('-') && !"window".contains(&filter))
    {
        return ExitCode::SUCCESS;
    }
    if cfg!(target_os = "linux")
        && ["DISPLAY", "WAYLAND_DISPLAY"].map(std::env::var_os) == [None, None]
    {
        println!("The window's benchmark is skipped, since there is no display.");
        return ExitCode::SUCCESS;
    }
    println!("| Demo | Shown | Frame ms | Interface ms | Share | Allocations in a frame |");
    println!("| --- | --- | --: | --: | --: | --: |");
    let empty = Command::new(std::env::current_exe().unwrap()).env(CHILD_DEMO, "none").output();
    println!(
        "| None | An empty macroquad window | | | | {} |",
        String::from_utf8(empty.unwrap().stdout).unwrap().trim()
    );
    for demo in [TornadoDemo::NAME, BoidsDemo::NAME, WallDemo::NAME] {
        row(demo, "The picture", &["--no-overlay"]);
        row(demo, "The overlay", &[]);
        row(demo, "The open panel", &["--panel"]);
    }
    println!("\nResident memory, in MiB.\n");
    println!("| Demo | 50 restarts | 100 | 200 | Last / first |\n| --- | --: | --: | --: | --: |");
    restarts::<TornadoDemo>();
    restarts::<BoidsDemo>();
    restarts::<WallDemo>();
    ExitCode::SUCCESS
}
