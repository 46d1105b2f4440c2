//! Carries out changes of state. The systems for entering or leaving a state are a stage.

use hecs::{Entity, World};

use super::stage::{self, Stage, StageLabel};
use super::stages::Stages;
use crate::error::RunError;
use crate::resources::Resources;
use crate::state::{During, NextState, State, States, Transition};

/// Entering a state may ask for another, but not for ever.
const MAX_CHANGES_IN_A_ROW: usize = 100;

#[derive(PartialEq, Debug)]
pub(super) enum Hook<S> {
    Enter(S),
    Exit(S),
}

impl<S: States> StageLabel for Hook<S> {}

/// Makes one change of one type of state, and says whether there was one to make.
pub(super) type Machine = fn(&mut Stages, &mut World, &mut Resources) -> Result<bool, RunError>;

#[inline(never)]
pub(super) fn run_between_changes(
    stage: impl StageLabel,
    machines: &[Machine],
    stages: &mut Stages,
    world: &mut World,
    resources: &mut Resources,
) -> Result<(), RunError> {
    // The first state is entered after start-up, which may load what it needs.
    if stage::kind_of(&stage) != Stage::Startup {
        settle(machines, stages, world, resources)?;
    }
    stages.run(&stage, world, resources)?;
    settle(machines, stages, world, resources)
}

fn settle(
    machines: &[Machine],
    stages: &mut Stages,
    world: &mut World,
    resources: &mut Resources,
) -> Result<(), RunError> {
    for _ in 0..MAX_CHANGES_IN_A_ROW {
        let mut has_changed = false;
        for machine in machines {
            has_changed |= machine(stages, world, resources)?;
        }
        if !has_changed {
            return Ok(());
        }
    }
    let cause = "entering or leaving a state keeps asking for another change";
    Err(RunError::new("on_enter or on_exit", cause))
}

pub(super) fn machine<S: States>(
    stages: &mut Stages,
    world: &mut World,
    resources: &mut Resources,
) -> Result<bool, RunError> {
    let Some(state) = resources.get_mut::<State<S>>() else { return Ok(false) };
    if !std::mem::replace(&mut state.has_begun, true) {
        let first = state.get().clone();
        return run_hook(Hook::Enter(first), stages, world, resources).map(|()| true);
    }
    let request = resources.get_mut::<NextState<S>>().and_then(|next| next.0.take());
    let Some(transition) = request else { return Ok(false) };
    // They may spawn into the state that is about to end.
    let outcome = stages.apply_leftovers(world, resources);
    let stack = resources.get::<State<S>>().map_or_else(Vec::new, |state| state.stack.clone());
    let mut change = Change { stages, world, resources, stack, outcome };
    change.make(transition);
    change.outcome.map(|()| true)
}

/// Nobody can run it again, so its commands are applied even if one of its systems fails.
fn run_hook<S: States>(
    hook: Hook<S>,
    stages: &mut Stages,
    world: &mut World,
    resources: &mut Resources,
) -> Result<(), RunError> {
    stages
        .run(&hook, world, resources)
        .or_else(|failure| stages.apply_leftovers(world, resources).and(Err(failure)))
}

/// One change of state. It is carried through even if a system fails, so that the game is never
/// between two states.
struct Change<'a, S> {
    stages: &'a mut Stages,
    world: &'a mut World,
    resources: &'a mut Resources,
    stack: Vec<S>,
    /// The first failure.
    outcome: Result<(), RunError>,
}

impl<S: States> Change<'_, S> {
    fn make(&mut self, transition: Transition<S>) {
        match transition {
            Transition::Set(state) => {
                while !self.stack.is_empty() {
                    self.leave();
                }
                self.enter(state);
            }
            Transition::Push(state) if !self.stack.contains(&state) => self.enter(state),
            Transition::Pop if self.stack.len() > 1 => self.leave(),
            Transition::Push(_) | Transition::Pop => {}
        }
    }

    fn enter(&mut self, state: S) {
        self.stack.push(state.clone());
        self.publish();
        self.run(Hook::Enter(state));
    }

    fn leave(&mut self) {
        let Some(state) = self.stack.pop() else { return };
        self.run(Hook::Exit(state.clone()));
        let mut ended = Vec::new();
        for (entity, during) in self.world.query_mut::<(Entity, &During<S>)>() {
            if during.0 == state {
                ended.push(entity);
            }
        }
        for entity in ended {
            self.world.despawn(entity).expect("it was just found");
        }
        if !self.stack.is_empty() {
            self.publish();
        }
    }

    fn publish(&mut self) {
        self.resources.insert(State { stack: self.stack.clone(), has_begun: true });
    }

    fn run(&mut self, hook: Hook<S>) {
        let outcome = run_hook(hook, self.stages, self.world, self.resources);
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
    }
}
