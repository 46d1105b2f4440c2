//! The data and arithmetic that every library is given.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub type Lanes = [f32; 4];

/// Component number `N`.
#[derive(Clone, Copy, PartialEq, bevy_ecs::component::Component, shipyard::Component)]
pub struct Part<const N: usize>(pub Lanes);

impl<const N: usize> specs::Component for Part<N> {
    type Storage = specs::VecStorage<Self>;
}

/// The resource of the tiny systems.
#[derive(Clone, Default, bevy_ecs::resource::Resource, shipyard::Unique)]
pub struct Total(pub u64);

/// Where an independent tiny system keeps its result, on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
pub struct Own(AtomicU64);

impl Own {
    pub fn many(count: usize) -> &'static [Self] {
        (0..count).map(|_| Self::default()).collect::<Vec<_>>().leak()
    }

    #[inline]
    pub fn absorb(&self, input: u64) {
        self.0.store(stir(self.0.load(Relaxed), input), Relaxed);
    }

    pub fn checksum(all: &[Self]) -> u64 {
        all.iter().fold(0, |sum, own| stir(sum, own.0.load(Relaxed)))
    }
}

/// The result depends on the order of the calls.
#[inline]
pub fn stir(state: u64, input: u64) -> u64 {
    state.wrapping_mul(31).wrapping_add(input + 1)
}

/// The result does not depend on the order of the entities.
pub fn checksum<'a>(values: impl IntoIterator<Item = &'a Lanes>) -> u64 {
    values.into_iter().flatten().map(|lane| u64::from(lane.to_bits())).sum()
}

pub fn part<const N: usize>(entity: usize) -> Part<N> {
    Part([0, 1, 2, 3].map(|lane| ((entity * 7 + N * 13 + lane * 29) % 101) as f32 / 50.0 + 0.25))
}

/// Every entity has parts 0 to 3. Creatures also have 4 to 6, and visible things 7 to 9.
pub fn is_creature(entity: usize) -> bool {
    entity % 5 < 3
}

pub fn is_visible(entity: usize) -> bool {
    !entity.is_multiple_of(4)
}

pub const INTEGRATE: u8 = 0;
pub const RELAX: u8 = 1;
pub const STEER: u8 = 2;
pub const HEAVY: u8 = 3;

#[inline(always)]
pub fn apply<const RULE: u8>(value: &mut Lanes, input: &Lanes) {
    let steer = |value: Lanes| {
        let sum: Lanes = std::array::from_fn(|lane| value[lane] + 0.1 * input[lane]);
        let length = sum.iter().map(|lane| lane * lane).sum::<f32>().sqrt();
        sum.map(|lane| lane / length)
    };
    *value = match RULE {
        INTEGRATE => std::array::from_fn(|lane| value[lane] + input[lane] / 60.0),
        RELAX => std::array::from_fn(|lane| (value[lane] * 0.9 + input[lane] * 0.1).min(100.0)),
        STEER => steer(*value),
        _ => (0..4).fold(*value, |value, _| steer(value)),
    };
}

#[inline(always)]
pub fn apply_to_all<const W: usize, const R: usize, const RULE: u8>(
    values: &mut [Part<W>],
    inputs: &[Part<R>],
) {
    for (value, input) in values.iter_mut().zip(inputs) {
        apply::<RULE>(&mut value.0, &input.0);
    }
}

/// What a library does for each system of a schedule.
pub trait AddSystem {
    /// A system that applies `RULE` to part `W`, with part `R` as its input.
    fn add<const W: usize, const R: usize, const RULE: u8>(&mut self);
}

/// Works out dependencies, for the libraries that do not keep conflicting systems in order.
#[derive(Default)]
pub struct Order(Vec<(usize, usize)>);

