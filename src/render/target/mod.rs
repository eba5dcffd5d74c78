//! Makes an effect look the same in any target. A pass is a sequence of layers, each with its own bloom and tone map.
//!
//! Particles are blended in display (sRGB) values, as the editor blends them. A layer is drawn into one of three:
//!
//! - The destination itself, if that blends such values and stops at 1.
//! - A [`stand_in`] of 8 bits, if the destination holds floats or linear light.
//! - Floats, if light may pass 1 or must be rounded only once. They get their [`bloom`] and tone map as they are laid
//!   over what is under them, which is one of the other two. [`composite`] does that.
//!
//! Opaque [`solids`] write their [`depth`] to the destination, and all else gets its depths from there. They alone are
//! multisampled: a particle covers whole pixels, in a multisampled destination as in the editor. Particles that
//! subtract or distort work on a copy of their [`backdrop`].

mod backdrop;
mod bloom;
mod composite;
mod depth;
mod solids;
mod stand_in;

pub(super) use composite::Overlay;
pub(super) use depth::{DepthCopy, DepthUniforms};

use super::pass::Pass;
use super::{Fallback, Renderer};
use crate::draw::needs::TargetNeeds;
use crate::gl::{Destination, Framebuffer, FramebufferLayout, Gl, Rect, TextureFormat};
use crate::settings::check;
use crate::{Depth, PostProcessing, Result};
use backdrop::BackdropPictures;
use bloom::BloomPyramid;
use composite::Composite;
use solids::{Edges, SolidPictures};
use stand_in::StandIn;

/// Where draws go.
#[derive(Clone, Copy)]
pub(super) struct RenderTarget {
    pub framebuffer: Option<glow::Framebuffer>,
    pub viewport: Rect,
    /// The part of the viewport that may be drawn in.
    pub window: Rect,
    pub depth: Depth,
    /// Whether it holds floats, so that nothing is rounded.
    pub is_precise: bool,
    /// Whether its light may pass 1, which that of splats cannot.
    pub is_hdr: bool,
    pub has_bloom: bool,
}

impl RenderTarget {
    /// The destination itself, for a view that tests `depth` in this way.
    pub fn of(destination: &Destination, depth: Depth) -> Self {
        Self {
            framebuffer: destination.framebuffer,
            viewport: destination.viewport,
            window: destination.window(),
            depth: if destination.depth.is_some() { depth } else { Depth::Off },
            is_precise: false,
            is_hdr: false,
            has_bloom: false,
        }
    }

    pub fn bind(&self, gl: &Gl) {
        gl.bind_target(self.framebuffer, self.viewport);
        gl.set_scissor(Some(self.window));
    }

    /// Binds a framebuffer of ours, and clears at least its window.
    fn clear(&self, gl: &Gl, depth: Option<f32>) {
        self.bind(gl);
        // A software driver clears about twice as fast without a scissor.
        if 2 * self.window.area() > self.viewport.area() {
            gl.set_scissor(None);
        }
        gl.clear_to([0.0; 4], depth);
        gl.set_scissor(Some(self.window));
    }

    /// The same in a framebuffer of ours, whose viewport starts at its corner.
    fn moved_to(self, framebuffer: glow::Framebuffer) -> Self {
        let viewport = Rect::of_size(self.viewport.size());
        Self { framebuffer: Some(framebuffer), viewport, window: self.local_window(), ..self }
    }

    /// The window, from the corner of the viewport.
    fn local_window(&self) -> Rect {
        self.window.moved(self.viewport, Rect::default())
    }
}

/// What a renderer keeps for its layers.
#[derive(Default)]
pub(super) struct Layers {
    /// The host's, which takes the place of each effect's.
    pub post_processing: Option<PostProcessing>,
    /// Whether the host has said that its floats are not linear.
    has_display_floats: bool,
    current: Layer,
    floats: Option<Framebuffer>,
    stand_in: StandIn,
    bloom: BloomPyramid,
    solids: SolidPictures,
    backdrop: BackdropPictures,
}

