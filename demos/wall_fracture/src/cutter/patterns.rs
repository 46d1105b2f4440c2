//! Places the sites of each pattern in a solid.

use std::f64::consts::TAU;

use common::random::KeyedRng;
use common::scene::Invalid;
use glam::{DVec2, DVec3};
use rand::RngExt;
use rayon::prelude::*;

use super::polyhedron::area_vector;
use super::solid::{Rays, TriangleMesh};
use super::voronoi::SiteTree;
use super::{Layout, Solid};
use crate::scene::{MAX_SITES, Sites};

/// Rays through a mesh for each site, among which the sites are shared by length.
const RAYS_PER_SITE: usize = 4;
const FEWEST_RAYS: usize = 4096;
/// Lloyd's relaxation, which spaces sites evenly, is done on this many points for each.
const SAMPLES_PER_SITE: usize = 24;
const RELAXATIONS: usize = 10;
/// A clustered site that keeps missing the solid is placed anywhere in it.
const MOST_TRIES: usize = 200;
/// Stretched cells of staggered sites have flat beds. At this stretch they are flat to 0.2% of a brick.
const BRICK_STRETCH: f64 = 20.0;

impl Sites {
    /// Places the sites. The same solid and seed give the same sites.
    pub fn lay_out(&self, solid: &Solid, seed: u64) -> Result<Layout, Invalid> {
        self.check()?;
        let [low, high] = solid.bounds();
        let (middle, size) = (low.midpoint(high), high - low);
        let stretched = |sites, axis: usize, times: f64| Layout {
            sites,
            stretch: DVec3::AXES[axis] * (times - 1.0) + 1.0,
        };
        Ok(match *self {
            Self::Points(ref points) => points.clone().into(),
            Self::Uniform { count } => uniform(solid, count as usize, seed).into(),
            Self::Even { count } => even(solid, count as usize, seed).into(),
            Self::Cluster { count, centre, radius } => {
                let radius = radius.unwrap_or(0.15 * size.length());
                cluster(solid, count as usize, seed, centre.unwrap_or(middle), radius).into()
            }
            Self::Radial { count, centre } => {
                radial([low, high], count as usize, seed, centre.unwrap_or(middle)).into()
            }
            Self::Stretched { count, grain, ratio } => {
                let axis = grain.map_or(size.max_position(), |axis| axis as usize);
                stretched(uniform(solid, count as usize, seed), axis, ratio)
            }
            Self::Bricks { size: brick } => {
                let along = if size.z > size.x { 2 } else { 0 };
                stretched(
                    bricks([low, high], brick, along)?,
                    along,
                    BRICK_STRETCH * (brick.y.max(brick.z) / brick.x).recip().max(1.0),
                )
            }
        })
    }
}

fn uniform(solid: &Solid, count: usize, seed: u64) -> Vec<DVec3> {
    let [low, high] = solid.bounds();
    let in_box = |index: usize| {
        low + (high - low) * DVec3::from_array(KeyedRng::new(seed, "sites", index as u64).random())
    };
    match &solid.mesh {
        Some(mesh) => in_mesh(mesh, count, seed),
        None => (0..count).into_par_iter().map(in_box).collect(),
    }
}

/// The running totals of `weights`, and a way to pick an item by a share of the whole.
fn picker(weights: impl Iterator<Item = f64>) -> impl Fn(f64) -> usize + Sync {
    let mut total = 0.0;
    let totals: Vec<f64> = weights
        .map(|weight| {
            total += weight;
            total
        })
        .collect();
    move |share| totals.partition_point(|&so_far| so_far <= share * total).min(totals.len() - 1)
}

/// Random points of the box would nearly all miss a thin shell. So rays start on the faces that look
/// towards -z, and each gets sites in proportion to how far it runs inside.
fn in_mesh(mesh: &TriangleMesh, count: usize, seed: u64) -> Vec<DVec3> {
    let (rays, triangles) = (Rays::new(mesh), 0..mesh.triangles.len());
    let entrance =
        picker(triangles.map(|triangle| (-area_vector(mesh.corners(triangle)).z).max(0.0)));
    let cast = |index: usize| {
        let mut rng = KeyedRng::new(seed, "rays", index as u64);
        let ([a, b, c], shares) =
            (mesh.corners(entrance(rng.random())), DVec2::from_array(rng.random()));
        let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
        let start = a + (b - a) * shares.x + (c - a) * shares.y;
        let exits = rays.beyond(start).filter(|hit| hit.step > 0).map(|hit| hit.z - start.z);
        (start, exits.reduce(f64::min).unwrap_or(0.0))
    };
    let spans: Vec<(DVec3, f64)> =
        (0..FEWEST_RAYS.max(RAYS_PER_SITE * count)).into_par_iter().map(cast).collect();
    let span = picker(spans.iter().map(|span| span.1));
    let site = |index: usize| {
        let mut rng = KeyedRng::new(seed, "sites", index as u64);
        let (start, length) = spans[span((index as f64 + rng.random::<f64>()) / count as f64)];
        start + DVec3::Z * length * rng.random::<f64>()
    };
    (0..count).into_par_iter().map(site).collect()
}

