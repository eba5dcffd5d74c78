//! The camera's matrices, and how wide they make a particle. `shaders/view.glsl` is the twin.

use super::evaluate::ParticleFilter;
use super::material::PointSize;
use crate::settings::{check, units};
use crate::sim::Vec3;
use crate::sim::simd::{self, Column, Columns, add_scaled, larger, scale, smaller};
use crate::{Camera, Color, Error, Projection, Result};
use nalgebra::{Matrix3, Matrix4, Vector4};
use std::ops::RangeInclusive;

/// How particles are tested against the depth buffer. They never write to it; meshes do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// A smaller depth is nearer, as is usual.
    #[default]
    Less,
    /// A larger depth is nearer, as with a reversed depth buffer.
    Greater,
    /// Nothing hides particles.
    Off,
}

impl Depth {
    /// Times this, a smaller depth is nearer.
    pub(crate) fn nearer(self) -> f32 {
        if self == Self::Greater { -1.0 } else { 1.0 }
    }
}

/// Where particles are seen from. Matrices are arrays of columns, as OpenGL takes them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// From the world to the camera, which looks along −z.
    pub view: [[f32; 4]; 4],
    /// From the camera to clip space: a perspective or an orthographic projection.
    pub projection: [[f32; 4]; 4],
    /// How the depth buffer hides particles.
    pub depth: Depth,
    /// What hides particles that are far away.
    pub fog: Option<Fog>,
    /// The first and the last that are drawn.
    pub(crate) layers: [i32; 2],
    /// Whether it is a 2D game's, in which depth does not order instances.
    pub(crate) is_flat: bool,
}

/// A game's fog. At the distance d from the eye, a particle shows by the product of two factors: one that falls evenly from
/// 1 at `start` to 0 at `end`, and exp(−`density` × d). What covers takes on the fog's colour, and all else fades.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// As it is displayed.
    pub color: Color,
    /// The distance at which the even fall begins.
    pub start: f32,
    /// The distance past which nothing shows.
    pub end: f32,
    /// For each unit of distance.
    pub density: f32,
}

impl Fog {
    /// As OpenGL's `GL_LINEAR`.
    pub fn linear(color: Color, start: f32, end: f32) -> Self {
        Self { color, start, end, density: 0.0 }
    }

    /// As OpenGL's `GL_EXP`.
    pub fn exponential(color: Color, density: f32) -> Self {
        Self { color, start: 0.0, end: f32::MAX, density }
    }
}

/// Which way y grows in a 2D game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YAxis {
    /// From the bottom of the picture, as in libGDX and Cocos.
    Up,
    /// From the top, as in SDL, LÖVE and macroquad.
    Down,
}

impl View {
    /// A view with the caller's own matrices.
    pub fn new(view: [[f32; 4]; 4], projection: [[f32; 4]; 4]) -> Self {
        Self { view, projection, depth: Depth::Less, fog: None, layers: [i32::MIN, i32::MAX], is_flat: false }
    }

    /// Shows only the instances in these [layers](crate::Spawn::layer), so that a game can draw its own sprites between.
    #[must_use]
    pub fn with_layers(self, layers: RangeInclusive<i32>) -> Self {
        Self { layers: layers.into_inner().into(), ..self }
    }

    /// See [`World::view_2d`](crate::World::view_2d). With y down, z points into the picture, so nothing is mirrored.
    pub(crate) fn flat([x, y]: [f32; 2], [width, height]: [f32; 2], y_axis: YAxis) -> Self {
        let up = if y_axis == YAxis::Up { 1.0 } else { -1.0 };
        let centre = Vec3::new(x + width / 2.0, y + height / 2.0, 0.0);
        let view = Matrix4::new_nonuniform_scaling(&Vec3::new(1.0, up, up)).prepend_translation(&-centre);
        // All that there can be lies between clip z = 0 and 1, which both conventions for that keep.
        let scale = Vec3::new(2.0 / width, 2.0 / height, -0.5 / *units::PLACE.allowed.end() as f32);
        let projection = Matrix4::new_nonuniform_scaling(&scale).append_translation(&Vec3::new(0.0, 0.0, 0.5));
        Self { depth: Depth::Off, is_flat: true, ..Self::new(view.into(), projection.into()) }
    }

