//! The controls and the mode that each switch is in: as a list whose keys are buttons, or as a bar of
//! buttons for fingers and for narrow windows.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, FontId, Galley, Painter, Rect, Vec2, pos2, vec2};

use super::style::{ACCENT, CARD, CONTROL, LABEL, MARGIN, MONO, ROUNDING, SMALL, TEXT};
use super::subject::Subject;
use crate::app::demo::Demo;
use crate::input::Input;
use crate::studio::command::Command;
use crate::studio::controls::{Binding, key_list};

const LINE: f32 = 18.0;
const BUTTON_FONT: FontId = FontId::proportional(13.0);
pub(super) const BUTTON_HEIGHT: f32 = 38.0;
/// Between the buttons of the bar, and the least that each has beside its label.
const GAP: f32 = 4.0;
/// A wider bar would only have longer buttons.
const MAX_BAR_WIDTH: f32 = 900.0;

/// A place to click, and what that does.
pub(super) type Target = (Rect, Command);

/// `words`, with the mode of the binding's switch lit among them or after them.
fn caption<D: Demo>(
    subject: &Subject<D>,
    binding: &Binding,
    words: &str,
    font: FontId,
) -> LayoutJob {
    let mode = match binding.command {
        Some(Command::Demo(Input::Key(key))) => subject.workbench.simulation.mode(key),
        Some(Command::TogglePause) if subject.playback.is_paused => Some(words),
        Some(Command::ToggleSlowMotion) if subject.playback.speed < 1.0 => Some(words),
        _ => None,
    };
    let mut job = LayoutJob::default();
    let mut add = |text: &str, colour, is_underlined: bool| {
        let mut format = TextFormat::simple(font.clone(), colour);
        // Colour alone would not tell everyone.
        if is_underlined {
            format.underline = (1.0, colour).into();
        }
        job.append(text, 0.0, format);
    };
    match mode {
        Some(mode) => {
            let [before, after] = round_mode(words, mode);
            add(&before, TEXT, false);
            add(mode, ACCENT, true);
            add(&after, TEXT, false);
        }
        None => add(words, TEXT, false),
    }
    job
}

/// What stands before the mode and after it.
fn round_mode(words: &str, mode: &str) -> [String; 2] {
    for (start, _) in words.match_indices(mode) {
        let (before, after) = (&words[..start], &words[start + mode.len()..]);
        if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            return [before.to_owned(), after.to_owned()];
        }
    }
    [format!("{words}: "), String::new()]
}

/// In the top right corner.
pub(super) fn draw_list<D: Demo>(
    painter: &Painter,
    room: Rect,
    subject: &Subject<D>,
) -> Vec<Target> {
    let mut rows = Vec::new();
    let mut width = 0.0_f32;
    for binding in key_list(D::CONTROLS, false) {
        let name = painter.layout_no_wrap(binding.name.clone(), MONO, LABEL);
        let effect = painter.layout_job(caption(subject, &binding, binding.effect, MONO));
        width = width.max(name.size().x + effect.size().x + 2.0 * MARGIN);
        rows.push((name, effect, binding.command));
    }
    let size = vec2(width + 2.0 * MARGIN, rows.len() as f32 * LINE + MARGIN);
    let area = Align2::RIGHT_TOP.align_size_within_rect(size, room);
    painter.rect_filled(area, ROUNDING, CARD);
    let mut targets = Vec::new();
    let mut row = Rect::from_min_size(area.min + vec2(MARGIN, MARGIN / 2.0), vec2(width, LINE));
    for (name, effect, command) in rows {
        let key = Align2::LEFT_CENTER.align_size_within_rect(name.size(), row);
        if let Some(command) = command {
            painter.rect_filled(key.expand2(vec2(4.0, 0.5)), 3.0, CONTROL);
            targets.push((row.expand2(vec2(MARGIN / 2.0, 0.0)), command));
        }
        painter.galley(key.min, name, LABEL);
        painter.galley(
            Align2::RIGHT_CENTER.align_size_within_rect(effect.size(), row).min,
            effect,
            TEXT,
        );
        row = row.translate(vec2(0.0, LINE));
    }
    targets
}

