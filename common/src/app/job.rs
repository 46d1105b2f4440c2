//! The files that a run was asked for: checked before it, and written after it.

use std::path::{Path, PathBuf};

use simulation_basics::Progress;

use super::cli::Flags;
use super::console::say;
use super::demo::Demo;
use super::error::Error;
use super::export::{Export, extension};
use super::output::{self, Output};
use super::report::{FrameTimes, Report};
use super::setup::Setup;
use super::simulation::Simulation;
use super::trace;
use crate::canvas::camera::Viewpoint;
use crate::ecs::Span;
use crate::simd::SimdLevel;

/// Browsers play a GIF whose frames are shorter than this allows at a tenth of a second each.
const MAX_GIF_FPS: u16 = 50;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OutputKind {
    Report,
    Dump,
    Trace,
    Screenshot,
    Replay,
    Record,
    Export,
}

/// An output, and the flag that asked for it.
struct Request {
    kind: OutputKind,
    flag: &'static str,
    output: Output,
}

/// All that the command line asked for, checked.
pub(crate) struct Job {
    pub(crate) flags: Flags,
    pub(crate) simd: SimdLevel,
    outputs: Vec<Request>,
    export: Option<Export>,
}

/// What a window knows of a run that the simulation does not.
#[derive(Default)]
pub(crate) struct WindowResults {
    pub(crate) frames: Option<FrameTimes>,
    pub(crate) camera: Option<Viewpoint>,
    /// The part of the trace that it has already taken.
    pub(crate) spans: Vec<Span>,
}

/// Frame `number` of a recording in `folder`.
pub(crate) fn frame_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{number:05}.png"))
}

impl Job {
    /// Finds out now, and not after a long run, that an output cannot be written.
    pub(crate) fn new<D: Demo>(
        flags: Flags,
        setup: &Setup<D>,
        simd: SimdLevel,
    ) -> Result<Self, Error> {
        if cfg!(target_arch = "wasm32") && (flags.export.is_some() || flags.record.is_some()) {
            return Err(Error::new("a web page cannot record, and exports only from its panel"));
        }
        let gif = flags.record.clone().filter(|path| extension(path) == "gif");
        if gif.is_some() && flags.fps > MAX_GIF_FPS {
            let cause =
                format!("a GIF holds at most {MAX_GIF_FPS} frames a second; record to a folder");
            return Err(Error::new(format!("--fps {}: {cause}", flags.fps)));
        }
        let mut taken = setup.inputs();
        let mut outputs = Vec::new();
        for (kind, flag, path) in [
            (OutputKind::Report, "--report", &flags.report),
            (OutputKind::Dump, "--dump", &flags.dump),
            (OutputKind::Trace, "--trace", &flags.trace),
            (OutputKind::Screenshot, "--screenshot", &flags.screenshot),
            (OutputKind::Replay, "--save-replay", &flags.save_replay),
            (OutputKind::Record, "--record", &gif),
            (OutputKind::Export, "--export", &flags.export),
        ] {
            let Some(path) = path else { continue };
            let output = Output::new(path)?;
            if let Some((other, _)) = taken.iter().find(|(_, other)| output.replaces(other)) {
                return Err(Error::new(format!("{flag} and {other} both name {}", path.display())));
            }
            taken.push((flag, path.clone()));
            outputs.push(Request { kind, flag, output });
        }
        if let Some(folder) = &flags.record
            && gif.is_none()
        {
            prepare_folder(folder)?;
        }
        let mut job = Self { flags, simd, outputs, export: None };
        if let Some(output) = job.output(OutputKind::Export)
            && let Some(path) = &job.flags.export
        {
            let taken = taken.into_iter().map(|(_, path)| path).collect();
            job.export = Some(Export::new(output.clone(), path.clone(), taken));
        }
        Ok(job)
    }

    pub(crate) fn output(&self, kind: OutputKind) -> Option<&Output> {
        let request = self.outputs.iter().find(|request| request.kind == kind)?;
        Some(&request.output)
    }

