//! The orbit camera: the demo's framing, plus what the player has done to it.

use glam::camera::rh::{proj::opengl, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::input::Ray;

/// From top to bottom of the window's [`frame_height`].
const FIELD_OF_VIEW: f32 = 50.0 * std::f32::consts::PI / 180.0;
/// A narrower window, such as an upright phone, sees as far to each side as one of this shape.
const NARROWEST: f32 = 4.0 / 3.0;
/// Just short of straight up or down, where "up" has no meaning.
const MAX_PITCH: f32 = 1.55;
/// Radians for a drag across the [`frame_height`].
const ORBIT_RATE: f32 = 4.0;
/// The distance is multiplied by this for each notch of the wheel.
const ZOOM_PER_NOTCH: f32 = 0.88;

/// A camera on a sphere round a point. The player's orbit, pan and zoom are added to it, so a demo
/// may move it every frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Framing {
    /// The point looked at.
    pub focus: Vec3,
    /// Metres from the focus.
    pub distance: f32,
    /// Radians round the vertical. At 0 the camera is on the +z side.
    pub yaw: f32,
    /// Radians above the horizontal.
    pub pitch: f32,
    /// The camera stays above this height.
    pub floor: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { focus: Vec3::ZERO, distance: 20.0, yaw: 0.0, pitch: 0.3, floor: f32::NEG_INFINITY }
    }
}

impl Framing {
    /// The least distance from which a picture of 16:9 shows all these points, with this focus, yaw and pitch.
    pub fn distance_to_show(&self, points: impl IntoIterator<Item = Vec3>) -> f32 {
        let (back, right) = axes(self.yaw, self.pitch);
        let half_height = (FIELD_OF_VIEW / 2.0).tan();
        let needed = |point: Vec3| {
            let arm = point - self.focus;
            let aside = (arm.dot(right).abs() * 9.0 / 16.0).max(arm.dot(back.cross(right)).abs());
            arm.dot(back) + aside / half_height
        };
        points.into_iter().map(needed).fold(0.0, f32::max)
    }
}

/// From the focus towards the eye, and to the right of the picture.
fn axes(yaw: f32, pitch: f32) -> (Vec3, Vec3) {
    let back = Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
    (back, Vec3::new(yaw.cos(), 0.0, -yaw.sin()))
}

/// Drags are in [`frame_height`]s, with y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    Reset,
}

#[cfg_attr(not(feature = "window"), allow(dead_code))]
impl Motion {
    /// Makes the picture `factor` times as large.
    pub(crate) fn magnify(factor: f32) -> Self {
        Self::Zoom(-factor.log(ZOOM_PER_NOTCH))
    }

    /// Turns the ground clockwise, as it is seen from above.
    pub(crate) fn twist(radians: f32) -> Self {
        Self::Orbit(Vec2::new(-radians / ORBIT_RATE, 0.0))
    }
}

/// The part of a window's height that the demo's framing fills. It is all of it, unless that is narrow.
pub(crate) fn frame_height(size: Vec2) -> f32 {
    size.y.min(size.x / NARROWEST)
}

/// Half the picture's height, a metre from the eye.
fn half_height(size: Vec2) -> f32 {
    (FIELD_OF_VIEW / 2.0).tan() * (size.y / frame_height(size))
}

/// What the player has added to the demo's framing. A saved scene holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Viewpoint {
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
    /// In notches of the wheel.
    pub(crate) zoom: f32,
    pub(crate) pan: Vec3,
}

impl Viewpoint {
    pub(crate) const MAX_ZOOM: f32 = 36.0;
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Camera {
    pub(crate) viewpoint: Viewpoint,
    /// The shares of the window that something hides, from the left and from the bottom. The focus is in the
    /// middle of the rest.
    pub(crate) covered: Vec2,
    /// The framing of the last view. A pan follows its axes and scale.
    framing: Framing,
}

/// The camera of one frame.
pub(crate) struct View {
    pub(crate) eye: Vec3,
    pub(crate) focus: Vec3,
    pub(crate) right: Vec3,
    pub(crate) up: Vec3,
    pub(crate) world_to_clip: Mat4,
    /// The window, in the units of the mouse position.
    pub(crate) size: Vec2,
    covered: Vec2,
}

impl Camera {
    pub(crate) fn apply(&mut self, motion: Motion) {
        match motion {
            Motion::Orbit(drag) => {
                self.viewpoint.yaw =
                    (self.viewpoint.yaw - drag.x * ORBIT_RATE) % std::f32::consts::TAU;
                let pitch = self.framing.pitch + self.viewpoint.pitch + drag.y * ORBIT_RATE;
                self.viewpoint.pitch = pitch.clamp(-MAX_PITCH, MAX_PITCH) - self.framing.pitch;
            }
            Motion::Pan(drag) => {
                // What lies at the focus follows the pointer exactly.
                let view = self.view(&{ self.framing }, Vec2::ONE);
                let height = 2.0 * view.eye.distance(view.focus) * (FIELD_OF_VIEW / 2.0).tan();
                self.viewpoint.pan += (view.up * drag.y - view.right * drag.x) * height;
            }
            Motion::Zoom(notches) => {
                self.viewpoint.zoom = (self.viewpoint.zoom + notches)
                    .clamp(-Viewpoint::MAX_ZOOM, Viewpoint::MAX_ZOOM);
            }
            Motion::Reset => self.viewpoint = Viewpoint::default(),
        }
    }

