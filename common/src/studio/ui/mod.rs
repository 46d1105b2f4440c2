//! What lies over the picture: the overlay, and the panel with its tabs.
//!
//! While the panel is closed, egui runs only when the overlay's figures are due, and other frames
//! draw its last triangles again.

mod backend;
mod entities_tab;
mod field_editor;
mod overlay;
mod panel;
mod plot;
mod scene_tab;
mod schedule_tab;
mod speed_tab;
mod style;
mod timeline;

use std::collections::VecDeque;
use std::time::Duration;

use super::command::Command;
use super::events::Event;
use super::workbench::{Playback, Workbench};
use crate::app::cli::Flags;
use crate::app::{Demo, Error, Kernel, Progress};
use crate::canvas::Canvas;
use crate::canvas::camera::View;
use backend::Backend;
use overlay::Overlay;
use panel::{Panel, Tab};

/// What the interface shows, and where it puts what the player asks for.
pub(super) struct Subject<'a, D: Demo> {
    pub(super) workbench: &'a Workbench<D>,
    pub(super) playback: &'a Playback,
    pub(super) view: &'a View,
    pub(super) commands: &'a mut VecDeque<Command>,
}

impl<D: Demo> Subject<'_, D> {
    fn ask(&mut self, command: Command) {
        self.commands.push_back(command);
    }

    fn ask_if(&mut self, response: egui::Response, command: Command) {
        self.commands.extend(response.clicked().then_some(command));
    }
}

pub(super) struct Interface<D: Demo> {
    backend: Backend,
    overlay: Overlay,
    panel: Panel<D>,
}

impl<D: Demo> Interface<D> {
    pub(super) fn new(flags: &Flags) -> Result<Self, Error> {
        let overlay = Overlay::new(D::CONTROLS, !flags.no_overlay);
        Ok(Self { backend: Backend::new()?, overlay, panel: Panel::new(flags.panel) })
    }

    /// Whether the event is the interface's, and so not the demo's or the camera's.
    pub(super) fn takes(&mut self, event: Event) -> bool {
        self.backend.takes(event, self.panel.is_open)
    }

    /// Whether it must be laid out before the next event can be given to the right owner.
    pub(super) fn must_settle(&self) -> bool {
        self.backend.must_settle()
    }

    /// Call this once a frame.
    pub(super) fn is_due(&mut self, canvas: &Canvas) -> bool {
        self.overlay.begin_frame(canvas) || self.panel.is_open || self.backend.is_stale()
    }

    pub(super) fn lay_out(&mut self, subject: &mut Subject<D>) {
        self.backend.run(|context| {
            let taken = self.panel.show(context, subject);
            let buttons = self.overlay.show(context, subject, self.panel.is_open);
            [taken, buttons[0], buttons[1]]
        });
    }

    pub(super) fn paint(&self) {
        self.backend.paint();
    }

    /// Fills the window.
    pub(super) fn draw_progress(&mut self, progress: &Progress) {
        self.backend.run(|context| {
            overlay::progress(context, progress);
            [egui::Rect::NOTHING; 3]
        });
        self.backend.paint();
        self.backend.refresh();
    }

    /// Something that it shows has changed.
    pub(super) fn refresh(&mut self) {
        self.backend.refresh();
        self.panel.scene.forget_form();
    }

    pub(super) fn forget_the_run(&mut self) {
        self.overlay.notice = None;
        self.panel.forget_the_run();
    }

    pub(super) fn tell(&mut self, message: String) {
        self.overlay.announce(message, false);
    }

    /// Shows an error until the player dismisses it, or a scene starts.
    pub(super) fn warn(&mut self, message: String) {
        self.overlay.announce(format!("error: {message}"), true);
    }

    pub(super) fn toggle_overlay(&mut self) {
        self.overlay.is_visible ^= true;
    }

    pub(super) fn toggle_panel(&mut self) {
        self.panel.is_open ^= true;
        self.backend.settle();
    }

    pub(super) fn is_picking(&self) -> bool {
        self.panel.shows(Tab::Entities)
    }

    pub(super) fn shows_timeline(&self) -> bool {
        self.panel.shows(Tab::Speed)
    }

    pub(super) fn note_step(&mut self, time: Duration, kernel: Kernel, threads: usize) {
        self.panel.speed.note_step(time, (kernel, threads));
    }
}

/// `1234567` as `1,234,567`.
fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
