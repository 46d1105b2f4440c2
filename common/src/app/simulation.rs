//! A demo's world, resources and schedule, stepped by whoever holds it.

use std::marker::PhantomData;
use std::time::Duration;

use hecs::{Entity, World};
use simulation_basics::{Progress, define_id};

use super::clock::Clock;
use super::demo::Demo;
use super::dump;
use super::error::Error;
use super::export::Export;
use super::kernel::Kernel;
use super::mesh_loader::MeshLoader;
use super::stats::Stats;
use super::step_times::StepTimes;
use crate::canvas::Canvas;
use crate::ecs::{Res, Resources, Schedule, Stage, SystemTiming};
use crate::input::{Input, Ray};
use crate::scene::script::{Action, Cue, Effect, check_is_live};
use crate::scene::{Invalid, Scene, change, check_whole};
use crate::simd::SimdLevel;
use crate::time::Instant;

define_id! {
    /// An action's place in the scene's script.
    struct ActionId(usize);
}

struct Pending {
    id: ActionId,
    /// The step before which it is played.
    step: u64,
    action: Action,
}

/// A running demo with no window. It works on whichever rayon pool is current.
pub struct Simulation<D: Demo> {
    world: World,
    pub(crate) resources: Resources,
    pub(crate) schedule: Schedule,
    pub(crate) setup_time: Duration,
    pub(crate) step_times: StepTimes,
    /// The script's actions that are yet to be played, the next one last.
    waiting: Vec<Pending>,
    /// All that the script and the player have done.
    history: Vec<Cue>,
    /// How often each key has been sent.
    presses: Vec<(char, usize)>,
    demo: PhantomData<fn() -> D>,
}

impl<D: Demo> Simulation<D> {
    /// Checks the scene and runs the start-up systems, at the processor's best SIMD level.
    pub fn new(scene: D::Scene, kernel: Kernel) -> Result<Self, Error> {
        Self::assemble(scene, kernel, SimdLevel::default(), None)?.start()
    }

    /// Builds the schedule, but runs nothing yet.
    pub(crate) fn assemble(
        mut scene: D::Scene,
        kernel: Kernel,
        simd: SimdLevel,
        export: Option<Export>,
    ) -> Result<Self, Error> {
        check_whole(&mut scene)?;
        let waiting = take_script(&mut scene);
        let (mut world, mut resources) = (World::new(), Resources::new());
        resources.insert(Clock::new(D::STEPS_PER_SECOND));
        resources.insert(scene);
        resources.insert(kernel);
        resources.insert(simd);
        let progress = Progress::default();
        resources.insert(MeshLoader::new(progress.clone()));
        resources.insert(progress);
        resources.insert(Canvas::new());
        if let Some(export) = export {
            resources.insert(export);
        }
        let mut schedule = D::schedule(kernel).build(&mut world, &mut resources)?;
        schedule.time_every_run();
        Ok(Self {
            world,
            resources,
            schedule,
            setup_time: Duration::ZERO,
            step_times: StepTimes::default(),
            waiting,
            history: Vec::new(),
            presses: Vec::new(),
            demo: PhantomData,
        })
    }

    pub(crate) fn start(mut self) -> Result<Self, Error> {
        self.setup_time = self.run_stage(Stage::Startup)?;
        Ok(self)
    }

    /// Runs `count` fixed steps. It fails if a system does, or if the state [blows up](Demo::is_finite).
    pub fn step(&mut self, count: u64) -> Result<(), Error> {
        for _ in 0..count {
            self.play_script()?;
            let time = self.run_stage(Stage::Fixed)?;
            self.step_times.record(time);
            self.resource_mut::<Clock>().step += 1;
            if self.steps_done().is_multiple_of(D::STEPS_PER_SECOND.into()) {
                self.check_is_finite()?;
            }
        }
        Ok(())
    }

    fn check_is_finite(&self) -> Result<(), Error> {
        if D::is_finite(&self.world, &self.resources) {
            return Ok(());
        }
        Err(Error::new(format!("by step {}, {}", self.steps_done(), dump::BLOWN_UP)))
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
        if let Input::Key(key) = input {
            match self.presses.iter_mut().find(|(known, _)| *known == key) {
                Some((_, count)) => *count += 1,
                None => self.presses.push((key, 1)),
            }
        }
        self.remember(input.into());
        self.resources.send(input);
    }

