//! Starts a scene in the window, with a progress bar while it is built or skips ahead.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use macroquad::input::{KeyCode, is_key_pressed, touches};
use macroquad::window::next_frame;
use simulation_basics::Progress;

use super::edits::Edits;
use super::events::wants_to_quit;
use super::state::Studio;
use super::ui::Interface;
use super::workbench::Workbench;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::job::Job;
use crate::app::progress_bar::BAR_DELAY;
use crate::app::setup::Setup;
use crate::app::simulation::Simulation;
use crate::scene::Scene;
use crate::time::Instant;

/// How often the progress bar is drawn.
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// The running simulation is replaced only by one that has started. Says whether the player waited
/// for that. `edits` are those that `setup` has in it.
pub(super) async fn start<D: Demo>(
    studio: &mut Studio<D>,
    setup: Setup<D>,
    edits: Edits,
) -> Result<bool, Error> {
    let Studio { job, workbench, playback, viewport, interface, .. } = studio;
    let loading = Loading::begin(job, &setup, playback.threads())?;
    let Some(simulation) = loading.finish(job, &setup, interface).await? else { return Ok(false) };
    *workbench = Workbench::new(setup, simulation, edits);
    viewport.forget_the_run();
    interface.forget_the_run();
    viewport.extract(&mut workbench.simulation, playback, 1.0).map(|()| true)
}

/// Puts the camera and the clock where the scene's script has them. `skip` overrides its steps.
pub(super) async fn go_to_opening<D: Demo>(
    studio: &mut Studio<D>,
    skip: Option<u64>,
) -> Result<(), Error> {
    let script = studio.workbench.setup.scene.script();
    studio.viewport.camera.viewpoint =
        script.as_ref().map(|script| script.camera).unwrap_or_default();
    let wanted = skip.unwrap_or(script.map_or(0, |script| script.skip));
    let steps = wanted.min(studio.job.flags.steps.unwrap_or(u64::MAX));
    skip_ahead(studio, steps).await?;
    studio.viewport.extract(&mut studio.workbench.simulation, &studio.playback, 1.0)
}

async fn skip_ahead<D: Demo>(studio: &mut Studio<D>, steps: u64) -> Result<(), Error> {
    let mut bar = Bar::new("skipping ahead", steps);
    for _ in 0..steps {
        studio.step()?;
        if !bar.advance(&mut studio.interface).await {
            break;
        }
    }
    Ok(())
}

/// The progress of a number of steps.
pub(super) struct Bar {
    progress: Progress,
    last_redraw: Instant,
}

impl Bar {
    pub(super) fn new(task: &'static str, steps: u64) -> Self {
        let progress = Progress::default();
        progress.begin(task, usize::try_from(steps).unwrap_or(usize::MAX));
        Self { progress, last_redraw: Instant::now() }
    }

    /// Counts a step, and says whether the player will wait any longer.
    pub(super) async fn advance<D: Demo>(&mut self, interface: &mut Interface<D>) -> bool {
        self.progress.advance(1);
        if self.last_redraw.elapsed() < REDRAW_INTERVAL {
            return true;
        }
        let will_wait = show_progress(&self.progress, interface).await;
        self.last_redraw = Instant::now();
        will_wait
    }
}

/// Draws one frame of a progress bar, and says whether the player will wait any longer. The frame loop
/// then sees the Esc too, or the wish to quit.
async fn show_progress<D: Demo>(progress: &Progress, interface: &mut Interface<D>) -> bool {
    interface.draw_progress(progress);
    next_frame().await;
    // A touch screen has no Esc.
    let has_two_fingers = touches().len() > 1;
    !(wants_to_quit() || is_key_pressed(KeyCode::Escape) || has_two_fingers)
}

/// A simulation whose start-up systems may be running on other threads.
pub(super) struct Loading<D: Demo> {
    progress: Progress,
    started: Receiver<Result<Simulation<D>, Error>>,
}

impl<D: Demo> Loading<D> {
    pub(super) fn begin(job: &Job, setup: &Setup<D>, threads: usize) -> Result<Self, Error> {
        Self::of(job.assemble(setup)?, threads)
    }

    pub(super) fn of(simulation: Simulation<D>, threads: usize) -> Result<Self, Error> {
        let progress = simulation.resource::<Progress>().clone();
        let (sender, started) = channel();
        let start = move || _ = sender.send(simulation.start());
        if D::SLOW_TO_START && cfg!(not(target_arch = "wasm32")) {
            // The window's thread is one of the usual pool, so this takes a pool of its own.
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .map_err(Error::no_threads)?
                .spawn(start);
        } else {
            start();
        }
        Ok(Self { progress, started })
    }

    /// The simulation, if it is ready within `timeout`.
    pub(super) fn wait(
        &self,
        job: &Job,
        setup: &Setup<D>,
        timeout: Duration,
    ) -> Result<Option<Simulation<D>>, Error> {
        // A page cannot wait, and there it is always ready.
        match self.started.try_recv().or_else(|_| self.started.recv_timeout(timeout)) {
            Ok(started) => job.announce(setup, started).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Error::new("the scene could not be built")),
        }
    }

    /// As [`wait_with_bar`](Self::wait_with_bar), but a short wait shows no bar.
    pub(super) async fn finish(
        self,
        job: &Job,
        setup: &Setup<D>,
        interface: &mut Interface<D>,
    ) -> Result<Option<Simulation<D>>, Error> {
        match self.wait(job, setup, BAR_DELAY)? {
            None => self.wait_with_bar(job, setup, interface).await,
            ready => Ok(ready),
        }
    }

    /// Draws the bar until the simulation is ready, or gives nothing if the player quits first.
    pub(super) async fn wait_with_bar(
        self,
        job: &Job,
        setup: &Setup<D>,
        interface: &mut Interface<D>,
    ) -> Result<Option<Simulation<D>>, Error> {
        while show_progress(&self.progress, interface).await {
            if let Some(simulation) = self.wait(job, setup, REDRAW_INTERVAL)? {
                return Ok(Some(simulation));
            }
        }
        self.progress.cancel();
        Ok(None)
    }
}
