//! Everything that talks to the GPU. It draws a [`Canvas`](crate::canvas::Canvas), and egui's
//! triangles over it.

mod gl;
mod glsl;
mod gpu_layer;
mod gpu_mesh;
mod picture;
mod program;
mod renderer;
mod target;
mod targets;
mod ui_painter;
mod window;

#[cfg(windows)]
pub(crate) use gl::refuse_drops;
pub(crate) use gl::{is_software, read_window};
pub(crate) use picture::Picture;
pub(crate) use renderer::{Renderer, Shot};
pub(crate) use ui_painter::UiPainter;
pub(crate) use window::window_size;
