//! Filling the canvas takes nothing from the heap, once its buffers are large enough.

#[path = "support/counting.rs"]
mod counting;

use common::app::{Demo, Kernel, Simulation};

/// Allocations in each of 100 frames of the default scene, each after a step.
fn while_running<D: Demo>(view: &str) -> Vec<usize> {
    let scene = D::SCENES[0].source().set("view", view).load().unwrap();
    let mut simulation = Simulation::<D>::new(scene, Kernel::Tuned).unwrap();
    let frame = |_| {
        simulation.step(1).unwrap();
        [(); 2].map(|()| {
            let before = counting::allocations();
            simulation.extract(0.3).unwrap();
            counting::allocations() - before
        })
    };
    let counts: Vec<[usize; 2]> = (0..400).map(frame).collect();
    assert!(counts[0][0] > 0, "the first frame makes the meshes");
    let (new, repeated): (Vec<usize>, Vec<usize>) =
        counts[300..].iter().map(|&both| both.into()).unzip();
    assert_eq!(repeated, [0; 100], "{} drew the same frame again", D::NAME);
    new
}

#[test]
fn a_frame_allocates_only_when_it_is_larger_than_any_before() {
    rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(|| {
        for counts in [
            while_running::<tornado::TornadoDemo>("(strain: true)"),
            while_running::<boids::BoidsDemo>("(cells: true)"),
            while_running::<wall_fracture::WallDemo>("Joints"),
        ] {
            assert!(counts.iter().filter(|&&count| count > 0).count() <= 3, "{counts:?}");
        }
    });
}
