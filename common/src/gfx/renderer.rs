//! Draws a canvas off the screen: the shadow map, the opaque layers, the sky behind them, then the
//! translucent layers. The result goes to the window, or to memory. With a driver that cannot draw off
//! the screen, it draws straight into the window.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::camera::rh::{proj::opengl, view::look_to_mat4};
use glam::{Mat4, UVec2, Vec3, Vec4};
use macroquad::miniquad::{
    PassAction, Pipeline, RenderPass, RenderingBackend, TextureId, UniformsSource,
};

use super::gl::{set_depth_write, with_context};
use super::glsl::Pass;
use super::gpu_layer::GpuLayer;
use super::picture::Picture;
use super::program::{self, Uniforms, Variant};
use super::targets::Targets;
use super::window::begin_window_pass;
use crate::app::error::Error;
use crate::canvas::Quality;
use crate::canvas::camera::View;
use crate::canvas::{Atmosphere, Canvas, Layer, Material, Mesh};

/// Shaders get the time modulo this many seconds, since a large `f32` moves in visible steps.
const TIME_PERIOD: f64 = 3600.0;
/// At the low quality, a layer of this many instances casts no shadow, which halves its cost.
const CROWD: usize = 2000;
const CLEAR: PassAction = PassAction::Clear { color: None, depth: Some(1.0), stencil: None };

static SKY: Material =
    Material::new("sky", include_str!("../../shaders/sky.glsl"), &[]).shadowless();
static PRESENT: Material =
    Material::new("present", include_str!("../../shaders/present.glsl"), &[]).shadowless();

type Pipelines = HashMap<(&'static str, Variant), Pipeline>;

/// How a picture is taken.
pub(crate) struct Shot<'a> {
    pub(crate) view: &'a View,
    pub(crate) time: f64,
    pub(crate) quality: Quality,
    pub(crate) size: UVec2,
}

/// A layer that covers the whole picture.
struct ScreenQuad {
    layer: Layer,
    gpu: GpuLayer,
}

impl ScreenQuad {
    fn new(material: &'static Material) -> Self {
        let mut layer = Layer::new(material, 0, Mesh::square());
        let gpu = with_context(|context| GpuLayer::new(context, layer.show()));
        Self { layer, gpu }
    }
}

pub(crate) struct Renderer {
    pipelines: Pipelines,
    /// One for each layer of the canvas, in its order.
    layers: Vec<GpuLayer>,
    sky: ScreenQuad,
    /// Its texture is the last scene drawn, unless that went straight to the window.
    present: ScreenQuad,
    targets: Targets,
}

impl Renderer {
    pub(crate) fn new() -> Self {
        Self {
            pipelines: Pipelines::new(),
            layers: Vec::new(),
            sky: ScreenQuad::new(&SKY),
            present: ScreenQuad::new(&PRESENT),
            targets: Targets::default(),
        }
    }

    /// Call this before drawing another canvas than the last.
    pub(crate) fn forget_layers(&mut self) {
        with_context(|context| self.layers.drain(..).for_each(|layer| layer.delete(context)));
    }

    /// Returns the number of draw calls.
    pub(crate) fn draw(&mut self, canvas: &Canvas, shot: &Shot) -> Result<usize, Error> {
        with_context(|context| {
            let new_layers = &canvas.layers[self.layers.len()..];
            self.layers.extend(new_layers.iter().map(|layer| GpuLayer::new(context, layer)));
            for (gpu, layer) in self.layers.iter_mut().zip(&canvas.layers) {
                gpu.upload(context, layer, shot.quality);
            }
            let those = |wanted: fn(&Material) -> bool| {
                let layers = canvas.layers.iter().zip(&self.layers);
                layers.filter(move |(layer, _)| wanted(layer.material))
            };
            let (quality, pipelines) = (shot.quality, &mut self.pipelines);
            let has_shadows = canvas.atmosphere.shadow_radius > 0.0;
            let shadows = if has_shadows { self.targets.shadows(context, quality) } else { None };
            let scene = self.targets.scene(context, quality, shot.size);
            self.present.gpu.picture = scene.map(|scene| scene.texture);
            let shadow_map_side = shadows.map(|shadows| shadows.layout.size.x);
            let uniforms = uniforms(&canvas.atmosphere, shot, shadow_map_side);
            let mut painter = Painter {
                context,
                pipelines,
                uniforms,
                quality,
                pass: Pass::Shadow,
                shadow_map: None,
                calls: 0,
            };

            if let Some(shadows) = shadows {
                painter.context.begin_pass(Some(shadows.pass), CLEAR);
                painter.uniforms.world_to_clip = uniforms.world_to_shadow;
                let is_affordable = |(layer, _): &(&Layer, _)| {
                    quality != Quality::Low || layer.instance_count() < CROWD
                };
                painter.paint(those(|material| material.casts_shadow).filter(is_affordable))?;
                painter.uniforms = uniforms;
                painter.context.end_render_pass();
            }

            painter.pass = Pass::Colour;
            painter.shadow_map = shadows.map(|shadows| shadows.texture);
            begin_pass(painter.context, scene.map(|scene| scene.pass));
            painter.paint(those(|material| !material.translucent))?;
            painter.paint([(&self.sky.layer, &self.sky.gpu)])?;
            set_depth_write(painter.context, false);
            let translucent = painter.paint(those(|material| material.translucent));
            set_depth_write(painter.context, true);
            painter.context.end_render_pass();
            translucent.map(|()| painter.calls)
        })
    }

