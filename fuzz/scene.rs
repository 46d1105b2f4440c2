//! Any text is refused, or is a scene that prints and loads again to the same values.

#![no_main]

use common::scene::{Scene, SceneSource, to_ron};

fn load<S: Scene>(text: &str) {
    if let Ok(scene) = SceneSource::text("fuzzed", text).load::<S>() {
        let printed = SceneSource::text("printed", to_ron(&scene).unwrap());
        assert!(printed.load::<S>().unwrap() == scene);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    load::<tornado::scene::Scene>(&text);
    load::<boids::scene::Scene>(&text);
    load::<wall_fracture::scene::Scene>(&text);
});
