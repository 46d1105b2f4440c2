//! The preconditioner: the same structure made of ever larger rigid lumps.
//!
//! A plain iteration moves a load one chunk further, so a tall wall would take thousands. Lumps carry
//! it across in a few. The springs between two lumps add up to exactly one spring, so each level is a
//! network like the first.

use foldhash::HashMap;
use glam::DVec3;

use super::network::Network;
use super::spring::{Spatial, Spring};

/// A lump is a node and up to this many of its most stiffly joined neighbours.
const NEIGHBOURS_IN_LUMP: usize = 5;
/// Below 1, so that neighbours that give way together do not overshoot.
const DAMPING: f64 = 0.8;
/// A lump cannot bend, so it gives way too little. Its movement is made this much larger.
const OVERCORRECTION: f64 = 1.8;
/// Held nodes all belong to this lump.
const GROUND: u32 = 0;

pub(super) struct Coarse {
    /// By node of the finer level: its lump, and the way from the lump's centre to its own.
    members: Vec<(u32, DVec3)>,
    network: Network,
    loads: Vec<Spatial>,
    movements: Vec<Spatial>,
    scratch: Vec<Spatial>,
}

impl Coarse {
    /// None if the nodes cannot be made much fewer.
    pub(super) fn of(fine: &Network) -> Option<Box<Self>> {
        let (lump_of, centres) = lumps(fine);
        if 3 * (centres.len() - 1) >= 2 * lump_of.iter().filter(|&&lump| lump != GROUND).count() {
            return None;
        }
        let (mut springs, mut places) = (Vec::new(), HashMap::default());
        for beam in (0..fine.beams.len()).filter(|&beam| !fine.is_cut(beam)) {
            let [a, b] = fine.beams[beam].ends.map(|end| lump_of[end as usize]);
            if a != b {
                let place = *places.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                    springs.push(([a as usize, b as usize], Spring::SLACK));
                    springs.len() - 1
                });
                springs[place].1 = springs[place].1.beside(fine.spring(beam));
            }
        }
        let members = lump_of
            .iter()
            .zip(&fine.centres)
            .map(|(&lump, &centre)| (lump, centre - centres[lump as usize]))
            .collect();
        let (held, none) = (
            (0..centres.len()).map(|lump| lump == GROUND as usize).collect(),
            vec![Spatial::default(); centres.len()],
        );
        let mut network = Network::new(centres, held, springs.into_iter());
        network.prepare();
        Some(Box::new(Self {
            members,
            network,
            loads: none.clone(),
            movements: none.clone(),
            scratch: none,
        }))
    }

    /// Adds to `movements` how the lumps give way to `loads`. Both are the finer level's.
    fn correct(&mut self, loads: &[Spatial], movements: &mut [Spatial], held: &[bool]) {
        self.loads.fill(Spatial::default());
        for ((&(lump, arm), load), _) in
            self.members.iter().zip(loads).zip(held).filter(|(_, held)| !**held)
        {
            self.loads[lump as usize] +=
                Spatial { linear: load.linear, angular: load.angular + arm.cross(load.linear) };
        }
        self.network.estimate(&self.loads, &mut self.movements, &mut self.scratch);
        for ((&(lump, arm), movement), _) in
            self.members.iter().zip(movements).zip(held).filter(|(_, held)| !**held)
        {
            let Spatial { linear, angular } = self.movements[lump as usize] * OVERCORRECTION;
            *movement += Spatial { linear: linear + angular.cross(arm), angular };
        }
    }
}

/// Each node's lump, and a point in each lump.
fn lumps(fine: &Network) -> (Vec<u32>, Vec<DVec3>) {
    let (mut lump_of, mut centres) = (vec![GROUND; fine.centres.len()], vec![DVec3::ZERO]);
    let mut near = Vec::new();
    for node in 0..lump_of.len() {
        if fine.held[node] || lump_of[node] != GROUND {
            continue;
        }
        near.clear();
        near.extend(
            fine.links(node)
                .filter(|&(_, other)| !fine.held[other])
                .map(|(beam, other)| (fine.beams[beam].linear, other)),
        );
        near.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        // A lump held together by a weak spring would be far stiffer than the truth.
        let firm = near.iter().take_while(|link| link.0 > 0.25 * near[0].0).map(|link| link.1);
        if !near.is_empty() && firm.clone().all(|other| lump_of[other] != GROUND) {
            lump_of[node] = lump_of[near[0].1];
        } else if fine.links(node).next().is_some() {
            lump_of[node] = centres.len() as u32;
            centres.push(fine.centres[node]);
            let mut room = NEIGHBOURS_IN_LUMP;
            for other in firm {
                if room > 0 && lump_of[other] == GROUND {
                    (lump_of[other], room) = (lump_of[node], room - 1);
                }
            }
        }
    }
    (lump_of, centres)
}

impl Network {
    /// A rough answer: each node gives way, then the lumps to what is left, then each node again.
    fn estimate(&mut self, loads: &[Spatial], movements: &mut [Spatial], left: &mut [Spatial]) {
        for (node, (movement, &load)) in movements.iter_mut().zip(loads).enumerate() {
            *movement = self.give(node, load) * DAMPING;
        }
        if self.coarse.is_some() {
            left.copy_from_slice(loads);
            self.relieve(movements, left);
        }
        let Some(coarse) = &mut self.coarse else { return };
        coarse.correct(left, movements, &self.held);
        left.copy_from_slice(loads);
        self.relieve(movements, left);
        for (node, (movement, &load)) in movements.iter_mut().zip(&*left).enumerate() {
            *movement += self.give(node, load) * DAMPING;
        }
    }

    /// The same for the finest level, where nodes and lumps give way at once. That takes more
    /// iterations, but each has one pass over the beams in place of three.
    pub(super) fn estimate_quickly(&mut self, loads: &[Spatial], movements: &mut [Spatial]) {
        for (node, (movement, &load)) in movements.iter_mut().zip(loads).enumerate() {
            *movement = self.give(node, load);
        }
        if let Some(coarse) = &mut self.coarse {
            coarse.correct(loads, movements, &self.held);
        }
    }
}
