//! A built schedule: what a game's loop calls.

use std::fmt;
use std::time::Duration;

use hecs::World;

use super::archive::{Archive, Snapshot};
use super::phase::Phase;
use super::stage::{Stage, StageLabel};
use super::stages::Stages;
use super::timing::{Span, SystemTiming};
use super::transition::{self, Machine};
use crate::clock::FixedClock;
use crate::error::RunError;
use crate::resources::Resources;
use crate::snapshot::error::SnapshotError;
use crate::time::Instant;

/// Systems in stages, ready to run.
///
/// Running a stage gives the result of calling its systems one after another, whatever the number
/// of threads. Systems that do not conflict overlap on the current rayon pool, whenever their
/// measured cost makes that worth it. The [crate page](crate) has an example.
pub struct Schedule {
    pub(super) stages: Stages,
    /// One for each type of state.
    pub(super) machines: Vec<Machine>,
    pub(super) archive: Result<Archive, SnapshotError>,
}

impl Schedule {
    /// Runs the systems of `stage` once, applies their commands, and makes the changes of state that
    /// they asked for. A change that was asked for from outside is made first.
    #[inline]
    pub fn run(
        &mut self,
        stage: Stage,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), RunError> {
        self.run_any(stage, world, resources)
    }

    /// As [`run`](Self::run), for a stage of your own. It fails if no system was added to it.
    pub fn run_stage(
        &mut self,
        stage: impl StageLabel,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), RunError> {
        if self.stages.table.index_of(&stage).is_none() {
            let cause = format!("no system was added to the stage {stage:?} with `add_to`");
            return Err(RunError::new("run_stage", &cause));
        }
        self.run_any(stage, world, resources)
    }

    #[inline]
    fn run_any(
        &mut self,
        stage: impl StageLabel,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), RunError> {
        if self.machines.is_empty() {
            self.stages.run(&stage, world, resources)
        } else {
            transition::run_between_changes(
                stage,
                &self.machines,
                &mut self.stages,
                world,
                resources,
            )
        }
    }

