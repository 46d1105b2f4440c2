//! States, their systems and their entities.

use hecs_scheduler::{
    Commands, During, IntoSystem, NextState, Query, Res, ResMut, Schedule, ScheduleBuilder, Stage,
    State,
};

use crate::Game;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Mode {
    Menu,
    Playing,
    Paused,
}
use Mode::{Menu, Paused, Playing};

/// Each state has one entity. The log notes what each system sees: the state, and the entities.
fn logging() -> ScheduleBuilder {
    let note = |verb: &'static str| {
        move |mode: Res<State<Mode>>, all: Query<&During<Mode>>, mut log: ResMut<Vec<String>>| {
            log.push(format!("{verb} {:?} {}", mode.get(), all.count()));
        }
    };
    let mut builder = Schedule::builder().resource(Vec::<String>::new()).state(Menu);
    for mode in [Menu, Playing, Paused] {
        builder = builder
            .on_enter(mode, note("enter"))
            .on_enter(mode, move |mut commands: Commands| commands.spawn((During(mode),)))
            .on_exit(mode, note("exit"))
            .fixed(note("step").in_state(mode));
    }
    builder.startup(note("start"))
}

fn log_after(game: &mut Game, request: fn(&mut NextState<Mode>)) -> Vec<String> {
    game.resources.insert(Vec::<String>::new());
    request(game.resources.get_mut().unwrap());
    game.step().get()
}

#[test]
fn the_first_state_is_entered_once_after_startup_or_without_it() {
    let mut game = Game::new(logging());
    game.run(Stage::Startup).unwrap();
    assert_eq!(game.step().get::<Vec<String>>(), ["start Menu 0", "enter Menu 0", "step Menu 1"]);
    assert_eq!(log_after(&mut Game::new(logging()), |_| ()), ["enter Menu 0", "step Menu 1"]);
}

#[test]
fn a_pause_covers_play_and_setting_a_state_leaves_the_whole_stack() {
    let mut game = Game::new(logging());
    game.step();
    let mut after = |request| log_after(&mut game, request);
    assert_eq!(after(|next| next.pop()), ["step Menu 1"]);
    assert_eq!(
        after(|next| next.set(Playing)),
        ["exit Menu 1", "enter Playing 0", "step Playing 1"]
    );
    assert_eq!(after(|next| next.push(Paused)), ["enter Paused 1", "step Paused 2"]);
    assert_eq!(after(|next| next.push(Playing)), ["step Paused 2"]);
    assert_eq!(after(|next| next.pop()), ["exit Paused 2", "step Playing 1"]);
    after(|next| next.push(Paused));
    assert_eq!(
        after(|next| next.set(Playing)),
        ["exit Paused 2", "exit Playing 1", "enter Playing 0", "step Playing 1"]
    );
}

#[test]
fn a_change_waits_for_the_end_of_the_stage_and_takes_its_last_spawns_along() {
    let leave = |mut next: ResMut<NextState<Mode>>, mut commands: Commands| {
        next.set(Paused);
        next.set(Playing);
        commands.spawn((During(Menu),));
    };
    let still_there = |mode: Res<State<Mode>>| assert_eq!(*mode.get(), Menu);
    let mut game =
        Game::new(Schedule::builder().state(Menu).fixed(leave).barrier().fixed(still_there));
    assert_eq!(*game.step().get::<State<Mode>>().get(), Playing);
    assert!(game.world.is_empty());
}

#[test]
fn one_type_of_state_may_drive_another_but_not_for_ever() {
    let builder = Schedule::builder().state(Menu).state(false);
    let mut game =
        Game::new(builder.on_enter(true, |mut next: ResMut<NextState<Mode>>| next.set(Playing)));
    game.resources.get_mut::<NextState<bool>>().unwrap().set(true);
    game.run(Stage::Startup).unwrap();
    assert_eq!(*game.get::<State<Mode>>().get(), Playing);

    let again = |mut next: ResMut<NextState<Mode>>| next.set(Menu);
    let error = Game::new(Schedule::builder().state(Menu).on_enter(Menu, again)).run(Stage::Fixed);
    assert!(error.unwrap_err().to_string().contains("keeps asking for another change"));
}

#[test]
fn a_change_is_carried_through_when_a_system_fails() {
    let mut game =
        Game::new(logging().on_exit(Menu, (|| Err::<(), _>("disk full")).named("store")));
    game.step().resources.get_mut::<NextState<Mode>>().unwrap().set(Playing);
    assert_eq!(game.run(Stage::Fixed).unwrap_err().to_string(), "system `store` failed: disk full");
    assert_eq!(log_after(&mut game, |_| ()), ["step Playing 1"]);
}

#[test]
fn a_failure_strands_no_commands_across_a_change() {
    let fail = || Err::<(), _>("no such level");
    let mut game = Game::new(logging().on_enter(Playing, fail));
    game.step().resources.get_mut::<NextState<Mode>>().unwrap().set(Playing);
    game.run(Stage::Fixed).unwrap_err();
    assert_eq!(log_after(&mut game, |_| ()), ["step Playing 1"]);

    let leave = |mut next: ResMut<NextState<Mode>>, mut commands: Commands| {
        commands.spawn((During(Menu),));
        next.set(Playing);
    };
    let mut game = Game::new(
        Schedule::builder().state(Menu).fixed(leave.in_state(Menu)).fixed(fail.in_state(Menu)),
    );
    game.run(Stage::Fixed).unwrap_err();
    assert!(game.step().world.is_empty());
}

#[test]
fn a_state_that_was_never_added_is_refused() {
    let idle = || {};
    for builder in
        [Schedule::builder().on_enter(Menu, idle), Schedule::builder().fixed(idle.in_state(Menu))]
    {
        let error = Game::build(builder).err().unwrap().to_string();
        assert!(error.contains("depends on the state Mode: add `.state(first)`"), "{error}");
    }
}
