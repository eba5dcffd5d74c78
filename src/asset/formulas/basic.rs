//! Each texture is a function of x (right) and y (up) in −1..1. Grey ones are masks.

use image::{DynamicImage, GrayImage, Luma, Rgba, RgbaImage};
use std::f32::consts::{FRAC_PI_3, FRAC_PI_6};

pub const ALL: &[super::Formula] = &[
    ("dot", || mask(64, |x, y| 1.0 - x.hypot(y))),
    ("disc", || mask(64, |x, y| edge(0.97, 0.8, x.hypot(y)))),
    ("spark", || mask(64, spark)),
    ("star", || mask(128, star)),
    ("smoke", || mask(128, |x, y| puff(x, y, 3.0, 0.0))),
    ("flame", || mask(128, flame)),
    ("snowflake", || mask(128, snowflake)),
    ("ring", || mask(128, |x, y| edge(0.14, 0.0, (x.hypot(y) - 0.8).abs()))),
    ("puffs", || mask(512, puffs)),
    ("arrow", arrow),
    ("smiley", || mask(128, smiley)),
    ("wisp", || mask(128, wisp)),
    ("noise", || mask(128, noise)),
    ("haze", || mask(64, haze)),
    ("flare", || mask(64, flare)),
];

pub fn centre(pixel: u32, side: u32) -> f32 {
    (pixel as f32 + 0.5) / side as f32 * 2.0 - 1.0
}

pub fn byte(value: f32) -> u8 {
    (value.clamp(0.0, 1.0) * 255.0).round() as u8
}

pub fn mask(side: u32, opacity: impl Fn(f32, f32) -> f32) -> DynamicImage {
    GrayImage::from_fn(side, side, |x, y| Luma([byte(opacity(centre(x, side), -centre(y, side)))])).into()
}

