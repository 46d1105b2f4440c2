//! The report's figures and the dump.

use std::hash::BuildHasher;

use common::app::Stats;
use common::ecs::{Grouped, Query, Resources};
use glam::{DVec3, Vec3};
use hecs::{Entity, World};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::cells::{CellKey, Cells, unit};
use crate::components::{CellSlot, FishNumber, Heading, Position, SchoolId};
use crate::roster::Roster;
use crate::scene::{Neighbourhood, Scene};
use crate::systems::{reference, tuned};

/// Cells are counted a share at a time, so that a cell for every fish takes little memory.
const COUNTING_PASSES: u64 = 8;
const FISH_PER_TASK: usize = 16_384;

/// The cells are counted afresh, since the kernels' tables are from before the last move.
pub(crate) fn stats(world: &World, resources: &Resources) -> Stats {
    let scene = resources.get::<Scene>().expect("the shell inserts the scene");
    let mut fish = Query::<(&SchoolId, &Position)>::new(world);
    let hasher = foldhash::quality::FixedState::default();
    let mut cells = foldhash::HashSet::default();
    let mut cell_count = 0;
    for pass in 0..COUNTING_PASSES {
        cells.clear();
        for (&school, position) in fish.iter() {
            let cell = CellKey::of(school, position.0, scene.schools[school].cell_size);
            if hasher.hash_one(cell) % COUNTING_PASSES == pass {
                cells.insert(cell);
            }
        }
        cell_count += cells.len();
    }
    figures(world, resources, cell_count)
}

/// The cells are the kernel's own, which costs no pass over the fish.
pub(crate) fn live_stats(world: &World, resources: &Resources) -> Stats {
    let occupied = occupied_cells::<tuned::Tables>(resources)
        .or_else(|| occupied_cells::<reference::Grids>(resources));
    match occupied {
        Some(cells @ 1..) => figures(world, resources, cells),
        _ => stats(world, resources),
    }
}

/// How many cells have fish, if `C` is the running kernel's and its cells are those that are
/// reported. A `Radius` school's have another size.
fn occupied_cells<C: Cells>(resources: &Resources) -> Option<usize> {
    let (cells, scene) = (resources.get::<C>()?, resources.get::<Scene>()?);
    if scene.schools.iter().any(|school| matches!(school.neighbourhood, Neighbourhood::Radius(_))) {
        return None;
    }
    let mut occupied = 0;
    for school in SchoolId::all(scene.schools.len()) {
        let slots = CellSlot::all(cells.slot_count(school));
        occupied += slots.filter(|&slot| cells.cell(school, slot).fish_count > 0).count();
    }
    Some(occupied)
}

/// Sums over some fish, with their positions taken as offsets from one origin.
#[derive(Default)]
struct Moments {
    headings: DVec3,
    offsets: DVec3,
    squared_offsets: DVec3,
}

impl Moments {
    fn of(runs: &[(&[Position], &[Heading])], origin: DVec3) -> Self {
        let mut sums = Self::default();
        for &(positions, headings) in runs {
            for (position, heading) in positions.iter().zip(headings) {
                let offset = position.0.as_dvec3() - origin;
                sums.headings += heading.0.as_dvec3();
                sums.offsets += offset;
                sums.squared_offsets += offset * offset;
            }
        }
        sums
    }

    fn total(parts: &[Self]) -> Self {
        Self {
            headings: parts.iter().map(|part| part.headings).sum(),
            offsets: parts.iter().map(|part| part.offsets).sum(),
            squared_offsets: parts.iter().map(|part| part.squared_offsets).sum(),
        }
    }
}

/// A school's polarisation is the length of its mean heading, and its spread is the root mean square
/// distance from its centre. Its milling is the length of its mean unit angular momentum about that centre.
/// Schools are weighted by their numbers.
fn figures(world: &World, resources: &Resources, cells: usize) -> Stats {
    let (mut fish, mut aligned, mut squares, mut milled) = (0, 0.0, 0.0, 0.0);
    Grouped::<SchoolId, (&Position, &Heading)>::new(world).with(|schools| {
        for mut school in schools {
            let (count, parts) = (school.count(), school.parts(FISH_PER_TASK));
            // Measured from one of the fish, so that a school far from the origin loses no digits.
            let (first_positions, _) = parts[0][0];
            let origin = first_positions[0].0.as_dvec3();
            let sums: Vec<_> = parts.par_iter().map(|runs| Moments::of(runs, origin)).collect();
            let Moments { headings, offsets, squared_offsets } = Moments::total(&sums);
            let centre = (origin + offsets / count as f64).as_vec3();
            let momenta: Vec<_> =
                parts.par_iter().map(|runs| angular_momentum(runs, centre)).collect();
            milled += momenta.iter().sum::<DVec3>().length();
            fish += count;
            aligned += headings.length();
            squares +=
                (squared_offsets.element_sum() - offsets.length_squared() / count as f64).max(0.0);
        }
    });
    let share = 1.0 / fish.max(1) as f64;
    Stats::default()
        .count("fish", fish)
        .count("cells", cells)
        .plot("polarisation", (aligned * share).min(1.0))
        .plot("spread", (squares * share).sqrt())
        .plot("milling", (milled * share).min(1.0))
        .count("eaten", resources.get::<Roster>().map_or(0, |roster| roster.eaten))
}

/// As Couzin and others define it: each fish counts as if it were at a distance of 1.
fn angular_momentum(runs: &[(&[Position], &[Heading])], centre: Vec3) -> DVec3 {
    let mut sum = DVec3::ZERO;
    for &(positions, headings) in runs {
        for (position, heading) in positions.iter().zip(headings) {
            let outwards = Vec3::from(unit((position.0 - centre).into()));
            sum += outwards.cross(heading.0).as_dvec3();
        }
    }
    sum
}

/// A heading that is not finite shows in the position after the same step.
pub(crate) fn is_finite(world: &World) -> bool {
    // With no early exit, the loop is vectorised.
    let mut is_finite = true;
    Query::<&Position>::new(world).columns(|positions| {
        let floats: &[f32] = bytemuck::cast_slice(positions);
        is_finite &= floats.iter().fold(true, |all, float| all & float.is_finite());
    });
    is_finite
}

#[derive(Serialize)]
pub(crate) struct Dump<'w> {
    fish: InOrder<'w>,
}

/// The fish in the order of their creation. Each is looked up as it is written, and none is copied.
struct InOrder<'w>(&'w World);

#[derive(Serialize)]
struct Fish {
    number: FishNumber,
    school: SchoolId,
    position: Vec3,
    heading: Vec3,
}

pub(crate) fn dump(world: &World) -> Dump<'_> {
    Dump { fish: InOrder(world) }
}

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut numbers = self.0.query::<(Entity, &FishNumber)>();
        let last = numbers.iter().map(|(_, &number)| number).max();
        let mut by_number = vec![None; last.map_or(0, |last| last.index() + 1)];
        for (entity, &number) in numbers.iter() {
            by_number[number] = Some(entity);
        }
        let view = self.0.view::<(&FishNumber, &SchoolId, &Position, &Heading)>();
        let fish = by_number.into_iter().filter_map(|entity| view.get(entity?));
        serializer.collect_seq(fish.map(|(&number, &school, position, heading)| Fish {
            number,
            school,
            position: position.0,
            heading: heading.0,
        }))
    }
}
