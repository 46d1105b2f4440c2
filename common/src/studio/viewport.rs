//! From a simulation to a picture: the player's camera, the renderer, and how finely it draws.

use glam::{UVec2, Vec2};
use macroquad::window::screen_dpi_scale;

use super::playback::Playback;
use crate::app::clock::Clock;
use crate::app::console::say;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::simulation::Simulation;
use crate::canvas::camera::{Camera, View};
use crate::canvas::{Canvas, Quality};
use crate::gfx::{Picture, Renderer, Shot, is_software, window_size};

pub(super) fn window_points() -> Vec2 {
    window_pixels().as_vec2() / screen_dpi_scale()
}

pub(super) fn window_pixels() -> UVec2 {
    window_size()
}

pub(super) struct Viewport {
    pub(super) camera: Camera,
    pub(super) quality: Quality,
    /// For pictures that are saved, and so may take their time.
    pub(super) saved_quality: Quality,
    /// Those of the last picture.
    pub(super) draw_calls: usize,
    renderer: Renderer,
}

impl Viewport {
    pub(super) fn new(quality: Option<Quality>) -> Self {
        let usual = if is_software() { Quality::Low } else { Quality::High };
        Self {
            camera: Camera::default(),
            quality: quality.unwrap_or(usual),
            saved_quality: quality.unwrap_or(Quality::High),
            draw_calls: 0,
            renderer: Renderer::new(),
        }
    }

    pub(super) fn set_quality(&mut self, quality: Quality) {
        self.quality = quality;
        self.saved_quality = quality;
    }

    /// Call this before drawing another simulation than the last.
    pub(super) fn forget_the_run(&mut self) {
        self.renderer.forget_layers();
    }

    pub(super) fn view<D: Demo>(&mut self, simulation: &Simulation<D>) -> View {
        self.camera.view(&simulation.resource::<Canvas>().framing, window_points())
    }

    /// Has the per-frame systems fill the canvas, for this camera.
    pub(super) fn extract<D: Demo>(
        &self,
        simulation: &mut Simulation<D>,
        playback: &Playback,
        blend: f32,
    ) -> Result<(), Error> {
        self.extract_for(simulation, playback, blend, window_pixels())
    }

    fn extract_for<D: Demo>(
        &self,
        simulation: &mut Simulation<D>,
        playback: &Playback,
        blend: f32,
        size: UVec2,
    ) -> Result<(), Error> {
        simulation.resource_mut::<Canvas>().viewer = Some((self.camera, size.as_vec2()));
        playback.on_threads(|| simulation.extract(blend).map(drop))
    }

    /// Draws the present moment, off the screen.
    pub(super) fn render<D: Demo>(
        &mut self,
        simulation: &mut Simulation<D>,
        playback: &Playback,
        quality: Quality,
        size: UVec2,
    ) -> Result<(), Error> {
        self.extract_for(simulation, playback, playback.blend(), size)?;
        let view = self.camera.view(&simulation.resource::<Canvas>().framing, size.as_vec2());
        let time = simulation.resource::<Clock>().frame_time();
        let shot = Shot { view: &view, time, quality, size };
        self.draw_calls = self.renderer.draw(&simulation.resource(), &shot)?;
        self.renderer.take_warnings().into_iter().for_each(say);
        Ok(())
    }

    /// Renders a picture to be saved, and reads it back.
    pub(super) fn capture<D: Demo>(
        &mut self,
        simulation: &mut Simulation<D>,
        playback: &Playback,
        size: UVec2,
    ) -> Result<Picture, Error> {
        self.render(simulation, playback, self.saved_quality, size)?;
        let picture = self.renderer.read(size)?;
        // A window manager may give a recording's window another shape. Stretched over that, the picture
        // would not show things where a click finds them.
        let window = window_pixels();
        if size.x * window.y != size.y * window.x {
            self.render(simulation, playback, self.quality, window)?;
        }
        Ok(picture)
    }

    /// Fills the window with what was rendered last.
    pub(super) fn show(&mut self) -> Result<(), Error> {
        self.renderer.show()
    }
}
