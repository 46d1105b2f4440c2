//! The modes that a game is in, such as its menu, play and a pause.

use std::fmt::Debug;

use crate::resources::Res;

/// A type whose values are a game's modes. There is nothing to implement.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a state",
    label = "write `#[derive(Clone, PartialEq, Debug)]` on it"
)]
pub trait States: Clone + PartialEq + Debug + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<S: Clone + PartialEq + Debug + Send + Sync + 'static> States for S {}

/// A resource that tells which state the game is in.
/// [`ScheduleBuilder::state`](crate::ScheduleBuilder::state) adds it, and has an example.
///
/// States lie on a stack, so that a pause can cover play without ending it.
#[derive(Clone, Debug)]
pub struct State<S> {
    /// Never empty.
    pub(crate) stack: Vec<S>,
    /// Whether the systems for entering the first state have run.
    pub(crate) has_begun: bool,
}

impl<S: States> State<S> {
    pub(crate) fn new(first: S) -> Self {
        Self { stack: vec![first], has_begun: false }
    }

    /// The state on top of the stack.
    pub fn get(&self) -> &S {
        self.stack.last().expect("the last state is replaced, and never popped")
    }

    /// Whether `state` is on top, or covered.
    pub fn contains(&self, state: &S) -> bool {
        self.stack.contains(state)
    }
}

/// The condition that `state` is the current one, for
/// [`run_group_if`](crate::ScheduleBuilder::run_group_if).
pub fn in_state<S: States>(state: S) -> impl Fn(Res<'_, State<S>>) -> bool + Clone {
    move |current| *current.get() == state
}

/// The name of `S`, if `resource` is the full name of a [`State`] or a [`NextState`] of it.
pub(crate) fn state_behind(resource: &str) -> Option<&str> {
    resource.strip_prefix(module_path!())?.split_once('<')?.1.strip_suffix('>')
}

#[derive(Clone, Debug)]
pub(crate) enum Transition<S> {
    Set(S),
    Push(S),
    Pop,
}

/// A resource that asks for a change of state, which is made when the stage ends. Of several
/// requests in one stage, the last counts.
///
/// It is apart from [`State`] so that a system that asks does not wait for all those that look.
#[derive(Clone, Debug)]
pub struct NextState<S>(pub(crate) Option<Transition<S>>);

impl<S: States> NextState<S> {
    /// Leaves every state on the stack, from the top, and enters `state`. If that is the current
    /// one, it starts again.
    pub fn set(&mut self, state: S) {
        self.0 = Some(Transition::Set(state));
    }

    /// Enters `state`, and covers the current one without leaving it: its systems stop, but its
    /// entities stay. Nothing happens if `state` is on the stack already.
    pub fn push(&mut self, state: S) {
        self.0 = Some(Transition::Push(state));
    }

    /// Leaves the current state, and goes on with the one that it covers. Nothing happens if it
    /// covers none.
    pub fn pop(&mut self) {
        self.0 = Some(Transition::Pop);
    }
}

/// A component whose entity is despawned when the game leaves this state, after the systems for
/// leaving it have run. Snapshots include it unasked.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct During<S>(pub S);
