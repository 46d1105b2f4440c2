//! A widget for each kind of value in a scene, under its name, unit, range and help.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};

use egui::collapsing_header::CollapsingState;
use egui::style::ScrollAnimation;
use egui::{Align, ComboBox, DragValue, Id, Layout, RichText, TextEdit, Ui};

use super::backend::is_pressed_by_a_finger;
use super::style::{AMBER, ERROR, TEXT, box_margin, hint};
use crate::scene::form::{Entry, Value, in_short};
use crate::scene::{Field, Scene, range};
use crate::studio::command::Command;
use crate::studio::edits::{Edits, is_within};

/// By path. Finding one prints the whole scene, so it is done once, when its field comes into view.
pub(super) type Ranges = HashMap<String, Option<[f64; 2]>>;

/// The share of itself by which a number grows for each point that it is dragged.
const DRAG_RATE: f64 = 0.01;

pub(super) struct FieldEditor<'a, S> {
    /// The one that is shown, and the running one, which has no fault to hide a range.
    pub(super) scenes: [&'a S; 2],
    pub(super) ranges: &'a mut Ranges,
    pub(super) edits: &'a Edits,
    pub(super) commands: &'a mut VecDeque<Command>,
}

impl<S: Scene> FieldEditor<'_, S> {
    pub(super) fn show(&mut self, ui: &mut Ui, entry: &Entry) {
        self.entry(ui, entry, None);
    }

    /// `list` is the one that holds it, if it is an item.
    fn entry(&mut self, ui: &mut Ui, entry: &Entry, list: Option<&Entry>) {
        let field = Field::find(S::FIELDS, &entry.path).filter(|_| list.is_none());
        let id = Id::new(&entry.path);
        let heading = |editor: &mut Self, ui: &mut Ui| {
            let refusals = editor.edits.refusals();
            let colour = match editor.edits.waits_at(&entry.path) {
                _ if refusals.iter().any(|refusal| is_within(&refusal.path, &entry.path)) => ERROR,
                true => AMBER,
                false => TEXT,
            };
            ui.label(RichText::new(entry.name().replace('_', " ")).color(colour));
            // A widget keeps its identity, and so a drag, when the rows above it change.
            let layout = Layout::right_to_left(Align::Center);
            ui.scope_builder(egui::UiBuilder::new().id_salt(id).layout(layout), |ui| {
                editor.list_buttons(ui, entry, list);
                editor.choices(ui, entry, field);
                editor.value(ui, entry);
            });
        };
        if !matches!(entry.value, Value::Struct(_) | Value::List { .. }) {
            ui.horizontal(|ui| heading(self, ui));
            self.refusals(ui, entry);
            return self.help(ui, entry, field);
        }
        // What can be tuned at once is what a player looks for first.
        let has_live_fields = |entry: &Entry| {
            entry
                .entries()
                .iter()
                .any(|inner| Field::find(S::FIELDS, &inner.path).is_some_and(|field| field.is_live))
        };
        let is_open = list.is_none_or(|_| entry.name() == "0" && has_live_fields(entry));
        let state = CollapsingState::load_with_default_open(ui.ctx(), id, is_open);
        state.show_header(ui, |ui| heading(self, ui)).body(|ui| {
            self.refusals(ui, entry);
            self.help(ui, entry, field);
            let list = matches!(entry.value, Value::List { .. }).then_some(entry);
            entry.entries().iter().for_each(|inner| self.entry(ui, inner, list));
            if let Value::List { unlisted: unlisted @ 1.., .. } = entry.value {
                ui.label(hint(format!(
                    "and {unlisted} more, which \"Any field\" below can change"
                )));
            }
        });
    }

    fn edit(&mut self, entry: &Entry, value: String) {
        self.commands.push_back(Command::Edit(entry.path.clone(), value));
    }

    /// Why the value that it shows, or a part of its vector, has not been taken.
    fn refusals(&mut self, ui: &mut Ui, entry: &Entry) {
        let is_vector = matches!(entry.value, Value::Vector(_));
        for refusal in self.edits.refusals() {
            let is_here =
                refusal.path == entry.path || is_vector && is_within(&refusal.path, &entry.path);
            if is_here && show_refusal(ui, refusal.cause.clone()) {
                self.commands.push_back(Command::Withdraw(refusal.path.clone()));
            }
        }
    }

    fn range(&mut self, ui: &Ui, entry: &Entry) -> Option<[f64; 2]> {
        let number = entry
            .first_number()
            .filter(|_| ui.clip_rect().y_range().contains(ui.cursor().top()))?;
        *self
            .ranges
            .entry(number.path.clone())
            .or_insert_with(|| self.scenes.iter().find_map(|&scene| range::of(scene, &number.path)))
    }

    fn help(&mut self, ui: &mut Ui, entry: &Entry, field: Option<&Field>) {
        let Some(field) = field else { return };
        let range = self.range(ui, entry).map(range::in_words).unwrap_or_default();
        let is_a_group = matches!(entry.value, Value::Struct(_));
        let timing = if field.is_live {
            "live"
        } else if is_a_group {
            ""
        } else {
            "restart"
        };
        let measure = format!("{range} {}", field.unit);
        let facts: Vec<&str> =
            [measure.trim(), timing].into_iter().filter(|fact| !fact.is_empty()).collect();
        let mut text = egui::text::LayoutJob::default();
        let facts = hint(facts.join(" · ")).color(ui.visuals().weak_text_color());
        for part in [hint(format!("{}  ", field.help.replace('`', ""))), facts] {
            part.append_to(&mut text, ui.style(), Default::default(), Align::Min);
        }
        ui.add_space(-2.0);
        ui.label(text);
        ui.add_space(3.0);
    }

    fn list_buttons(&mut self, ui: &mut Ui, entry: &Entry, list: Option<&Entry>) {
        let is_whole = |list: &&Entry| matches!(list.value, Value::List { unlisted: 0, .. });
        if let Some(list) = list.filter(is_whole)
            && ui.small_button("remove").clicked()
        {
            self.edit(list, list.with_items(entry.name().parse().ok(), None));
        }
        if let Some(last) = Some(entry).filter(is_whole).and_then(Entry::last_item)
            && ui.small_button("repeat last").clicked()
        {
            self.edit(entry, entry.with_items(None, Some(last)));
        }
    }

    fn choices(&mut self, ui: &mut Ui, entry: &Entry, field: Option<&Field>) {
        let choices = field.map_or(&[][..], |field| field.choices);
        if choices.is_empty()
            || matches!(entry.value, Value::List { unlisted: 1.., .. }) && entry.is_plain_list()
        {
            ui.label(entry.variant());
            return;
        }
        let title = match entry.variant() {
            _ if entry.is_plain_list() => "add",
            "" => "choose",
            variant => variant,
        };
        ComboBox::from_id_salt("choices").width(0.0).selected_text(title).show_ui(ui, |ui| {
            for choice in choices {
                let label = if *choice == "()" {
                    "with its defaults"
                } else {
                    choice.trim_end_matches("()")
                };
                if ui.selectable_label(false, label).clicked() {
                    self.edit(entry, entry.with_choice(choice));
                }
            }
        });
    }

    fn value(&mut self, ui: &mut Ui, entry: &Entry) {
        match &entry.value {
            &Value::Number { number: before, is_whole } => {
                let mut number = before;
                let [low, high] = self
                    .range(ui, entry)
                    .unwrap_or([if is_whole { 0.0 } else { f64::MIN }, f64::MAX]);
                let least_speed = if is_whole {
                    0.1
                } else if number == 0.0 {
                    0.01
                } else {
                    0.0
                };
                // The boxes lie where a thumb scrolls, so a finger changes one only by a tap.
                let scrolls = is_pressed_by_a_finger(ui.ctx());
                let speed = if scrolls { 0.0 } else { (DRAG_RATE * number.abs()).max(least_speed) };
                // egui would clamp a typed number, or drop what it cannot read, without a word.
                let typed = Cell::new(None);
                let drag = DragValue::new(&mut number)
                    .range(low..=high)
                    .clamp_existing_to_range(false)
                    .speed(speed)
                    .update_while_editing(false)
                    .custom_formatter(|number, _| in_short(number))
                    .custom_parser(|text| {
                        typed.set(Some(text.to_owned()));
                        None
                    });
                let response = ui.add(if is_whole { drag.fixed_decimals(0) } else { drag });
                if scrolls && response.dragged() {
                    let way = egui::vec2(0.0, response.drag_delta().y);
                    ui.scroll_with_delta_animation(way, ScrollAnimation::none());
                }
                let dragged = response.changed().then(|| number.to_string());
                if let Some(text) = typed.take().or(dragged)
                    && text.parse() != Ok(before)
                {
                    self.edit(entry, number_as_ron(&text, is_whole));
                }
            }
            &Value::Flag(mut flag) => {
                if ui.checkbox(&mut flag, "").changed() {
                    self.edit(entry, flag.to_string());
                }
            }
            Value::Text(text) => {
                if let Some(typed) = text_box(
                    ui,
                    &entry.path,
                    text,
                    (ui.available_width() - 10.0).clamp(40.0, 190.0),
                ) {
                    self.edit(entry, format!("{typed:?}"));
                }
            }
            Value::Vector(parts) => parts.iter().rev().for_each(|part| self.value(ui, part)),
            Value::Word | Value::Struct(_) | Value::List { .. } => {}
        }
    }
}

/// Says whether the player withdraws the value.
pub(super) fn show_refusal(ui: &mut Ui, cause: String) -> bool {
    let row = |ui: &mut Ui| {
        let is_withdrawn = ui.small_button("undo").clicked();
        ui.add(egui::Label::new(hint(cause).color(ERROR)).wrap());
        is_withdrawn
    };
    ui.horizontal_top(row).inner
}

/// A number as RON. What was typed and is no such number stays as it is, for the scene to say why.
fn number_as_ron(typed: &str, is_whole: bool) -> String {
    match typed.trim().replace('−', "-").parse::<f64>() {
        Ok(number) if is_whole && number.fract() == 0.0 => format!("{number:.0}"),
        Ok(number) => format!("{number:?}"),
        Err(_) => typed.to_owned(),
    }
}

/// Gives what was typed when the box loses the keyboard, unless Esc took it.
pub(super) fn text_box(ui: &mut Ui, name: &str, current: &str, width: f32) -> Option<String> {
    let id = Id::new(("typed", name));
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| current.to_owned());
    let response =
        ui.add(TextEdit::singleline(&mut text).id(id).margin(box_margin(ui)).desired_width(width));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let is_done = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (is_done && text != current).then_some(text)
}
