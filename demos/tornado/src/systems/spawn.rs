//! Turns the blueprint into points and bar entities, and numbers the points made later.

use std::f32::consts::PI;

use common::ecs::{Commands, Res, ResMut};
use common::random::KeyedRng;
use glam::Vec3;
use rand::RngExt;
use rayon::prelude::*;

use crate::blueprint::Blueprint;
use crate::components::{Bar, BarNumber, Look, Region};
use crate::points::{PointGroup, PointRef, Points};
use crate::scene::Scene;

/// How many bars the grid found. Those numbered from here on belong to structures.
#[derive(Default)]
pub(crate) struct TownBars(pub(crate) usize);

pub(crate) fn spawn_bars(
    scene: Res<Scene>,
    mut blueprint: ResMut<Blueprint>,
    mut points: ResMut<Points>,
    mut town_bars: ResMut<TownBars>,
    mut commands: Commands,
) {
    let blueprint = std::mem::take(&mut *blueprint);
    town_bars.0 = blueprint.strengths.first().map_or(blueprint.bars.len(), |&(first, _)| first);
    let places = store_points(&blueprint, &mut points);
    for bar in &blueprint.bars {
        let [a, b] = bar.map(|point| point as usize);
        let longest = &mut points.groups[places[a].group as usize].longest_bar;
        *longest = longest.max(blueprint.positions[a].distance(blueprint.positions[b]));
    }
    let mut order: Vec<u32> = (0..blueprint.bars.len() as u32).collect();
    order.par_sort_by_key(|&number| blueprint.groups[blueprint.bars[number as usize][0] as usize]);

    let (seed, resistance) = (scene.seed, scene.bars.break_resistance);
    commands.spawn_batch(order.into_iter().map(move |number| {
        let [a, b] = blueprint.bars[number as usize].map(|point| point as usize);
        let span = blueprint.positions[b] - blueprint.positions[a];
        let break_resistance = resistance * blueprint.strength(number as usize);
        let bar =
            Bar { ends: [places[a], places[b]], rest_length: span.length(), break_resistance };
        (bar, Region(places[a].group), BarNumber(number), look(seed, number, span))
    }));
}

/// Returns where each point went.
fn store_points(blueprint: &Blueprint, points: &mut Points) -> Vec<PointRef> {
    let mut bar_counts = vec![0; blueprint.positions.len()];
    blueprint.bars.iter().flatten().for_each(|&end| bar_counts[end as usize] += 1);
    let group_count = blueprint.groups.iter().max().map_or(0, |&last| last as usize + 1);
    points.groups.resize_with(group_count, PointGroup::default);
    points.count = blueprint.positions.len();

    let store = |(number, &group): (usize, &u32)| {
        let (stored, position) = (&mut points.groups[group as usize], blueprint.positions[number]);
        stored.now.push(position.extend(if blueprint.anchored[number] { 0.0 } else { 1.0 }));
        stored.before.push(position);
        stored.bar_counts.push(bar_counts[number]);
        stored.numbers.push(number as u32);
        PointRef { group, index: stored.now.len() as u32 - 1 }
    };
    blueprint.groups.iter().enumerate().map(store).collect()
}

/// Upright bars are the darkest.
fn look(seed: u64, number: u32, span: Vec3) -> Look {
    let mut rng = KeyedRng::new(seed, "bars", number.into());
    let tilt = libm::acosf(span.normalize_or(Vec3::Y).y.abs().min(1.0)) / PI;
    Look { size: rng.random_range(0.25..0.35), grey: tilt * rng.random_range(0.7..1.0) }
}

/// Groups tear in parallel. Numbering their new points afterwards, in turn, gives the same
/// numbers whichever thread was first.
pub(crate) fn number_torn_points(mut points: ResMut<Points>) {
    let Points { groups, count, torn } = &mut *points;
    for group in groups {
        let new = group.now.len() - group.numbers.len();
        group.numbers.extend((*count..*count + new).map(|number| number as u32));
        *count += new;
        *torn += new;
    }
}
