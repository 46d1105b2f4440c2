//! Counts, plots, the key list and messages. They are painted, and not laid out as widgets, which
//! takes one pass and little time.

use egui::{
    Align2, Color32, Context, Id, LayerId, Mesh, Order, Painter, Pos2, Rect, Rgba, Shape, Vec2,
    pos2, vec2,
};
use macroquad::time::get_time;
use simulation_basics::Progress;

use super::key_list::{BUTTON_HEIGHT, Target, draw_bar, draw_button, draw_list};
use super::plot::Plots;
use super::style::{ACCENT, CARD, CONTROL, LABEL, MARGIN, MONO, PANEL, ROUNDING, TEXT, grouped};
use super::subject::Subject;
use crate::app::clock::Clock;
use crate::app::console::say;
use crate::app::demo::Demo;
use crate::app::stats::Stats;
use crate::canvas::{Canvas, Legend};
use crate::studio::command::Command;

/// Seconds between updates of the figures. Faster cannot be read, and counting costs time.
const REFRESH_INTERVAL: f64 = 0.25;
/// Seconds that good news stays.
const NOTICE_TIME: f64 = 5.0;
const LINE: f32 = 16.0;
const PLOT_SIZE: Vec2 = vec2(220.0, 72.0);
/// In less room than this, the key list and the plots would hide the picture.
const ROOMY: f32 = 620.0;
/// In less, not even the figures fit.
const MIN_WIDTH: f32 = 220.0;
/// In less, the bar of buttons would hide the picture.
const MIN_HEIGHT: f32 = 290.0;
const FIGURES_ON_A_PHONE: usize = 3;

pub(super) struct Overlay {
    pub(super) is_visible: bool,
    pub(super) notice: Option<Notice>,
    stats: Option<Stats>,
    plots: Plots,
    frame_rate: f64,
    refreshed_at: f64,
    frames_since: u32,
    legend: Option<&'static Legend>,
}

pub(super) struct Notice {
    text: String,
    colour: Color32,
    /// With none, it stays.
    until: Option<f64>,
}

impl Overlay {
    pub(super) fn new(is_visible: bool) -> Self {
        Self {
            is_visible,
            notice: None,
            stats: None,
            plots: Plots::default(),
            frame_rate: 0.0,
            refreshed_at: get_time(),
            frames_since: 0,
            legend: None,
        }
    }

    /// Only what has the usual colour of text is good news, and goes by itself.
    pub(super) fn announce(&mut self, text: String, colour: Color32) {
        say(text.clone());
        let until = (colour == TEXT).then(|| get_time() + NOTICE_TIME);
        self.notice = Some(Notice { text, colour, until });
    }

    /// Says whether it has anything new to show.
    pub(super) fn begin_frame(&mut self, canvas: &Canvas) -> bool {
        let now = get_time();
        self.frames_since += 1;
        let is_due = now - self.refreshed_at >= REFRESH_INTERVAL;
        if is_due {
            self.frame_rate = f64::from(self.frames_since) / (now - self.refreshed_at);
            self.refreshed_at = now;
            self.frames_since = 0;
            self.stats = None;
        }
        let has_expired =
            self.notice.take_if(|notice| notice.until.is_some_and(|end| end < now)).is_some();
        let has_new_legend =
            self.legend.map(std::ptr::from_ref) != canvas.legend.map(std::ptr::from_ref);
        self.legend = canvas.legend;
        is_due && self.is_visible || has_expired || has_new_legend
    }

