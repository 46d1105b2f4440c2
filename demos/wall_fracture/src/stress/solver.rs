//! Preconditioned conjugate gradients, which can pause between steps without losing their stride.

use super::network::Network;
use super::spring::Spatial;

/// A first guess that leaves this many times the loads' size unbalanced is worse than none.
const HOPELESS: f64 = 1e12;

/// A solve in progress.
pub(crate) struct Solve {
    residual: Vec<Spatial>,
    direction: Vec<Spatial>,
    /// The preconditioned residual, and then what the direction does to the residual.
    work: Vec<Spatial>,
    previous_gain: f64,
    goal: f64,
}

impl Solve {
    /// Starts from the guess in `movements`. The solve is done when the loads left unbalanced are
    /// less than the share `tolerance` of `loads`.
    pub(crate) fn new(
        network: &mut Network,
        loads: &[Spatial],
        movements: &mut [Spatial],
        tolerance: f64,
    ) -> Self {
        network.prepare();
        let (size, mut residual) = (energy(network, loads), loads.to_vec());
        network.relieve(movements, &mut residual);
        if size == 0.0 || !(..HOPELESS * size).contains(&energy(network, &residual)) {
            movements.fill(Spatial::default());
            residual.copy_from_slice(loads);
        }
        let none = vec![Spatial::default(); loads.len()];
        Self {
            residual,
            direction: none.clone(),
            work: none,
            previous_gain: f64::INFINITY,
            goal: size * tolerance * tolerance,
        }
    }

    pub(super) fn is_balanced(&self, network: &Network) -> bool {
        energy(network, &self.residual) <= self.goal
    }

    /// Improves `movements` for at most `iterations`, and says whether the solve is done. No beam may
    /// have been cut since it began.
    pub(crate) fn advance(
        &mut self,
        network: &mut Network,
        movements: &mut [Spatial],
        iterations: usize,
    ) -> bool {
        for _ in 0..iterations {
            if self.is_balanced(network) {
                return true;
            }
            let Self { residual, direction, work, previous_gain, .. } = self;
            network.estimate_quickly(residual, work);
            let gain = dot(residual, work);
            let keep = gain / std::mem::replace(previous_gain, gain);
            for (direction, estimate) in direction.iter_mut().zip(&mut *work) {
                *direction = std::mem::take(estimate) + *direction * keep;
            }
            network.relieve(direction, work);
            let stride = -gain / dot(direction, work);
            // Rounding has left nothing to gain.
            if !stride.is_normal() {
                return true;
            }
            for ((movement, left), (&direction, &change)) in
                movements.iter_mut().zip(residual).zip(direction.iter().zip(&*work))
            {
                *movement += direction * stride;
                *left += change * stride;
            }
        }
        self.is_balanced(network)
    }
}

fn dot(these: &[Spatial], those: &[Spatial]) -> f64 {
    these.iter().zip(those).map(|(this, &that)| this.dot(that)).sum()
}

/// The size of a set of loads, in a measure that weighs forces and moments fairly.
fn energy(network: &Network, loads: &[Spatial]) -> f64 {
    loads.iter().enumerate().map(|(node, &load)| network.give(node, load).dot(load)).sum()
}
