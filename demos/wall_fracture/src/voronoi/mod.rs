//! The Voronoi cells of a set of sites, inside a box.
//!
//! Each cell starts as the whole box, and is clipped by the plane halfway to each other site,
//! nearest first. A site more than twice as far as the cell's furthest corner cannot cut it, so
//! the search ends after a few dozen. Cells do not depend on each other, and are cut in parallel.

mod measure;
mod polyhedron;
mod sites;

use glam::DVec3;
use rayon::prelude::*;

pub(crate) use measure::{Section, Solid, outer};
use polyhedron::Clipper;
pub(crate) use polyhedron::{Across, Polyhedron};
use sites::SiteTree;

/// Corners this close to a cutting plane lie on it, as a share of the box's diagonal.
const TOLERANCE: f64 = 1e-11;

/// Each site's cell. A repeated site, and one whose cell misses the box, has none.
pub(crate) fn cells(sites: &[DVec3], bounds: [DVec3; 2]) -> Vec<Option<Polyhedron>> {
    let tree = SiteTree::new(sites);
    let tolerance = TOLERANCE * bounds[0].distance(bounds[1]);
    let cell = |clipper: &mut Clipper, (index, &site): (usize, &DVec3)| {
        clipper.start(bounds);
        tree.visit_near(site, |other_index, other| {
            if other != site {
                let normal = (other - site).normalize();
                clipper.clip(normal, site.midpoint(other), Across::Site(other_index), tolerance);
            } else if (other_index as usize) < index {
                clipper.clear();
            }
            4.0 * clipper.reach_squared(site)
        });
        clipper.finish()
    };
    sites.par_iter().enumerate().map_init(Clipper::default, cell).collect()
}
