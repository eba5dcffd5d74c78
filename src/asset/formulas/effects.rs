//! Textures for flat quads, ribbons and lit smoke. As in `basic`, each is a function of x and y in −1..1.

use super::basic::{byte, centre, clouds, distance_to_line, edge, mask};
use image::{DynamicImage, Rgba, RgbaImage};
use std::f32::consts::{PI, TAU};

pub const ALL: &[super::Formula] = &[
    ("billow", || colored(192, billow)),
    ("billow-normals", || colored(192, billow_normals)),
    ("flat-normals", || colored(64, |_, _| [0.5, 0.5, 1.0, 1.0])),
    ("streak", || mask(256, streak)),
    ("blade", || mask(256, blade)),
    ("beam", || mask(64, |_, y| beam(y))),
    ("comet", || mask(128, |x, y| beam(y / (0.65 + 0.35 * x)) * edge(-1.0, 0.6, x) * edge(1.0, 0.96, x))),
    ("shard", || colored(64, shard)),
    ("shock", || mask(256, shock)),
    ("sigil", || mask(512, sigil)),
    ("swirl", || mask(256, swirl)),
    ("tiles", || mask(512, tiles)),
    ("square", || mask(32, |x, y| edge(0.98, 0.88, x.abs().max(y.abs())))),
    ("drop", || colored(64, drop)),
];

pub fn colored(side: u32, color: impl Fn(f32, f32) -> [f32; 4]) -> DynamicImage {
    RgbaImage::from_fn(side, side, |x, y| Rgba(color(centre(x, side), -centre(y, side)).map(byte))).into()
}

/// The height of a heap of balls, which is negative beside it.
fn lumps(x: f32, y: f32) -> f32 {
    let [x, y] = [x + 0.1 * (clouds(x * 4.0, y * 4.0 + 9.0) - 0.5), y + 0.1 * (clouds(x * 4.0 + 31.0, y * 4.0) - 0.5)];
    let ball = |number: u8| {
        let number = f32::from(number);
        let out = 0.6 * (number / 15.0).sqrt();
        let (sin, cos) = (number * 2.399_963).sin_cos();
        let radius = 0.3 + 0.06 * (number * 5.3).sin() - 0.06 * out;
        let base = (0.42 - out * out).max(0.0).sqrt() * 0.6;
        let inside = 1.0 - ((x - out * cos).powi(2) + (y - out * sin).powi(2)) / (radius * radius);
        (34.0 * (base + 0.8 * radius * inside)).exp()
    };
    (0..16).map(ball).sum::<f32>().max(1e-30).ln() / 34.0 + 0.03 * (clouds(x * 7.0 + 3.0, y * 7.0) - 0.5)
}

/// A puff whose creases are dark, so it has depth from any side.
fn billow(x: f32, y: f32) -> [f32; 4] {
    let height = lumps(x, y);
    let around = [[0.09, 0.0], [-0.09, 0.0], [0.0, 0.09], [0.0, -0.09]].map(|[dx, dy]| lumps(x + dx, y + dy));
    let grey = 0.7 + 0.3 * edge(-0.04, 0.03, height - around.iter().sum::<f32>() / 4.0);
    [grey, grey, grey, edge(-0.15, 0.5, height) * edge(1.0, 0.85, x.hypot(y))]
}

fn billow_normals(x: f32, y: f32) -> [f32; 4] {
    let slope = |dx: f32, dy: f32| (lumps(x - dx, y - dy) - lumps(x + dx, y + dy)) / 0.04;
    let normal = [0.55 * slope(0.02, 0.0) + 0.5 * x, 0.55 * slope(0.0, 0.02) + 0.5 * y, 1.0];
    let length = normal.iter().map(|part| part * part).sum::<f32>().sqrt();
    let [r, g, b] = normal.map(|part| 0.5 + 0.5 * part / length);
    [r, g, b, 1.0]
}

/// A bright core in a glow.
fn beam(across: f32) -> f32 {
    (0.75 * (-40.0 * across * across).exp() + 0.3 * (-3.5 * across.abs()).exp()) * edge(1.0, 0.6, across.abs())
}

/// Fibres along x, which tile that way.
fn streak(x: f32, y: f32) -> f32 {
    let (sin, cos) = (x * PI).sin_cos();
    let wave = y + 0.22 * (clouds(cos * 0.7 + 5.0, sin * 0.7 + y) - 0.5);
    let fibres = clouds(0.5 * cos + 20.0 + wave * 1.5, 0.5 * sin + wave * 5.5);
    edge(1.0, 0.0, y.abs()) * (0.15 + 0.85 * edge(0.3, 0.72, fibres))
}

/// A crescent for a sweep: sharp along the top, widest at the right, and frayed towards the left and the bottom.
fn blade(x: f32, y: f32) -> f32 {
    let along = 0.5 + 0.5 * x;
    let depth = 0.93 - y;
    let fibres = clouds(x * 0.5 + 7.0, y * 9.0);
    let reach = 1.9 * along.powf(1.2) * (0.35 + 0.95 * fibres) + 0.03;
    let body = edge(reach, 0.0, depth) * (0.3 + 0.4 * fibres) + 0.6 * (-depth * 14.0).exp().min(1.0);
    body * edge(-0.05, 0.0, depth) * edge(0.0, 0.35, along) * edge(1.0, 0.97, along)
}

