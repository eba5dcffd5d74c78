//! Flipbooks of a few pixels, in a few colours.

use image::{DynamicImage, Rgba, RgbaImage};

const CLEAR: [u8; 4] = [0; 4];
const WHITE: [u8; 4] = [255; 4];
const OUTLINE: [u8; 4] = [122, 60, 24, 255];
const SHADE: [u8; 4] = [226, 142, 36, 255];
const GOLD: [u8; 4] = [255, 208, 58, 255];
const SHINE: [u8; 4] = [255, 248, 190, 255];

pub const ALL: &[super::Formula] = &[("coin", || strip(6, 16, coin)), ("twinkle", || strip(5, 9, twinkle))];

/// `pixel` is given the frame, and pixels right and down from its middle.
fn strip(frames: u32, side: u32, pixel: fn(usize, f32, f32) -> [u8; 4]) -> DynamicImage {
    let centred = |at: u32| (at % side) as f32 + 0.5 - side as f32 / 2.0;
    RgbaImage::from_fn(frames * side, side, |x, y| Rgba(pixel((x / side) as usize, centred(x), centred(y)))).into()
}

/// Half a turn.
fn coin(frame: usize, x: f32, y: f32) -> [u8; 4] {
    let half_width = [7.0, 6.1, 4.2, 2.2, 4.2, 6.1][frame];
    let is_in = |x: f32, y: f32| (x / half_width).abs().powf(2.3) + (y / 8.0).abs().powf(2.3) <= 1.0;
    let is_clear_by = |reach: f32| {
        [[reach, 0.0], [-reach, 0.0], [0.0, reach], [0.0, -reach]].iter().all(|[dx, dy]| is_in(x + dx, y + dy))
    };
    let is_slot = frame != 3 && y.abs() < 4.0 && x.abs() < 1.0;
    match () {
        () if !is_in(x, y) => CLEAR,
        () if !is_clear_by(1.0) => OUTLINE,
        () if is_slot => [SHADE, SHINE][usize::from(x > 0.0)],
        () if !is_in(x - 2.0, y - 1.0) => SHINE,
        () if !is_in(x + 2.0, y + 1.0) => SHADE,
        () => GOLD,
    }
}

/// A point that opens into a star, and falls apart.
fn twinkle(frame: usize, x: f32, y: f32) -> [u8; 4] {
    let [near, far] = [x.abs().min(y.abs()), x.abs().max(y.abs())];
    let [first, last] = [[0.0, 1.0], [0.0, 2.0], [0.0, 4.0], [2.0, 4.0], [4.0, 4.0]][frame];
    let is_ray = near == 0.0 && (first..=last).contains(&far);
    let is_corner = near == far && far == [-1.0, -1.0, 1.0, 2.0, -1.0][frame];
    if is_ray || is_corner { WHITE } else { CLEAR }
}
