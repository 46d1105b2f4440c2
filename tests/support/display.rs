//! A private Xvfb server, and the demo's real window on it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use super::{program, stdout};
use crate::SAMPLE;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(240);

/// A child process that does not outlive a failed test.
pub(crate) struct Process(pub(crate) Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Display {
    _server: Process,
    pub(crate) name: String,
    folder: TempDir,
    /// More variables for the demo, and so for its graphics driver.
    pub(crate) environment: Vec<(&'static str, String)>,
}

/// What a run in a window left behind.
pub(crate) struct Played {
    pub(crate) report: Value,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Played {
    /// The share of pixels that clearly differ.
    pub(crate) fn difference(&self, other: &Self) -> f64 {
        let differ =
            |(a, b): &(&[u8; 3], &[u8; 3])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12);
        self.pixels.iter().zip(&other.pixels).filter(differ).count() as f64
            / self.pixels.len() as f64
    }
}

pub(crate) fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Fails where the window's tests are required, and otherwise says that this one is skipped.
pub(crate) fn skip_for_want_of(programs: &str) {
    assert!(std::env::var_os("REQUIRE_DISPLAY").is_none(), "this needs {programs}");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Straight to the stream, since the harness hides what a passing test prints.
    let _ = writeln!(std::io::stderr(), "\n*** SKIPPED {test}: it needs {programs} ***");
}

impl Display {
    /// `None`, after a loud message, if Xvfb or xdotool is missing. With `REQUIRE_DISPLAY` set,
    /// that fails the test instead.
    pub(crate) fn start() -> Option<Self> {
        Self::start_with(&[])
    }

    /// The same, with more flags for Xvfb.
    pub(crate) fn start_with(flags: &[&str]) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1280x720x24",
            "-fbdir",
        ]);
        xvfb.arg(folder.path()).args(flags).stdout(Stdio::piped()).stderr(Stdio::null());
        // Under qemu, a program that is not there seems to start, and then exits with 127.
        let version = Command::new("xdotool").arg("version").output();
        let has_xdotool = version.is_ok_and(|output| output.status.code() != Some(127));
        let Some(Ok(server)) = has_xdotool.then(|| xvfb.spawn()) else {
            skip_for_want_of("Xvfb and xdotool");
            return None;
        };
        let (mut server, mut number) = (Process(server), String::new());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        let name = format!(":{}", number.trim());
        Some(Self { _server: server, name, folder, environment: Vec::new() })
    }

    /// Runs the light scene in a window, for `steps` steps.
    pub(crate) fn watch(&self, steps: &str) -> Played {
        self.finish(self.open(&[SAMPLE.light, &["--steps", steps]].concat()))
    }

    /// Opens the light scene, pauses it at step 0, runs the xdotool `script`, and quits.
    pub(crate) fn play(&self, script: &str) -> Played {
        let demo = self.open_and_wait(SAMPLE.light);
        self.act(&format!("mousemove 640 360 key space key r {script} key Escape"));
        self.finish(demo)
    }

    pub(crate) fn act(&self, script: &str) {
        let mut xdotool = Command::new("xdotool");
        stdout(
            xdotool.args(script.split_whitespace()).env("DISPLAY", &self.name).output().unwrap(),
        );
    }

    /// A file in the folder that the demo runs in.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn open(&self, flags: &[&str]) -> Process {
        let mut demo = program(&["--no-overlay", "--report=report.json", "--screenshot=last.png"]);
        demo.arg("--save-replay=replay.ron")
            .args(flags)
            .env("DISPLAY", &self.name)
            .envs(self.environment.iter().cloned())
            .current_dir(&self.folder);
        Process(demo.stderr(fs::File::create(self.path("messages")).unwrap()).spawn().unwrap())
    }

    pub(crate) fn open_and_wait(&self, flags: &[&str]) -> Process {
        wait_until("a blank screen", || !self.shows_a_picture());
        let mut demo = self.open(flags);
        wait_until("the first frame", || {
            self.shows_a_picture() || demo.0.try_wait().unwrap().is_some()
        });
        demo
    }

    pub(crate) fn messages(&self) -> String {
        fs::read_to_string(self.path("messages")).unwrap()
    }

    pub(crate) fn finish(&self, mut demo: Process) -> Played {
        wait_until("the window to close", || demo.0.try_wait().unwrap().is_some());
        assert!(demo.0.wait().unwrap().success(), "{}", self.messages());
        let read = |name| fs::read(self.path(name)).unwrap();
        let mut png =
            png::Decoder::new(std::io::Cursor::new(read("last.png"))).read_info().unwrap();
        let mut bytes = vec![0; png.output_buffer_size()];
        png.next_frame(&mut bytes).unwrap();
        Played {
            report: serde_json::from_slice(&read("report.json")).unwrap(),
            pixels: bytes.as_chunks().0.to_vec(),
        }
    }

    /// Xvfb keeps its screen in this file. A blank one has very few different bytes.
    fn shows_a_picture(&self) -> bool {
        let screen = fs::read(self.path("Xvfb_screen0")).unwrap();
        let mut seen = [false; 256];
        screen[screen.len() / 2..].iter().for_each(|&byte| seen[usize::from(byte)] = true);
        seen.iter().filter(|&&seen| seen).count() > 16
    }
}
