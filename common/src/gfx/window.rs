//! Opens the window, or says why it cannot.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};

use super::loading::Loading;
use super::player;
use crate::app::progress::PATIENCE;
use crate::app::run::Job;
use crate::app::{Demo, Error};
use crate::ecs::error::panic_message;

pub(crate) fn run<D: Demo>(job: Job<D>) -> Result<(), Error> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let linux_backend = match (is_set("DISPLAY"), is_set("WAYLAND_DISPLAY")) {
        (false, false) if cfg!(target_os = "linux") => {
            return Err(no_window("neither DISPLAY nor WAYLAND_DISPLAY is set"));
        }
        (false, true) => LinuxBackend::WaylandOnly,
        _ => LinuxBackend::X11Only,
    };
    let config = Conf {
        window_title: D::NAME.to_owned(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        sample_count: 4,
        platform: Platform { linux_backend, ..Platform::default() },
        ..Conf::default()
    };
    // Most faults show at once, and are then told with no window flashing by.
    let loading = Loading::begin(&job)?;
    let ready = loading.wait(&job, PATIENCE)?;

    // miniquad panics when it cannot reach the display or get a GL context. Until the window is
    // open, a panic is therefore an ordinary failure, and is caught and not printed.
    let opened = Arc::new(AtomicBool::new(false));
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new({
        let opened = Arc::clone(&opened);
        move |info| {
            if opened.load(Ordering::Relaxed) {
                usual_hook(info);
            }
        }
    }));
    let outcome = Rc::new(RefCell::new(None));
    let play = {
        let (opened, outcome) = (Arc::clone(&opened), Rc::clone(&outcome));
        async move {
            opened.store(true, Ordering::Relaxed);
            // Files are written in here, since on macOS the event loop never returns.
            let result = player::play(job, loading, ready).await;
            outcome.replace(Some(result));
        }
    };
    match panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(config, play))) {
        Ok(()) => outcome.take().unwrap_or_else(|| Err(no_window("it closed before it was ready"))),
        Err(payload) if opened.load(Ordering::Relaxed) => panic::resume_unwind(payload),
        Err(payload) => Err(no_window(&format!(
            "no display with an OpenGL driver answered ({})",
            panic_message(&*payload)
        ))),
    }
}

fn no_window(reason: &str) -> Error {
    Error::new(format!("cannot open a window: {reason}; use --headless to run without one"))
}
