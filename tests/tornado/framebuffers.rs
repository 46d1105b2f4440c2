//! The window with a driver that is stricter about framebuffers than Mesa, or that refuses some.

use std::process::Command;

use crate::SAMPLE;
use crate::support::display::{Display, Played};
use crate::support::stdout;

const FLAGS: [&str; 4] = ["--size=320x180", "--skip=20", "--steps=24", "--quality=medium"];

/// Puts `strict_driver.c` between the demo and Mesa.
fn refuse(display: &mut Display, images: &str) {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/tornado/strict_driver.c");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", source, "-Wl,--no-as-needed", "-l:libGLX.so.0", "-ldl"]);
    stdout(compiler.arg("-o").arg(display.path("libGL.so")).output().unwrap());
    let folder = display.path("").display().to_string();
    display.environment = vec![("LD_LIBRARY_PATH", folder), ("REFUSE", images.into())];
}

/// The picture, and what the demo says that it goes without.
fn watch(display: &Display) -> (Played, Vec<String>) {
    let played = display.finish(display.open(&[SAMPLE.light, &FLAGS].concat()));
    let mut missed = Vec::new();
    for line in display.messages().lines() {
        if let Some(rest) = line.strip_prefix("warning: going on without ") {
            missed.push(rest.split(':').next().unwrap().to_owned());
        }
    }
    (played, missed)
}

#[test]
fn the_shadow_map_is_complete_by_the_rules_before_opengl_4_1() {
    let Some(mut display) = Display::start() else { return };
    let (usual, _) = watch(&display);
    refuse(&mut display, "");
    let (strict, missed) = watch(&display);
    assert_eq!(missed, [""; 0]);
    assert!(strict.pixels == usual.pixels);
}

#[test]
fn with_no_shadow_map_only_the_shadows_are_missing() {
    let Some(mut display) = Display::start() else { return };
    let (usual, _) = watch(&display);
    refuse(&mut display, "shadow map");
    let (lit, missed) = watch(&display);
    assert_eq!(missed, ["shadows"]);
    assert!((0.001..0.1).contains(&lit.difference(&usual)), "{}", lit.difference(&usual));
    let is_darker = |(lit, usual): (&[u8; 3], &[u8; 3])| lit[1] < usual[1].saturating_sub(1);
    assert!(!lit.pixels.iter().zip(&usual.pixels).any(is_darker));
}

#[test]
fn with_no_samples_only_the_edges_differ() {
    let Some(mut display) = Display::start() else { return };
    let (usual, _) = watch(&display);
    refuse(&mut display, "samples");
    let (jagged, missed) = watch(&display);
    assert_eq!(missed, ["anti-aliasing"]);
    assert!((0.001..0.1).contains(&jagged.difference(&usual)), "{}", jagged.difference(&usual));
}

#[test]
fn with_no_framebuffer_at_all_the_window_still_shows_the_scene_and_a_recording_is_refused() {
    let Some(mut display) = Display::start() else { return };
    refuse(&mut display, "samples, shadow map");
    let (off_screen, _) = watch(&display);
    refuse(&mut display, "pictures, shadow map");
    let (direct, missed) = watch(&display);
    assert_eq!(missed, ["shadows", "anti-aliasing", "a picture off the screen"]);
    // Only the corners are not dimmed.
    assert!(direct.difference(&off_screen) < 0.1, "{}", direct.difference(&off_screen));

    let mut demo = display.open(&[SAMPLE.light, &FLAGS, &["--record=frames"]].concat());
    assert_eq!(demo.0.wait().unwrap().code(), Some(1));
    assert!(display.messages().contains("cannot take a picture of 320x180"));
}