/// Along the bottom of `room`, which it takes from that. The gestures stand above the buttons.
pub(super) fn draw_bar<D: Demo>(
    painter: &Painter,
    room: &mut Rect,
    subject: &Subject<D>,
    is_touch: bool,
) -> Vec<Target> {
    let width = room.width().min(MAX_BAR_WIDTH);
    let (mut demos, mut shells, mut gestures) = (Vec::new(), Vec::new(), Vec::new());
    for binding in key_list(D::CONTROLS, is_touch) {
        let words = binding.label.replace("click", if is_touch { "tap" } else { "click" });
        let label = painter.layout_job(caption(subject, &binding, &words, BUTTON_FONT));
        match binding.command {
            Some(command @ Command::Demo(_)) => demos.push((label, command)),
            Some(command) => shells.push((label, command)),
            // A line is broken only between two of them.
            None => gestures
                .push(format!("{}: {}", binding.name, binding.effect).replace(' ', "\u{a0}")),
        }
    }
    let least_width = |(label, _): &(Arc<Galley>, Command)| label.size().x + 3.0 * GAP;
    let mut targets = Vec::new();
    for group in [shells, demos] {
        let widths: Vec<f32> = group.iter().map(least_width).collect();
        for row in group.chunks(most_in_a_row(&widths, width + GAP)).rev() {
            let spare = (width + GAP - row.iter().map(least_width).sum::<f32>()) / row.len() as f32;
            let mut corner = pos2(room.center().x - width / 2.0, room.bottom() - BUTTON_HEIGHT);
            for button in row {
                let area = Rect::from_min_size(
                    corner,
                    vec2(least_width(button) + spare - GAP, BUTTON_HEIGHT),
                );
                draw_button(painter, area, button.0.clone());
                targets.push((area.expand(GAP / 2.0), button.1.clone()));
                corner.x = area.right() + GAP;
            }
            room.max.y -= BUTTON_HEIGHT + GAP;
        }
    }
    let mut job = LayoutJob::simple(gestures.join("    "), SMALL, LABEL, width - MARGIN);
    job.halign = egui::Align::Center;
    let text = painter.layout_job(job);
    let area =
        Align2::CENTER_BOTTOM.align_size_within_rect(text.size() + Vec2::splat(MARGIN), *room);
    painter.rect_filled(area, ROUNDING, CARD);
    painter.galley(area.center_top() + vec2(0.0, MARGIN / 2.0), text, LABEL);
    room.max.y = area.top() - GAP;
    targets
}

/// How many go in each row, so that the rows are as few and as even as can be.
fn most_in_a_row(widths: &[f32], room: f32) -> usize {
    let fits = |count: &usize| widths.chunks(*count).all(|row| row.iter().sum::<f32>() <= room);
    (1..=widths.len()).map(|rows| widths.len().div_ceil(rows)).find(fits).unwrap_or(1)
}

pub(super) fn draw_button(painter: &Painter, area: Rect, label: Arc<Galley>) {
    painter.rect(area, ROUNDING, CARD, (1.0, CONTROL), egui::StrokeKind::Inside);
    painter.galley(area.center() - label.size() / 2.0, label, TEXT);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mode_is_lit_where_it_is_a_whole_word_and_is_otherwise_added() {
        assert_eq!(round_mode("click: ball or blast", "ball"), ["click: ", " or blast"]);
        assert_eq!(round_mode("iron bonds", "on"), ["iron bonds: ", ""]);
    }

    #[test]
    fn buttons_are_shared_evenly_among_the_fewest_rows() {
        let counts = [500.0, 399.0, 150.0, 10.0].map(|room| most_in_a_row(&[100.0; 4], room));
        assert_eq!(counts, [4, 2, 1, 1]);
    }
}
