//! From raw key and mouse events to actions, and the list that tells the player so.

use glam::Vec2;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::time::{get_frame_time, get_time};
use macroquad::window::screen_dpi_scale;

use crate::app::{Control, Input, Ray};
use crate::canvas::camera::{Motion, View};

/// A press that lasts this long is a hold and not a click, in seconds.
const HOLD_DELAY: f64 = 0.25;
/// How fast the arrow keys pan, in window heights a second.
const KEY_PAN_SPEED: f32 = 0.6;
const ARROWS: [(KeyCode, Vec2); 4] = [
    (KeyCode::Left, Vec2::X),
    (KeyCode::Right, Vec2::NEG_X),
    (KeyCode::Up, Vec2::Y),
    (KeyCode::Down, Vec2::NEG_Y),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    TogglePause,
    SingleStep,
    ToggleSlowMotion,
    Restart,
    ToggleOverlay,
    Quit,
    Camera(Motion),
    Demo(Input),
}

/// The shell's keys: the code, its name, what it does in words, and in fact.
const KEYS: [(KeyCode, &str, &str, Action); 7] = [
    (KeyCode::F, "F", "reset the camera", Action::Camera(Motion::Reset)),
    (KeyCode::Space, "Space", "pause", Action::TogglePause),
    (KeyCode::N, "N", "single step", Action::SingleStep),
    (KeyCode::T, "T", "slow motion", Action::ToggleSlowMotion),
    (KeyCode::R, "R", "restart", Action::Restart),
    (KeyCode::H, "H", "hide this", Action::ToggleOverlay),
    (KeyCode::Escape, "Esc", "quit", Action::Quit),
];

fn takes_left_button(demo: &[Control]) -> bool {
    demo.iter().any(|control| matches!(control, Control::Click(_) | Control::Hold(_)))
}

/// Each control and what it does.
pub(super) fn key_list(demo: &[Control]) -> Vec<(String, String)> {
    let own = demo.iter().map(|control| match *control {
        Control::Key(key, effect) => (key.to_uppercase().to_string(), effect),
        Control::Click(effect) => ("Click".to_owned(), effect),
        Control::Hold(effect) => ("Hold".to_owned(), effect),
    });
    let drag = if takes_left_button(demo) { "Right drag" } else { "Drag" };
    let mouse = [(drag, "orbit"), ("Shift drag, arrows", "pan"), ("Wheel", "zoom")];
    let shell = mouse.into_iter().chain(KEYS.map(|(_, name, effect, _)| (name, effect)));
    let all = own.chain(shell.map(|(name, effect)| (name.to_owned(), effect)));
    all.map(|(name, effect)| (name, effect.to_owned())).collect()
}

#[derive(Clone, Copy)]
enum Gesture {
    Orbit,
    Pan,
    /// The demo's button is down, and may yet be a click.
    Press {
        since: f64,
    },
    Hold {
        sent: Ray,
    },
}

pub(super) struct Controls {
    demo: &'static [Control],
    subscription: usize,
    pointer: Vec2,
    gesture: Option<(MouseButton, Gesture)>,
    shift_down: bool,
    arrows_down: [bool; ARROWS.len()],
}

impl Controls {
    pub(super) fn new(demo: &'static [Control]) -> Self {
        let (pointer, gesture, shift_down, arrows_down) = Default::default();
        let subscription = register_input_subscriber();
        Self { demo, subscription, pointer, gesture, shift_down, arrows_down }
    }

    /// What the player has done since the last frame, in order. macroquad's own summary of a
    /// frame's input would merge two clicks into one when frames are slow.
    pub(super) fn poll(&mut self, view: &View) -> Vec<Action> {
        let subscription = self.subscription;
        let mut frame = Frame { controls: self, view, actions: Vec::new() };
        repeat_all_miniquad_input(&mut frame, subscription);
        frame.continue_hold();
        frame.continue_arrows();
        frame.actions
    }
}

struct Frame<'a> {
    controls: &'a mut Controls,
    view: &'a View,
    actions: Vec<Action>,
}

impl Frame<'_> {
    fn ray(&self) -> Ray {
        self.view.ray_through(self.controls.pointer)
    }

    fn continue_hold(&mut self) {
        let ray = self.ray();
        let Some((_, gesture)) = &mut self.controls.gesture else { return };
        let is_news = match *gesture {
            Gesture::Press { since } => get_time() - since >= HOLD_DELAY,
            Gesture::Hold { sent } => sent != ray,
            Gesture::Orbit | Gesture::Pan => false,
        };
        if is_news {
            *gesture = Gesture::Hold { sent: ray };
            self.actions.push(Action::Demo(Input::Hold(ray)));
        }
    }

    fn continue_arrows(&mut self) {
        for (_, direction) in
            (0..ARROWS.len()).filter(|&i| self.controls.arrows_down[i]).map(|i| ARROWS[i])
        {
            let distance = KEY_PAN_SPEED * get_frame_time().min(0.25);
            self.actions.push(Action::Camera(Motion::Pan(direction * distance)));
        }
    }

    fn set_key(&mut self, code: KeyCode, down: bool) {
        if matches!(code, KeyCode::LeftShift | KeyCode::RightShift) {
            self.controls.shift_down = down;
        }
        if let Some(arrow) = ARROWS.iter().position(|&(arrow, _)| arrow == code) {
            self.controls.arrows_down[arrow] = down;
        }
    }
}

impl EventHandler for Frame<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        let pointer = Vec2::new(x, y) / screen_dpi_scale();
        let drag = (pointer - self.controls.pointer) / self.view.size.y;
        self.controls.pointer = pointer;
        match self.controls.gesture {
            Some((_, Gesture::Orbit)) => self.actions.push(Action::Camera(Motion::Orbit(drag))),
            Some((_, Gesture::Pan)) => self.actions.push(Action::Camera(Motion::Pan(drag))),
            _ => {}
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // A notch is 1 on some systems and 120 on others.
        self.actions.push(Action::Camera(Motion::Zoom(y.clamp(-1.0, 1.0))));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        let gesture = match button {
            MouseButton::Unknown => return,
            MouseButton::Middle => Gesture::Pan,
            _ if self.controls.shift_down => Gesture::Pan,
            MouseButton::Left if takes_left_button(self.controls.demo) => {
                Gesture::Press { since: get_time() }
            }
            MouseButton::Left | MouseButton::Right => Gesture::Orbit,
        };
        self.controls.gesture.get_or_insert((button, gesture));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        match self.controls.gesture.take_if(|(held, _)| *held == button) {
            Some((_, Gesture::Press { .. })) => {
                self.actions.push(Action::Demo(Input::Click(self.ray())))
            }
            Some((_, Gesture::Hold { .. })) => self.actions.push(Action::Demo(Input::Release)),
            _ => {}
        }
    }

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, repeat: bool) {
        self.set_key(code, true);
        let shell = KEYS.iter().find(|key| key.0 == code).map(|key| key.3);
        // The codes of letters and digits are their ASCII capitals.
        let letter = u8::try_from(code as u16).map(|ascii| char::from(ascii).to_ascii_lowercase());
        let own = self.controls.demo.iter().find_map(|control| match *control {
            Control::Key(key, _) if letter == Ok(key) => Some(Action::Demo(Input::Key(key))),
            _ => None,
        });
        self.actions
            .extend(shell.or(own).filter(|&action| !repeat || action == Action::SingleStep));
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.set_key(code, false);
    }
}
