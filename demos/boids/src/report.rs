//! The report's figures and the dump.

use std::hash::BuildHasher;

use common::app::Stats;
use common::ecs::{Grouped, Query, Resources};
use glam::{DVec3, Vec3};
use hecs::{Entity, World};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::cells::{CellKey, Cells};
use crate::components::{FishNumber, Heading, Position, SchoolId};
use crate::scene::{Neighbourhood, Scene};
use crate::systems::{reference, tuned};

/// Cells are counted a share at a time, so that a cell for every fish takes little memory.
const COUNTING_PASSES: u64 = 8;
const FISH_PER_TASK: usize = 16_384;

/// The cells are counted afresh, since the kernels' tables are from before the last move.
pub(crate) fn stats(world: &World, resources: &Resources) -> Stats {
    let scene = resources.get::<Scene>().expect("the shell inserts the scene");
    let mut fish = Query::<(&SchoolId, &Position)>::new(world);
    let (dealer, mut cells) =
        (foldhash::quality::FixedState::default(), foldhash::HashSet::default());
    let count_share = |pass: u64| {
        cells.clear();
        for (school, position) in fish.iter() {
            let cell = CellKey::of(*school, position.0, scene.schools[school.0 as usize].cell_size);
            if dealer.hash_one(cell) % COUNTING_PASSES == pass {
                cells.insert(cell);
            }
        }
        cells.len()
    };
    figures(world, (0..COUNTING_PASSES).map(count_share).sum())
}

/// The cells are the kernel's own, which costs no pass over the fish.
pub(crate) fn live_stats(world: &World, resources: &Resources) -> Stats {
    fn occupied<C: Cells>(resources: &Resources) -> Option<usize> {
        let (cells, scene) = (resources.get::<C>()?, resources.get::<Scene>()?);
        let in_school = |school| {
            (0..cells.layout(school).0).filter(|&slot| cells.cell(school, slot).1 > 0).count()
        };
        Some((0..scene.schools.len() as u32).map(SchoolId).map(in_school).sum())
    }
    // The kernel's cells for a `Radius` school have another size than those that are reported.
    let uses_cells = |scene: &Scene| {
        scene.schools.iter().all(|school| school.neighbourhood == Neighbourhood::Cell)
    };
    match occupied::<tuned::Tables>(resources).or_else(|| occupied::<reference::Grids>(resources)) {
        Some(cells @ 1..) if resources.get::<Scene>().is_some_and(|scene| uses_cells(&scene)) => {
            figures(world, cells)
        }
        _ => stats(world, resources),
    }
}

/// A school's polarisation is the length of its mean heading, and its spread is the root mean square
/// distance from its centre. Schools are weighted by their numbers.
fn figures(world: &World, cells: usize) -> Stats {
    let (mut fish, mut aligned, mut squares) = (0, 0.0, 0.0);
    Grouped::<SchoolId, (&Position, &Heading)>::new(world).with(|schools| {
        for mut school in schools {
            let (count, parts) = (school.count(), school.parts(FISH_PER_TASK));
            // Measured from one of the fish, so that a school far from the origin loses no digits.
            let origin = parts[0][0].0[0].0.as_dvec3();
            let sum_part = |runs: &Vec<(&[Position], &[Heading])>| {
                let fish = runs.iter().flat_map(|run| run.0.iter().zip(run.1));
                fish.fold([DVec3::ZERO; 3], |sums, (position, heading)| {
                    let offset = position.0.as_dvec3() - origin;
                    [sums[0] + heading.0.as_dvec3(), sums[1] + offset, sums[2] + offset * offset]
                })
            };
            let sums: Vec<[DVec3; 3]> = parts.par_iter().map(sum_part).collect();
            let [headings, offsets, squared] =
                [0, 1, 2].map(|n| sums.iter().map(|sums| sums[n]).sum::<DVec3>());
            fish += count;
            aligned += headings.length();
            squares += (squared.element_sum() - offsets.length_squared() / count as f64).max(0.0);
        }
    });
    let share = 1.0 / fish.max(1) as f64;
    (Stats::default().count("fish", fish).count("cells", cells))
        .plot("polarisation", (aligned * share).min(1.0))
        .plot("spread", (squares * share).sqrt())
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
    school: u32,
    position: Vec3,
    heading: Vec3,
}

pub(crate) fn dump(world: &World) -> Dump<'_> {
    Dump { fish: InOrder(world) }
}

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut numbers = self.0.query::<(Entity, &FishNumber)>();
        let mut by_number =
            vec![None; numbers.iter().map(|fish| fish.1.0 as usize + 1).max().unwrap_or(0)];
        numbers.iter().for_each(|(entity, number)| by_number[number.0 as usize] = Some(entity));
        let view = self.0.view::<(&SchoolId, &Position, &Heading)>();
        let fish = by_number.into_iter().filter_map(|entity| view.get(entity?));
        serializer.collect_seq(fish.map(|(school, position, heading)| Fish {
            school: school.0,
            position: position.0,
            heading: heading.0,
        }))
    }
}
