//! Ordering by functions and typed labels, stages and parameters of one's own, and the clock.

use std::time::Duration;

use hecs::World;
use hecs_scheduler::{
    Commands, FixedClock, IntoSystem, Local, Query, Res, ResMut, Resources, Schedule, Stage,
    StageLabel, exclusive, labels, params,
};

use crate::Game;

fn say<const LETTER: char>(mut log: ResMut<String>) {
    log.push(LETTER);
}

labels! {
    enum Part { Early, Late }
}

impl From<Part> for Stage {
    fn from(_: Part) -> Self {
        Self::Frame
    }
}

mod elsewhere {
    hecs_scheduler::labels! {
        pub(super) enum Part { Early }
    }

    pub(super) fn say<const LETTER: char>() {}
}

#[test]
fn a_function_names_its_system_whatever_that_is_called() {
    fn shout(_: &mut World, resources: &mut Resources) {
        resources.get_mut::<String>().unwrap().push('!');
    }
    let mut game = Game::new(
        Schedule::builder()
            .resource(String::new())
            .fixed(say::<'a'>.after_system(say::<'b'>))
            .fixed(say::<'b'>.named("renamed").after_system(shout))
            .fixed(exclusive(shout))
            .fixed(say::<'c'>.before_system(shout)),
    );
    assert_eq!(game.step().get::<String>(), "c!ba");
}

#[test]
fn a_namesake_from_another_module_is_not_taken_for_a_function_or_a_label() {
    let error = |late: hecs_scheduler::SystemConfig| {
        let builder = Schedule::builder().resource(String::new());
        Game::build(builder.fixed(say::<'a'>.in_group(Part::Early)).fixed(late))
            .err()
            .unwrap()
            .to_string()
    };
    assert!(error(say::<'b'>.after_system(elsewhere::say::<'a'>)).contains("refers to `say<'a'>`"));
    assert!(error(say::<'b'>.after(elsewhere::Part::Early)).contains("elsewhere::Part::Early`"));
}

#[test]
fn typed_labels_order_and_switch_groups() {
    let mut game = Game::new(
        Schedule::builder()
            .resource(String::new())
            .order_groups([Part::Early, Part::Late])
            .run_group_if(Part::Early, |log: Res<String>| log.is_empty())
            .fixed(say::<'c'>.after(Part::Late))
            .fixed(say::<'b'>.in_group(Part::Late))
            .fixed(say::<'a'>.in_group(Part::Early)),
    );
    assert_eq!(game.step().step().get::<String>(), "abcbc");
}

#[test]
fn a_stage_of_ones_own_runs_alone_and_is_timed_traced_and_drawn() {
    #[derive(PartialEq, Debug)]
    struct Room(&'static str);
    impl StageLabel for Room {}

    let Game { mut schedule, mut world, mut resources } = Game::new(
        Schedule::builder()
            .resource(String::new())
            .add_to(Room("hall"), |mut commands: Commands| commands.spawn((1_u8,)))
            .barrier()
            .add_to(Room("cellar"), say::<'c'>)
            .add_to(Room("hall"), say::<'h'>.while_component::<u8>())
            .fixed(say::<'f'>),
    );
    schedule.start_trace();
    for room in ["hall", "cellar"] {
        schedule.run_stage(Room(room), &mut world, &mut resources).unwrap();
    }
    let error = schedule.run_stage(Room("attic"), &mut world, &mut resources).unwrap_err();
    assert!(error.to_string().contains(r#"no system was added to the stage Room("attic")"#));
    assert_eq!(*resources.get::<String>().unwrap(), "hc");
    assert_eq!(schedule.stage_timings(Room("cellar"))[0].name, "say<'c'>");
    let last = schedule.take_trace().pop().unwrap();
    assert_eq!((last.stage, &*last.stage_name), (Stage::Other, r#"Room("cellar")"#));
    assert!(schedule.to_dot().contains(r#"label="Room(\"cellar\")";"#));
}

#[test]
fn a_stage_can_still_be_inferred_and_cast() {
    let mut game = Game::new(Schedule::builder().system(Part::Late.into(), || {}));
    game.schedule.run(Part::Late.into(), &mut game.world, &mut game.resources).unwrap();
    assert_eq!(game.schedule.timings(Part::Late.into()).len(), 1);
    assert_eq!([Stage::Startup, Stage::Fixed, Stage::Frame].map(|stage| stage as usize), [0, 1, 2]);
}

params! {
    struct Counter<'a, T: Clone + PartialEq> {
        /// Its fields may have docs.
        step: Res<'a, T>,
        history: Local<'a, Vec<T>>,
    }

    struct Nested<'a> {
        counter: Counter<'a, u8>,
        commands: Commands<'a>,
        sizes: Query<'a, &'static mut usize>,
    }
}

#[test]
fn a_struct_of_parameters_keeps_state_applies_commands_and_declares_its_borrows() {
    fn count(mut all: Nested) {
        all.counter.history.push(*all.counter.step);
        all.sizes.iter().for_each(|size| *size *= 10);
        all.commands.spawn((all.counter.history.len(),));
    }
    let mut game = Game::new(Schedule::builder().resource(1_u8).fixed(count));
    let sizes: Vec<usize> =
        game.step().step().world.query_mut::<&usize>().into_iter().copied().collect();
    assert_eq!(sizes, [10, 2]);

    let error = |builder| Game::build(builder).err().unwrap().to_string();
    assert!(error(Schedule::builder().fixed(count)).contains("needs the resource u8"));
    let clash = |_: Nested, _: Query<&usize>| {};
    assert!(error(Schedule::builder().fixed(clash)).contains("conflicts with itself"));
}

#[test]
fn the_clock_never_drifts_and_drops_what_is_beyond_its_cap() {
    let mut clock = FixedClock::new(60);
    let frames = (0..360_000).map(|frame| Duration::from_millis([7, 13][frame % 2]));
    assert_eq!(frames.map(|time| clock.advance(time)).sum::<u32>(), 60 * 3600);
    assert_eq!(clock.blend(), 0.0);
    assert_eq!([Duration::MAX, Duration::ZERO].map(|time| clock.advance(time)), [15, 0]);
}

#[test]
fn a_frame_runs_its_steps_and_then_draws_once() {
    let builder = Schedule::builder().resource(String::new()).fixed(say::<'s'>).frame(say::<'|'>);
    let Game { mut schedule, mut world, mut resources } = Game::new(builder);
    let error = schedule.run_frame(Duration::ZERO, &mut world, &mut resources).unwrap_err();
    assert!(error.to_string().contains("FixedClock::new"));
    resources.insert(FixedClock::new(10).with_max_steps(3));
    for milliseconds in [60, 60, 190, 5000] {
        schedule
            .run_frame(Duration::from_millis(milliseconds), &mut world, &mut resources)
            .unwrap();
    }
    assert_eq!(*resources.get::<String>().unwrap(), "|s|ss|sss|");
}
