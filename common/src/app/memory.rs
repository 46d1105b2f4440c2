//! Refuses a scene that a web page has no memory for.
//!
//! There, an allocation that fails ends the whole program, and the running scene with it.

use simulation_basics::Invalid;

/// All that `scripts/build-web` lets a page have.
const PAGE_LIMIT: u64 = 2 << 30;
/// Free memory in smaller pieces than this is not counted on.
const BLOCK: u64 = 16 << 20;

/// Refuses the field at `path` if a web page cannot find `bytes` more. A start-up system calls it once
/// it knows how many things it will make. Anywhere but in a page, it refuses nothing.
pub fn check_room(path: &str, bytes: u64) -> Result<(), Invalid> {
    if cfg!(not(target_arch = "wasm32")) || bytes <= PAGE_LIMIT && can_reserve(bytes) {
        return Ok(());
    }
    let cause = format!(
        "the scene needs about {} MiB, which is more memory than this page has left; \
         make it smaller, or run the demo natively",
        bytes >> 20
    );
    Err(Invalid::new(path, cause))
}

/// Only the browser knows how far it will let the memory grow, so this asks for it and gives it back.
fn can_reserve(bytes: u64) -> bool {
    let mut blocks: Vec<Vec<u8>> = Vec::new();
    for _ in 0..bytes / BLOCK {
        let mut block = Vec::new();
        if block.try_reserve_exact(BLOCK as usize).is_err() {
            return false;
        }
        // The compiler would leave out an allocation that nothing reads.
        blocks.push(std::hint::black_box(block));
    }
    true
}
