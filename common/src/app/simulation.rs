//! A demo's world, resources and schedule, stepped by whoever holds it.

use std::marker::PhantomData;
use std::time::{Duration, Instant};

use hecs::World;

use super::step_times::StepTimes;
use super::{Clock, Demo, Error, Export, Input, Kernel, Progress, Stats, report};
use crate::canvas::Canvas;
use crate::ecs::{Res, Resources, Schedule, Stage};
use crate::scene::Scene;
use crate::simd::SimdLevel;

/// A running demo with no window. It works on whichever rayon pool is current.
pub struct Simulation<D: Demo> {
    world: World,
    resources: Resources,
    pub(crate) schedule: Schedule,
    pub(crate) setup_time: Duration,
    pub(crate) step_times: StepTimes,
    demo: PhantomData<fn() -> D>,
}

impl<D: Demo> Simulation<D> {
    /// Checks the scene and runs the start-up systems, at the processor's best SIMD level.
    pub fn new(scene: D::Scene, kernel: Kernel) -> Result<Self, Error> {
        Self::with_simd(scene, kernel, SimdLevel::default())
    }

    /// The same, at a chosen SIMD level.
    pub fn with_simd(scene: D::Scene, kernel: Kernel, simd: SimdLevel) -> Result<Self, Error> {
        Self::assemble(scene, kernel, simd, None)?.start()
    }

    /// Builds the schedule, but runs nothing yet.
    pub(crate) fn assemble(
        scene: D::Scene,
        kernel: Kernel,
        simd: SimdLevel,
        export: Option<Export>,
    ) -> Result<Self, Error> {
        scene.check()?;
        let (mut world, mut resources) = (World::new(), Resources::new());
        let steps_per_second = D::STEPS_PER_SECOND;
        let dt = 1.0 / steps_per_second as f32;
        resources.insert(Clock { step: 0, dt, blend: 1.0, steps_per_second });
        resources.insert(scene);
        resources.insert(kernel);
        resources.insert(simd);
        resources.insert(Progress::default());
        resources.insert(Canvas::default());
        if let Some(export) = export {
            resources.insert(export);
        }
        let mut schedule = D::schedule(kernel).build(&mut world, &mut resources)?;
        schedule.time_every_run();
        let (setup_time, step_times) = Default::default();
        Ok(Self { world, resources, schedule, setup_time, step_times, demo: PhantomData })
    }

    pub(crate) fn start(mut self) -> Result<Self, Error> {
        self.setup_time = self.run_stage(Stage::Startup)?;
        Ok(self)
    }

    /// Runs `count` fixed steps.
    pub fn step(&mut self, count: u64) -> Result<(), Error> {
        for _ in 0..count {
            let time = self.run_stage(Stage::Fixed)?;
            self.step_times.record(time);
            self.resource_mut::<Clock>().step += 1;
        }
        Ok(())
    }

    /// Runs the per-frame systems, which fill the canvas with the state `blend` of the way
    /// through the last step.
    pub fn extract(&mut self, blend: f32) -> Result<Res<'_, Canvas>, Error> {
        self.resource_mut::<Clock>().blend = blend;
        self.resource_mut::<Canvas>().clear();
        self.run_stage(Stage::Frame)?;
        Ok(self.resource())
    }

    /// Sends what a player does. Systems see it when they next run.
    pub fn send(&mut self, input: Input) {
        self.resources.send(input);
    }

    /// The entities.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The entities, to tag, add to or despawn between steps.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The demo's counts, as in the report.
    pub fn stats(&self) -> Stats {
        D::stats(&self.world, &self.resources)
    }

    #[cfg(feature = "window")]
    pub(crate) fn live_stats(&self) -> Stats {
        D::live_stats(&self.world, &self.resources)
    }

    pub(crate) fn inputs(&self) -> Vec<std::path::PathBuf> {
        D::inputs(&self.resources)
    }

    /// Writes the export, if one was asked for.
    pub(crate) fn export(&self) -> Option<Result<(), Error>> {
        Some(D::export(&self.world, &self.resources, &*self.resources.get()?))
    }

    /// Writes the state as JSON, as `--dump` does. It fails if a number is not finite.
    pub fn write_dump(&self, writer: impl std::io::Write) -> std::io::Result<()> {
        report::write_finite_json(writer, &D::dump(&self.world, &self.resources))
    }

    /// A hash of every byte of the dump.
    pub fn state_hash(&self) -> Result<u64, Error> {
        let mut hasher = report::Fnv1a::default();
        self.write_dump(&mut hasher).map_err(|error| Error::new(error.to_string()))?;
        Ok(hasher.0)
    }

    /// One of the resources that the shell inserts.
    pub(crate) fn resource<T: 'static>(&self) -> Res<'_, T> {
        self.resources.get().expect("the shell's resources are never removed")
    }

    pub(crate) fn resource_mut<T: 'static>(&mut self) -> &mut T {
        self.resources.get_mut().expect("the shell's resources are never removed")
    }

    fn run_stage(&mut self, stage: Stage) -> Result<Duration, Error> {
        let start = Instant::now();
        self.schedule.run(stage, &mut self.world, &mut self.resources)?;
        Ok(start.elapsed())
    }
}
