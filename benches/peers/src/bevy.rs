//! bevy_ecs, with either of its executors.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{MultiThreadedExecutor, ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;

use crate::work::*;

pub struct Bevy {
    schedule: Schedule,
    world: World,
    own: &'static [Own],
    rolls_back: bool,
}

/// Bevy leaves conflicting systems in no set order, so each is put after those that it conflicts
/// with, and no others.
struct Adder {
    schedule: Schedule,
    settings: Settings,
    order: Order,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Number(usize);

impl Adder {
    fn add_ordered(&mut self, system: ScheduleConfigs<ScheduleSystem>, write: usize, read: usize) {
        let (number, earlier) = self.order.next(write, read);
        let system = earlier.into_iter().fold(system, |system, other| system.after(Number(other)));
        self.schedule.add_systems(system.in_set(Number(number)));
    }
}

impl AddSystem for Adder {
    fn add<const W: usize, const R: usize, const RULE: u8>(&mut self) {
        // Bypassing change detection, which the other libraries do not pay for either.
        let visit = |(mut value, input): (Mut<Part<W>>, &Part<R>)| {
            apply::<RULE>(&mut value.bypass_change_detection().0, &input.0);
        };
        let visit_all = |(mut values, inputs): (ContiguousMut<Part<W>>, &[Part<R>])| {
            apply_to_all::<W, R, RULE>(values.bypass_change_detection(), inputs);
        };
        type All<'w, 's, 'q, const W: usize, const R: usize> =
            Query<'w, 's, (&'q mut Part<W>, &'q Part<R>)>;
        let system = match (self.settings.parallel_loops, self.settings.slices) {
            (false, false) => {
                (move |mut all: All<W, R>| all.iter_mut().for_each(visit)).into_configs()
            }
            (true, false) => {
                (move |mut all: All<W, R>| all.par_iter_mut().for_each(visit)).into_configs()
            }
            (false, true) => {
                (move |mut all: All<W, R>| all.contiguous_iter_mut().unwrap().for_each(visit_all))
                    .into_configs()
            }
            (true, true) => (move |mut all: All<W, R>| {
                all.contiguous_par_iter_mut().unwrap().for_each(visit_all)
            })
            .into_configs(),
        };
        self.add_ordered(system, W, R);
    }
}

fn despawn(all: Query<Entity, With<Part<0>>>, mut commands: Commands) {
    all.iter().for_each(|entity| commands.entity(entity).despawn());
}

fn note_changes(parts: Query<&Part<0>, Changed<Part<0>>>, mut total: ResMut<Total>) {
    parts.iter().for_each(|part| note_change(&mut total, &part.0));
}

/// Bevy has no snapshots. This is the least that would do if no entity came or went: it copies one
/// component's columns, and gives the function that writes them back.
fn save<const N: usize>(world: &mut World) -> Box<dyn FnOnce(&mut World)> {
    let mut query = world.query::<&Part<N>>();
    let saved: Vec<_> = query.contiguous_iter(world).unwrap().map(<[_]>::to_vec).collect();
    Box::new(move |world| {
        let mut query = world.query::<&mut Part<N>>();
        for (mut column, saved) in query.contiguous_iter_mut(world).unwrap().zip(saved) {
            column.bypass_change_detection().copy_from_slice(&saved);
        }
    })
}

impl Bevy {
    pub fn new(case: Case, settings: Settings) -> Self {
        let mut world = World::new();
        world.init_resource::<Total>();
        let mut entities = Vec::new();
        for n in 0..case.entities() {
            let mut entity = world.spawn((part::<0>(n), part::<1>(n), part::<2>(n), part::<3>(n)));
            entities.push(entity.id());
            if is_creature(n) {
                entity.insert((part::<4>(n), part::<5>(n), part::<6>(n)));
            }
            if is_visible(n) {
                entity.insert((part::<7>(n), part::<8>(n), part::<9>(n)));
            }
        }
        let mut adder = Adder { schedule: Schedule::default(), settings, order: Order::default() };
        match settings.parallel_executor {
            true => adder.schedule.set_executor(MultiThreadedExecutor::new()),
            false => adder.schedule.set_executor(SingleThreadedExecutor::new()),
        };
        case.add_query_systems(&mut adder);
        let mut own = Own::many(0);
        let bundles = || (0..RESPAWNED).map(|n| (part::<0>(n), part::<1>(n)));
        match case {
            Case::Independent(count) => {
                own = Own::many(count);
                for own in own {
                    adder.schedule.add_systems(|total: Res<Total>| own.absorb(total.0));
                }
            }
            Case::Chained(count) => (0..count as u64).for_each(|n| {
                let system = move |mut total: ResMut<Total>| total.0 = stir(total.0, n);
                adder.add_ordered(system.into_configs(), 0, 0);
            }),
            Case::Respawn(spawning) => {
                let spawn = move |mut commands: Commands| match spawning == Spawning::InBulk {
                    true => commands.spawn_batch(bundles()),
                    false => bundles().for_each(|bundle| _ = commands.spawn(bundle)),
                };
                adder.schedule.add_systems((despawn, spawn).chain_ignore_deferred());
            }
            Case::Changes { one_in } => {
                let chosen: Vec<_> = entities.into_iter().step_by(one_in).collect();
                let change = move |mut all: Query<&mut Part<0>>| match one_in {
                    1 => all.iter_mut().for_each(|mut part| part.0[0] += 1.0),
                    _ => chosen.iter().for_each(|&entity| all.get_mut(entity).unwrap().0[0] += 1.0),
                };
                adder.schedule.add_systems((change, note_changes).chain());
            }
            _ => {}
        }
        adder.schedule.initialize(&mut world).unwrap();
        Self {
            schedule: adder.schedule,
            world,
            own,
            rolls_back: matches!(case, Case::Rollback { .. }),
        }
    }
}

impl Contender for Bevy {
    fn dispatch(&mut self, times: usize) {
        if self.rolls_back {
            return (0..times).for_each(|_| {
                let saved = each_part!(N => save::<N>(&mut self.world));
                self.schedule.run(&mut self.world);
                saved.into_iter().for_each(|restore| restore(&mut self.world));
            });
        }
        (0..times).for_each(|_| self.schedule.run(&mut self.world));
    }

    fn checksum(&mut self) -> u64 {
        let world = &mut self.world;
        let parts = each_part!(N => checksum(world.query::<&Part<N>>().iter(world).map(|p| &p.0)));
        parts.into_iter().fold(Own::checksum(self.own) ^ world.resource::<Total>().0, stir)
    }
}
