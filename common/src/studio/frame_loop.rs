//! The frame loop: input, fixed steps, extraction, drawing.

use std::collections::VecDeque;
use std::time::Duration;

use glam::Vec2;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::time::{get_frame_time, get_time};
use macroquad::window::{next_frame, request_new_screen_size};

use super::command::Command;
use super::controls::Controls;
use super::dropped::Drops;
use super::edits::Edits;
use super::events::{Events, dropped_files};
use super::loader::{self, Loading};
use super::playback::Playback;
use super::recorder::Recorder;
use super::state::Studio;
use super::ui::{Interface, Subject};
use super::viewport::{Viewport, window_pixels, window_points};
use super::workbench::Workbench;
use super::{interpreter, screenshot};
use crate::app::cli::Flags;
use crate::app::console::say;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::interrupt;
use crate::app::job::{Job, OutputKind, WindowResults};
use crate::app::report::FrameTimes;
use crate::app::setup::Setup;
use crate::app::simulation::Simulation;
use crate::app::step_times::milliseconds;
use crate::canvas::camera::View;
use crate::time::Instant;

/// How often the scene's files are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// All that happens in an open window. `ready` is what `loading` gave, if it has finished.
pub(super) async fn play<D: Demo>(
    job: Job,
    setup: Setup<D>,
    loading: Loading<D>,
    ready: Option<Simulation<D>>,
) -> Result<(), Error> {
    prevent_quit();
    #[cfg(windows)]
    crate::gfx::refuse_drops();
    scale_to_the_screen(&job.flags);
    let mut interface = Interface::new(&job.flags)?;
    let started = match ready {
        None => loading.wait_with_bar(&job, &setup, &mut interface).await?,
        ready => ready,
    };
    let Some(simulation) = started else {
        return Err(Error::new("the window was closed before the scene was ready"));
    };
    interrupt::listen();

    let skip = job.flags.skip;
    let mut frame_loop = FrameLoop::new(Studio {
        workbench: Workbench::new(setup, simulation, Edits::default()),
        playback: Playback::new(&job.flags, D::STEPS_PER_SECOND),
        viewport: Viewport::new(job.flags.quality),
        interface,
        drops: Drops::default(),
        has_stale_input: false,
        job,
    })?;
    loader::go_to_opening(&mut frame_loop.studio, skip).await?;
    match frame_loop.run().await {
        Ok(frames) => frame_loop.finish(frames),
        Err(error) => {
            // The state cannot be trusted, but what was recorded can.
            if let Some(recorder) = frame_loop.recorder {
                recorder.finish()?;
            }
            Err(error)
        }
    }
}

/// Some systems open a window in pixels, which leaves little room on a dense screen.
fn scale_to_the_screen(flags: &Flags) {
    let usual = Vec2::from(flags.size().map(f32::from));
    let is_ours_to_choose =
        flags.size.is_none() && flags.record.is_none() && cfg!(not(target_arch = "wasm32"));
    if is_ours_to_choose && window_pixels().as_vec2() == usual && window_points().x < usual.x {
        request_new_screen_size(usual.x, usual.y);
    }
}

struct FrameLoop<D: Demo> {
    studio: Studio<D>,
    recorder: Option<Recorder>,
    events: Events,
    controls: Controls,
    commands: VecDeque<Command>,
}

impl<D: Demo> FrameLoop<D> {
    fn new(studio: Studio<D>) -> Result<Self, Error> {
        let recorder = match &studio.job.flags.record {
            Some(path) => Some(Recorder::new(&studio.job, path)?),
            None => None,
        };
        Ok(Self {
            studio,
            recorder,
            events: Events::new(),
            controls: Controls::new(D::CONTROLS),
            commands: VecDeque::new(),
        })
    }

    async fn run(&mut self) -> Result<FrameTimes, Error> {
        let mut frames = FrameTimes::default();
        let mut last_frame = Instant::now();
        let mut last_poll = last_frame;
        loop {
            if last_poll.elapsed() >= POLL_INTERVAL {
                last_poll = Instant::now();
                if self.studio.workbench.watch.has_changed() {
                    self.commands.push_back(Command::Reload);
                }
            }
            self.take_input().await;
            let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
            self.studio.playback.is_closing |= interrupt::is_raised();
            self.advance(elapsed).or_else(|error| self.halt(error))?;
            self.studio.playback.is_closing |= self.has_reached_the_end();
            self.draw_scene()?;

            let interface_start = Instant::now();
            self.draw_interface();
            frames.add(milliseconds(elapsed), milliseconds(interface_start.elapsed()));
            if self.studio.playback.is_closing {
                return Ok(frames);
            }
            next_frame().await;
        }
    }

