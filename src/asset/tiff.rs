//! The kinds of TIFF that paint programs write and the `image` crate refuses or misreads: indexed, grey with alpha, and
//! premultiplied.

use image::{Rgba, RgbaImage};
use std::io::Cursor;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

/// The directory entry "photometric interpretation: palette", in both byte orders, and where its value is.
const PALETTE_ENTRIES: [([u8; 10], usize); 2] =
    [([6, 1, 3, 0, 1, 0, 0, 0, 3, 0], 8), ([1, 6, 0, 3, 0, 0, 0, 1, 0, 3], 9)];
const BLACK_IS_ZERO: u8 = 1;

/// Whether it is a TIFF whose alpha is "associated": its colours have been multiplied by that.
pub(super) fn is_premultiplied(bytes: &[u8]) -> bool {
    const ASSOCIATED: u16 = 1;
    let extra = Decoder::new(Cursor::new(bytes)).and_then(|mut decoder| decoder.get_tag_u16_vec(Tag::ExtraSamples));
    extra.is_ok_and(|extra| extra.first() == Some(&ASSOCIATED))
}

pub(super) fn decode(bytes: &[u8]) -> Option<RgbaImage> {
    // The decoder has no palettes, but hands over the indices if it takes them for greys.
    let (mut bytes, (entry, value)) = (bytes.to_vec(), PALETTE_ENTRIES[usize::from(bytes.starts_with(b"MM"))]);
    if let Some(at) = bytes.array_windows().position(|window| *window == entry) {
        bytes[at + value] = BLACK_IS_ZERO;
    }
    let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?;
    let (width, height) = decoder.dimensions().ok()?;
    super::picture::check_size(width, height).ok()?;
    let (bits, samples) = match decoder.colortype().ok()? {
        tiff::ColorType::Gray(bits) => (bits, 1),
        tiff::ColorType::GrayA(bits) | tiff::ColorType::Multiband { bit_depth: bits, num_samples: 2 } => (bits, 2),
        _ => return None,
    };
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap).ok();
    let (data, bits) = match (decoder.read_image().ok()?, bits) {
        (DecodingResult::U8(data), 1 | 2 | 4 | 8) => (data, usize::from(bits)),
        (DecodingResult::U16(data), 16) if palette.is_none() => {
            (data.iter().map(|word| (word >> 8) as u8).collect(), 8)
        }
        _ => return None,
    };

    let row_bytes = (width as usize * samples * bits).div_ceil(8);
    let most = u8::MAX >> (8 - bits);
    let mut picture = RgbaImage::new(width, height);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let sample = |which: usize| {
            let bit = (x as usize * samples + which) * bits;
            data.get(y as usize * row_bytes + bit / 8).map(|byte| byte >> (8 - bits - bit % 8) & most)
        };
        let value = sample(0)?;
        let alpha = if samples == 2 { sample(1)? } else { most };
        let channel = |channel: usize| match &palette {
            Some(palette) => palette.get((channel << bits) + usize::from(value)).map(|word| (word >> 8) as u8),
            None => Some(value * (u8::MAX / most)),
        };
        *pixel = Rgba([channel(0)?, channel(1)?, channel(2)?, alpha * (u8::MAX / most)]);
    }
    Some(picture)
}
