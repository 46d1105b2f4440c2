//! All that the player can ask of the window.

use std::path::PathBuf;

use crate::app::kernel::Kernel;
use crate::canvas::Quality;
use crate::canvas::camera::Motion;
use crate::input::{Input, Ray};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    TogglePause,
    SingleStep,
    ToggleSlowMotion,
    /// Simulated seconds in a real one.
    Speed(f64),
    Quality(Quality),
    Threads(usize),
    Kernel(Kernel),
    Restart,
    /// Read the scene's file again.
    Reload,
    /// A scene file, the name of a built-in scene, or a mesh.
    Open(PathBuf),
    /// The files that were dropped on the window together.
    Drop(Vec<PathBuf>),
    /// The path of a field, and its new value as RON.
    Edit(String, String),
    /// Those that wait for a restart.
    DiscardEdits,
    /// The refused values at this path, and inside it.
    Withdraw(String),
    Save(Save),
    Export(PathBuf),
    /// Into this folder.
    Prefab(PathBuf),
    CopyLink,
    Screenshot,
    ToggleOverlay,
    TogglePanel,
    Pick(Ray),
    Camera(Motion),
    Demo(Input),
    Quit,
    /// One that loses something, once the player has agreed to that.
    Agreed(Box<Self>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Save {
    pub(super) path: PathBuf,
    pub(super) as_replay: bool,
}
