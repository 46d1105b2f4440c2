//! The choice that `--kernel` makes.

use serde::{Deserialize, Serialize};

/// Which of a demo's two implementations of its model runs. There will never be a third.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kernel {
    /// The fast one.
    #[default]
    Tuned,
    /// The model written plainly, to read and to compare against.
    Reference,
}

impl Kernel {
    /// `tuned` or `reference`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tuned => "tuned",
            Self::Reference => "reference",
        }
    }
}
