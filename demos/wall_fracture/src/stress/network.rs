//! Rigid nodes joined by springs: the linear system of a structure, at one level of detail.

use glam::DVec3;

use super::multigrid::Coarse;
use super::spring::{Spatial, Spring, Symmetric};

/// A spring between two nodes. A cut one has no stiffness.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub(super) ends: [u32; 2],
    /// From each node's centre to the spring's.
    arms: [DVec3; 2],
    pub(super) linear: f64,
    angular: Symmetric,
}

impl Beam {
    /// What the first node exerts on the second, about the spring's centre.
    #[inline(always)]
    fn load(&self, movements: &[Spatial]) -> Spatial {
        let [a, b] = self.ends.map(|end| movements[end as usize]);
        let gap =
            (a.linear + a.angular.cross(self.arms[0])) - (b.linear + b.angular.cross(self.arms[1]));
        Spatial { linear: gap * self.linear, angular: self.angular.times(a.angular - b.angular) }
    }
}

/// How a node gives way when all its neighbours are held: the inverse of its springs side by side.
/// It is zero for a held node, which is all that it takes to keep it still.
#[derive(Clone, Copy, Default)]
struct Yield {
    arm: DVec3,
    linear: f64,
    angular: Symmetric,
}

pub(crate) struct Network {
    pub(super) centres: Vec<DVec3>,
    pub(super) held: Vec<bool>,
    pub(super) beams: Vec<Beam>,
    /// Each node's beams, end to end, and where each node's start.
    attached: Vec<u32>,
    starts: Vec<u32>,
    yields: Vec<Yield>,
    /// Nodes that have lost a beam since their yields were found.
    outdated: Vec<u32>,
    pub(super) coarse: Option<Box<Coarse>>,
    /// Beams cut since the coarse levels were made; `None` until they are first needed.
    cuts: Option<usize>,
}

impl Network {
    pub(crate) fn new(
        centres: Vec<DVec3>,
        held: Vec<bool>,
        springs: impl Iterator<Item = ([usize; 2], Spring)>,
    ) -> Self {
        let beam = |(ends, spring): ([usize; 2], Spring)| Beam {
            ends: ends.map(|end| end as u32),
            arms: ends.map(|end| spring.centre - centres[end]),
            linear: spring.linear,
            angular: spring.angular.into(),
        };
        let beams: Vec<Beam> = springs.map(beam).collect();
        let (mut starts, mut attached) = (vec![0; centres.len() + 1], vec![0; 2 * beams.len()]);
        beams.iter().flat_map(|beam| beam.ends).for_each(|end| starts[end as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        for (index, end) in beams
            .iter()
            .enumerate()
            .rev()
            .flat_map(|(index, beam)| beam.ends.map(|end| (index, end as usize)))
        {
            starts[end] -= 1;
            attached[starts[end] as usize] = index as u32;
        }
        let (yields, outdated) =
            (vec![Yield::default(); centres.len()], (0..centres.len() as u32).collect());
        Self { centres, held, beams, attached, starts, yields, outdated, coarse: None, cuts: None }
    }

    /// A node's beams that are not cut, each with the node at its other end.
    #[inline]
    pub(crate) fn links(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        let beams =
            self.attached[self.starts[node] as usize..self.starts[node + 1] as usize].iter();
        let link = move |&beam: &u32| {
            (
                beam as usize,
                (self.beams[beam as usize].ends[0] ^ self.beams[beam as usize].ends[1]) as usize
                    ^ node,
            )
        };
        beams.filter(|&&beam| !self.is_cut(beam as usize)).map(link)
    }

    #[inline]
    pub(crate) fn spring(&self, beam: usize) -> Spring {
        let Beam { ends, arms, linear, angular } = &self.beams[beam];
        Spring {
            centre: self.centres[ends[0] as usize] + arms[0],
            linear: *linear,
            angular: angular.in_full(),
        }
    }

    pub(crate) fn ends(&self, beam: usize) -> [usize; 2] {
        self.beams[beam].ends.map(|end| end as usize)
    }

    #[inline]
    pub(crate) fn is_cut(&self, beam: usize) -> bool {
        self.beams[beam].linear == 0.0
    }

    pub(crate) fn is_held(&self, node: usize) -> bool {
        self.held[node]
    }

    /// What a beam's first node exerts on its second, about the spring's centre.
    #[inline]
    pub(crate) fn load(&self, beam: usize, movements: &[Spatial]) -> Spatial {
        self.beams[beam].load(movements)
    }

    pub(crate) fn cut(&mut self, beam: usize) {
        if !self.is_cut(beam) {
            let beam = &mut self.beams[beam];
            (beam.linear, beam.angular) = Default::default();
            self.outdated.extend(beam.ends);
            self.cuts = self.cuts.map(|cuts| cuts + 1);
        }
    }

    /// Takes a node out of the system, with its beams.
    pub(crate) fn remove(&mut self, node: usize) {
        self.held[node] = true;
        self.outdated.push(node as u32);
        self.links(node).collect::<Vec<_>>().into_iter().for_each(|(beam, _)| self.cut(beam));
    }

    /// Brings the preconditioner up to date. Its coarse levels only guide the search, so they may lag.
    pub(super) fn prepare(&mut self) {
        /// They are made again when one beam in this many has been cut.
        const BEAMS_PER_CUT: usize = 30;
        self.outdated.sort_unstable();
        self.outdated.dedup();
        for node in std::mem::take(&mut self.outdated).into_iter().map(|node| node as usize) {
            self.yields[node] = self.yield_of(node);
        }
        if self.cuts.is_none_or(|cuts| cuts * BEAMS_PER_CUT > self.beams.len()) {
            (self.coarse, self.cuts) = (Coarse::of(self), Some(0));
        }
    }

    fn yield_of(&self, node: usize) -> Yield {
        if self.held[node] {
            return Yield::default();
        }
        let all =
            self.links(node).map(|(beam, _)| self.spring(beam)).fold(Spring::SLACK, Spring::beside);
        // Scaled first, since the determinant of a sliver's would be too small for an `f64`'s inverse.
        let size = all.angular.diagonal().element_sum();
        if size <= 0.0 {
            return Yield::default();
        }
        let angular = (all.angular / size).inverse_or_zero() / size;
        Yield {
            arm: all.centre - self.centres[node],
            linear: all.linear.recip(),
            angular: angular.into(),
        }
    }

    /// False if a node with a load has no beam and is not held.
    pub(super) fn holds_all(&self, loads: &[Spatial]) -> bool {
        (0..loads.len()).all(|node| {
            self.held[node] || self.yields[node].linear > 0.0 || loads[node] == Spatial::default()
        })
    }

    /// How far `load` would move a node whose neighbours were all held.
    #[inline(always)]
    pub(super) fn give(&self, node: usize, load: Spatial) -> Spatial {
        let Yield { arm, linear, angular } = &self.yields[node];
        let turn = angular.times(load.angular - arm.cross(load.linear));
        Spatial { linear: load.linear * *linear - turn.cross(*arm), angular: turn }
    }

    /// Takes from `loads` what the springs bear at these `movements`.
    pub(super) fn relieve(&self, movements: &[Spatial], loads: &mut [Spatial]) {
        for beam in &self.beams {
            let Spatial { linear, angular } = beam.load(movements);
            let about =
                |end: usize| Spatial { linear, angular: angular + beam.arms[end].cross(linear) };
            let [first, second] = beam.ends.map(|end| end as usize);
            loads[first] = loads[first] - about(0);
            loads[second] += about(1);
        }
    }
}
