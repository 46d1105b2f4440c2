//! The real window, with real key and mouse events.

use std::collections::HashSet;

use super::display::Display;
use super::report;
use crate::SAMPLE;

#[test]
fn the_window_draws_a_picture_that_changes_and_runs_the_same_steps_as_headless() {
    let Some(display) = Display::start() else { return };
    let (first, later) = (display.watch("0"), display.watch("90"));
    assert!(
        first.pixels.iter().collect::<HashSet<_>>().len() > 1000,
        "the picture is nearly blank"
    );
    assert_eq!(first.pixels.len(), 1280 * 720);
    assert!(later.difference(&first) > 0.01);
    let headless = report(&[SAMPLE.light, &["--steps", "90"]].concat());
    assert_eq!(
        (&later.report["steps"], &later.report["state_hash"]),
        (&90.into(), &headless["state_hash"])
    );
}

#[test]
fn the_keys_and_the_mouse_do_what_the_list_says() {
    let Some(display) = Display::start() else { return };
    let start = display.watch("0");
    assert_eq!(display.play("key n key n key n").report["steps"], 3);

    let orbit = "mousedown 3 mousemove 760 400 mouseup 3";
    let pan = "keydown Shift_L mousedown 1 mousemove 760 400 mouseup 1 keyup Shift_L";
    for script in [orbit, pan, "click --repeat 3 4", "key h"] {
        assert!(display.play(script).difference(&start) > 0.01, "`{script}` changed nothing");
    }
    let undone = display.play(&format!("{orbit} {pan} click 5 key n key f key r"));
    assert_eq!(undone.difference(&start), 0.0);
}
