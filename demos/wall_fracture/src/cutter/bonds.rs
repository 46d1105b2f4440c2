//! Finds the faces that pieces share.

use std::ops::Range;

use common::app::Progress;
use glam::DVec3;
use rayon::prelude::*;

use super::polyhedron::{Across, area_vector};
use super::{Layout, Piece, Section, Solid};

const PIECES_PER_TASK: usize = 256;

/// All the area that two pieces share. It is flat, but may be concave or in several patches.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bond {
    /// Their indices, the lower first.
    pub pieces: [usize; 2],
    pub(crate) section: Section,
}

impl Bond {
    /// Always positive.
    pub fn area(&self) -> f64 {
        self.section.area
    }

    /// The centre of the area.
    pub fn centre(&self) -> DVec3 {
        self.section.centre
    }

    /// A unit vector from the first piece into the second.
    pub fn normal(&self) -> DVec3 {
        self.section.normal
    }
}

/// Each bond is measured on the piece with the lower index.
pub(super) fn between(
    pieces: &[Piece],
    solid: &Solid,
    layout: &Layout,
    progress: &Progress,
) -> Vec<Bond> {
    let mut firsts = vec![0_u32; layout.sites.len() + 1];
    pieces.iter().for_each(|piece| firsts[piece.site + 1] += 1);
    (1..firsts.len()).for_each(|site| firsts[site] += firsts[site - 1]);
    let finder = Finder { pieces, layout, firsts, tolerance: solid.tolerance() };

    let find_all = |(task, some): (usize, &[Piece])| {
        let mut bonds = Vec::with_capacity(8 * some.len());
        (0..some.len())
            .for_each(|index| finder.add_bonds(task * PIECES_PER_TASK + index, &mut bonds));
        progress.advance(some.len());
        bonds
    };
    let lists: Vec<Vec<Bond>> =
        pieces.par_chunks(PIECES_PER_TASK).enumerate().map(find_all).collect();

    // Joined on all threads, since touching this much new memory takes as long as filling it.
    let mut total = 0;
    let starts: Vec<usize> = lists
        .iter()
        .map(|list| {
            total += list.len();
            total - list.len()
        })
        .collect();
    let bond = |index: usize| {
        let list = starts.partition_point(|&start| start <= index) - 1;
        lists[list][index - starts[list]]
    };
    (0..total).into_par_iter().map(bond).collect()
}

struct Finder<'a> {
    pieces: &'a [Piece],
    layout: &'a Layout,
    /// By site, the index of its first piece.
    firsts: Vec<u32>,
    tolerance: f64,
}

impl Finder<'_> {
    fn add_bonds(&self, index: usize, bonds: &mut Vec<Bond>) {
        let (piece, first_bond) = (&self.pieces[index], bonds.len());
        let mut faces = piece.shape.faces();
        for run in piece.shape.faces.chunk_by(|a, b| a.0 == b.0) {
            let shared = faces.clone().take(run.len());
            faces.by_ref().take(run.len()).for_each(drop);
            let Across::Site(site) = run[0].0 else { continue };
            if (site as usize) < piece.site {
                continue;
            }
            let (normal, _) = self.layout.bisector(piece.site, site as usize);
            let triangles = shared.flat_map(|(_, face)| piece.shape.triangles_of(face));
            let mut add = |other: usize, section: Option<Section>| {
                let section = section.filter(|section| section.width() > self.tolerance);
                bonds.extend(section.map(|section| Bond { pieces: [index, other], section }));
            };
            let others =
                self.firsts[site as usize] as usize..self.firsts[site as usize + 1] as usize;
            if others.len() == 1 {
                add(others.start, Section::of(triangles, normal));
                continue;
            }
            let mut sorted = self.sort_among(triangles, others, piece.site);
            sorted.sort_by_key(|&(other, _)| other);
            for same in sorted.chunk_by(|a, b| a.0 == b.0) {
                add(same[0].0, Section::of(same.iter().map(|&(_, triangle)| triangle), normal));
            }
        }
        bonds[first_bond..].sort_unstable_by_key(|bond| bond.pieces);
    }

    /// Finds which of the `others`, all of one cell, each triangle of a face of `site`'s lies against.
    fn sort_among(
        &self,
        triangles: impl Iterator<Item = [DVec3; 3]>,
        others: Range<usize>,
        site: usize,
    ) -> Vec<(usize, [DVec3; 3])> {
        let mut opposite = Vec::new();
        for other in others {
            let shape = &self.pieces[other].shape;
            let faces = shape.faces().filter(|(across, _)| *across == Across::Site(site as u32));
            opposite.extend(
                faces
                    .flat_map(|(_, face)| shape.triangles_of(face))
                    .map(|triangle| (other, triangle)),
            );
        }
        let against = |triangle: [DVec3; 3]| {
            let centre = triangle.iter().sum::<DVec3>() / 3.0;
            let depths =
                opposite.iter().map(|&(other, corners)| (other, depth_in(corners, centre)));
            let deepest = depths
                .filter(|(_, depth)| *depth > -self.tolerance)
                .max_by(|a, b| a.1.total_cmp(&b.1));
            deepest.map(|(other, _)| (other, triangle))
        };
        triangles.filter_map(against).collect()
    }
}

/// How far a point in a triangle's plane is inside its nearest edge. Negative outside.
fn depth_in([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let Some(normal) = area_vector([a, b, c]).try_normalize() else { return f64::MIN };
    let inside =
        |[from, to]: [DVec3; 2]| normal.cross(to - from).dot(point - from) / from.distance(to);
    [[a, b], [b, c], [c, a]].map(inside).into_iter().fold(f64::MAX, f64::min)
}
