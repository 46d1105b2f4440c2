//! The oldest kinds of OpenGL context that we claim, which Mesa can be made to give.

use super::display::{Display, Played};
use crate::SAMPLE;

fn watch(display: &Display, quality: &str) -> Played {
    let flags = [SAMPLE.light, &["--size=320x180", "--skip=40", "--steps=40", quality]].concat();
    let played = display.finish(display.open(&flags));
    assert!(!display.messages().contains("going on without"), "{}", display.messages());
    played
}

/// Mesa then refuses any later GLSL.
fn desktop(gl: &str, glsl: &str) -> Vec<(&'static str, String)> {
    vec![("MESA_GL_VERSION_OVERRIDE", gl.into()), ("MESA_GLSL_VERSION_OVERRIDE", glsl.into())]
}

fn embedded(version: &str) -> Vec<(&'static str, String)> {
    vec![("MESA_GLES_VERSION_OVERRIDE", version.into())]
}

/// With no GLX, miniquad turns to EGL and gets OpenGL ES, as it does on Wayland.
fn start_without_glx() -> Option<Display> {
    Display::start_with(&["-extension", "GLX"])
}

#[test]
fn the_oldest_contexts_draw_the_same_picture_as_the_newest() {
    let Some((mut glx, mut egl)) = Display::start().zip(start_without_glx()) else { return };
    egl.environment = embedded("3.0");
    for quality in ["--quality=low", "--quality=medium"] {
        glx.environment.clear();
        let newest = watch(&glx, quality);
        // The first is what Windows gives: forward-compatible, with nothing that was deprecated.
        for (gl, glsl) in [("3.1FC", "140"), ("3.3FC", "330")] {
            glx.environment = desktop(gl, glsl);
            assert_eq!(watch(&glx, quality).difference(&newest), 0.0, "{gl} {quality}");
        }
        assert_eq!(watch(&egl, quality).difference(&newest), 0.0, "ES 3.0 {quality}");
    }
}

#[test]
fn a_context_that_is_too_old_is_named_in_an_error() {
    let Some((mut glx, mut egl)) = Display::start().zip(start_without_glx()) else { return };
    glx.environment = desktop("2.1", "120");
    egl.environment = embedded("2.0");
    for (display, version) in [(glx, "is 2.1"), (egl, "is OpenGL ES 2.0")] {
        let status = display.open(&[SAMPLE.light, &["--steps=0"]].concat()).0.wait().unwrap();
        let message = display.messages();
        assert_eq!(status.code(), Some(1), "{message}");
        assert!(message.contains("OpenGL 3.3") && message.contains(version), "{message}");
    }
}
