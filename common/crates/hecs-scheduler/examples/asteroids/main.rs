//! A whole small game on the scheduler alone: a menu, a pause, lives, waves and a score.
//!
//! By itself it plays by a script and checks the outcome. With `--window` it is yours to play.
//! `game` has the rules and knows nothing of either.

mod bodies;
mod game;
mod script;
mod window;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [] => script::check(),
        [flag] if flag == "--window" => window::open(),
        _ => {
            eprintln!("usage: asteroids [--window]");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn the_script_plays_a_whole_game() {
    script::check();
}