/// How a layer is drawn. Its areas are in the destination's pixels.
#[derive(Clone, Default)]
struct Layer {
    post_processing: PostProcessing,
    /// Where its particles are. With bloom that passes the scissor, as far as a halo can come in from there.
    lit: Rect,
    /// Where the destination may change.
    changed: Rect,
    uses_floats: bool,
    uses_stand_in: bool,
    /// Whether the destination gets light above 1.
    is_unclamped: bool,
    /// Whether the destination holds linear light.
    is_linear: bool,
    edges: Option<Edges>,
}

impl Layers {
    /// For drawing what is no light, and so needs no layer.
    pub fn begin_map(&mut self) {
        self.current = Layer::default();
    }
}

impl Renderer {
    /// Gives every effect this bloom and tone map. With `None`, which is the default, each has its scene's own.
    ///
    /// With any other, a framebuffer of floats gets the light unclamped. So `Some(PostProcessing::default())` is for a
    /// program with post-processing of its own.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn set_post_processing(&mut self, mut post_processing: Option<PostProcessing>) -> Result<&mut Self> {
        post_processing.iter_mut().flat_map(|it| &mut it.bloom).try_for_each(|bloom| check::table(bloom))?;
        self.layers.post_processing = post_processing;
        Ok(self)
    }

    /// Says whether a framebuffer of floats holds linear light, which you encode to sRGB later. That is the default.
    /// Give `false` if you show its values as they are.
    ///
    /// Either way an effect then looks as it does in 8 bits, and what is above 1 is the same number in both.
    pub fn set_linear_floats(&mut self, are_linear: bool) -> &mut Self {
        self.layers.has_display_floats = !are_linear;
        self
    }
}

