//! One system with its conditions, as the executor runs it.

use std::sync::atomic::Ordering::Relaxed;

use hecs::World;

use crate::config::ExclusiveBody;
use crate::error::SystemError;
use crate::memory::{Memory, PARKED, Visitor};
use crate::resources::Resources;
use crate::sources::WorldRef;
use crate::system::{Halt, Runnable};

/// The part of a system that runs.
pub(super) enum Task {
    /// Most systems are only this, and cost one call.
    Plain(Box<dyn Runnable>),
    Conditional(Box<Sequence>),
}

/// The general form of a task. That of a milestone is empty.
#[derive(Default)]
pub(super) struct Sequence {
    /// The conditions and then the system, run until one halts.
    pub(super) runnables: Vec<Box<dyn Runnable>>,
    pub(super) exclusive: Option<ExclusiveBody>,
    once: bool,
    /// A `once` system has succeeded.
    retired: bool,
    /// A snapshot may bring it back from retirement.
    is_revivable: bool,
}

#[inline(always)]
fn passed(outcome: Result<(), Halt>) -> Result<bool, SystemError> {
    match outcome {
        Ok(()) => Ok(true),
        Err(Halt::Skipped) => Ok(false),
        Err(Halt::Failed(error)) => Err(*error),
    }
}

impl Sequence {
    pub(super) fn new(exclusive: Option<ExclusiveBody>, once: bool, is_revivable: bool) -> Self {
        Self { runnables: Vec::new(), exclusive, once, retired: false, is_revivable }
    }

    /// Runs all but an exclusive body, and says whether every condition held.
    fn run(
        &mut self,
        mut run: impl FnMut(&mut dyn Runnable) -> Result<(), Halt>,
    ) -> Result<bool, SystemError> {
        if self.retired {
            return Ok(false);
        }
        for runnable in &mut self.runnables {
            if !passed(run(&mut **runnable))? {
                return Ok(false);
            }
        }
        self.retired = self.once && self.exclusive.is_none();
        Ok(true)
    }

    #[inline(never)]
    fn run_exclusively(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), SystemError> {
        let conditions_held =
            self.run(|runnable| runnable.run(WorldRef::sole(world), resources))?;
        if conditions_held && let Some(body) = &mut self.exclusive {
            body(world, resources)?;
            self.retired = self.once;
        }
        Ok(())
    }

    /// A retired system's event readers would otherwise hold back their queues for ever.
    fn let_go(&mut self) {
        if !self.is_revivable {
            return self.runnables.clear();
        }
        self.show_memory(&mut Visitor(&mut |memory| {
            if let Memory::Cursor(_, cursor) = memory {
                cursor.store(PARKED, Relaxed);
            }
        }));
    }

    fn show_memory(&mut self, to: &mut Visitor<'_>) {
        if self.once {
            to.show_internal(&mut self.retired);
        }
        for runnable in &mut self.runnables {
            runnable.show_memory(to);
        }
    }
}

impl From<Sequence> for Task {
    fn from(mut sequence: Sequence) -> Self {
        if sequence.runnables.len() == 1 && sequence.exclusive.is_none() && !sequence.once {
            Self::Plain(sequence.runnables.remove(0))
        } else {
            Self::Conditional(Box::new(sequence))
        }
    }
}

impl Task {
    pub(super) fn run(&mut self, world: &World, resources: &Resources) -> Result<(), SystemError> {
        match self {
            Self::Plain(system) => passed(system.run(WorldRef::Shared(world), resources)).map(drop),
            Self::Conditional(sequence) => {
                sequence.run(|runnable| runnable.run(WorldRef::Shared(world), resources)).map(drop)
            }
        }
    }

    /// As `run`, when nothing else is running, so that an exclusive system can too.
    #[inline]
    pub(super) fn run_exclusively(
        &mut self,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), SystemError> {
        match self {
            Self::Plain(system) => passed(system.run(WorldRef::sole(world), resources)).map(drop),
            Self::Conditional(sequence) => {
                sequence.run_exclusively(world, resources)?;
                Ok(())
            }
        }
    }

    pub(super) fn apply_commands(&mut self, world: &mut World, resources: &mut Resources) {
        match self {
            Self::Plain(system) => system.apply(world, resources),
            Self::Conditional(sequence) => {
                for runnable in &mut sequence.runnables {
                    runnable.apply(world, resources);
                }
            }
        }
        self.let_go_if_retired();
    }

    pub(super) fn let_go_if_retired(&mut self) {
        if let Self::Conditional(sequence) = self
            && sequence.retired
        {
            sequence.let_go();
        }
    }

    pub(super) fn show_memory(&mut self, to: &mut Visitor<'_>) {
        match self {
            Self::Plain(system) => system.show_memory(to),
            // It is dropped when it retires, and a snapshot's layout must not change.
            Self::Conditional(sequence) if sequence.once && !sequence.is_revivable => {}
            Self::Conditional(sequence) => sequence.show_memory(to),
        }
    }
}
