//! The full-screen triangle, which `shaders/screen.vert` draws.

use super::{Attribute, Blending, Buffer, Count, DrawState, Gl, Primitive, Usage, VertexArray, VertexFormat, Vertices};
use crate::Result;

const CORNERS: [[f32; 2]; 3] = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
const POSITION: [Attribute; 1] = [Attribute { location: 0, format: VertexFormat::Floats(2), offset: 0 }];

/// Its corners come from a buffer and not from `gl_VertexID`: in a compatibility context, a draw with attribute 0
/// disabled may draw nothing.
pub(crate) struct FullScreenTriangle {
    gl: Gl,
    array: VertexArray,
    corners: Buffer,
}

impl FullScreenTriangle {
    pub fn new(gl: &Gl) -> Result<Self> {
        let corners = Buffer::holding(gl, &CORNERS, Usage::UploadedOnce)?;
        Ok(Self { gl: gl.clone(), array: VertexArray::new(gl)?, corners })
    }

    /// Covers the viewport, with the program in use.
    pub fn draw(&self, blending: Blending) {
        self.gl.apply(DrawState::flat(blending));
        self.array
            .feed(Some(self.corners()), &[])
            .draw(Primitive::Triangles, Count::Known { vertices: 3, instances: 1 });
    }

    /// Draws so many points instead, which the program in use must place and size by their `gl_VertexID`.
    pub fn draw_points(&self, count: usize, blending: Blending) {
        self.gl.apply(DrawState::flat(blending));
        self.gl.shade_points(true);
        let count = Count::Known { vertices: count, instances: 1 };
        self.array.feed(None, &[Some(self.corners())]).draw(Primitive::Points, count);
        self.gl.shade_points(false);
    }

    fn corners(&self) -> Vertices<'_> {
        Vertices { buffer: &self.corners, offset: 0, stride: 8, attributes: &POSITION }
    }
}
