//! What the player does, as data.

use glam::Vec3;

use crate::ecs::EventReader;

/// A half-line in the scene, such as the one from the camera through the mouse pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

/// An event that the window sends, and that tests and scripts can send too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A key of the demo's [`Control`]s was pressed.
    Key(char),
    /// The left button was pressed and soon let go.
    Click(Ray),
    /// The left button has been down for a while. Sent again whenever the ray changes.
    Hold(Ray),
    /// A hold has ended.
    Release,
}

impl EventReader<'_, Input> {
    /// Reads the new events, flips `switch` for each press of `key`, and returns it.
    pub fn toggle(&mut self, key: char, switch: &mut bool) -> bool {
        *switch ^= self.read().filter(|&&input| input == Input::Key(key)).count() % 2 == 1;
        *switch
    }
}

/// A line of the on-screen key list, and what the shell listens for on the demo's behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// A lower-case letter or a digit, and what it does.
    Key(char, &'static str),
    /// What a click does. The left button then no longer turns the camera.
    Click(&'static str),
    /// What holding the left button does. It then no longer turns the camera.
    Hold(&'static str),
}
