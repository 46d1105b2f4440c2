//! How far a long job has got, and what it has to tell the user.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A job shorter than this shows no bar.
pub(crate) const PATIENCE: Duration = Duration::from_millis(400);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 30;

/// A resource through which start-up systems drive the progress bar. Clones share one state, so any
/// thread may watch or advance it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    done: AtomicUsize,
    words: Mutex<Words>,
}

#[derive(Debug, Default)]
struct Words {
    task: &'static str,
    total: usize,
    notes: Vec<String>,
}

impl Progress {
    /// Starts a task of `total` items, or of no known length if that is 0.
    pub fn begin(&self, task: &'static str, total: usize) {
        let mut words = self.words();
        (words.task, words.total) = (task, total);
        self.0.done.store(0, Relaxed);
    }

    /// Counts `items` more as done.
    pub fn advance(&self, items: usize) {
        self.0.done.fetch_add(items, Relaxed);
    }

    /// The task, and the share of it that is done if its length is known.
    pub(crate) fn now(&self) -> (&'static str, Option<f32>) {
        let Words { task, total, .. } = *self.words();
        (task, (total > 0).then(|| (self.0.done.load(Relaxed) as f32 / total as f32).min(1.0)))
    }

    /// Adds a line that the shell prints on standard error when the scene is ready.
    pub fn note(&self, line: impl Into<String>) {
        self.words().notes.push(line.into());
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        self.words().notes.clone()
    }

    /// Runs `job`, with a bar on standard error if that is a terminal.
    pub(super) fn on_terminal<T>(&self, job: impl FnOnce() -> T) -> T {
        if !std::io::stderr().is_terminal() {
            return job();
        }
        let (running, finished) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (mut wait, mut width) = (PATIENCE, 0);
                while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    let line = self.line();
                    (wait, width) = (REDRAW_INTERVAL, width.max(line.len()));
                    let _ = write!(std::io::stderr(), "\r{line:width$}");
                }
                if width > 0 {
                    let _ = write!(std::io::stderr(), "\r{:width$}\r", "");
                }
            });
            let _running = running;
            job()
        })
    }

    fn line(&self) -> String {
        match self.now() {
            (task, Some(share)) => {
                let bar = "#".repeat((share * BAR_WIDTH as f32) as usize);
                format!("[{bar:BAR_WIDTH$}] {:3.0}% {task}", share * 100.0)
            }
            (task, None) => task.to_owned(),
        }
    }

    fn words(&self) -> MutexGuard<'_, Words> {
        self.0.words.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_shows_the_share_of_the_latest_task() {
        let progress = Progress::default();
        progress.begin("first", 10);
        progress.advance(9);
        progress.clone().begin("carving", 200);
        progress.advance(50);
        assert_eq!(progress.line(), format!("[#######{}]  25% carving", " ".repeat(23)));
    }
}
