//! Puts the picture on the window: alone, or beside the same particles on another render path.

use crate::app::export::OffscreenTarget;
use crate::app::render_path::{
    DIFFERENCE_GAIN, FIXED_QUAD, FIXED_SPRITE, RenderPath, SHADER_QUAD, SHADER_SPLAT, SHADER_SPRITE,
};
use crate::gl::{Blending, Framebuffer, GlTexture, Rect, ShaderVariant, TextureFormat};
use crate::settings::keys::choice;
use crate::{Camera, Player, Renderer, Result};
use image::RgbaImage;

choice! {
    /// The view's background. On any but the scene's own, particles look as they would in a transparent export.
    pub enum ViewBackground {
        /// The scene's `background`.
        Scene = "scene's",
        /// Nearly black.
        Dark = "dark",
        /// Nearly white.
        Light = "light",
        /// Squares in two greys.
        Chequered = "chequered",
    }
}

impl ViewBackground {
    /// The two greys of the chequerboard's squares.
    fn greys(self) -> [f32; 2] {
        match self {
            Self::Scene => [0.0; 2],
            Self::Dark => [0.06; 2],
            Self::Light => [0.85; 2],
            Self::Chequered => [0.3, 0.45],
        }
    }
}

/// What is to the right of the divider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Path(RenderPath),
    Reference,
}

const COMPARISONS: [Comparison; 6] = [
    Comparison::Reference,
    Comparison::Path(SHADER_QUAD),
    Comparison::Path(FIXED_SPRITE),
    Comparison::Path(FIXED_QUAD),
    Comparison::Path(SHADER_SPLAT),
    Comparison::Path(SHADER_SPRITE),
];

impl std::fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Path(path) => path.fmt(formatter),
            Self::Reference => write!(formatter, "reference"),
        }
    }
}

pub struct SplitView {
    /// None while the view is whole.
    pub comparison: Option<Comparison>,
    /// The divider's place, as a share of the width.
    pub divider: f32,
    pub shows_difference: bool,
    reference: Option<GlTexture>,
    other: Option<Framebuffer>,
}

impl SplitView {
    pub fn new(renderer: &Renderer, reference: Option<RgbaImage>) -> Result<Self> {
        let reference = reference
            .map(|picture| GlTexture::flat(&renderer.gl, &crate::render::mipmap::chain(picture)))
            .transpose()?;
        Ok(Self { comparison: None, divider: 0.5, shows_difference: false, reference, other: None })
    }

    /// Switches to the next comparison that is available, and that differs from the left side.
    pub fn next_comparison(&mut self, renderer: &Renderer) {
        let is_there = |comparison: &Comparison| match *comparison {
            Comparison::Reference => self.reference.is_some(),
            Comparison::Path(path) => {
                let style = path.applied_to(renderer.style);
                style != renderer.style && renderer.check_style(style).is_ok()
            }
        };
        let next =
            COMPARISONS.iter().position(|&comparison| Some(comparison) == self.comparison).map_or(0, |index| index + 1);
        self.comparison = COMPARISONS.into_iter().cycle().skip(next).take(COMPARISONS.len()).find(is_there);
    }

    pub fn compared_path(&self) -> Option<RenderPath> {
        if let Some(Comparison::Path(path)) = self.comparison { Some(path) } else { None }
    }

    /// Draws the right side, if it is a render path.
    pub fn draw_comparison(&mut self, offscreen: &mut OffscreenTarget, player: &Player, camera: &Camera) -> Result<()> {
        let Some(path) = self.compared_path() else { return Ok(()) };
        let own = offscreen.renderer.style;
        let size = offscreen.target.texture.size;
        let mut other = match self.other.take().filter(|other| other.texture.size == size) {
            Some(other) => other,
            None => Framebuffer::new(&offscreen.renderer.gl, size, TextureFormat::Bytes)?,
        };
        offscreen.renderer.set_style(path.applied_to(own))?;
        std::mem::swap(&mut offscreen.target, &mut other);
        let drawn = offscreen.draw(player, camera);
        self.other = Some(std::mem::replace(&mut offscreen.target, other));
        offscreen.renderer.style = own;
        drawn.map(drop)
    }

    /// Fills `area` of the window.
    pub fn present(&mut self, offscreen: &mut OffscreenTarget, area: Rect, background: ViewBackground) -> Result<()> {
        let own = &offscreen.target.texture;
        let aspect = offscreen.size().aspect();
        let (right, scale) = match (self.comparison, &self.reference, &self.other) {
            (Some(Comparison::Reference), Some(picture), _) => {
                let wider = aspect * picture.size[1] as f32 / picture.size[0] as f32;
                (picture, [wider.max(1.0), -wider.recip().max(1.0)])
            }
            (Some(Comparison::Path(..)), _, Some(other)) => (&other.texture, [1.0; 2]),
            _ => (own, [1.0; 2]),
        };
        let Renderer { gl, programs, triangle, .. } = &mut offscreen.renderer;
        gl.bind_target(None, area);
        gl.set_scissor(None);
        right.bind(1);
        own.bind(0);
        let program = programs.activate(ShaderVariant::drawing(&["screen.vert", "split.frag"]))?;
        program.set("u_left", 0);
        program.set("u_right", 1);
        program.set("u_right_scale", scale);
        program.set("u_greys", background.greys());
        program.set("u_divider", self.divider);
        program.set(
            "u_gain",
            if self.shows_difference && self.comparison.is_some() { f32::from(DIFFERENCE_GAIN) } else { 0.0 },
        );
        triangle.draw(Blending::Replace);
        Ok(())
    }
}
