//! Runs the phases of a stage in turn, and applies commands at the barriers.

use hecs::World;

use super::phase::Phase;
use super::stage::{StageLabel, StageTable};
use super::timing::TimingOptions;
use crate::error::RunError;
use crate::resources::Resources;

pub(super) struct Stages {
    pub(super) table: StageTable<Vec<Phase>>,
    pub(super) timing: TimingOptions,
}

impl Stages {
    #[inline]
    pub(super) fn run(
        &mut self,
        stage: &impl StageLabel,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), RunError> {
        let Some(stage) = self.table.index_of(stage) else { return Ok(()) };
        let phases = &mut self.table.0[stage].content;
        let mut unapplied = 0;
        for index in 0..phases.len() {
            phases[index].run(world, resources, &self.timing)?;
            if phases[index].applies_commands {
                for phase in &mut phases[unapplied..index + 1] {
                    phase.apply_commands(world, resources)?;
                }
                unapplied = index + 1;
            }
        }
        Ok(())
    }

    /// Applies what failed runs have left queued.
    pub(super) fn apply_leftovers(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), RunError> {
        self.all_phases_mut().try_for_each(|phase| phase.apply_commands(world, resources))
    }

    /// None if the stage has no systems.
    pub(super) fn phases_of(&self, stage: &impl StageLabel) -> &[Phase] {
        self.table.get(stage).map_or(&[], Vec::as_slice)
    }

    pub(super) fn all_phases(&self) -> impl Iterator<Item = &Phase> {
        self.table.contents().flatten()
    }

    pub(super) fn all_phases_mut(&mut self) -> impl Iterator<Item = &mut Phase> {
        self.table.0.iter_mut().flat_map(|stage| &mut stage.content)
    }
}
