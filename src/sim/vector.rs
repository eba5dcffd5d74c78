//! Vector arithmetic that is spelled out, since nalgebra's operators are not always inlined, and a call would stop a
//! loop from vectorising.

use super::Vec3;

#[inline(always)]
pub(super) fn dot(a: Vec3, b: Vec3) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z
}

#[inline(always)]
pub(super) fn scale(vector: Vec3, factor: f32) -> Vec3 {
    Vec3::new(vector.x * factor, vector.y * factor, vector.z * factor)
}

#[inline(always)]
pub(super) fn add_scaled(a: Vec3, b: Vec3, factor: f32) -> Vec3 {
    Vec3::new(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor)
}

#[inline(always)]
pub(super) fn length(vector: Vec3) -> f32 {
    dot(vector, vector).sqrt()
}

/// One instruction, where `f32::max` takes three to mind NaN.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The size of its largest component.
#[inline(always)]
pub(super) fn largest(vector: Vec3) -> f32 {
    larger(larger(vector.x.abs(), vector.y.abs()), vector.z.abs())
}

#[inline(always)]
pub(super) fn either(is_first: bool, first: Vec3, second: Vec3) -> Vec3 {
    let choose = |first: f32, second: f32| std::hint::select_unpredictable(is_first, first, second);
    Vec3::new(choose(first.x, second.x), choose(first.y, second.y), choose(first.z, second.z))
}