    /// Returns the places that can be clicked.
    pub(super) fn show<D: Demo>(
        &mut self,
        context: &Context,
        subject: &mut Subject<D>,
        is_panel_open: bool,
        is_touch: bool,
    ) -> Vec<Rect> {
        let painter = context.layer_painter(LayerId::background());
        let mut room = context.available_rect().shrink(MARGIN);
        let mut targets = match self.is_visible {
            true => self.draw_cards(&painter, &mut room, subject, is_panel_open, is_touch),
            false => Vec::new(),
        };
        // With no H key, nothing else would bring it back.
        if is_touch && !self.is_visible {
            let area = Align2::RIGHT_TOP.align_size_within_rect(Vec2::splat(BUTTON_HEIGHT), room);
            draw_button(&painter, area, painter.layout_no_wrap("…".to_owned(), MONO, TEXT));
            targets.push((area, Command::ToggleOverlay));
        }
        let mut above = if is_touch || room.width() < ROOMY {
            room
        } else {
            room.with_max_y(room.bottom() - PLOT_SIZE.y - MARGIN)
        };
        // It is part of the picture, and so shows when the rest is hidden.
        if let Some(legend) = self.legend {
            above.max.y = above.max.y.min(draw_legend(&painter, room, legend).top() - MARGIN);
        }
        // Beside a panel that leaves no room, a message lies over that.
        if above.width() < MIN_WIDTH {
            above = context.screen_rect().shrink(MARGIN);
        }
        let on_top = context.layer_painter(LayerId::new(Order::Middle, Id::new("notice")));
        let notice =
            self.notice.as_ref().map_or(Rect::NOTHING, |notice| notice.draw(&on_top, above));

        let click = context.input(|input| {
            input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked())
        });
        let is_covered = |at: &Pos2| {
            context.layer_id_at(*at).is_some_and(|layer| layer.order == Order::Foreground)
        };
        if let Some(at) = click.filter(|at| !is_covered(at))
            && self.notice.take_if(|_| notice.contains(at)).is_none()
            && let Some((_, command)) = targets.iter().find(|(area, _)| area.contains(at))
        {
            subject.ask(command.clone());
        }
        targets.into_iter().map(|(area, _)| area).chain([notice]).collect()
    }

    /// The figures and the controls. A bar of buttons takes its height from `room`.
    fn draw_cards<D: Demo>(
        &mut self,
        painter: &Painter,
        room: &mut Rect,
        subject: &Subject<D>,
        is_panel_open: bool,
        is_touch: bool,
    ) -> Vec<Target> {
        let mut rows = self.figures(subject);
        let is_roomy = room.width() >= ROOMY && !is_touch;
        // What an open panel leaves of a small window is for the picture.
        if is_panel_open && (room.width() < MIN_WIDTH || is_touch && room.size().max_elem() < ROOMY)
        {
            return Vec::new();
        }
        if is_touch && room.size().min_elem() < ROOMY {
            rows.truncate(FIGURES_ON_A_PHONE);
        }
        let figures = card(painter, *room, &rows);
        let mut targets = Vec::new();
        if is_roomy {
            targets = draw_list(painter, *room, subject);
            self.draw_plots(painter, *room);
        } else if room.height() >= MIN_HEIGHT && (is_touch || !is_panel_open) {
            targets = draw_bar(painter, room, subject, is_touch);
        }
        if !is_panel_open {
            let size = vec2(figures.width(), if is_touch { BUTTON_HEIGHT } else { 26.0 });
            let button = Rect::from_min_size(figures.left_bottom() + vec2(0.0, 6.0), size);
            painter.rect_filled(button, ROUNDING, CARD);
            painter.text(
                button.center(),
                Align2::CENTER_CENTER,
                "Tune and look inside",
                MONO,
                ACCENT,
            );
            targets.push((button, Command::TogglePanel));
        }
        targets
    }

    fn figures<D: Demo>(&mut self, subject: &Subject<D>) -> Vec<(String, String)> {
        let simulation = &subject.workbench.simulation;
        let stats = self.stats.get_or_insert_with(|| {
            let stats = simulation.live_stats();
            self.plots.record(simulation.resource::<Clock>().time(), &stats);
            stats
        });
        let state = if subject.playback.is_paused { "paused at " } else { "" };
        let mut rows = vec![
            (D::NAME.to_owned(), format!("{state}step {}", grouped(simulation.steps_done()))),
            ("frames a second".to_owned(), format!("{:.0}", self.frame_rate)),
            (
                "last step".to_owned(),
                format!("{:.2} ms", simulation.step_times.last.as_secs_f64() * 1e3),
            ),
        ];
        rows.extend(stats.0.iter().map(|figure| {
            let measure = || format!("{:.2}", figure.value.as_f64().unwrap_or_default());
            (figure.name.replace('_', " "), figure.value.as_u64().map_or_else(measure, grouped))
        }));
        rows
    }

    /// In a row from the bottom right corner.
    fn draw_plots(&self, painter: &Painter, room: Rect) {
        let mut area = Align2::RIGHT_BOTTOM.align_size_within_rect(PLOT_SIZE, room);
        for plot in self.plots.iter().rev() {
            painter.rect_filled(area, ROUNDING, CARD);
            painter.text(area.min + vec2(MARGIN, 5.0), Align2::LEFT_TOP, plot.title(), MONO, LABEL);
            let inside = area.shrink(MARGIN).with_min_y(area.top() + LINE + 8.0);
            let points = plot.points().map(|[along, up]| inside.lerp_inside(vec2(along, 1.0 - up)));
            painter.add(Shape::line(points.collect(), (1.5, ACCENT)));
            area = area.translate(vec2(-PLOT_SIZE.x - MARGIN, 0.0));
        }
    }
}