    /// The flag whose output will replace the file at `path`.
    fn replacer_of(&self, path: &Path) -> Option<&'static str> {
        let request = self.outputs.iter().find(|request| request.output.replaces(path))?;
        Some(request.flag)
    }

    /// An export that the panel asks for, from a scene that reads `inputs`.
    #[cfg(feature = "window")]
    pub(crate) fn export_to(&self, path: &Path, inputs: Vec<PathBuf>) -> Result<Export, Error> {
        self.check_is_free(path)?;
        let output = Output::new(path)?;
        if inputs.iter().any(|input| output.replaces(input)) {
            let path = path.display();
            return Err(Error::new(format!("the scene reads {path}; choose another name")));
        }
        Ok(Export::new(output, path.to_owned(), inputs))
    }

    /// Refuses a file that would be replaced at exit.
    #[cfg(feature = "window")]
    pub(crate) fn check_is_free(&self, path: &Path) -> Result<(), Error> {
        match self.replacer_of(path) {
            Some(flag) => Err(Error::new(format!("{flag} will replace {}", path.display()))),
            None => Ok(()),
        }
    }

    /// A new simulation, yet to be started.
    pub(crate) fn assemble<D: Demo>(&self, setup: &Setup<D>) -> Result<Simulation<D>, Error> {
        let (scene, export) = (setup.scene.clone(), self.export.clone());
        let mut simulation = Simulation::assemble(scene, setup.kernel, self.simd, export)?;
        if self.flags.trace.is_some() {
            simulation.schedule.start_trace();
        }
        Ok(simulation)
    }

    /// Prints the notes of a start that went well, or finds the line at fault in one that did not.
    pub(crate) fn announce<D: Demo>(
        &self,
        setup: &Setup<D>,
        started: Result<Simulation<D>, Error>,
    ) -> Result<Simulation<D>, Error> {
        let simulation = started.map_err(|error| setup.blame(error))?;
        let mut inputs = setup.input_paths().chain(simulation.inputs());
        if let Some(input) = inputs.find(|input| self.replacer_of(input).is_some()) {
            return Err(Error::new(format!(
                "an output would replace {}, which the scene reads",
                input.display()
            )));
        }
        simulation.resource::<Progress>().notes().into_iter().for_each(say);
        Ok(simulation)
    }

    /// Writes each file that was asked for, even if another cannot be written.
    pub(crate) fn finish<D: Demo>(
        &self,
        setup: &Setup<D>,
        simulation: &mut Simulation<D>,
        WindowResults { frames, camera, mut spans }: WindowResults,
    ) -> Result<(), Error> {
        let trace = self.output(OutputKind::Trace).map(|output| {
            spans.append(&mut simulation.schedule.take_trace());
            output.write(|out| trace::write(out, D::NAME, &spans))
        });
        let dump = self
            .output(OutputKind::Dump)
            .map(|output| output.write(|out| simulation.write_dump(out)));
        let replay = self.output(OutputKind::Replay).map(|output| {
            let path = self.flags.save_replay.as_ref().expect("the flag asked for this output");
            let text = setup.replay(simulation, camera, path)?;
            output.write(|out| out.write_all(text.as_bytes()))
        });
        let report = self.output(OutputKind::Report).map(|output| {
            let report = Report::new(simulation, frames)?;
            output.write(|out| {
                serde_json::to_writer_pretty(&mut *out, &report)?;
                writeln!(out)
            })
        });
        let said = simulation.resource::<Progress>().notes().len();
        let export = simulation.export();
        simulation.resource::<Progress>().notes().into_iter().skip(said).for_each(say);
        [report, dump, trace, replay, export].into_iter().flatten().collect()
    }
}

/// An earlier recording is not written over, since its later frames would be left among the new.
fn prepare_folder(folder: &Path) -> Result<(), Error> {
    let refuse = |cause| Err(Error::new(format!("--record {}: {cause}", folder.display())));
    let first = frame_path(folder, 0);
    if first.exists() {
        return refuse("this folder holds a recording already");
    }
    if !folder.is_dir()
        && ["mp4", "webm", "webp", "png", "mov", "avi"].contains(&&*extension(folder))
    {
        return refuse("a recording is a .gif, or a folder of PNGs");
    }
    std::fs::create_dir_all(folder).map_err(|error| output::failure(folder, &error))?;
    Output::new(&first).map(drop)
}