    /// A scene's camera, for a picture whose width divided by its height is `aspect`. The near plane is at a hundredth
    /// of the distance to the target, and the far one at ten thousand times that distance. An orthographic camera sees
    /// a hundred times that distance or its height, whichever is more, both before and behind its eye.
    pub fn from_camera(camera: &Camera, aspect: f32) -> Self {
        let rotation = Matrix3::from_columns(&camera.axes()).transpose();
        let view = rotation.to_homogeneous().prepend_translation(&-Vec3::from(camera.eye));
        if camera.projection == Projection::Orthographic {
            let [right, top] = [aspect, 1.0].map(|side| side * camera.height / 2.0);
            let far = 100.0 * camera.distance().max(camera.height);
            let projection = Matrix4::new_nonuniform_scaling(&Vec3::new(1.0 / right, 1.0 / top, -1.0 / far));
            return Self::new(view.into(), projection.into());
        }
        let near = camera.distance() * 0.01;
        let far = camera.distance() * 1e4;
        let zoom = 1.0 / (camera.fov.to_radians() / 2.0).tan();
        let scale = (far + near) / (near - far);
        let offset = 2.0 * far * near / (near - far);
        Self::new(
            view.into(),
            [[zoom / aspect, 0.0, 0.0, 0.0], [0.0, zoom, 0.0, 0.0], [0.0, 0.0, scale, -1.0], [0.0, 0.0, offset, 0.0]],
        )
    }
}

/// Tutorial A's billboard: the modelview matrix without its translation, transposed, which undoes its rotation.
/// It is divided by the matrix's scale, if that has one, so that it only turns.
pub(crate) fn billboard(modelview: &Matrix4<f32>) -> Matrix3<f32> {
    let rotation = modelview.fixed_view::<3, 3>(0, 0);
    rotation.transpose() / rotation.row(1).norm()
}

/// A view, on a picture of a known height.
#[derive(Clone, Debug)]
pub(crate) struct ViewConstants {
    pub view: Matrix4<f32>,
    pub projection: Matrix4<f32>,
    pub view_projection: Matrix4<f32>,
    pub billboard: Matrix3<f32>,
    pub eye: Vec3,
    /// Clip units that one world unit covers, across and up.
    pub clip_per_unit: [f32; 2],
    /// Pixels that one world unit covers where clip w is 1.
    pub focal: f32,
    pub point_scale: f32,
    pub filter: ParticleFilter,
    /// These three are the view's.
    pub fog: Option<Fog>,
    pub layers: [i32; 2],
    pub is_flat: bool,
}

impl ViewConstants {
    pub fn new(of: &View, height: i32) -> Result<Self> {
        let view = Matrix4::from(of.view);
        let projection = Matrix4::from(of.projection);
        if let Some(Fog { color, start, end, density }) = of.fog {
            let numbers = [color.r, color.g, color.b, start, end.min(f32::MAX), density];
            if end.is_nan() || !numbers.into_iter().all(f32::is_finite) {
                return Err(Error::setting("fog", "must have finite numbers"));
            }
        }
        let is_finite = |matrix: &Matrix4<f32>| matrix.iter().all(|number| number.is_finite());
        let invert = |name: &str, matrix: Matrix4<f32>| {
            let inverse = matrix.try_inverse().filter(|inverse| is_finite(&matrix) && is_finite(inverse));
            inverse.ok_or_else(|| Error::setting(name, "must be a finite matrix that can be inverted"))
        };
        let eye = invert("view", view)?.column(3).xyz();
        invert("projection", projection)?;
        for Fog { color: Color { r, g, b, .. }, start, end, density } in of.fog.iter().copied() {
            [r, g, b, start, end, density].into_iter().try_for_each(|it| check::argument("fog", it, &units::FINITE))?;
        }
        let scale = view.fixed_view::<1, 3>(1, 0).norm();
        let clip_per_unit = [projection.m11 * scale, projection.m22 * scale];
        Ok(Self {
            view,
            projection,
            view_projection: projection * view,
            billboard: billboard(&view),
            eye,
            clip_per_unit,
            focal: clip_per_unit[1].abs() * height as f32 / 2.0,
            point_scale: height as f32 / PointSize::PICTURE_HEIGHT,
            filter: ParticleFilter::default(),
            fog: of.fog,
            layers: of.layers,
            is_flat: of.is_flat,
        })
    }

    /// Whether the projection turns the picture upside down.
    pub fn is_flipped(&self) -> bool {
        self.clip_per_unit[1] < 0.0
    }

    /// The x, y, z or w of a place in clip space, for the `row` 0 to 3.
    #[inline(always)]
    pub fn clip(&self, row: usize, place: Vec3) -> f32 {
        self.clip_step(row, place) + self.view_projection[(row, 3)]
    }

    /// The same for a step from one place to another.
    #[inline(always)]
    fn clip_step(&self, row: usize, step: Vec3) -> f32 {
        let matrix = &self.view_projection;
        matrix[(row, 0)] * step.x + matrix[(row, 1)] * step.y + matrix[(row, 2)] * step.z
    }

