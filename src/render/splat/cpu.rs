//! Splats that the CPU adds up itself. OpenGL gives it the depths of the solids, and gets one picture.

use super::band::SplatPaint;
use super::bins::{ProjectedBlock, SplatProjection};
use super::picture::SplatPicture;
use crate::Result;
use crate::draw::evaluate::{BlockSource, EvaluatedBlock, SHARE};
use crate::draw::view::Depth;
use crate::gl::{GlTexture, Rect, TextureFormat};
use crate::render::canvas::{BoundMaterial, Canvas};
use crate::render::pack::{Overflow, Packer};
use crate::render::target::Overlay;
use crate::sim::simd::{BLOCK, vectorised};
use nalgebra::{Matrix4, Vector3};
use std::ops::Range;

/// In pixels. The sums take 21 bytes for each.
const LARGEST_PICTURE: u64 = 8192 * 4320;
/// Full brightness in high precision.
const PRECISE_FULL: i32 = 1 << 24;

#[derive(Default)]
pub(in crate::render) struct CpuSplats {
    picture: Option<SplatPicture>,
    /// Whether the picture holds light that the target has yet to get.
    is_pending: bool,
    /// For transfers to and from OpenGL.
    staging: Vec<u32>,
    /// For the normal precision, and for the high.
    textures: [Option<GlTexture>; 2],
}

impl CpuSplats {
    pub fn can_draw_on(canvas: &Canvas<'_>) -> bool {
        let [width, height] = canvas.target.viewport.size();
        u64::from(width) * u64::from(height) <= LARGEST_PICTURE
            && width.max(height) <= canvas.gl.driver.largest_texture.min(u16::MAX as u32 / 2)
    }

    /// Forgets the light of a pass that failed half way.
    pub fn reset(&mut self) {
        if std::mem::take(&mut self.is_pending) {
            self.picture = None;
        }
    }

    /// Adds up the particles of `blocks` that are narrow enough, and puts the others in `overflows`: one for each
    /// [`SHARE`].
    pub fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        bound: &BoundMaterial<'_>,
        packer: &Packer,
        source: BlockSource<'_>,
        blocks: Range<usize>,
        overflows: &mut [Overflow],
    ) -> Result<()> {
        let target = canvas.target;
        let picture = self.picture.take().filter(|picture| picture.size == target.viewport.size());
        let picture = self.picture.insert(picture.unwrap_or_else(|| SplatPicture::new(target.viewport.size())));
        if !std::mem::replace(&mut self.is_pending, true) {
            let pixels = if target.depth == Depth::Off { 0 } else { target.viewport.area() };
            let depths = bytemuck::cast_slice_mut(grown(&mut self.staging, pixels));
            canvas.read_depths(depths)?;
            picture.set_depths(depths, target.depth.nearer());
        }
        let projection = projection(canvas);
        let full = if target.is_precise { PRECISE_FULL } else { 255 };
        let paint = SplatPaint { stamps: &bound.stamps, is_flipped: canvas.is_upside_down(), full };
        let is_detailed = bound.layout.is_detailed;
        picture.add(overflows, blocks.len() * BLOCK, paint, |share, overflow, bins| {
            vectorised(
                #[inline(always)]
                || {
                    let mut evaluated = EvaluatedBlock::new();
                    let mut projected = ProjectedBlock::new();
                    let mut widths = [0.0; BLOCK];
                    for block in blocks.clone().skip(share * SHARE).take(SHARE) {
                        let alive = source.evaluate(block, &packer.camera, &mut evaluated);
                        let overflowed = packer.overflow(&evaluated, alive, &mut widths, overflow);
                        projected.bin(&evaluated, &widths, alive.without(overflowed), projection, is_detailed, bins);
                    }
                },
            )
        });
        Ok(())
    }

    /// Hands the light so far to OpenGL, as an overlay for a target whose viewport is `viewport`.
    pub fn take(&mut self, canvas: &Canvas<'_>, viewport: Rect) -> Result<Option<Overlay<'_>>> {
        let Some(picture) = self.picture.as_mut().filter(|_| self.is_pending) else { return Ok(None) };
        let target = canvas.target;
        let storage = if target.is_precise { TextureFormat::Halves } else { TextureFormat::Bytes };
        let area = picture.lit_area();
        let pixels = grown(&mut self.staging, area.area() * if target.is_precise { 2 } else { 1 });
        if target.is_precise {
            picture.take(area, bytemuck::cast_slice_mut(pixels), |sum| half(sum.min(PRECISE_FULL)));
        } else {
            picture.take(area, bytemuck::cast_slice_mut(pixels), |sum| sum.min(u8::MAX.into()) as u8);
        }
        self.is_pending = false;
        if area.is_empty() {
            return Ok(None);
        }
        let texture = &mut self.textures[usize::from(target.is_precise)];
        let fitting = match texture.take().filter(|texture| texture.size == picture.size) {
            Some(texture) => texture,
            None => GlTexture::blank(canvas.gl, picture.size, storage)?,
        };
        let texture = texture.insert(fitting);
        texture.write(area.size(), storage, bytemuck::cast_slice(pixels));
        Ok(Some(Overlay { picture: texture, place: Rect { x: area.x + viewport.x, y: area.y + viewport.y, ..area } }))
    }
}

/// The bits of the 16-bit float that is nearest to `sum` / [`PRECISE_FULL`].
#[inline(always)]
fn half(sum: i32) -> u16 {
    // Its smallest step is 2⁻²⁴, so the first sums are their own bits. The others lose 13 bits, and get a new exponent.
    let normal = (((sum as f32).to_bits() + (1 << 12)) >> 13).wrapping_sub((127 + 24 - 15) << 10);
    if sum < 1024 { sum as u16 } else { normal as u16 }
}

fn grown(staging: &mut Vec<u32>, words: usize) -> &mut [u32] {
    staging.resize(words.max(staging.len()), 0);
    &mut staging[..words]
}

fn projection(canvas: &Canvas<'_>) -> SplatProjection {
    let [width, height] = canvas.target.viewport.size().map(|side| side as f32);
    let conventions = canvas.conventions;
    let middle = Vector3::new(0.5 * width, 0.5 * height, 0.0);
    let scale = Vector3::new(middle.x, middle.y * conventions.y_sign(), 1.0);
    SplatProjection {
        matrix: Matrix4::new_nonuniform_scaling(&scale).append_translation(&middle) * canvas.camera.view_projection,
        size: [width, height],
        lowest_z: conventions.lowest_z,
        depth_map: conventions.depth_map().map(|number| number * canvas.target.depth.nearer()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_become_halves() {
        let sums = [0, 1, 1023, 1024, PRECISE_FULL / 3, PRECISE_FULL / 2, PRECISE_FULL];
        assert_eq!(sums.map(half), [0, 1, 0x03ff, 0x0400, 0x3555, 0x3800, 0x3c00]);
    }
}
