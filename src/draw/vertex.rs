//! One particle, as it is drawn. `shaders/vertex.glsl` and `packed.glsl` read it.

use super::orient;
use crate::settings::{Color, Object};
use crate::sim::simd::small_integer;
use nalgebra::Isometry3;

/// One particle, packed as instance data: 36 bytes, with no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Vertex {
    /// Its middle, in the world.
    pub position: [f32; 3],
    /// Half its width in world units, a solid's radius, or a width in pixels if the material has a `point_size`.
    /// Nothing is drawn for 0.
    pub size: f32,
    /// From 0 to 1. It is a whole float, since millions of faint particles need it.
    pub opacity: f32,
    /// Ten bits each of red, green and blue, from the lowest: the format RGB10_A2, whose alpha is not used.
    pub color: u32,
    /// Its angle in its own plane in radians anticlockwise, its frame, and how many world units are added to its height,
    /// which may be fewer than 0.
    /// If frames blend, the fraction is how far the frame has faded into the next.
    /// If a texture scrolls and there is no flipbook, its age in seconds stands for its frame.
    /// For a solid: its roll about x, which is applied first; its yaw about y, applied last; and its pitch about z.
    pub detail: [f32; 3],
}

impl Vertex {
    /// Its red, green and blue, from 0 to 1.
    pub fn rgb(&self) -> [f32; 3] {
        unpack_color(self.color)
    }

    pub(crate) fn of_object(object: &Object, pose: Isometry3<f32>) -> Self {
        let Color { r, g, b, a } = object.color;
        let detail = orient::attitude(pose.rotation.into());
        Self { position: pose.translation.into(), size: object.size, opacity: a, color: pack_color([r, g, b]), detail }
    }
}

/// What a particle has besides its [`Vertex`], if that cannot hold all of its look: 32 bytes, with no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Surface {
    /// Of length 1, in the world. It takes the place of the camera's right, and the vertex's angle is counted from it.
    /// For a solid: what its own x, y and z are multiplied by, before it is turned.
    pub right: [f32; 3],
    /// [`Self::dissolved`] in the lower 16 bits and [`Self::intensity`] in the upper, each times 65,534.
    pub shares: u32,
    /// As `right`, for the camera's up. For a solid, the first is its frame.
    pub up: [f32; 3],
    /// In seconds.
    pub age: f32,
}

impl Surface {
    /// How much has been [dissolved](crate::Dissolve), from 0 to 1.
    pub fn dissolved(&self) -> f32 {
        unpack_share(self.shares as u16)
    }

    /// Its share of the material's intensity, from 0 to 1.
    pub fn intensity(&self) -> f32 {
        unpack_share((self.shares >> 16) as u16)
    }
}

/// A share of 1, in 16 bits. It is even, so that a half is exact.
pub(super) const WHOLE: f32 = 65_534.0;

/// For a number from 0 to 1.
#[inline(always)]
pub(super) fn pack_share(share: f32) -> u16 {
    small_integer(share * WHOLE) as u16
}

pub(super) fn unpack_share(bits: u16) -> f32 {
    f32::from(bits) / WHOLE
}

#[inline(always)]
pub(crate) fn pack_color([r, g, b]: [f32; 3]) -> u32 {
    let bits = |channel: f32| small_integer(channel * 1023.0) & 1023;
    bits(r) | bits(g) << 10 | bits(b) << 20
}

#[inline(always)]
pub(crate) fn unpack_color(bits: u32) -> [f32; 3] {
    let channel = |shift: u32| (bits >> shift & 1023) as f32 / 1023.0;
    [channel(0), channel(10), channel(20)]
}
