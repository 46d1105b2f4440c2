//! A demo's `main`, which picks between a headless run and the window.

use std::process::ExitCode;

use crate::app::cli::Flags;
use crate::app::console::{conclude, print};
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::job::Job;
use crate::app::setup::{Origin, Setup};
use crate::app::simulation::Simulation;
use crate::app::{headless, prefab};
use crate::scene::{table, to_ron};
#[cfg(feature = "window")]
use crate::studio::run as run_in_window;

/// The whole `main` of a demo: reads the command line and does what it says.
///
/// It makes the calling thread the first of rayon's global pool, so call it before using rayon.
pub fn main<D: Demo>() -> ExitCode {
    #[cfg(all(feature = "window", target_arch = "wasm32"))]
    crate::time::set_clock(crate::page::age);
    let outcome = match Flags::read::<D>() {
        Ok(flags) => run::<D>(flags),
        Err(usage) if cfg!(target_arch = "wasm32") => {
            Err(Error::new(usage.to_string().trim_start_matches("error: ")))
        }
        Err(usage) => usage.exit(),
    };
    ExitCode::from(conclude(outcome))
}

fn run<D: Demo>(flags: Flags) -> Result<(), Error> {
    if flags.list_scenes {
        let mut list = String::new();
        for scene in D::SCENES {
            list += &format!("{:<11} {}\n", scene.name, scene.about);
        }
        return print(&list);
    }
    if flags.list_fields {
        return print(&table::of::<D::Scene>()?);
    }
    if let Some((source, folder)) = flags.file.as_ref().zip(flags.prefab.as_ref()) {
        start_threads(flags.threads)?;
        return prefab::run::<D>(source, folder, &flags);
    }
    let setup = Setup::<D>::load(Origin::of::<D>(&flags), &flags)?;
    let simd = flags.simd_level()?;
    if flags.print_scene {
        return print(&to_ron(&setup.scene)?);
    }
    if flags.print_schedule {
        let simulation = Simulation::<D>::assemble(setup.scene, setup.kernel, simd, None)?;
        return print(&simulation.schedule.to_dot());
    }
    let job = Job::new(flags, &setup, simd)?;
    start_threads(job.flags.threads)?;
    if job.flags.headless { headless::run(&job, &setup) } else { run_in_window(job, setup) }
}

#[cfg(not(feature = "window"))]
fn run_in_window<D: Demo>(_: Job, _: Setup<D>) -> Result<(), Error> {
    Err(Error::new("this build has no window; run it with --headless"))
}

/// With this thread in the pool, a parallel loop starts at once and `--threads 1` is truly serial.
fn start_threads(count: Option<u16>) -> Result<(), Error> {
    // A web page has no other thread.
    let count = if cfg!(target_arch = "wasm32") { 1 } else { count.map_or(0, usize::from) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count);
    pool.use_current_thread().build_global().map_err(Error::no_threads)
}