    /// What the picture has had to go without since the last call. Each is told once.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        self.targets.take_warnings()
    }

    /// Fills the window with what was drawn last.
    pub(crate) fn show(&mut self) -> Result<(), Error> {
        if self.present.gpu.picture.is_none() {
            return Ok(());
        }
        with_context(|context| self.present(context, None))
    }

    /// What was drawn last, at this size.
    pub(crate) fn read(&mut self, size: UVec2) -> Result<Picture, Error> {
        with_context(|context| {
            let still = self.present.gpu.picture.and_then(|_| self.targets.still(context, size));
            let Some(still) = still else {
                return Err(Error::new(format!(
                    "cannot take a picture of {}x{}: the graphics driver refused the framebuffer; try a smaller --size, or --screenshot",
                    size.x, size.y
                )));
            };
            self.present(context, Some(still.pass))?;
            let mut rgba = vec![0; 4 * size.element_product() as usize];
            context.texture_read_pixels(still.texture, &mut rgba);
            Ok(Picture::from_bottom_up(size.into(), &rgba))
        })
    }

    fn present(
        &mut self,
        context: &mut dyn RenderingBackend,
        to: Option<RenderPass>,
    ) -> Result<(), Error> {
        begin_pass(context, to);
        let ScreenQuad { layer, gpu } = &self.present;
        let mut painter = Painter {
            context,
            pipelines: &mut self.pipelines,
            uniforms: Uniforms::default(),
            quality: Quality::High,
            pass: Pass::Colour,
            shadow_map: None,
            calls: 0,
        };
        let painted = painter.paint([(layer, gpu)]);
        context.end_render_pass();
        painted
    }
}

/// With no `pass`, it draws into the window.
fn begin_pass(context: &mut dyn RenderingBackend, pass: Option<RenderPass>) {
    match pass {
        Some(_) => context.begin_pass(pass, CLEAR),
        None => begin_window_pass(context, CLEAR),
    }
}

struct Painter<'a> {
    context: &'a mut dyn RenderingBackend,
    pipelines: &'a mut Pipelines,
    uniforms: Uniforms,
    quality: Quality,
    pass: Pass,
    shadow_map: Option<TextureId>,
    calls: usize,
}

impl Painter<'_> {
    fn paint<'l>(
        &mut self,
        layers: impl IntoIterator<Item = (&'l Layer, &'l GpuLayer)>,
    ) -> Result<(), Error> {
        for (layer, gpu) in layers {
            let instances = layer.instance_count();
            if layer.mesh.indices.is_empty() || instances == 0 {
                continue;
            }
            let variant = Variant {
                pass: self.pass,
                is_plain: self.quality == Quality::Low,
                is_unrolled: gpu.is_unrolled,
            };
            let pipeline = match self.pipelines.entry((layer.material.name, variant)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(program::compile(self.context, layer.material, variant)?)
                }
            };
            self.context.apply_pipeline(&pipeline);
            self.uniforms.params = layer.params;
            self.context.apply_uniforms(UniformsSource::table(&self.uniforms));
            let (copies, instances) = if gpu.is_unrolled { (instances, 1) } else { (1, instances) };
            for part in gpu.mesh.parts.iter().filter(|part| part.index_count() > 0) {
                gpu.bind(self.context, part, self.shadow_map);
                self.context.draw(0, (part.index_count() * copies) as i32, instances as i32);
                self.calls += 1;
            }
        }
        Ok(())
    }
}

fn uniforms(
    atmosphere: &Atmosphere,
    &Shot { view, time, .. }: &Shot,
    shadow_map_side: Option<u32>,
) -> Uniforms {
    let sun_direction = atmosphere.sun_direction.normalize_or(Vec3::Y);
    let shadow_texel =
        shadow_map_side.map_or(0.0, |side| 2.0 * atmosphere.shadow_radius / side as f32);
    let [forward, right, up] = view.frustum_axes();
    Uniforms {
        world_to_clip: view.world_to_clip,
        world_to_shadow: sun_view(
            sun_direction,
            view.focus,
            atmosphere.shadow_radius,
            shadow_texel,
        ),
        frame: [
            view.eye.extend((time % TIME_PERIOD) as f32),
            forward.extend(0.0),
            right.extend(0.0),
            up.extend(0.0),
            sun_direction.extend(shadow_texel),
            atmosphere.sun.extend(0.0),
            atmosphere.zenith.extend(atmosphere.clouds),
            atmosphere.horizon.extend(atmosphere.visibility),
            atmosphere.nadir.extend(0.0),
        ],
        params: [Vec4::ZERO; 4],
    }
}

fn sun_view(direction: Vec3, centre: Vec3, radius: f32, texel: f32) -> Mat4 {
    if texel <= 0.0 {
        return Mat4::IDENTITY;
    }
    let rotation = look_to_mat4(Vec3::ZERO, -direction, direction.any_orthonormal_vector());
    // Moving by whole texels keeps the edges of shadows from crawling as the camera moves.
    let Vec3 { x, y, z } = (rotation.transform_point3(centre) / texel).round() * texel;
    let depth = 2.0 * radius;
    opengl::orthographic(x - radius, x + radius, y - radius, y + radius, -z - depth, -z + depth)
        * rotation
}
