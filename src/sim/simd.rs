//! Columns of numbers, and arithmetic that the compiler can turn into vector instructions.
//!
//! Nothing here uses fused multiply-add or the system's maths library, so every instruction set gives the same bits.

use super::Vec3;
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::ops::Range;
use std::sync::LazyLock;

/// Slots in a block. A block is the unit of the step, of threading and of growth.
pub(crate) const BLOCK: usize = 128;

/// Lanes that a loop takes at a time: two vectors of the widest kind that is common.
pub(crate) const GROUP: usize = 16;

pub(crate) type Column<T = f32> = [T; BLOCK];
/// The x, y and z columns of a vector.
pub(crate) type Columns = [Column; 3];

/// Runs `work`, compiled for the widest vector instructions that this processor has. Whatever it calls must be
/// `#[inline(always)]` to benefit, the closure too. It is compiled once for each instruction set, so a large function
/// with several callers should call this itself, and not be inlined into each.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(simd_level(), _simd => work())
}

#[inline(always)]
pub(crate) fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);
    *LEVEL
}

/// `count`, rounded up to whole vectors, so that loops need no tail.
#[inline(always)]
pub(crate) fn padded(count: usize) -> usize {
    count.next_multiple_of(GROUP).min(BLOCK)
}

#[inline(always)]
pub(crate) fn get(columns: &Columns, lane: usize) -> crate::sim::Vec3 {
    crate::sim::Vec3::new(columns[0][lane], columns[1][lane], columns[2][lane])
}

#[inline(always)]
pub(crate) fn set(columns: &mut Columns, lane: usize, value: crate::sim::Vec3) {
    columns[0][lane] = value.x;
    columns[1][lane] = value.y;
    columns[2][lane] = value.z;
}

/// A number from 0 to 2²³, rounded. Adding 2²³ leaves it in the lowest bits, which vectorises better than a cast.
#[inline(always)]
pub(crate) fn small_integer(number: f32) -> u32 {
    (number + 8_388_608.0).to_bits() & 0x7f_ffff
}

/// The sine and cosine of an angle in whole turns, to 1e-7, and exact at every quarter turn.
#[inline(always)]
pub(crate) fn sin_cos(turns: f32) -> (f32, f32) {
    // Adding 1.5·2²³ rounds to a whole number, and leaves that number in the lowest bits.
    const ROUND: f32 = 12_582_912.0;
    let turns = turns - turns.round_ties_even();
    let quarter = turns * 4.0 + ROUND;
    let x = (turns - (quarter - ROUND) * 0.25) * std::f32::consts::TAU;
    let square = x * x;
    let sin = x + x * square * (-1.0 / 6.0 + square * (1.0 / 120.0 + square * (-1.0 / 5040.0 + square / 362_880.0)));
    let cos = 1.0 + square * (-0.5 + square * (1.0 / 24.0 + square * (-1.0 / 720.0 + square * (1.0 / 40_320.0))));
    let quarter = quarter.to_bits();
    let (sin, cos) = if quarter & 1 == 0 { (sin, cos) } else { (cos, -sin) };
    if quarter & 2 == 0 { (sin, cos) } else { (-sin, -cos) }
}