    pub(crate) fn view(&mut self, framing: &Framing, size: Vec2) -> View {
        self.framing = *framing;
        let distance = framing.distance * ZOOM_PER_NOTCH.powf(self.viewpoint.zoom);
        let yaw = framing.yaw + self.viewpoint.yaw;
        let pitch = (framing.pitch + self.viewpoint.pitch).clamp(-MAX_PITCH, MAX_PITCH);
        let (back, right) = axes(yaw, pitch);
        let focus = framing.focus + self.viewpoint.pan;
        let mut eye = focus + back * distance;
        eye.y = eye.y.max(framing.floor);

        let up = (eye - focus).normalize_or(back).cross(right);
        let (near, far) = (distance * 0.01, distance.max(framing.distance) * 200.0);
        let is_narrow = frame_height(size) < size.y;
        let angle = if is_narrow { 2.0 * half_height(size).atan() } else { FIELD_OF_VIEW };
        let mut projection = opengl::perspective(angle, size.x / size.y, near, far);
        [projection.z_axis.x, projection.z_axis.y] = (-self.covered).to_array();
        View {
            eye,
            focus,
            right,
            up,
            world_to_clip: projection * look_at_mat4(eye, focus, up),
            size,
            covered: self.covered,
        }
    }
}

impl View {
    /// The direction of the middle of the picture, and the offsets from it to the middles of the right and top edges.
    pub(crate) fn frustum_axes(&self) -> [Vec3; 3] {
        let half_height = half_height(self.size);
        let half_width = half_height * self.size.x / self.size.y;
        let [right, up] = [self.right * half_width, self.up * half_height];
        [self.up.cross(self.right) - right * self.covered.x - up * self.covered.y, right, up]
    }

    /// Where a point in front of the camera is in the window.
    pub(crate) fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.world_to_clip * point.extend(1.0);
        (clip.w > 0.0)
            .then(|| Vec2::new(clip.w + clip.x, clip.w - clip.y) / clip.w * self.size / 2.0)
    }

    pub(crate) fn ray_through(&self, pixel: Vec2) -> Ray {
        let [forward, right, up] = self.frustum_axes();
        let centred = pixel / self.size * 2.0 - 1.0;
        Ray {
            origin: self.eye,
            direction: (forward + right * centred.x - up * centred.y).normalize(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

    #[test]
    fn a_ray_passes_through_what_its_pixel_shows() {
        let mut camera = Camera::default();
        camera.apply(Motion::Orbit(Vec2::new(0.3, 0.1)));
        let view = camera.view(&Framing::default(), SIZE);
        let pixel = Vec2::new(200.0, 600.0);
        let ray = view.ray_through(pixel);
        assert!(view.pixel_of(ray.origin + ray.direction * 9.0).unwrap().distance(pixel) < 0.05);
    }

    #[test]
    fn from_the_distance_that_shows_a_point_it_is_on_the_edge_of_the_picture() {
        for point in [Vec3::new(9.0, 1.0, 2.0), Vec3::new(-1.0, -7.0, 3.0)] {
            let mut framing = Framing { yaw: 0.6, focus: Vec3::Y, ..Framing::default() };
            framing.distance = framing.distance_to_show([point, Vec3::Y]);
            let pixel = Camera::default().view(&framing, SIZE).pixel_of(point).unwrap();
            assert!(pixel.min(SIZE - pixel).min_element().abs() < 0.05, "{pixel}");
        }
    }

    #[test]
    fn beside_the_panel_the_focus_is_in_the_middle_of_the_rest() {
        let mut camera = Camera { covered: Vec2::new(0.5, 0.0), ..Camera::default() };
        let view = camera.view(&Framing::default(), Vec2::new(800.0, 400.0));
        let middle = Vec2::new(600.0, 200.0);
        assert!(view.pixel_of(view.focus).unwrap().distance(middle) < 0.05);
        let to_the_focus = (view.focus - view.eye).normalize();
        assert!(view.ray_through(middle).direction.distance(to_the_focus) < 1e-4);
    }

    #[test]
    fn above_the_panel_on_an_upright_phone_the_picture_follows_two_fingers() {
        let (size, framing) =
            (Vec2::new(390.0, 844.0), Framing { pitch: 1.5, ..Framing::default() });
        let seen_after = |motion| {
            let mut camera = Camera { covered: Vec2::new(0.0, 0.5), ..Camera::default() };
            camera.view(&framing, size);
            camera.apply(motion);
            let view = camera.view(&framing, size);
            let pixel = view.pixel_of(Vec3::X).unwrap();
            assert!(
                view.ray_through(pixel).direction.distance((Vec3::X - view.eye).normalize()) < 1e-4
            );
            pixel - Vec2::new(195.0, 211.0)
        };
        let before = seen_after(Motion::Reset);
        assert!(
            (before.x - 195.0 * 0.75 / 20.0 / 25_f32.to_radians().tan()).abs() < 0.05,
            "{before}"
        );
        assert!(seen_after(Motion::magnify(2.0)).distance(before * 2.0) < 0.05);
        assert!((before.angle_to(seen_after(Motion::twist(0.5))) - 0.5).abs() < 0.03);
        let shift = Vec2::new(30.0, 50.0);
        assert!(
            seen_after(Motion::Pan(shift / frame_height(size))).distance(before + shift) < 0.05
        );
    }

    #[test]
    fn a_pan_keeps_the_focus_under_the_pointer() {
        let mut camera = Camera::default();
        camera.apply(Motion::Pan(Vec2::new(72.0, -36.0) / SIZE.y));
        let view = camera.view(&Framing::default(), SIZE);
        assert!(view.pixel_of(Vec3::ZERO).unwrap().distance(Vec2::new(712.0, 324.0)) < 0.05);
    }
}
