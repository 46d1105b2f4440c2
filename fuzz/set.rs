//! Any `PATH=VALUE` is refused, or gives a scene that prints and loads again to the same values.

#![no_main]

use common::scene::{Scene, SceneSource, to_ron};

fn set<S: Scene>(text: &str, path: &str, value: &str) {
    if let Ok(scene) = SceneSource::text("frozen", text).set(path, value).load::<S>() {
        let printed = SceneSource::text("printed", to_ron(&scene).unwrap());
        assert!(printed.load::<S>().unwrap() == scene);
    }
}

libfuzzer_sys::fuzz_target!(|argument: &str| {
    let Some((path, value)) = argument.split_once('=') else { return };
    set::<tornado::scene::Scene>(include_str!("../tests/tornado/frozen/v1.ron"), path, value);
    set::<boids::scene::Scene>(include_str!("../tests/boids/frozen/v1.ron"), path, value);
    let wall = include_str!("../tests/wall_fracture/frozen/v1.ron");
    set::<wall_fracture::scene::Scene>(wall, path, value);
});
