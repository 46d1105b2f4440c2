//! Spawning with an id that is known at once.

use std::ops::{Deref, DerefMut};

use hecs::{Bundle, Entity, World};

use crate::access::{Access, Borrow, BorrowKind};
use crate::command_queue::Pending;
use crate::commands::Commands;
use crate::memory::Visitor;
use crate::param::{Fetched, SystemParam};
use crate::resources::Resources;
use crate::sources::Sources;

/// A system parameter that is [`Commands`], but whose `spawn` gives the entity's id at once.
///
/// Systems that take one run in schedule order and never side by side, so the ids are the same on
/// any number of threads. Queries find the entity only after the next barrier. Take it in place of
/// `Commands`, since each has a queue of its own. Clearing the world undoes the ids given so far.
///
/// ```
/// use hecs_scheduler::{Schedule, Spawner, Stage};
/// use hecs_scheduler::hecs::Entity;
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Turret(Entity);
/// struct MountedOn(Entity);
///
/// fn build_tank(mut spawner: Spawner) {
///     let hull = spawner.spawn(("hull",));
///     let turret = spawner.spawn((MountedOn(hull),));
///     spawner.insert(hull, (Turret(turret),));
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let builder = Schedule::builder().startup(build_tank);
/// builder.build(&mut world, &mut resources)?.run(Stage::Startup, &mut world, &mut resources)?;
/// for (hull, turret) in world.query::<(Entity, &Turret)>().iter() {
///     assert_eq!(world.get::<&MountedOn>(turret.0)?.0, hull);
/// }
/// # assert_eq!(world.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Spawner<'a> {
    world: &'a World,
    commands: Commands<'a>,
}

impl Spawner<'_> {
    /// Creates an entity, and gives its id. For hecs's `EntityBuilder`, spawn `()` and then `insert`.
    pub fn spawn(&mut self, bundle: impl Bundle + Send + 'static) -> Entity {
        let entity = self.world.reserve_entity();
        self.commands.0.open.insert(entity, bundle);
        entity
    }
}

impl<'a> Deref for Spawner<'a> {
    type Target = Commands<'a>;

    fn deref(&self) -> &Commands<'a> {
        &self.commands
    }
}

impl DerefMut for Spawner<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.commands
    }
}

impl SystemParam for Spawner<'_> {
    type State = Pending;
    type Item<'a> = Spawner<'a>;
    const WORLD_USERS: usize = 1;

    fn init(access: &mut Access, resources: &mut Resources) -> Pending {
        access.add_alongside(Borrow::of::<Entity>(BorrowKind::Ids, true));
        Commands::init(access, resources)
    }

    fn fetch<'a>(pending: &'a mut Pending, from: &mut Sources<'a>) -> Fetched<'a, Self> {
        Ok(Spawner { world: from.world.share(), commands: Commands::fetch(pending, from)? })
    }

    fn apply(pending: &mut Pending, world: &mut World, resources: &mut Resources) {
        Commands::apply(pending, world, resources);
    }

    fn show_memory(pending: &mut Pending, to: &mut Visitor<'_>) {
        Commands::show_memory(pending, to);
    }
}
