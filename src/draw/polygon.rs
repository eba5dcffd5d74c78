//! Quads with their corners placed, for the fixed pipeline and for renderers whose shaders place none.

use super::vertex::unpack_color;

/// The triangles (0, 1, 2) and (2, 1, 3), which may face either way.
pub type Polygon = [Corner; 4];

/// One corner of a [`Polygon`]: 60 bytes, with no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Corner {
    /// In the world.
    pub position: [f32; 3],
    /// From the middle of the quad to the texture's right edge. Along a ribbon it is 0.
    pub right: [f32; 3],
    /// From the middle to its top edge.
    pub up: [f32; 3],
    /// Where in the texture or its frame, from the top left.
    pub uv: [f32; 2],
    /// As a [`Vertex`](crate::Vertex) has it.
    pub color: u32,
    /// From 0 to 1.
    pub opacity: f32,
    /// The flipbook's frame. Its fraction is how far it has faded into the next.
    pub frame: f32,
    /// How much has been [dissolved](crate::Dissolve), from 0 to 1.
    pub dissolved: f32,
}

impl Corner {
    /// Its red, green and blue, from 0 to 1.
    pub fn rgb(&self) -> [f32; 3] {
        unpack_color(self.color)
    }
}