impl Notice {
    fn draw(&self, painter: &Painter, room: Rect) -> Rect {
        let colour = self.colour;
        let text = painter.layout(
            self.text.clone(),
            MONO,
            colour,
            (room.width() - 2.0 * MARGIN).min(760.0),
        );
        let area = Align2::CENTER_BOTTOM
            .align_size_within_rect(text.size() + Vec2::splat(2.0 * MARGIN), room);
        painter.rect(area, ROUNDING, PANEL, (1.0, colour), egui::StrokeKind::Inside);
        painter.galley(area.min + Vec2::splat(MARGIN), text, colour);
        area
    }
}

/// Labels on the left and values on the right. The font's letters are all one width.
fn card(painter: &Painter, room: Rect, rows: &[(String, String)]) -> Rect {
    const MIN_LETTERS: usize = 28;
    let letter = painter.fonts(|fonts| fonts.glyph_width(&MONO, 'm'));
    let letters = rows
        .iter()
        .map(|(label, value)| label.len() + value.len() + 2)
        .fold(MIN_LETTERS, usize::max);
    let size =
        vec2(letters as f32 * letter + 2.0 * MARGIN, rows.len() as f32 * LINE + MARGIN + 2.0);
    let area = Align2::LEFT_TOP.align_size_within_rect(size, room);
    painter.rect_filled(area, ROUNDING, CARD);
    for (line, (label, value)) in rows.iter().enumerate() {
        let top = area.top() + 7.0 + line as f32 * LINE;
        painter.text(pos2(area.left() + MARGIN, top), Align2::LEFT_TOP, label, MONO, LABEL);
        painter.text(pos2(area.right() - MARGIN, top), Align2::RIGHT_TOP, value, MONO, TEXT);
    }
    area
}

fn draw_legend(painter: &Painter, room: Rect, legend: &Legend) -> Rect {
    const STOPS: u32 = 32;
    let area = Align2::CENTER_BOTTOM
        .align_size_within_rect(vec2(room.width().min(370.0), 3.0 * LINE + MARGIN), room);
    let scale = Rect::from_center_size(area.center(), vec2(area.width() - 50.0, 12.0));
    painter.rect_filled(area, ROUNDING, CARD);
    painter.text(scale.left_top() - vec2(0.0, 4.0), Align2::LEFT_BOTTOM, legend.title, MONO, LABEL);
    let mut strip = Mesh::default();
    for stop in 0..=STOPS {
        let share = stop as f32 / STOPS as f32;
        let [red, green, blue] = legend.colour(share).to_array();
        for down in [0.0, 1.0] {
            strip.colored_vertex(
                scale.lerp_inside(vec2(share, down)),
                Rgba::from_rgb(red, green, blue).into(),
            );
        }
    }
    (0..2 * STOPS).for_each(|first| strip.add_triangle(first, first + 1, first + 2));
    painter.add(strip);
    for (index, label) in legend.labels.iter().enumerate() {
        let below = scale.lerp_inside(vec2(index as f32 / (legend.labels.len() - 1) as f32, 1.3));
        painter.text(below, Align2::CENTER_TOP, label, MONO, TEXT);
    }
    area
}

/// A task of no known length has a block that runs along the bar.
pub(super) fn progress(context: &Context, progress: &Progress) {
    let painter = context.layer_painter(LayerId::background());
    let window = context.screen_rect();
    let bar =
        Rect::from_center_size(window.center(), vec2(400.0_f32.min(0.8 * window.width()), 6.0));
    let (task, share) = progress.now();
    let sweep = 0.9 * get_time().fract() as f32;
    let (start, length) = share.map_or((sweep, 0.1), |share| (0.0, share));
    let corner = |along, down| -> Pos2 { bar.lerp_inside(vec2(along, down)) };
    painter.rect_filled(window, 0.0, Color32::from_rgb(8, 10, 15));
    painter.text(corner(0.0, -1.0), Align2::LEFT_BOTTOM, task, MONO, LABEL);
    painter.rect_filled(bar, 3.0, CONTROL);
    painter.rect_filled(
        Rect::from_min_max(corner(start, 0.0), corner(start + length, 1.0)),
        3.0,
        ACCENT,
    );
}
