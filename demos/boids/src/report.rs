//! The report's counts and the dump.

use common::app::Stats;
use common::ecs::{Query, Resources};
use glam::Vec3;
use hecs::World;
use serde::Serialize;

use crate::cells::CellKey;
use crate::components::{FishNumber, Heading, Position, SchoolId};
use crate::scene::Scene;

#[derive(Serialize)]
pub(crate) struct Dump {
    fish: Vec<Fish>,
}

#[derive(Serialize)]
struct Fish {
    #[serde(skip)]
    number: u32,
    school: u32,
    position: Vec3,
    heading: Vec3,
}

/// The cells are counted afresh, since the kernels' tables are from before the last move.
pub(crate) fn stats(world: &World, resources: &Resources) -> Stats {
    let scene = resources.get::<Scene>().expect("the shell inserts the scene");
    let mut fish = Query::<(&SchoolId, &Position)>::new(world);
    let cell = |(school, position): (&SchoolId, &Position)| {
        CellKey::of(*school, position.0, scene.schools[school.0 as usize].cell_size)
    };
    // One by one, since `collect` would make room for a cell for every fish.
    let mut cells = foldhash::HashSet::default();
    for fish in fish.iter() {
        cells.insert(cell(fish));
    }
    Stats::default().count("fish", fish.count()).count("cells", cells.len())
}

pub(crate) fn dump(world: &World) -> Dump {
    let mut query = world.query::<(&FishNumber, &SchoolId, &Position, &Heading)>();
    let mut fish: Vec<Fish> = (query.iter())
        .map(|(number, school, position, heading)| Fish {
            number: number.0,
            school: school.0,
            position: position.0,
            heading: heading.0,
        })
        .collect();
    fish.sort_unstable_by_key(|fish| fish.number);
    Dump { fish }
}
