//! Saving and restoring. The truth is always a game that never went back.

use std::sync::Arc;
use std::time::Duration;

use hecs::Entity;
use hecs_scheduler::{
    Changes, Commands, During, EventReader, EventWriter, FixedClock, IntoSystem, Local, NextState,
    Query, Res, ResMut, Schedule, ScheduleBuilder, Snapshot, SnapshotError, Spawner, Stage,
};
use rand::RngExt;
use simulation_basics::KeyedRng;

use crate::{Game, on_threads, work_a_while};

impl Game {
    fn save(&mut self) -> Result<Snapshot, SnapshotError> {
        self.schedule.save(&mut self.world, &self.resources)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> &mut Self {
        self.schedule.restore(snapshot, &mut self.world, &mut self.resources).unwrap();
        self
    }

    fn play(&mut self, input: u64) {
        self.resources.insert(Input(input));
        self.step();
    }

    fn state(&self) -> (u64, Vec<(Entity, u32)>, Vec<Entity>) {
        let mut all = self.world.query::<(Entity, &u32)>();
        let numbers = all.iter().map(|(entity, &number)| (entity, number)).collect();
        (self.get::<Digest>().0, numbers, self.world.freelist().collect())
    }
}

struct Input(u64);

/// Depends on all that it was fed, and on the order.
#[derive(Clone, Default)]
struct Digest(u64);

impl Digest {
    fn feed(&mut self, value: impl Into<u64>) {
        self.0 = (self.0.rotate_left(5) ^ value.into()).wrapping_mul(0x2545_f491_4f6c_dd1d);
    }
}

#[derive(Clone)]
struct Mark<const N: u8>;

/// Which archetypes come to be, and in what order, depends on the input.
fn stir(
    input: Res<Input>,
    mut all: Query<(Entity, &mut u32)>,
    mut runs: Local<u64>,
    mut spawner: Spawner,
    mut events: EventWriter<Entity>,
    mut next: ResMut<NextState<u8>>,
) {
    *runs += 1;
    let mut rng = KeyedRng::new(input.0, "stir", *runs);
    for (entity, number) in all.iter() {
        match rng.random_range(0..60) {
            0..3 => spawner.despawn(entity),
            3 => spawner.insert(entity, (Mark::<0>,)),
            4 => spawner.insert(entity, (Mark::<1>,)),
            5 => spawner.insert(entity, (Mark::<2>, During(1_u8))),
            6 => spawner.remove::<(Mark<0>,)>(entity),
            7 => spawner.remove::<(u32,)>(entity),
            8..30 => *number = rng.random(),
            _ => {}
        }
    }
    match rng.random_range(0..12) {
        0..6 => events.send(spawner.spawn((rng.random::<u32>(),))),
        6 => next.set(rng.random_range(0..2)),
        7 => spawner.insert_resource(Mark::<0>),
        8 => spawner.remove_resource::<Mark<0>>(),
        _ => {}
    }
}

fn busy_game() -> Game {
    let listen = |mut events: EventReader<Entity>, mut digest: ResMut<Digest>| {
        events.read().for_each(|entity| digest.feed(entity.to_bits()));
    };
    let watch = |numbers: Changes<u32>, mut digest: ResMut<Digest>| {
        numbers.added().chain(numbers.removed()).for_each(|(_, &number)| digest.feed(number));
        numbers.changed().for_each(|(_, &old, _)| digest.feed(old));
    };
    let rarely = |input: Res<Input>| input.0.is_multiple_of(16);
    Game::new(
        Schedule::builder()
            .resource(Input(0))
            .resource(Digest::default())
            .state(0_u8)
            .saved::<u32>()
            .saved::<u64>()
            .saved::<Entity>()
            .saved::<Digest>()
            .saved::<Mark<0>>()
            .saved::<Mark<1>>()
            .saved::<Mark<2>>()
            .on_enter(1_u8, listen)
            .fixed(listen.while_resource::<Mark<0>>())
            .fixed(listen.run_if(rarely).once())
            .fixed(work_a_while)
            .fixed(stir)
            .fixed(watch),
    )
}

#[test]
fn a_game_that_keeps_going_back_from_wrong_futures_stays_equal_to_one_that_never_did() {
    for seed in 0..6 {
        let (mut truth, mut game) = (busy_game(), busy_game());
        let mut rng = KeyedRng::new(seed, "snapshots", 0);
        on_threads(1 + seed as usize % 3, || {
            for step in 0..60 {
                let snapshot = game.save().unwrap();
                (0..rng.random_range(0..6)).for_each(|_| game.play(rng.random()));
                if rng.random_bool(0.1) {
                    game = busy_game();
                }
                let input = rng.random();
                game.restore(&snapshot).play(input);
                truth.play(input);
                assert_eq!(game.state(), truth.state(), "seed {seed}, step {step}");
            }
        });
        assert!(truth.world.archetypes().len() > 4);
    }
}

#[test]
fn a_system_outside_snapshots_sees_a_rollback_as_a_change_and_hears_what_follows() {
    fn lay(mut commands: Commands, mut events: EventWriter<u8>) {
        commands.spawn((7_u32,));
        events.send(1);
    }
    fn show(
        eggs: Changes<u32>,
        mut events: EventReader<u8>,
        mut frames: Local<i64>,
        mut log: ResMut<String>,
    ) {
        *frames += 1;
        *log = format!(
            "{} +{} -{} {}",
            *frames,
            eggs.added().len(),
            eggs.removed().len(),
            events.read().len()
        );
    }
    let builder = Schedule::builder().resource(String::new()).saved::<u32>().saved::<u8>();
    let mut game = Game::new(builder.fixed(lay).frame(show.outside_snapshots()));
    let frame = |game: &mut Game| game.run(Stage::Frame).map(|()| game.get::<String>()).unwrap();
    let snapshot = game.save().unwrap();
    assert_eq!(frame(game.step().step().step()), "1 +3 -0 3");
    assert_eq!(frame(game.restore(&snapshot).step()), "2 +0 -2 1");
}

#[test]
fn whatever_would_be_left_out_is_named() {
    struct Sprite;
    let refusal = |builder: ScheduleBuilder| {
        let mut game = Game::new(builder.resource(0_i8));
        game.world.spawn((1_u32, Sprite));
        game.save().unwrap_err().to_string()
    };
    let some = || Schedule::builder().saved::<u32>();
    for (builder, expected) in [
        (Schedule::builder(), "no type is saved"),
        (some().fixed((|_: ResMut<i8>| {}).named("a")), "the resource i8 of system `a`"),
        (some().fixed((|_: Local<i8>| {}).named("b")), "the local i8 of system `b`"),
        (
            some().fixed((|_: EventReader<i8>, _: Local<u8>| {}).named("c")),
            "the event i8 of system `c` is not saved; the local u8 of",
        ),
        (some().fixed(|_: Res<i8>, _: Query<&Sprite>| {}), "the component Sprite is not saved"),
        (some().unsaved::<Sprite>(), "the component Sprite is not saved"),
        (some(), "a component that came with u32 is not saved"),
    ] {
        let refusal = refusal(builder);
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn what_is_excused_is_left_alone() {
    struct Passing;
    fn count(mut total: ResMut<i8>, mut events: EventReader<i8>, mut more: Commands) {
        *total += 1 + events.read().len() as i8;
        more.queue(|world| {
            let entity = world.spawn((Passing,));
            world.exchange_one::<Passing, u32>(entity, 1).unwrap();
        });
    }
    let builder =
        Schedule::builder().resource(0_i8).saved::<u32>().unsaved::<i8>().unsaved::<Passing>();
    let mut game = Game::new(builder.fixed(count));
    let snapshot = game.step().save().unwrap();
    game.resources.send(0_i8);
    game.step().restore(&snapshot).step();
    assert_eq!((game.get::<i8>(), game.world.len()), (4, 2));
}

#[test]
fn a_reader_of_excused_events_comes_out_of_retirement_and_goes_back() {
    let build = || {
        let read = |mut events: EventReader<Arc<()>>, mut runs: ResMut<u32>| {
            *runs += 1 + events.read().len() as u32
        };
        Game::new(
            Schedule::builder()
                .resource(0_u32)
                .saved::<u32>()
                .unsaved::<Arc<()>>()
                .startup(read.once()),
        )
    };
    let mut game = build();
    let before = game.save().unwrap();
    game.run(Stage::Startup).unwrap();
    let after = game.save().unwrap();
    game.restore(&before).run(Stage::Startup).unwrap();
    assert_eq!(game.get::<u32>(), 1);

    let (mut game, event) = (build(), Arc::new(()));
    game.restore(&after);
    (0..10).for_each(|_| game.resources.send(Arc::clone(&event)));
    assert_eq!(Arc::strong_count(&event), 2, "only the newest is still queued");
}

#[test]
fn the_clock_goes_back_too_unless_it_is_excused() {
    let steps_of_two_tries = |builder: ScheduleBuilder| {
        let builder = builder.resource(FixedClock::new(60)).resource(0_u32).saved::<u32>();
        let mut game = Game::new(builder.fixed(|mut steps: ResMut<u32>| *steps += 1));
        let snapshot = game.save().unwrap();
        [(); 2].map(|()| {
            let Game { schedule, world, resources } = game.restore(&snapshot);
            schedule.run_frame(Duration::from_millis(25), world, resources).unwrap();
            game.get::<u32>()
        })
    };
    assert_eq!(steps_of_two_tries(Schedule::builder()), [1, 1]);
    assert_eq!(steps_of_two_tries(Schedule::builder().unsaved::<FixedClock>()), [1, 2]);
}

#[test]
fn a_failed_run_cannot_be_saved_but_can_be_undone() {
    let fail_once = |fails: Res<bool>, mut commands: Commands| {
        commands.spawn((1_u32,));
        if *fails { Err("no") } else { Ok(()) }
    };
    let mut game = Game::new(Schedule::builder().resource(true).saved::<u32>().fixed(fail_once));
    let snapshot = game.save().unwrap();
    game.run(Stage::Fixed).unwrap_err();
    assert_eq!(game.save().unwrap_err(), SnapshotError::QueuedCommands);
    game.resources.insert(false);
    assert_eq!(game.restore(&snapshot).step().world.len(), 1);
}

#[test]
fn a_snapshot_of_another_schedule_is_refused_and_nothing_is_touched() {
    let snapshot = busy_game().save().unwrap();
    let mut game = Game::new(Schedule::builder().saved::<u32>());
    game.world.spawn((1_u32,));
    let outcome = game.schedule.restore(&snapshot, &mut game.world, &mut game.resources);
    assert_eq!((outcome, game.world.len()), (Err(SnapshotError::OtherSchedule), 1));
}