impl Order {
    /// The number of a new system that writes and reads these parts, and of those it must follow.
    pub fn next(&mut self, write: usize, read: usize) -> (usize, Vec<usize>) {
        // A system with the same access already follows all that came before it.
        let twin = self.0.iter().rposition(|&access| access == (write, read)).unwrap_or(0);
        let conflicts = |&number: &usize| {
            let (wrote, has_read) = self.0[number];
            wrote == write || wrote == read || has_read == write
        };
        let earlier = (twin..self.0.len()).filter(conflicts).collect();
        self.0.push((write, read));
        (self.0.len() - 1, earlier)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    /// Each reads one shared resource and writes a value of its own.
    Independent(usize),
    /// Each writes the same resource.
    Chained(usize),
    /// Each writes the same component of eight entities.
    ChainedQueries(usize),
    Mix,
    Heavy,
    /// One system despawns all entities, and another spawns as many again.
    Respawn(Spawning),
    /// One system changes a component of one entity in so many, and another visits the changes.
    Changes {
        one_in: usize,
    },
    /// All is saved, one component is changed throughout, and all is restored. With `spawns`, an
    /// entity is spawned and another despawned meanwhile, too.
    Rollback {
        spawns: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spawning {
    /// One by one, in the library's quickest way.
    Singly,
    /// The same, but ours by `spawn`, which erases the bundle's type.
    SinglyErased,
    InBulk,
}

/// What the reader of changes adds to the total.
#[inline]
pub fn note_change(total: &mut Total, value: &Lanes) {
    total.0 = total.0.wrapping_add(value[0].to_bits().into());
}

pub const RESPAWNED: usize = 10_000;

impl Case {
    pub fn entities(self) -> usize {
        match self {
            Self::ChainedQueries(_) => 8,
            Self::Mix | Self::Changes { .. } | Self::Rollback { .. } => 100_000,
            Self::Heavy => 1_000_000,
            _ => 0,
        }
    }

    /// Adds the systems that work on components.
    pub fn add_query_systems(self, to: &mut impl AddSystem) {
        match self {
            Self::ChainedQueries(count) => (0..count).for_each(|_| to.add::<0, 1, RELAX>()),
            Self::Heavy => to.add::<0, 1, HEAVY>(),
            Self::Rollback { .. } => to.add::<0, 1, INTEGRATE>(),
            Self::Mix => add_mix(to),
            _ => {}
        }
    }
}

/// Thirty systems in the shape of a game's frame: chains that run side by side and feed each other.
fn add_mix(to: &mut impl AddSystem) {
    const POSITION: usize = 0;
    const VELOCITY: usize = 1;
    const FORCE: usize = 2;
    const FACING: usize = 3;
    const HEALTH: usize = 4;
    const ENERGY: usize = 5;
    const GOAL: usize = 6;
    const POSE: usize = 7;
    const COLOUR: usize = 8;
    const BOUNDS: usize = 9;

    // Thinking.
    to.add::<GOAL, POSITION, STEER>();
    to.add::<GOAL, HEALTH, STEER>();
    to.add::<ENERGY, VELOCITY, RELAX>();
    to.add::<HEALTH, ENERGY, RELAX>();
    to.add::<FORCE, GOAL, STEER>();
    // Moving.
    to.add::<FORCE, POSITION, RELAX>();
    to.add::<VELOCITY, FORCE, INTEGRATE>();
    to.add::<VELOCITY, FORCE, STEER>();
    to.add::<POSITION, VELOCITY, INTEGRATE>();
    to.add::<FACING, VELOCITY, STEER>();
    // Animating.
    to.add::<POSE, COLOUR, INTEGRATE>();
    to.add::<POSE, BOUNDS, STEER>();
    to.add::<COLOUR, POSE, RELAX>();
    to.add::<BOUNDS, POSE, STEER>();
    to.add::<COLOUR, BOUNDS, STEER>();
    // Fighting.
    to.add::<ENERGY, HEALTH, INTEGRATE>();
    to.add::<HEALTH, GOAL, STEER>();
    to.add::<ENERGY, GOAL, STEER>();
    to.add::<HEALTH, POSITION, RELAX>();
    to.add::<GOAL, ENERGY, RELAX>();
    // Colliding.
    to.add::<FORCE, POSITION, STEER>();
    to.add::<VELOCITY, FORCE, RELAX>();
    to.add::<POSITION, FORCE, RELAX>();
    to.add::<FACING, FORCE, STEER>();
    to.add::<ENERGY, FORCE, RELAX>();
    // Getting ready to draw.
    to.add::<POSE, FACING, STEER>();
    to.add::<BOUNDS, POSITION, RELAX>();
    to.add::<COLOUR, HEALTH, RELAX>();
    to.add::<BOUNDS, VELOCITY, STEER>();
    to.add::<COLOUR, ENERGY, STEER>();
}

/// Gives `$body` each of the ten parts' numbers as the constant `$N`, and lists the results.
macro_rules! each_part {
    ($N:ident => $body:expr) => {
        each_part!($N => $body; 0 1 2 3 4 5 6 7 8 9)
    };
    ($N:ident => $body:expr; $($number:literal)*) => {
        [$({
            const $N: usize = $number;
            $body
        }),*]
    };
}
pub(crate) use each_part;

/// One library, set up for one case.
pub trait Contender {
    fn dispatch(&mut self, times: usize);
    fn checksum(&mut self) -> u64;
}

/// How a library is asked to run.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub parallel_executor: bool,
    /// Whether each system also splits its own loop between threads.
    pub parallel_loops: bool,
    /// Whether it loops over whole columns, where the library offers that.
    pub slices: bool,
}
