//! What every path needs in order to draw: where to, with what, and which vertices.

use super::DrawReport;
use super::layout::{SURFACE, VertexLayout};
use super::material::Maps;
use super::splat::Stamps;
use super::target::{DepthCopy, RenderTarget};
use super::trim::Trim;
use crate::Surface;
use crate::draw::material::Material;
use crate::draw::view::{Depth, ViewConstants};
use crate::gl::{
    Blending, Buffer, Conventions, Count, DrawState, FullScreenTriangle, Gl, GlTexture, Programs, Rect, VertexArray,
    Vertices,
};
use crate::settings::Blend;
use std::sync::Arc;

/// Wider sprites become quads on any driver, since the viewport must reach half of this past each edge.
const WIDEST_SPRITE: f32 = 1024.0;

pub(super) struct Canvas<'a> {
    pub gl: &'a Gl,
    pub programs: &'a mut Programs,
    pub array: &'a VertexArray,
    pub triangle: &'a FullScreenTriangle,
    pub camera: ViewConstants,
    pub target: RenderTarget,
    pub depths: &'a mut DepthCopy,
    pub conventions: Conventions,
    /// The host's, which takes the place of each material's.
    pub light: Option<&'a crate::Light>,
    /// Whether the paths draw the edges of their primitives instead of the particles.
    pub is_outlining: bool,
    /// As the style has it.
    pub distortion_range: Option<f32>,
    pub report: DrawReport,
}

/// A material, with its textures on the GPU.
pub(super) struct BoundMaterial<'a> {
    pub material: &'a Material,
    pub image: Arc<GlTexture>,
    pub maps: Maps,
    pub stamps: Arc<Stamps>,
    pub trim: Trim,
    pub layout: VertexLayout,
}

/// Packed particles in a buffer.
#[derive(Clone, Copy)]
pub(super) struct VertexRange<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
    pub count: usize,
    /// Where their surfaces begin in the same buffer, if they have any.
    pub surface_offset: Option<usize>,
    /// Where a compute shader has put the draw command, which then overrides `count`.
    pub command: Option<Count<'a>>,
}

impl<'a> VertexRange<'a> {
    pub fn new(buffer: &'a Buffer, offset: usize, count: usize) -> Self {
        Self { buffer, offset, count, surface_offset: None, command: None }
    }

    pub fn surfaces(&self) -> Option<Vertices<'_>> {
        let offset = self.surface_offset?;
        Some(Vertices { buffer: self.buffer, offset, stride: size_of::<Surface>(), attributes: &SURFACE })
    }

    pub fn vertices(&self, layout: VertexLayout) -> Vertices<'_> {
        Vertices { buffer: self.buffer, offset: self.offset, stride: layout.bytes(), attributes: layout.attributes() }
    }
}

impl Canvas<'_> {
    pub fn bind_target(&self) {
        self.target.bind(self.gl);
    }

    /// For particles that write no depth.
    pub fn apply(&self, blend: Blend) {
        let blending = match blend {
            Blend::Add => Blending::Add,
            Blend::Alpha => Blending::Alpha,
            // The floats are a layer over the background, which is darkened by a draw of its own.
            Blend::Multiply if self.target.is_precise => Blending::MultiplyColor,
            Blend::Multiply => Blending::Multiply,
            // These are drawn into a map of their own.
            Blend::Subtract | Blend::Distort => Blending::Sum,
        };
        self.apply_blending(blending, false);
    }

    pub fn apply_blending(&self, blending: Blending, writes_depth: bool) {
        let depth_test = match self.target.depth {
            Depth::Less => Some(glow::LEQUAL),
            Depth::Greater => Some(glow::GEQUAL),
            Depth::Off => None,
        };
        let blending = if self.is_outlining { Blending::Alpha } else { blending };
        self.gl.apply(DrawState { blending, depth_test, writes_depth: writes_depth && !self.is_outlining });
    }

    /// Whether up in the world is down in the framebuffer.
    pub fn is_upside_down(&self) -> bool {
        self.camera.is_flipped() != self.conventions.is_upper_left
    }

    /// 1, or −1 if it is upside down.
    pub fn up_sign(&self) -> f32 {
        if self.is_upside_down() { -1.0 } else { 1.0 }
    }

    /// How far past each edge of the picture a sprite's centre may be.
    pub fn margin(&self) -> i32 {
        let driver = &self.gl.driver;
        let Rect { width, height, .. } = self.target.viewport;
        let room = (driver.largest_viewport as i32 - width.max(height)).max(0) / 2;
        room.min((driver.largest_point.min(WIDEST_SPRITE) / 2.0).ceil() as i32)
    }

    /// The widest particle that is a sprite, in pixels. One that turns needs a point as wide as its diagonal.
    pub fn widest_sprite(&self, material: &Material) -> f32 {
        let room = self.gl.driver.largest_point.min(2.0 * self.margin() as f32);
        0.99 * room / if material.turns || material.is_impostor { std::f32::consts::SQRT_2 } else { 1.0 }
    }
}
