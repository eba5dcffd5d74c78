//! Gives opaque solids smooth edges in any target, and their depths to all that is drawn after them.
//!
//! They are drawn with four samples in each pixel, and their mean is laid over the target. But the target has one depth
//! for each pixel, so at their edge a particle behind them is either drawn in full or not at all. That would leave a
//! dotted rim. So at the end of the layer, each such pixel gets what the particles did to its neighbours on the solids
//! and beside them, in the shares that it has of each.

use super::composite::Composite;
use super::{DepthUniforms, RenderTarget};
use crate::gl::{
    Blending, ContextOwner, Framebuffer, FramebufferLayout, Multisampled, Rect, ShaderVariant, TextureFormat,
};
use crate::render::Fallback;
use crate::render::mesh::SolidLayer;
use crate::render::pass::Pass;
use crate::{Depth, Result};

const MEND: ShaderVariant = ShaderVariant::drawing(&["edges.vert", "edges.frag"]);
/// In pixels. Edges are mended a tile at a time.
const TILE_SIDE: u32 = 8;

#[derive(Default)]
pub(super) struct SolidPictures {
    /// One of bytes, and one for light above 1.
    multisampled: [Option<Multisampled>; 2],
    /// The target before the particles and after them: in bytes, and in floats.
    copies: [[Option<Framebuffer>; 2]; 2],
}

/// The smooth edges that a layer has drawn.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    /// The layer's, with the window that holds them.
    target: RenderTarget,
    is_intense: bool,
    /// Those that the report had counted by then.
    runs: usize,
}