impl Pass<'_> {
    /// Has draws go to a new layer. `area` is the part of the viewport that they can touch, in the destination's pixels.
    pub fn begin_layer(&mut self, needs: &TargetNeeds, area: Rect) -> Result<()> {
        let Destination { viewport, color, .. } = self.destination;
        let mut needs = needs.clone();
        needs.post_processing = self.layers.post_processing.clone().unwrap_or(needs.post_processing);
        let is_unclamped = color.is_hdr() && self.layers.post_processing.is_some();
        let is_linear = color == TextureFormat::Srgb || color.is_hdr() && !self.layers.has_display_floats;
        let mut uses_floats = needs.wants_floats() || is_unclamped && is_linear;
        // So that the destination's own floats are bent, and no stand-in.
        uses_floats |= needs.distorts && color.is_hdr() && !self.style.has_fixed_limits();
        if uses_floats && (self.style.has_fixed_limits() || self.canvas.gl.driver.floats.is_none()) {
            uses_floats = false;
            if !is_unclamped {
                self.canvas.report.note(Fallback::LowPrecision);
            }
            if std::mem::take(&mut needs.post_processing).is_on() {
                self.canvas.report.note(Fallback::NoPostProcessing);
            }
        }

        let window = self.destination.window();
        let reach = needs.post_processing.bloom.as_ref().map_or(0, |bloom| bloom::reach(bloom, viewport.height));
        let lit = area.within(viewport).within(window.grown(reach));
        let changed = lit.grown(reach).within(window);
        let is_seen = !lit.is_empty() && !changed.is_empty();
        let [lit, changed] = if is_seen { [lit, changed] } else { Default::default() };
        let is_hdr = is_unclamped || uses_floats && needs.is_hdr();
        let layer = Layer {
            post_processing: needs.post_processing,
            lit,
            changed,
            uses_floats: is_seen && uses_floats,
            uses_stand_in: is_seen && (is_linear || color.is_hdr() && !is_unclamped),
            is_unclamped,
            is_linear,
            edges: None,
        };
        self.layers.current = layer;
        self.layers.stand_in.is_filled = false;
        let target = if self.layers.current.uses_floats { self.clear_floats()? } else { self.under()? };
        self.aim(RenderTarget { is_hdr, has_bloom: reach > 0, ..target });
        Ok(())
    }

    /// Lays the layer over the destination, if it was drawn elsewhere.
    pub fn end_layer(&mut self) -> Result<()> {
        self.canvas.gl.set_multisampling(false);
        self.mend_edges()?;
        let Layer { post_processing, changed, uses_floats, uses_stand_in, is_unclamped, is_linear, .. } =
            self.layers.current.clone();
        let destination = self.part_of_destination(changed);
        let (canvas, splats) = (&mut self.canvas, &mut self.cache.splats);
        let Layers { floats, stand_in, bloom, .. } = self.layers;
        let mut composite = Composite {
            tone_map: post_processing.tone_map,
            is_unclamped,
            is_multisampled: self.destination.is_multisampled,
            ..Composite::default()
        };
        if let Some(floats) = floats.as_ref().filter(|_| uses_floats) {
            splats.compute.resolve(canvas)?;
            // These need not pass through the floats, which is slow on a software driver.
            composite.light = splats.cpu.take(canvas, destination.viewport)?;
            composite.picture = Some(&floats.texture);
            let lit = canvas.target.window;
            let settings = post_processing.bloom;
            composite.halo =
                settings.map(|settings| bloom.draw(canvas, &floats.texture, lit, &settings)).transpose()?;
        } else {
            splats.resolve(canvas)?;
        }
        if uses_stand_in {
            composite.backdrop = Some(stand_in.backdrop(canvas.gl, &self.destination, changed, is_linear)?);
        }
        canvas.target = destination;
        canvas.bind_target();
        if uses_floats || uses_stand_in { composite.draw(canvas) } else { Ok(()) }
    }

    /// Has `draw` go to what lies under the layer, if that is another picture. Particles that multiply are drawn in
    /// both. The report does not count them again.
    pub fn draw_under(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if !self.layers.current.uses_floats {
            return Ok(());
        }
        let under = self.under()?;
        let report = self.canvas.report.clone();
        self.draw_into(under, draw)?;
        self.canvas.report = report;
        Ok(())
    }

    fn aim(&mut self, target: RenderTarget) {
        self.canvas.target = target;
        self.canvas.bind_target();
    }

    fn draw_into(&mut self, target: RenderTarget, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.canvas.target;
        self.aim(target);
        let drawn = draw(self);
        self.aim(before);
        drawn
    }

    fn part_of_destination(&self, window: Rect) -> RenderTarget {
        RenderTarget { window, ..RenderTarget::of(&self.destination, self.canvas.target.depth) }
    }

    fn format_of(&self, target: RenderTarget) -> TextureFormat {
        match target {
            _ if target.framebuffer == self.destination.framebuffer => self.destination.color,
            _ if target.is_precise => self.canvas.gl.driver.precise_format(),
            _ => TextureFormat::Bytes,
        }
    }

    /// Of a picture as large as the viewport, with a depth buffer like the destination's if depth is tested.
    fn layout(&self, format: TextureFormat) -> FramebufferLayout {
        let depth = self.destination.depth.filter(|_| self.canvas.target.depth != Depth::Off);
        FramebufferLayout { size: self.destination.viewport.size(), format, depth }
    }

    /// The destination, or its stand-in, which is filled when it is first needed.
    fn under(&mut self) -> Result<RenderTarget> {
        let Layer { changed, uses_stand_in, is_linear, .. } = self.layers.current;
        let destination = self.part_of_destination(changed);
        if !uses_stand_in {
            return Ok(destination);
        }
        let layout = self.layout(TextureFormat::Bytes);
        let stand_in = &mut self.layers.stand_in;
        let target = destination.moved_to(Framebuffer::reserve(&mut stand_in.picture, self.canvas.gl, layout)?.name);
        if !stand_in.is_filled {
            stand_in.fill(&mut self.canvas, &self.destination, target, is_linear)?;
        }
        self.canvas.copy_depths_to(target)?;
        Ok(target)
    }

    /// Makes the floats ready for a layer.
    fn clear_floats(&mut self) -> Result<RenderTarget> {
        let Layer { lit, changed, .. } = self.layers.current;
        let gl = self.canvas.gl;
        let layout = self.layout(gl.driver.precise_format());
        let name = Framebuffer::reserve(&mut self.layers.floats, gl, layout)?.name;
        let [target, cleared] = [lit, lit.joined(changed)].map(|area| self.part_of_destination(area).moved_to(name));
        self.canvas.copy_depths_to(target)?;
        cleared.clear(gl, None);
        Ok(RenderTarget { is_precise: true, ..target })
    }
}
