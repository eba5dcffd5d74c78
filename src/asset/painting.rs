//! Tells from a picture's pixels how it was painted, so that it can be drawn as its artist saw it.

use image::{Rgba, RgbaImage};

/// JPEG leaves black and white within so many levels.
const NOISE: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Painting {
    /// It has transparency, and its colours are its own.
    Straight,
    /// It has transparency, and its colours have been multiplied by their opacity.
    Premultiplied,
    Opaque {
        is_grey: bool,
        ground: Ground,
    },
}

/// What an opaque picture has in all four corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ground {
    Black,
    /// With something darker on it.
    White,
    Other,
}

impl Painting {
    pub fn of(picture: &RgbaImage) -> Self {
        if picture.pixels().all(|pixel| pixel[3] == u8::MAX) {
            Self::Opaque { is_grey: is_grey(picture), ground: ground(picture) }
        } else if is_premultiplied(picture) {
            Self::Premultiplied
        } else {
            Self::Straight
        }
    }
}

pub(crate) fn brightest(&Rgba([r, g, b, _]): &Rgba<u8>) -> u8 {
    r.max(g).max(b)
}

pub(crate) fn darkest(&Rgba([r, g, b, _]): &Rgba<u8>) -> u8 {
    r.min(g).min(b)
}

/// Compression leaves specks of colour in a grey picture, but they cancel out. A pale tint does not.
fn is_grey(picture: &RgbaImage) -> bool {
    let mut sums = [0_u64; 3];
    let mut chroma = 0;
    for pixel in picture.pixels() {
        let own = brightest(pixel) - darkest(pixel);
        if own > 2 * NOISE {
            return false;
        }
        chroma += u64::from(own);
        sums = [0, 1, 2].map(|channel| sums[channel] + u64::from(pixel[channel]));
    }
    sums.sort_unstable();
    let [least, _, most] = sums;
    chroma <= 4 * picture.pixels().len() as u64 && 50 * (most - least) <= most
}

fn ground(picture: &RgbaImage) -> Ground {
    let [right, bottom] = [picture.width() - 1, picture.height() - 1];
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|at| &picture[at]);
    let is_black = |pixel: &Rgba<u8>| brightest(pixel) < NOISE;
    let is_white = |pixel: &Rgba<u8>| darkest(pixel) > u8::MAX - NOISE;
    if corners.into_iter().all(is_black) && !picture.pixels().all(is_black) {
        Ground::Black
    } else if corners.into_iter().all(is_white) && !picture.pixels().all(is_white) {
        Ground::White
    } else {
        Ground::Other
    }
}

/// No pixel is brighter than it is opaque. That is proof only if some are far less opaque than the picture is bright,
/// and still have a colour.
fn is_premultiplied(picture: &RgbaImage) -> bool {
    let peak = picture.pixels().map(brightest).max().unwrap_or(0);
    picture.pixels().all(|pixel| brightest(pixel) <= pixel[3].saturating_add(1))
        && picture.pixels().any(|pixel| pixel[3] < peak / 2 && brightest(pixel) > 1)
}