/// The angle of (`x`, `y`) in radians, to 1e-6. That of (0, 0) is 0.
#[inline(always)]
pub(crate) fn atan2(y: f32, x: f32) -> f32 {
    const TAN_OF_AN_EIGHTH_OF_PI: f32 = 0.414_213_57;
    let small = smaller(x.abs(), y.abs());
    let large = larger(larger(x.abs(), y.abs()), f32::MIN_POSITIVE);
    // Within π/8 of 0 or of π/4, where the series is short.
    let is_diagonal = small > TAN_OF_AN_EIGHTH_OF_PI * large;
    let tan = if is_diagonal { small - large } else { small } / if is_diagonal { small + large } else { large };
    let square = tan * tan;
    let tail = 1.0 / 7.0 - square * (1.0 / 9.0 - square * (1.0 / 11.0 - square * (1.0 / 13.0)));
    let series = tan * (1.0 - square * (1.0 / 3.0 - square * (1.0 / 5.0 - square * tail)));
    let angle = series + if is_diagonal { FRAC_PI_4 } else { 0.0 };
    let angle = if y.abs() > x.abs() { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

/// Writes a row for each of the chosen `lanes` of `columns`, from the start of `out`. It may write over one row more.
pub(crate) fn write_rows<const WIDTH: usize>(columns: [&Column; WIDTH], lanes: Mask, out: &mut [[f32; WIDTH]]) {
    dispatch!(simd_level(), simd => {
        let transposed = WIDTH.min(8);
        let mut written = 0;
        for eight in 0..lanes.end().div_ceil(8).min(BLOCK / 8) {
            // The next block's rows are asked for a few at a time, since a processor drops what it has no room for.
            prefetch_at(out.as_ptr().wrapping_add(written + BLOCK).cast(), 8 * size_of::<[f32; WIDTH]>());
            let mut square = [f32x8::splat(simd, 0.0); 8];
            for column in 0..transposed {
                square[column] = f32x8::load_array_ref(simd, &columns[column].as_chunks().0[eight]);
            }
            // Three perfect shuffles turn eight columns into eight rows.
            for _ in 0..3 {
                let before = square;
                for pair in 0..4 {
                    (square[2 * pair], square[2 * pair + 1]) = before[pair].interleave(before[pair + 4]);
                }
            }
            // A lane that is not chosen is written too, and then written over. That is faster than a branch.
            let bits = lanes.bits_from(8 * eight);
            for (lane, words) in square.into_iter().enumerate() {
                if let Some(row) = out.get_mut(written) {
                    row[..transposed].copy_from_slice(&<[f32; 8]>::from(words)[..transposed]);
                    for word in transposed..WIDTH {
                        row[word] = columns[word][8 * eight + lane];
                    }
                }
                written += (bits >> lane & 1) as usize;
            }
        }
    });
}

/// A set of lanes in one block.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Zeroable)]
pub(crate) struct Mask([u64; BLOCK / 64]);

impl Mask {
    /// The lanes whose value passes `test`.
    #[inline(always)]
    pub fn of<T: Copy>(column: &Column<T>, test: impl Fn(T) -> bool) -> Self {
        let mut mask = Self::default();
        for (half, values) in column.as_chunks::<32>().0.iter().enumerate() {
            let mut bits = 0_u32;
            for (bit, &value) in values.iter().enumerate() {
                bits |= if test(value) { 1 << bit } else { 0 };
            }
            mask.0[half / 2] |= u64::from(bits) << (half % 2 * 32);
        }
        mask
    }

    /// The first `count` lanes.
    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| !u64::MAX.unbounded_shl(count.saturating_sub(word * 64) as u32)))
    }

    /// The least and the most that `column` holds in these lanes.
    #[inline(always)]
    pub fn range(&self, column: &Column) -> Range<f32> {
        let mut least = [f32::INFINITY; GROUP];
        let mut most = [f32::NEG_INFINITY; GROUP];
        for (group, values) in column.as_chunks::<GROUP>().0.iter().enumerate() {
            let bits = self.group(group) as u32;
            for (lane, &value) in values.iter().enumerate() {
                let is_in = bits & 1 << lane != 0;
                least[lane] = if is_in & (value < least[lane]) { value } else { least[lane] };
                most[lane] = if is_in & (value > most[lane]) { value } else { most[lane] };
            }
        }
        least.into_iter().fold(f32::INFINITY, f32::min)..most.into_iter().fold(f32::NEG_INFINITY, f32::max)
    }

    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub fn contains(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    /// The lanes of one group, from the lowest bit.
    #[inline(always)]
    pub fn group(&self, group: usize) -> u64 {
        self.bits_from(group * GROUP) & ((1 << GROUP) - 1)
    }

    /// The lanes from `first` to the next multiple of 64, from the lowest bit.
    #[inline(always)]
    pub fn bits_from(&self, first: usize) -> u64 {
        self.0[first % BLOCK / 64] >> (first % 64)
    }

    /// Adds the lanes of one group, whose `bits` start at the lowest.
    #[inline(always)]
    pub fn insert_group(&mut self, group: usize, bits: u64) {
        self.0[group * GROUP / 64] |= bits << (group * GROUP % 64);
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// One past the last lane.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.0.iter().rposition(|&word| word != 0).map_or(0, |at| at * 64 + 64 - self.0[at].leading_zeros() as usize)
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (at, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit((at * 64 + word.trailing_zeros() as usize) % BLOCK);
                word &= word - 1;
            }
        }
    }
}

// Vector arithmetic is spelled out, since nalgebra's operators are not always inlined, and a call would stop a loop
// from vectorising.

#[inline(always)]
pub(crate) fn dot(a: Vec3, b: Vec3) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z
}

#[inline(always)]
pub(crate) fn cross(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

#[inline(always)]
pub(crate) fn scale(vector: Vec3, factor: f32) -> Vec3 {
    Vec3::new(vector.x * factor, vector.y * factor, vector.z * factor)
}

#[inline(always)]
pub(crate) fn add_scaled(a: Vec3, b: Vec3, factor: f32) -> Vec3 {
    Vec3::new(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor)
}

#[inline(always)]
pub(crate) fn length(vector: Vec3) -> f32 {
    dot(vector, vector).sqrt()
}

/// One instruction, where `f32::max` takes three to mind NaN.
#[inline(always)]
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The size of its largest component.
#[inline(always)]
pub(crate) fn largest(vector: Vec3) -> f32 {
    larger(larger(vector.x.abs(), vector.y.abs()), vector.z.abs())
}

#[inline(always)]
pub(crate) fn either(is_first: bool, first: Vec3, second: Vec3) -> Vec3 {
    let choose = |first: f32, second: f32| std::hint::select_unpredictable(is_first, first, second);
    Vec3::new(choose(first.x, second.x), choose(first.y, second.y), choose(first.z, second.z))
}

const CACHE_LINE: usize = 64;
/// The second cache. It can wait for several times as many lines at once as the nearest.
const LOCALITY: i32 = 1;

/// Starts to load `value` into the cache, and does not wait for it. A step of a small system mostly waits for memory.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_at(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// The same for so many `bytes`, which need not be there at all.
#[inline(always)]
fn prefetch_at(start: *const u8, bytes: usize) {
    for offset in (0..bytes).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<u8, LOCALITY>(start.wrapping_add(offset));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_angle_of_a_vector_matches_the_standard_library() {
        for (step, length) in (-999..1000).zip([1e-12, 1.0, 3e7].into_iter().cycle()) {
            let (y, x) = (step as f32 * std::f32::consts::PI / 1000.0).sin_cos();
            assert!((super::atan2(y * length, x * length) - y.atan2(x)).abs() < 1e-6, "{step}");
        }
        assert_eq!(super::atan2(0.0, 0.0), 0.0);
    }

    #[test]
    fn sine_and_cosine_match_the_standard_library() {
        for step in -4000..4000 {
            let turns = step as f32 / 1024.0;
            let (sin, cos) = super::sin_cos(turns);
            let exact = (f64::from(turns) * std::f64::consts::TAU).sin_cos();
            assert!((f64::from(sin) - exact.0).abs() < 2e-7 && (f64::from(cos) - exact.1).abs() < 2e-7, "{turns}");
        }
    }
}
