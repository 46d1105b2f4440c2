//! The overlay and the panel as one, for the rest of the studio.

use std::time::Duration;

use macroquad::miniquad::KeyCode;
use simulation_basics::Progress;

use super::backend::{Backend, Claims};
use super::overlay::{self, Overlay};
use super::panel::{Panel, Tab};
use super::question::Question;
use super::speed_tab::Setting;
use super::style::{AMBER, ERROR, TEXT};
use super::subject::Subject;
use crate::app::cli::Flags;
use crate::app::console::say;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::kernel::Kernel;
use crate::canvas::Canvas;
use crate::studio::command::Command;
use crate::studio::events::Event;

pub(in crate::studio) struct Interface<D: Demo> {
    backend: Backend,
    overlay: Overlay,
    panel: Panel<D>,
    question: Option<Question>,
}

impl<D: Demo> Interface<D> {
    pub(in crate::studio) fn new(flags: &Flags) -> Result<Self, Error> {
        let overlay = Overlay::new(!flags.no_overlay);
        Ok(Self {
            backend: Backend::new()?,
            overlay,
            panel: Panel::new(flags.panel),
            question: None,
        })
    }

    /// Whether the event is the interface's, and so not the demo's or the camera's.
    pub(in crate::studio) fn takes(&mut self, event: Event) -> bool {
        if self.question.is_some()
            && let Event::Key { code, is_down: true, is_repeat, .. } = event
        {
            if code != KeyCode::Escape || is_repeat {
                return true;
            }
            if self.asks_about(&Command::Quit) {
                return false;
            }
            self.question = None;
            self.backend.settle();
            return true;
        }
        self.backend.takes(event, self.is_open())
    }

    fn is_open(&self) -> bool {
        self.panel.is_open || self.question.is_some()
    }

    /// Its command comes again as [`Command::Agreed`], if the player agrees.
    pub(in crate::studio) fn ask(&mut self, question: Question) {
        say(question.text.clone());
        self.question = Some(question);
        self.backend.settle();
    }

    pub(in crate::studio) fn asks_about(&self, command: &Command) -> bool {
        self.question.as_ref().is_some_and(|question| question.command == *command)
    }

    /// Whether it must be laid out before the next event can be given to the right owner.
    pub(in crate::studio) fn must_settle(&self) -> bool {
        self.backend.must_settle()
    }

    /// Call this once a frame.
    pub(in crate::studio) fn is_due(&mut self, canvas: &Canvas) -> bool {
        self.overlay.begin_frame(canvas) || self.is_open() || self.backend.is_stale()
    }

    pub(in crate::studio) fn lay_out(&mut self, subject: &mut Subject<D>) {
        let is_touch = self.backend.is_touch;
        self.backend.run(|context| {
            let mut panel = self.panel.show(context, subject);
            let buttons = self.overlay.show(context, subject, self.panel.is_open, is_touch);
            if let Some(question) = self.question.take() {
                panel = context.screen_rect();
                match question.show(context) {
                    Some(true) => subject.ask(Command::Agreed(Box::new(question.command))),
                    Some(false) => {}
                    None => self.question = Some(question),
                }
            }
            Claims { panel, buttons }
        });
    }

    pub(in crate::studio) fn paint(&self) {
        self.backend.paint();
    }

    /// Fills the window.
    pub(in crate::studio) fn draw_progress(&mut self, progress: &Progress) {
        self.backend.run(|context| {
            overlay::progress(context, progress);
            Claims::NONE
        });
        self.backend.paint();
        // The next click must find the panel again.
        self.backend.settle();
    }

    /// Something that it shows has changed.
    pub(in crate::studio) fn refresh(&mut self) {
        self.backend.refresh();
        self.panel.scene.forget_form();
    }

    pub(in crate::studio) fn forget_the_run(&mut self) {
        self.overlay.notice = None;
        self.panel.forget_the_run();
        // A click that came in the same frame must find the buttons as they now are.
        self.backend.settle();
    }

    pub(in crate::studio) fn tell(&mut self, message: String) {
        self.overlay.announce(message, TEXT);
    }

    /// With any warning, the news stays for as long as an error.
    pub(in crate::studio) fn tell_with_warnings(&mut self, news: String, warnings: &[String]) {
        match warnings {
            [] => self.tell(news),
            _ => self.overlay.announce(format!("{news}\n{}", warnings.join("\n")), AMBER),
        }
    }

    /// Shows an error until the player dismisses it, or a scene starts.
    pub(in crate::studio) fn warn(&mut self, message: String) {
        self.overlay.announce(format!("error: {message}"), ERROR);
    }

    pub(in crate::studio) fn toggle_overlay(&mut self) {
        self.overlay.is_visible ^= true;
        self.backend.settle();
    }

    pub(in crate::studio) fn toggle_panel(&mut self) {
        self.panel.is_open ^= true;
        self.backend.settle();
    }

    /// The shares of the window's width and height that the picture should make way for.
    pub(in crate::studio) fn covered_share(&self) -> glam::Vec2 {
        self.panel.covered_share
    }

    pub(in crate::studio) fn is_picking(&self) -> bool {
        self.panel.shows(Tab::Entities)
    }

    pub(in crate::studio) fn shows_timeline(&self) -> bool {
        self.panel.shows(Tab::Speed)
    }

    pub(in crate::studio) fn note_step(&mut self, time: Duration, kernel: Kernel, threads: usize) {
        self.panel.speed.note_step(time, Setting { kernel, threads });
    }
}
