//! Fixed-point sums of positions and headings.

use glam::{DVec3, Vec3};

/// One unit of a summed position, in metres. Any `f32` of 1 m or more is a whole number of them.
const POSITION_UNIT: f64 = 1.0 / (1_u64 << 24) as f64;
const HEADING_UNIT: f64 = 1.0 / (1_u64 << 32) as f64;

/// One cache line. The additions wrap: a sum of positions may overflow, but its difference from
/// the cell's corner does not.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Sums {
    /// x, y, z, and the count.
    position: [i64; 4],
    heading: [i64; 4],
}

/// The nearest whole number of `unit`s, for up to 2^51 of them.
///
/// Adding a number whose last bit is worth one `unit` does the rounding and leaves the result in
/// the low bits. Unlike a cast, that is two vector instructions on every processor.
#[inline(always)]
fn to_fixed(values: [f32; 4], unit: f64) -> [i64; 4] {
    let offset = (3_u64 << 51) as f64 * unit;
    values.map(|value| (f64::from(value) + offset).to_bits().wrapping_sub(offset.to_bits()) as i64)
}

#[inline(always)]
fn wrapping_add(a: [i64; 4], b: [i64; 4]) -> [i64; 4] {
    std::array::from_fn(|lane| a[lane].wrapping_add(b[lane]))
}

impl Sums {
    #[inline(always)]
    pub(super) fn add_fish(&mut self, position: Vec3, heading: Vec3) {
        self.add(&Self {
            position: to_fixed(position.extend(POSITION_UNIT as f32).into(), POSITION_UNIT),
            heading: to_fixed(heading.extend(HEADING_UNIT as f32).into(), HEADING_UNIT),
        });
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        self.position = wrapping_add(self.position, other.position);
        self.heading = wrapping_add(self.heading, other.heading);
    }

    #[inline]
    pub(super) fn count(&self) -> i64 {
        self.position[3]
    }

    /// The mean position and heading. `corner` is any point near the fish.
    #[inline]
    pub(super) fn means(&self, corner: Vec3) -> (Vec3, Vec3) {
        let vector =
            |of: &dyn Fn(usize) -> i64| DVec3::from_array([0, 1, 2].map(|axis| of(axis) as f64));
        let (count, corner) = (self.count(), to_fixed(corner.extend(0.0).into(), POSITION_UNIT));
        let offsets =
            vector(&|axis| self.position[axis].wrapping_sub(corner[axis].wrapping_mul(count)));
        let centre = (vector(&|axis| corner[axis]) + offsets / count as f64) * POSITION_UNIT;
        let heading = vector(&|axis| self.heading[axis]) / count as f64 * HEADING_UNIT;
        (centre.as_vec3(), heading.as_vec3())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_far_from_the_origin_overflows_and_still_has_its_exact_mean() {
        let far = Vec3::new(1_000_000.0, -1_000_000.0, 0.0);
        let mut sums = Sums::default();
        for _ in 0..500_000 {
            sums.add_fish(far + 1.0, Vec3::X);
            sums.add_fish(far + 4.0, Vec3::NEG_Y);
        }
        assert!(sums.position[0] < 0, "the sum has wrapped");
        assert_eq!(sums.count(), 1_000_000);
        assert_eq!(sums.means(far), (far + 2.5, Vec3::new(0.5, -0.5, 0.0)));
    }
}
