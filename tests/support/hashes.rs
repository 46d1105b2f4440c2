//! The pinned state hashes of `tests/hashes.txt`.

use common::app::Demo;

use super::report;
use crate::Tested;

#[test]
fn the_built_in_scenes_have_their_pinned_hashes() {
    let mut kernels_of_the_default = Vec::new();
    for line in include_str!("../hashes.txt").lines().filter(|line| !line.starts_with('#')) {
        let [demo, scene, kernel, steps, hash] = Vec::from_iter(line.split_whitespace())[..] else {
            panic!("`{line}` should have five columns");
        };
        if demo == Tested::NAME {
            let found = report(&["--scene", scene, "--kernel", kernel, "--steps", steps]);
            assert_eq!(found["state_hash"], hash, "if the change is meant, update `{line}`");
            if is_the_default(scene) {
                kernels_of_the_default.push(kernel);
            }
        }
    }
    assert_eq!(kernels_of_the_default, ["tuned", "reference"]);
}

fn is_the_default(scene: &str) -> bool {
    let listed = super::stdout(super::program(&["--list-scenes"]).output().unwrap());
    listed.split_whitespace().next() == Some(scene)
}
