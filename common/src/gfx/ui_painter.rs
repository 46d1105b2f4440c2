//! Draws egui's triangles. They stay on the GPU, so a frame that changes nothing only repeats the calls.

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive, Vertex};
use egui::{Rect, Vec2};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType,
    BufferUsage, Equation, PassAction, Pipeline, PipelineParams, ShaderMeta, TextureId,
    UniformBlockLayout, UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat,
};

use super::gl::with_context;
use super::glsl::Dialect;
use super::gpu_layer::refill;
use super::program::link;
use super::window::{begin_window_pass, window_size};
use crate::app::error::Error;

pub(crate) struct UiPainter {
    pipeline: Pipeline,
    /// The font's, which is the only one.
    atlas: Option<TextureId>,
    vertices: BufferId,
    indices: BufferId,
    /// A clip rectangle in pixels, and a number of indices.
    batches: Vec<(Rect, usize)>,
    pixels_per_point: f32,
}

impl UiPainter {
    pub(crate) fn new() -> Result<Self, Error> {
        with_context(|context| {
            let uniforms = vec![UniformDesc::new("window_size", UniformType::Float2)];
            let meta = ShaderMeta {
                uniforms: UniformBlockLayout { uniforms },
                images: vec!["atlas".into()],
            };
            let shader = link(context, "ui", Dialect::ui, meta)?;
            let attributes = [
                VertexAttribute::new("position", VertexFormat::Float2),
                VertexAttribute::new("uv", VertexFormat::Float2),
                VertexAttribute::new("colour", VertexFormat::Byte4),
            ];
            let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
            let over = BlendState::new(Equation::Add, BlendFactor::One, behind);
            let params = PipelineParams { color_blend: Some(over), ..Default::default() };
            let pipeline =
                context.new_pipeline(&[BufferLayout::default()], &attributes, shader, params);
            let [vertices, indices] =
                [BufferType::VertexBuffer, BufferType::IndexBuffer].map(|kind| {
                    context.new_buffer(kind, BufferUsage::Stream, BufferSource::empty::<u32>(1))
                });
            Ok(Self {
                pipeline,
                atlas: None,
                vertices,
                indices,
                batches: Vec::new(),
                pixels_per_point: 1.0,
            })
        })
    }

    pub(crate) fn update_atlas(&mut self, delta: &ImageDelta) {
        let ImageData::Font(image) = &delta.image else { return };
        let rgba: Vec<u8> = image.srgba_pixels(None).flat_map(|pixel| pixel.to_array()).collect();
        let [width, height] = image.size;
        with_context(|context| match delta.pos.zip(self.atlas) {
            Some(([x, y], atlas)) => context.texture_update_part(
                atlas,
                x as i32,
                y as i32,
                width as i32,
                height as i32,
                &rgba,
            ),
            None => {
                let whole = context.new_texture_from_rgba8(width as u16, height as u16, &rgba);
                self.atlas.replace(whole).into_iter().for_each(|old| context.delete_texture(old));
            }
        });
    }

    pub(crate) fn set_triangles(&mut self, primitives: &[ClippedPrimitive], pixels_per_point: f32) {
        let (mut vertices, mut indices) = (Vec::<Vertex>::new(), Vec::<u32>::new());
        self.batches.clear();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend_from_slice(&mesh.vertices);
            self.batches.push((*clip_rect * pixels_per_point, mesh.indices.len()));
        }
        self.pixels_per_point = pixels_per_point;
        with_context(|context| {
            refill(context, &mut self.vertices, BufferType::VertexBuffer, &vertices);
            refill(context, &mut self.indices, BufferType::IndexBuffer, &indices);
        });
    }

    pub(crate) fn paint(&self) {
        let Some(atlas) = self.atlas.filter(|_| !self.batches.is_empty()) else { return };
        let size = Vec2::from(window_size().as_vec2().to_array());
        let window = Rect::from_min_size(Default::default(), size);
        with_context(|context| {
            begin_window_pass(context, PassAction::Nothing);
            context.apply_pipeline(&self.pipeline);
            context.apply_bindings_from_slice(&[self.vertices], self.indices, &[atlas]);
            let points: [f32; 2] = (window.size() / self.pixels_per_point).into();
            context.apply_uniforms(UniformsSource::table(&points));
            let mut first = 0;
            for &(clip, count) in &self.batches {
                let clip = clip.intersect(window);
                let [x, y, width, height] =
                    [clip.left(), window.bottom() - clip.bottom(), clip.width(), clip.height()]
                        .map(|length| length.round().max(0.0) as i32);
                context.apply_scissor_rect(x, y, width, height);
                context.draw(first as i32, count as i32, 1);
                first += count;
            }
            context.end_render_pass();
        });
    }
}
