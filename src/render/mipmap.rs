//! Mipmaps weighted by alpha, so that the colour of transparent pixels never shows as a rim.

use image::{Rgba, RgbaImage};

/// Every level, from `picture` down to one pixel. Transparent pixels take the colour of their neighbours.
pub(crate) fn chain(picture: RgbaImage) -> Vec<RgbaImage> {
    let mut levels: Vec<_> =
        std::iter::successors(Some(picture), |last| (last.len() > 4).then(|| halve(last))).collect();
    for level in (1..levels.len()).rev() {
        let [.., fine, coarse] = &mut levels[..=level] else { continue };
        let last_x = coarse.width() - 1;
        let last_y = coarse.height() - 1;
        for (x, y, pixel) in fine.enumerate_pixels_mut().filter(|(_, _, pixel)| pixel[3] == 0) {
            let Rgba([r, g, b, _]) = coarse[((x / 2).min(last_x), (y / 2).min(last_y))];
            *pixel = Rgba([r, g, b, 0]);
        }
    }
    levels
}

fn halve(picture: &RgbaImage) -> RgbaImage {
    let (width, height) = picture.dimensions();
    let columns = (width / 2).max(1);
    let rows = (height / 2).max(1);
    // Each of the pixels under a smaller one, with how much of it is under that, in units that make it whole.
    let under = |at: u32, small: u32, large: u32| {
        let from = at * large;
        let to = (at + 1) * large;
        (from / small..to.div_ceil(small))
            .map(move |index| (index, u64::from(to.min((index + 1) * small) - from.max(index * small))))
    };
    RgbaImage::from_fn(columns, rows, |column, row| {
        let mut sums = [0_u64; 4];
        for (y, tall) in under(row, rows, height) {
            for (x, wide) in under(column, columns, width) {
                let Rgba([r, g, b, a]) = picture[(x, y)];
                sums.iter_mut()
                    .zip([r, g, b, 1])
                    .for_each(|(sum, value)| *sum += u64::from(value) * u64::from(a) * tall * wide);
            }
        }
        let mean = |sum: u64, total: u64| ((sum + total / 2) / total.max(1)) as u8;
        let [r, g, b, weight] = sums;
        Rgba([mean(r, weight), mean(g, weight), mean(b, weight), mean(weight, u64::from(width) * u64::from(height))])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colour_of_transparent_pixels_reaches_no_level() {
        let picture =
            RgbaImage::from_fn(6, 5, |x, _| if x < 3 { Rgba([200, 0, 0, 255]) } else { Rgba([0, 255, 0, 0]) });
        let levels = chain(picture);
        assert_eq!(levels.iter().map(RgbaImage::dimensions).collect::<Vec<_>>(), [(6, 5), (3, 2), (1, 1)]);
        assert!(levels.iter().flat_map(RgbaImage::pixels).all(|pixel| pixel.0[..3] == [200, 0, 0]));
        assert_eq!(levels[2][(0, 0)][3], 128);
    }
}
