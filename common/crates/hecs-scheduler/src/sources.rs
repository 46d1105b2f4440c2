//! What a system's parameters are fetched from.

use std::panic::AssertUnwindSafe;

use hecs::World;

use crate::resources::Resources;

/// Its fields are private, so a parameter from outside this crate can only be made of ours.
pub struct Sources<'a> {
    pub(crate) world: WorldRef<'a>,
    pub(crate) resources: &'a Resources,
}

pub(crate) enum WorldRef<'w> {
    Shared(&'w World),
    /// No other system is running. If only one parameter looks at the world, hecs then need not
    /// count borrows, which saves a tiny query most of its atomic operations.
    Sole(AssertUnwindSafe<&'w mut World>),
    /// What is left when the sole reference has been handed on.
    Gone,
}

impl<'w> WorldRef<'w> {
    #[inline]
    pub(crate) fn sole(world: &'w mut World) -> Self {
        Self::Sole(AssertUnwindSafe(world))
    }

    #[inline]
    pub(crate) fn get(&self) -> &World {
        match self {
            Self::Shared(world) => world,
            Self::Sole(world) => world.0,
            Self::Gone => unreachable!("only one parameter uses a sole reference"),
        }
    }

    #[inline]
    pub(crate) fn hand_on(&mut self) -> Self {
        match self {
            Self::Shared(world) => Self::Shared(world),
            Self::Sole(_) | Self::Gone => std::mem::replace(self, Self::Gone),
        }
    }

    /// Gives up being the only reference, for one that lasts as long as this does.
    #[inline]
    pub(crate) fn share(&mut self) -> &'w World {
        let world = match self.hand_on() {
            Self::Shared(world) => world,
            Self::Sole(world) => world.0,
            Self::Gone => unreachable!("only one parameter uses a sole reference"),
        };
        *self = Self::Shared(world);
        world
    }
}
