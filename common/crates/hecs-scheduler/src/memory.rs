//! What a system keeps between its runs, as a snapshot sees it.

use std::any::{Any, TypeId};
use std::sync::atomic::AtomicU64;

use crate::command_queue::Pending;

/// A copy of a value whose type is erased.
pub(crate) type Saved = Box<dyn Any + Send + Sync>;

/// The place of an event reader that will read no more, and so holds nothing back.
pub(crate) const PARKED: u64 = u64::MAX;

pub(crate) const SAME_TYPE: &str = "a copy goes back to a value of its own type";

/// Is shown each piece of a system's memory, always in the same order.
pub struct Visitor<'a>(pub(crate) &'a mut dyn FnMut(Memory<'_>));

pub(crate) enum Memory<'a> {
    /// A user's value, which can be copied if its type is registered.
    Local(&'a mut dyn Any),
    /// The scheduler's own value.
    Internal(&'a mut dyn Any, Copier),
    /// A reader's place among the events of a type.
    Cursor(TypeId, &'a AtomicU64),
    Commands(&'a mut Pending),
}

/// `Clone`, for one erased type.
#[derive(Clone, Copy)]
pub(crate) struct Copier {
    pub(crate) copy: fn(&dyn Any) -> Saved,
    pub(crate) overwrite: fn(&mut dyn Any, &Saved),
}

impl Copier {
    pub(crate) fn of<T: Clone + Send + Sync + 'static>() -> Self {
        Self {
            copy: |value| Box::new(value.downcast_ref::<T>().expect(SAME_TYPE).clone()),
            overwrite: |value, saved| {
                let value = value.downcast_mut::<T>().expect(SAME_TYPE);
                value.clone_from(saved.downcast_ref().expect(SAME_TYPE));
            },
        }
    }
}

impl Visitor<'_> {
    pub(crate) fn show(&mut self, memory: Memory<'_>) {
        (self.0)(memory);
    }

    pub(crate) fn show_internal<T: Clone + Send + Sync + 'static>(&mut self, value: &mut T) {
        self.show(Memory::Internal(value, Copier::of::<T>()));
    }
}
