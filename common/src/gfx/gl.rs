//! The calls below macroquad's safe interface. The window tests run them all.

#![allow(unsafe_code)]

use std::ffi::CStr;

use bytemuck::Pod;
use glam::UVec2;
use macroquad::miniquad::{
    BufferId, BufferSource, BufferType, RawId, RenderingBackend, TextureId, TextureParams, gl,
};

use super::picture::Picture;

/// Lends out the graphics context, for the instancing that macroquad lacks. `draw` must not call
/// macroquad's own drawing functions.
pub(super) fn with_context<R>(draw: impl FnOnce(&mut dyn RenderingBackend) -> R) -> R {
    // SAFETY: this is a second mutable path to macroquad's global context. macroquad checks that
    // we are on its thread, the reference ends with `draw`, and `draw` does not use the first path.
    draw(unsafe { macroquad::window::get_internal_gl() }.quad_context)
}

/// miniquad's own switch for this also turns the depth test off, which translucent layers need.
pub(super) fn set_depth_write(_current: &mut dyn RenderingBackend, enabled: bool) {
    // SAFETY: holding the backend shows that a GL context is current. The call takes no pointers.
    unsafe { gl::glDepthMask(enabled.into()) }
}

/// Puts `items` into a buffer of such, from the one at `first` on. miniquad can only write from the start.
pub(super) fn write_into<T: Pod>(
    context: &mut dyn RenderingBackend,
    (buffer, kind): (BufferId, BufferType),
    first: usize,
    items: &[T],
) {
    let target = match kind {
        BufferType::VertexBuffer => gl::GL_ARRAY_BUFFER,
        BufferType::IndexBuffer => gl::GL_ELEMENT_ARRAY_BUFFER,
    };
    // With no other buffer to go back to, miniquad leaves this one bound after writing nothing to it.
    context.commit_frame();
    context.buffer_update(buffer, BufferSource::slice(&items[..0]));
    let (offset, size) = (first * size_of::<T>(), size_of_val(items));
    // SAFETY: a context is current, and GL reads only the slice's bytes. It checks the buffer's bounds itself.
    unsafe { gl::glBufferSubData(target, offset as _, size as _, items.as_ptr().cast()) }
}

/// A depth texture of 24 bits. miniquad offers 16, which is too coarse, and 32, which GLES and WebGL
/// lack. So it makes a colour texture, and this replaces the storage.
pub(super) fn new_depth_buffer(
    context: &mut dyn RenderingBackend,
    params: TextureParams,
) -> TextureId {
    const DEPTH_24: u32 = 0x81a6;
    let texture = context.new_render_texture(params);
    let (width, height) = (params.width as i32, params.height as i32);
    if params.sample_count > 1 {
        let samples = params.sample_count;
        // SAFETY: a context is current, and miniquad has left the new renderbuffer bound.
        unsafe {
            gl::glRenderbufferStorageMultisample(
                gl::GL_RENDERBUFFER,
                samples,
                DEPTH_24,
                width,
                height,
            )
        };
        return texture;
    }
    // miniquad now believes that no texture is bound, and none is when this ends.
    context.commit_frame();
    // SAFETY: a context is current, the name is a live texture's, and the null pointer asks for no
    // pixels to be read.
    unsafe {
        #[allow(irrefutable_let_patterns)] // There is a second kind on Apple's systems.
        if let RawId::OpenGl(name) = context.texture_raw_id(texture) {
            let (kind, format, bits) =
                (gl::GL_TEXTURE_2D, gl::GL_DEPTH_COMPONENT, gl::GL_UNSIGNED_INT);
            gl::glActiveTexture(gl::GL_TEXTURE0);
            gl::glBindTexture(kind, name);
            gl::glTexImage2D(
                kind,
                0,
                DEPTH_24 as i32,
                width,
                height,
                0,
                format,
                bits,
                std::ptr::null(),
            );
            gl::glBindTexture(kind, 0);
        }
    }
    texture
}

/// Tells the framebuffer of the pass that has begun that it has no colour. miniquad leaves it naming a colour
/// buffer that is not there, which makes it incomplete before OpenGL 4.1, and perhaps on Apple's drivers.
pub(super) fn use_no_colour_buffer(_current: &mut dyn RenderingBackend) {
    // SAFETY: a context is current, and GL reads one name from a list of one.
    unsafe {
        gl::glDrawBuffers(1, [gl::GL_NONE].as_ptr());
        gl::glReadBuffer(gl::GL_NONE);
    }
}

