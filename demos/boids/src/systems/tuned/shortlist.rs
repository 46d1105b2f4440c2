//! For each region of space, the few landmarks that can be the nearest to a point in it.
//!
//! Regions form a grid that is fine among the landmarks and stretches to infinity outside them.
//! It is filled from the top down, each eighth of a box sifting the list of the whole, as in the
//! filtering algorithm for k-means (Kanungo and others, 2002).

use std::ops::Range;

use common::ecs::{Res, ResMut};
use glam::{IVec3, Vec3A, Vec4};

use crate::landmarks::{Goal, Landmarks};
use crate::scene::{Neighbourhood, Scene};

/// Regions along each axis.
const SIDE: i32 = 16;
/// A list this short is not worth sifting.
const SHORT: usize = 2;
/// With no more landmarks than this, trying them all is quicker than finding the region.
const FEW: usize = 4;
/// Stands for infinity, with room to multiply.
const FAR: f32 = 1e15;
/// Rounding may put a point this far outside its region, in regions.
const SLACK: f32 = 0.01;

#[derive(Default)]
pub(crate) struct Shortlists {
    targets: Shortlist,
    obstacles: Shortlist,
    /// No fish heeds an obstacle further than this.
    reach: f32,
}

#[derive(Default)]
struct Shortlist {
    all: Vec<Vec4>,
    centre: Vec3A,
    /// Half the size of the box round the landmarks.
    scale: Vec3A,
    /// By region, its part of `lists`. Empty if the landmarks are few.
    regions: Vec<Range<u32>>,
    lists: Vec<Vec4>,
}

/// Adds to a list, in order, the spheres that may count for a box with these corners.
trait Sieve: Fn(&[Vec4], [Vec3A; 2], &mut Vec<Vec4>) {}
impl<F: Fn(&[Vec4], [Vec3A; 2], &mut Vec<Vec4>)> Sieve for F {}

pub(crate) fn shortlist_landmarks(
    scene: Res<Scene>,
    landmarks: Res<Landmarks>,
    mut lists: ResMut<Shortlists>,
) {
    let reaches = scene.schools.iter().map(|school| match school.neighbourhood {
        Neighbourhood::Cell => school.aversion,
        Neighbourhood::Radius(radius) => school.aversion + radius,
    });
    let (Shortlists { targets, obstacles, reach: old_reach }, landmarks) =
        (&mut *lists, &*landmarks);
    let reach = reaches.fold(0.0, f32::max);
    let has_new_reach = std::mem::replace(old_reach, reach) != reach;
    let sift_targets = || {
        if targets.all != landmarks.targets {
            targets.fill(&landmarks.targets, &sift_targets);
        }
    };
    let sift_obstacles = || {
        if has_new_reach || obstacles.all != landmarks.obstacles {
            obstacles.fill(&landmarks.obstacles, &|all, corners, kept| {
                sift_obstacles(all, corners, reach, kept)
            });
        }
    };
    if landmarks.targets.len().min(landmarks.obstacles.len()) > FEW {
        rayon::join(sift_targets, sift_obstacles);
    } else {
        let (mut first, mut second) = (sift_targets, sift_obstacles);
        first();
        second();
    }
}

/// Drops each target that is further than the box's own nearest, even from the corner most in its favour.
fn sift_targets(targets: &[Vec4], [low, high]: [Vec3A; 2], kept: &mut Vec<Vec4>) {
    // The finite end of an outermost box stands for its middle.
    let middle = Vec3A::select(low.cmple(Vec3A::splat(-FAR)), high, low).midpoint(Vec3A::select(
        high.cmpge(Vec3A::splat(FAR)),
        low,
        high,
    ));
    let places = targets.iter().map(|&target| Vec3A::from_vec4(target));
    let measured = places.map(|place| (place.distance_squared(middle), place));
    let Some((_, best)) = measured.reduce(|best, next| if next.0 < best.0 { next } else { best })
    else {
        return;
    };
    kept.extend(targets.iter().filter(|&&target| {
        let place = Vec3A::from_vec4(target);
        let corner = Vec3A::select(place.cmpgt(best), high, low);
        (place - best).dot(corner - place.midpoint(best)) >= 0.0
    }));
}