/// Each site moves, again and again, to the middle of the samples that are nearest to it.
fn even(solid: &Solid, count: usize, seed: u64) -> Vec<DVec3> {
    let samples = uniform(solid, (SAMPLES_PER_SITE * count).min(4 * MAX_SITES), seed);
    let mut sites = samples[..count].to_vec();
    for _ in 0..RELAXATIONS {
        let tree = SiteTree::of_points(&sites);
        let owners: Vec<usize> = samples.par_iter().map(|&sample| tree.nearest(sample)).collect();
        let mut pulls = vec![(DVec3::ZERO, 0.0_f64); count];
        for (&sample, owner) in samples.iter().zip(owners) {
            pulls[owner] = (pulls[owner].0 + (sample - sites[owner]), pulls[owner].1 + 1.0);
        }
        sites
            .iter_mut()
            .zip(pulls)
            .for_each(|(site, (pull, samples))| *site += pull / samples.max(1.0));
    }
    sites
}

/// In a thick solid, half of the sites lie within `radius` of `centre`, and the rest thin out beyond.
fn cluster(solid: &Solid, count: usize, seed: u64, centre: DVec3, radius: f64) -> Vec<DVec3> {
    let ([low, high], rays) = (solid.bounds(), solid.mesh.as_ref().map(Rays::new));
    let is_inside = |&point: &DVec3| {
        point.clamp(low, high) == point && rays.as_ref().is_none_or(|rays| rays.is_inside(point))
    };
    let mut sites = uniform(solid, count, seed);
    sites.par_iter_mut().enumerate().for_each(|(index, site)| {
        let mut rng = KeyedRng::new(seed, "cluster", index as u64);
        let tries = (0..MOST_TRIES).map(|_| {
            let [share, turn, height]: [f64; 3] = rng.random();
            let (height, (sin, cos)) = (2.0 * height - 1.0, libm::sincos(TAU * turn));
            let direction = (DVec2::new(cos, sin) * (1.0 - height * height).sqrt()).extend(height);
            centre + direction * radius * (share / (1.0 - share)).sqrt()
        });
        *site = { tries }.find(is_inside).unwrap_or(*site);
    });
    sites
}

/// Rings on spokes, in the plane of the two longest sides. The rings widen faster than the spokes
/// part, which makes long shards.
fn radial([low, high]: [DVec3; 2], count: usize, seed: u64, centre: DVec3) -> Vec<DVec3> {
    const INNERMOST: f64 = 0.02;
    const SPOKES_PER_RING: f64 = 5.0;
    let thin = (high - low).min_position();
    let [right, up] = [1, 2].map(|turn| DVec3::AXES[(thin + turn) % 3]);
    let reach = ((centre - low).abs().max((high - centre).abs()) * (right + up)).length();
    let rings = (count as f64 / SPOKES_PER_RING).sqrt().ceil();
    let spokes = (count as f64 / rings).ceil();
    let site = |index: usize| {
        let (ring, spoke) = ((index as f64 / spokes).floor(), index as f64 % spokes);
        let wobble = |purpose: &str, item: f64| {
            KeyedRng::new(seed, purpose, item as u64).random_range(-1.0..1.0)
        };
        // A site far off its ring would cut into its neighbours' spokes.
        let out = (ring + 0.5 + 0.06 * wobble("ring", index as f64)) / rings;
        let (sin, cos) = libm::sincos(
            TAU * (spoke + 0.4 * wobble("spoke", spoke) + 0.12 * wobble("bend", index as f64))
                / spokes,
        );
        centre + (right * cos + up * sin) * reach * 0.75 * libm::pow(INNERMOST, 1.0 - out)
    };
    (0..count).map(site).collect()
}

/// Courses from the bottom up, each shifted half a brick `along` the wall from the one below.
fn bricks([low, high]: [DVec3; 2], brick: DVec3, along: usize) -> Result<Vec<DVec3>, Invalid> {
    let turned =
        |vector: DVec3| if along == 0 { vector } else { DVec3::new(vector.z, vector.y, vector.x) };
    // A last brick or course thinner than a quarter is left to its neighbour.
    let fitting = turned(high - low) / brick;
    let counts = (fitting - 0.25).ceil().max(DVec3::ONE);
    let total = (counts + DVec3::X).element_product();
    if total > MAX_SITES as f64 {
        return Err(Invalid::new(
            "size",
            format!("it takes {total:.0} bricks, and the limit is {MAX_SITES}"),
        ));
    }
    let mut sites = Vec::new();
    for (course, leaf) in
        (0..counts.y as u32).flat_map(|course| (0..counts.z as u32).map(move |leaf| (course, leaf)))
    {
        let shift = f64::from(course % 2) / 2.0;
        let row = (0..(fitting.x + shift - 0.25).ceil().max(1.0) as u32)
            .map(|place| f64::from(place) - shift);
        sites.extend(row.map(|place| {
            low + turned((DVec3::new(place, course.into(), leaf.into()) + 0.5) * brick)
        }));
    }
    Ok(sites)
}
