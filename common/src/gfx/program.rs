//! Compiles a material into GPU pipelines, and defines the uniforms that every shader gets.

use glam::{Mat4, Vec4};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Comparison, CullFace, Equation, Pipeline,
    PipelineParams, RenderingBackend, ShaderId, ShaderMeta, ShaderSource, UniformBlockLayout,
    UniformDesc, UniformType, VertexAttribute, VertexFormat, VertexStep,
};

use super::glsl::{Dialect, Pass};
use crate::app::error::Error;
use crate::canvas::Material;

/// In the order of `uniform_layout`. The prelude names the rows of `frame`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Uniforms {
    pub(super) world_to_clip: Mat4,
    pub(super) world_to_shadow: Mat4,
    pub(super) frame: [Vec4; 9],
    pub(super) params: [Vec4; 4],
}

fn uniform_layout() -> UniformBlockLayout {
    UniformBlockLayout {
        uniforms: vec![
            UniformDesc::new("world_to_clip", UniformType::Mat4),
            UniformDesc::new("world_to_shadow", UniformType::Mat4),
            UniformDesc::new("frame", UniformType::Float4).array(9),
            UniformDesc::new("params", UniformType::Float4).array(4),
        ],
    }
}

/// One of the pipelines that a material may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) pass: Pass,
    pub(super) is_plain: bool,
    pub(super) is_unrolled: bool,
}

/// Compiles the two `stages` in the first of the context's dialects that the driver takes them in.
pub(super) fn link(
    context: &mut dyn RenderingBackend,
    name: &str,
    stages: impl Fn(Dialect) -> [String; 2],
    meta: ShaderMeta,
) -> Result<ShaderId, Error> {
    let version = context.info().gl_version_string;
    let mut first_error = None;
    for &dialect in Dialect::for_context(&version) {
        let [vertex, fragment] = &stages(dialect);
        match context.new_shader(ShaderSource::Glsl { vertex, fragment }, meta.clone()) {
            Ok(shader) => return Ok(shader),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(Error::new(match first_error {
        Some(error) => format!("cannot compile the shader `{name}` for OpenGL {version}: {error}"),
        None => format!(
            "the window needs a driver for OpenGL 3.3, ES 3.0 or WebGL 2, and this one is {version}"
        ),
    }))
}

pub(super) fn compile(
    context: &mut dyn RenderingBackend,
    material: &Material,
    Variant { pass, is_plain, is_unrolled }: Variant,
) -> Result<Pipeline, Error> {
    let meta = ShaderMeta {
        uniforms: uniform_layout(),
        images: vec![
            "table_texture".to_owned(),
            "shadow_map".to_owned(),
            "mesh_texture".to_owned(),
        ],
    };
    let stages = |dialect: Dialect| dialect.material(material.shader, pass, is_plain);
    let shader = link(context, material.name, stages, meta)?;

    let mut attributes = vec![
        VertexAttribute::new("position", VertexFormat::Float3),
        VertexAttribute::new("normal", VertexFormat::Float3),
        VertexAttribute::new("extra", VertexFormat::Float2),
        VertexAttribute::new("uv", VertexFormat::Float2),
    ];
    let per_instance = |&name| VertexAttribute::with_buffer(name, VertexFormat::Float4, 1);
    attributes.extend(material.attributes.iter().map(per_instance));
    let step_func = if is_unrolled { VertexStep::PerVertex } else { VertexStep::PerInstance };
    let instance_layout = BufferLayout { step_func, ..Default::default() };
    let over = BlendState::new(
        Equation::Add,
        BlendFactor::Value(BlendValue::SourceAlpha),
        BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
    );
    let params = PipelineParams {
        cull_face: if material.two_sided { CullFace::Nothing } else { CullFace::Back },
        depth_test: Comparison::LessOrEqual,
        depth_write: true,
        color_blend: material.translucent.then_some(over),
        // A window that is not opaque would show the desktop through smoke.
        alpha_blend: (material.translucent).then_some(BlendState::new(
            Equation::Add,
            BlendFactor::Zero,
            BlendFactor::One,
        )),
        ..Default::default()
    };
    Ok(context.new_pipeline(
        &[BufferLayout::default(), instance_layout],
        &attributes,
        shader,
        params,
    ))
}
