//! The window round a demo: its frame loop, controls, panel, reloading and recording.
//!
//! Each part uses only those below it:
//!
//! | Part | Duty |
//! | --- | --- |
//! | `window` | Opens the window |
//! | `frame_loop` | Turns keys, the mouse, fingers and the panel into commands, steps, draws and records |
//! | `interpreter` | Carries out the commands |
//! | `exporter` | Writes what `--export` and `--prefab` would |
//! | `loader` | Starts a scene in place of the running one |
//! | `state` | Holds the parts below, which the commands act on |
//! | `ui` | The overlay and the panel |
//! | `viewport` | The camera and the renderer |
//! | `workbench`, `playback` | What is being run, and how |

mod browser;
mod command;
mod controls;
mod dropped;
mod edits;
mod events;
mod exporter;
mod frame_loop;
mod interpreter;
mod link;
mod loader;
mod pacer;
mod playback;
mod recorder;
mod screenshot;
mod state;
mod touch;
mod ui;
mod viewport;
mod watch;
mod wheel;
mod window;
mod workbench;

pub(crate) use window::run;
