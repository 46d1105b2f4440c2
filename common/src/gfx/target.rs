//! Pictures off the screen, and what each quality asks of them.

use std::fmt;

use glam::UVec2;
use macroquad::miniquad::{
    FilterMode, PassAction, RenderPass, RenderingBackend, TextureId, TextureParams,
};

use super::gl::{check_as_framebuffer, check_framebuffer, new_depth_buffer, use_no_colour_buffer};
use crate::canvas::Quality;

/// The most pixels that the low quality shades. They are stretched over the window.
const MAX_LOW_PIXELS: f32 = 640.0 * 360.0;

impl Quality {
    pub(super) fn scene_layout(self, wanted: UVec2) -> Layout {
        let shrink = (MAX_LOW_PIXELS / wanted.element_product() as f32).sqrt().min(1.0);
        let (size, samples) = match self {
            Self::Low => ((wanted.as_vec2() * shrink).ceil().as_uvec2(), 1),
            Self::Medium => (wanted, 2),
            Self::High => (wanted, 4),
        };
        Layout { size, samples, has_colour: true, has_depth: true }
    }

    pub(super) fn shadow_layout(self) -> Layout {
        let side = match self {
            Self::Low => 768,
            Self::Medium => 2048,
            Self::High => 4096,
        };
        Layout { size: UVec2::splat(side), samples: 1, has_colour: false, has_depth: true }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub(super) size: UVec2,
    pub(super) samples: i32,
    pub(super) has_colour: bool,
    pub(super) has_depth: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) layout: Layout,
    pub(super) pass: RenderPass,
    /// What can be read after the pass: its colour, or else its depth.
    pub(super) texture: TextureId,
}

/// Keeps a target from one frame to the next, or the driver's refusal, so that it is not asked again.
#[derive(Default)]
pub(super) struct Slot(Option<(Layout, Result<Target, Refused>)>);

/// The status of a framebuffer that the driver will not draw into.
#[derive(Clone, Copy)]
pub(super) struct Refused(u32);

impl fmt::Display for Refused {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the graphics driver refused the framebuffer (status {:#x})", self.0)
    }
}

impl Slot {
    /// Its target, made anew if it has another layout.
    pub(super) fn fitted(
        &mut self,
        context: &mut dyn RenderingBackend,
        layout: Layout,
    ) -> Result<Target, Refused> {
        if let Some((_, Ok(old))) = self.0.take_if(|(known, _)| *known != layout) {
            old.delete(context);
        }
        self.0.get_or_insert_with(|| (layout, Target::new(context, layout))).1
    }
}

impl Target {
    fn new(context: &mut dyn RenderingBackend, layout: Layout) -> Result<Self, Refused> {
        let target = Self::unchecked(context, layout);
        context.begin_pass(Some(target.pass), PassAction::Nothing);
        if !layout.has_colour {
            use_no_colour_buffer(context);
        }
        let mut status = check_framebuffer(context);
        if layout.samples > 1 {
            status = status.and(check_as_framebuffer(context, target.texture));
        }
        context.end_render_pass();
        if status.is_err() {
            target.delete(context);
        }
        status.map(|()| target).map_err(Refused)
    }

    fn delete(self, context: &mut dyn RenderingBackend) {
        // GL will use the textures' names again, so miniquad must not believe that they are still bound.
        context.commit_frame();
        // This deletes its textures too.
        context.delete_render_pass(self.pass);
    }

    fn unchecked(context: &mut dyn RenderingBackend, layout: Layout) -> Self {
        let filter = if layout.has_colour { FilterMode::Linear } else { FilterMode::Nearest };
        let params = |sample_count| TextureParams {
            width: layout.size.x,
            height: layout.size.y,
            min_filter: filter,
            mag_filter: filter,
            sample_count,
            ..Default::default()
        };
        let depth = layout.has_depth.then(|| new_depth_buffer(context, params(layout.samples)));
        if let (Some(texture), false) = (depth, layout.has_colour) {
            return Self { layout, pass: context.new_render_pass_mrt(&[], None, depth), texture };
        }
        let texture = context.new_render_texture(params(1));
        let pass = if layout.samples > 1 {
            let samples = context.new_render_texture(params(layout.samples));
            context.new_render_pass_mrt(&[samples], Some(&[texture]), depth)
        } else {
            context.new_render_pass_mrt(&[texture], None, depth)
        };
        Self { layout, pass, texture }
    }
}
