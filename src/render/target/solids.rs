//! Gives opaque solids smooth edges in any target, and their depths to all that is drawn after them.

use super::composite::Composite;
use super::{DepthUniforms, RenderTarget};
use crate::gl::{ContextOwner, Multisampled, Rect, TextureFormat};
use crate::render::Fallback;
use crate::render::mesh::SolidLayer;
use crate::render::pass::Pass;
use crate::{Depth, Result};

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
        } else if !(is_direct && self.destination.is_multisampled) {
            is_smoothed = self.draw_multisampled(target, is_intense, &draw)?;
        }
        if !is_smoothed {
            // A target that is multisampled smooths them itself.
            self.with_multisampling(|pass| draw(pass, SolidLayer::Opaque, None))?;
        }
        if layer.depth != Depth::Off && (is_smoothed || !is_direct) {
            let destination = self.part_of_destination(area.within(self.destination.window()));
            self.draw_into(destination, |pass| draw(pass, SolidLayer::DepthOnly, None))?;
        }
        self.canvas.depths.note_solids();
        self.canvas.copy_depths_to(target)?;
        self.canvas.bind_target();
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
        let layout = self.layout(if is_intense { TextureFormat::Halves } else { TextureFormat::Bytes });
        let known = self.layers.multisampled[usize::from(is_intense)].take();
        let Some(samples) = Multisampled::reusing(known, gl, layout)? else {
            self.canvas.bind_target();
            return Ok(false);
        };
        let inner = target.moved_to(samples.name);
        self.draw_into(inner, |pass| {
            let has_others = gl.owner == ContextOwner::Host || pass.canvas.depths.has_solids;
            let occluders = if has_others { pass.canvas.bind_depths()? } else { None };
            gl.clear_to([0.0; 4], Some(if target.depth == Depth::Greater { 0.0 } else { 1.0 }));
            pass.with_multisampling(|pass| draw(pass, SolidLayer::Opaque, occluders.as_ref()))
        })?;
        samples.resolve(inner.window);
        let composite = Composite { picture: Some(&samples.resolved.texture), ..Composite::default() };
        self.draw_into(target, |pass| composite.draw(&mut pass.canvas))?;
        self.layers.multisampled[usize::from(is_intense)] = Some(samples);
        Ok(true)
    }

    /// All else covers whole pixels, as it does in the editor.
    fn with_multisampling(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.canvas.gl.set_multisampling(true);
        let drawn = draw(self);
        self.canvas.gl.set_multisampling(false);
        drawn
    }
}
