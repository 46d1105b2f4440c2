//! The window, as something to draw into.

use glam::UVec2;
use macroquad::miniquad::{PassAction, RenderingBackend};

/// In pixels.
pub(crate) fn window_size() -> UVec2 {
    #[cfg(windows)]
    let size = super::gl::client_area();
    #[cfg(not(windows))]
    let size = glam::Vec2::from(macroquad::miniquad::window::screen_size()).as_uvec2();
    size.max(UVec2::ONE)
}

/// Begins a pass over all of [`window_size`], which may be more than miniquad knows of.
pub(super) fn begin_window_pass(context: &mut dyn RenderingBackend, action: PassAction) {
    let [width, height] = window_size().as_ivec2().to_array();
    context.begin_default_pass(PassAction::Nothing);
    context.apply_viewport(0, 0, width, height);
    context.apply_scissor_rect(0, 0, width, height);
    if let PassAction::Clear { color, depth, stencil } = action {
        context.clear(color, depth, stencil);
    }
}