/// A smooth step from 0 at `zero` to 1 at `one`.
pub fn edge(zero: f32, one: f32, value: f32) -> f32 {
    let t = ((value - zero) / (one - zero)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Four octaves of value noise, around 0.5.
pub fn clouds(x: f32, y: f32) -> f32 {
    let lattice = |x: f32, y: f32| {
        let mixed = (x as i32 as u32).wrapping_mul(0x9e37_79b1) ^ (y as i32 as u32).wrapping_mul(0x85eb_ca6b);
        ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / 16_777_216.0
    };
    let noise = |x: f32, y: f32| {
        let left = x.floor();
        let low = y.floor();
        let across = edge(0.0, 1.0, x - left);
        let up = edge(0.0, 1.0, y - low);
        let row = |y: f32| lattice(left, y) * (1.0 - across) + lattice(left + 1.0, y) * across;
        row(low) * (1.0 - up) + row(low + 1.0) * up
    };
    [1.0, 2.1, 4.3, 8.7].map(|scale: f32| noise(x * scale + scale * 7.3, y * scale + 1.7) / scale).iter().sum::<f32>()
        / 1.82
}

fn spark(x: f32, y: f32) -> f32 {
    let r = x.hypot(y);
    ((-14.0 * r * r).exp() + 0.3 * (-3.0 * r).exp()) * edge(1.0, 0.6, r)
}

/// A bright core in a wide halo, with the profile of the texture in the sample program behind tutorial B.
fn flare(x: f32, y: f32) -> f32 {
    // Its greys at every fourth pixel of a middle row, from the centre outward. The last is ours, for a black rim.
    const GREYS: [f32; 9] = [236.0, 129.0, 78.0, 57.0, 37.0, 28.0, 21.0, 11.0, 0.0];
    let radius = |step: usize| (4.0 * step as f32 + 0.5).hypot(0.5).min(31.5);
    let pixels = 32.0 * x.hypot(y);
    let Some(outer) = (1..GREYS.len()).find(|&step| pixels < radius(step)) else { return 0.0 };
    let share = (pixels - radius(outer - 1)) / (radius(outer) - radius(outer - 1));
    (GREYS[outer - 1] + share * (GREYS[outer] - GREYS[outer - 1])) / 255.0
}

fn star(x: f32, y: f32) -> f32 {
    let ray = |along: f32, across: f32| (1.0 - along.abs()).powi(2) * (-(across * 16.0).powi(2)).exp();
    spark(x * 1.5, y * 1.5) + 0.9 * ray(x, y).max(ray(y, x))
}

/// A cloud that thins to rags as `worn` goes from 0 to 1.
fn puff(x: f32, y: f32, seed: f32, worn: f32) -> f32 {
    let r = x.hypot(y);
    let density = clouds(x * 2.2 + seed, y * 2.2 + seed + worn * 0.8);
    edge(0.97, 0.15, r + (0.5 - density) * 0.5 * r) * edge(0.97, 0.75, r) * edge(0.05 + 0.4 * worn, 0.8, density)
}

fn puffs(x: f32, y: f32) -> f32 {
    let across = (x + 1.0) * 2.0;
    let down = (1.0 - y) * 2.0;
    let frame = down.floor() * 4.0 + across.floor();
    puff(across.fract() * 2.0 - 1.0, 1.0 - down.fract() * 2.0, 11.0, frame / 15.0)
}

/// A ragged puff that fills its square, with streaks that lean to the right. It is for points, which cannot turn.
fn wisp(x: f32, y: f32) -> f32 {
    let r = x.hypot(y);
    let density = clouds(31.0 - 2.0 * x + 0.5 * (2.5 * y).sin(), 1.7 * y + 12.0);
    edge(1.05, 0.15, r + (0.5 - density) * 0.9 * r) * edge(1.0, 0.8, r) * (0.3 + 0.7 * edge(0.25, 0.75, density))
}

/// The wisp, blurred: small points of it merge without grain.
fn haze(x: f32, y: f32) -> f32 {
    let offsets = || (-4..=4).map(|step| step as f32 * 0.04);
    let blurred = offsets().flat_map(|dx| offsets().map(move |dy| wisp(x + dx, y + dy))).sum::<f32>() / 81.0;
    blurred * edge(1.0, 0.85, x.hypot(y))
}

fn flame(x: f32, y: f32) -> f32 {
    let lick = clouds(x * 3.0 + 20.0, y * 1.3 + 5.0);
    let bent = x + (clouds(x + 9.0, y * 2.0) - 0.5) * 0.5 * (y + 1.0);
    let body = edge(0.95, 0.1, (bent * (1.35 + 0.55 * y)).hypot(y + 0.1));
    body * edge(0.1, 0.75, lick + 0.15 * body) * edge(0.98, 0.8, x.hypot(y))
}

pub fn distance_to_line(x: f32, y: f32, [ax, ay, bx, by]: [f32; 4]) -> f32 {
    let dx = bx - ax;
    let dy = by - ay;
    let t = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    (x - ax - t * dx).hypot(y - ay - t * dy)
}

fn snowflake(x: f32, y: f32) -> f32 {
    let (r, angle) = (x.hypot(y), ((x.atan2(y) + FRAC_PI_6).rem_euclid(FRAC_PI_3) - FRAC_PI_6).abs());
    let arm = [[0.0, 0.0, 0.88, 0.0], [0.36, 0.0, 0.52, 0.22], [0.62, 0.0, 0.74, 0.16]];
    let distance =
        arm.map(|line| distance_to_line(r * angle.cos(), r * angle.sin(), line)).into_iter().fold(1.0, f32::min);
    edge(0.075, 0.03, distance).max(0.55 * edge(0.95, 0.0, r))
}

fn smiley(x: f32, y: f32) -> f32 {
    let face = (x.hypot(y) - 0.92).abs();
    let eye = distance_to_line(x.abs(), y, [0.33, 0.24, 0.33, 0.4]) - 0.045;
    let mouth = if y < -0.45 * x.abs() { (x.hypot(y) - 0.58).abs() } else { 1.0 };
    edge(0.045, 0.025, face.min(eye).min(mouth))
}

/// Points up, is red on the left and blue on the right, and has a green foot on the left: it shows any flip or turn.
fn arrow() -> DynamicImage {
    RgbaImage::from_fn(64, 64, |x, y| {
        let x = centre(x, 64);
        let y = -centre(y, 64);
        let head = edge(0.0, 0.1, (0.85 - y - x.abs()).min(y - 0.05));
        let shaft = edge(0.28, 0.18, distance_to_line(x, y, [0.0, 0.2, 0.0, -0.65]));
        let foot = edge(0.22, 0.12, distance_to_line(x, y, [0.0, -0.7, -0.65, -0.7]));
        let right = edge(-0.3, 0.3, x);
        Rgba([(1.0 - right) * (1.0 - foot), 0.2 + 0.8 * foot, right, head.max(shaft).max(foot)].map(byte))
    })
    .into()
}

/// Clouds that tile, and span black to white.
fn noise(x: f32, y: f32) -> f32 {
    let mut sum = 0.0;
    let mut power = 0.0;
    for [across, up] in [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0], [2.0, 2.0]] {
        let weight = edge(2.0, 0.0, (x + 1.0 - across).abs()) * edge(2.0, 0.0, (y + 1.0 - up).abs());
        sum += weight * (clouds((x - across) * 3.0 + 40.0, (y - up) * 3.0 + 17.0) - 0.5);
        power += weight * weight;
    }
    0.5 + 0.5 * (3.8 * sum / f32::sqrt(power)).tanh()
}
