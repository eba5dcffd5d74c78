//! Each mesh is a few turned and flat parts with vertex colours. Noses point along +x, and y is up.

use std::f32::consts::{PI, TAU};

type Point = [f32; 3];
type Rgb = [f32; 3];

pub fn all() -> Vec<(&'static str, String)> {
    [
        ("ball", ball()),
        ("bee", bee()),
        ("craft", craft()),
        ("cigar", cigar()),
        ("hive", hive()),
        ("floor", floor()),
        ("stairs", stairs()),
    ]
    .map(|(name, obj)| (name, format!("# Made by examples/make_assets.\n{}{}", obj.vertices, obj.faces)))
    .into()
}

#[derive(Default)]
struct Obj {
    vertices: String,
    faces: String,
    count: usize,
}

impl Obj {
    fn vertex(&mut self, [x, y, z]: Point, [r, g, b]: Rgb) -> usize {
        self.vertices += &format!("v {x:.3} {y:.3} {z:.3} {r} {g} {b}\n");
        self.count += 1;
        self.count
    }

    fn flat(&mut self, points: &[Point], color: Rgb) {
        let indices: Vec<String> = points.iter().map(|&point| self.vertex(point, color).to_string()).collect();
        self.faces += &format!("f {}\n", indices.join(" "));
    }

    /// A flat part and its mirror image on the other side.
    fn pair(&mut self, points: &[Point], color: Rgb) {
        self.flat(points, color);
        self.flat(&points.iter().map(|&[x, y, z]| [x, y, -z]).collect::<Vec<Point>>(), color);
    }

    /// Turns a profile of (x, radius, colour from here on) about the x axis, and moves each point by `place`.
    fn turned(&mut self, sides: usize, profile: &[(f32, f32, Rgb)], place: impl Fn(Point) -> Point) {
        for &[(x0, r0, color), (x1, r1, _)] in profile.array_windows() {
            let first = self.count + 1;
            for side in 0..sides {
                let (sin, cos) = (side as f32 / sides as f32 * TAU).sin_cos();
                self.vertex(place([x0, r0 * cos, r0 * sin]), color);
                self.vertex(place([x1, r1 * cos, r1 * sin]), color);
                let here = first + 2 * side;
                let next = first + 2 * ((side + 1) % sides);
                self.faces += &format!("f {here} {next} {} {}\n", next + 1, here + 1);
            }
        }
    }

    /// An egg along x, in bands of the given colours.
    fn egg(&mut self, sides: usize, centre: Point, [length, radius]: [f32; 2], bands: &[Rgb]) {
        let band = |index: usize| {
            let (sin, cos) = (index as f32 / bands.len() as f32 * PI).sin_cos();
            (-length * cos, radius * sin, bands[index.min(bands.len() - 1)])
        };
        let profile: Vec<(f32, f32, Rgb)> = (0..=bands.len()).map(band).collect();
        self.turned(sides, &profile, |[x, y, z]| [x + centre[0], y + centre[1], z + centre[2]]);
    }
}

/// It has normals, so that it is shaded smoothly, and texture coordinates that wrap a map of the world around it.
fn ball() -> Obj {
    const SIDES: usize = 32;
    const BANDS: usize = 16;
    let mut obj = Obj::default();
    for band in 0..=BANDS {
        for side in 0..=SIDES {
            let (radius, down) = (band as f32 / BANDS as f32 * PI).sin_cos();
            let (sin, cos) = ((side % SIDES) as f32 / SIDES as f32 * TAU).sin_cos();
            let place = format!("{:.3} {:.3} {:.3}", -radius * sin, -down, -radius * cos);
            let [u, v] = [side as f32 / SIDES as f32, band as f32 / BANDS as f32];
            obj.vertices += &format!("v {place}\nvn {place}\nvt {u} {v}\n");
            obj.count += 1;
            if band > 0 && side > 0 {
                let corners = [SIDES + 2, SIDES + 1, 0, 1].map(|back| obj.count - back);
                obj.faces += &format!("f {}\n", corners.map(|index| format!("{index}/{index}/{index}")).join(" "));
            }
        }
    }
    obj
}

fn bee() -> Obj {
    let gold = [1.0, 0.76, 0.08];
    let dark = [0.12, 0.09, 0.06];
    let mut obj = Obj::default();
    obj.egg(8, [-0.25, 0.0, 0.0], [0.7, 0.42], &[dark, gold, dark, gold, dark, gold, gold]);
    obj.egg(8, [0.62, 0.04, 0.0], [0.28, 0.3], &[dark; 4]);
    let wing = [
        [0.2, 0.3, 0.1],
        [0.2, 0.62, 0.45],
        [-0.02, 0.78, 0.6],
        [-0.32, 0.72, 0.55],
        [-0.3, 0.5, 0.3],
        [0.0, 0.3, 0.1],
    ];
    obj.pair(&wing, [0.95, 0.98, 1.0]);
    obj
}

