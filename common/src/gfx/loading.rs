//! Builds a scene on other threads, so that the window can show a progress bar meanwhile.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use crate::app::run::Job;
use crate::app::{Demo, Error, Progress, Simulation};

pub(super) struct Loading<D: Demo> {
    pub(super) progress: Progress,
    started: Receiver<Result<Simulation<D>, Error>>,
}

impl<D: Demo> Loading<D> {
    pub(super) fn begin(job: &Job<D>) -> Result<Self, Error> {
        let simulation = job.assemble()?;
        let (progress, (sender, started)) = (simulation.resource::<Progress>().clone(), channel());
        let start = move || _ = sender.send(simulation.start());
        if D::SLOW_TO_START {
            // The window's thread is one of the usual pool, so this takes a pool of its own.
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
            pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))?
                .spawn(start);
        } else {
            start();
        }
        Ok(Self { progress, started })
    }

    /// The simulation, if it is ready within `patience`.
    pub(super) fn wait(
        &self,
        job: &Job<D>,
        patience: Duration,
    ) -> Result<Option<Simulation<D>>, Error> {
        match self.started.recv_timeout(patience) {
            Ok(started) => job.announce(started).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Error::new("the scene could not be built")),
        }
    }
}
