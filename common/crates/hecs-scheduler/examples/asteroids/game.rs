//! The rules. Input comes in as [`Controls`] and [`Button`] events.

use std::f32::consts::TAU;

use hecs_scheduler::hecs::{Entity, With};
use hecs_scheduler::{
    Commands, During, EventReader, EventWriter, FixedClock, IntoSystem, NextState, Query,
    ReadQuery, Res, ResMut, Schedule, ScheduleBuilder, Spawner, State, in_state, labels, params,
};

use crate::bodies::{Body, FIELD, Vector, drift};

pub(crate) const LIVES: u32 = 3;
pub(crate) const BULLET_SPEED: f32 = 480.0;
const LARGEST_ROCK: usize = 2;
/// By a rock's size.
const ROCK_RADII: [f32; 3] = [12.0, 24.0, 46.0];
const ROCK_POINTS: [u32; 3] = [100, 50, 20];
/// Everything in the field ends with the game, but outlasts a pause.
const IN_PLAY: During<Mode> = During(Mode::Playing);

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Mode {
    Menu,
    Playing,
    Paused,
    GameOver,
}

/// The keys that are down.
#[derive(Default)]
pub(crate) struct Controls {
    /// From -1, anticlockwise, to 1.
    pub(crate) turn: f32,
    pub(crate) thrust: bool,
    pub(crate) fire: bool,
}

/// A key that was pressed. As an event, it is not lost in a frame that runs no step.
pub(crate) enum Button {
    Start,
    Pause,
}

#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub(crate) struct Score {
    pub(crate) points: u32,
    pub(crate) best: u32,
    pub(crate) lives: u32,
    pub(crate) wave: u32,
}

pub(crate) struct Ship {
    pub(crate) heading: f32,
    reload_seconds: f32,
}

pub(crate) struct Rock {
    pub(crate) size: usize,
}

pub(crate) struct Bullet;

/// An entity of its own, which keeps a new ship from harm while it lasts.
pub(crate) struct Shield {
    pub(crate) ship: Entity,
}

struct SecondsLeft(f32);

struct RockHit(Entity);

labels! {
    enum Part { Play }
}

pub(crate) fn schedule() -> ScheduleBuilder {
    Schedule::builder()
        .resource(FixedClock::new(60))
        .resource(Controls::default())
        .resource(Score::default())
        .state(Mode::Menu)
        .on_enter(Mode::Playing, new_game)
        .on_exit(Mode::Playing, keep_best)
        .run_group_if(Part::Play, in_state(Mode::Playing))
        .fixed(launch_wave.in_group(Part::Play))
        .fixed(steer.in_group(Part::Play))
        .fixed(drift.in_group(Part::Play))
        .fixed(bounce_rocks.in_group(Part::Play))
        .fixed(shoot_rocks.in_group(Part::Play))
        .fixed(crash.in_group(Part::Play))
        .fixed(split_rocks.in_group(Part::Play).after_system(shoot_rocks).after_system(crash))
        .fixed(expire.in_group(Part::Play))
        .frame(press_buttons)
}

fn press_buttons(
    mut buttons: EventReader<Button>,
    mode: Res<State<Mode>>,
    mut next: ResMut<NextState<Mode>>,
) {
    for button in buttons.read() {
        match (button, mode.get()) {
            (Button::Start, Mode::Menu) => next.set(Mode::Playing),
            (Button::Start, Mode::Paused | Mode::GameOver) => next.set(Mode::Menu),
            (Button::Pause, Mode::Playing) => next.push(Mode::Paused),
            (Button::Pause, Mode::Paused) => next.pop(),
            _ => {}
        }
    }
}

params! {
    /// All that it takes to give the player a ship.
    struct Hangar<'a> {
        spawner: Spawner<'a>,
        score: ResMut<'a, Score>,
        next: ResMut<'a, NextState<Mode>>,
    }
}

impl Hangar<'_> {
    fn launch(&mut self) {
        if self.score.lives == 0 {
            return self.next.set(Mode::GameOver);
        }
        let body = Body { position: FIELD * 0.5, velocity: Vector::default(), radius: 11.0 };
        let ship = Ship { heading: -TAU / 4.0, reload_seconds: 0.0 };
        let ship = self.spawner.spawn((ship, body, IN_PLAY));
        self.spawner.spawn((Shield { ship }, SecondsLeft(2.5), IN_PLAY));
    }
}

fn new_game(mut hangar: Hangar) {
    *hangar.score = Score { lives: LIVES, best: hangar.score.best, ..Score::default() };
    hangar.launch();
}