    /// Gives the [live](crate::scene::Field::live) field at `path` a new RON `value`, as the panel does.
    pub fn set(&mut self, path: &str, value: &str) -> Result<(), Invalid> {
        check_is_live(D::Scene::FIELDS, path)?;
        let changed = change::apply(&*self.resource::<D::Scene>(), path, value)?;
        changed.check()?;
        *self.resource_mut() = changed;
        self.remember(Action::Set(path.to_owned(), value.to_owned()));
        Ok(())
    }

    /// Makes `start`, the scene that this began from, into one that plays all that has been sent and
    /// set so far, and then the rest of its own script. With the same kernel it gives the same run.
    pub fn replay(&self, mut start: D::Scene) -> D::Scene {
        if let Some(script) = start.script() {
            script.actions = self.history.clone();
            for pending in self.waiting.iter().rev() {
                script.actions.push((pending.step, pending.action.clone()));
            }
            script.skip = self.steps_done();
            script.kernel = Some(*self.resource::<Kernel>());
        }
        start
    }

    /// The entity that a click along `ray` would inspect.
    #[doc(hidden)]
    pub fn pick(&self, ray: Ray) -> Option<Entity> {
        (D::inspector().pick)(&self.world, &self.resources, ray)
    }

    pub(crate) fn steps_done(&self) -> u64 {
        self.resource::<Clock>().step
    }

    fn remember(&mut self, action: Action) {
        // A scene with no script cannot be replayed.
        if self.resource_mut::<D::Scene>().script().is_some() {
            self.history.push((self.steps_done(), action));
        }
    }

    fn play_script(&mut self) -> Result<(), Invalid> {
        let now = self.steps_done();
        while let Some(Pending { id, action, .. }) = self.waiting.pop_if(|next| next.step <= now) {
            match action.effect() {
                Effect::Send(input) => self.send(input),
                Effect::Set { path, value } => self.set(path, value).map_err(|fault| {
                    Invalid::new(format!("script.actions.{id}"), fault.to_string())
                })?,
            }
        }
        Ok(())
    }

    /// The entities.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The entities, to tag, add to or despawn between steps.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// For a demo's own functions that add to its world.
    #[doc(hidden)]
    pub fn resources_mut(&mut self) -> &mut Resources {
        &mut self.resources
    }

    /// The demo's counts, as in the report.
    pub fn stats(&self) -> Stats {
        D::stats(&self.world, &self.resources)
    }

    /// How long each system of a step takes, as in the report.
    pub fn step_timings(&self) -> Vec<SystemTiming<'_>> {
        self.schedule.timings(Stage::Fixed)
    }

    #[cfg(feature = "window")]
    pub(crate) fn live_stats(&self) -> Stats {
        D::live_stats(&self.world, &self.resources)
    }

    pub(crate) fn inputs(&self) -> Vec<std::path::PathBuf> {
        self.resource::<MeshLoader>().companions().to_vec()
    }

    /// The mode that one of the demo's keys has switched to, if it is a switch.
    #[cfg(feature = "window")]
    pub(crate) fn mode(&self, key: char) -> Option<&'static str> {
        let presses = self.presses.iter().find(|(known, _)| *known == key);
        D::mode(key, presses.map_or(0, |&(_, count)| count), &self.resource())
    }

    /// Writes the export, if one was asked for.
    pub(crate) fn export(&self) -> Option<Result<(), Error>> {
        Some(self.export_to(&*self.resources.get()?))
    }

    pub(crate) fn export_to(&self, to: &Export) -> Result<(), Error> {
        self.check_is_finite()?;
        D::export(&self.world, &self.resources, to)
    }

    /// Writes the state as JSON, as `--dump` does. It fails if a number is not finite.
    pub fn write_dump(&self, writer: impl std::io::Write) -> std::io::Result<()> {
        dump::write_finite_json(writer, &D::dump(&self.world, &self.resources))
    }

    /// A hash of every byte of the dump.
    pub fn state_hash(&self) -> Result<u64, Error> {
        let mut hasher = dump::Fnv1a::default();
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

/// Takes the actions out of the scene, so that a long script does not slow each change to it.
fn take_script(scene: &mut impl Scene) -> Vec<Pending> {
    let mut waiting = Vec::new();
    if let Some(script) = scene.script() {
        for (index, (step, action)) in std::mem::take(&mut script.actions).into_iter().enumerate() {
            waiting.push(Pending { id: ActionId::new(index), step, action });
        }
    }
    waiting.sort_by_key(|pending| std::cmp::Reverse((pending.step, pending.id)));
    waiting
}
