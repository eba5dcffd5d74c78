//! Bloom: the bright part of a picture, blurred by four Gaussians. Each is worked out in a picture that is just fine
//! enough for it, so the halo and its cost hardly depend on the resolution.

use crate::Result;
use crate::gl::{Blending, Framebuffer, FramebufferLayout, GlTexture, Program, Rect, ShaderVariant};
use crate::render::canvas::Canvas;
use crate::settings::Bloom;

const SHRINK: ShaderVariant = ShaderVariant::drawing(&["screen.vert", "shrink.frag"]);
const BLUR: ShaderVariant = ShaderVariant::drawing(&["screen.vert", "blur.frag"]);
const ENLARGE: ShaderVariant = ShaderVariant::drawing(&["screen.vert", "enlarge.frag"]);

/// The Gaussians' deviations, as shares of the radius.
const DEVIATIONS: [f32; 4] = [1.0 / 16.0, 1.0 / 8.0, 1.0 / 4.0, 1.0 / 2.0];
/// In a level's own pixels. A narrower halo would show them.
const LEAST_DEVIATION: f32 = 1.3;
/// Shrinking and enlarging blur by about this variance, in the smaller picture's pixels.
const RESAMPLING_VARIANCE: f32 = 0.2;
/// Bounds the loop of `shrink.frag`.
const MOST_SHRINKAGE: i32 = 32;

/// How many pixels a halo reaches past its light, in a picture of this `height`. That is four of the widest deviations,
/// where a Gaussian has a three-thousandth of its peak, and a little for the shrinking and enlarging.
pub(super) fn reach(bloom: &Bloom, height: i32) -> i32 {
    (4.0 * DEVIATIONS[3] * bloom.radius * height as f32) as i32 + 4
}

#[derive(Default)]
pub(super) struct BloomPyramid {
    /// For each level, its picture and one that holds it between the two passes of the blur.
    pictures: [[Option<Framebuffer>; 2]; DEVIATIONS.len()],
}

/// A small picture to add to a larger one. `shaders/halo.glsl` reads it.
#[derive(Clone, Copy)]
pub(super) struct Halo<'a> {
    picture: &'a Framebuffer,
    /// The part of it that is drawn.
    area: Rect,
    /// How many pixels of the larger picture each of its own is wide.
    shrinkage: i32,
    gain: f32,
}

impl Halo<'_> {
    pub fn bind(&self, program: &mut Program) {
        self.picture.texture.bind(1);
        let [width, height] = self.picture.layout.size.map(|side| side as f32);
        let scale = [width, height].map(|side| 1.0 / (side * self.shrinkage as f32));
        let [left, bottom, right, top] = self.area.edges().map(|edge| edge as f32);
        let bounds = [(left + 0.5) / width, (bottom + 0.5) / height, (right - 0.5) / width, (top - 0.5) / height];
        program.set("u_halo", 1).set("u_halo_scale", scale).set("u_halo_bounds", bounds).set("u_halo_gain", self.gain);
    }
}

impl BloomPyramid {
    /// The halo of the `lit` part of `light`, which is the canvas's target. It leaves the canvas aimed elsewhere.
    pub fn draw(&mut self, canvas: &mut Canvas<'_>, light: &GlTexture, lit: Rect, bloom: &Bloom) -> Result<Halo<'_>> {
        // All of these are of the level before, and in its pixels.
        let mut whole = canvas.target.viewport;
        let mut area = lit.grown(reach(bloom, whole.height)).within(whole);
        let (mut source, mut bounds) = (light, lit);
        let mut radius = bloom.radius * whole.height as f32;
        let mut blurred = 0.0_f32;
        let mut threshold = bloom.threshold;
        let mut levels = [None; DEVIATIONS.len()];
        for ((share, [picture, spare]), level) in DEVIATIONS.into_iter().zip(&mut self.pictures).zip(&mut levels) {
            let shrinkage = ((share * radius / LEAST_DEVIATION) as i32).clamp(1, MOST_SHRINKAGE);
            [whole, area] = [whole, area].map(|area| shrunk(area, shrinkage));
            let layout =
                FramebufferLayout { size: whole.size(), format: canvas.gl.driver.precise_format(), depth: None };
            let picture = Framebuffer::reserve(picture, canvas.gl, layout)?;
            let spare = Framebuffer::reserve(spare, canvas.gl, layout)?;
            canvas.gl.set_scissor(Some(area));
            let program = canvas.programs.activate(SHRINK)?.set("u_bounds", bounds.edges());
            program.set("u_shrinkage", shrinkage).set("u_threshold", std::mem::take(&mut threshold));
            copy(canvas, source, picture);

            radius /= shrinkage as f32;
            let resampled = if shrinkage > 1 { RESAMPLING_VARIANCE } else { 0.0 };
            let variance = (share * radius).powi(2) - (blurred / shrinkage as f32).powi(2) - resampled;
            blurred = share * radius;
            for (step, from, to) in [([1, 0], picture, spare), ([0, 1], spare, picture)] {
                let program = canvas.programs.activate(BLUR)?.set("u_bounds", area.edges());
                program.set("u_step", step).set("u_deviation", variance.max(0.01).sqrt());
                copy(canvas, &from.texture, to);
            }
            (source, bounds) = (&picture.texture, area);
            *level = Some(Halo { picture, area, shrinkage, gain: 1.0 });
        }
        let levels = levels.map(|level| level.expect("each deviation has a level"));
        for [finer, level] in levels.array_windows().rev() {
            level.bind(canvas.programs.activate(ENLARGE)?);
            finer.picture.bind();
            canvas.gl.set_scissor(Some(finer.area));
            canvas.triangle.draw(Blending::Add);
        }
        Ok(Halo { gain: bloom.strength / DEVIATIONS.len() as f32, ..levels[0] })
    }
}

/// The pixels of a smaller picture that `area` touches.
fn shrunk(area: Rect, shrinkage: i32) -> Rect {
    let [left, bottom, right, top] = area.edges();
    let [x, y, right, top] = [left, bottom, right + shrinkage - 1, top + shrinkage - 1].map(|edge| edge / shrinkage);
    Rect { x, y, width: right - x, height: top - y }
}

/// Through the program in use.
fn copy(canvas: &Canvas<'_>, from: &GlTexture, to: &Framebuffer) {
    from.bind(0);
    to.bind();
    canvas.triangle.draw(Blending::Replace);
}
