//! The renderer's targets, and what it falls back on when the driver refuses one.

use glam::UVec2;
use macroquad::miniquad::RenderingBackend;

use super::target::{Layout, Refused, Slot, Target};
use crate::canvas::Quality;

#[derive(Default)]
pub(super) struct Targets {
    shadows: Slot,
    scene: Slot,
    /// For a scene whose samples were refused.
    aliased_scene: Slot,
    still: Slot,
    /// The features that have been missed, and the warnings of them that have not been taken.
    missed: Vec<&'static str>,
    warnings: Vec<String>,
}

impl Targets {
    /// With none, there are no shadows.
    pub(super) fn shadows(
        &mut self,
        context: &mut dyn RenderingBackend,
        quality: Quality,
    ) -> Option<Target> {
        let target = self.shadows.fitted(context, quality.shadow_layout());
        self.or_go_without("shadows", target)
    }

    /// With none, the scene is drawn straight into the window.
    pub(super) fn scene(
        &mut self,
        context: &mut dyn RenderingBackend,
        quality: Quality,
        size: UVec2,
    ) -> Option<Target> {
        let layout = quality.scene_layout(size);
        let mut target = self.scene.fitted(context, layout);
        if layout.samples > 1 && self.or_go_without("anti-aliasing", target).is_none() {
            target = self.aliased_scene.fitted(context, Layout { samples: 1, ..layout });
        }
        self.or_go_without("a picture off the screen", target)
    }

    /// For a picture that is read back.
    pub(super) fn still(
        &mut self,
        context: &mut dyn RenderingBackend,
        size: UVec2,
    ) -> Option<Target> {
        let layout = Layout { size, samples: 1, has_colour: true, has_depth: false };
        self.still.fitted(context, layout).ok()
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn or_go_without(
        &mut self,
        feature: &'static str,
        target: Result<Target, Refused>,
    ) -> Option<Target> {
        if let Err(refused) = target
            && !self.missed.contains(&feature)
        {
            self.missed.push(feature);
            self.warnings.push(format!("warning: going on without {feature}: {refused}"));
        }
        target.ok()
    }
}
