//! Textures to wrap round a mesh or to scroll. Each tiles across, and all but `fade` and `crown` tile up too.

use super::basic::{clouds, edge, mask};
use super::effects::colored;
use std::f32::consts::PI;

pub const ALL: &[super::Formula] = &[
    ("fade", || mask(64, |_, y| edge(1.0, -1.3, y).powf(1.6) * edge(-1.0, -0.93, y))),
    ("rays", || mask(256, rays)),
    ("veins", || mask(256, veins)),
    ("hexagons", || mask(256, hexagons)),
    ("crown", || mask(256, crown)),
    ("waves-normals", || colored(128, waves_normals)),
];

/// Noise around 0.5 that tiles, with about so many bumps `across` and `up`. It is the mean of four shifted copies, with
/// the contrast that a mean loses given back.
fn tiling_clouds(x: f32, y: f32, [across, up]: [f32; 2]) -> f32 {
    let [right, top] = [x, y].map(|place| edge(-1.0, 1.0, place));
    let copies = [(0.0, 1.0 - right), (-2.0, right)].map(|(dx, weight)| {
        [(0.0, 1.0 - top), (-2.0, top)]
            .map(|(dy, share)| (clouds((x + dx) * across / 2.0 + 40.0, (y + dy) * up / 2.0 + 17.0), weight * share))
    });
    let copies = copies.as_flattened();
    let sum: f32 = copies.iter().map(|(value, weight)| (value - 0.5) * weight).sum();
    0.5 + sum / copies.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt()
}

/// Upright streaks.
fn rays(x: f32, y: f32) -> f32 {
    0.04 + 0.96 * edge(0.38, 0.85, tiling_clouds(x, y, [16.0, 1.3]))
}

/// Bright threads that branch, like lightning or the light under water.
fn veins(x: f32, y: f32) -> f32 {
    let ridge = (tiling_clouds(x, y, [4.0, 4.0]) - 0.5).abs();
    0.75 * (-ridge * 45.0).exp() + 0.25 * (-ridge * 9.0).exp()
}

/// Two columns of cells, with bright walls.
fn hexagons(x: f32, y: f32) -> f32 {
    let height = 3_f32.sqrt();
    let [x, y] = [x + 1.0, (y + 1.0) / 2.0 * height];
    let wall = |shift: f32| {
        let across = ((x + shift).rem_euclid(1.0) - 0.5).abs();
        let up = ((y + shift * height).rem_euclid(height) - height / 2.0).abs();
        0.5 - across.max(0.5 * across + height / 2.0 * up)
    };
    let inside = wall(0.0).max(wall(0.5));
    0.7 * edge(0.035, 0.01, inside) + 0.3 * (-inside * 9.0).exp()
}

/// A sheet of water that rises into fingers, with a thick rim.
fn crown(x: f32, y: f32) -> f32 {
    let finger = (0.5 + 0.5 * (x * 5.0 * PI + 3.0 * tiling_clouds(x, 0.0, [3.0, 0.0])).cos()).powi(3);
    let top = -0.1 + finger * (0.25 + 1.1 * tiling_clouds(x, 0.0, [5.0, 0.0])).min(1.0);
    let below = top - y;
    let sheet = 0.12 + 0.5 * edge(0.35, 0.8, tiling_clouds(x, y, [18.0, 1.5]));
    edge(0.0, 0.05, below) * (sheet + 0.7 * (-below.max(0.0) * 5.0).exp()) * edge(-1.0, -0.8, y)
}

/// Smooth swells, for heat haze and water.
fn waves_normals(x: f32, y: f32) -> [f32; 4] {
    const WAVES: [[f32; 3]; 6] =
        [[1.0, 2.0, 0.3], [-2.0, 1.0, 2.1], [3.0, -1.0, 4.0], [1.0, -3.0, 1.2], [2.0, 4.0, 5.1], [-3.0, 4.0, 3.3]];
    let slope = |axis: usize| {
        let of_wave = |wave: &[f32; 3]| {
            let [across, up, phase] = *wave;
            wave[axis] / across.hypot(up) * ((across * x + up * y) * PI + phase).cos()
        };
        0.5 * WAVES.iter().map(of_wave).sum::<f32>()
    };
    let length = slope(0).hypot(slope(1)).hypot(1.0);
    let [red, green, blue] = [slope(0), slope(1), 1.0].map(|part| 0.5 + 0.5 * part / length);
    [red, green, blue, 1.0]
}
