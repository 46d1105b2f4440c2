//! A scale of colours, with its labels.

use glam::Vec3;

/// A key to what a picture's colours mean.
#[derive(Debug)]
pub struct Legend {
    pub(crate) title: &'static str,
    colours: &'static [Vec3],
    pub(crate) labels: &'static [&'static str],
}

impl Legend {
    /// The `colours`, in linear RGB, and the `labels` are each spread evenly along the scale.
    ///
    /// # Panics
    ///
    /// With fewer than two of either.
    pub const fn new(
        title: &'static str,
        colours: &'static [Vec3],
        labels: &'static [&'static str],
    ) -> Self {
        assert!(colours.len() > 1 && labels.len() > 1, "a scale has two ends");
        Self { title, colours, labels }
    }

    /// The colour at `share` of the way along. Beyond an end, it is that end's.
    pub fn colour(&self, share: f32) -> Vec3 {
        let place = share.clamp(0.0, 1.0) * (self.colours.len() - 1) as f32;
        let before = (place as usize).min(self.colours.len() - 2);
        self.colours[before].lerp(self.colours[before + 1], place - before as f32)
    }
}