/// Why the driver will not draw into the bound framebuffer, if it will not. The number is GL's status.
pub(super) fn check_framebuffer(_current: &mut dyn RenderingBackend) -> Result<(), u32> {
    // SAFETY: a context is current, and the call takes no pointers.
    match unsafe { gl::glCheckFramebufferStatus(gl::GL_FRAMEBUFFER) } {
        gl::GL_FRAMEBUFFER_COMPLETE => Ok(()),
        status => Err(status),
    }
}

/// The same for a framebuffer of `texture` alone, like the one that miniquad resolves samples into and keeps
/// to itself. Call it just before a pass ends, which binds the right framebuffers again.
pub(super) fn check_as_framebuffer(
    context: &mut dyn RenderingBackend,
    texture: TextureId,
) -> Result<(), u32> {
    // SAFETY: a context is current, the name is a live texture's, and each pointer is to the one name
    // that GL writes or reads.
    unsafe {
        #[allow(irrefutable_let_patterns)] // There is a second kind on Apple's systems.
        let RawId::OpenGl(name) = context.texture_raw_id(texture) else { return Ok(()) };
        let (mut framebuffer, attachment) = (0, gl::GL_COLOR_ATTACHMENT0);
        gl::glGenFramebuffers(1, &mut framebuffer);
        gl::glBindFramebuffer(gl::GL_FRAMEBUFFER, framebuffer);
        gl::glFramebufferTexture2D(gl::GL_FRAMEBUFFER, attachment, gl::GL_TEXTURE_2D, name, 0);
        let status = check_framebuffer(context);
        gl::glDeleteFramebuffers(1, &framebuffer);
        status
    }
}

#[cfg(windows)]
fn window_handle() -> windows_sys::Win32::Foundation::HWND {
    use windows_sys::Win32::Graphics::{Gdi::WindowFromDC, OpenGL::wglGetCurrentDC};

    // SAFETY: both only look a handle up, and give null if there is none.
    unsafe { WindowFromDC(wglGetCurrentDC()) }
}

/// On Windows, miniquad takes a drop but never tells of it, and panics if it is a folder.
#[cfg(windows)]
pub(crate) fn refuse_drops() {
    // SAFETY: Windows checks the handle.
    unsafe { windows_sys::Win32::UI::Shell::DragAcceptFiles(window_handle(), 0) };
}

/// The pixels of the window that we draw into. miniquad rounds them down to whole points and back, so at
/// a scale of 1.5 it takes 1280 for 1279.
#[cfg(windows)]
pub(super) fn client_area() -> UVec2 {
    use windows_sys::Win32::Foundation::RECT;
    use windows_sys::Win32::UI::WindowsAndMessaging::GetClientRect;

    let mut area = RECT::default();
    // SAFETY: Windows checks its handles, and writes only the rectangle. On a failure that stays empty.
    unsafe { GetClientRect(window_handle(), &mut area) };
    UVec2::new(area.right as u32, area.bottom as u32)
}

/// Whether the processor does the GPU's work. Call it only while the window is open.
pub(crate) fn is_software() -> bool {
    const RENDERER: u32 = 0x1f01;
    // SAFETY: a context is current, and GL returns null or a C string that outlives this call.
    let name = with_context(|_| unsafe {
        let name = gl::glGetString(RENDERER);
        (!name.is_null()).then(|| CStr::from_ptr(name.cast()).to_string_lossy().to_lowercase())
    });
    let known = ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"];
    name.is_some_and(|name| known.iter().any(|part| name.contains(part)))
}

/// What the window shows. macroquad's own way gives black on GLES.
pub(crate) fn read_window(size: UVec2) -> Picture {
    let mut rgba = vec![0_u8; 4 * size.x as usize * size.y as usize];
    let (width, height, to) = (size.x as i32, size.y as i32, rgba.as_mut_ptr().cast());
    // SAFETY: a context is current, and the buffer has the four bytes that GL writes for each pixel.
    // Between passes, miniquad leaves the window's framebuffer bound.
    with_context(|_| unsafe {
        gl::glReadPixels(0, 0, width, height, gl::GL_RGBA, gl::GL_UNSIGNED_BYTE, to)
    });
    Picture::from_bottom_up(size.into(), &rgba)
}
