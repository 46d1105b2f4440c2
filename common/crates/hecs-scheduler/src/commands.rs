//! Changes to the world's structure, deferred until no system is running.

use hecs::{Bundle, DynamicBundle, Entity, World};

use crate::access::Access;
use crate::command_queue::Pending;
use crate::memory::{Memory, Visitor};
use crate::outbox::Outbox;
use crate::param::{Fetched, SystemParam};
use crate::resources::{Resource, Resources};
use crate::sources::Sources;

/// A system parameter that spawns, despawns and changes entities at the next barrier or the end
/// of the stage.
///
/// Each system has a queue of its own, and the queues are applied in schedule order. So commands
/// never make systems conflict, and entity ids are the same on every run. To know an id at once, take a
/// [`Spawner`](crate::Spawner).
///
/// ```
/// use hecs_scheduler::{Commands, Query, Schedule, Stage};
/// use hecs_scheduler::hecs::Entity;
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Health(u32);
///
/// fn spawn(mut commands: Commands) {
///     commands.spawn_batch((0..100).map(|health| (Health(health),)));
/// }
///
/// fn bury(mut living: Query<(Entity, &Health)>, mut commands: Commands) {
///     for (entity, health) in living.iter() {
///         if health.0 == 0 {
///             commands.despawn(entity);
///         }
///     }
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let builder = Schedule::builder().startup(spawn).barrier().startup(bury);
/// builder.build(&mut world, &mut resources)?.run(Stage::Startup, &mut world, &mut resources)?;
/// assert_eq!(world.len(), 99);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Commands<'a>(pub(crate) &'a mut Pending);

impl Commands<'_> {
    /// Creates an entity.
    pub fn spawn(&mut self, components: impl DynamicBundle) {
        self.0.open.buffer().spawn(components);
    }

    /// As [`spawn`](Self::spawn), and faster, for a tuple or another bundle whose type is fixed.
    #[inline]
    pub fn spawn_bundle(&mut self, bundle: impl Bundle + Send + 'static) {
        self.0.open.spawn(bundle);
    }

    /// Creates an entity for each bundle, fastest of all. The iterator itself runs
    /// at the barrier, so nothing is stored twice.
    pub fn spawn_batch<I>(&mut self, bundles: I)
    where
        I: IntoIterator<Item: Bundle + 'static> + Send + Sync + 'static,
    {
        self.queue(|world| world.spawn_batch(bundles).for_each(drop));
    }

    /// Destroys an entity, if it still exists.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        self.0.open.despawn(entity);
    }

    /// Adds or replaces components of an entity, if it still exists.
    pub fn insert(&mut self, entity: Entity, components: impl DynamicBundle) {
        self.0.open.buffer().insert(entity, components);
    }

    /// Removes the components `B` from an entity, if it has them.
    pub fn remove<B: Bundle + 'static>(&mut self, entity: Entity) {
        self.0.open.buffer().remove::<B>(entity);
    }

    /// Runs `change` on the world, in order with the other commands.
    pub fn queue(&mut self, change: impl FnOnce(&mut World) + Send + Sync + 'static) {
        self.0.open.buffer().queue(change);
    }

    /// Adds or replaces a resource.
    pub fn insert_resource<T: Resource>(&mut self, value: T) {
        self.0.open.resource_changes.push(Box::new(|resources| drop(resources.insert(value))));
    }

    /// Removes a resource, if it exists.
    pub fn remove_resource<T: 'static>(&mut self) {
        self.0.open.resource_changes.push(Box::new(|resources| drop(resources.remove::<T>())));
    }
}

impl SystemParam for Commands<'_> {
    type State = Pending;
    type Item<'a> = Commands<'a>;

    fn init(access: &mut Access, _: &mut Resources) -> Pending {
        access.has_commands = true;
        Pending::default()
    }

    #[inline]
    fn fetch<'a>(pending: &'a mut Pending, _: &mut Sources<'a>) -> Fetched<'a, Self> {
        Ok(Commands(pending))
    }

    #[inline]
    fn apply(pending: &mut Pending, world: &mut World, resources: &mut Resources) {
        if !pending.is_empty() {
            pending.apply(world, resources);
        }
    }

    fn show_memory(pending: &mut Pending, to: &mut Visitor<'_>) {
        to.show(Memory::Commands(pending));
    }
}

impl Outbox for &mut Commands<'_> {
    type Writer<'a> = Commands<'a>;
    type Batch = Pending;

    fn fork(&mut self) -> Pending {
        self.0.fork()
    }

    #[inline]
    fn writer(batch: &mut Pending) -> Commands<'_> {
        Commands(batch)
    }

    fn append(&mut self, batch: Pending) {
        self.0.append(batch);
    }
}
