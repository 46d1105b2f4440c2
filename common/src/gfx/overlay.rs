//! What lies over the picture: counts, timings, plots and the key list.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};
use macroquad::shapes::{draw_line, draw_rectangle};
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use macroquad::time::get_time;
use macroquad::window::{clear_background, screen_height, screen_width};

use super::controls::key_list;
use super::plot::Plots;
use crate::app::{Clock, Control, Demo, Error, Kernel, Progress, Simulation, Stats};
use crate::canvas::{Canvas, Legend};
use crate::ecs::Stage;
use crate::simd::SimdLevel;

/// Seconds between updates of the figures. Faster cannot be read, and counting costs time.
const REFRESH_INTERVAL: f64 = 0.25;
const FONT_SIZE: u16 = 12;
const LINE_HEIGHT: f32 = 16.0;
const MARGIN: f32 = 10.0;
const BACKGROUND: Color = Color::new(0.03, 0.04, 0.06, 0.62);
const LABEL: Color = Color::new(0.72, 0.78, 0.85, 1.0);
const VALUE: Color = Color::new(1.0, 1.0, 1.0, 1.0);
const CURVE: Color = Color::new(0.45, 0.9, 1.0, 1.0);
const PLOT_SIZE: Vec2 = Vec2::new(250.0, 76.0);

type Rows = Vec<(String, String)>;

pub(super) struct Overlay {
    pub(super) visible: bool,
    font: Font,
    keys: Rows,
    figures: Rows,
    plots: Plots,
    refreshed_at: f64,
    frames_since: u32,
}

