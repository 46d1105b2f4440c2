//! The game in plain macroquad. Its loop feeds the keys in and runs a frame. The systems that draw
//! are `main_thread` ones, since macroquad may only be called from there.

use std::error::Error;
use std::f32::consts::TAU;
use std::time::Duration;

use hecs_scheduler::hecs::{Entity, With, World};
use hecs_scheduler::{FixedClock, Query, ReadQuery, Res, Resources, State, main_thread, params};
use macroquad::prelude::*;

use crate::bodies::{Body, FIELD};
use crate::game::{self, Bullet, Button, Controls, Mode, Rock, Score, Shield, Ship};

const SPACE: Color = Color::new(0.03, 0.04, 0.09, 1.0);

pub(crate) fn open() {
    let window = Conf {
        window_title: "Asteroids".into(),
        window_width: FIELD.x as i32,
        window_height: FIELD.y as i32,
        window_resizable: false,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async {
        if let Err(error) = play().await {
            eprintln!("{error}");
            std::process::exit(1);
        }
    });
}

async fn play() -> Result<(), Box<dyn Error>> {
    let (mut world, mut resources) = (World::new(), Resources::new());
    let mut schedule = game::schedule()
        .frame(main_thread(draw_rocks))
        .frame(main_thread(draw_ship))
        .frame(main_thread(draw_words))
        .build(&mut world, &mut resources)?;
    while !is_key_pressed(KeyCode::Escape) {
        read_keys(&mut resources);
        clear_background(SPACE);
        schedule.run_frame(
            Duration::from_secs_f32(get_frame_time()),
            &mut world,
            &mut resources,
        )?;
        next_frame().await;
    }
    Ok(())
}

fn read_keys(resources: &mut Resources) {
    resources.insert(Controls {
        turn: f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left)),
        thrust: is_key_down(KeyCode::Up),
        fire: is_key_down(KeyCode::Space),
    });
    for (key, button) in [(KeyCode::Enter, Button::Start), (KeyCode::P, Button::Pause)] {
        if is_key_pressed(key) {
            resources.send(button);
        }
    }
}

params! {
    /// The moment that a frame shows.
    struct Moment<'a> {
        clock: Res<'a, FixedClock>,
        mode: Res<'a, State<Mode>>,
    }
}

impl Moment<'_> {
    /// Between the last two steps, so that motion is smooth at any frame rate.
    fn place(&self, body: &Body) -> Vec2 {
        let blend = if *self.mode.get() == Mode::Playing { self.clock.blend() } else { 1.0 };
        let place = body.position - body.velocity * ((1.0 - blend) * self.clock.dt());
        vec2(place.x, place.y)
    }
}

/// A closed line through `corners`, and its copies beyond each edge.
fn draw_outline(corners: &[Vec2], colour: Color) {
    for x in [-FIELD.x, 0.0, FIELD.x] {
        for y in [-FIELD.y, 0.0, FIELD.y] {
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                draw_line(from.x + x, from.y + y, to.x + x, to.y + y, 2.0, colour);
            }
        }
    }
}

fn draw_rocks(moment: Moment, mut rocks: Query<With<(Entity, &Body), &Rock>>) {
    const CORNERS: usize = 11;
    for (entity, body) in rocks.iter() {
        let corners: [Vec2; CORNERS] = std::array::from_fn(|corner| {
            let bump = (entity.id() as f32 * 2.4 + (corner * corner) as f32 * 1.3).sin();
            let outwards = Vec2::from_angle(TAU * corner as f32 / CORNERS as f32);
            moment.place(body) + outwards * body.radius * (1.0 + 0.16 * bump)
        });
        draw_outline(&corners, LIGHTGRAY);
    }
}

fn draw_ship(
    moment: Moment,
    ships: ReadQuery<(&Ship, &Body)>,
    mut shields: Query<&Shield>,
    mut bullets: Query<With<&Body, &Bullet>>,
) {
    for (ship, body) in ships.iter() {
        let hull = [vec2(15.0, 0.0), vec2(-10.0, 9.0), vec2(-5.0, 0.0), vec2(-10.0, -9.0)];
        let ahead = Vec2::from_angle(ship.heading);
        draw_outline(&hull.map(|corner| moment.place(body) + ahead.rotate(corner)), SKYBLUE);
    }
    for (_, body) in shields.iter().filter_map(|shield| ships.get(shield.ship)) {
        let centre = moment.place(body);
        draw_circle_lines(centre.x, centre.y, 22.0, 1.0, GREEN);
    }
    for body in bullets.iter() {
        let centre = moment.place(body);
        draw_circle(centre.x, centre.y, body.radius, GOLD);
    }
}

fn draw_words(mode: Res<State<Mode>>, score: Res<Score>) {
    let Score { points, best, lives, wave } = *score;
    if mode.contains(&Mode::Playing) {
        draw_text(
            format!("{points} points   wave {wave}   lives {lives}"),
            16.0,
            32.0,
            32.0,
            WHITE,
        );
    }
    let (title, hint) = match mode.get() {
        Mode::Menu => ("ASTEROIDS", "Enter starts. Arrows fly, Space fires, P pauses".into()),
        Mode::Paused => ("PAUSED", "P goes on. Enter gives up".into()),
        Mode::GameOver => ("GAME OVER", format!("{points} points, best {best}. Press Enter")),
        Mode::Playing => return,
    };
    for (text, size, y) in [(title, 96, 230.0), (&hint, 32, 400.0)] {
        let width = measure_text(text, None, size, 1.0).width;
        draw_text(text, (FIELD.x - width) / 2.0, y, size.into(), WHITE);
    }
}
