//! A snowball fight, with a little of everything that a rollback must get right: entities that come
//! and go and name each other, events that wait a step, locals, changes, states, and float sums whose
//! bits depend on the order of iteration.

use std::hash::{DefaultHasher, Hash, Hasher};

use hecs_scheduler::hecs::{Entity, Without, World};
use hecs_scheduler::{
    Changes, Commands, During, EventReader, EventWriter, IntoSystem, Local, NextState, Query,
    ReadQuery, Res, ResMut, Resources, Schedule, Snapshot, Stage,
};

const DT: f32 = 1.0 / 60.0;
const FLAKES_PER_HIT: u64 = 3_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Input {
    /// -1, 0 or 1.
    pub(crate) run: i8,
    pub(crate) throw: bool,
}

struct Inputs([Input; 2]);

#[derive(Clone, PartialEq, Debug)]
struct Round(u32);

#[derive(Clone)]
struct Player(usize);

#[derive(Clone, PartialEq)]
struct Warmth(u32);

#[derive(Clone)]
struct Motion {
    position: [f32; 2],
    velocity: [f32; 2],
}

#[derive(Clone)]
struct Snowball {
    target: Entity,
}

#[derive(Clone)]
struct Flake;

#[derive(Clone)]
struct Hit(Entity);

/// The steps until each player can throw again.
#[derive(Clone, Default)]
struct Cooldowns([u32; 2]);

#[derive(Clone, Default)]
struct Weather {
    round: u32,
    wind: f32,
}

/// A number that looks random: the finisher of SplitMix64.
pub(crate) fn scramble(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

fn line_up(weather: Res<Weather>, mut commands: Commands) {
    for (player, x) in [(0, -2.0), (1, 2.0)] {
        let motion = Motion { position: [x, 1.0], velocity: [0.0; 2] };
        commands.spawn_bundle((Player(player), Warmth(3), motion, During(Round(weather.round))));
    }
}

/// It runs before `strike`, so each hit waits for a step.
fn chill(mut hits: EventReader<Hit>, mut players: Query<&mut Warmth>) {
    for hit in hits.read() {
        if let Some(warmth) = players.get(hit.0) {
            warmth.0 = warmth.0.saturating_sub(1);
        }
    }
}

fn run_about(inputs: Res<Inputs>, mut players: Query<(&Player, &mut Motion)>) {
    for (player, motion) in players.iter() {
        motion.position[0] += f32::from(inputs.0[player.0].run) * 3.0 * DT;
    }
}

fn throw(
    inputs: Res<Inputs>,
    players: ReadQuery<(Entity, &Player, &Motion)>,
    mut cooldowns: Local<Cooldowns>,
    mut commands: Commands,
) {
    for (thrower, player, from) in players.iter() {
        let cooldown = &mut cooldowns.0[player.0];
        *cooldown = cooldown.saturating_sub(1);
        for (target, _, to) in players.iter().filter(|(target, ..)| *target != thrower) {
            if inputs.0[player.0].throw && *cooldown == 0 {
                *cooldown = 10;
                let velocity = [(to.position[0] - from.position[0]) * 2.0, 2.5];
                commands.spawn_bundle((Snowball { target }, Motion { velocity, ..from.clone() }));
            }
        }
    }
}

fn fly(
    weather: Res<Weather>,
    mut snow: Query<Without<(Entity, &mut Motion), &Player>>,
    mut commands: Commands,
) {
    snow.batch_size(512).par_for_each_with(&mut commands, |(entity, motion), mut commands| {
        let Motion { position: [x, y], velocity: [across, up] } = motion;
        (*across, *up) = (*across + weather.wind * DT, *up - 9.8 * DT);
        (*x, *y) = (*x + *across * DT, *y + *up * DT);
        if *y < 0.0 {
            commands.despawn(entity);
        }
    });
}

fn strike(
    balls: ReadQuery<(Entity, &Snowball, &Motion)>,
    motions: ReadQuery<&Motion>,
    mut hits: EventWriter<Hit>,
    mut commands: Commands,
) {
    for (ball, &Snowball { target }, &Motion { position, .. }) in balls.iter() {
        if motions.get(target).is_some_and(|to| (to.position[0] - position[0]).abs() < 0.3) {
            hits.send(Hit(target));
            commands.despawn(ball);
            commands.spawn_batch((0..FLAKES_PER_HIT).map(move |flake| {
                let bits = scramble(ball.to_bits().get() ^ flake << 16);
                let velocity = [bits as i8, (bits >> 8) as i8].map(|speed| f32::from(speed) / 30.0);
                (Flake, Motion { position, velocity })
            }));
        }
    }
}

fn stir_the_air(mut snow: Query<&Motion>, mut weather: ResMut<Weather>) {
    let push = snow.par_fold(|| 0.0, |sum, motion| sum + motion.velocity[0], |a, b| a + b);
    weather.wind = weather.wind * 0.9 + push * 1e-5;
}

fn end_round(
    warmths: Changes<Warmth>,
    mut weather: ResMut<Weather>,
    mut next: ResMut<NextState<Round>>,
) {
    if warmths.changed().any(|(_, _, now)| now.0 == 0) {
        weather.round += 1;
        next.set(Round(weather.round));
    }
}

pub(crate) struct Game {
    schedule: Schedule,
    world: World,
    resources: Resources,
}

impl Game {
    pub(crate) fn new() -> Self {
        let (mut world, mut resources) = (World::new(), Resources::new());
        let schedule = Schedule::builder()
            .resource(Inputs(Default::default()))
            .resource(Weather::default())
            .state(Round(0))
            .saved::<Player>()
            .saved::<Warmth>()
            .saved::<Motion>()
            .saved::<Snowball>()
            .saved::<Flake>()
            .saved::<Hit>()
            .saved::<Cooldowns>()
            .saved::<Weather>()
            .fixed(line_up.run_if(|players: Query<&Player>| players.count() == 0))
            .fixed(chill)
            .fixed(run_about)
            .fixed(throw)
            .fixed(fly)
            .fixed(strike)
            .fixed(stir_the_air)
            .fixed(end_round)
            .build(&mut world, &mut resources)
            .unwrap();
        Self { schedule, world, resources }
    }

    pub(crate) fn step(&mut self, inputs: [Input; 2]) {
        self.resources.insert(Inputs(inputs));
        self.schedule.run(Stage::Fixed, &mut self.world, &mut self.resources).unwrap();
    }

    pub(crate) fn save(&mut self) -> Snapshot {
        self.schedule.save(&mut self.world, &self.resources).unwrap()
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot) {
        self.schedule.restore(snapshot, &mut self.world, &mut self.resources).unwrap();
    }

    pub(crate) fn rounds_ended(&self) -> u32 {
        self.resources.get::<Weather>().unwrap().round
    }

    /// Of each entity's id and bits in the order of iteration, and of the ids that are free.
    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (entity, motion, warmth) in
            &mut self.world.query::<(Entity, &Motion, Option<&Warmth>)>()
        {
            let bits = [motion.position, motion.velocity].map(|vector| vector.map(f32::to_bits));
            (entity, bits, warmth.map(|warmth| warmth.0)).hash(&mut hasher);
        }
        self.world.freelist().for_each(|entity| entity.hash(&mut hasher));
        let weather = self.resources.get::<Weather>().unwrap();
        (weather.round, weather.wind.to_bits()).hash(&mut hasher);
        hasher.finish()
    }
}
