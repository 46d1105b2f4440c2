//! Collects systems, checks them, and assembles the phases of each stage.

use std::any::{TypeId, type_name};

use hecs::World;

use super::archive::Archive;
use super::id::{IdVec, NodeId};
use super::order::{self, Entry, GroupOrder};
use super::prepared::PreparedSystem;
use super::run::Schedule;
use super::split;
use super::stage::{Stage, StageLabel, StageTable};
use super::stages::Stages;
use super::timing::TimingOptions;
use super::transition::{self, Hook, Machine};
use crate::access::short_name;
use crate::clock::FixedClock;
use crate::config::{IntoSystem, SystemConfig, condition_factory};
use crate::error::BuildError;
use crate::label::Label;
use crate::resources::{Resource, Resources};
use crate::snapshot::error::SnapshotError;
use crate::snapshot::registry::Registry;
use crate::state::{During, NextState, State, States};
use crate::system::{Condition, Factory};

/// The list of systems from which a [`Schedule`] is built.
///
/// A stage's order is the order of declaration, except that a system moves later until it is
/// behind everything that `before` and `after` put in front of it. Systems that conflict always
/// run in that order.
#[derive(Default)]
#[must_use]
pub struct ScheduleBuilder {
    stages: StageTable<Vec<Entry<SystemConfig>>>,
    latest_stage: Option<usize>,
    machines: Vec<Machine>,
    /// The type of state of each `on_enter` and `on_exit`, and the error if that is never added.
    hooked: Vec<(TypeId, BuildError)>,
    state_types: Vec<TypeId>,
    registry: Registry,
    has_snapshots: bool,
    resources: Vec<Box<dyn FnOnce(&mut Resources) + Send>>,
    group_orders: Vec<GroupOrder>,
    group_conditions: Vec<(String, Box<dyn Fn() -> Factory + Send>)>,
}

impl Schedule {
    /// An empty list of systems.
    pub fn builder() -> ScheduleBuilder {
        ScheduleBuilder::default()
    }
}

impl ScheduleBuilder {
    /// Adds a system to `stage`.
    pub fn system<M>(self, stage: Stage, system: impl IntoSystem<M>) -> Self {
        self.add_to(stage, system)
    }

    /// Adds a system to a stage of your own, such as one of your [`labels!`](crate::labels). It runs
    /// when you call [`Schedule::run_stage`].
    pub fn add_to<M>(mut self, stage: impl StageLabel, system: impl IntoSystem<M>) -> Self {
        let stage = self.stages.add(stage);
        self.stages.0[stage].content.push(Entry::System(Box::new(system.into_config())));
        self.latest_stage = Some(stage);
        self
    }

    /// Adds a system to [`Stage::Startup`].
    pub fn startup<M>(self, system: impl IntoSystem<M>) -> Self {
        self.system(Stage::Startup, system)
    }

    /// Adds a system to [`Stage::Fixed`].
    pub fn fixed<M>(self, system: impl IntoSystem<M>) -> Self {
        self.system(Stage::Fixed, system)
    }

    /// Adds a system to [`Stage::Frame`].
    pub fn frame<M>(self, system: impl IntoSystem<M>) -> Self {
        self.system(Stage::Frame, system)
    }

    /// Divides the stage of the system added last. The systems so far finish and their commands
    /// are applied before any later one starts.
    pub fn barrier(mut self) -> Self {
        if let Some(stage) = self.latest_stage {
            self.stages.0[stage].content.push(Entry::Barrier);
        }
        self
    }

    /// Inserts a resource when the schedule is built, unless there is one of its type already.
    pub fn resource<T: Resource>(mut self, value: T) -> Self {
        self.resources.push(Box::new(|resources| {
            if !resources.contains::<T>() {
                resources.insert(value);
            }
        }));
        self
    }

