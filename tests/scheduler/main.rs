//! The scheduler, through its public interface.

mod changes;
mod commands;
mod failures;
mod graph;
mod labels;
mod lookups;
mod ordering;
mod parameters;
mod random_schedules;
mod snapshots;
mod states;

use hecs::World;
use hecs_scheduler::{BuildError, Resources, RunError, Schedule, ScheduleBuilder, Stage};

/// A schedule with the world and resources that it was built on.
struct Game {
    schedule: Schedule,
    world: World,
    resources: Resources,
}

impl Game {
    fn build(builder: ScheduleBuilder) -> Result<Self, BuildError> {
        let (mut world, mut resources) = (World::new(), Resources::new());
        Ok(Self { schedule: builder.build(&mut world, &mut resources)?, world, resources })
    }

    fn new(builder: ScheduleBuilder) -> Self {
        Self::build(builder).unwrap()
    }

    fn run(&mut self, stage: Stage) -> Result<(), RunError> {
        self.schedule.run(stage, &mut self.world, &mut self.resources)
    }

    fn step(&mut self) -> &mut Self {
        self.run(Stage::Fixed).unwrap();
        self
    }

    fn get<T: Clone + 'static>(&self) -> T {
        self.resources.get::<T>().unwrap().clone()
    }
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Long enough that the executor finds threads worth waking.
fn work_a_while() {
    std::thread::sleep(std::time::Duration::from_micros(150));
}