fn craft() -> Obj {
    let white = [0.9, 0.92, 0.95];
    let red = [0.85, 0.16, 0.12];
    let steel = [0.3, 0.32, 0.36];
    let mut obj = Obj::default();
    let hull = [
        (-0.7, 0.0, steel),
        (-0.85, 0.13, steel),
        (-0.7, 0.09, white),
        (-0.6, 0.15, white),
        (0.2, 0.17, white),
        (0.6, 0.12, red),
        (0.85, 0.06, red),
        (1.0, 0.0, red),
    ];
    obj.turned(12, &hull, |point| point);
    obj.egg(8, [0.3, 0.13, 0.0], [0.26, 0.1], &[[0.2, 0.55, 0.85]; 5]);
    obj.pair(&[[0.25, 0.0, 0.12], [-0.3, 0.0, 0.65], [-0.55, 0.0, 0.65], [-0.5, 0.0, 0.12]], white);
    obj.pair(&[[-0.3, 0.0, 0.65], [-0.45, 0.0, 0.8], [-0.57, 0.0, 0.8], [-0.55, 0.0, 0.65]], red);
    obj.flat(&[[-0.25, 0.12, 0.0], [-0.62, 0.52, 0.0], [-0.78, 0.52, 0.0], [-0.62, 0.12, 0.0]], red);
    obj
}

fn cigar() -> Obj {
    let leaf = [0.42, 0.24, 0.12];
    let gold = [0.9, 0.7, 0.2];
    let red = [0.7, 0.1, 0.08];
    let ash = [0.5, 0.48, 0.46];
    let profile = [
        (-1.0, 0.0, leaf),
        (-0.97, 0.06, leaf),
        (-0.88, 0.095, leaf),
        (-0.6, 0.105, gold),
        (-0.56, 0.108, red),
        (-0.42, 0.108, gold),
        (-0.38, 0.105, leaf),
        (0.8, 0.1, [0.1, 0.07, 0.05]),
        (0.83, 0.098, [1.0, 0.35, 0.05]),
        (0.87, 0.096, ash),
        (0.97, 0.085, ash),
        (1.0, 0.0, ash),
    ];
    let mut obj = Obj::default();
    obj.turned(16, &profile, |point| point);
    obj
}

/// A straw skep, standing on the y axis, with its door towards +z.
fn hive() -> Obj {
    let coil = |step: usize| {
        let height = step as f32 / 21.0;
        let bulge = if step.is_multiple_of(3) { 0.93 } else { 1.0 };
        let straw = if step % 3 == 1 { [0.85, 0.66, 0.3] } else { [0.74, 0.54, 0.22] };
        (height * 1.5 - 0.6, 0.8 * (1.0 - height.powf(2.6)).sqrt() * bulge, straw)
    };
    let mut obj = Obj::default();
    obj.turned(18, &(0..=21).map(coil).collect::<Vec<(f32, f32, Rgb)>>(), |[x, y, z]| [z, x, y]);
    obj.egg(8, [0.0, -0.42, 0.68], [0.2, 0.15], &[[0.1, 0.06, 0.03]; 5]);
    obj
}

/// A level chessboard. It is dark, so that added light shows on it.
fn floor() -> Obj {
    const SQUARES: u8 = 10;
    let mut obj = Obj::default();
    for row in 0..SQUARES {
        for column in 0..SQUARES {
            let place = |index: u8| f32::from(index) - f32::from(SQUARES) / 2.0;
            let corners = [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[x, z]| [place(column + x), 0.0, place(row + z)]);
            obj.flat(&corners, if (row + column) % 2 == 0 { [0.14, 0.15, 0.19] } else { [0.24, 0.26, 0.32] });
        }
    }
    obj
}

/// Six steps that stand on y = 0 and go down towards +z, with a landing at the top.
fn stairs() -> Obj {
    const STEPS: u8 = 6;
    let mut obj = Obj::default();
    let [half_width, back] = [2.0, -2.7];
    for step in 0..STEPS {
        let [low, high] = [step, step + 1].map(|steps| f32::from(steps) / 3.0);
        let front = 2.1 - 0.6 * f32::from(step);
        let rear = if step + 1 == STEPS { back } else { front - 0.6 };
        let across = |[y0, z0]: [f32; 2], [y1, z1]: [f32; 2]| {
            [[-half_width, y0, z0], [half_width, y0, z0], [half_width, y1, z1], [-half_width, y1, z1]]
        };
        let stone = [if step % 2 == 0 { 0.62 } else { 0.57 }; 3];
        obj.flat(&across([low, front], [high, front]), stone);
        obj.flat(&across([high, front], [high, rear]), stone);
        obj.flat(&across([high, back], [low, back]), stone);
        let side = |x: f32, [from, to]: [f32; 2]| [[x, low, from], [x, low, to], [x, high, to], [x, high, from]];
        obj.flat(&side(half_width, [front, back]), stone);
        obj.flat(&side(-half_width, [back, front]), stone);
    }
    obj
}
