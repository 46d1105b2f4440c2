//! This project's scheduler, on hecs.

use common::ecs::{
    Changes, Commands, Query, Res, ResMut, Resources, Schedule, ScheduleBuilder, Stage,
};
use common::hecs::{Entity, With, World};

use crate::work::*;

pub struct Ours {
    schedule: Schedule,
    world: World,
    resources: Resources,
    own: &'static [Own],
    rolls_back: bool,
}

struct Adder(ScheduleBuilder, Settings);

impl AddSystem for Adder {
    fn add<const W: usize, const R: usize, const RULE: u8>(&mut self) {
        let builder = std::mem::take(&mut self.0);
        type All<'a, 'q, const W: usize, const R: usize> =
            Query<'a, (&'q mut Part<W>, &'q Part<R>)>;
        let visit =
            |(value, input): (&mut Part<W>, &Part<R>)| apply::<RULE>(&mut value.0, &input.0);
        let visit_all =
            |(values, inputs): (&mut [_], &[_])| apply_to_all::<W, R, RULE>(values, inputs);
        self.0 = match (self.1.parallel_loops, self.1.slices) {
            (false, false) => builder.fixed(move |mut all: All<W, R>| all.iter().for_each(visit)),
            (false, true) => builder.fixed(move |mut all: All<W, R>| all.columns(visit_all)),
            (true, false) => builder.fixed(move |mut all: All<W, R>| all.par_for_each(visit)),
            (true, true) => builder.fixed(move |mut all: All<W, R>| all.par_columns(visit_all)),
        };
    }
}

fn note_changes(parts: Changes<Part<0>>, mut total: ResMut<Total>) {
    parts.added().for_each(|(_, part)| note_change(&mut total, &part.0));
    parts.changed().for_each(|(_, _, part)| note_change(&mut total, &part.0));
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
            Case::Respawn(spawning) => {
                builder.fixed(despawn).fixed(move |mut commands: Commands| match spawning {
                    Spawning::Singly => bundles().for_each(|bundle| commands.spawn_bundle(bundle)),
                    Spawning::SinglyErased => bundles().for_each(|bundle| commands.spawn(bundle)),
                    Spawning::InBulk => commands.spawn_batch(bundles()),
                })
            }
            Case::Changes { one_in } => {
                let chosen: Vec<Entity> = world
                    .query_mut::<Entity>()
                    .into_iter()
                    .filter(|e| (e.id() as usize).is_multiple_of(one_in))
                    .collect();
                let change = move |mut all: Query<&mut Part<0>>| match one_in {
                    1 => all.iter().for_each(|part| part.0[0] += 1.0),
                    _ => chosen.iter().for_each(|&entity| all.get(entity).unwrap().0[0] += 1.0),
                };
                builder.fixed(change).fixed(note_changes)
            }
            Case::Rollback { spawns } => {
                let mut builder = builder.saved::<Total>();
                each_part!(N => builder = builder.saved::<Part<N>>());
                builder.fixed(move |mut all: Query<Entity>, mut commands: Commands| {
                    if spawns {
                        commands.spawn_bundle((part::<0>(0), part::<1>(0)));
                        commands.despawn(all.iter().next().unwrap());
                    }
                })
            }
            _ => builder,
        };
        let schedule = builder.build(&mut world, &mut resources).unwrap();
        Self { schedule, world, resources, own, rolls_back: matches!(case, Case::Rollback { .. }) }
    }
}

impl Contender for Ours {
    fn dispatch(&mut self, times: usize) {
        let Self { schedule, world, resources, .. } = self;
        if self.rolls_back {
            return (0..times).for_each(|_| {
                let snapshot = schedule.save(world, resources).unwrap();
                schedule.run(Stage::Fixed, world, resources).unwrap();
                schedule.restore(&snapshot, world, resources).unwrap();
            });
        }
        for _ in 0..times {
            schedule.run(Stage::Fixed, world, resources).unwrap();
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