    #[inline(always)]
    pub fn clip_w(&self, place: Vec3) -> f32 {
        self.clip(3, place)
    }

    /// A particle's width in pixels.
    #[inline(always)]
    pub fn width(&self, point_size: Option<PointSize>, place: Vec3, size: f32) -> f32 {
        let Some(point_size) = point_size else { return 2.0 * size * self.focal / self.clip_w(place) };
        let [x, y, z] = [place.x - self.eye.x, place.y - self.eye.y, place.z - self.eye.z];
        point_size.attenuate(size, x * x + y * y + z * z) * self.point_scale
    }

    /// The same for the first `count` of a block.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    pub fn widths(
        &self,
        point_size: Option<PointSize>,
        places: &Columns,
        sizes: &Column,
        count: usize,
        widths: &mut Column,
    ) {
        // The loops vectorise only if the choice is made outside them, and if they cannot be writing to the camera.
        let camera = self.clone();
        if let Some(point_size) = point_size {
            for lane in 0..count {
                widths[lane] = camera.width(Some(point_size), simd::get(places, lane), sizes[lane]);
            }
        } else {
            for lane in 0..count {
                widths[lane] = camera.width(None, simd::get(places, lane), sizes[lane]);
            }
        }
    }

    /// Half a particle's width, in world units.
    #[inline(always)]
    pub fn half_width(&self, point_size: Option<PointSize>, place: Vec3, size: f32) -> f32 {
        if point_size.is_some() {
            self.width(point_size, place, size) * 0.5 * self.clip_w(place) / self.focal
        } else {
            size
        }
    }

    /// The eye as a homogeneous point. That of an orthographic view is infinitely far back.
    pub fn homogeneous_eye(&self) -> Vector4<f32> {
        if self.projection.m43 == 0.0 { self.billboard.column(2).push(0.0) } else { self.eye.push(1.0) }
    }

    /// The direction from `place` to the eye, of any length.
    pub fn to_eye(&self, place: Vec3) -> Vec3 {
        let eye = self.homogeneous_eye();
        eye.xyz() - place * eye.w
    }

    /// The z of a place as the camera sees it, which is less the farther that is.
    #[inline(always)]
    pub fn view_z(&self, [x, y, z]: [f32; 3]) -> f32 {
        self.view.m31 * x + self.view.m32 * y + self.view.m33 * z + self.view.m34
    }

    /// The same for each lane of a block.
    pub fn view_zs(&self, places: &Columns, out: &mut [f32]) {
        let camera = self.clone();
        simd::vectorised(
            #[inline(always)]
            || {
                for (out, lane) in out.iter_mut().zip(0..simd::BLOCK) {
                    *out = camera.view_z([places[0][lane], places[1][lane], places[2][lane]]);
                }
            },
        );
    }

    /// The streak that a particle at `place` draws, if it moves by `motion` with that as its middle.
    #[inline(always)]
    pub fn streak(&self, place: Vec3, half_width: f32, motion: Vec3) -> Streak {
        let approach = self.clip_step(3, motion) / self.clip_w(place);
        let across = |axis: usize| {
            (self.clip_step(axis, motion) - self.clip(axis, place) * approach) * (1.0 / self.clip_per_unit[axis])
        };
        let [x, y] = [across(0), across(1)];
        let length = (x * x + y * y).sqrt();
        // Its ends are nearer and farther than its middle by this share. Where that is small, perspective is left out.
        let lean = 0.5 * approach.abs();
        let perspective = smaller(larger(5.0 * lean - 1.0, 0.0), 1.0);
        let near = 0.5 / larger(1.0 - perspective * lean, NEAREST_STREAK_END);
        // The quad has the width of its middle all along. At the far end, so much would stick out.
        let far = larger(0.5 / (1.0 + perspective * lean) - perspective * half_width / larger(length, 1e-9), -near);
        let shift = 0.5 * (far - near) * 1.0_f32.copysign(approach);
        let edge = |at: usize| Vec3::new(self.billboard[(0, at)], self.billboard[(1, at)], self.billboard[(2, at)]);
        Streak {
            angle: simd::atan2(-x, y),
            length: length * (near + far),
            shift: add_scaled(scale(edge(0), x * shift), edge(1), y * shift),
        }
    }
}

/// As a share of the distance of the streak's middle. It is cut off there, rather than pass the eye.
const NEAREST_STREAK_END: f32 = 0.02;

/// Its lengths are in world units at the particle's depth. `shaders/build_vertices.comp` is the twin.
pub(crate) struct Streak {
    /// From the top of the picture to the way that it goes, in radians anticlockwise.
    pub angle: f32,
    pub length: f32,
    /// From the particle to the middle of the streak.
    pub shift: Vec3,
}
