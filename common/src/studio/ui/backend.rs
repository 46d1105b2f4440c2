//! Joins egui to the window, and decides which events are its.

use egui::{Context, Key, Modifiers, PointerButton, Pos2, RawInput, Rect};
use macroquad::miniquad::window::clipboard_get;
use macroquad::miniquad::{KeyCode, KeyMods, MouseButton};
use macroquad::time::get_time;
use macroquad::window::screen_dpi_scale;

use super::style;
use crate::app::error::Error;
use crate::gfx::UiPainter;
use crate::studio::browser::{self, IS_PAGE};
use crate::studio::events::Event;
use crate::studio::viewport::window_points;

/// egui takes Enter in one pass and gives the typed value in a second. It sizes what that opens in a
/// third, and shows it in a fourth.
const SETTLING_PASSES: u8 = 4;
/// The least that the driver must allow, on WebGL 2.
const MAX_TEXTURE_SIDE: usize = 2048;

/// Where the pointer is egui's, apart from its menus.
pub(super) struct Claims {
    pub(super) panel: Rect,
    /// These take only the left button.
    pub(super) buttons: Vec<Rect>,
}

impl Claims {
    pub(super) const NONE: Self = Self { panel: Rect::NOTHING, buttons: Vec::new() };
}

pub(super) struct Backend {
    context: Context,
    painter: UiPainter,
    input: RawInput,
    pointer: Pos2,
    claims: Claims,
    /// Whether the player uses fingers. Once set, it stays.
    pub(super) is_touch: bool,
    /// Whether the passes that are owed follow a tap.
    was_tapped: bool,
    /// Whether the button that is down went down on egui.
    has_grab: bool,
    passes_owed: u8,
    is_outdated: bool,
    /// The window of the last pass, and its pixels for each point.
    window: (Rect, f32),
}

fn window() -> (Rect, f32) {
    (Rect::from_min_size(Pos2::ZERO, window_points().to_array().into()), screen_dpi_scale())
}

const FINGER: &str = "the last press was a finger's";

pub(super) fn is_pressed_by_a_finger(context: &Context) -> bool {
    context.data(|data| data.get_temp(FINGER.into())).unwrap_or(false)
}

impl Backend {
    pub(super) fn new() -> Result<Self, Error> {
        let context = Context::default();
        style::apply(&context);
        context.options_mut(|options| {
            // One slow frame between a press and its release must not spoil a click.
            options.input_options.max_click_duration = f64::INFINITY;
            options.zoom_with_keyboard = false;
        });
        let is_touch = browser::has_touch_screen();
        if is_touch {
            style::fit_fingers(&context);
        }
        Ok(Self {
            context,
            painter: UiPainter::new()?,
            input: RawInput::default(),
            pointer: Pos2::ZERO,
            claims: Claims::NONE,
            is_touch,
            was_tapped: false,
            has_grab: false,
            passes_owed: SETTLING_PASSES,
            is_outdated: true,
            window: window(),
        })
    }

    /// A release is never kept from the demo, which may have seen the press.
    pub(super) fn takes(&mut self, event: Event, is_open: bool) -> bool {
        let is_typing = is_open && self.context.wants_keyboard_input();
        match event {
            Event::Move(to) => {
                self.pointer = Pos2::new(to.x, to.y);
                if is_open {
                    self.input.events.push(egui::Event::PointerMoved(self.pointer));
                }
                false
            }
            Event::Wheel(scroll) if self.is_under_pointer() => {
                let (unit, delta) = (egui::MouseWheelUnit::Point, egui::vec2(0.0, scroll.points));
                self.input.events.push(egui::Event::MouseWheel {
                    unit,
                    delta,
                    modifiers: Modifiers::NONE,
                });
                true
            }
            Event::Button { button, is_down, is_finger } => {
                let is_left = button == MouseButton::Left;
                if is_down {
                    self.context.data_mut(|data| data.insert_temp(FINGER.into(), is_finger));
                    let is_on_a_button =
                        self.claims.buttons.iter().any(|area| area.contains(self.pointer));
                    // A click beside an open menu or a text box only closes it.
                    self.has_grab = is_typing
                        || is_open && self.has_a_menu()
                        || self.is_under_pointer()
                        || is_left && is_on_a_button;
                }
                if self.has_grab && is_left {
                    self.send_button(is_down);
                }
                if is_finger && !is_down {
                    self.lift_finger();
                }
                self.has_grab && is_down
            }
            Event::Fingers(_) => self.has_grab,
            Event::Cancel => {
                // egui has no event for this, and would take a release for a click.
                self.context.input_mut(|input| input.pointer = Default::default());
                self.context.stop_dragging();
                false
            }
            // Esc closes a menu before it closes the window.
            Event::Key { code, modifiers, is_down, .. }
                if is_typing
                    || is_open && (!is_down || code == KeyCode::Escape && self.has_a_menu()) =>
            {
                self.send_key(code, modifiers, is_down);
                is_down
            }
            Event::Letter(letter) if is_typing => {
                self.input.events.push(egui::Event::Text(letter.into()));
                true
            }
            Event::Wheel(_) | Event::Key { .. } | Event::Letter(_) => false,
        }
    }

