//! The paths of a sample of fish, as CSV.
//!
//! Rows go to a temporary file as they are made, so a long run takes no more memory than a short one.

use std::io::{self, BufWriter, Seek, Write};
use std::sync::{Mutex, PoisonError};

use common::app::{Clock, Error, Export};
use common::ecs::{Commands, Query, Res, ResMut, Resources};
use hecs::{Entity, World};
use tempfile::SpooledTempFile;

use crate::components::{FishNumber, Heading, Position, SchoolId};
use crate::scene::Scene;

const HEADER: &str = "step,time,fish,school,x,y,z,heading_x,heading_y,heading_z";
/// A web page has no files, and keeps all the rows in memory.
const MAX_BYTES_IN_MEMORY: usize = if cfg!(target_arch = "wasm32") { usize::MAX } else { 0 };

type Row<'a> = (&'a FishNumber, &'a SchoolId, &'a Position, &'a Heading);

pub(crate) struct Recording {
    /// In the order of their numbers.
    fish: Vec<Entity>,
    /// The export reads them back, which moves the place in the file.
    rows: Mutex<BufWriter<SpooledTempFile>>,
}

pub(crate) fn choose_tracked_fish(
    scene: Res<Scene>,
    mut fish: Query<(Entity, &FishNumber)>,
    mut commands: Commands,
) {
    let mut numbers =
        Vec::from_iter(scene.tracks.fish.iter().map(|&number| FishNumber::new(number as usize)));
    if numbers.is_empty() {
        let total = scene.fish_count();
        let count = total.min(scene.tracks.count.into());
        numbers.extend((0..count).map(|index| FishNumber::new((index * total / count) as usize)));
    }
    numbers.sort_unstable();
    let mut chosen: Vec<_> =
        fish.iter().filter(|(_, number)| numbers.binary_search(number).is_ok()).collect();
    chosen.sort_unstable_by_key(|&(_, &number)| number);
    let fish = chosen.into_iter().map(|(entity, _)| entity).collect();
    let rows = Mutex::new(BufWriter::new(SpooledTempFile::new(MAX_BYTES_IN_MEMORY)));
    commands.insert_resource(Recording { fish, rows });
}

/// Runs before the fish move, so a row for step N shows them after N steps.
pub(crate) fn record_tracks(
    scene: Res<Scene>,
    clock: Res<Clock>,
    mut fish: Query<Row>,
    mut recording: Option<ResMut<Recording>>,
) -> io::Result<()> {
    let Some(Recording { fish: tracked, rows }) = recording.as_deref_mut() else { return Ok(()) };
    let rows = rows.get_mut().unwrap_or_else(PoisonError::into_inner);
    write_rows(rows, tracked, &mut fish, &scene, &clock)
}

fn write_rows(
    out: &mut dyn Write,
    tracked: &[Entity],
    fish: &mut Query<Row>,
    scene: &Scene,
    clock: &Clock,
) -> io::Result<()> {
    if !clock.step.is_multiple_of(scene.tracks.every.into()) {
        return Ok(());
    }
    for &entity in tracked {
        let Some((number, school, Position(at), Heading(to))) = fish.get(entity) else { continue };
        write!(out, "{},{:.6},{number},{school},", clock.step, clock.time())?;
        writeln!(out, "{},{},{},{},{},{}", at.x, at.y, at.z, to.x, to.y, to.z)?;
    }
    Ok(())
}

pub(crate) fn export(world: &World, resources: &Resources, to: &Export) -> Result<(), Error> {
    const PRESENT: &str = "it is there from the start of any run that exports";
    let recording = resources.get::<Recording>().expect(PRESENT);
    let scene = resources.get::<Scene>().expect(PRESENT);
    let clock = resources.get::<Clock>().expect(PRESENT);
    to.write(|out| {
        writeln!(out, "{HEADER}")?;
        let mut rows = recording.rows.lock().unwrap_or_else(PoisonError::into_inner);
        rows.rewind()?;
        io::copy(rows.get_mut(), out)?;
        write_rows(out, &recording.fish, &mut Query::new(world), &scene, &clock)
    })
}