fn keep_best(mut score: ResMut<Score>) {
    score.best = score.best.max(score.points);
}

fn rock(size: usize, position: Vector, velocity: Vector) -> (Rock, Body, During<Mode>) {
    (Rock { size }, Body { position, velocity, radius: ROCK_RADII[size] }, IN_PLAY)
}

fn launch_wave(
    rocks: Query<&Rock>,
    ships: ReadQuery<With<&Body, &Ship>>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    if rocks.count() > 0 {
        return;
    }
    score.wave += 1;
    let centre = ships.single().map_or(FIELD * 0.5, |ship| ship.position);
    let count = 3 + score.wave;
    for number in 0..count {
        let angle = TAU * (number as f32 + 0.3 * score.wave as f32) / count as f32;
        let velocity = Vector::from_angle(angle * 1.7 + 2.0) * 50.0;
        commands.spawn_bundle(rock(
            LARGEST_ROCK,
            centre + Vector::from_angle(angle) * 260.0,
            velocity,
        ));
    }
}

fn steer(
    controls: Res<Controls>,
    clock: Res<FixedClock>,
    mut ships: Query<(&mut Ship, &mut Body)>,
    mut commands: Commands,
) {
    for (ship, body) in ships.iter() {
        ship.heading += controls.turn * 4.5 * clock.dt();
        let ahead = Vector::from_angle(ship.heading);
        let push = if controls.thrust { 320.0 } else { 0.0 };
        body.velocity = body.velocity + (ahead * push - body.velocity * 0.7) * clock.dt();
        ship.reload_seconds -= clock.dt();
        if controls.fire && ship.reload_seconds <= 0.0 {
            ship.reload_seconds = 0.2;
            let position = body.position + ahead * body.radius;
            let body = Body { position, velocity: ahead * BULLET_SPEED, radius: 2.0 };
            commands.spawn_bundle((Bullet, body, SecondsLeft(0.9), IN_PLAY));
        }
    }
}

fn bounce_rocks(mut rocks: Query<With<&mut Body, &Rock>>) {
    rocks.for_each_pair(|first, second| first.bounce_off(second));
}

fn shoot_rocks(
    mut bullets: Query<With<(Entity, &Body), &Bullet>>,
    rocks: ReadQuery<With<(Entity, &Body), &Rock>>,
    mut commands: Commands,
    mut hits: EventWriter<RockHit>,
) {
    bullets.par_for_each_with(
        (&mut commands, &mut hits),
        |(bullet, body), (mut commands, mut hits)| {
            if let Some((rock, _)) = rocks.iter().find(|(_, rock)| rock.touches(body)) {
                commands.despawn(bullet);
                hits.send(RockHit(rock));
            }
        },
    );
}

fn crash(
    ships: ReadQuery<With<(Entity, &Body), &Ship>>,
    shields: ReadQuery<&Shield>,
    rocks: ReadQuery<With<(Entity, &Body), &Rock>>,
    mut hits: EventWriter<RockHit>,
    mut hangar: Hangar,
) {
    for (ship, body) in ships.iter() {
        let is_shielded = shields.iter().any(|shield| shield.ship == ship);
        if !is_shielded && let Some((rock, _)) = rocks.iter().find(|(_, rock)| rock.touches(body)) {
            hits.send(RockHit(rock));
            hangar.spawner.despawn(ship);
            hangar.score.lives -= 1;
            hangar.launch();
        }
    }
}

fn split_rocks(
    mut hits: EventReader<RockHit>,
    rocks: ReadQuery<(&Rock, &Body)>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    // Two things may hit one rock in a step.
    let mut broken: Vec<Entity> = hits.read().map(|hit| hit.0).collect();
    broken.sort();
    broken.dedup();
    for entity in broken {
        let Some((&Rock { size }, body)) = rocks.get(entity) else { continue };
        score.points += ROCK_POINTS[size];
        commands.despawn(entity);
        let Some(smaller) = size.checked_sub(1) else { continue };
        let across = Vector::from_angle(body.velocity.y.atan2(body.velocity.x) + TAU / 4.0);
        for side in [across, across * -1.0] {
            let position = body.position + side * ROCK_RADII[smaller];
            commands.spawn_bundle(rock(smaller, position, body.velocity + side * 45.0));
        }
    }
}

fn expire(
    clock: Res<FixedClock>,
    mut all: Query<(Entity, &mut SecondsLeft)>,
    mut commands: Commands,
) {
    for (entity, left) in all.iter() {
        left.0 -= clock.dt();
        if left.0 <= 0.0 {
            commands.despawn(entity);
        }
    }
}
