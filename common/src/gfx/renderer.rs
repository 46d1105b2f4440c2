//! Draws a canvas: the shadow map, the opaque layers, the sky behind them, then the translucent
//! layers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::camera::rh::{proj::opengl, view::look_to_mat4};
use glam::{Mat4, Vec3, Vec4};
use macroquad::miniquad::{
    FilterMode, PassAction, Pipeline, RenderPass, RenderingBackend, TextureFormat, TextureId,
    TextureParams, UniformsSource,
};

use super::gl::{set_depth_write, with_context};
use super::gpu_layer::GpuLayer;
use super::program::{self, Pass, Uniforms};
use crate::app::Error;
use crate::canvas::camera::View;
use crate::canvas::{Atmosphere, Canvas, Layer, Material, Mesh};

const SHADOW_MAP_SIZE: u32 = 2048;
/// Shaders get the time modulo this many seconds, since a large `f32` moves in visible steps.
const TIME_PERIOD: f64 = 3600.0;

static SKY: Material =
    Material::new("sky", include_str!("../../../assets/shaders/sky.glsl"), &[]).shadowless();

pub(super) struct Renderer {
    pipelines: HashMap<(&'static str, Pass), Pipeline>,
    /// One for each layer of the canvas, in its order.
    layers: Vec<GpuLayer>,
    sky: (Canvas, GpuLayer),
    shadow_map: TextureId,
    shadow_pass: RenderPass,
}

impl Renderer {
    pub(super) fn new() -> Self {
        with_context(|context| {
            let mut sky = Canvas::default();
            let gpu_sky = GpuLayer::new(context, sky.layer(&SKY, Mesh::square).show());
            let shadow_map = context.new_render_texture(TextureParams {
                width: SHADOW_MAP_SIZE,
                height: SHADOW_MAP_SIZE,
                format: TextureFormat::Depth,
                min_filter: FilterMode::Nearest,
                mag_filter: FilterMode::Nearest,
                ..Default::default()
            });
            let shadow_pass = context.new_render_pass_mrt(&[], None, Some(shadow_map));
            let (pipelines, layers) = Default::default();
            Self { pipelines, layers, sky: (sky, gpu_sky), shadow_map, shadow_pass }
        })
    }

    /// Call this before drawing another canvas than the last.
    pub(super) fn forget_layers(&mut self) {
        with_context(|context| self.layers.drain(..).for_each(|layer| layer.delete(context)));
    }

    /// Returns the number of draw calls.
    pub(super) fn draw(&mut self, canvas: &Canvas, view: &View, time: f64) -> Result<usize, Error> {
        with_context(|context| {
            let new_layers = &canvas.layers[self.layers.len()..];
            self.layers.extend(new_layers.iter().map(|layer| GpuLayer::new(context, layer)));
            for (gpu, layer) in self.layers.iter_mut().zip(&canvas.layers) {
                gpu.upload(context, layer);
            }
            let those = |wanted: fn(&Material) -> bool| {
                canvas
                    .layers
                    .iter()
                    .zip(&self.layers)
                    .filter(move |(layer, _)| wanted(layer.material))
            };
            let uniforms = uniforms(&canvas.atmosphere, view, time);
            let mut painter =
                Painter { context, pipelines: &mut self.pipelines, uniforms, calls: 0 };
            let clear = || PassAction::Clear { color: None, depth: Some(1.0), stencil: None };

            if canvas.atmosphere.shadow_radius > 0.0 {
                painter.context.begin_pass(Some(self.shadow_pass), clear());
                painter.uniforms.world_to_clip = uniforms.world_to_shadow;
                painter.paint(those(|material| material.casts_shadow), None)?;
                painter.uniforms = uniforms;
                painter.context.end_render_pass();
            }

            let shadow_map = Some(self.shadow_map);
            painter.context.begin_default_pass(clear());
            painter.paint(those(|material| !material.translucent), shadow_map)?;
            painter.paint([(&self.sky.0.layers[0], &self.sky.1)], shadow_map)?;
            set_depth_write(painter.context, false);
            let translucent = painter.paint(those(|material| material.translucent), shadow_map);
            set_depth_write(painter.context, true);
            painter.context.end_render_pass();
            translucent.map(|()| painter.calls)
        })
    }
}

struct Painter<'a> {
    context: &'a mut dyn RenderingBackend,
    pipelines: &'a mut HashMap<(&'static str, Pass), Pipeline>,
    uniforms: Uniforms,
    calls: usize,
}

impl Painter<'_> {
    /// With no `shadow_map`, this is the pass that makes it.
    fn paint<'l>(
        &mut self,
        layers: impl IntoIterator<Item = (&'l Layer, &'l GpuLayer)>,
        shadow_map: Option<TextureId>,
    ) -> Result<(), Error> {
        let pass = if shadow_map.is_some() { Pass::Colour } else { Pass::Shadow };
        for (layer, gpu) in layers {
            let (indices, instances) = (layer.mesh.indices.len(), layer.instance_count());
            if indices == 0 || instances == 0 {
                continue;
            }
            let pipeline = match self.pipelines.entry((layer.material.name, pass)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(program::compile(self.context, layer.material, pass)?)
                }
            };
            self.context.apply_pipeline(&pipeline);
            gpu.bind(self.context, shadow_map);
            self.uniforms.params = layer.params;
            self.context.apply_uniforms(UniformsSource::table(&self.uniforms));
            self.context.draw(0, indices as i32, instances as i32);
            self.calls += 1;
        }
        Ok(())
    }
}

fn uniforms(air: &Atmosphere, view: &View, time: f64) -> Uniforms {
    let sun_direction = air.sun_direction.normalize_or(Vec3::Y);
    let shadow_texel = 2.0 * air.shadow_radius / SHADOW_MAP_SIZE as f32;
    let [forward, right, up] = view.frustum_axes();
    Uniforms {
        world_to_clip: view.world_to_clip,
        world_to_shadow: sun_view(sun_direction, view.focus, air.shadow_radius, shadow_texel),
        frame: [
            view.eye.extend((time % TIME_PERIOD) as f32),
            forward.extend(0.0),
            right.extend(0.0),
            up.extend(0.0),
            sun_direction.extend(shadow_texel),
            air.sun.extend(0.0),
            air.zenith.extend(air.clouds),
            air.horizon.extend(air.visibility),
            air.nadir.extend(0.0),
        ],
        params: [Vec4::ZERO; 4],
    }
}

fn sun_view(direction: Vec3, centre: Vec3, radius: f32, texel: f32) -> Mat4 {
    if radius <= 0.0 {
        return Mat4::IDENTITY;
    }
    let rotation = look_to_mat4(Vec3::ZERO, -direction, direction.any_orthonormal_vector());
    // Moving by whole texels keeps the edges of shadows from crawling as the camera moves.
    let Vec3 { x, y, z } = (rotation.transform_point3(centre) / texel).round() * texel;
    let depth = 2.0 * radius;
    opengl::orthographic(x - radius, x + radius, y - radius, y + radius, -z - depth, -z + depth)
        * rotation
}