/// A splinter with three facets, which points up.
fn shard(x: f32, y: f32) -> [f32; 4] {
    let side = |[ax, ay]: [f32; 2], [bx, by]: [f32; 2]| {
        ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / (bx - ax).hypot(by - ay)
    };
    let corners = [[0.08, 0.95], [-0.5, -0.25], [-0.12, -0.92], [0.52, -0.5], [0.08, 0.95]];
    let inside = corners.array_windows().map(|&[from, to]| side(from, to)).fold(1.0, f32::min);
    let ridge = [0.02, -0.35];
    let grey = match (side(ridge, corners[0]) > 0.0, side(corners[1], ridge) > 0.0, side(ridge, corners[3]) > 0.0) {
        (true, true, _) => 1.0,
        (false, _, true) => 0.72,
        _ => 0.48,
    };
    [grey, grey, grey, edge(0.0, 0.05, inside)]
}

/// A sharp front, with a ragged wake inside it.
fn shock(x: f32, y: f32) -> f32 {
    let r = x.hypot(y).max(1e-3);
    let rays = clouds(x / r * 6.0 + 9.0 + r, y / r * 6.0 + r);
    let behind = (0.95 - r).max(0.0);
    edge(0.99, 0.95, r)
        * (0.55 * (-behind * 32.0).exp() + 0.55 * rays * (-behind * (12.0 - 10.0 * rays)).exp())
        * edge(0.3, 0.7, r)
}

/// Circles, a star of seven points, and a band of signs.
fn sigil(x: f32, y: f32) -> f32 {
    let r = x.hypot(y);
    let turns = y.atan2(x) / TAU + 0.5;
    let circles = [0.97, 0.94, 0.76, 0.474, 0.2].map(|radius| (r - radius).abs());
    let star = (0..7_u8).map(|point| {
        let [from, to] = [point, point + 2].map(|point| (f32::from(point) / 7.0 * TAU).sin_cos());
        distance_to_line(x, y, [from.0, from.1, to.0, to.1].map(|part| 0.76 * part))
    });
    let sign = (turns * 30.0) as u32;
    let [across, up] = [((turns * 30.0).fract() - 0.5) * 0.178, r - 0.85];
    let strokes = [
        [0.0, -1.0, 0.0, 1.0],
        [-1.0, 1.0, 1.0, 0.0],
        [-1.0, -1.0, 1.0, 0.0],
        [-1.0, 0.2, 1.0, 1.0],
        [-1.0, -1.0, -1.0, 0.4],
        [1.0, -1.0, 1.0, 1.0],
    ];
    let chosen = (0..).zip(strokes).filter(|(bit, _)| ((sign * 37 + 11) % 63 + 1) >> bit & 1 == 1 || *bit == sign % 3);
    let signs = chosen.map(|(_, line): (u32, [f32; 4])| distance_to_line(across, up, line.map(|part| 0.045 * part)));
    let distance = circles.into_iter().chain(star).chain(signs).fold(1.0, f32::min);
    edge(0.01, 0.003, distance).max(0.16 * (-distance * 30.0).exp()) * edge(1.0, 0.985, r)
}

/// Arms that wind in to a dark middle.
fn swirl(x: f32, y: f32) -> f32 {
    let r = x.hypot(y).max(1e-3);
    let (sin, cos) = (y.atan2(x) + 3.2 * r.ln()).sin_cos();
    let arms = clouds(cos * 2.2 + 13.0 + r, sin * 2.2 + 4.0 + 1.5 * r);
    edge(0.3, 0.78, arms) * edge(0.02, 0.85, r) * edge(1.0, 0.82, r)
}

/// A worn floor, which fades out in a circle.
fn tiles(x: f32, y: f32) -> f32 {
    let joint = |along: f32| edge(0.0, 0.035, 0.5 - ((along * 6.0).rem_euclid(1.0) - 0.5).abs());
    let own = clouds((x * 6.0).floor() * 3.7, (y * 6.0).floor() * 5.1);
    (0.35 + 0.65 * joint(x) * joint(y))
        * (0.35 + 0.35 * own + 0.5 * clouds(x * 9.0, y * 9.0))
        * edge(1.0, 0.1, x.hypot(y))
}

/// A clear bead, with a glint above and gathered light below.
fn drop(x: f32, y: f32) -> [f32; 4] {
    let r = x.hypot(y);
    let glint = edge(0.3, 0.12, (x + 0.3).hypot(y - 0.38));
    let grey = (0.62 + 0.25 * edge(0.2, -0.7, y)) * (1.0 - 0.4 * edge(0.6, 0.95, r));
    [grey.max(glint), grey.max(glint), grey.max(glint), edge(0.97, 0.85, r)]
}
