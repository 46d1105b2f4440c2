//! The report's counts and the dump.

use common::app::Stats;
use common::ecs::{Query, Res, Resources};
use glam::Vec3;
use hecs::{Entity, World};
use serde::Serialize;

use crate::components::{Bar, BarNumber, Particle};
use crate::points::{Points, is_anchor};

#[derive(Serialize)]
pub(crate) struct Dump {
    points: Vec<Vec3>,
    anchors: Vec<u32>,
    bars: Vec<[u32; 2]>,
    particles: Vec<Vec3>,
}

fn points(resources: &Resources) -> Res<'_, Points> {
    resources.get().expect("the schedule inserts the points")
}

pub(crate) fn stats(world: &World, resources: &Resources) -> Stats {
    let points = points(resources);
    Stats::default()
        .count("points", points.count)
        .count("bars", Query::<&Bar>::new(world).count())
        .count("breaks", points.torn)
        .count("particles", Query::<&Particle>::new(world).count())
}

pub(crate) fn is_finite(world: &World, resources: &Resources) -> bool {
    points(resources).groups.iter().flat_map(|group| &group.now).all(|point| point.is_finite())
        && world.query::<&Particle>().iter().all(|particle| particle.position.is_finite())
}

pub(crate) fn dump(world: &World, resources: &Resources) -> Dump {
    let stored = points(resources);
    let mut points = vec![Vec3::ZERO; stored.count];
    let mut anchors = Vec::new();
    for (&point, &number) in stored.groups.iter().flat_map(|g| g.now.iter().zip(&g.numbers)) {
        points[number as usize] = point.truncate();
        anchors.extend(is_anchor(point).then_some(number));
    }
    anchors.sort_unstable();

    let ends = |bar: &Bar| bar.ends.map(|end| stored.group(end).numbers[end.index as usize]);
    let bars =
        in_key_order(world.query::<(&BarNumber, &Bar)>().iter().map(|(n, bar)| (n.0, ends(bar))));
    let mut particles = world.query::<(Entity, &Particle)>();
    let particles =
        in_key_order(particles.iter().map(|(id, particle)| (id.id(), particle.position)));
    Dump { points, anchors, bars, particles }
}

fn in_key_order<T>(items: impl Iterator<Item = (u32, T)>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable_by_key(|item| item.0);
    items.into_iter().map(|item| item.1).collect()
}
