//! Lays pictures over the target, with `shaders/composite.frag`.

use super::bloom::Halo;
use super::stand_in::Backdrop;
use crate::Result;
use crate::gl::{Blending, GlTexture, Rect, ShaderVariant};
use crate::render::canvas::Canvas;
use crate::settings::ToneMap;

const PROGRAM: ShaderVariant = ShaderVariant::drawing(&["screen.vert", "composite.frag"]);

/// The first columns and rows of a picture, and where in the target they go.
#[derive(Clone, Copy)]
pub(in crate::render) struct Overlay<'a> {
    pub picture: &'a GlTexture,
    pub place: Rect,
}

/// What is added up, and laid over the target's window. It has `light` or a `halo`, and not both.
#[derive(Default)]
pub(super) struct Composite<'a> {
    /// Premultiplied. Its corner is the viewport's.
    pub picture: Option<&'a GlTexture>,
    pub light: Option<Overlay<'a>>,
    /// Some drivers' scissor lets through samples of the pixels beside the window, where the pictures are stale.
    pub is_multisampled: bool,
    pub halo: Option<Halo<'a>>,
    pub tone_map: ToneMap,
    /// Whether the target keeps light above 1.
    pub is_unclamped: bool,
    /// With one, the shader blends, and not the driver.
    pub backdrop: Option<Backdrop<'a>>,
}

/// How a pixel gets the light that the shader has blended.
#[derive(Clone, Copy)]
enum Step {
    Replace,
    /// The backdrop is only the mean of a pixel's samples. To keep them apart, they are all dimmed by one factor.
    Dim,
    /// Then they get what is still missing. Neither is negative, which an sRGB target could not blend.
    Add,
}

impl Composite<'_> {
    pub fn draw(self, canvas: &mut Canvas<'_>) -> Result<()> {
        let variant = PROGRAM
            .with("PICTURE", self.picture.is_some())
            .with("BOUNDED", self.is_multisampled)
            .with("LIGHT", self.light.is_some())
            .with("BLOOM", self.halo.is_some())
            .with("CLIPPED", self.halo.is_some() && self.tone_map == ToneMap::None && !self.is_unclamped)
            .with("FILMIC", self.tone_map == ToneMap::Filmic)
            .with("BACKDROP", self.backdrop.is_some())
            .with("STAND_IN", self.backdrop.as_ref().is_some_and(|backdrop| backdrop.stand_in.is_some()));
        let viewport = canvas.target.viewport;
        let program = canvas.programs.activate(variant)?.set("u_corner", [viewport.x, viewport.y]);
        self.picture.inspect(|picture| picture.bind(0));
        self.halo.inspect(|halo| halo.bind(program));
        program.set("u_window", canvas.target.window.edges());
        if let Some(Overlay { picture, place }) = self.light {
            program.set("u_light", 1).set("u_light_place", [place.x, place.y, place.width, place.height]);
            picture.bind(1);
        }
        let Some(backdrop) = self.backdrop else {
            canvas.triangle.draw(Blending::Premultiplied);
            return Ok(());
        };
        backdrop.bind(program);
        let steps: &[_] = match self.is_multisampled {
            true => &[(Step::Dim, Blending::Multiply), (Step::Add, Blending::Add)],
            false => &[(Step::Replace, Blending::Replace)],
        };
        for &(step, blending) in steps {
            program.set("u_step", step as i32);
            canvas.triangle.draw(blending);
        }
        Ok(())
    }
}

impl Canvas<'_> {
    pub fn add_light(&mut self, light: Overlay<'_>) -> Result<()> {
        self.gl.set_scissor(Some(light.place.within(self.target.window)));
        let drawn = Composite { light: Some(light), ..Composite::default() }.draw(self);
        self.gl.set_scissor(Some(self.target.window));
        drawn
    }
}
