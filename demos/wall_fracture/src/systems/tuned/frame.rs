//! One island as a load-bearing frame: what it must carry, and which of its joints fail.
//!
//! A steady load has time to reach the anchors. A blow does not: it is over in a millisecond or
//! so, and the inertia of the chunks round it takes it. That is why a ball punches a hole where the
//! same force, held, would push the wall over.

use glam::{DMat3, DVec3};

use super::solver::{Balance, Beam, Solve, Spatial, point_inertia};
use crate::components::{Chunk, Joint};
use crate::physics::GRAVITY;
use crate::scene::Material;
use crate::strength::utilisation;

/// The shares of a steady load, and of a blow, that may be left unbalanced.
const STEADY_TOLERANCE: f64 = 1e-3;
const BLOW_TOLERANCE: f64 = 2e-2;
/// A large island takes a few steps to find its new balance, so that no one step is long.
const ITERATIONS_PER_STEP: usize = 40;
const ITERATIONS_AT_START: usize = 5000;
/// Contact forces that change by less than this share of the island's weight are not solved again.
const NOTICEABLE_CHANGE: f64 = 0.02;
/// Joints do not all break at once: the first failures move the load. One wave takes the joints
/// that are overloaded by at least this share of the worst.
const WAVE: f64 = 0.7;
const MOST_WAVES: usize = 12;
/// Each iteration spreads a blow one chunk further. Beyond these, it is too faint to break anything.
const BLOW_ITERATIONS: usize = 16;

/// What touches an island in one step, by node and in the rest frame.
pub(super) struct Loads {
    pub(super) steady: Vec<Spatial>,
    /// Impulses, and how many seconds they take.
    pub(super) blow: Option<(Vec<Spatial>, f64)>,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// The force in each joint that holds, by joint number. Empty when none has changed.
    pub(super) forces: Vec<(usize, DVec3)>,
    pub(super) broken: Vec<usize>,
    /// If a blow broke joints, the share of it that the island bore before it gave way.
    pub(super) share_borne: Option<f64>,
}

pub(super) struct Frame {
    pub(super) nodes: Vec<Chunk>,
    /// The joints that hold, each with its beam.
    joints: Vec<Joint>,
    beams: Vec<Beam>,
    /// The latest steady solution.
    pub(super) movements: Vec<Spatial>,
    /// Whether it has yet to be held against the material's strength.
    unjudged: bool,
    /// The next one, as far as `settling` has got; or while the latest is unjudged, the one before.
    working: Vec<Spatial>,
    settling: Option<Solve>,
    /// The contact forces of the latest steady solve, finished or not.
    contacts: Option<Vec<Spatial>>,
}

impl Frame {
    /// `joints` come with the indices of their chunks in `nodes`.
    pub(super) fn new(
        nodes: Vec<Chunk>,
        joints: Vec<(Joint, [usize; 2])>,
        movements: Vec<Spatial>,
    ) -> Self {
        let (beams, joints) = joints
            .into_iter()
            .map(|(joint, ends)| (Beam::new(&joint, ends, &nodes), joint))
            .unzip();
        Self {
            nodes,
            joints,
            beams,
            working: movements.clone(),
            movements,
            settling: None,
            contacts: None,
            unjudged: false,
        }
    }

    pub(super) fn is_solved(&self) -> bool {
        self.contacts.is_some() && self.settling.is_none() && !self.unjudged
    }

    /// Finds the forces of the island at rest, in full, and leaves it to the first step to break
    /// whatever cannot bear them.
    pub(super) fn take_up_weight(&mut self) -> Outcome {
        self.settle(vec![Spatial::default(); self.nodes.len()], ITERATIONS_AT_START);
        Outcome { forces: self.forces(), ..Outcome::default() }
    }

    pub(super) fn bear(&mut self, loads: Loads, material: &Material) -> Outcome {
        let mut outcome = Outcome::default();
        if let Some((impulses, duration)) = &loads.blow {
            self.take_blow(impulses, *duration, material, &mut outcome);
        }
        // What a blow has broken may be in pieces, which have no steady state together.
        if outcome.broken.is_empty() {
            // Judging rewrites `working`, so no new solve may be under way in it.
            if !self.unjudged {
                self.settle(loads.steady, ITERATIONS_PER_STEP);
            }
            if std::mem::take(&mut self.unjudged) {
                self.judge(material, &mut outcome);
            }
        }
        outcome
    }

    /// A solution that overloads a joint is dropped once it has broken it. A chunk that hangs by a
    /// pinpoint turns so far in it that rounding spoils the rest, and blows are added to what stays.
    fn judge(&mut self, material: &Material, outcome: &mut Outcome) {
        if self.break_wave(None, material, &mut outcome.broken).is_some() {
            self.movements.clone_from(&self.working);
        } else {
            self.working.clone_from(&self.movements);
            outcome.forces = self.forces();
        }
    }

