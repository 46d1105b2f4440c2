//! The systems.

pub(crate) mod clips;
pub(crate) mod reference;
pub(crate) mod spawn;
pub(crate) mod tuned;
