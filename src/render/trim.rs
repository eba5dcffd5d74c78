//! How much of a texture's square is not clear. Sprites and quads are cut down to that, and so shade fewer pixels.

use image::RgbaImage;

/// Coarser mipmaps are not measured, so particles narrow enough to show them are not trimmed. See `shaders/trim.glsl`.
const SMALLEST_LEVEL: u32 = 8;

/// Distances from the middle, in halves of the particle's width: along an axis, and in any direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Reach {
    side: f32,
    radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Trim {
    /// Of the largest mipmap.
    sharp: Reach,
    /// What a smaller one may add, times its side in texels.
    blur: Reach,
}

impl Trim {
    /// From each frame's mipmaps, largest first.
    pub fn of(frames: &[Vec<RgbaImage>]) -> Self {
        let side = |level: &RgbaImage| level.width().max(level.height());
        let sharp = frames.iter().map(|levels| Reach::of(&levels[0])).fold(Reach::default(), Reach::max);
        let blur_of = |level: &RgbaImage| {
            let reach = Reach::of(level);
            let texels = side(level) as f32;
            Reach { side: (reach.side - sharp.side) * texels, radius: (reach.radius - sharp.radius) * texels }
        };
        let smaller = frames.iter().flat_map(|levels| &levels[1..]).filter(|level| side(level) >= SMALLEST_LEVEL);
        Self { sharp, blur: smaller.map(blur_of).fold(Reach::default(), Reach::max) }
    }

    pub fn uniform(self) -> [f32; 4] {
        [self.sharp.side, self.sharp.radius, self.blur.side, self.blur.radius]
    }
}

impl Reach {
    /// Filtering spreads a texel as far as the centres of its neighbours.
    fn of(level: &RgbaImage) -> Self {
        let far = |texel: usize, texels: u32| ((2.0 * texel as f32 + 1.0 - texels as f32).abs() + 2.0) / texels as f32;
        let rows = level.as_chunks::<4>().0.chunks_exact(level.width() as usize).enumerate();
        let of_row = |(y, row): (usize, &[[u8; 4]])| {
            let is_seen = |texel: &[u8; 4]| texel[3] > 0;
            let across = far(row.iter().position(is_seen)?, level.width())
                .max(far(row.iter().rposition(is_seen)?, level.width()));
            let up = far(y, level.height());
            Some(Self { side: across.max(up), radius: across.hypot(up) })
        };
        rows.filter_map(of_row).fold(Self::default(), Self::max)
    }

    fn max(self, other: Self) -> Self {
        Self { side: self.side.max(other.side), radius: self.radius.max(other.radius) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_texel_reaches_to_the_centres_of_its_neighbours() {
        // Texel 40 of 64 has the neighbour 41, whose centre is 9.5 texels from the middle. Texel 20 has 19, at 12.5.
        let picture = RgbaImage::from_fn(64, 64, |x, y| image::Rgba([9, 9, 9, u8::from((x, y) == (40, 20))]));
        let reach = Reach::of(&picture);
        assert_eq!(reach, Reach { side: 12.5 / 32.0, radius: f32::hypot(9.5 / 32.0, 12.5 / 32.0) });
    }
}
