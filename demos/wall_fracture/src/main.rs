//! The wall fracture demo's program.

fn main() -> std::process::ExitCode {
    common::app::main::<wall_fracture::WallDemo>()
}
