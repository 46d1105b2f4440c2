//! SIMD chosen at run time, from one generic source, with the same bits at every level.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`fearless_simd::Simd`], that works
//! on [`LANES`] items at a time. It keeps to operations that IEEE 754 defines exactly: add,
//! subtract, multiply, divide, square root, floor and select. No fused multiply-add and no
//! approximate reciprocal, since processors disagree on those.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8, mask32x8};
use glam::Vec3;

/// The items that a kernel handles at once, at every level.
pub const LANES: usize = 8;

/// An instruction set that this processor has. Every simulation holds one as a resource.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    level: Level,
}

impl SimdLevel {
    /// The levels of this processor, best first. The last is always `portable`.
    pub fn available() -> Vec<Self> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", Level::new().as_avx512().map(Level::Avx512)),
            ("avx2", Level::new().as_avx2().map(Level::Avx2)),
        ];
        #[cfg(target_arch = "aarch64")]
        let levels = [("neon", Level::new().as_neon().map(Level::Neon))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels = [("", None::<Level>)];

        let levels = levels.into_iter().chain([("portable", Some(Level::baseline()))]);
        levels.filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// `avx512`, `avx2`, `neon`, or `portable`: what every processor of this architecture has.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What to give to [`fearless_simd::dispatch!`].
    pub fn level(self) -> Level {
        self.level
    }
}

/// The best level of this processor.
impl Default for SimdLevel {
    fn default() -> Self {
        Self::available()[0]
    }
}

/// The last few items of a column, filled up with defaults to a whole batch. Running them through
/// the same code as the rest gives an item the same bits wherever it is stored.
#[inline]
pub fn padded<T: Copy + Default>(rest: &[T]) -> [T; LANES] {
    std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_default())
}

/// Asks for the cache line at `item`, without waiting for it. Nothing is read, so any address will
/// do. It has an effect only on x86-64.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, item: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        prefetch_sse2(sse2, item.cast());
    }
    let _ = (simd, item);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_sse2(_sse2: Sse2, address: *const i8) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

        _mm_prefetch::<_MM_HINT_T0>(address);
    }
);

/// Eight vectors, one in each lane.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Vec3x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self { x: f32x8::splat(simd, x), y: f32x8::splat(simd, y), z: f32x8::splat(simd, z) }
    }

    /// Loads eight vectors.
    #[inline(always)]
    pub fn load(simd: S, vectors: &[Vec3; LANES]) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2() {
            let [x, y, z] = unzip_avx2(avx2, bytemuck::cast_ref(vectors));
            return Self { x: x.simd_into(simd), y: y.simd_into(simd), z: z.simd_into(simd) };
        }
        let floats: &[f32; 3 * LANES] = bytemuck::cast_ref(vectors);
        // Each row reads one float too many, except the last, which has none after it.
        let [x, y, z] = vectors[LANES - 1].to_array();
        let last = [x, y, z, 0.0];
        let row = |lane: usize| floats[3 * lane..].first_chunk().unwrap_or(&last);
        Self::load_rows(simd, row).0
    }

    /// Stores eight vectors.
    #[inline(always)]
    pub fn store(self, vectors: &mut [Vec3; LANES]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.x.token().level().as_avx2() {
            return zip_avx2(avx2, [*self.x, *self.y, *self.z], bytemuck::cast_mut(vectors));
        }
        let rows = self.to_rows(self.z);
        let floats: &mut [f32; 3 * LANES] = bytemuck::cast_mut(vectors);
        // In rising order, so that each row overwrites the spare float of the one before.
        for lane in 0..LANES - 1 {
            floats[3 * lane..3 * lane + 4].copy_from_slice(&rows[lane]);
        }
        floats[3 * (LANES - 1)..].copy_from_slice(&rows[LANES - 1][..3]);
    }

    /// Loads a row of four floats for each lane, from anywhere, and returns the first three
    /// columns and the fourth. Wide loads and a transpose are faster than gather instructions.
    #[inline(always)]
    pub fn load_rows<'a>(simd: S, row: impl Fn(usize) -> &'a [f32; 4]) -> (Self, f32x8<S>) {
        let [x, y, z, w] = transpose_halves([
            join(simd, row(0), row(4)),
            join(simd, row(1), row(5)),
            join(simd, row(2), row(6)),
            join(simd, row(3), row(7)),
        ]);
        (Self { x, y, z }, w)
    }

    /// The reverse of [`load_rows`](Self::load_rows).
    #[inline(always)]
    pub fn to_rows(self, w: f32x8<S>) -> [[f32; 4]; LANES] {
        let [a, b, c, d] = transpose_halves([self.x, self.y, self.z, w]);
        let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
        [*a.0, *b.0, *c.0, *d.0, *a.1, *b.1, *c.1, *d.1]
    }

    /// The squared length in each lane.
    #[inline(always)]
    pub fn length_squared(self) -> f32x8<S> {
        self.x * self.x + self.y * self.y + self.z * self.z
    }

    /// `chosen` in the lanes where `mask` is set, and `otherwise` in the rest.
    #[inline(always)]
    pub fn select(mask: mask32x8<S>, chosen: Self, otherwise: Self) -> Self {
        Self {
            x: mask.select(chosen.x, otherwise.x),
            y: mask.select(chosen.y, otherwise.y),
            z: mask.select(chosen.z, otherwise.z),
        }
    }
}