/// Drops each obstacle that is out of reach, or further than another is from the box's far corner.
fn sift_obstacles(obstacles: &[Vec4], [low, high]: [Vec3A; 2], reach: f32, kept: &mut Vec<Vec4>) {
    let distances = |obstacle: Vec4| {
        let (to_low, to_high) =
            (low - Vec3A::from_vec4(obstacle), Vec3A::from_vec4(obstacle) - high);
        [to_low.max(to_high).max(Vec3A::ZERO), to_low.min(to_high)]
            .map(|gap| gap.length() - obstacle.w)
    };
    let limit = obstacles.iter().map(|&obstacle| distances(obstacle)[1]).fold(reach, f32::min);
    kept.extend(obstacles.iter().filter(|&&obstacle| distances(obstacle)[0] <= limit));
}

impl Shortlists {
    /// As [`Goal::choose`] among all the landmarks.
    #[inline(always)]
    pub(super) fn goal(&self, places: (Vec3A, Vec3A), aversion: f32) -> Goal {
        Goal::choose(self.targets.near(places.0), self.obstacles.near(places.0), places, aversion)
    }
}

impl Shortlist {
    #[inline(always)]
    fn near(&self, point: Vec3A) -> &[Vec4] {
        if self.regions.is_empty() {
            return &self.all;
        }
        let offset = point - self.centre;
        let squeezed = offset / (self.scale + offset.abs());
        let region = ((squeezed + 1.0) * (SIDE / 2) as f32).as_ivec3().min(IVec3::splat(SIDE - 1));
        let list = &self.regions[index(region)];
        &self.lists[list.start as usize..list.end as usize]
    }

    /// Where a place in the grid, from 0 to `SIDE`, is in the scene.
    fn stretch(&self, place: Vec3A) -> Vec3A {
        let squeezed = place / (SIDE / 2) as f32 - 1.0;
        let room = Vec3A::ONE - squeezed.abs();
        Vec3A::select(
            room.cmpgt(Vec3A::ZERO),
            self.centre + self.scale * squeezed / room,
            squeezed.signum() * FAR,
        )
    }

    fn fill(&mut self, spheres: &[Vec4], sieve: &impl Sieve) {
        spheres.clone_into(&mut self.all);
        self.regions.clear();
        self.lists.clear();
        if spheres.len() <= FEW {
            return;
        }
        let places = || spheres.iter().map(|&sphere| Vec3A::from_vec4(sphere));
        let (low, high) =
            (places().fold(Vec3A::MAX, Vec3A::min), places().fold(Vec3A::MIN, Vec3A::max));
        self.centre = low.midpoint(high);
        // Regions are kept much wider than a float's rounding out there.
        self.scale = ((high - low) / 2.0).max(self.centre.abs() / 1000.0 + 1.0);
        self.regions.resize(SIDE.pow(3) as usize, 0..0);
        let mut scratch = vec![Vec::new(); SIDE.ilog2() as usize];
        self.divide(spheres, IVec3::ZERO, SIDE, &mut scratch, sieve);
    }

    fn divide(
        &mut self,
        spheres: &[Vec4],
        first: IVec3,
        side: i32,
        scratch: &mut [Vec<Vec4>],
        sieve: &impl Sieve,
    ) {
        let each_of = |side: i32| {
            (0..side.pow(3)).map(move |n| IVec3::new(n % side, n / side % side, n / side / side))
        };
        let Some((kept, scratch)) = scratch.split_first_mut().filter(|_| spheres.len() > SHORT)
        else {
            let list = self.lists.len() as u32..(self.lists.len() + spheres.len()) as u32;
            self.lists.extend(spheres);
            return each_of(side)
                .for_each(|offset| self.regions[index(first + offset)] = list.clone());
        };
        let half = side / 2;
        for first in each_of(2).map(|eighth| first + eighth * half) {
            let corners = [first.as_vec3a() - SLACK, (first + half).as_vec3a() + SLACK];
            kept.clear();
            sieve(spheres, corners.map(|corner| self.stretch(corner)), kept);
            self.divide(kept, first, half, scratch, sieve);
        }
    }
}

#[inline(always)]
fn index(region: IVec3) -> usize {
    (region.x + SIDE * (region.y + SIDE * region.z)) as usize
}
