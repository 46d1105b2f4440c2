//! The parts of a game's loop.

use std::any::Any;
use std::fmt::Debug;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// When a system runs. The caller's loop decides how often each stage does.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Stage {
    /// Once, to fill the world.
    Startup,
    /// Once for each simulation step.
    Fixed,
    /// Once for each drawn frame.
    Frame,
    /// What a [`Span`](crate::Span) says of a stage of your own, or of a change of state.
    Other,
}

impl Stage {
    const BUILT_IN: [Self; 3] = [Self::Startup, Self::Fixed, Self::Frame];

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Startup => "startup",
            Self::Fixed => "fixed",
            Self::Frame => "frame",
            Self::Other => "other",
        }
    }
}

/// A value that names a stage, such as one of your [`labels!`](crate::labels). For any other
/// type, an empty `impl` is enough.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a stage",
    label = "write a variant of an enum declared in `labels!`"
)]
pub trait StageLabel: PartialEq + Debug + Send + Sync + 'static {}

impl StageLabel for Stage {}

#[inline]
pub(super) fn kind_of(label: &impl StageLabel) -> Stage {
    (label as &dyn Any).downcast_ref().copied().unwrap_or(Stage::Other)
}

pub(super) struct StageEntry<T> {
    /// It is only ever compared.
    label: AssertUnwindSafe<Box<dyn Any + Send + Sync>>,
    pub(super) kind: Stage,
    pub(super) name: Arc<str>,
    pub(super) content: T,
}

/// A `T` for each stage. The built-in ones come first, and are found without a search.
pub(super) struct StageTable<T>(pub(super) Vec<StageEntry<T>>);

impl<T: Default> Default for StageTable<T> {
    fn default() -> Self {
        let mut table = Self(Vec::new());
        for stage in Stage::BUILT_IN {
            table.push(stage, stage.name());
        }
        table
    }
}

impl<T: Default> StageTable<T> {
    /// The index of the stage, which is added if it is new.
    pub(super) fn add(&mut self, label: impl StageLabel) -> usize {
        self.index_of(&label).unwrap_or_else(|| {
            let name = format!("{label:?}");
            self.push(label, &name)
        })
    }

    fn push(&mut self, label: impl StageLabel, name: &str) -> usize {
        let (kind, name, content) = (kind_of(&label), name.into(), T::default());
        self.0.push(StageEntry { label: AssertUnwindSafe(Box::new(label)), kind, name, content });
        self.0.len() - 1
    }
}

impl<T> StageTable<T> {
    #[inline]
    pub(super) fn index_of<L: StageLabel>(&self, label: &L) -> Option<usize> {
        match kind_of(label) {
            Stage::Other => {
                self.0.iter().position(|entry| entry.label.downcast_ref() == Some(label))
            }
            built_in => Some(built_in as usize),
        }
    }

    pub(super) fn get(&self, label: &impl StageLabel) -> Option<&T> {
        Some(&self.0[self.index_of(label)?].content)
    }

    pub(super) fn contents(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|entry| &entry.content)
    }

    pub(super) fn try_map<U, E>(
        self,
        mut convert: impl FnMut(T) -> Result<U, E>,
    ) -> Result<StageTable<U>, E> {
        let mut entries = Vec::new();
        for StageEntry { label, kind, name, content } in self.0 {
            entries.push(StageEntry { label, kind, name, content: convert(content)? });
        }
        Ok(StageTable(entries))
    }
}
