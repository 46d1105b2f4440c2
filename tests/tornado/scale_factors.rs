//! The window on dense screens, which X11 tells of by `Xft.dpi`.

use std::fs;
use std::process::Command;

use glam::DVec3;

use crate::SAMPLE;
use crate::support::display::{Display, Played, Process, skip_for_want_of};
use crate::support::stdout;

const SCALES: [f32; 3] = [1.0, 1.5, 2.0];
/// Neither side is a whole number of points at 1.5 or 2.
const SIZE: (&str, [u32; 2]) = ("--size=641x361", [641, 361]);

fn start_at(scale: f32) -> Option<Display> {
    let display = Display::start()?;
    let settings = display.path("resources");
    fs::write(&settings, format!("Xft.dpi: {}\n", 96.0 * scale)).unwrap();
    let mut xrdb = Command::new("xrdb");
    xrdb.args(["-nocpp", "-display", &display.name]).arg(settings);
    let Ok(output) = xrdb.output() else {
        skip_for_want_of("xrdb");
        return None;
    };
    stdout(output);
    Some(display)
}

fn open(display: &Display, flags: &[&str]) -> Process {
    display.open_and_wait(&[SAMPLE.light, &["--quality=low"], flags].concat())
}

fn size_of_png(display: &Display, name: &str) -> [u32; 2] {
    let file = fs::File::open(display.path(name)).unwrap();
    png::Decoder::new(file).read_info().unwrap().info().size().into()
}

#[test]
fn a_click_finds_the_same_thing_and_the_pictures_are_the_same_at_every_scale() {
    let mut runs: Vec<(Played, Vec<u8>, DVec3)> = Vec::new();
    for scale in SCALES {
        let Some(display) = start_at(scale) else { return };
        let demo = open(&display, &[SIZE.0, "--paused"]);
        display.act("mousemove 450 270 click 1 key --repeat 5 n key Escape");
        let played = display.finish(demo);
        let replay = fs::read_to_string(display.path("replay.ron")).unwrap();
        assert_eq!(size_of_png(&display, "last.png"), SIZE.1);

        // On its own, since the note that it has been saved grows with the scale.
        let demo = open(&display, &[SIZE.0, "--paused"]);
        display.act("key p key Escape");
        display.finish(demo);
        assert_eq!(size_of_png(&display, "tornado-001.png"), SIZE.1);
        let saved = fs::read(display.path("tornado-001.png")).unwrap();
        runs.push((played, saved, clicked_direction(&replay)));
    }
    for (played, saved, direction) in &runs[1..] {
        // A pixel is a thousand times as much.
        assert!(direction.distance(runs[0].2) < 2e-6, "{direction} and {}", runs[0].2);
        assert_eq!(played.difference(&runs[0].0), 0.0);
        assert!(*saved == runs[0].1);
    }
}

fn clicked_direction(replay: &str) -> DVec3 {
    let after_click = replay.split_once("Click(").expect("the replay should have the click").1;
    let numbers = after_click.split_once("direction: (").unwrap().1.split_once(')').unwrap().0;
    DVec3::from_slice(&Vec::from_iter(numbers.split(',').map(|it| it.trim().parse().unwrap())))
}

#[test]
fn the_overlay_grows_with_the_scale() {
    let mut heights = Vec::new();
    for scale in SCALES {
        let Some(display) = start_at(scale) else { return };
        let [plain, overlaid] = ["", "key h"].map(|keys| {
            let demo = open(&display, &["--size=1280x720", "--paused"]);
            display.act(&format!("mousemove 640 360 {keys} key Escape"));
            display.finish(demo).pixels
        });
        // The margin above it does not depend on what it says.
        let first = plain.iter().zip(&overlaid).position(|(plain, overlaid)| plain != overlaid);
        heights.push((first.unwrap() / 1280) as f32);
    }
    assert!(heights[0] >= 4.0, "{heights:?}");
    for (scale, height) in SCALES.into_iter().zip(&heights) {
        assert!((height - scale * heights[0]).abs() <= 1.5, "{heights:?}");
    }
}

/// The last frame of a recording that begins after the xdotool `script`.
fn record(display: &Display, script: &str) -> Vec<u8> {
    let demo = open(display, &[SIZE.0, "--record=frames", "--paused", "--steps=6"]);
    display.act(&format!("mousemove 9 9 {script} key space"));
    display.finish(demo);
    let frames = fs::read_dir(display.path("frames")).unwrap();
    let last = frames.map(|frame| frame.unwrap().path()).max().unwrap();
    assert_eq!(size_of_png(display, last.to_str().unwrap()), SIZE.1);
    fs::read(last).unwrap()
}

#[test]
fn a_recording_is_the_same_at_every_scale_and_in_a_window_of_any_shape() {
    let mut frames = Vec::new();
    for scale in SCALES {
        let Some(display) = start_at(scale) else { return };
        frames.push(record(&display, ""));
    }
    let Some(display) = Display::start() else { return };
    frames.push(record(&display, "search --name ^tornado$ windowsize --sync 400 700"));
    assert_eq!(size_of_png(&display, "last.png"), [400, 700]);
    assert_eq!(frames.iter().position(|frame| *frame != frames[0]), None);
}
