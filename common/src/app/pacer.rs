//! Decides how many fixed steps a frame runs.
//!
//! Catching up on every missed step makes a slow frame cause a slower one. So stepping stops when
//! it has used up a frame's budget, and the time still owed is forgiven: the simulation runs in
//! slow motion and the window stays responsive.

#![cfg_attr(not(feature = "window"), allow(dead_code))]

/// No further step starts once a frame's steps have taken this long, in seconds.
const STEP_BUDGET: f64 = 1.0 / 40.0;
/// The most time that one frame can owe, in seconds. It bounds the jump after a stall.
const LONGEST_FRAME: f64 = 0.25;

pub(crate) struct Pacer {
    dt: f64,
    /// Real time that has passed but is not simulated yet.
    owed: f64,
}

impl Pacer {
    pub(crate) fn new(steps_per_second: u32) -> Self {
        Self { dt: 1.0 / f64::from(steps_per_second), owed: 0.0 }
    }

    pub(crate) fn begin_frame(&mut self, elapsed: f64) {
        self.owed += elapsed.min(LONGEST_FRAME);
    }

    /// Whether to run another step, when this frame's steps have taken `spent` seconds so far.
    pub(crate) fn take_step(&mut self, spent: f64) -> bool {
        if self.owed < self.dt {
            return false;
        }
        let affordable = spent < STEP_BUDGET;
        self.owed = if affordable { self.owed - self.dt } else { self.dt };
        affordable
    }

    /// How far through the last step to draw.
    pub(crate) fn blend(&self) -> f32 {
        (self.owed / self.dt).min(1.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps of each of 100 frames, on a machine with these costs in seconds.
    fn play(step_cost: f64, draw_cost: f64) -> Vec<u32> {
        let mut pacer = Pacer::new(50);
        let mut elapsed = draw_cost;
        let frame = |_| {
            pacer.begin_frame(elapsed);
            let mut steps = 0;
            while pacer.take_step(f64::from(steps) * step_cost) {
                steps += 1;
            }
            assert!((0.0..=1.0).contains(&pacer.blend()));
            elapsed = f64::from(steps) * step_cost + draw_cost;
            steps
        };
        (0..100).map(frame).collect()
    }

    #[test]
    fn a_fast_machine_keeps_real_time_at_any_frame_rate() {
        assert_eq!(play(0.0, 1.0 / 144.0).iter().sum::<u32>(), 34);
        assert_eq!(play(0.0, 0.1001).iter().sum::<u32>(), 500);
    }

    #[test]
    fn steps_slower_than_real_time_do_not_pile_up() {
        assert!(play(0.1, 0.02).iter().all(|&steps| steps == 1));
        assert!(play(0.021, 0.02).iter().all(|&steps| steps <= 2));
    }

    #[test]
    fn drawing_lies_between_steps() {
        let mut pacer = Pacer::new(50);
        pacer.begin_frame(0.025);
        assert!(pacer.take_step(0.0) && !pacer.take_step(0.0));
        assert!((pacer.blend() - 0.25).abs() < 1e-6);
    }
}
