//! What a built schedule remembers of each node, for messages, timings and drawings.

use std::sync::Arc;

use super::prepared::PreparedSystem;
use crate::access::{Borrow, short_name};

/// What is known of a system, or of a milestone, without running it.
#[derive(Default)]
pub(super) struct Description {
    pub(super) name: Arc<str>,
    pub(super) is_milestone: bool,
    pub(super) is_exclusive: bool,
    pub(super) on_main_thread: bool,
    pub(super) is_saved: bool,
    pub(super) borrows: Vec<Borrow>,
    pub(super) locals: Vec<Borrow>,
}

impl Description {
    pub(super) fn of_system(system: &PreparedSystem) -> Self {
        Self {
            name: system.name.as_str().into(),
            is_milestone: false,
            is_exclusive: system.is_exclusive(),
            on_main_thread: system.on_main_thread,
            is_saved: system.is_saved,
            borrows: system.borrows.clone(),
            locals: system.locals.clone(),
        }
    }

    pub(super) fn of_milestone(name: String) -> Self {
        Self { name: name.into(), is_milestone: true, ..Self::default() }
    }

    /// The names of the types that it only reads.
    pub(super) fn reads(&self) -> Vec<String> {
        type_names(self.borrows.iter().filter(|borrow| !borrow.writes))
    }

    /// The names of the types that it writes.
    pub(super) fn writes(&self) -> Vec<String> {
        type_names(self.borrows.iter().filter(|borrow| borrow.writes))
    }
}

fn type_names<'a>(borrows: impl Iterator<Item = &'a Borrow>) -> Vec<String> {
    borrows.map(|borrow| short_name(borrow.type_name)).collect()
}
