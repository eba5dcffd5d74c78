//! The destination's depths, for all that cannot test against them there: layers that are drawn elsewhere, splats, and
//! the shaders that include `shaders/depth.glsl`.
//!
//! They are copied by a blit into the destination's own format. That keeps floats, and resolves samples.

use super::RenderTarget;
use crate::gl::{Blending, Destination, Framebuffer, Program, Rect, ShaderVariant, TextureFormat};
use crate::render::canvas::Canvas;
use crate::{Depth, Result};

const UNIT: u32 = 3;
const AS_BYTES: ShaderVariant = ShaderVariant::drawing(&["screen.vert", "depth_bytes.frag"]);

#[derive(Default)]
pub(in crate::render) struct DepthCopy {
    /// Of the present pass.
    destination: Option<Destination>,
    /// It has the destination's depths at the same places.
    copy: Option<Framebuffer>,
    /// The same as colours, for OpenGL ES to read.
    bytes: Option<Framebuffer>,
    /// Where the copy is up to date.
    fresh: Rect,
    /// Whether the present pass has drawn solids.
    pub(super) has_solids: bool,
}

/// What a shader needs in order to turn the copy into distances.
pub(in crate::render) struct DepthUniforms {
    /// Where the copy's first pixel is, in the target that is drawn to.
    pub corner: [i32; 2],
    to_view_z: [f32; 4],
}

impl DepthUniforms {
    pub fn apply(&self, program: &mut Program) {
        program.set("u_depth", UNIT as i32).set("u_depth_corner", self.corner).set("u_to_view_z", self.to_view_z);
    }
}

impl DepthCopy {
    pub fn begin_pass(&mut self, destination: Destination) {
        *self = Self {
            destination: Some(destination),
            copy: self.copy.take(),
            bytes: self.bytes.take(),
            ..Self::default()
        };
    }

    pub(super) fn note_solids(&mut self) {
        self.fresh = Rect::default();
        self.has_solids = true;
    }
}

impl Canvas<'_> {
    /// Binds the depths of the target's window for a shader, or returns None if depth is not tested. Bind a texture to
    /// unit 0 only afterwards.
    pub fn bind_depths(&mut self) -> Result<Option<DepthUniforms>> {
        let Some((destination, format)) = self.depth_source() else { return Ok(None) };
        let RenderTarget { viewport, window, .. } = self.target;
        self.fresh_copy(&destination, format, window.moved(viewport, destination.viewport))?.texture.bind(UNIT);

        // Back through the depth range, and then through the projection.
        let [factor, offset] = self.conventions.depth_map().map(f64::from);
        let inverse = self.camera.projection.cast::<f64>().try_inverse().unwrap_or_default();
        let scale = f64::from(self.camera.view.fixed_view::<1, 3>(2, 0).norm());
        let line = |slope: f64, constant: f64| [slope / factor, constant - slope * offset / factor];
        let [[a, b], [c, d]] = [line(inverse.m33 / scale, inverse.m34 / scale), line(inverse.m43, inverse.m44)];
        let corner = [viewport.x - destination.viewport.x, viewport.y - destination.viewport.y];
        Ok(Some(DepthUniforms { corner, to_view_z: [a, b, c, d].map(|term| term as f32) }))
    }

    /// Reads the depths of the whole viewport, from the lowest row, if depth is tested.
    pub fn read_depths(&mut self, depths: &mut [f32]) -> Result<()> {
        let Some((destination, format)) = self.depth_source() else { return Ok(()) };
        let (area, words) = (destination.viewport, bytemuck::cast_slice_mut(depths));
        if !self.gl.driver.is_embedded {
            let source = self.resolved(&destination, format, area)?;
            self.gl.read_words(source, area, true, words);
            return Ok(());
        }
        self.fresh_copy(&destination, format, area)?.texture.bind(UNIT);
        let layout = destination.layout_of_copy(TextureFormat::Bytes);
        let name = Some(Framebuffer::reserve(&mut self.depths.bytes, self.gl, layout)?.name);
        self.programs.activate(AS_BYTES)?.set("u_depth", UNIT as i32);
        self.gl.bind_target(name, area);
        self.gl.set_scissor(None);
        self.triangle.draw(Blending::Replace);
        self.gl.read_words(name, area, false, words);
        self.bind_target();
        Ok(())
    }

    /// Fills the depth buffer of `target` within its window, if it is one of ours. It leaves the canvas aimed elsewhere.
    pub(super) fn copy_depths_to(&mut self, target: RenderTarget) -> Result<()> {
        let Some((destination, format)) = self.depth_source() else { return Ok(()) };
        if let Some(name) = target.framebuffer.filter(|_| target.framebuffer != destination.framebuffer) {
            let area = target.window.moved(target.viewport, destination.viewport);
            let source = self.resolved(&destination, format, area)?;
            self.gl.blit(format, source, area, name, target.window);
        }
        Ok(())
    }

    fn depth_source(&self) -> Option<(Destination, TextureFormat)> {
        let destination = self.depths.destination.filter(|_| self.target.depth != Depth::Off)?;
        Some((destination, destination.depth?))
    }

    /// A framebuffer with one depth for each pixel of `area`.
    fn resolved(
        &mut self,
        destination: &Destination,
        format: TextureFormat,
        area: Rect,
    ) -> Result<Option<glow::Framebuffer>> {
        match destination.is_multisampled {
            true => Ok(Some(self.fresh_copy(destination, format, area)?.name)),
            false => Ok(destination.framebuffer),
        }
    }

    fn fresh_copy(&mut self, destination: &Destination, format: TextureFormat, area: Rect) -> Result<&Framebuffer> {
        let DepthCopy { copy, fresh, .. } = self.depths;
        let copy = Framebuffer::reserve(copy, self.gl, destination.layout_of_copy(format))?;
        if area.within(*fresh) != area {
            self.gl.blit(format, destination.framebuffer, area, copy.name, area);
            *fresh = area;
        }
        self.target.bind(self.gl);
        Ok(copy)
    }
}
