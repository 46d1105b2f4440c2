//! The two calls below macroquad's safe interface. The window tests run both.

#![allow(unsafe_code)]

use macroquad::miniquad::{RenderingBackend, gl};

/// Lends out the graphics context, for the instancing that macroquad lacks. `draw` must not call
/// macroquad's own drawing functions.
pub(super) fn with_context<R>(draw: impl FnOnce(&mut dyn RenderingBackend) -> R) -> R {
    // SAFETY: this is a second mutable path to macroquad's global context. macroquad checks that
    // we are on its thread, the reference ends with `draw`, and `draw` does not use the first path.
    let mut internal = unsafe { macroquad::window::get_internal_gl() };
    internal.flush();
    draw(internal.quad_context)
}

/// miniquad's own switch for this also turns the depth test off, which translucent layers need.
pub(super) fn set_depth_write(_current: &mut dyn RenderingBackend, enabled: bool) {
    // SAFETY: holding the backend shows that a GL context is current. The call takes no pointers.
    unsafe { gl::glDepthMask(enabled.into()) }
}
