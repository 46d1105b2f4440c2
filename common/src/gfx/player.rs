//! The frame loop: input, fixed steps, extraction, drawing.

use std::time::{Duration, Instant};

use glam::Vec2;
use macroquad::input::{KeyCode, is_key_pressed, is_quit_requested, prevent_quit};
use macroquad::window::{next_frame, screen_height, screen_width};

use super::capture::write_screenshot;
use super::controls::{Action, Controls};
use super::loading::Loading;
use super::overlay::Overlay;
use super::renderer::Renderer;
use crate::app::pacer::Pacer;
use crate::app::progress::PATIENCE;
use crate::app::run::Job;
use crate::app::{Clock, Demo, Error, Simulation};
use crate::canvas::Canvas;
use crate::canvas::camera::Camera;

/// Simulated seconds in a real one, in slow motion.
const SLOW_MOTION: f64 = 0.125;

pub(super) async fn play<D: Demo>(
    job: Job<D>,
    loading: Loading<D>,
    ready: Option<Simulation<D>>,
) -> Result<(), Error> {
    prevent_quit();
    let overlay = Overlay::new(D::CONTROLS, !job.flags.no_overlay)?;
    let simulation = match ready {
        Some(simulation) => simulation,
        None => show_progress(&job, loading, &overlay)
            .await?
            .ok_or_else(|| Error::new("the window was closed before the scene was ready"))?,
    };
    let mut controls = Controls::new(D::CONTROLS);
    let mut player = Player {
        simulation,
        pacer: Pacer::new(D::STEPS_PER_SECOND),
        camera: Camera::default(),
        renderer: Renderer::new(),
        overlay,
        paused: false,
        slow: false,
        closing: false,
        job,
    };
    let flags = &player.job.flags;
    player.simulation.step(flags.skip.min(flags.steps.unwrap_or(u64::MAX)))?;
    player.simulation.extract(1.0)?;
    let mut last_frame = Instant::now();
    loop {
        let view =
            player.camera.view(&player.simulation.resource::<Canvas>().framing, window_size());
        for action in controls.poll(&view) {
            player.act(action).await?;
        }
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        player.advance(elapsed.as_secs_f64())?;
        player.closing |= is_quit_requested() || player.has_run_its_steps();
        player.draw()?;
        if player.closing {
            let screenshot =
                player.job.outputs.screenshot.as_ref().map_or(Ok(()), write_screenshot);
            return player.job.finish(&mut player.simulation).and(screenshot);
        }
        next_frame().await;
    }
}

/// Draws the bar until the simulation is ready, or gives nothing if the player quits first.
async fn show_progress<D: Demo>(
    job: &Job<D>,
    loading: Loading<D>,
    overlay: &Overlay,
) -> Result<Option<Simulation<D>>, Error> {
    // A slow frame rate leaves the processor to the work.
    const FRAME: Duration = Duration::from_millis(50);
    loop {
        overlay.draw_progress(&loading.progress);
        next_frame().await;
        if is_quit_requested() || is_key_pressed(KeyCode::Escape) {
            return Ok(None);
        }
        if let Some(simulation) = loading.wait(job, FRAME)? {
            return Ok(Some(simulation));
        }
    }
}

fn window_size() -> Vec2 {
    Vec2::new(screen_width(), screen_height()).max(Vec2::ONE)
}

struct Player<D: Demo> {
    job: Job<D>,
    simulation: Simulation<D>,
    pacer: Pacer,
    camera: Camera,
    renderer: Renderer,
    overlay: Overlay,
    paused: bool,
    slow: bool,
    closing: bool,
}

impl<D: Demo> Player<D> {
    async fn act(&mut self, action: Action) -> Result<(), Error> {
        match action {
            Action::TogglePause => self.paused = !self.paused,
            Action::ToggleSlowMotion => self.slow = !self.slow,
            Action::SingleStep => {
                self.paused = true;
                self.simulation.step(u64::from(!self.has_run_its_steps()))?;
            }
            Action::Restart => {
                let loading = Loading::begin(&self.job)?;
                let restarted = match loading.wait(&self.job, PATIENCE)? {
                    None => show_progress(&self.job, loading, &self.overlay).await?,
                    ready => ready,
                };
                self.closing |= restarted.is_none();
                if let Some(simulation) = restarted {
                    self.simulation = simulation;
                    self.renderer.forget_layers();
                }
            }
            Action::ToggleOverlay => self.overlay.visible = !self.overlay.visible,
            Action::Quit => self.closing = true,
            Action::Camera(motion) => self.camera.apply(motion),
            Action::Demo(input) => self.simulation.send(input),
        }
        Ok(())
    }

    fn has_run_its_steps(&self) -> bool {
        self.job.flags.steps.is_some_and(|limit| self.simulation.resource::<Clock>().step >= limit)
    }

    fn advance(&mut self, elapsed: f64) -> Result<(), Error> {
        if self.paused || self.closing {
            return Ok(());
        }
        self.pacer.begin_frame(if self.slow { elapsed * SLOW_MOTION } else { elapsed });
        let start = Instant::now();
        while !self.has_run_its_steps() && self.pacer.take_step(start.elapsed().as_secs_f64()) {
            self.simulation.step(1)?;
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<(), Error> {
        // A still picture shows the very state that a dump would hold.
        let blend = if self.paused || self.closing { 1.0 } else { self.pacer.blend() };
        self.simulation.resource_mut::<Canvas>().viewer = Some((self.camera, window_size()));
        self.simulation.extract(blend)?;
        let canvas = self.simulation.resource::<Canvas>();
        let view = self.camera.view(&canvas.framing, window_size());
        let time = self.simulation.resource::<Clock>().frame_time();
        let draw_calls = self.renderer.draw(&canvas, &view, time)?;
        self.overlay.draw(&self.simulation, self.paused, draw_calls);
        Ok(())
    }
}
