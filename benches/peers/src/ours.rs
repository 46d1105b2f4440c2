//! This project's scheduler, on hecs.

use common::ecs::{Commands, Query, Res, ResMut, Resources, Schedule, ScheduleBuilder, Stage};
use common::hecs::{Entity, With, World};

use crate::work::*;

pub struct Ours {
    schedule: Schedule,
    world: World,
    resources: Resources,
    own: &'static [Own],
}

struct Adder(ScheduleBuilder, Settings);

impl AddSystem for Adder {
    fn add<const W: usize, const R: usize, const RULE: u8>(&mut self) {
        let builder = std::mem::take(&mut self.0);
        self.0 = if self.1.parallel_loops {
            builder.fixed(|mut all: Query<(&mut Part<W>, &Part<R>)>| {
                all.par_for_each(|(value, input)| apply::<RULE>(&mut value.0, &input.0));
            })
        } else {
            builder.fixed(|mut all: Query<(&mut Part<W>, &Part<R>)>| {
                all.iter().for_each(|(value, input)| apply::<RULE>(&mut value.0, &input.0));
            })
        };
    }
}

fn despawn(mut all: Query<With<Entity, &Part<0>>>, mut commands: Commands) {
    all.iter().for_each(|entity| commands.despawn(entity));
}

pub fn world(case: Case) -> World {
    let mut world = World::new();
    for n in 0..case.entities() {
        let entity = world.spawn((part::<0>(n), part::<1>(n), part::<2>(n), part::<3>(n)));
        if is_creature(n) {
            world.insert(entity, (part::<4>(n), part::<5>(n), part::<6>(n))).unwrap();
        }
        if is_visible(n) {
            world.insert(entity, (part::<7>(n), part::<8>(n), part::<9>(n))).unwrap();
        }
    }
    world
}

pub fn checksum_of(world: &mut World, own: &[Own], total: &Total) -> u64 {
    let parts = each_part!(N => checksum(world.query_mut::<&Part<N>>().into_iter().map(|p| &p.0)));
    parts.into_iter().fold(Own::checksum(own) ^ total.0, stir)
}

impl Ours {
    pub fn new(case: Case, settings: Settings) -> Self {
        let (mut world, mut resources) = (world(case), Resources::new());
        let mut adder = Adder(Schedule::builder().resource(Total::default()), settings);
        case.add_query_systems(&mut adder);
        let (builder, mut own) = (adder.0, Own::many(0));
        let bundles = || (0..RESPAWNED).map(|n| (part::<0>(n), part::<1>(n)));
        let builder = match case {
            Case::Independent(count) => {
                own = Own::many(count);
                own.iter().fold(builder, |b, own| b.fixed(|total: Res<Total>| own.absorb(total.0)))
            }
            Case::Chained(count) => (0..count as u64).fold(builder, |builder, n| {
                builder.fixed(move |mut total: ResMut<Total>| total.0 = stir(total.0, n))
            }),
            Case::Respawn { in_bulk } => {
                builder.fixed(despawn).fixed(move |mut commands: Commands| match in_bulk {
                    true => commands.spawn_batch(bundles()),
                    false => bundles().for_each(|bundle| commands.spawn(bundle)),
                })
            }
            _ => builder,
        };
        Self { schedule: builder.build(&mut world, &mut resources).unwrap(), world, resources, own }
    }
}

impl Contender for Ours {
    fn dispatch(&mut self, times: usize) {
        for _ in 0..times {
            self.schedule.run(Stage::Fixed, &mut self.world, &mut self.resources).unwrap();
        }
    }

    fn checksum(&mut self) -> u64 {
        checksum_of(&mut self.world, self.own, &self.resources.get().unwrap())
    }
}

/// The same, on a pool of one thread.
pub struct OnOneThread(pub Ours, pub &'static common::rayon::ThreadPool);

impl Contender for OnOneThread {
    fn dispatch(&mut self, times: usize) {
        self.1.install(|| self.0.dispatch(times));
    }

    fn checksum(&mut self) -> u64 {
        self.0.checksum()
    }
}