impl<S: Simd> Add for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd, Factor: Copy> Mul<Factor> for Vec3x8<S>
where
    f32x8<S>: Mul<Factor, Output = f32x8<S>>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

#[inline(always)]
fn join<S: Simd>(simd: S, low: &[f32; 4], high: &[f32; 4]) -> f32x8<S> {
    f32x4::load_array_ref(simd, low).combine(f32x4::load_array_ref(simd, high))
}

/// Transposes the 4×4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac_low, ac_high) = interleave_halves(a, c);
    let (bd_low, bd_high) = interleave_halves(b, d);
    let (first, second) = interleave_halves(ac_low, bd_low);
    let (third, fourth) = interleave_halves(ac_high, bd_high);
    [first, second, third, fourth]
}

#[inline(always)]
fn interleave_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // AVX does both halves in one instruction, which the compiler does not find by itself.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.token().level().as_avx2() {
        let (low, high) = interleave_halves_avx2(avx2, *a, *b);
        return (low.simd_into(a.token()), high.simd_into(a.token()));
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    let (low, high) = (a_low.interleave(b_low), a_high.interleave(b_high));
    (low.0.combine(high.0), low.1.combine(high.1))
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn interleave_halves_avx2(avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};

        let (a, b) = (f32x8::load_array(avx2, a).into(), f32x8::load_array(avx2, b).into());
        let low: f32x8<_> = _mm256_unpacklo_ps(a, b).simd_into(avx2);
        let high: f32x8<_> = _mm256_unpackhi_ps(a, b).simd_into(avx2);
        (*low, *high)
    }
);

// Four vectors fill three quads: x0 y0 z0 x1, y1 z1 x2 y2 and z2 x3 y3 z3. With a second four in the
// high halves, five or six shuffles turn them into lanes or back, in half the work of a transpose.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn unzip_avx2(avx2: Avx2, quads: &[[f32; 4]; 6]) -> [[f32; 8]; 3] {
        use std::arch::x86_64::{__m256, _mm256_shuffle_ps as shuffle};

        let pair = |quad: usize| -> __m256 { join(avx2, &quads[quad], &quads[quad + 3]).into() };
        let (a, b, c) = (pair(0), pair(1), pair(2));
        let (xy, yz) = (shuffle::<0b10_01_11_10>(b, c), shuffle::<0b01_00_10_01>(a, b));
        let x = shuffle::<0b10_00_11_00>(a, xy);
        let y = shuffle::<0b11_01_10_00>(yz, xy);
        let z = shuffle::<0b11_00_11_01>(yz, c);
        bytemuck::cast([x, y, z])
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_avx2(_avx2: Avx2, lanes: [[f32; 8]; 3], quads: &mut [[f32; 4]; 6]) {
        use std::arch::x86_64::{__m256, _mm256_shuffle_ps as shuffle};

        let [x, y, z]: [__m256; 3] = bytemuck::cast(lanes);
        let xy = shuffle::<0b10_00_10_00>(x, y);
        let yz = shuffle::<0b11_01_11_01>(y, z);
        let zx = shuffle::<0b11_01_10_00>(z, x);
        let a = shuffle::<0b10_00_10_00>(xy, zx);
        let b = shuffle::<0b11_01_10_00>(yz, xy);
        let c = shuffle::<0b11_01_11_01>(zx, yz);
        let [a, b, c]: [[[f32; 4]; 2]; 3] = bytemuck::cast([a, b, c]);
        *quads = [a[0], b[0], c[0], a[1], b[1], c[1]];
    }
);

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[test]
    fn vectors_land_in_their_lanes_and_come_back_at_every_level() {
        let vectors = std::array::from_fn(|lane| Vec3::new(0.0, 10.0, 20.0) + lane as f32);
        for simd in SimdLevel::available() {
            dispatch!(simd.level(), simd => {
                let wide = Vec3x8::load(simd, &vectors);
                assert_eq!(*wide.x, vectors.map(|vector| vector.x));
                assert_eq!(*wide.y, vectors.map(|vector| vector.y));
                assert_eq!(*wide.z, vectors.map(|vector| vector.z));
                assert_eq!(wide.to_rows(wide.x), vectors.map(|v| [v.x, v.y, v.z, v.x]));
                let mut stored = [Vec3::ZERO; LANES];
                wide.store(&mut stored);
                assert_eq!(stored, vectors);
            });
        }
    }
}