    /// Writes each file that was asked for, even if another cannot be written.
    fn finish(self, frames: FrameTimes) -> Result<(), Error> {
        let Studio { job, workbench, playback, viewport, .. } = self.studio;
        let Workbench { setup, mut simulation, trace, edits, .. } = workbench;
        if job.flags.save_replay.is_some() && edits.any_wait() {
            say("note: the replay leaves out the changes that waited for a restart".to_owned());
        }
        let screenshot =
            job.output(OutputKind::Screenshot).map_or(Ok(()), screenshot::write_window);
        let recording = self.recorder.map_or(Ok(()), Recorder::finish);
        let results = WindowResults {
            frames: Some(frames),
            camera: Some(viewport.camera.viewpoint),
            spans: trace,
        };
        playback.on_threads(|| job.finish(&setup, &mut simulation, results))?;
        screenshot?;
        recording?;
        interrupt::check_not_cut_short(simulation.steps_done(), job.flags.steps)
    }

    /// Each event takes effect before the next is looked at. On a slow machine, a click in a text
    /// box and the typing that follows may come in one frame.
    async fn take_input(&mut self) {
        let files = dropped_files();
        self.commands.extend((!files.is_empty()).then_some(Command::Drop(files)));
        self.execute_commands().await;
        while let Some(event) = self.events.next() {
            if !self.studio.interface.takes(event) {
                let view = self.view();
                self.controls.picks = self.studio.interface.is_picking();
                self.commands.extend(self.controls.handle(event, &view, get_time()));
            }
            self.execute_commands().await;
            while self.studio.interface.must_settle() {
                self.lay_out();
                self.execute_commands().await;
            }
        }
        let view = self.view();
        self.commands.extend(self.controls.hold(&view, get_time()));
        self.commands.extend(self.controls.pan_by_arrows(get_frame_time()));
        self.commands.extend(is_quit_requested().then_some(Command::Quit));
        self.execute_commands().await;
    }

    async fn execute_commands(&mut self) {
        interpreter::execute_all(&mut self.studio, &mut self.commands).await;
        if std::mem::take(&mut self.studio.has_stale_input) {
            self.events.discard();
        }
    }

    /// Runs the steps that are due, `elapsed` after the last frame.
    fn advance(&mut self, elapsed: Duration) -> Result<(), Error> {
        let studio = &mut self.studio;
        if !studio.playback.is_running() {
            return Ok(());
        }
        studio.playback.pacer.begin_frame(elapsed.as_secs_f64(), studio.playback.speed);
        let start = Instant::now();
        while !studio.has_run_its_steps()
            && studio.playback.pacer.take_step(start.elapsed().as_secs_f64())
        {
            studio.step()?;
        }
        Ok(())
    }

    /// A player can undo what made a step fail, and restart. A run of a set length has no player.
    fn halt(&mut self, error: Error) -> Result<(), Error> {
        if self.studio.job.flags.steps.is_some() {
            return Err(error);
        }
        self.studio.playback.is_paused = true;
        self.studio.interface.warn(error.to_string());
        Ok(())
    }

    /// A recording goes on until its frames have caught up with the last step.
    fn has_reached_the_end(&self) -> bool {
        self.studio.has_run_its_steps()
            && (self.recorder.is_none() || self.studio.playback.pacer.is_past_the_last_step())
    }

    fn draw_scene(&mut self) -> Result<(), Error> {
        let Studio { job, workbench, playback, viewport, .. } = &mut self.studio;
        let simulation = &mut workbench.simulation;
        match &mut self.recorder {
            Some(recorder) if recorder.wants_frame(playback) => {
                let picture = viewport.capture(simulation, playback, recorder.size)?;
                recorder.add(picture)?;
            }
            _ => {
                let is_saved = playback.is_closing && job.flags.screenshot.is_some();
                let quality = if is_saved { viewport.saved_quality } else { viewport.quality };
                viewport.render(simulation, playback, quality, window_pixels())?;
            }
        }
        viewport.show()
    }

    fn draw_interface(&mut self) {
        let Studio { job, workbench, playback, interface, .. } = &mut self.studio;
        workbench.update_timeline(interface.shows_timeline(), job.flags.trace.is_some());
        if interface.is_due(&workbench.simulation.resource()) || playback.is_closing {
            self.lay_out();
        }
        self.studio.interface.paint();
    }

    fn lay_out(&mut self) {
        let view = self.view();
        let Studio { workbench, playback, viewport, interface, .. } = &mut self.studio;
        let commands = &mut self.commands;
        interface.lay_out(&mut Subject { workbench, playback, viewport, view: &view, commands });
        viewport.camera.covered = interface.covered_share();
    }

    fn view(&mut self) -> View {
        self.studio.viewport.view(&self.studio.workbench.simulation)
    }
}
