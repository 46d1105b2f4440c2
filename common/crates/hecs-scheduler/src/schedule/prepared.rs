//! Sets up one system with its conditions, and checks what they borrow.

use std::any::TypeId;

use hecs::World;

use super::task::Sequence;
use crate::access::{Access, Borrow, short_name};
use crate::config::{Body, SystemConfig};
use crate::error::BuildError;
use crate::label::Label;
use crate::resources::Resources;
use crate::state::state_behind;
use crate::system::Factory;

/// A system that has been set up, with all that ordering needs to know of it.
pub(super) struct PreparedSystem {
    pub(super) name: String,
    pub(super) sequence: Sequence,
    /// Its name, its function and its groups.
    pub(super) labels: Vec<Label>,
    pub(super) before: Vec<Label>,
    pub(super) after: Vec<Label>,
    /// Each target once, as a write if anything writes it.
    pub(super) borrows: Vec<Borrow>,
    pub(super) locals: Vec<Borrow>,
    pub(super) is_saved: bool,
    /// It has commands to apply, or is a `once` system, whose state is dropped there.
    pub(super) works_at_barrier: bool,
    pub(super) on_main_thread: bool,
    required: Vec<Borrow>,
    awaited: Vec<TypeId>,
    self_conflict: Option<Borrow>,
}

impl PreparedSystem {
    pub(super) fn new(
        config: SystemConfig,
        has_snapshots: bool,
        world: &mut World,
        resources: &mut Resources,
    ) -> Self {
        let SystemConfig { name, body, before, after, conditions, awaited, once, is_saved, .. } =
            config;
        let mut labels = vec![Label::Name(name.clone()), config.source];
        labels.extend(config.groups.into_iter().map(Label::Name));
        let on_main_thread = matches!(body, Body::MainThread(_));
        let (factory, exclusive) = match body {
            Body::Parallel(factory) | Body::MainThread(factory) => (Some(factory), None),
            Body::Exclusive(body) => (None, Some(body)),
        };
        let mut system = Self {
            name,
            sequence: Sequence::new(exclusive, once, has_snapshots && is_saved),
            labels,
            before,
            after,
            borrows: Vec::new(),
            locals: Vec::new(),
            is_saved,
            works_at_barrier: once,
            on_main_thread,
            required: Vec::new(),
            awaited,
            self_conflict: None,
        };
        for factory in conditions.into_iter().chain(factory) {
            system.add_runnable(factory, world, resources);
        }
        system
    }

    /// They run one after another, so each has an `Access` of its own and they cannot conflict.
    fn add_runnable(&mut self, factory: Factory, world: &mut World, resources: &mut Resources) {
        let mut access = Access::default();
        self.sequence.runnables.push(factory(world, resources, &mut access));
        self.self_conflict = self.self_conflict.or(access.self_conflict);
        self.works_at_barrier |= access.has_commands;
        self.required.extend(access.required);
        self.locals.extend(access.locals);
        for new in access.borrows.into_iter().chain(access.alongside) {
            match self.borrows.iter_mut().find(|old| old.target() == new.target()) {
                Some(old) => old.writes |= new.writes,
                None => self.borrows.push(new),
            }
        }
    }

    pub(super) fn check(&self, resources: &Resources) -> Result<(), BuildError> {
        let system = self.name.clone();
        if let Some(borrow) = self.self_conflict {
            return Err(BuildError::SelfConflict { system, borrowed: borrow.to_string() });
        }
        for &Borrow { type_id, type_name, .. } in &self.required {
            if !resources.contains_id(type_id) && !self.awaited.contains(&type_id) {
                if let Some(state) = state_behind(type_name) {
                    return Err(BuildError::MissingState { system, state: short_name(state) });
                }
                return Err(BuildError::MissingResource {
                    system,
                    resource: short_name(type_name),
                });
            }
        }
        Ok(())
    }

    pub(super) fn is_exclusive(&self) -> bool {
        self.sequence.exclusive.is_some()
    }
}
