//! A point of a ribbon's spine as the GPU takes it, and the corners of the piece between two of them.

use super::edges::Rib;
use crate::draw::material::Material;
use crate::draw::polygon::{Corner, Polygon};
use crate::draw::vertex::pack_color;
use crate::draw::view::ViewConstants;
use crate::sim::Vec3;

/// The bit of a joint's colour that ends its strip.
const ENDS_STRIP: u32 = 1 << 31;

/// One point of a ribbon's spine, with no padding. Each joint and the next make one piece of a strip, unless the first
/// [ends it](Self::ends_strip).
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Joint {
    /// In the world.
    pub position: [f32; 3],
    across: [f32; 3],
    edges: [[f32; 3]; 2],
    heights: [f32; 2],
    along: f32,
    color: u32,
    opacity: f32,
    frame: f32,
    dissolved: f32,
}

impl Joint {
    /// The part of a rib between two `heights`, which are 0 on its lower edge and 1 on its upper.
    pub(super) fn of(Rib { joint, across, edges: [lower, upper] }: &Rib, heights: [f32; 2]) -> Self {
        let [red, green, blue, opacity] = joint.color.into();
        Self {
            position: joint.position.into(),
            across: (*across).into(),
            edges: heights.map(|height| (lower * (1.0 - height) + upper * height).into()),
            heights,
            along: joint.along,
            color: pack_color([red, green, blue]),
            opacity,
            frame: joint.frame,
            dissolved: joint.dissolved,
        }
    }

    /// Whether no piece lies between it and the next joint.
    pub fn ends_strip(&self) -> bool {
        self.color & ENDS_STRIP != 0
    }

    pub(crate) fn end_strip(&mut self) {
        self.color |= ENDS_STRIP;
    }
}

/// The corners of the piece between two joints.
pub(crate) fn polygon([older, newer]: &[Joint; 2], material: &Material, _camera: &ViewConstants) -> Polygon {
    let [x, y, _] = material.forward.vector();
    [(older, 0), (newer, 0), (older, 1), (newer, 1)].map(|(joint, edge)| {
        let along = joint.along - 0.5;
        let up = joint.heights[edge] - 0.5;
        Corner {
            position: joint.edges[edge],
            right: (Vec3::from(joint.across) * -y).into(),
            up: (Vec3::from(joint.across) * x).into(),
            uv: [0.5 + along * x - up * y, 0.5 - along * y - up * x],
            color: joint.color & !ENDS_STRIP,
            opacity: joint.opacity,
            frame: joint.frame,
            dissolved: joint.dissolved,
        }
    })
}
