//! The wheel, the focus and the overlay's buttons, which are the same code in every demo.

use std::fs;

use crate::SAMPLE;
use crate::support::display::Display;

/// Rows of the key list.
const BALL_OR_BLAST: &str = "mousemove 1100 60 click 1";
const SINGLE_STEP: &str = "mousemove 1100 222 click 1";

/// The replay that the last run saved, without white space.
fn replay(display: &Display) -> String {
    fs::read_to_string(display.path("replay.ron")).unwrap().split_whitespace().collect()
}

fn camera(display: &Display) -> String {
    replay(display).split_once("camera:").unwrap().1.split_once("skip").unwrap().0.to_owned()
}

#[test]
fn a_drag_with_alt_or_ctrl_orbits_as_the_right_button_does_and_a_notch_zooms_by_one() {
    let Some(display) = Display::start() else { return };
    display.play("mousedown 3 mousemove 760 400 mouseup 3 click --repeat 2 4");
    let expected = camera(&display);
    assert!(expected.contains("yaw:-0.66") && expected.contains("zoom:2.0"), "{expected}");
    for key in ["Alt_L", "Control_R"] {
        display.play(&format!(
            "keydown {key} mousedown 1 mousemove 760 400 mouseup 1 keyup {key} click --repeat 2 4"
        ));
        assert_eq!(camera(&display), expected, "{key}");
        assert!(replay(&display).contains("actions:[]"));
    }
}

#[test]
fn what_is_down_when_the_window_loses_the_focus_is_released() {
    let Some(display) = Display::start() else { return };
    let demo = display.open_and_wait(&[SAMPLE.light, &["--paused"]].concat());
    let focus = "search --name ^wall_fracture$ windowfocus --sync";
    display.act(focus);
    display.act("mousemove 640 360 mousedown 1 sleep 2 keydown Left keydown Shift_L keydown v");
    // No window has the keyboard while the keys go up.
    display.act("windowfocus 0 keyup v keyup Left keyup Shift_L");
    display.act(focus);
    // The left button is still down, and with Shift the right one would pan.
    display.act("key f key v sleep 1 mousedown 3 mousemove 712 360 mouseup 3 sleep 1 key Escape");
    display.finish(demo);
    let (replay, camera) = (replay(&display), camera(&display));
    assert!(replay.contains("(0,Release),(0,Key('v')),]"), "{replay}");
    assert!(camera.contains("yaw:-0.4") && camera.contains("pan:(0.0,0.0,0.0)"), "{camera}");
}

#[test]
fn a_row_of_the_key_list_is_a_button_and_shows_its_mode_even_in_a_pause() {
    let Some(display) = Display::start() else { return };
    // Where the row has the colour of a mode, from left to right.
    let lit_after = |script: &str| {
        let played = display.play(&format!("key h {script}"));
        let row = played.pixels[52 * 1280..69 * 1280].iter().enumerate();
        let is_lit = |[red, green, blue]: [u8; 3]| red < 120 && green > 180 && blue > 230;
        let lit: Vec<usize> =
            row.filter(|(_, pixel)| is_lit(**pixel)).map(|(index, _)| index % 1280).collect();
        *lit.iter().min().unwrap()..=*lit.iter().max().unwrap()
    };
    let (ball, blast) = (lit_after(""), lit_after(BALL_OR_BLAST));
    assert!(ball.end() < blast.start(), "{ball:?} {blast:?}");
    assert_eq!(lit_after(&format!("key e {SINGLE_STEP} {BALL_OR_BLAST}")), ball);
    let replay = replay(&display);
    assert!(replay.contains("actions:[(0,Key('e')),(1,Key('e')),]"), "{replay}");
}
