//! Meshes that are worked out, and not read from a file: a profile that is spun about y, and a box.

use super::{MeshData, MeshVertex};
use crate::limits;
use nalgebra::{Vector2, Vector3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The pieces of a whole turn.
const SEGMENTS: f32 = 64.0;
/// The two triangles of a piece that tapers would bend a texture, so the widest change of radius is cut into so many rows.
const ROWS: f32 = 6.0;
/// The cosine of 35°. A sharper corner of a profile is lit as an edge.
const SMOOTH: f32 = 0.82;

/// A line that is spun about the y axis.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    /// Each is a radius and a y. The texture's bottom lies at the first.
    pub points: Vec<[f32; 2]>,
    /// In degrees, about +z.
    pub arc: f32,
}

/// One circle of a spun mesh.
#[derive(Clone, Copy)]
struct Row {
    point: Vector2<f32>,
    normal: Vector2<f32>,
    v: f32,
}

impl Profile {
    pub fn whole(points: impl Into<Vec<[f32; 2]>>) -> Self {
        Self { points: points.into(), arc: 360.0 }
    }

    pub fn dome() -> Self {
        let point = |step: u8| {
            let (sin, cos) = (f32::from(step) / 16.0 * FRAC_PI_2).sin_cos();
            [cos.max(0.0), sin]
        };
        Self::whole((0..=16).map(point).collect::<Vec<_>>())
    }

    /// The key that is wrong, and the rest of a sentence about it.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        let count = self.points.len();
        let is_sound = |&[radius, y]: &[f32; 2]| (0.0..=1e3).contains(&radius) && y.abs() <= 1e3;
        let has_area = self.points.array_windows().any(|[from, to]| from != to && from[0].max(to[0]) > 0.0);
        if count > limits::PROFILE {
            Some(("profile", format!("has {count} points; the limit is {}", limits::PROFILE)))
        } else if !self.points.iter().all(is_sound) {
            Some(("profile", "needs each radius within 0..1000, and each y within -1000..1000".into()))
        } else if !has_area {
            Some(("profile", "needs two different points, with a radius above 0".into()))
        } else {
            let is_turn = self.arc > 0.0 && self.arc <= 360.0;
            (!is_turn).then(|| ("arc", format!("must be more than 0 and at most 360, but is {}", self.arc)))
        }
    }

    /// It must have no [fault](Self::fault).
    pub fn spin(&self) -> MeshData {
        let turns = self.arc / 360.0;
        let segments = (turns * SEGMENTS).ceil() as usize;
        let corner = |row: Row, segment: usize| {
            // Both sides of a whole turn's seam get the same bits, so that a closed profile gives a closed surface.
            let step = if turns == 1.0 { segment % segments } else { segment };
            let (sin, cos) = ((step as f32 / segments as f32 - 0.5) * turns * TAU).sin_cos();
            let spun = |flat: Vector2<f32>| [flat.x * sin, flat.y, flat.x * cos];
            (white(spun(row.point), spun(row.normal)), [segment as f32 / segments as f32, row.v])
        };
        let mut corners = Vec::new();
        for [lower, upper] in self.bands() {
            for left in 0..segments {
                if lower.point.x > 0.0 {
                    corners.extend([corner(lower, left), corner(lower, left + 1), corner(upper, left)]);
                }
                if upper.point.x > 0.0 {
                    corners.extend([corner(upper, left), corner(lower, left + 1), corner(upper, left + 1)]);
                }
            }
        }
        standing(corners)
    }

    /// The two rows of each band of triangles.
    fn bands(&self) -> Vec<[Row; 2]> {
        let mut points: Vec<Vector2<f32>> = self.points.iter().map(|&point| point.into()).collect();
        points.dedup();
        let steps: Vec<Vector2<f32>> = points.array_windows().map(|[from, to]| to - from).collect();
        let normal_of = |step: &Vector2<f32>| Vector2::new(step.y, -step.x).try_normalize(0.0).unwrap_or(Vector2::x());
        let length: f32 = steps.iter().map(Vector2::norm).sum();
        let widest = points.iter().map(|point| point.x).fold(0.0, f32::max);
        let mut bands = Vec::new();
        let mut v = 1.0;
        for (index, step) in steps.iter().enumerate() {
            let own = normal_of(step);
            let [first_normal, last_normal] = [index.wrapping_sub(1), index + 1].map(|neighbour| {
                own + steps.get(neighbour).map(normal_of).filter(|other| other.dot(&own) > SMOOTH).unwrap_or(own)
            });
            let height = step.norm() / length.max(f32::MIN_POSITIVE);
            let rows = (step.x.abs() / widest * ROWS).ceil().max(1.0) as usize;
            let row = |row: usize| {
                let share = row as f32 / rows as f32;
                Row {
                    point: if row == rows { points[index + 1] } else { points[index] + step * share },
                    normal: first_normal.lerp(&last_normal, share).normalize(),
                    v: (v - height * share).max(0.0),
                }
            };
            bands.extend((0..rows).map(|lower| [row(lower), row(lower + 1)]));
            v -= height;
        }
        bands
    }
}

/// From −1 to 1 along each axis. Each face has the whole texture, which is upright on the four sides.
pub(super) fn cube() -> MeshData {
    let [x, y, z] = [Vector3::x(), Vector3::y(), Vector3::z()];
    let face = |(normal, up): (Vector3<f32>, Vector3<f32>)| {
        [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]].map(|[u, v]: [f32; 2]| {
            let position = normal + up.cross(&normal) * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v);
            (white(position.into(), normal.into()), [u, v])
        })
    };
    standing([(z, y), (x, y), (-z, y), (-x, y), (y, -z), (-y, z)].into_iter().flat_map(face).collect())
}

fn white(position: [f32; 3], normal: [f32; 3]) -> MeshVertex {
    MeshVertex { position, normal, color: [1.0; 3] }
}

fn standing(corners: Vec<(MeshVertex, [f32; 2])>) -> MeshData {
    let (corners, uvs): (Vec<MeshVertex>, _) = corners.into_iter().unzip();
    let reach = corners.iter().map(|corner| Vector3::from(corner.position).norm()).fold(0.0, f32::max);
    let mut data = MeshData::new(corners, uvs);
    data.reach = reach;
    data.stands = true;
    data
}