    fn forces(&self) -> Vec<(usize, DVec3)> {
        let force =
            |(joint, beam): (&Joint, &Beam)| (joint.number, beam.load(&self.movements).linear);
        self.joints.iter().zip(&self.beams).map(force).collect()
    }

    fn already_balances(&self, contacts: &[Spatial]) -> bool {
        let weight = GRAVITY * self.nodes.iter().map(|node| node.mass).sum::<f64>();
        self.contacts.as_ref().is_some_and(|solved| {
            let changes =
                solved.iter().zip(contacts).map(|(old, new)| old.linear.distance(new.linear));
            changes.sum::<f64>() <= NOTICEABLE_CHANGE * weight
        })
    }

    /// Works on the steady solution. What is left after `iterations` goes on in the next call.
    fn settle(&mut self, contacts: Vec<Spatial>, iterations: usize) {
        if self.settling.is_none() && self.already_balances(&contacts) {
            return;
        }
        let mut held = self.anchors();
        let anchored = held.contains(&true);
        // A free island's loads balance as a whole, so holding one of its chunks takes no force.
        held[0] |= !anchored;
        let balance =
            Balance { nodes: &self.nodes, beams: &self.beams, held: &held, suddenness: 0.0 };
        let solve = self.settling.get_or_insert_with(|| {
            let mut loads = self.contacts.insert(contacts).clone();
            if anchored {
                loads
                    .iter_mut()
                    .zip(&self.nodes)
                    .for_each(|(load, node)| load.linear.y -= node.mass * GRAVITY);
            } else {
                subtract_inertia(&self.nodes, &mut loads);
            }
            Solve::new(&balance, &loads, &mut self.working, STEADY_TOLERANCE)
        });
        if solve.advance(&balance, &mut self.working, iterations) {
            (self.settling, self.unjudged) = (None, true);
            std::mem::swap(&mut self.movements, &mut self.working);
        }
    }

    fn take_blow(
        &mut self,
        impulses: &[Spatial],
        duration: f64,
        material: &Material,
        outcome: &mut Outcome,
    ) {
        let forces: Vec<Spatial> =
            impulses.iter().map(|&impulse| impulse * duration.recip()).collect();
        let (held, suddenness) = (self.anchors(), duration.powi(-2));
        let mut recoil = vec![Spatial::default(); forces.len()];
        for _ in 0..MOST_WAVES {
            let balance =
                Balance { nodes: &self.nodes, beams: &self.beams, held: &held, suddenness };
            Solve::new(&balance, &forces, &mut recoil, BLOW_TOLERANCE).advance(
                &balance,
                &mut recoil,
                BLOW_ITERATIONS,
            );
            let Some(overload) = self.break_wave(Some(&recoil), material, &mut outcome.broken)
            else {
                break;
            };
            outcome.share_borne.get_or_insert(overload.recip());
        }
    }

    /// Breaks the worst joints, if any is overloaded. Returns the least overload that did it.
    fn break_wave(
        &mut self,
        recoil: Option<&[Spatial]>,
        material: &Material,
        broken: &mut Vec<usize>,
    ) -> Option<f64> {
        let strain = |(joint, beam): (&Joint, &Beam)| {
            let load =
                beam.load(&self.movements) + recoil.map_or(Spatial::default(), |by| beam.load(by));
            utilisation(&joint.section, load.linear, load.angular, material)
        };
        let strains: Vec<f64> = self.joints.iter().zip(&self.beams).map(strain).collect();
        let worst = strains.iter().copied().reduce(f64::max).filter(|&worst| worst > 1.0)?;
        let limit = (WAVE * worst).max(1.0);
        for index in (0..strains.len()).rev().filter(|&index| strains[index] > limit) {
            broken.push(self.joints.swap_remove(index).number);
            self.beams.swap_remove(index);
        }
        (self.settling, self.contacts) = (None, None);
        Some(limit)
    }

    fn anchors(&self) -> Vec<bool> {
        self.nodes.iter().map(|node| node.anchor).collect()
    }
}

/// Takes from each chunk's load what it needs to accelerate with a free island. Weight is left out
/// altogether, since it accelerates all chunks alike and stresses nothing.
fn subtract_inertia(nodes: &[Chunk], loads: &mut [Spatial]) {
    let mass: f64 = nodes.iter().map(|node| node.mass).sum();
    let centre = nodes.iter().map(|node| node.centre * node.mass).sum::<DVec3>() / mass;
    let (mut total, mut inertia) = (Spatial::default(), DMat3::ZERO);
    for (node, load) in nodes.iter().zip(&*loads) {
        total += Spatial::force_at(load.linear, node.centre - centre);
        total.angular += load.angular;
        inertia += node.inertia + point_inertia(node.centre - centre) * node.mass;
    }
    let (acceleration, spin_up) = (total.linear / mass, inertia.inverse_or_zero() * total.angular);
    for (node, load) in nodes.iter().zip(loads) {
        load.linear -= (acceleration + spin_up.cross(node.centre - centre)) * node.mass;
        load.angular -= node.inertia * spin_up;
    }
}
