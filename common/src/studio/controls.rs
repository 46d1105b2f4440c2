//! From keys, the mouse and fingers to commands, and the list that tells the player so.

use glam::Vec2;
use macroquad::miniquad::{KeyCode, MouseButton};

use super::browser::IS_PAGE;
use super::command::Command;
use super::events::Event;
use crate::canvas::camera::{Motion, View, frame_height};
use crate::input::{Control, Input, Ray};

/// A press that lasts this long is a hold and not a click, in seconds.
const HOLD_DELAY: f64 = 0.25;
/// A finger that goes this far before it is a hold is a swipe, in points.
const SWIPE_DISTANCE: f32 = 12.0;
/// How fast the arrow keys pan, in window heights a second.
const KEY_PAN_SPEED: f32 = 0.6;
const ARROWS: [(KeyCode, Vec2); 4] = [
    (KeyCode::Left, Vec2::X),
    (KeyCode::Right, Vec2::NEG_X),
    (KeyCode::Up, Vec2::Y),
    (KeyCode::Down, Vec2::NEG_Y),
];
const PAN_KEYS: [KeyCode; 2] = [KeyCode::LeftShift, KeyCode::RightShift];
/// Both, since some desktops keep one of them to move the window.
const ORBIT_KEYS: [KeyCode; 4] =
    [KeyCode::LeftAlt, KeyCode::RightAlt, KeyCode::LeftControl, KeyCode::RightControl];

/// The shell's keys: the code, its name, what it does in words, in one word, and in fact.
const KEYS: [(KeyCode, &str, &str, &str, Command); 9] = [
    (KeyCode::F, "F", "reset the camera", "camera", Command::Camera(Motion::Reset)),
    (KeyCode::Space, "Space", "pause", "pause", Command::TogglePause),
    (KeyCode::N, "N", "single step", "step", Command::SingleStep),
    (KeyCode::T, "T", "slow motion", "slow", Command::ToggleSlowMotion),
    (KeyCode::R, "R", "restart", "restart", Command::Restart),
    (KeyCode::P, "P", "screenshot", "photo", Command::Screenshot),
    (KeyCode::Tab, "Tab", "panel", "panel", Command::TogglePanel),
    (KeyCode::H, "H", "hide this", "hide", Command::ToggleOverlay),
    (KeyCode::Escape, "Esc", "quit", "quit", Command::Quit),
];

/// A line of the key list.
pub(super) struct Binding {
    pub(super) name: String,
    pub(super) effect: &'static str,
    /// The effect, where there is little room.
    pub(super) label: &'static str,
    /// What its button does, if it has one.
    pub(super) command: Option<Command>,
}

fn takes_left_button(demo: &[Control]) -> bool {
    demo.iter().any(|control| matches!(control, Control::Click(_) | Control::Hold(_)))
}

pub(super) fn key_list(demo: &[Control], is_touch: bool) -> Vec<Binding> {
    let mut list = Vec::new();
    let mut add = |name: &str, effect, command| {
        list.push(Binding { name: name.to_owned(), effect, label: effect, command });
    };
    for control in demo {
        match *control {
            Control::Key(key, effect) => {
                add(&key.to_uppercase().to_string(), effect, Some(Command::Demo(Input::Key(key))));
            }
            Control::Click(effect) => add(if is_touch { "Tap" } else { "Click" }, effect, None),
            Control::Hold(effect) => add("Hold", effect, None),
        }
    }
    if is_touch {
        add("Swipe", "orbit", None);
        add("Two fingers", "pan, zoom, turn", None);
    } else {
        add(if takes_left_button(demo) { "Right drag, Alt drag" } else { "Drag" }, "orbit", None);
        add("Shift drag, arrows", "pan", None);
        add("Wheel", "zoom", None);
    }
    for (_, name, effect, label, command) in KEYS {
        // The window has a button of its own for that, and a page cannot quit.
        let command = (command != Command::Quit).then_some(command);
        if command.is_some() || !(IS_PAGE || is_touch) {
            list.push(Binding { name: name.to_owned(), effect, label, command });
        }
    }
    list
}

