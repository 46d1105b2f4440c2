//! The boids demo's program.

fn main() -> std::process::ExitCode {
    common::app::main::<boids::BoidsDemo>()
}