    fn lift_finger(&mut self) {
        self.was_tapped = self.has_grab;
        if !std::mem::replace(&mut self.is_touch, true) {
            style::fit_fingers(&self.context);
            self.settle();
        }
    }

    /// Once a tap has had its effect. Says whether the text of the box that it opened is on its way.
    fn end_tap(&mut self) -> bool {
        // A finger that has gone points at nothing, and so brings up no tooltip.
        self.input.events.push(egui::Event::PointerGone);
        let needs_keyboard = IS_PAGE && self.context.wants_keyboard_input();
        if needs_keyboard {
            self.press(Key::A, Modifiers::COMMAND);
            self.input.events.push(egui::Event::Copy);
        }
        needs_keyboard
    }

    /// Replaces `text`, which is all that the open box holds and is selected, by what the player types.
    fn type_in_the_browser(&mut self, text: &str) {
        match browser::ask_for_text(text) {
            Some(typed) => {
                self.press(Key::Backspace, Modifiers::NONE);
                self.input.events.push(egui::Event::Text(typed));
                self.press(Key::Enter, Modifiers::NONE);
            }
            None => self.press(Key::Escape, Modifiers::NONE),
        }
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            let event =
                egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
            self.input.events.push(event);
        }
        self.settle();
    }

    fn has_a_menu(&self) -> bool {
        self.context.memory(|memory| memory.any_popup_open())
    }

    fn is_under_pointer(&self) -> bool {
        let is_menu = |layer: egui::LayerId| layer.order == egui::Order::Foreground;
        self.claims.panel.contains(self.pointer)
            || self.context.layer_id_at(self.pointer).is_some_and(is_menu)
    }

    fn send_button(&mut self, pressed: bool) {
        let (pos, button, modifiers) = (self.pointer, PointerButton::Primary, Modifiers::NONE);
        self.input.events.push(egui::Event::PointerMoved(pos));
        self.input.events.push(egui::Event::PointerButton { pos, button, pressed, modifiers });
        self.settle();
    }

    fn send_key(
        &mut self,
        code: KeyCode,
        KeyMods { shift, ctrl, alt, logo }: KeyMods,
        pressed: bool,
    ) {
        let mac_cmd = logo && cfg!(target_os = "macos");
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd, command: ctrl || mac_cmd };
        let name = format!("{code:?}");
        let Some(key) = Key::from_name(name.trim_start_matches("Kp")) else { return };
        self.input.events.push(match key {
            Key::C if pressed && modifiers.command => egui::Event::Copy,
            Key::X if pressed && modifiers.command => egui::Event::Cut,
            Key::V if pressed && modifiers.command => {
                egui::Event::Paste(clipboard_get().unwrap_or_default())
            }
            _ => egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers },
        });
        // These may take the keyboard away from egui.
        if pressed && matches!(key, Key::Enter | Key::Escape | Key::Tab) {
            self.settle();
        }
    }

    pub(super) fn settle(&mut self) {
        self.passes_owed = SETTLING_PASSES;
    }

    pub(super) fn must_settle(&self) -> bool {
        self.passes_owed > 0
    }

    pub(super) fn refresh(&mut self) {
        self.is_outdated = true;
    }

    pub(super) fn is_stale(&self) -> bool {
        self.is_outdated || self.must_settle() || self.window != window()
    }

    /// `lay_out` returns the places where it wants the pointer.
    pub(super) fn run(&mut self, mut lay_out: impl FnMut(&Context) -> Claims) {
        let ends_tap = self.passes_owed == 1 && std::mem::take(&mut self.was_tapped);
        let needs_keyboard = ends_tap && self.end_tap();
        (self.window, self.is_outdated) = (window(), false);
        self.passes_owed = self.passes_owed.saturating_sub(1);
        let mut input = self.input.take();
        (input.screen_rect, input.time) = (Some(self.window.0), Some(get_time()));
        input.max_texture_side = Some(MAX_TEXTURE_SIDE);
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.window.1);

        let output = self.context.run(input, |context| self.claims = lay_out(context));
        output.textures_delta.set.iter().for_each(|(_, delta)| self.painter.update_atlas(delta));
        let triangles = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.set_triangles(&triangles, output.pixels_per_point);
        let copied =
            output.platform_output.commands.into_iter().find_map(|command| match command {
                egui::OutputCommand::CopyText(text) => Some(text),
                _ => None,
            });
        if needs_keyboard {
            self.type_in_the_browser(&copied.unwrap_or_default());
        } else if let Some(text) = copied {
            browser::copy_text(&text);
        }
    }

    pub(super) fn paint(&self) {
        self.painter.paint();
    }
}
