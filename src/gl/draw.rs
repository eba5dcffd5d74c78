//! Vertex arrays and draw calls.

use super::{Buffer, Gl};
use crate::{Error, Result};
use glow::HasContext;

#[derive(Clone, Copy)]
pub(crate) enum VertexFormat {
    Floats(i32),
    /// Three channels of ten bits, in 0..1.
    PackedColor,
    /// Four whole numbers of 16 bits, without a sign, which are read as floats.
    Shorts,
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    pub location: u32,
    pub format: VertexFormat,
    pub offset: usize,
}

/// Vertices in a buffer.
#[derive(Clone, Copy)]
pub(crate) struct Vertices<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
    pub stride: usize,
    pub attributes: &'a [Attribute],
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Primitive {
    Points = glow::POINTS,
    Triangles = glow::TRIANGLES,
    TriangleStrip = glow::TRIANGLE_STRIP,
}

/// How much to draw.
#[derive(Clone, Copy)]
pub(crate) enum Count<'a> {
    Known {
        vertices: usize,
        instances: usize,
    },
    /// As much as a compute shader has written into the command at this byte.
    Computed {
        commands: &'a Buffer,
        offset: usize,
    },
}

const LOCATIONS: u32 = 12;

pub(crate) struct VertexArray {
    gl: Gl,
    name: glow::VertexArray,
}

impl VertexArray {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self { gl: gl.clone(), name: unsafe { gl.create_vertex_array() }.map_err(Error::opengl)? })
    }

    /// Binds it, to read `each_vertex` once for each vertex and `each_instance` once for each instance.
    pub fn feed(&self, each_vertex: Option<Vertices<'_>>, each_instance: &[Option<Vertices<'_>>]) -> &Self {
        let gl = &self.gl;
        unsafe { gl.bind_vertex_array(Some(self.name)) };
        (0..LOCATIONS).for_each(|location| unsafe { gl.disable_vertex_attrib_array(location) });
        for (divisor, vertices) in each_instance.iter().map(|&vertices| (1, vertices)).chain([(0, each_vertex)]) {
            let Some(Vertices { buffer, offset, stride, attributes }) = vertices else { continue };
            buffer.bind(glow::ARRAY_BUFFER);
            for attribute in attributes {
                let (size, kind, normalised) = match attribute.format {
                    VertexFormat::Floats(count) => (count, glow::FLOAT, false),
                    VertexFormat::PackedColor => (4, glow::UNSIGNED_INT_2_10_10_10_REV, true),
                    VertexFormat::Shorts => (4, glow::UNSIGNED_SHORT, false),
                };
                let start = (offset + attribute.offset) as i32;
                unsafe {
                    gl.vertex_attrib_pointer_f32(attribute.location, size, kind, normalised, stride as i32, start);
                    gl.vertex_attrib_divisor(attribute.location, divisor);
                    gl.enable_vertex_attrib_array(attribute.location);
                }
            }
        }
        self
    }

    pub fn draw(&self, primitive: Primitive, count: Count<'_>) {
        match count {
            Count::Known { vertices, instances } => unsafe {
                self.gl.draw_arrays_instanced(primitive as u32, 0, vertices as i32, instances as i32);
            },
            Count::Computed { commands, offset } => {
                commands.bind(glow::DRAW_INDIRECT_BUFFER);
                unsafe { self.gl.draw_arrays_indirect_offset(primitive as u32, offset as i32) };
            }
        }
    }
}

impl Drop for VertexArray {
    fn drop(&mut self) {
        unsafe { self.gl.delete_vertex_array(self.name) };
    }
}
