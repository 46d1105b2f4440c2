//! What a frame shows, as plain data.
//!
//! Per-frame systems fill the [`Canvas`], and the renderer draws it. Nothing here touches the GPU,
//! so the same systems run, and can be tested and timed, with no window.

#![cfg_attr(not(feature = "window"), allow(dead_code))]

pub(crate) mod camera;
mod layer;
mod legend;
mod mesh;
mod sight;

use glam::{Vec2, Vec3};

use camera::Camera;
pub use layer::{Layer, Material};
pub use legend::Legend;
pub use mesh::Mesh;
pub use sight::Sight;

/// How finely a canvas is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub(crate) enum Quality {
    /// Few pixels and plain shading, for software GL
    Low,
    /// Twofold anti-aliasing
    Medium,
    /// Fourfold anti-aliasing, and the finest shadows
    High,
}

/// The resource that per-frame systems draw on.
#[non_exhaustive]
pub struct Canvas {
    /// Where the camera is until the player moves it.
    pub framing: Framing,
    /// Light and fog.
    pub atmosphere: Atmosphere,
    /// A key to the picture's colours, shown along its bottom.
    pub legend: Option<&'static Legend>,
    pub(crate) layers: Vec<Layer>,
    /// The player's camera and the window's size, if there is a window.
    pub(crate) viewer: Option<(Camera, Vec2)>,
}

impl Canvas {
    /// Not public, since the renderer's buffers follow the layers of the one that the shell made.
    pub(crate) fn new() -> Self {
        let (framing, atmosphere, legend, layers, viewer) = Default::default();
        Self { framing, atmosphere, legend, layers, viewer }
    }

    /// The layer for `material`. Each layer is one draw call.
    ///
    /// `mesh` is called on first use only. Layers are drawn in the order of their first use, the
    /// translucent ones last. Their instances are cleared before every frame.
    pub fn layer(
        &mut self,
        material: &'static Material,
        mesh: impl FnOnce() -> Mesh,
    ) -> &mut Layer {
        self.numbered_layer(material, 0, mesh)
    }

    /// One of several layers that share a material, each with its own mesh and instances.
    pub fn numbered_layer(
        &mut self,
        material: &'static Material,
        number: usize,
        mesh: impl FnOnce() -> Mesh,
    ) -> &mut Layer {
        let is_it = |layer: &Layer| layer.number == number && layer.material.name == material.name;
        let index = self.layers.iter().position(is_it).unwrap_or_else(|| {
            self.layers.push(Layer::new(material, number, mesh()));
            self.layers.len() - 1
        });
        &mut self.layers[index]
    }

    /// What can affect the picture, given the framing and atmosphere set so far. With no window,
    /// this is for an untouched camera and a 16:9 picture.
    pub fn sight(&self) -> Sight {
        let (mut camera, size) = self.viewer.unwrap_or((Camera::default(), Vec2::new(16.0, 9.0)));
        Sight::new(&camera.view(&self.framing, size), &self.atmosphere)
    }

    /// The layers so far.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub(crate) fn clear(&mut self) {
        self.layers.iter_mut().for_each(Layer::clear);
    }
}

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

/// Light and fog. Colours are linear RGB, and may pass 1.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Atmosphere {
    /// Points towards the sun.
    pub sun_direction: Vec3,
    /// Direct light.
    pub sun: Vec3,
    /// The sky straight up.
    pub zenith: Vec3,
    /// The sky, and the fog, at eye level.
    pub horizon: Vec3,
    /// What lies straight down. It lights surfaces from below.
    pub nadir: Vec3,
    /// How much of the sky is cloud, from 0 to 1.
    pub clouds: f32,
    /// The distance at which fog hides 63% of a surface, in metres.
    pub visibility: f32,
    /// Shadows are cast within this distance of the camera's focus, in metres. 0 turns them off.
    pub shadow_radius: f32,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            sun_direction: Vec3::new(-0.55, 0.6, 0.58),
            sun: Vec3::new(2.3, 2.0, 1.6),
            zenith: Vec3::new(0.10, 0.26, 0.68),
            horizon: Vec3::new(0.62, 0.70, 0.82),
            nadir: Vec3::new(0.30, 0.27, 0.22),
            clouds: 0.35,
            visibility: 300.0,
            shadow_radius: 20.0,
        }
    }
}
