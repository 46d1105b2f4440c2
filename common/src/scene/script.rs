//! What a player did, as part of a scene.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use simulation_basics::{Invalid, each, in_range, vector_within};

use super::field::Field;
use crate::app::kernel::Kernel;
use crate::canvas::camera::Viewpoint;
use crate::input::{Input, Ray};

/// The furthest from the origin that a ray starts, or the camera is panned.
const MAX_COORDINATE: f32 = 1e9;

/// Actions to play at given steps, and how a window first shows the scene. A scene that has this as
/// its field `script`, and gives it in [`Scene::script`](crate::scene::Scene::script), can be saved with what its player did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    pub(crate) camera: Viewpoint,
    /// Steps that a window runs before it first draws.
    pub(crate) skip: u64,
    /// The one that the actions were played on. It runs unless `--kernel` names the other.
    pub(crate) kernel: Option<Kernel>,
    pub(crate) actions: Vec<Cue>,
}

/// An action, and the step before which it is played.
pub(crate) type Cue = (u64, Action);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Action {
    Key(char),
    Click {
        origin: Vec3,
        direction: Vec3,
    },
    Hold {
        origin: Vec3,
        direction: Vec3,
    },
    Release,
    /// The path of a live field, and its new value as RON.
    Set(String, String),
}

pub(crate) enum Effect<'a> {
    Send(Input),
    Set { path: &'a str, value: &'a str },
}

impl From<Input> for Action {
    fn from(input: Input) -> Self {
        match input {
            Input::Key(key) => Self::Key(key),
            Input::Click(Ray { origin, direction }) => Self::Click { origin, direction },
            Input::Hold(Ray { origin, direction }) => Self::Hold { origin, direction },
            Input::Release => Self::Release,
        }
    }
}

impl Action {
    pub(crate) fn effect(&self) -> Effect<'_> {
        // A recorded direction keeps its bits, and a written one may have any length.
        let ray = |origin, direction: Vec3| Ray {
            origin,
            direction: if direction.is_normalized() { direction } else { direction.normalize() },
        };
        match *self {
            Self::Key(key) => Effect::Send(Input::Key(key.to_ascii_lowercase())),
            Self::Click { origin, direction } => Effect::Send(Input::Click(ray(origin, direction))),
            Self::Hold { origin, direction } => Effect::Send(Input::Hold(ray(origin, direction))),
            Self::Release => Effect::Send(Input::Release),
            Self::Set(ref path, ref value) => Effect::Set { path, value },
        }
    }

    fn check(&self, fields: &'static [Field]) -> Result<(), Invalid> {
        match *self {
            Self::Key(key) if !key.is_ascii_alphanumeric() => {
                Err(Invalid::new("", "a key is a letter or a digit"))
            }
            Self::Click { origin, direction } | Self::Hold { origin, direction } => {
                vector_within("origin", origin, MAX_COORDINATE)?;
                vector_within("direction", direction, MAX_COORDINATE)?;
                let is_usable = direction.length() > 1e-9;
                is_usable.then_some(()).ok_or_else(|| Invalid::new("direction", "must not be zero"))
            }
            Self::Set(ref path, _) => check_is_live(fields, path),
            Self::Key(_) | Self::Release => Ok(()),
        }
    }
}

pub(crate) fn check_is_live(fields: &'static [Field], path: &str) -> Result<(), Invalid> {
    let cause = || format!("`{path}` is not a field that can change while the simulation runs");
    let is_live = Field::find(fields, path).is_some_and(|field| field.is_live);
    is_live.then_some(()).ok_or_else(|| Invalid::new("", cause()))
}

impl Script {
    pub(super) fn check(&self, fields: &'static [Field]) -> Result<(), Invalid> {
        let Viewpoint { yaw, pitch, zoom, pan } = self.camera;
        in_range("camera.yaw", yaw, -7.0..=7.0)?;
        in_range("camera.pitch", pitch, -7.0..=7.0)?;
        in_range("camera.zoom", zoom, -Viewpoint::MAX_ZOOM..=Viewpoint::MAX_ZOOM)?;
        vector_within("camera.pan", pan, MAX_COORDINATE)?;
        each("actions", &self.actions, |cue| cue.1.check(fields).map_err(|fault| fault.inside(1)))
    }
}
