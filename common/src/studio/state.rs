//! All that a command can change.

use super::dropped::Drops;
use super::playback::Playback;
use super::ui::Interface;
use super::viewport::Viewport;
use super::workbench::Workbench;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::job::Job;

pub(super) struct Studio<D: Demo> {
    pub(super) job: Job,
    pub(super) workbench: Workbench<D>,
    pub(super) playback: Playback,
    pub(super) viewport: Viewport,
    pub(super) interface: Interface<D>,
    pub(super) drops: Drops,
    /// Whether the events that have piled up were meant for a progress bar.
    pub(super) has_stale_input: bool,
}

impl<D: Demo> Studio<D> {
    /// Whether it has reached the end that `--steps` sets.
    pub(super) fn has_run_its_steps(&self) -> bool {
        self.job.flags.steps.is_some_and(|limit| self.workbench.simulation.steps_done() >= limit)
    }

    /// Runs one fixed step, unless that would pass the end.
    pub(super) fn step(&mut self) -> Result<(), Error> {
        let count = if self.has_run_its_steps() { 0 } else { 1 };
        let Workbench { setup, simulation, .. } = &mut self.workbench;
        self.playback.on_threads(|| simulation.step(count)).map_err(|error| setup.blame(error))?;
        self.interface.note_step(simulation.step_times.last, setup.kernel, self.playback.threads());
        Ok(())
    }
}
