//! When each system ran in one frame, and on which thread.

use std::time::Duration;

use egui::{Align2, Color32, Rect, Sense, Ui, pos2, vec2};

use super::style::{LABEL, MONO, SMALL, WELL, figure_row, hint, nth_colour};
use crate::ecs::{Schedule, Span, Stage};

const LANE_HEIGHT: f32 = 22.0;
/// Room for the threads' numbers.
const GUTTER: f32 = 20.0;

fn in_milliseconds(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1e3)
}

pub(super) fn show(ui: &mut Ui, spans: &[Span], schedule: &Schedule, threads: usize) {
    let systems = [Stage::Fixed, Stage::Frame].map(|stage| schedule.timings(stage)).concat();
    let colour =
        |name: &str| nth_colour(systems.iter().position(|system| system.name == name).unwrap_or(0));
    let start = spans.first().map_or(Duration::ZERO, |span| span.start);
    let length =
        spans.iter().map(|span| span.start + span.duration - start).max().unwrap_or_default();
    let lanes = spans
        .iter()
        .filter_map(|span| span.thread)
        .fold(threads, |lanes, thread| lanes.max(thread + 1));

    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), LANE_HEIGHT * lanes as f32), Sense::hover());
    let area = response.rect.with_min_x(response.rect.left() + GUTTER);
    let lane = |thread: usize| {
        Rect::from_min_size(
            area.min + vec2(0.0, LANE_HEIGHT * thread as f32),
            vec2(area.width(), LANE_HEIGHT - 2.0),
        )
    };
    for thread in 0..lanes {
        painter.rect_filled(lane(thread), 2.0, WELL);
        painter.text(
            pos2(response.rect.left(), lane(thread).center().y),
            Align2::LEFT_CENTER,
            thread + 1,
            MONO,
            LABEL,
        );
    }
    let along = |time: Duration| {
        area.left()
            + area.width() * (time - start).div_duration_f32(length.max(Duration::from_nanos(1)))
    };
    let mut pointed_at = None;
    for span in spans {
        let (left, right) = (along(span.start), along(span.start + span.duration));
        let block = Rect::from_x_y_ranges(
            left..=right.max(left + 1.0),
            lane(span.thread.unwrap_or(0)).y_range(),
        );
        painter.rect_filled(block, 0.0, colour(&span.system));
        if block.width() > 30.0 {
            let inside = painter.with_clip_rect(block.shrink(1.0));
            inside.text(
                block.left_center() + vec2(3.0, 0.0),
                Align2::LEFT_CENTER,
                &span.system,
                SMALL,
                Color32::BLACK,
            );
        }
        if response.hover_pos().is_some_and(|at| block.expand(1.0).contains(at)) {
            pointed_at = Some(span);
        }
    }
    if let Some(span) = pointed_at {
        response.on_hover_text_at_pointer(format!(
            "{}: {}",
            span.system,
            in_milliseconds(span.duration)
        ));
    }
    ui.label(hint(format!(
        "{} of systems, by the thread that began each. Idle threads help with its parallel loops. Pause to hold it still.",
        in_milliseconds(length)
    )));
    for system in &systems {
        figure_row(ui, colour(system.name), system.name, &in_milliseconds(system.recent));
    }
}
