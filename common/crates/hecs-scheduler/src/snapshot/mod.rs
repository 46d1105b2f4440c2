//! Copies of a game, to go back to. `registry` knows how to copy each type, `world` copies the
//! entities, and `error` says what stands in the way. The schedule adds its systems' memory.

pub(crate) mod error;
pub(crate) mod registry;
pub(crate) mod world;
