//! The text that a driver is given for each shader. It needs only `std`, so that `tests/shaders.rs` can
//! hold this very file against glslang.

const PRELUDE: &str = include_str!("../../shaders/prelude.glsl");
const UI: &str = include_str!("../../shaders/ui.glsl");

/// A version of GLSL. Each of our shaders is valid in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// OpenGL 3.1 and 3.2. On Windows miniquad asks for 3.1, and many drivers give just that.
    Desktop140,
    /// OpenGL 3.3 and later, which Linux and macOS give whatever is asked for.
    Desktop330,
    /// OpenGL ES 3 and WebGL 2.
    Es300,
}

impl Dialect {
    /// The dialects to try in a context with this `GL_VERSION`, its own first. None if it is too old.
    pub(super) fn for_context(gl_version: &str) -> &'static [Self] {
        let mut numbers = gl_version.split(|letter: char| !letter.is_ascii_digit());
        let mut next_number = || numbers.find_map(|digits| digits.parse::<u32>().ok());
        let version = (next_number().unwrap_or(0), next_number().unwrap_or(0));
        let (is_web, is_es) =
            (gl_version.starts_with("WebGL"), gl_version.starts_with("OpenGL ES"));
        if is_web && version >= (2, 0) || is_es && version >= (3, 0) {
            &[Self::Es300]
        } else if is_web || is_es || version < (3, 1) {
            &[]
        } else if version < (3, 3) {
            // A user's shader may need 3.30, which a newer driver takes even in such a context.
            &[Self::Desktop140, Self::Desktop330]
        } else {
            &[Self::Desktop330]
        }
    }

    fn header(self) -> &'static str {
        match self {
            Self::Desktop140 => "#version 140\n#extension GL_ARB_shader_bit_encoding : require",
            Self::Desktop330 => "#version 330",
            Self::Es300 => {
                "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;"
            }
        }
    }

    /// The vertex and fragment stages of a material's shader.
    pub(super) fn material(self, shader: &str, pass: Pass, is_plain: bool) -> [String; 2] {
        let (header, plain) = (self.header(), u8::from(is_plain));
        // Errors count the shader's own lines. Before 3.30, `#line` numbers itself and not the next line.
        let line = if self == Self::Desktop140 { 0 } else { 1 };
        let stage = |name| {
            format!(
                "{header}\n#define {name}\n#define PLAIN {plain}\n{PRELUDE}\n#line {line}\n{shader}"
            )
        };
        match pass {
            Pass::Shadow => [stage("VERTEX"), format!("{header}\nvoid main() {{}}")],
            Pass::Colour => [stage("VERTEX"), stage("FRAGMENT")],
        }
    }

    /// The same for the panel's shader, which has no prelude.
    pub(super) fn ui(self) -> [String; 2] {
        ["VERTEX", "FRAGMENT"].map(|name| format!("{}\n#define {name}\n{UI}", self.header()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    /// Depth as the sun sees it.
    Shadow,
    Colour,
}
