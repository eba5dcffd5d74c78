//! Particles that subtract or distort, and so change what is behind them by more than a blend function can.
//!
//! A batch of them is first added up in a map of floats, so that those which overlap act together. `shaders/backdrop.frag`
//! then changes a copy of the target by that map. A layer in floats is only a part of what is behind them, so the picture
//! under it is changed too.

use super::RenderTarget;
use crate::gl::{Blending, Framebuffer, Rect, ShaderVariant};
use crate::render::pass::Pass;
use crate::{Blend, Result};

const PROGRAM: ShaderVariant = ShaderVariant::drawing(&["screen.vert", "backdrop.frag"]);

#[derive(Default)]
pub(super) struct BackdropPictures {
    map: Option<Framebuffer>,
    /// Of the picture under the floats, and of the floats.
    copies: [Option<Framebuffer>; 2],
}

impl Pass<'_> {
    /// Has `draw` draw particles with this `blend`, which lie within `area` of the destination.
    pub(in crate::render) fn change_backdrop(
        &mut self,
        blend: Blend,
        area: Rect,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let layer = self.canvas.target;
        let viewport = self.destination.viewport;
        let area = area.within(layer.window.moved(layer.viewport, viewport));
        if area.is_empty() {
            return Ok(());
        }
        self.cache.splats.resolve(&mut self.canvas)?;
        let layout = self.layout(self.canvas.gl.driver.precise_format());
        let name = Framebuffer::reserve(&mut self.layers.backdrop.map, self.canvas.gl, layout)?.name;
        let map = self.part_of_destination(area).moved_to(name);
        self.canvas.copy_depths_to(map)?;
        map.clear(self.canvas.gl, None);
        self.draw_into(map, draw)?;

        let mut under = None;
        if self.layers.current.uses_floats {
            // A stand-in has only 8 bits, and would leave a host's highlights where they were.
            let is_direct = blend == Blend::Distort && !self.layers.stand_in.is_filled;
            under = Some(if is_direct { self.part_of_destination(self.layers.current.changed) } else { self.under()? });
        }
        for target in under.into_iter().chain([layer]) {
            let window = area.moved(viewport, target.viewport).within(target.window);
            if !window.is_empty() {
                self.draw_into(RenderTarget { window, ..target }, |pass| pass.apply_map(blend))?;
            }
        }
        self.canvas.bind_target();
        Ok(())
    }

    fn apply_map(&mut self, blend: Blend) -> Result<()> {
        let target = self.canvas.target;
        let format = self.format_of(target);
        let layer = self.layers.floats.as_ref().filter(|_| self.layers.current.uses_floats && !target.is_precise);
        let BackdropPictures { map, copies } = &mut self.layers.backdrop;
        let known = &mut copies[usize::from(target.is_precise)];
        let copy = Framebuffer::reserve(known, self.canvas.gl, self.destination.layout_of_copy(format))?;
        self.canvas.gl.blit(format, target.framebuffer, target.window, copy.name, target.window);
        let depths = if blend == Blend::Distort { self.canvas.bind_depths()? } else { None };
        self.canvas.bind_target();

        let variant = PROGRAM
            .with("DISTORT", blend == Blend::Distort)
            .with("AS_MAP", self.style.distortion_range.is_some())
            .with("DEPTH", depths.is_some())
            .with("IN_LAYER", target.is_precise)
            .with("UNDER_LAYER", layer.is_some());
        let program = self.canvas.programs.activate(variant)?;
        for (unit, (name, picture)) in (0..).zip([("u_copy", Some(copy)), ("u_map", map.as_ref()), ("u_layer", layer)])
        {
            picture.inspect(|picture| picture.texture.bind(unit));
            program.set(name, unit as i32);
        }
        depths.inspect(|depths| depths.apply(program));
        program.set("u_corner", [target.viewport.x, target.viewport.y]).set("u_window", target.window.edges());
        self.canvas.triangle.draw(Blending::Replace);
        Ok(())
    }
}
