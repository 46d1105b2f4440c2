//! One run of a demo's program, from its flags to its output files.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::cli::Flags;
use super::error::Cause;
use super::output::Output;
use super::report::Report;
use super::{Demo, Error, Export, Progress, Simulation, trace};
use crate::scene::{Scene, SceneSource, to_ron};
use crate::simd::SimdLevel;

const DEFAULT_HEADLESS_STEPS: u64 = 600;

/// The whole `main` of a demo: reads the command line and does what it says.
///
/// It makes the calling thread the first of rayon's global pool, so call it before using rayon.
pub fn main<D: Demo>() -> ExitCode {
    match run::<D>(Flags::read::<D>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// `eprintln!`, without its panic when standard error is closed.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn print(text: &str) -> Result<(), Error> {
    Output::Stdout.write(|out| out.write_all(text.as_bytes()))
}

fn run<D: Demo>(flags: Flags) -> Result<(), Error> {
    if flags.list_scenes {
        let line = |scene: &super::BuiltInScene| format!("{:<11} {}\n", scene.name, scene.about);
        return print(&D::SCENES.iter().map(line).collect::<String>());
    }
    let source = flags.scene_source::<D>()?;
    let mut scene: D::Scene = source.load()?;
    let simd = flags.simd_level()?;
    if flags.print_scene {
        return print(&to_ron(&scene)?);
    }
    if flags.print_schedule {
        return print(
            &Simulation::<D>::assemble(scene, flags.kernel, simd, None)?.schedule.to_dot(),
        );
    }
    let outputs = Outputs::new(&flags, scene.files())?;
    start_threads(flags.threads)?;
    let job = Job::<D> { flags, source, scene, simd, outputs };
    if job.flags.headless { job.run_headless() } else { run_in_window(job) }
}

#[cfg(feature = "window")]
use crate::gfx::run as run_in_window;

#[cfg(not(feature = "window"))]
fn run_in_window<D: Demo>(_: Job<D>) -> Result<(), Error> {
    Err(Error::new("this build has no window; run it with --headless"))
}

/// With this thread in the pool, a parallel loop starts at once and `--threads 1` is truly serial.
fn start_threads(count: Option<u16>) -> Result<(), Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from));
    let started = pool.use_current_thread().build_global();
    started.map_err(|error| Error::new(format!("cannot start the threads: {error}")))
}

/// All that the command line asked for, checked.
pub(crate) struct Job<D: Demo> {
    pub(crate) flags: Flags,
    pub(crate) outputs: Outputs,
    source: SceneSource,
    scene: D::Scene,
    simd: SimdLevel,
}

impl<D: Demo> Job<D> {
    /// A new simulation, yet to be started.
    pub(crate) fn assemble(&self) -> Result<Simulation<D>, Error> {
        let (scene, export) = (self.scene.clone(), self.outputs.export.clone());
        let mut simulation = Simulation::assemble(scene, self.flags.kernel, self.simd, export)?;
        if self.outputs.trace.is_some() {
            simulation.schedule.start_trace();
        }
        Ok(simulation)
    }

    /// Prints the notes of a start that went well, or finds the line at fault in one that did not.
    pub(crate) fn announce(
        &self,
        started: Result<Simulation<D>, Error>,
    ) -> Result<Simulation<D>, Error> {
        let simulation = started.map_err(|error| match error.0 {
            Cause::Scene(fault) => self.source.blame(fault).into(),
            Cause::Other(_) => error,
        })?;
        let Outputs { report, dump, trace, screenshot, export } = &self.outputs;
        let outputs = [report, dump, trace, screenshot]
            .into_iter()
            .flatten()
            .chain(export.as_ref().map(|export| &export.output));
        if let Some(input) = simulation
            .inputs()
            .iter()
            .find(|input| outputs.clone().any(|output| output.replaces(input)))
        {
            return Err(Error::new(format!(
                "an output would replace {}, which the scene reads",
                input.display()
            )));
        }
        simulation.resource::<Progress>().notes().into_iter().for_each(say);
        Ok(simulation)
    }

    fn run_headless(&self) -> Result<(), Error> {
        let simulation = self.assemble()?;
        let progress = simulation.resource::<Progress>().clone();
        let mut simulation = self.announce(progress.on_terminal(|| simulation.start()))?;
        simulation.step(self.flags.steps.unwrap_or(DEFAULT_HEADLESS_STEPS))?;
        if self.outputs.report.is_none() {
            say(Report::new(&simulation)?.one_line());
        }
        self.finish(&mut simulation)
    }

    /// Writes each file that was asked for, even if another cannot be written.
    pub(crate) fn finish(&self, simulation: &mut Simulation<D>) -> Result<(), Error> {
        let Outputs { report, dump, trace, .. } = &self.outputs;
        let trace = trace.as_ref().map(|output| {
            output.write(|out| trace::write(out, D::NAME, &simulation.schedule.take_trace()))
        });
        let dump = dump.as_ref().map(|output| output.write(|out| simulation.write_dump(out)));
        let report = report.as_ref().map(|output| {
            let report = Report::new(simulation)?;
            output.write(|out| {
                serde_json::to_writer_pretty(&mut *out, &report)?;
                writeln!(out)
            })
        });
        [report, dump, trace, simulation.export()].into_iter().flatten().collect()
    }
}

pub(crate) struct Outputs {
    report: Option<Output>,
    dump: Option<Output>,
    trace: Option<Output>,
    export: Option<Export>,
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) screenshot: Option<Output>,
}

impl Outputs {
    /// Finds out now, and not after a long run, that an output cannot be written.
    fn new(flags: &Flags, inputs: Vec<&mut PathBuf>) -> Result<Self, Error> {
        let mut taken: Vec<_> =
            inputs.into_iter().map(|path| ("the scene", path.clone())).collect();
        taken.extend(
            flags.scene.clone().filter(|path| path.is_file()).map(|path| ("--scene", path)),
        );
        let mut claim = |flag, path: &Option<PathBuf>| {
            let Some(path) = path else { return Ok(None) };
            let output = Output::new(path)?;
            if let Some((other, _)) = taken.iter().find(|(_, other)| output.replaces(other)) {
                return Err(Error::new(format!("{flag} and {other} both name {}", path.display())));
            }
            taken.push((flag, path.clone()));
            Ok(Some(output))
        };
        let (report, dump) = (claim("--report", &flags.report)?, claim("--dump", &flags.dump)?);
        let (trace, screenshot) =
            (claim("--trace", &flags.trace)?, claim("--screenshot", &flags.screenshot)?);
        let export = claim("--export", &flags.export)?.zip(flags.export.clone());
        let taken = taken.into_iter().map(|(_, path)| path).collect();
        let export = export.map(|(output, path)| Export::new(output, path, taken));
        Ok(Self { report, dump, trace, export, screenshot })
    }
}
