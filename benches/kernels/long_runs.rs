//! Memory over half a simulated hour of each default scene, with a player who never lets up.

use boids::BoidsDemo;
use common::app::{Demo, Input, Kernel, Ray, Simulation};
use common::glam::Vec3;
use tornado::TornadoDemo;
use wall_fracture::WallDemo;

use crate::measure::in_child_process;
use crate::memory;
use crate::size::sized;

pub(crate) fn all() {
    println!("\nResident memory, in MiB.\n");
    println!("| Demo | Minute 10 | Minute 20 | Minute 30 | Last / first |");
    println!("| --- | --: | --: | --: | --: |");
    for demo in [TornadoDemo::NAME, BoidsDemo::NAME, WallDemo::NAME] {
        in_child_process(&format!("memory/{demo}"));
    }
}

pub(crate) fn one(demo: &str) {
    match demo {
        TornadoDemo::NAME => play::<TornadoDemo>(&['c']),
        BoidsDemo::NAME => play::<BoidsDemo>(&['a', 'x']),
        _ => play::<WallDemo>(&['e', 'g']),
    }
}

/// In every second the player presses the next of `keys`, clicks, and holds for half of it.
fn play<D: Demo>(keys: &[char]) {
    let scene = D::SCENES[0].source().load().unwrap();
    let mut simulation = Simulation::<D>::new(scene, Kernel::Tuned).unwrap();
    let (mut keys, half) = (keys.iter().cycle(), u64::from(D::STEPS_PER_SECOND / 2));
    let readings = [(); 3].map(|()| {
        for second in 0..sized(600) {
            let (origin, swing) = (Vec3::new(0.0, 4.0, 12.0), second as f32);
            let aim = Vec3::new(4.5 * swing.sin(), 2.0 + 1.5 * (0.7 * swing).cos(), 0.0);
            let ray = Ray { origin, direction: (aim - origin).normalize() };
            for input in [Input::Key(*keys.next().unwrap()), Input::Click(ray), Input::Hold(ray)] {
                simulation.send(input);
            }
            simulation.step(half).unwrap();
            simulation.send(Input::Release);
            simulation.step(half).unwrap();
            simulation.extract(0.5).unwrap();
        }
        memory::bytes(std::process::id(), "VmRSS")
    });
    println!("| {} | {} |", D::NAME, memory::growth(&readings));
}
