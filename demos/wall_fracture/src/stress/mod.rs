//! Finds the force and moment in every bond of a structure. It needs no window and no simulation.
//!
//! ```
//! use common::glam::DVec3;
//! use wall_fracture::cutter::{Solid, cut};
//! use wall_fracture::stress::Structure;
//!
//! // Three cubes, one on another, and the lowest held.
//! let column = Solid::cuboid(DVec3::ZERO, DVec3::new(1.0, 3.0, 1.0))?;
//! let cubes = cut(&column, &[0.5, 1.5, 2.5].map(|y| DVec3::Y * y).to_vec().into());
//! let mut structure = Structure::new(&cubes, |piece| piece == 0);
//! assert!(structure.solve(|_| DVec3::NEG_Y * 100.0, 1e-9));
//! assert!(structure.force(0).abs_diff_eq(DVec3::Y * 200.0, 1e-6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Many sets of forces would balance the loads. A real solid takes the one with the least elastic
//! energy. So each bond is a spring, each piece may shift and turn by a tiny amount, and conjugate
//! gradients find the movements at which every piece is in balance. The movements only serve to give
//! forces: nothing on screen bends.

mod multigrid;
mod network;
mod solver;
mod spring;

use glam::DVec3;

use crate::cutter::Fracture;
pub(crate) use network::Network;
pub(crate) use solver::Solve;
pub(crate) use spring::{Spatial, Spring, point_inertia};

/// Far more than any structure that can stand has needed.
pub(crate) const MOST_ITERATIONS: usize = 2000;

/// The pieces of one material, their bonds, and the forces that were last found in them.
pub struct Structure {
    network: Network,
    movements: Vec<Spatial>,
}

impl Structure {
    /// `is_held` says, for a piece's index, whether it is fixed to the world.
    pub fn new(fracture: &Fracture, is_held: impl Fn(usize) -> bool) -> Self {
        let centres: Vec<DVec3> = fracture.pieces.iter().map(|piece| piece.centre).collect();
        let springs = fracture.bonds.iter().map(|bond| {
            (
                bond.pieces,
                Spring::of_joint(&bond.section, bond.pieces.map(|piece| centres[piece]), 1.0),
            )
        });
        let network =
            Network::new(centres.clone(), (0..centres.len()).map(is_held).collect(), springs);
        Self { network, movements: vec![Spatial::default(); centres.len()] }
    }

    /// Takes a bond away. The next solve starts from the last one's answer.
    ///
    /// # Panics
    ///
    /// If there is no such bond.
    pub fn break_bond(&mut self, bond: usize) {
        self.network.cut(bond);
    }

    /// Balances a force at each piece's centre of mass, until less than the share `tolerance` of them
    /// is left over. False if it cannot, as when a loaded piece has no path to one that is held.
    #[must_use]
    pub fn solve(&mut self, force_on: impl Fn(usize) -> DVec3, tolerance: f64) -> bool {
        let load = |piece: usize| Spatial { linear: force_on(piece), angular: DVec3::ZERO };
        let loads: Vec<Spatial> = (0..self.movements.len()).map(load).collect();
        let mut solve = Solve::new(&mut self.network, &loads, &mut self.movements, tolerance);
        solve.advance(&mut self.network, &mut self.movements, MOST_ITERATIONS);
        solve.is_balanced(&self.network) && self.network.holds_all(&loads)
    }

    /// What a bond's first piece exerts on its second.
    ///
    /// # Panics
    ///
    /// If there is no such bond.
    pub fn force(&self, bond: usize) -> DVec3 {
        self.network.load(bond, &self.movements).linear
    }

    /// The moment that goes with that force, about the bond's centre.
    ///
    /// # Panics
    ///
    /// If there is no such bond.
    pub fn moment(&self, bond: usize) -> DVec3 {
        self.network.load(bond, &self.movements).angular
    }
}
