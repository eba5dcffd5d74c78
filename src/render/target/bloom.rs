//! Bloom: the bright part of a picture, blurred by four Gaussians. Each is worked out in a picture that is just fine
//! enough for it, so the halo and its cost hardly depend on the resolution.

use crate::Result;
use crate::gl::{Blending, Framebuffer, GlTexture, Program, ShaderVariant, TextureFormat};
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
const MOST_SHRINKAGE: u32 = 32;

#[derive(Default)]
pub(in crate::render) struct BloomPyramid {
    levels: Vec<Level>,
}

struct Level {
    picture: Framebuffer,
    /// Holds it between the two passes of the blur.
    spare: Framebuffer,
    /// How many pixels of the level before it each of its own is wide.
    shrinkage: u32,
}

/// A small picture to add to a larger one. `shaders/halo.glsl` reads it.
pub(in crate::render) struct Halo<'a> {
    level: &'a Level,
    gain: f32,
}

impl Halo<'_> {
    pub fn bind(&self, program: &mut Program) {
        let Level { picture, shrinkage, .. } = self.level;
        picture.color.bind(1);
        let scale = picture.color.size.map(|side| 1.0 / (side * shrinkage) as f32);
        program.set("u_halo", 1).set("u_halo_scale", scale).set("u_halo_gain", self.gain);
    }
}

impl BloomPyramid {
    /// It leaves the canvas aimed elsewhere.
    pub fn draw(&mut self, canvas: &mut Canvas<'_>, light: &GlTexture, bloom: &Bloom) -> Result<Halo<'_>> {
        let mut known = std::mem::take(&mut self.levels).into_iter();
        // Both are in the pixels of the level before.
        let mut radius = bloom.radius * light.size[1] as f32;
        let mut blurred = 0.0_f32;
        canvas.gl.set_scissor(None);
        for share in DEVIATIONS {
            let source = self.levels.last().map_or(light, |level| &level.picture.color);
            let shrinkage = ((share * radius / LEAST_DEVIATION) as u32).clamp(1, MOST_SHRINKAGE);
            let size = source.size.map(|side| side.div_ceil(shrinkage));
            let new = || Framebuffer::new(canvas.gl, size, TextureFormat::Floats);
            let level = match known.next().filter(|level| level.picture.color.size == size) {
                Some(level) => Level { shrinkage, ..level },
                None => Level { picture: new()?, spare: new()?, shrinkage },
            };
            let program = canvas.programs.activate(SHRINK)?;
            let threshold = if self.levels.is_empty() { bloom.threshold } else { 0.0 };
            program.set("u_shrinkage", shrinkage as i32).set("u_threshold", threshold);
            copy(canvas, source, &level.picture);

            radius /= shrinkage as f32;
            let resampled = if shrinkage > 1 { RESAMPLING_VARIANCE } else { 0.0 };
            let variance = (share * radius).powi(2) - (blurred / shrinkage as f32).powi(2) - resampled;
            blurred = share * radius;
            for (step, from, to) in [([1, 0], &level.picture, &level.spare), ([0, 1], &level.spare, &level.picture)] {
                canvas.programs.activate(BLUR)?.set("u_step", step).set("u_deviation", variance.max(0.01).sqrt());
                copy(canvas, &from.color, to);
            }
            self.levels.push(level);
        }
        for [finer, level] in self.levels.array_windows().rev() {
            Halo { level, gain: 1.0 }.bind(canvas.programs.activate(ENLARGE)?);
            finer.picture.bind();
            canvas.triangle.draw(Blending::Add);
        }
        Ok(Halo { level: &self.levels[0], gain: bloom.strength / DEVIATIONS.len() as f32 })
    }
}

/// Through the program in use.
fn copy(canvas: &Canvas<'_>, from: &GlTexture, to: &Framebuffer) {
    from.bind(0);
    to.bind();
    canvas.triangle.draw(Blending::Replace);
}