    /// Runs [`Stage::Fixed`] as often as the [`FixedClock`] resource asks for a frame that took
    /// `frame_time`, and then [`Stage::Frame`] once. It fails if there is no such resource, and
    /// a step that fails ends the frame.
    ///
    /// ```
    /// use std::time::Duration;
    /// use hecs_scheduler::{FixedClock, Res, ResMut, Schedule};
    /// # use hecs_scheduler::{Resources, hecs::World};
    ///
    /// struct Ball { before: f32, now: f32, drawn: f32 }
    ///
    /// fn roll(clock: Res<FixedClock>, mut ball: ResMut<Ball>) {
    ///     ball.before = ball.now;
    ///     ball.now += 8.0 * clock.dt();
    /// }
    ///
    /// fn draw(clock: Res<FixedClock>, mut ball: ResMut<Ball>) {
    ///     ball.drawn = ball.before + (ball.now - ball.before) * clock.blend();
    /// }
    ///
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// let mut schedule = Schedule::builder()
    ///     .resource(FixedClock::new(8))
    ///     .resource(Ball { before: 0.0, now: 0.0, drawn: 0.0 })
    ///     .fixed(roll)
    ///     .frame(draw)
    ///     .build(&mut world, &mut resources)?;
    /// schedule.run_frame(Duration::from_secs_f32(2.5 / 8.0), &mut world, &mut resources)?;
    /// assert_eq!(resources.get::<Ball>().unwrap().drawn, 1.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_frame(
        &mut self,
        frame_time: Duration,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), RunError> {
        let Some(clock) = resources.get_mut::<FixedClock>() else {
            let cause = "there is no clock: add `.resource(FixedClock::new(60))` to the builder";
            return Err(RunError::new("run_frame", cause));
        };
        for _ in 0..clock.advance(frame_time) {
            self.run(Stage::Fixed, world, resources)?;
        }
        self.run(Stage::Frame, world, resources)
    }

    /// Copies the game as it is: every entity, the states, the clock, and the resources, events and locals of
    /// the types named by [`ScheduleBuilder::saved`](crate::ScheduleBuilder::saved).
    ///
    /// It refuses a game in which something that changes is not registered. What it cannot see is
    /// left out: a closure's captures, a [`System`](crate::System)'s fields, and an unregistered
    /// resource that only commands, exclusive systems or your own loop write.
    ///
    /// ```
    /// use hecs_scheduler::{Commands, Local, Schedule, Stage};
    /// use hecs_scheduler::hecs::Entity;
    /// # use hecs_scheduler::{Resources, hecs::World};
    ///
    /// #[derive(Clone, PartialEq, Debug)]
    /// struct Egg(u32);
    ///
    /// fn lay(mut laid: Local<u32>, mut commands: Commands) {
    ///     *laid += 1;
    ///     commands.spawn((Egg(*laid),));
    /// }
    ///
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// let builder = Schedule::builder().saved::<Egg>().saved::<u32>().fixed(lay);
    /// let mut schedule = builder.build(&mut world, &mut resources)?;
    /// let snapshot = schedule.save(&mut world, &resources)?;
    /// let mut futures = Vec::new();
    /// for _ in 0..2 {
    ///     schedule.restore(&snapshot, &mut world, &mut resources)?;
    ///     schedule.run(Stage::Fixed, &mut world, &mut resources)?;
    ///     let eggs = world.query_mut::<(Entity, &Egg)>().into_iter();
    ///     futures.push(Vec::from_iter(eggs.map(|(entity, egg)| (entity, egg.clone()))));
    /// }
    /// assert_eq!(futures[0], futures[1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(
        &mut self,
        world: &mut World,
        resources: &Resources,
    ) -> Result<Snapshot, SnapshotError> {
        self.archive.as_ref().map_err(Clone::clone)?.save(&mut self.stages, world, resources)
    }

    /// Puts the game back as it was. From there it runs on to the same bits, with the same entity ids
    /// and the same order of iteration. The snapshot may be of another schedule that was built alike.
    pub fn restore(
        &mut self,
        snapshot: &Snapshot,
        world: &mut World,
        resources: &mut Resources,
    ) -> Result<(), SnapshotError> {
        let archive = self.archive.as_ref().map_err(Clone::clone)?;
        archive.restore(snapshot, &mut self.stages, world, resources)
    }

    /// What each system of `stage` costs, in schedule order.
    ///
    /// Systems so cheap that reading the clock would slow them are timed on a sample of runs.
    ///
    /// ```
    /// # use hecs_scheduler::{Resources, Schedule, Stage, hecs::World};
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// fn nap() {
    ///     std::thread::sleep(std::time::Duration::from_millis(2));
    /// }
    ///
    /// let mut schedule = Schedule::builder().fixed(nap).build(&mut world, &mut resources)?;
    /// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
    /// let timing = &schedule.timings(Stage::Fixed)[0];
    /// assert_eq!(timing.name, "nap");
    /// assert!(timing.mean.as_millis() >= 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn timings(&self, stage: Stage) -> Vec<SystemTiming<'_>> {
        self.stage_timings(stage)
    }

    /// As [`timings`](Self::timings), for a stage of your own.
    pub fn stage_timings(&self, stage: impl StageLabel) -> Vec<SystemTiming<'_>> {
        self.stages.phases_of(&stage).iter().flat_map(Phase::timings).collect()
    }

    /// From now on, times every run and not a sample, so that a rare slow one is never missed. It
    /// costs a clock reading for each system.
    pub fn time_every_run(&mut self) {
        self.stages.timing.every_run = true;
    }

    /// From now on, records a [`Span`] for every run of every system.
    ///
    /// ```
    /// # use hecs_scheduler::{Resources, Schedule, Stage, hecs::World};
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// fn think() {}
    ///
    /// let mut schedule = Schedule::builder().fixed(think).build(&mut world, &mut resources)?;
    /// schedule.start_trace();
    /// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
    /// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
    /// let spans = schedule.take_trace();
    /// assert_eq!(spans.iter().map(|span| &*span.system).collect::<Vec<_>>(), ["think", "think"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start_trace(&mut self) {
        self.stages.timing.trace_start.get_or_insert_with(Instant::now);
    }

    /// Records no more spans. Those that there are can still be taken.
    pub fn stop_trace(&mut self) {
        self.stages.timing.trace_start = None;
    }

    /// The spans recorded since the last call, by start time. They pile up until taken.
    pub fn take_trace(&mut self) -> Vec<Span> {
        let mut spans = Vec::new();
        for stage in &mut self.stages.table.0 {
            for phase in &mut stage.content {
                phase.drain_spans((stage.kind, &stage.name), &mut spans);
            }
        }
        spans.sort_by_key(|span| span.start);
        spans
    }

    #[doc(hidden)]
    pub fn needs_main_thread(&self) -> bool {
        self.stages.all_phases().any(Phase::needs_main_thread)
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for stage in &self.stages.table.0 {
            let timings = stage.content.iter().flat_map(Phase::timings);
            let names: Vec<&str> = timings.map(|timing| timing.name).collect();
            match stage.kind {
                Stage::Other => map.entry(&format_args!("{}", stage.name), &names),
                built_in => map.entry(&built_in, &names),
            };
        }
        map.finish()
    }
}
