//! Turns each cell's sums into advice for its fish, and closes the cells that have emptied.

use common::app::Clock;
use common::ecs::{Res, ResMut};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::sums::Sums;
use super::table::{Advice, CellTable};
use crate::cells::{Goal, Landmarks};
use crate::components::CellSlot;
use crate::scene::{Scene, School};

const CELLS_PER_TASK: usize = 2048;

pub(crate) fn survey_cells(
    scene: Res<Scene>,
    clock: Res<Clock>,
    landmarks: Res<Landmarks>,
    mut table: ResMut<CellTable>,
) {
    let CellTable { directory, shards, advice } = &mut *table;
    advice.resize(directory.bounds.len(), Advice::default());
    // Each task takes the same range of slots from the advice and from every shard.
    let mut tasks: Vec<_> =
        advice.chunks_mut(CELLS_PER_TASK).map(|out| (out, Vec::new())).collect();
    for shard in shards {
        shard.sums.resize(directory.bounds.len(), Sums::default());
        tasks
            .iter_mut()
            .zip(shard.sums.chunks_mut(CELLS_PER_TASK))
            .for_each(|(task, sums)| task.1.push(sums));
    }

    let survey = |(task, (advice, mut shards)): (usize, (&mut [Advice], Vec<&mut [Sums]>))| {
        let mut emptied = Vec::new();
        for (index, advice) in advice.iter_mut().enumerate() {
            let mut total = Sums::default();
            shards.iter_mut().for_each(|sums| total.add(&std::mem::take(&mut sums[index])));
            let slot = task * CELLS_PER_TASK + index;
            let bounds = directory.bounds[slot];
            if bounds.w.is_nan() {
                continue;
            }
            if total.count() == 0 {
                emptied.push(CellSlot(slot as u32));
                continue;
            }
            let school = &scene.schools[directory.schools[slot].0 as usize];
            *advice = advise(&total, bounds.truncate() * bounds.w, school, &landmarks, clock.dt);
        }
        emptied
    };
    let emptied: Vec<Vec<CellSlot>> = tasks.into_par_iter().enumerate().map(survey).collect();
    emptied.into_iter().flatten().for_each(|slot| directory.close(slot));
}

#[inline]
fn advise(sums: &Sums, corner: Vec3, school: &School, landmarks: &Landmarks, dt: f32) -> Advice {
    let (centre, heading) = sums.means(corner);
    let (goal, flee) = match landmarks.goal(centre, school.aversion) {
        Goal::Flee(obstacle) => (obstacle.extend(school.aversion), 1.0),
        Goal::Seek(target) => (target.extend(school.target), 0.0),
        Goal::None => (Vec4::ZERO, 0.0),
    };
    Advice {
        heading: heading.extend(school.alignment),
        centre: centre.extend(school.separation),
        goal,
        motion: Vec4::new(flee, school.speed * dt, 0.0, 0.0),
    }
}
