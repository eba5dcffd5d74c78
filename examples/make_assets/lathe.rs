//! Meshes that are turned about the y axis, and have normals.

use std::f32::consts::{PI, TAU};

type Rgb = [f32; 3];

/// A point of an outline, with the colour from there on.
#[derive(Clone, Copy)]
struct Station {
    height: f32,
    radius: f32,
    color: Rgb,
}

const fn at(height: f32, radius: f32, color: Rgb) -> Station {
    Station { height, radius, color }
}

pub fn all() -> Vec<(&'static str, String)> {
    [("barrel", barrel()), ("pawn", pawn()), ("sword", sword()), ("missile", missile())]
        .map(|(name, lathe)| (name, format!("# Made by examples/make_assets.\n{}{}", lathe.vertices, lathe.faces)))
        .into()
}

#[derive(Default)]
struct Lathe {
    vertices: String,
    faces: String,
    count: usize,
}

impl Lathe {
    /// The `outline` goes from the bottom up. The part is `depth` times as deep as it is wide, and has edges if it has
    /// only a few `sides`.
    fn turn(mut self, sides: usize, depth: f32, outline: &[Station]) -> Self {
        let slope = |index: usize| {
            (outline[index + 1].radius - outline[index].radius).atan2(outline[index + 1].height - outline[index].height)
        };
        for (index, [lower, upper]) in outline.array_windows().enumerate() {
            let own = slope(index);
            let shared = |other: usize| {
                Some(slope(other)).filter(|other| (other - own).abs() < 0.6).map_or(own, |other| own.midpoint(other))
            };
            let ends = [(lower, shared(index.saturating_sub(1))), (upper, shared((index + 1).min(outline.len() - 2)))];
            for side in 0..sides {
                for (end, step) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                    let (station, slope) = ends[end];
                    let around = |sides_on: f32| (sides_on / sides as f32 * TAU).sin_cos();
                    let (sin, cos) = around(((side + step) % sides) as f32);
                    let [x, y, z] = [station.radius * cos, station.height, station.radius * sin * depth];
                    let (sin, cos) = if sides < 8 { around(side as f32 + 0.5) } else { (sin, cos) };
                    let [nx, ny, nz] = [cos * slope.cos(), -slope.sin(), sin * slope.cos() / depth];
                    let [r, g, b] = lower.color;
                    self.vertices += &format!("v {x:.3} {y:.3} {z:.3} {r} {g} {b}\nvn {nx:.2} {ny:.2} {nz:.2}\n");
                }
                self.count += 4;
                self.faces +=
                    &format!("f {}\n", [3, 2, 1, 0].map(|back| format!("{0}//{0}", self.count - back)).join(" "));
            }
        }
        self
    }
}

fn barrel() -> Lathe {
    let red = [0.8, 0.17, 0.12];
    let band = [0.92, 0.88, 0.78];
    let steel = [0.5, 0.5, 0.53];
    let outline = [
        at(-0.8, 0.0, steel),
        at(-0.8, 0.56, steel),
        at(-0.76, 0.56, red),
        at(-0.76, 0.54, red),
        at(-0.3, 0.54, red),
        at(-0.27, 0.565, red),
        at(-0.24, 0.54, band),
        at(0.24, 0.54, red),
        at(0.27, 0.565, red),
        at(0.3, 0.54, red),
        at(0.76, 0.54, steel),
        at(0.76, 0.56, steel),
        at(0.8, 0.56, steel),
        at(0.8, 0.53, steel),
        at(0.75, 0.53, red),
        at(0.75, 0.0, red),
    ];
    Lathe::default().turn(32, 1.0, &outline)
}

/// A figure that stands on the origin.
fn pawn() -> Lathe {
    let white = [1.0; 3];
    let body = [
        [0.0, 0.0],
        [0.0, 0.27],
        [0.06, 0.27],
        [0.12, 0.2],
        [0.25, 0.14],
        [0.45, 0.095],
        [0.62, 0.08],
        [0.64, 0.17],
        [0.68, 0.17],
        [0.7, 0.06],
    ];
    let head = (1..=9_u8)
        .map(|step| (f32::from(step) / 9.0 * PI).sin_cos())
        .map(|(sin, cos)| [0.845 - 0.155 * cos, 0.155 * sin.max(0.0)]);
    let outline: Vec<Station> =
        body.into_iter().chain(head).map(|[height, radius]| at(height, radius, white)).collect();
    Lathe::default().turn(20, 1.0, &outline)
}

/// Its pommel is at the origin, and its edges lie along x.
fn sword() -> Lathe {
    let steel = [0.85, 0.9, 0.97];
    let brass = [0.9, 0.68, 0.25];
    let grip = [0.3, 0.16, 0.1];
    let handle = [
        at(0.0, 0.0, brass),
        at(0.01, 0.024, brass),
        at(0.035, 0.024, brass),
        at(0.045, 0.014, grip),
        at(0.19, 0.016, grip),
        at(0.19, 0.0, grip),
    ];
    Lathe::default()
        .turn(8, 1.0, &handle)
        .turn(4, 0.25, &[at(0.185, 0.0, brass), at(0.2, 0.11, brass), at(0.225, 0.11, brass), at(0.215, 0.0, brass)])
        .turn(4, 0.25, &[at(0.21, 0.0, steel), at(0.21, 0.04, steel), at(0.9, 0.032, steel), at(1.0, 0.0, steel)])
}

/// Its nose points along +y.
fn missile() -> Lathe {
    let white = [0.92, 0.93, 0.95];
    let red = [0.85, 0.16, 0.12];
    let dark = [0.22, 0.23, 0.26];
    let hull = [
        at(-0.9, 0.0, dark),
        at(-0.9, 0.11, dark),
        at(-0.8, 0.13, white),
        at(0.55, 0.13, red),
        at(0.8, 0.09, red),
        at(1.0, 0.0, red),
    ];
    let fins = |width: f32| [at(-0.8, 0.0, red), at(-0.92, width, red), at(-0.72, width, red), at(-0.35, 0.0, red)];
    Lathe::default().turn(10, 1.0, &hull).turn(4, 0.05, &fins(0.36)).turn(4, 20.0, &fins(0.018))
}
