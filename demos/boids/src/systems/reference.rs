//! The model, written plainly: a hash map from cell to sums, then a scalar loop over the fish.

use common::app::Clock;
use common::ecs::{Grouped, Query, Res, ResMut};
use foldhash::HashMap;
use glam::{DVec3, Vec3, Vec3A};
use rayon::prelude::*;

use crate::cells::{CellKey, Goal, Landmarks, SHORTEST_SQUARED};
use crate::components::{CellSlot, Heading, Position, SchoolId};
use crate::scene::{Scene, School};

/// In `f64`, so that a lone fish's mean is exactly its own value, and a crowd's loses nothing.
#[derive(Default)]
struct Sums {
    position: DVec3,
    heading: DVec3,
    count: f64,
}

struct Cell {
    centre: Vec3A,
    heading: Vec3A,
    goal: Goal,
}

#[derive(Default)]
struct Cells {
    slots: HashMap<CellKey, u32>,
    sums: Vec<Sums>,
    surveyed: Vec<Cell>,
}

/// Each school's occupied cells, rebuilt every step.
#[derive(Default)]
pub(crate) struct SchoolCells(Vec<Cells>);

/// One task for each school.
pub(crate) fn bin_fish(
    scene: Res<Scene>,
    mut fish: Grouped<SchoolId, (&Position, &Heading, &mut CellSlot)>,
    mut cells: ResMut<SchoolCells>,
) {
    cells.0.resize_with(scene.schools.len(), Cells::default);
    fish.with(|schools| {
        let mut tables = (0..).zip(&mut cells.0);
        let tasks: Vec<_> = (schools.into_iter())
            .filter_map(|fish| Some((tables.find(|(school, _)| *school == fish.key().0)?.1, fish)))
            .collect();
        tasks.into_par_iter().for_each(|(cells, mut school)| {
            let id = *school.key();
            let cell_size = scene.schools[id.0 as usize].cell_size;
            cells.slots.clear();
            cells.sums.clear();
            for (positions, headings, slots) in school.runs() {
                for ((position, heading), slot) in positions.iter().zip(headings).zip(slots) {
                    *slot =
                        cells.add(CellKey::of(id, position.0, cell_size), position.0, heading.0);
                }
            }
        });
    });
}

impl Cells {
    #[inline(always)]
    fn add(&mut self, key: CellKey, position: Vec3, heading: Vec3) -> CellSlot {
        let slot = self.slots.get(&key).copied().unwrap_or_else(|| {
            self.slots.insert(key, self.sums.len() as u32);
            self.sums.push(Sums::default());
            self.sums.len() as u32 - 1
        });
        let sums = &mut self.sums[slot as usize];
        sums.position += position.as_dvec3();
        sums.heading += heading.as_dvec3();
        sums.count += 1.0;
        CellSlot(slot)
    }
}

pub(crate) fn survey_cells(
    scene: Res<Scene>,
    landmarks: Res<Landmarks>,
    mut cells: ResMut<SchoolCells>,
) {
    for (cells, school) in cells.0.iter_mut().zip(&scene.schools) {
        let survey = |sums: &Sums| {
            let centre = (sums.position / sums.count).as_vec3();
            let heading = (sums.heading / sums.count).as_vec3();
            Cell {
                centre: centre.into(),
                heading: heading.into(),
                goal: landmarks.goal(centre, school.aversion),
            }
        };
        cells.sums.par_iter().with_min_len(1024).map(survey).collect_into_vec(&mut cells.surveyed);
    }
}

pub(crate) fn steer(
    scene: Res<Scene>,
    clock: Res<Clock>,
    cells: Res<SchoolCells>,
    mut fish: Query<(&mut Position, &mut Heading, &SchoolId, &CellSlot)>,
) {
    let (schools, cells, dt) = (&scene.schools, &cells.0, clock.dt);
    fish.par_for_each(|(Position(position), Heading(heading), id, slot)| {
        let school = &schools[id.0 as usize];
        let cell = &cells[id.0 as usize].surveyed[slot.0 as usize];
        let (from, facing) = (Vec3A::from(*position), Vec3A::from(*heading));
        let turned = unit(facing + dt * (wish(from, facing, cell, school) - facing));
        let facing = if turned == Vec3A::ZERO { facing } else { turned };
        (*position, *heading) = ((from + school.speed * dt * facing).into(), facing.into());
    });
}

#[inline(always)]
fn wish(position: Vec3A, heading: Vec3A, cell: &Cell, school: &School) -> Vec3A {
    let towards = |goal: Vec3| Vec3A::from(goal) - position;
    let seek = match cell.goal {
        // Not normalised, so that it grows as the obstacle nears.
        Goal::Flee(obstacle) => {
            return towards(obstacle) - school.aversion * unit(towards(obstacle));
        }
        Goal::Seek(target) => school.target * unit(towards(target)),
        Goal::None => Vec3A::ZERO,
    };
    let align = school.alignment * unit(cell.heading - heading);
    let separate = school.separation * unit(position - cell.centre);
    unit(align + separate + seek)
}

#[inline(always)]
fn unit(vector: Vec3A) -> Vec3A {
    let length_squared = vector.length_squared();
    if length_squared > SHORTEST_SQUARED { vector / length_squared.sqrt() } else { Vec3A::ZERO }
}