impl Overlay {
    pub(super) fn new(controls: &[Control], visible: bool) -> Result<Self, Error> {
        let font = load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR)
            .map_err(|error| Error::new(format!("cannot load the font: {error}")))?;
        let (keys, figures, plots) = (key_list(controls), Rows::new(), Plots::default());
        Ok(Self { visible, font, keys, figures, plots, refreshed_at: get_time(), frames_since: 0 })
    }

    pub(super) fn draw<D: Demo>(&mut self, simulation: &Simulation<D>, paused: bool, calls: usize) {
        self.frames_since += 1;
        if let Some(legend) = simulation.resource::<Canvas>().legend {
            self.legend(legend);
        }
        if !self.visible {
            return;
        }
        let elapsed = get_time() - self.refreshed_at;
        if elapsed >= REFRESH_INTERVAL || self.figures.is_empty() {
            let (stats, frame_rate) =
                (simulation.live_stats(), f64::from(self.frames_since) / elapsed);
            self.plots.record(simulation.resource::<Clock>().time(), &stats);
            self.figures = figures(simulation, stats, frame_rate, calls);
            (self.refreshed_at, self.frames_since) = (get_time(), 0);
        }
        let clock = simulation.resource::<Clock>();
        let state = if paused { "paused at " } else { "" };
        self.figures[0].1 = format!("{state}step {}", grouped(clock.step));
        self.panel(&self.figures, |_| MARGIN);
        self.panel(&self.keys, |width| screen_width() - width - MARGIN);
        self.plots();
    }

    /// Fills the window. A task of no known length has a block that runs along the bar.
    pub(super) fn draw_progress(&self, progress: &Progress) {
        const BAR: Vec2 = Vec2::new(400.0, 6.0);
        let Vec2 { x, y } = ((Vec2::new(screen_width(), screen_height()) - BAR) / 2.0).round();
        let ((task, share), sweep) = (progress.now(), 0.9 * get_time().fract() as f32);
        let (start, length) = share.map_or((sweep, 0.1), |share| (0.0, share));
        clear_background(Color { a: 1.0, ..BACKGROUND });
        draw_text_ex(task, x, y - MARGIN, self.style(LABEL));
        draw_rectangle(x, y, BAR.x, BAR.y, Color { a: 0.25, ..LABEL });
        draw_rectangle(x + start * BAR.x, y, length * BAR.x, BAR.y, CURVE);
    }

    fn style(&self, color: Color) -> TextParams<'_> {
        TextParams { font: Some(&self.font), font_size: FONT_SIZE, color, ..Default::default() }
    }

    /// It is part of the picture, and so shows when the rest is hidden.
    fn legend(&self, legend: &Legend) {
        const WIDTH: u16 = 320;
        const PADDING: f32 = 2.5 * MARGIN;
        let (width, height) = (f32::from(WIDTH), 3.0 * LINE_HEIGHT + MARGIN);
        let (left, top) =
            (((screen_width() - width) / 2.0).round(), screen_height() - height - MARGIN);
        draw_rectangle(left - PADDING, top, width + 2.0 * PADDING, height, BACKGROUND);
        draw_text_ex(legend.title, left, top + LINE_HEIGHT, self.style(LABEL));
        for x in (0..WIDTH).map(f32::from) {
            let [r, g, b] = legend.colour(x / width).powf(1.0 / 2.2).to_array();
            draw_rectangle(left + x, top + LINE_HEIGHT + 6.0, 1.0, 12.0, Color::new(r, g, b, 1.0));
        }
        for (index, label) in legend.labels.iter().enumerate() {
            let middle = left + width * index as f32 / (legend.labels.len() - 1) as f32;
            let half = measure_text(label, Some(&self.font), FONT_SIZE, 1.0).width / 2.0;
            draw_text_ex(
                label,
                (middle - half).round(),
                top + 3.0 * LINE_HEIGHT + 2.0,
                self.style(VALUE),
            );
        }
    }

    /// In a row from the bottom right corner.
    fn plots(&self) {
        let mut corner = Vec2::new(screen_width(), screen_height() - PLOT_SIZE.y - MARGIN);
        for plot in self.plots.iter().rev() {
            corner.x -= PLOT_SIZE.x + MARGIN;
            let Rect { x, y, w, h } = Rect::new(corner.x, corner.y, PLOT_SIZE.x, PLOT_SIZE.y);
            draw_rectangle(x, y, w, h, BACKGROUND);
            draw_text_ex(plot.title(), x + MARGIN, y + LINE_HEIGHT, self.style(LABEL));
            let (width, height) = (w - 2.0 * MARGIN, h - LINE_HEIGHT - 1.5 * MARGIN);
            let place =
                |[along, up]: [f32; 2]| (x + MARGIN + along * width, y + h - MARGIN - up * height);
            for (from, to) in plot.points().map(place).zip(plot.points().map(place).skip(1)) {
                draw_line(from.0, from.1, to.0, to.1, 1.5, CURVE);
            }
        }
    }

    /// Labels on the left and values on the right. The font's letters are all one width.
    fn panel(&self, rows: &Rows, left_for_width: impl Fn(f32) -> f32) {
        const NARROWEST: usize = 32;
        let font = Some(&self.font);
        let letter = measure_text("m", font, FONT_SIZE, 1.0).width;
        let letters = rows.iter().map(|(label, value)| label.len() + value.len() + 2);
        let width = letters.fold(NARROWEST, usize::max) as f32 * letter + 2.0 * MARGIN;
        let left = left_for_width(width).round();
        draw_rectangle(left, MARGIN, width, rows.len() as f32 * LINE_HEIGHT + MARGIN, BACKGROUND);
        for (line, (label, value)) in rows.iter().enumerate() {
            let baseline = MARGIN + (line + 1) as f32 * LINE_HEIGHT + 1.0;
            let value_left = left + width - MARGIN - value.len() as f32 * letter;
            draw_text_ex(label, left + MARGIN, baseline, self.style(LABEL));
            draw_text_ex(value, value_left.round(), baseline, self.style(VALUE));
        }
    }
}

fn figures<D: Demo>(
    simulation: &Simulation<D>,
    stats: Stats,
    frame_rate: f64,
    draw_calls: usize,
) -> Rows {
    let row = |label: &str, value: String| (label.replace('_', " "), value);
    let (kernel, simd) = (simulation.resource::<Kernel>(), simulation.resource::<SimdLevel>());
    let mut rows = vec![
        row(D::NAME, String::new()),
        row("kernel", format!("{}, {}", kernel.name(), simd.name())),
        row("threads", rayon::current_num_threads().to_string()),
        row("frames a second", format!("{frame_rate:.0}")),
        row("draw calls", draw_calls.to_string()),
        Default::default(),
        row("entities", grouped(simulation.world().len().into())),
    ];
    for figure in stats.0 {
        let measure = || format!("{:.2}", figure.value.as_f64().unwrap_or_default());
        rows.push(row(figure.name, figure.value.as_u64().map_or_else(measure, grouped)));
    }
    for stage in [Stage::Fixed, Stage::Frame] {
        rows.push(Default::default());
        rows.extend(simulation.schedule.timings(stage).iter().map(|timing| {
            (timing.name.to_owned(), format!("{:.2} ms", timing.recent.as_secs_f64() * 1e3))
        }));
    }
    rows
}

/// `1234567` as `1,234,567`.
fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