    /// Gives the game a type of state, with the resources [`State`] and [`NextState`]. It enters `first`
    /// after start-up. A game may have several types of state; a second call for one type changes nothing.
    ///
    /// ```
    /// use hecs_scheduler::{Commands, During, IntoSystem, NextState, Query, Schedule, Stage};
    /// # use hecs_scheduler::{Resources, hecs::World};
    ///
    /// #[derive(Clone, PartialEq, Debug)]
    /// enum Mode { Menu, Playing, Paused }
    /// struct Age(u32);
    ///
    /// fn begin(mut commands: Commands) {
    ///     commands.spawn((Age(0), During(Mode::Playing)));
    /// }
    ///
    /// fn grow(mut ages: Query<&mut Age>) {
    ///     ages.iter().for_each(|age| age.0 += 1);
    /// }
    ///
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// let mut schedule = Schedule::builder()
    ///     .state(Mode::Menu)
    ///     .on_enter(Mode::Playing, begin)
    ///     .fixed(grow.in_state(Mode::Playing))
    ///     .build(&mut world, &mut resources)?;
    /// let mut age_after = |request: fn(&mut NextState<Mode>)| {
    ///     request(resources.get_mut().unwrap());
    ///     schedule.run(Stage::Fixed, &mut world, &mut resources).unwrap();
    ///     world.query_mut::<&Age>().into_iter().next().map(|age| age.0)
    /// };
    /// assert_eq!(age_after(|next| next.set(Mode::Playing)), Some(1));
    /// assert_eq!(age_after(|next| next.push(Mode::Paused)), Some(1));
    /// assert_eq!(age_after(|next| next.pop()), Some(2));
    /// assert_eq!(age_after(|next| next.set(Mode::Menu)), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn state<S: States>(mut self, first: S) -> Self {
        self.state_types.push(TypeId::of::<S>());
        self.machines.push(transition::machine::<S>);
        self.registry.add::<State<S>>();
        self.registry.add::<NextState<S>>();
        self.registry.add::<During<S>>();
        self.resource(State::new(first)).resource(NextState::<S>(None))
    }

    /// Adds a system that runs when the game enters `state`. Such systems are a stage, with its own
    /// order, and their commands are applied before any other stage runs.
    pub fn on_enter<S: States, M>(self, state: S, system: impl IntoSystem<M>) -> Self {
        self.hook(Hook::Enter(state), system.into_config())
    }

    /// Adds a system that runs when the game leaves `state`, while its entities are still there.
    pub fn on_exit<S: States, M>(self, state: S, system: impl IntoSystem<M>) -> Self {
        self.hook(Hook::Exit(state), system.into_config())
    }

    fn hook<S: States>(mut self, hook: Hook<S>, system: SystemConfig) -> Self {
        let (name, state) = (system.name.clone(), short_name(type_name::<S>()));
        self.hooked.push((TypeId::of::<S>(), BuildError::MissingState { system: name, state }));
        self.add_to(hook, system)
    }

    /// Puts `T` in [snapshots](Schedule::save), wherever it is a component, a resource, an event or
    /// a [`Local`](crate::Local).
    pub fn saved<T: Clone + Resource>(mut self) -> Self {
        self.registry.add::<T>();
        self.has_snapshots = true;
        self
    }

    /// Says that later steps do not depend on `T`, as with a cache or a sound to play, so snapshots
    /// may leave it as it is. No entity may have a `T` when one is taken.
    pub fn unsaved<T: 'static>(mut self) -> Self {
        self.registry.excuse::<T>();
        self
    }

    /// Runs `groups` one after another, in each stage that has two or more of them.
    ///
    /// ```
    /// use hecs_scheduler::{IntoSystem, Res, ResMut, Schedule, Stage};
    /// # use hecs_scheduler::{Resources, hecs::World};
    ///
    /// struct Cheats(bool);
    ///
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// Schedule::builder()
    ///     .resource(String::new())
    ///     .resource(Cheats(false))
    ///     .order_groups(["input", "cheats", "physics"])
    ///     .run_group_if("cheats", |cheats: Res<Cheats>| cheats.0)
    ///     .fixed((|mut log: ResMut<String>| log.push('p')).in_group("physics"))
    ///     .fixed((|mut log: ResMut<String>| log.push('c')).in_group("cheats"))
    ///     .fixed((|mut log: ResMut<String>| log.push('i')).in_group("input"))
    ///     .build(&mut world, &mut resources)?
    ///     .run(Stage::Fixed, &mut world, &mut resources)?;
    /// assert_eq!(*resources.get::<String>().unwrap(), "ip");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn order_groups(mut self, groups: impl IntoIterator<Item: Into<String>>) -> Self {
        let groups: Vec<String> = groups.into_iter().map(Into::into).collect();
        // Every pair, so that the order holds in a stage that lacks one of the groups.
        for (index, first) in groups.iter().enumerate() {
            for second in &groups[index + 1..] {
                self.group_orders.push(GroupOrder {
                    first: Label::Name(first.clone()),
                    second: Label::Name(second.clone()),
                });
            }
        }
        self
    }

    /// Gives each system of `group` its own copy of `condition`.
    pub fn run_group_if<S>(
        mut self,
        group: impl Into<String>,
        condition: impl Condition<S> + Clone,
    ) -> Self {
        let copy = Box::new(move || condition_factory(condition.clone()));
        self.group_conditions.push((group.into(), copy));
        self
    }

    /// Sets up the systems, checks them and plans their order. The schedule is meant to run on
    /// these same `resources`, which hold its event queues.
    pub fn build(
        mut self,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<Schedule, BuildError> {
        self.check_group_names()?;
        for (state, error) in self.hooked.drain(..) {
            if !self.state_types.contains(&state) {
                return Err(error);
            }
        }
        for insert in self.resources.drain(..) {
            insert(resources);
        }
        let declared = std::mem::take(&mut self.stages);
        let stages = declared.try_map(|entries| Ok(self.prepare(entries, world, resources)))?;
        // Only now, since any system's set-up may insert a resource that another needs.
        for entries in stages.contents() {
            for system in entries.values().filter_map(Entry::system) {
                system.check(resources)?;
            }
        }

        let plan = |entries| order::sort(entries, &self.group_orders).map(split::into_phases);
        let mut stages = Stages { table: stages.try_map(plan)?, timing: TimingOptions::default() };
        let archive = if self.has_snapshots {
            if self.registry.get(TypeId::of::<FixedClock>()).is_none() {
                self.registry.add::<FixedClock>();
            }
            Archive::new(self.registry, &mut stages)
        } else {
            Err(SnapshotError::NothingRegistered)
        };
        Ok(Schedule { stages, machines: self.machines, archive })
    }

    fn prepare(
        &self,
        entries: Vec<Entry<SystemConfig>>,
        world: &mut World,
        resources: &mut Resources,
    ) -> IdVec<NodeId, Entry<PreparedSystem>> {
        let mut prepared = IdVec::new();
        for entry in entries {
            prepared.push(match entry {
                Entry::System(mut config) => {
                    self.add_group_conditions(&mut config);
                    Entry::System(Box::new(PreparedSystem::new(
                        *config,
                        self.has_snapshots,
                        world,
                        resources,
                    )))
                }
                Entry::Barrier => Entry::Barrier,
            });
        }
        prepared
    }

    fn add_group_conditions(&self, config: &mut SystemConfig) {
        for (group, copy_condition) in &self.group_conditions {
            if config.groups.contains(group) {
                config.conditions.push(copy_condition());
            }
        }
    }

    fn check_group_names(&self) -> Result<(), BuildError> {
        for order in &self.group_orders {
            self.check_group_name(&order.first.to_string(), "order_groups")?;
            self.check_group_name(&order.second.to_string(), "order_groups")?;
        }
        for (group, _) in &self.group_conditions {
            self.check_group_name(group, "run_group_if")?;
        }
        Ok(())
    }

    fn check_group_name(&self, group: &String, method: &str) -> Result<(), BuildError> {
        let mut systems = self.stages.contents().flatten().filter_map(Entry::system);
        if systems.any(|system| system.groups.contains(group)) {
            return Ok(());
        }
        Err(BuildError::UnknownLabel { user: format!("`{method}`"), label: group.clone() })
    }
}
