//! Turns the uneven times of frames into steps of one length.

use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// A resource that says how many fixed steps each frame runs.
/// [`Schedule::run_frame`](crate::Schedule::run_frame) drives it, or call [`advance`](Self::advance)
/// from a loop of your own.
///
/// It counts in whole numbers, so it never drifts.
///
/// ```
/// use std::time::Duration;
/// use hecs_scheduler::FixedClock;
///
/// let mut clock = FixedClock::new(50).with_max_steps(4);
/// assert_eq!(clock.advance(Duration::from_millis(45)), 2);
/// assert_eq!(clock.blend(), 0.25);
/// assert_eq!(clock.advance(Duration::from_secs(10)), 4);
/// ```
#[derive(Clone, Debug)]
pub struct FixedClock {
    steps_per_second: u32,
    max_steps: u32,
    /// The time since the last step, in billionths of a step.
    remainder: u32,
}

impl FixedClock {
    /// A clock whose frames catch up on at most a quarter of a second.
    ///
    /// # Panics
    ///
    /// If `steps_per_second` is 0.
    pub fn new(steps_per_second: u32) -> Self {
        assert!(steps_per_second > 0, "a clock needs at least one step a second");
        Self { steps_per_second, max_steps: steps_per_second.div_ceil(4), remainder: 0 }
    }

    /// Sets the most steps in one frame. Time beyond that is dropped, so a slow machine plays in
    /// slow motion, where catching up would make each frame slower than the last.
    #[must_use]
    pub fn with_max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// Lets a frame's time pass, and gives the number of steps to run for it.
    pub fn advance(&mut self, frame_time: Duration) -> u32 {
        let passed = frame_time.as_nanos() * u128::from(self.steps_per_second);
        let owed = passed + u128::from(self.remainder);
        self.remainder = (owed % NANOS_PER_SECOND) as u32;
        (owed / NANOS_PER_SECOND).min(self.max_steps.into()) as u32
    }

    /// The length of a step, in seconds.
    pub fn dt(&self) -> f32 {
        1.0 / self.steps_per_second as f32
    }

    /// Where to draw, between the state before the last step (0) and after it (1).
    pub fn blend(&self) -> f32 {
        (f64::from(self.remainder) / NANOS_PER_SECOND as f64) as f32
    }
}
