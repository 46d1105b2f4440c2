//! Change detection.

use std::collections::BTreeMap;

use hecs::{Entity, World};
use hecs_scheduler::{Changes, IntoSystem, Query, Res, ResMut, Schedule, Stage};
use rand::RngExt;
use simulation_basics::KeyedRng;

use crate::Game;

/// Each entity's value before and after.
type Report = BTreeMap<Entity, (Option<u8>, Option<u8>)>;

struct Reported<const N: usize>(Report);

fn report<const N: usize>(changes: Changes<u8>, mut out: ResMut<Reported<N>>) {
    let added = changes.added().map(|(entity, &new)| (entity, (None, Some(new))));
    let changed = changes.changed().map(|(entity, &old, &new)| (entity, (Some(old), Some(new))));
    let removed = changes.removed().map(|(entity, &old)| (entity, (Some(old), None)));
    out.0.clear();
    for (entity, change) in added.chain(changed).chain(removed) {
        assert!(out.0.insert(entity, change).is_none(), "{entity:?} is reported twice");
    }
    assert_eq!(changes.is_empty(), out.0.is_empty());
}

fn values(world: &World) -> BTreeMap<Entity, u8> {
    world.query::<(Entity, &u8)>().iter().map(|(entity, &value)| (entity, value)).collect()
}

fn difference(before: &BTreeMap<Entity, u8>, after: &BTreeMap<Entity, u8>) -> Report {
    let both =
        |entity: &Entity| (*entity, (before.get(entity).copied(), after.get(entity).copied()));
    before.keys().chain(after.keys()).map(both).filter(|(_, (old, new))| old != new).collect()
}

#[test]
fn each_system_hears_exactly_how_the_world_differs_from_its_own_last_run() {
    let mut game = Game::new(
        Schedule::builder()
            .resource(Reported::<0>(Report::new()))
            .resource(Reported::<1>(Report::new()))
            .fixed(report::<0>)
            .frame(report::<1>),
    );
    let mut rng = KeyedRng::new(1, "changes", 0);
    let (mut entities, mut seen) = (Vec::new(), [BTreeMap::new(), BTreeMap::new()]);
    for _ in 0..600 {
        for _ in 0..rng.random_range(0..8) {
            let value = rng.random_range(0..3_u8);
            entities.retain(|&entity| game.world.contains(entity));
            let entity = *entities.get(rng.random_range(0..30)).unwrap_or(&Entity::DANGLING);
            match rng.random_range(0..7) {
                0 => entities.push(game.world.spawn((value,))),
                1 => _ = game.world.despawn(entity),
                2 => _ = game.world.remove_one::<u8>(entity),
                3 => _ = game.world.insert_one(entity, "another archetype"),
                4 => _ = game.world.remove_one::<&str>(entity),
                _ => _ = game.world.insert_one(entity, value),
            }
        }
        let now = values(&game.world);
        game.step();
        assert_eq!(game.resources.get::<Reported<0>>().unwrap().0, difference(&seen[0], &now));
        if rng.random_bool(0.1) {
            game.run(Stage::Frame).unwrap();
            assert_eq!(game.resources.get::<Reported<1>>().unwrap().0, difference(&seen[1], &now));
            seen[1] = now.clone();
        }
        seen[0] = now;
    }
}

#[test]
fn a_system_hears_of_its_own_writes_next_time_and_misses_none_while_skipped() {
    fn raise(changes: Changes<u8>, mut all: Query<&mut u8>, mut log: ResMut<Vec<(u8, u8)>>) {
        all.iter().for_each(|value| *value += 1);
        log.extend(changes.changed().map(|(_, &old, &new)| (old, new)));
    }
    let builder = Schedule::builder().resource(true).resource(Vec::<(u8, u8)>::new());
    let mut game = Game::new(builder.fixed(raise.run_if(|on: Res<bool>| *on)));
    let entity = game.world.spawn((0_u8,));
    game.step().step().resources.insert(false);
    game.world.insert_one(entity, 9_u8).unwrap();
    game.step().resources.insert(true);
    assert_eq!(game.step().get::<Vec<(u8, u8)>>(), [(0, 1), (1, 9)]);
}

#[test]
fn a_watcher_waits_for_a_writer() {
    let builder = Schedule::builder().fixed(|_: Query<&mut u8>| {}).fixed(|_: Changes<u8>| {});
    let dot = Game::new(builder).schedule.to_dot();
    assert!(dot.contains(r#"fixed_0_0 -> fixed_0_1 [label="component u8"]"#), "{dot}");
}