impl Pass<'_> {
    /// Has `draw` draw the layer's opaque solids, as often as it takes. It is told what to write, and which depths hide
    /// them besides those of the target. They lie within `area` of the destination, and are brighter than 1 only if
    /// they are `intense`.
    pub(in crate::render) fn draw_smoothly(
        &mut self,
        area: Rect,
        is_intense: bool,
        draw: impl Fn(&mut Self, SolidLayer, Option<&DepthUniforms>) -> Result<()>,
    ) -> Result<()> {
        let layer = self.canvas.target;
        let target = RenderTarget {
            window: area.moved(self.destination.viewport, layer.viewport).within(layer.window),
            ..layer
        };
        let is_direct = layer.framebuffer == self.destination.framebuffer;
        if target.window.is_empty() {
            return Ok(());
        }
        let mut is_smoothed = false;
        if self.style.has_fixed_limits() {
            self.canvas.report.note(Fallback::JaggedMeshes);
        } else if !(is_direct && self.destination.is_multisampled && layer.depth != Depth::Off) {
            is_smoothed = self.draw_multisampled(target, is_intense, &draw)?;
        }
        if !is_smoothed {
            // A target that is multisampled smooths them itself. That stays on until the layer ends, since a driver
            // may otherwise test the particles against only one of a pixel's depths.
            self.canvas.gl.set_multisampling(true);
            draw(self, SolidLayer::Opaque, None)?;
        }
        if layer.depth != Depth::Off && (is_smoothed || !is_direct) {
            let destination = self.part_of_destination(area.within(self.destination.window()));
            self.draw_into(destination, |pass| draw(pass, SolidLayer::DepthOnly, None))?;
        }
        self.canvas.depths.note_solids();
        self.canvas.copy_depths_to(target)?;
        if is_smoothed && layer.depth != Depth::Off {
            self.copy_target(target, 0)?;
            self.layers.current.edges = Some(Edges { target, is_intense, runs: self.canvas.report.runs });
        }
        self.canvas.bind_target();
        Ok(())
    }

    /// Mends the edges of the layer's solids, if anything has been drawn since.
    pub(super) fn mend_edges(&mut self) -> Result<()> {
        let edges = self.layers.current.edges.filter(|edges| edges.runs < self.canvas.report.runs);
        let Some(Edges { target, is_intense, .. }) = edges else { return Ok(()) };
        self.cache.splats.resolve(&mut self.canvas)?;
        self.copy_target(target, 1)?;
        let SolidPictures { multisampled, copies } = &self.layers.solids;
        let coverage = multisampled[usize::from(is_intense)].as_ref().map(|samples| &samples.resolved);
        let [before, after] = copies[usize::from(self.format_of(target).is_hdr())].each_ref().map(Option::as_ref);
        let program = self.canvas.programs.activate(MEND)?;
        for (unit, (name, picture)) in (0..).zip([("u_coverage", coverage), ("u_before", before), ("u_after", after)]) {
            picture.inspect(|picture| picture.texture.bind(unit));
            program.set(name, unit as i32);
        }
        program.set("u_corner", [target.viewport.x, target.viewport.y]).set("u_bounds", target.local_window().edges());
        let [columns, rows] = target.window.size().map(|side| side.div_ceil(TILE_SIDE));
        let middle = target.viewport.size().map(|side| side as f32 / 2.0);
        program.set("u_tile_side", TILE_SIDE as i32).set("u_columns", columns as i32).set("u_middle", middle);
        program.set("u_to_clip", [1.0 / middle[0], self.canvas.conventions.y_sign() / middle[1]]);
        target.bind(self.canvas.gl);
        self.canvas.triangle.draw_points((columns * rows) as usize, Blending::Replace);
        self.canvas.bind_target();
        Ok(())
    }

    /// Copies its window into the first of two pictures, or into the second.
    fn copy_target(&mut self, target: RenderTarget, index: usize) -> Result<()> {
        let format = self.format_of(target);
        let layout = FramebufferLayout { depth: None, ..self.layout(format) };
        let known = &mut self.layers.solids.copies[usize::from(format.is_hdr())][index];
        let copy = Framebuffer::reserve(known, self.canvas.gl, layout)?;
        self.canvas.gl.blit(format, target.framebuffer, target.window, copy.name, target.local_window());
        Ok(())
    }

    /// Draws their colour by way of a multisampled picture, and no depth. Returns false if there can be no such picture.
    fn draw_multisampled(
        &mut self,
        target: RenderTarget,
        is_intense: bool,
        draw: &impl Fn(&mut Self, SolidLayer, Option<&DepthUniforms>) -> Result<()>,
    ) -> Result<bool> {
        let gl = self.canvas.gl;
        let uses_halves = is_intense && gl.driver.floats.is_some();
        let mut layout = self.layout(if uses_halves { TextureFormat::Halves } else { TextureFormat::Bytes });
        // Even where nothing else hides them, they hide each other and their own far sides.
        let is_tested = target.depth != Depth::Off;
        let depth = if is_tested { target.depth } else { Depth::Less };
        layout.depth.get_or_insert(TextureFormat::Depth24);
        let known = self.layers.solids.multisampled[usize::from(is_intense)].take();
        let Some(samples) = Multisampled::reusing(known, gl, layout)? else {
            self.canvas.bind_target();
            return Ok(false);
        };
        // llvmpipe's scissor cuts through the samples of the pixels at its edge.
        let window = target.window.grown(1).within(target.viewport);
        let inner = RenderTarget { window, depth, ..target }.moved_to(samples.name);
        self.draw_into(inner, |pass| {
            let has_others = is_tested && (gl.owner == ContextOwner::Host || pass.canvas.depths.has_solids);
            let occluders = if has_others { pass.canvas.bind_depths()? } else { None };
            inner.clear(gl, Some(if depth == Depth::Greater { 0.0 } else { 1.0 }));
            gl.set_multisampling(true);
            draw(pass, SolidLayer::Opaque, occluders.as_ref())
        })?;
        gl.set_multisampling(false);
        samples.resolve(inner.window);
        let composite = Composite { picture: Some(&samples.resolved.texture), ..Composite::default() };
        self.draw_into(target, |pass| composite.draw(&mut pass.canvas))?;
        self.layers.solids.multisampled[usize::from(is_intense)] = Some(samples);
        Ok(true)
    }
}
