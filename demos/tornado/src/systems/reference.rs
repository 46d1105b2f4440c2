//! The model, written plainly: wind on each point, then each bar in turn.

use common::app::Clock;
use common::ecs::{Grouped, Res, ResMut};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use crate::components::{Bar, Region, Vortex};
use crate::points::{PointGroup, Points, is_anchor};
use crate::scene::Scene;
use crate::systems::storms::Vortices;
use crate::wind::{GRAVITY, Gusts, swirl};

/// A cluster with fewer points than this is not split between threads.
const POINTS_PER_TASK: usize = 2048;

pub(crate) fn blow_points(
    scene: Res<Scene>,
    clock: Res<Clock>,
    vortices: Res<Vortices>,
    mut points: ResMut<Points>,
) {
    let gusts = Gusts::new(scene.seed, clock.step, scene.tornado.gust);
    points.groups.par_iter_mut().for_each(|PointGroup { now, before, numbers, .. }| {
        let cluster = (now, before, &*numbers).into_par_iter().with_min_len(POINTS_PER_TASK);
        cluster.for_each(|(now, before, &number)| {
            if !is_anchor(*now) {
                let position;
                (position, *before) =
                    blow(now.truncate(), *before, gusts.at(number), &vortices.0, &scene);
                *now = position.extend(now.w);
            }
        });
    });
}

/// One Verlet step. Returns the new position and the new previous position.
fn blow(now: Vec3, before: Vec3, gust: f32, vortices: &[Vortex], scene: &Scene) -> (Vec3, Vec3) {
    let (wind, bars) = (&scene.tornado, &scene.bars);
    let mut velocity = now - before - GRAVITY * Vec3::Y;
    for vortex in vortices {
        let (distance, inward) = vortex.towards_axis(now);
        if distance < wind.reach {
            let force = (1.0 - distance / wind.reach) * vortex.strength * wind.force * gust;
            let suction = wind.inward_force * (1.0 - now.y / wind.height).clamp(0.0, 1.0);
            velocity += force * (swirl(inward) + suction * inward + wind.up_force * Vec3::Y);
        }
    }
    let next = now + velocity * (1.0 - bars.damping);
    if next.y < 0.0 {
        let slowed = now + (next - now) * bars.friction;
        return (next.with_y(0.0), slowed.with_y(-now.y));
    }
    (next, now)
}

/// One task for each cluster, which takes its bars in their order of creation.
pub(crate) fn solve_bars(
    scene: Res<Scene>,
    mut points: ResMut<Points>,
    mut bars: Grouped<Region, &mut Bar>,
) {
    bars.with(|clusters| {
        // A lone point is a cluster with no bars, and is passed over.
        let mut groups = (0..).zip(&mut points.groups);
        let tasks: Vec<_> = (clusters.into_iter())
            .filter_map(|bars| Some((groups.find(|(region, _)| *region == bars.key().0)?.1, bars)))
            .collect();
        tasks.into_par_iter().for_each(|(points, mut bars)| {
            let mut runs: Vec<&mut [Bar]> = bars.runs().collect();
            for _ in 0..scene.bars.iterations {
                runs.iter_mut().flat_map(|run| run.iter_mut()).for_each(|bar| solve(bar, points));
            }
        });
    });
}

fn solve(bar: &mut Bar, points: &mut PointGroup) {
    let [a, b] = bar.ends.map(|end| end.index as usize);
    let stretch;
    ([points.now[a], points.now[b]], stretch) =
        relax(points.now[a], points.now[b], bar.rest_length);
    if stretch.abs() > bar.break_resistance {
        for end in bar.ends.iter_mut().rev() {
            if let Some(index) = points.tear(end.index) {
                end.index = index;
                break;
            }
        }
    }
}

/// Moves the ends of a bar to its rest length. Also returns how much too long it was.
#[inline]
pub(super) fn relax(a: Vec4, b: Vec4, rest_length: f32) -> ([Vec4; 2], f32) {
    let span = (b - a).truncate();
    let length = span.length();
    let stretch = length - rest_length;
    let free_ends = a.w + b.w;
    if free_ends == 0.0 || length == 0.0 {
        return ([a, b], stretch);
    }
    let correction = (span * (stretch / (length * free_ends))).extend(0.0);
    ([a + correction * a.w, b - correction * b.w], stretch)
}
