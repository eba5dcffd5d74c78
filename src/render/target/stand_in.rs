//! An 8-bit picture that particles are blended into, in place of a destination of floats or of linear light.
//!
//! It starts as the destination's pixels, encoded and rounded, so particles round and saturate in it just as they do in
//! the editor. Its alpha starts at 0, and so gathers their coverage. `shaders/composite.frag` then decodes it, adds back
//! what the 8 bits could not hold of the destination, and writes only the pixels that changed.

use super::RenderTarget;
use crate::Result;
use crate::gl::{Blending, Destination, Framebuffer, Gl, GlTexture, Program, Rect, ShaderVariant};
use crate::render::canvas::Canvas;

const FILL: ShaderVariant = ShaderVariant::drawing(&["screen.vert", "stand_in.frag"]);
const BACKDROP_UNIT: u32 = 2;
const STAND_IN_UNIT: u32 = 3;

#[derive(Default)]
pub(super) struct StandIn {
    pub picture: Option<Framebuffer>,
    /// Whether the present layer has needed the picture. One in floats does so only for particles that multiply.
    pub is_filled: bool,
    /// The destination's pixels from before the layer, in its own format and at the same places.
    copy: Option<Framebuffer>,
}

/// What lies behind a layer. `shaders/display.glsl` reads it.
pub(super) struct Backdrop<'a> {
    copy: &'a GlTexture,
    pub stand_in: Option<&'a GlTexture>,
    is_linear: bool,
}

impl Backdrop<'_> {
    pub fn bind(&self, program: &mut Program) {
        self.copy.bind(BACKDROP_UNIT);
        self.stand_in.inspect(|stand_in| stand_in.bind(STAND_IN_UNIT));
        program.set("u_backdrop", BACKDROP_UNIT as i32).set("u_stand_in", STAND_IN_UNIT as i32);
        program.set("u_is_linear", self.is_linear);
    }
}

impl StandIn {
    /// Fills the window of `target`, which is the picture.
    pub fn fill(
        &mut self,
        canvas: &mut Canvas<'_>,
        destination: &Destination,
        target: RenderTarget,
        is_linear: bool,
    ) -> Result<()> {
        let viewport = destination.viewport;
        let backdrop =
            self.backdrop(canvas.gl, destination, target.window.moved(target.viewport, viewport), is_linear)?;
        backdrop.bind(canvas.programs.activate(FILL)?.set("u_corner", [viewport.x, viewport.y]));
        target.bind(canvas.gl);
        canvas.triangle.draw(Blending::Replace);
        self.is_filled = true;
        Ok(())
    }

    /// Copies `area` of the destination, unless filling the picture has done so.
    pub fn backdrop(
        &mut self,
        gl: &Gl,
        destination: &Destination,
        area: Rect,
        is_linear: bool,
    ) -> Result<Backdrop<'_>> {
        let copy = Framebuffer::reserve(&mut self.copy, gl, destination.layout_of_copy(destination.color))?;
        if !self.is_filled {
            gl.blit(destination.color, destination.framebuffer, area, copy.name, area);
        }
        let stand_in = self.picture.as_ref().filter(|_| self.is_filled).map(|picture| &picture.texture);
        Ok(Backdrop { copy: &copy.texture, stand_in, is_linear })
    }
}