#[derive(Clone, Copy)]
enum Gesture {
    Orbit,
    Pan,
    /// The demo's button is down, and may yet be a click. A finger may yet swipe from where it landed.
    Press {
        since: f64,
        landing: Option<Vec2>,
    },
    Hold {
        sent: Ray,
    },
}

pub(super) struct Controls {
    demo: &'static [Control],
    /// Whether the left button inspects entities, and does not reach the demo.
    pub(super) picks: bool,
    pointer: Vec2,
    gesture: Option<(MouseButton, Gesture)>,
    keys_down: Vec<KeyCode>,
}

impl Controls {
    pub(super) fn new(demo: &'static [Control]) -> Self {
        Self { demo, picks: false, pointer: Vec2::ZERO, gesture: None, keys_down: Vec::new() }
    }

    /// `now` is in seconds.
    pub(super) fn handle(&mut self, event: Event, view: &View, now: f64) -> Vec<Command> {
        let side = frame_height(view.size);
        let command = match event {
            Event::Fingers(pair) => {
                let pan = Motion::Pan(pair.shift / side);
                let motions = [pan, Motion::magnify(pair.spread), Motion::twist(pair.twist)];
                return motions.map(Command::Camera).into();
            }
            Event::Move(pointer) => self.drag_to(pointer, side).map(Command::Camera),
            Event::Wheel(scroll) => Some(Command::Camera(Motion::Zoom(scroll.notches))),
            Event::Button { button, is_down: true, is_finger } => {
                let landing = is_finger.then_some(self.pointer);
                self.press(button, Gesture::Press { since: now, landing }, view)
            }
            Event::Button { button, is_down: false, .. } => self.release(button, view),
            Event::Cancel => match self.gesture.take() {
                Some((_, Gesture::Hold { .. })) => Some(Command::Demo(Input::Release)),
                _ => None,
            },
            Event::Key { code, is_down, is_repeat, modifiers } => {
                self.keys_down.retain(|&down| down != code);
                self.keys_down.extend(is_down.then_some(code));
                // With these, a key is meant for the desktop or the browser.
                let is_ours = is_down && !(modifiers.ctrl || modifiers.alt || modifiers.logo);
                self.command_of(code)
                    .filter(|command| is_ours && (!is_repeat || *command == Command::SingleStep))
            }
            Event::Letter(_) => None,
        };
        Vec::from_iter(command)
    }

    /// What a held button does in this frame.
    pub(super) fn hold(&mut self, view: &View, now: f64) -> Option<Command> {
        let (_, gesture) = self.gesture.as_mut()?;
        let ray = view.ray_through(self.pointer);
        let is_due = match *gesture {
            Gesture::Press { since, .. } => now - since >= HOLD_DELAY,
            Gesture::Hold { sent } => sent != ray,
            Gesture::Orbit | Gesture::Pan => false,
        };
        if !is_due {
            return None;
        }
        *gesture = Gesture::Hold { sent: ray };
        Some(Command::Demo(Input::Hold(ray)))
    }

    /// What held arrow keys do in a frame of so many seconds.
    pub(super) fn pan_by_arrows(&self, frame_time: f32) -> Option<Command> {
        let mut direction = Vec2::ZERO;
        for (code, arrow) in ARROWS {
            if self.keys_down.contains(&code) {
                direction += arrow;
            }
        }
        let pan = direction * KEY_PAN_SPEED * frame_time.min(0.25);
        (pan != Vec2::ZERO).then_some(Command::Camera(Motion::Pan(pan)))
    }

    /// `side` is the length that counts as 1 in a drag.
    fn drag_to(&mut self, pointer: Vec2, side: f32) -> Option<Motion> {
        let drag = (pointer - std::mem::replace(&mut self.pointer, pointer)) / side;
        let (_, gesture) = self.gesture.as_mut()?;
        if let Gesture::Press { landing: Some(landing), .. } = *gesture
            && landing.distance(pointer) > SWIPE_DISTANCE
        {
            *gesture = Gesture::Orbit;
        }
        match gesture {
            Gesture::Orbit => Some(Motion::Orbit(drag)),
            Gesture::Pan => Some(Motion::Pan(drag)),
            Gesture::Press { .. } | Gesture::Hold { .. } => None,
        }
    }

