//! The tornado demo's program.

fn main() -> std::process::ExitCode {
    common::app::main::<tornado::TornadoDemo>()
}
