//! Keys, the mouse and fingers, one event at a time. macroquad's own summary of a frame's input would
//! merge two clicks into one when frames are slow.

use std::collections::VecDeque;
use std::path::PathBuf;

use glam::Vec2;
use macroquad::input::simulate_mouse_with_touch;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, TouchPhase};
use macroquad::window::screen_dpi_scale;

use super::touch::{Fingers, Pair, Touch};
use super::wheel::{Scroll, Wheel};
use crate::app::interrupt;

#[derive(Clone, Copy)]
pub(super) enum Event {
    /// To this place, in points. One comes before every press and release.
    Move(Vec2),
    Wheel(Scroll),
    /// A finger that is alone counts as the left button.
    Button {
        button: MouseButton,
        is_down: bool,
        is_finger: bool,
    },
    Fingers(Pair),
    /// Any button that is down counts as up, and has not clicked.
    Cancel,
    Key {
        code: KeyCode,
        modifiers: KeyMods,
        is_down: bool,
        is_repeat: bool,
    },
    Letter(char),
}

pub(super) struct Events {
    subscription: usize,
    queue: VecDeque<Event>,
    wheel: Wheel,
    fingers: Fingers,
    keys_down: Vec<KeyCode>,
}

impl Events {
    pub(super) fn new() -> Self {
        simulate_mouse_with_touch(false);
        Self {
            subscription: register_input_subscriber(),
            queue: VecDeque::new(),
            wheel: Wheel::of_this_system(),
            fingers: Fingers::default(),
            keys_down: Vec::new(),
        }
    }

    pub(super) fn next(&mut self) -> Option<Event> {
        repeat_all_miniquad_input(self, self.subscription);
        self.queue.pop_front()
    }

    /// Drops the presses that have come so far.
    pub(super) fn discard(&mut self) {
        repeat_all_miniquad_input(self, self.subscription);
        self.queue.retain(|event| matches!(event, Event::Key { is_down: false, .. }));
        self.release_all();
    }

    fn release_all(&mut self) {
        for code in std::mem::take(&mut self.keys_down) {
            self.key_up_event(code, KeyMods::default());
        }
        self.fingers = Fingers::default();
        self.queue.push_back(Event::Cancel);
    }

    fn push_finger(&mut self, place: Vec2, is_down: bool) {
        let button = Event::Button { button: MouseButton::Left, is_down, is_finger: true };
        self.queue.extend([Event::Move(place), button]);
    }
}

/// Whether the window's close button, or Ctrl-C, has been pressed.
pub(super) fn wants_to_quit() -> bool {
    macroquad::input::is_quit_requested() || interrupt::is_raised()
}

/// Those that were dropped on the window in this frame.
pub(super) fn dropped_files() -> Vec<PathBuf> {
    let files = macroquad::input::get_dropped_files().into_iter();
    #[cfg(target_arch = "wasm32")]
    let paths = files.filter_map(|file| {
        Some(simulation_basics::input_file::in_memory::keep(&file.path?, file.bytes?))
    });
    #[cfg(not(target_arch = "wasm32"))]
    let paths = files.filter_map(|file| file.path);
    paths.collect()
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.queue.push_back(Event::Move(Vec2::new(x, y) / screen_dpi_scale()));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.queue.push_back(Event::Wheel(self.wheel.scroll(y)));
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        match self.fingers.handle(phase, id, Vec2::new(x, y) / screen_dpi_scale()) {
            Some(Touch::Down(place)) => self.push_finger(place, true),
            Some(Touch::Up(place)) => self.push_finger(place, false),
            Some(Touch::Move(place)) => self.queue.push_back(Event::Move(place)),
            Some(Touch::Pair(pair)) => self.queue.push_back(Event::Fingers(pair)),
            Some(Touch::Cancel) => self.queue.push_back(Event::Cancel),
            None => {}
        }
    }

    /// miniquad also calls this when the window loses the focus. Releases then go to another window.
    fn window_minimized_event(&mut self) {
        self.release_all();
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.queue.push_back(Event::Button { button, is_down: true, is_finger: false });
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.queue.push_back(Event::Button { button, is_down: false, is_finger: false });
    }

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        // On X11, miniquad takes a key whose release it missed for one that repeats.
        let was_down = self.keys_down.contains(&code);
        if !was_down {
            self.keys_down.push(code);
        }
        let is_repeat = is_repeat && was_down;
        self.queue.push_back(Event::Key { code, modifiers, is_down: true, is_repeat });
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.keys_down.retain(|&down| down != code);
        self.queue.push_back(Event::Key { code, modifiers, is_down: false, is_repeat: false });
    }

    fn char_event(&mut self, letter: char, modifiers: KeyMods, _: bool) {
        // Ctrl with Alt is how Windows reports AltGr. macOS gives its arrow keys private letters.
        let is_shortcut = modifiers.logo || modifiers.ctrl && !modifiers.alt;
        if !(is_shortcut || letter.is_control() || ('\u{e000}'..='\u{f8ff}').contains(&letter)) {
            self.queue.push_back(Event::Letter(letter));
        }
    }
}
