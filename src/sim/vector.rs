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