    /// `for_the_demo` is what it begins, if the press is the demo's.
    fn press(
        &mut self,
        button: MouseButton,
        for_the_demo: Gesture,
        view: &View,
    ) -> Option<Command> {
        let any_down = |keys: &[KeyCode]| keys.iter().any(|key| self.keys_down.contains(key));
        let gesture = match button {
            MouseButton::Unknown => return None,
            MouseButton::Middle => Gesture::Pan,
            _ if any_down(&PAN_KEYS) => Gesture::Pan,
            _ if any_down(&ORBIT_KEYS) => Gesture::Orbit,
            MouseButton::Left if self.picks => {
                return Some(Command::Pick(view.ray_through(self.pointer)));
            }
            MouseButton::Left if takes_left_button(self.demo) => for_the_demo,
            MouseButton::Left | MouseButton::Right => Gesture::Orbit,
        };
        self.gesture.get_or_insert((button, gesture));
        None
    }

    fn release(&mut self, button: MouseButton, view: &View) -> Option<Command> {
        let input = match self.gesture.take_if(|(held, _)| *held == button)?.1 {
            Gesture::Press { .. } => Input::Click(view.ray_through(self.pointer)),
            Gesture::Hold { .. } => Input::Release,
            Gesture::Orbit | Gesture::Pan => return None,
        };
        Some(Command::Demo(input))
    }

    fn command_of(&self, code: KeyCode) -> Option<Command> {
        for (key, _, _, _, command) in KEYS {
            if key == code {
                return Some(command);
            }
        }
        // The codes of letters and digits are their ASCII capitals.
        let letter = u8::try_from(code as u16).map(|ascii| char::from(ascii).to_ascii_lowercase());
        self.demo.iter().find_map(|control| match *control {
            Control::Key(key, _) if letter == Ok(key) => Some(Command::Demo(Input::Key(key))),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::camera::{Camera, Framing};

    const DEMO: &[Control] = &[Control::Click("shoot"), Control::Key('e', "ball or blast")];

    fn finger(is_down: bool) -> Event {
        Event::Button { button: MouseButton::Left, is_down, is_finger: true }
    }

    /// The kinds of the commands that these give, with a frame after each, at the times given.
    fn play(events: &[(f64, Event)]) -> Vec<String> {
        let view = Camera::default().view(&Framing::default(), Vec2::new(390.0, 844.0));
        let (mut controls, mut commands) = (Controls::new(DEMO), Vec::new());
        for &(now, event) in events {
            commands.extend(controls.handle(event, &view, now));
            commands.extend(controls.hold(&view, now));
        }
        let kind = |command| format!("{command:?}").split(['(', ')']).nth(1).unwrap().to_owned();
        commands.iter().map(kind).collect()
    }

    #[test]
    fn a_finger_taps_though_it_trembles_holds_if_it_rests_and_orbits_if_it_swipes() {
        let [near, far] = [5.0, 50.0].map(|x| Event::Move(Vec2::new(x, 0.0)));
        let (down, up) = ((0.0, finger(true)), (1.0, finger(false)));
        assert_eq!(play(&[down, (0.1, near), up]), ["Click"]);
        assert_eq!(play(&[down, (0.3, near), (0.4, far), up]), ["Hold", "Hold", "Release"]);
        assert_eq!(play(&[down, (0.1, far), (0.5, near), up]), ["Orbit", "Orbit"]);
    }

    #[test]
    fn a_press_that_is_called_off_does_not_click_and_a_hold_ends() {
        let (down, up) = ((0.0, finger(true)), (1.0, finger(false)));
        assert!(play(&[down, (0.1, Event::Cancel), up]).is_empty());
        let rest = (0.3, Event::Move(Vec2::ZERO));
        assert_eq!(play(&[down, rest, (0.4, Event::Cancel), up]), ["Hold", "Release"]);
    }

    #[test]
    fn every_key_but_esc_has_a_button() {
        let buttons: Vec<Command> =
            key_list(DEMO, true).into_iter().filter_map(|binding| binding.command).collect();
        for code in KEYS.map(|key| key.0).into_iter().chain([KeyCode::E]) {
            let command = Controls::new(DEMO).command_of(code).unwrap();
            assert_eq!(buttons.contains(&command), code != KeyCode::Escape, "{code:?}");
        }
    }
}
