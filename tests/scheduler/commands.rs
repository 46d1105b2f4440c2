//! The order of commands, ids that are known at once, and writing from parallel loops.

use hecs::{Entity, World};
use hecs_scheduler::{
    Commands, EventReader, EventWriter, Local, Query, ReadQuery, ResMut, Schedule, Spawner, Stage,
};
use rand::RngExt;
use simulation_basics::KeyedRng;

use crate::{Game, on_threads, work_a_while};

fn listing(world: &World) -> Vec<(Entity, Option<u32>, Option<i8>)> {
    let mut all = world.query::<(Entity, Option<&u32>, Option<&i8>)>();
    all.iter().map(|(entity, number, mark)| (entity, number.copied(), mark.copied())).collect()
}

#[test]
fn any_mixture_of_commands_does_what_the_same_calls_on_a_world_do() {
    type Orders = Vec<(u32, Entity)>;
    fn obey(mut orders: ResMut<Orders>, mut commands: Commands) {
        for (kind, entity) in orders.drain(..) {
            match kind {
                0..8 => commands.despawn(entity),
                8..14 => commands.spawn_bundle((kind,)),
                14..18 => commands.spawn_bundle((kind, 1_i8)),
                18 => commands.spawn((2_i8,)),
                19 => commands.insert(entity, (3_i8,)),
                _ => commands.remove::<(u32,)>(entity),
            }
        }
    }
    let mut game = Game::new(Schedule::builder().resource(Orders::new()).fixed(obey));
    let (mut truth, mut rng) = (World::new(), KeyedRng::new(1, "commands", 0));
    for _ in 0..300 {
        let mut orders = Orders::new();
        for _ in 0..rng.random_range(0..20) {
            // It may be one that an earlier order of this step spawns.
            let target = listing(&truth).get(rng.random_range(0..20)).map(|found| found.0);
            let (kind, entity) = (rng.random_range(0..21), target.unwrap_or(Entity::DANGLING));
            orders.push((kind, entity));
            match kind {
                0..8 => _ = truth.despawn(entity),
                8..14 => _ = truth.spawn((kind,)),
                14..18 => _ = truth.spawn((kind, 1_i8)),
                18 => _ = truth.spawn((2_i8,)),
                19 => _ = truth.insert(entity, (3_i8,)),
                _ => _ = truth.remove::<(u32,)>(entity),
            }
        }
        game.resources.insert(orders);
        assert_eq!(listing(&game.step().world), listing(&truth));
    }
}

#[test]
fn a_command_that_panics_leaves_none_behind_to_be_applied_out_of_turn() {
    let mut game =
        Game::new(Schedule::builder().fixed(|mut runs: Local<u32>, mut commands: Commands| {
            *runs += 1;
            if *runs == 1 {
                // hecs refuses a bundle with one type twice.
                commands.spawn_bundle((1_u8, 1_u8));
            }
            commands.spawn_bundle((*runs,));
        }));
    assert!(game.run(Stage::Fixed).unwrap_err().panicked);
    let numbers: Vec<_> = listing(&game.step().world).into_iter().map(|found| found.1).collect();
    assert_eq!(numbers, [Some(2)]);
}

#[test]
fn spawners_give_the_same_ids_on_any_number_of_threads() {
    // The first is the slowest, so that it would draw last if they ran side by side.
    fn link<const N: u32>(mut spawner: Spawner, mut children: Local<Vec<Entity>>) {
        (N..4).for_each(|_| work_a_while());
        let parent = spawner.spawn((N,));
        children.push(spawner.spawn((parent, N)));
        if children.len() > 2 {
            spawner.despawn(children.remove(0));
        }
    }
    let play = || {
        let builder = Schedule::builder().fixed(link::<0>).fixed(work_a_while).fixed(link::<1>);
        let plain = |mut commands: Commands| commands.spawn_bundle((1_i8,));
        let mut game = Game::new(builder.fixed(plain).fixed(link::<2>));
        (0..20).for_each(|_| _ = game.step());
        let mut children = game.world.query::<(&Entity, &u32)>();
        assert_eq!(children.iter().len(), 6);
        for (&parent, family) in &mut children {
            assert_eq!(*game.world.get::<&u32>(parent).unwrap(), *family);
        }
        listing(&game.world)
    };
    let alone = on_threads(1, play);
    assert_eq!(alone.len(), 20 * 4 + 6);
    assert_eq!(on_threads(4, play), alone);
}

#[test]
fn an_id_that_is_only_reserved_matches_no_query() {
    type Any<'a> = (Entity, Option<&'a u32>);
    let mut game = Game::new(Schedule::builder().fixed(
        |mut spawner: Spawner, mut all: Query<Any>, read: ReadQuery<Any>| {
            // The first is reused, and the second is new.
            for entity in [spawner.spawn(()), spawner.spawn(())] {
                assert!(all.get(entity).is_none() && read.get(entity).is_none());
                assert!(all.get_many([entity]).is_none());
            }
        },
    ));
    let gone = game.world.spawn(());
    game.world.despawn(gone).unwrap();
    assert_eq!(game.step().world.len(), 2);
}

#[test]
fn a_parallel_loop_writes_what_a_plain_loop_does() {
    fn visit(entity: Entity, number: u32, commands: &mut Commands, events: &mut EventWriter<u32>) {
        match number % 7 {
            0 => commands.despawn(entity),
            1 => commands.spawn_bundle((number + 1,)),
            2 => commands.insert(entity, (number + 5, 1_i8)),
            3 => events.send(number),
            4 => commands.insert_resource(number),
            _ => {}
        }
    }
    let play = |in_parallel: bool| {
        let sweep = move |mut all: Query<(Entity, &u32)>,
                          mut commands: Commands,
                          mut events: EventWriter<u32>| {
            commands.spawn_bundle((1_u32,));
            events.send(1);
            if in_parallel {
                let outbox = (&mut commands, &mut events);
                // More batches than are handed to the pool at once.
                all.batch_size(5).par_for_each_with(
                    outbox,
                    |(entity, &number), (mut commands, mut events)| {
                        visit(entity, number, &mut commands, &mut events);
                    },
                );
            } else {
                all.iter().for_each(|(entity, &number)| {
                    visit(entity, number, &mut commands, &mut events)
                });
            }
            commands.spawn_bundle((2_u32,));
            events.send(2);
        };
        let note =
            |mut events: EventReader<u32>, mut log: ResMut<Vec<u32>>| log.extend(events.read());
        let mut game =
            Game::new(Schedule::builder().resource(Vec::<u32>::new()).fixed(sweep).fixed(note));
        game.world.extend((0..1000_u32).map(|number| (number,)));
        game.step().step().step();
        (listing(&game.world), game.get::<Vec<u32>>(), game.get::<u32>())
    };
    let plain = play(false);
    assert!(plain.1.len() > 400);
    for threads in [1, 4] {
        assert_eq!(on_threads(threads, || play(true)), plain);
    }
}
