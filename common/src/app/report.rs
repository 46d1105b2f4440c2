//! The report, which scripts read as JSON.

use serde::{Serialize, Serializer};
use serde_json::Number;

use super::step_times::{Summary, milliseconds};
use super::{Demo, Error, Kernel, Simulation};
use crate::ecs::Stage;
use crate::simd::SimdLevel;

/// A demo's named figures, in the order that they are shown.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Stats(pub(crate) Vec<Figure>);

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub(crate) name: &'static str,
    pub(crate) value: Number,
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) is_plotted: bool,
}

impl Stats {
    /// Adds a whole number.
    pub fn count(mut self, name: &'static str, count: usize) -> Self {
        self.0.push(Figure { name, value: count.into(), is_plotted: false });
        self
    }

    /// Adds a measurement, if it is finite.
    pub fn measure(self, name: &'static str, value: f64) -> Self {
        self.add(name, value, false)
    }

    /// Adds a measurement that is never negative, and that the overlay also plots against time.
    pub fn plot(self, name: &'static str, value: f64) -> Self {
        self.add(name, value, true)
    }

    fn add(mut self, name: &'static str, value: f64, is_plotted: bool) -> Self {
        self.0.extend(Number::from_f64(value).map(|value| Figure { name, value, is_plotted }));
        self
    }

    /// The figure called `name`.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|figure| figure.name == name)?.value.as_f64()
    }
}

impl Serialize for Stats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|figure| (figure.name, &figure.value)))
    }
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    demo: &'static str,
    steps: u64,
    threads: usize,
    kernel: &'static str,
    simd: &'static str,
    setup_ms: f64,
    step_ms: Summary,
    systems: Vec<SystemReport<'a>>,
    state_hash: String,
    stats: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames: Option<Frames>,
}

/// What a window's frames cost.
#[derive(Default, Serialize)]
pub(crate) struct Frames {
    count: u64,
    frame_ms: f64,
    panel_ms: f64,
}

#[cfg(feature = "window")]
impl Frames {
    /// The first frames build shaders and fonts, and are left out of the means.
    pub(crate) fn add(&mut self, frame_ms: f64, panel_ms: f64) {
        const WARM_UP: u64 = 3;
        self.count += 1;
        let weight = (self.count.saturating_sub(WARM_UP).max(1) as f64).recip();
        self.frame_ms += (frame_ms - self.frame_ms) * weight;
        self.panel_ms += (panel_ms - self.panel_ms) * weight;
    }
}

#[derive(Serialize)]
struct SystemReport<'a> {
    name: &'a str,
    mean_ms: f64,
}

impl<'a> Report<'a> {
    pub(super) fn new<D: Demo>(
        simulation: &'a Simulation<D>,
        frames: Option<Frames>,
    ) -> Result<Self, Error> {
        let systems = simulation.schedule.timings(Stage::Fixed).into_iter();
        Ok(Self {
            demo: D::NAME,
            steps: simulation.steps_done(),
            threads: rayon::current_num_threads(),
            kernel: simulation.resource::<Kernel>().name(),
            simd: simulation.resource::<SimdLevel>().name(),
            setup_ms: milliseconds(simulation.setup_time),
            step_ms: simulation.step_times.summary(),
            systems: systems
                .map(|timing| SystemReport {
                    name: timing.name,
                    mean_ms: milliseconds(timing.mean),
                })
                .collect(),
            state_hash: format!("{:016x}", simulation.state_hash()?),
            stats: simulation.stats(),
            frames,
        })
    }

    /// For a headless run that was asked for no report.
    pub(super) fn one_line(&self) -> String {
        format!(
            "{}: set-up {:.1} ms, {} steps of {:.3} ms each (median), state hash {}",
            self.demo, self.setup_ms, self.steps, self.step_ms.median, self.state_hash
        )
    }
}
