//! Plays a game with no window, and checks each thing that should happen.

use std::time::Duration;

use hecs_scheduler::hecs::{With, World};
use hecs_scheduler::rayon::ThreadPoolBuilder;
use hecs_scheduler::{ReadQuery, Resources, Schedule, State};

use crate::bodies::{Body, Vector};
use crate::game::{self, BULLET_SPEED, Button, Controls, LIVES, Mode, Rock, Score, Ship};

/// Not a whole number of steps, as on a real screen.
const FRAME_TIME: Duration = Duration::from_millis(21);
const MAX_FRAMES: usize = 100_000;

pub(crate) fn check() {
    let [alone, threaded] = [1, 4].map(|threads| {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(play)
    });
    assert_eq!(alone, threaded);
    println!(
        "Game over in wave {} with {} points, on 1 thread and on 4.",
        alone.wave, alone.points
    );
}

fn play() -> Score {
    let mut game = Game::new();
    game.frame();
    assert_eq!((game.mode(), game.world.len()), (Mode::Menu, 0));

    game.press(Button::Start);
    game.frame();
    assert_eq!((game.mode(), game.score().lives), (Mode::Playing, LIVES));
    assert_eq!(ReadQuery::<&Rock>::new(&game.world).count(), 4);

    game.fly_until(hunt, |game| game.score().points > 0);
    game.press(Button::Pause);
    let (frozen, score) = (game.bodies(), game.score());
    (0..100).for_each(|_| game.frame());
    assert_eq!((game.mode(), &game.bodies()), (Mode::Paused, &frozen));
    game.press(Button::Pause);
    assert_eq!((game.mode(), game.score()), (Mode::Playing, score));
    game.frame();
    assert_ne!(game.bodies(), frozen);

    game.fly_until(hunt, |game| game.score().wave == 2);
    // Four large rocks, each of two middling ones, each of two small ones.
    assert_eq!(game.score().points, 4 * (20 + 2 * (50 + 2 * 100)));

    let reckless = |_: &World| Controls { turn: 0.03, thrust: true, fire: false };
    game.fly_until(reckless, |game| game.mode() == Mode::GameOver);
    let last = game.score();
    assert_eq!((last.lives, last.best, game.world.len()), (0, last.points, 0));

    game.press(Button::Start);
    assert_eq!(game.mode(), Mode::Menu);
    game.press(Button::Start);
    assert_eq!(game.score(), Score { points: 0, best: last.points, lives: LIVES, wave: 0 });
    last
}

/// Turns to where the nearest rock will be, and fires when it points there.
fn hunt(world: &World) -> Controls {
    let (ships, rocks) =
        (ReadQuery::<(&Ship, &Body)>::new(world), ReadQuery::<With<&Body, &Rock>>::new(world));
    let Ok((ship, body)) = ships.single() else { return Controls::default() };
    let distance = |rock: &Body| body.way_to(rock).dot(body.way_to(rock)).sqrt();
    let Some(rock) = rocks.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
        return Controls::default();
    };
    let aim = body.way_to(rock) + rock.velocity * (distance(rock) / BULLET_SPEED);
    let ahead = Vector::from_angle(ship.heading);
    let error = (ahead.x * aim.y - ahead.y * aim.x).atan2(ahead.dot(aim));
    Controls { turn: (error * 6.0).clamp(-1.0, 1.0), thrust: false, fire: error.abs() < 0.1 }
}

struct Game {
    schedule: Schedule,
    world: World,
    resources: Resources,
}

impl Game {
    fn new() -> Self {
        let (mut world, mut resources) = (World::new(), Resources::new());
        let schedule = game::schedule().build(&mut world, &mut resources).unwrap();
        Self { schedule, world, resources }
    }

    fn frame(&mut self) {
        self.schedule.run_frame(FRAME_TIME, &mut self.world, &mut self.resources).unwrap();
    }

    fn press(&mut self, button: Button) {
        self.resources.send(button);
        self.frame();
    }

    fn fly_until(&mut self, pilot: fn(&World) -> Controls, is_done: fn(&Self) -> bool) {
        for _ in 0..MAX_FRAMES {
            if is_done(self) {
                return;
            }
            self.resources.insert(pilot(&self.world));
            self.frame();
        }
        panic!("the game is stuck in {:?} at {:?}", self.mode(), self.score());
    }

    fn mode(&self) -> Mode {
        *self.resources.get::<State<Mode>>().unwrap().get()
    }

    fn score(&self) -> Score {
        *self.resources.get::<Score>().unwrap()
    }

    fn bodies(&self) -> Vec<Body> {
        self.world.query::<&Body>().iter().copied().collect()
    }
}
