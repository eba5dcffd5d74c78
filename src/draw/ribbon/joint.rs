//! A point of a ribbon's spine as the GPU takes it, and the corners of the piece between two of them.
//! `shaders/ribbon.vert` is the twin.

use crate::draw::material::Material;
use crate::draw::polygon::{Corner, Polygon};
use crate::draw::vertex::{WHOLE, pack_color, unpack_color, unpack_share};
use crate::sim::Vec3;
use crate::sim::simd::small_integer;

/// The two bits that a packed colour has to spare.
const ENDS_STRIP: u32 = 1 << 31;
const IN_FAN: u32 = 1 << 30;

/// One point of a ribbon's spine: 56 bytes, with no padding. Each joint and the next make one piece of a strip, unless
/// the first [ends it](Self::ends_strip). [`DrawList::polygons`](crate::DrawList::polygons) gives the pieces' corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Joint {
    /// In the world.
    pub position: [f32; 3],
    /// Half the ribbon's width, in world units.
    pub size: f32,
    /// To the texture's upper edge, and from its lower one. Until the edges are placed, it is a blade's axis, or zero.
    pub(super) across: [f32; 3],
    /// The texture's coordinate that runs along the strip. Until the texture is laid, it is 0, or how
    /// far along the places of birth it is from the oldest particle.
    pub(super) along: f32,
    /// As a [`Vertex`](crate::Vertex) has it, with the two flags.
    pub(super) color: u32,
    pub(super) frame: f32,
    /// The part of the width that is drawn, as shares of it from the lower edge.
    pub(super) span: [u16; 2],
    pub(super) opacity: u16,
    pub(super) dissolved: u16,
    /// In seconds.
    pub age: f32,
    /// Its share of the material's intensity.
    pub intensity: f32,
}

/// For a packed share of the width: from −1 on the lower edge to 1 on the upper.
pub(super) fn side(bits: u16) -> f32 {
    (2.0 * f32::from(bits) - WHOLE) / WHOLE
}

impl Joint {
    pub(super) const WHOLE_WIDTH: [u16; 2] = [0, WHOLE as u16];

    /// Whether no piece lies between it and the next joint.
    pub fn ends_strip(&self) -> bool {
        self.color & ENDS_STRIP != 0
    }

    pub(crate) fn end_strip(&mut self) {
        self.color |= ENDS_STRIP;
    }

    /// Says that its one edge is gathered into a point with those of its neighbours.
    pub(super) fn join_fan(&mut self) {
        self.color |= IN_FAN;
    }

    #[inline(always)]
    pub(super) fn place(&self) -> Vec3 {
        self.position.into()
    }

    /// The joint at this `share` of the way to an `other`, before the edges are placed.
    pub(super) fn towards(&self, other: &Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        let packed_between = |from: u16, to: u16| small_integer(between(from.into(), to.into())) as u16;
        let colors = [unpack_color(self.color), unpack_color(other.color)];
        Self {
            position: self.place().lerp(&other.place(), share).into(),
            size: between(self.size, other.size),
            across: turn_towards(self.across.into(), other.across.into(), share).into(),
            along: between(self.along, other.along),
            color: pack_color(std::array::from_fn(|channel| between(colors[0][channel], colors[1][channel]))),
            opacity: packed_between(self.opacity, other.opacity),
            dissolved: packed_between(self.dissolved, other.dissolved),
            age: between(self.age, other.age),
            intensity: between(self.intensity, other.intensity),
            ..*self
        }
    }
}

fn turn_towards(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    if from == to {
        return from;
    }
    let cosine = from.dot(&to).clamp(-1.0, 1.0);
    let sideways = (to - from * cosine).try_normalize(1e-6).unwrap_or_default();
    let (sin, cos) = (cosine.acos() * share).sin_cos();
    from * cos + sideways * sin
}

/// The corners of the piece between two joints.
pub(crate) fn polygon([older, newer]: &[Joint; 2], material: &Material) -> Polygon {
    let [x, y, _] = material.forward.vector();
    [(older, 0), (newer, 0), (older, 1), (newer, 1)].map(|(joint, edge)| {
        let across = Vec3::from(joint.across);
        let along = joint.along - 0.5;
        let up = 0.5 * side(joint.span[edge]);
        let half_width = across.try_normalize(0.0).unwrap_or_default() * joint.size;
        Corner {
            position: (joint.place() + across * (2.0 * up)).into(),
            right: (half_width * -y).into(),
            up: (half_width * x).into(),
            uv: [0.5 + along * x - up * y, 0.5 - along * y - up * x],
            color: joint.color & !(ENDS_STRIP | IN_FAN),
            opacity: unpack_share(joint.opacity),
            frame: older.frame,
            dissolved: unpack_share(joint.dissolved),
        }
    })
}
