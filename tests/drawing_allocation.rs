//! Filling the canvas takes nothing from the heap, once its buffers are large enough.

#[path = "support/counting.rs"]
mod counting;

use common::app::{Demo, Kernel, Simulation};

/// Of 300 frames of the default scene, after 200 to warm up, only one that sets a record may allocate.
fn check<D: Demo>(changes: &[(&str, &str)]) {
    let changed =
        changes.iter().fold(D::SCENES[0].source(), |scene, &(path, value)| scene.set(path, value));
    let scene = changed.load().unwrap();
    let mut simulation = Simulation::<D>::new(scene, Kernel::Tuned).unwrap();
    let (mut most_instances, mut steady_frames) = (Vec::new(), 0);
    for frame in 0..500 {
        simulation.step(1).unwrap();
        let before = counting::allocations();
        let canvas = simulation.extract(0.3).unwrap();
        let allocations = counting::allocations() - before;
        assert!(frame > 0 || allocations > 0, "the first frame makes the meshes");

        let mut is_a_record = false;
        most_instances.resize(canvas.layers().len(), 0);
        for (layer, most) in canvas.layers().iter().zip(&mut most_instances) {
            is_a_record |= layer.instance_count() > *most;
            *most = layer.instance_count().max(*most);
        }
        if frame >= 200 && !is_a_record {
            assert_eq!(allocations, 0, "{} in frame {frame} with {changes:?}", D::NAME);
            steady_frames += 1;
        }
    }
    assert!(steady_frames >= 50, "{} had only {steady_frames} steady frames", D::NAME);
}

#[test]
fn a_frame_allocates_only_when_it_is_larger_than_any_before() {
    rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(|| {
        // Each tear adds a point, and so makes a larger frame with no more instances.
        check::<tornado::TornadoDemo>(&[("view.strain", "true"), ("bars.break_resistance", "1e6")]);
        // So does each new cell, so these fish are kept from spreading.
        let tank = ("bounds", "(min: (-30, -20, -30), max: (30, 20, 30))");
        check::<boids::BoidsDemo>(&[tank, ("view", "(cells: true, ride: true)")]);
        check::<wall_fracture::WallDemo>(&[("view", "Joints")]);
        check::<wall_fracture::WallDemo>(&[("view", "Stress")]);
    });
}
