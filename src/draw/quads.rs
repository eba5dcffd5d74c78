//! Quads that are more than squares facing the camera: the planes that they lie in, and their corners.

use super::evaluate::EvaluatedBlock;
use super::material::Material;
use super::polygon::{Corner, Polygon};
use super::vertex::{Surface, Vertex, pack_share};
use super::view::ViewConstants;
use crate::particle_system::emitter::EmitterState;
use crate::sim::Vec3;
use crate::sim::simd::{self, BLOCK, Column, Columns, Mask, add_scaled, cross, dot, either, padded, scale, vectorised};
use crate::{Facing, Look};

/// Unit vectors along a quad's edges.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub right: Vec3,
    pub up: Vec3,
}

impl Plane {
    pub fn of_screen(camera: &ViewConstants) -> Self {
        Self { right: camera.billboard.column(0).into(), up: camera.billboard.column(1).into() }
    }

    /// Its top is as near +y as it can be. A level one has +x to the right.
    pub fn with_normal(normal: Vec3) -> Self {
        let normal = normal.normalize();
        let right = level_with(normal).normalize();
        Self { right, up: normal.cross(&right) }
    }

    /// It stands along the unit vector `up`, and faces the eye as nearly as it can.
    #[inline(always)]
    fn along(up: Vec3, to_eye: Vec3) -> Self {
        let right = cross(up, to_eye);
        Self { right: unit(either(dot(right, right) > 1e-24, right, level_with(up))), up }
    }

    /// Turned about the unit vector `axis`, by Rodrigues's formula.
    #[inline(always)]
    fn tumbled(self, axis: Vec3, turns: f32) -> Self {
        let (sin, cos) = simd::sin_cos(turns);
        let turned = |edge: Vec3| {
            add_scaled(add_scaled(scale(edge, cos), cross(axis, edge), sin), axis, dot(axis, edge) * (1.0 - cos))
        };
        Self { right: turned(self.right), up: turned(self.up) }
    }
}

#[inline(always)]
fn unit(vector: Vec3) -> Vec3 {
    scale(vector, 1.0 / simd::length(vector))
}

/// A level direction at right angles to the unit vector `direction`.
#[inline(always)]
fn level_with(direction: Vec3) -> Vec3 {
    let level = Vec3::new(direction.z, 0.0, -direction.x);
    either(dot(level, level) > 1e-12, level, Vec3::new(1.0, 0.0, 0.0))
}

/// The [`Surface`]s of one block.
pub(super) struct SurfaceBlock {
    right: Columns,
    up: Columns,
    shares: Column<u32>,
}

#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
impl SurfaceBlock {
    pub fn new() -> Self {
        Self { right: [[0.0; BLOCK]; 3], up: [[0.0; BLOCK]; 3], shares: [0; BLOCK] }
    }

    /// Works out those of the chosen `lanes`, and writes them to the start of `out`.
    pub fn write(
        &mut self,
        state: &EmitterState,
        camera: &ViewConstants,
        evaluated: &EvaluatedBlock,
        lanes: Mask,
        out: &mut [Surface],
    ) {
        vectorised(
            #[inline(always)]
            || self.evaluate(state, camera, evaluated, padded(lanes.end())),
        );
        let Self { right: [right_x, right_y, right_z], up: [up_x, up_y, up_z], shares } = self;
        let shares: &Column = bytemuck::cast_ref(shares);
        let columns = [&*right_x, right_y, right_z, shares, up_x, up_y, up_z, &evaluated.looks.age];
        simd::write_rows(columns, lanes, bytemuck::cast_slice_mut(out));
    }

    #[inline(always)]
    fn evaluate(&mut self, state: &EmitterState, camera: &ViewConstants, evaluated: &EvaluatedBlock, count: usize) {
        let look = &state.settings().look;
        let EvaluatedBlock { motions, looks, .. } = evaluated;
        let count = count.min(BLOCK);
        let eye = camera.homogeneous_eye();
        let (eye, nearness) = (eye.xyz(), eye.w);
        let to_eye = |lane: usize| add_scaled(eye, simd::get(&motions.position, lane), -nearness);
        // An impostor has been turned by the choice of its picture.
        let facing = if look.mesh.is_some() { Facing::Camera } else { look.facing };
        match facing {
            _ if look.is_solid() => {
                for axis in 0..3 {
                    look.scale.sample(|scale| scale[axis], &looks.share[..count], &mut self.right[axis]);
                }
                self.up = [looks.frame, [0.0; BLOCK], [0.0; BLOCK]];
            }
            Facing::Camera | Facing::Fixed => {
                let mut plane = Plane::of_screen(camera);
                if facing == Facing::Fixed {
                    let Plane { right, up } = Plane::with_normal(look.axis.into());
                    plane = Plane { right: state.attitude() * right, up: state.attitude() * up };
                }
                for lane in 0..count {
                    self.set(lane, plane);
                }
            }
            Facing::Axis => {
                let axis = unit(state.attitude() * Vec3::from(look.axis));
                for lane in 0..count {
                    self.set(lane, Plane::along(axis, to_eye(lane)));
                }
            }
            Facing::Velocity => {
                // In two loops, the processor overlaps more of their roots and divisions.
                for lane in 0..count {
                    let way = simd::get(&motions.velocity, lane);
                    simd::set(&mut self.up, lane, unit(either(dot(way, way) > 1e-30, way, Vec3::new(0.0, 1.0, 0.0))));
                }
                for lane in 0..count {
                    let Plane { right, .. } = Plane::along(simd::get(&self.up, lane), to_eye(lane));
                    simd::set(&mut self.right, lane, right);
                }
            }
        }
        if look.tumble != 0.0 && look.mesh.is_none() {
            let speed = look.tumble;
            for lane in 0..count {
                let (axis, turns) = looks.tumble(lane, speed);
                let plane = Plane { right: simd::get(&self.right, lane), up: simd::get(&self.up, lane) };
                self.set(lane, plane.tumbled(axis, turns));
            }
        }
        self.pack_shares(look, &looks.share[..count]);
    }

    /// For particles at these `shares` of their lives.
    #[inline(always)]
    fn pack_shares(&mut self, look: &Look, shares: &[f32]) {
        let pack = |dissolved: f32, intensity: f32| {
            u32::from(pack_share(dissolved.clamp(0.0, 1.0))) | u32::from(pack_share(intensity.clamp(0.0, 1.0))) << 16
        };
        if look.dissolve.is_none() && !look.has_changing_intensity() {
            self.shares = [pack(0.0, 1.0); BLOCK];
            return;
        }
        let [mut dissolved, mut intensity] = [[0.0; BLOCK]; 2];
        if let Some(dissolve) = &look.dissolve {
            dissolve.amount.sample(|amount| *amount, shares, &mut dissolved);
        }
        let most = look.intensity.most().max(f32::MIN_POSITIVE);
        look.intensity.sample(|intensity| intensity / most, shares, &mut intensity);
        for lane in 0..BLOCK {
            self.shares[lane] = pack(dissolved[lane], intensity[lane]);
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, Plane { right, up }: Plane) {
        simd::set(&mut self.right, lane, right);
        simd::set(&mut self.up, lane, up);
    }
}

/// A quad's corners. `shaders/quad.vert` is the twin.
pub(super) fn polygon(
    vertex: &Vertex,
    surface: Option<&Surface>,
    material: &Material,
    camera: &ViewConstants,
) -> Polygon {
    let Vertex { position, size, opacity, color, detail: [angle, frame, stretch] } = *vertex;
    let own_plane = |surface: &Surface| Plane { right: surface.right.into(), up: surface.up.into() };
    let plane = surface.map_or_else(|| Plane::of_screen(camera), own_plane);
    let half_width = camera.half_width(material.point_size, position.into(), size).max(0.0);
    let half_height = if half_width > 0.0 { half_width / material.aspect + stretch / 2.0 } else { 0.0 };
    let (sin, cos) = angle.sin_cos();
    let across = (plane.right * cos + plane.up * sin) * half_width;
    let ahead = (plane.up * cos - plane.right * sin) * half_height;
    let middle = Vec3::from(position) - across * material.pivot[0] - ahead * material.pivot[1];
    let [x, y, _] = material.forward.vector();
    let right = ahead * x + across * y;
    let up = ahead * y - across * x;
    [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(|[u, v]| Corner {
        position: (middle + right * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v)).into(),
        right: right.into(),
        up: up.into(),
        uv: [u, v],
        color,
        opacity,
        frame,
        dissolved: surface.map_or(0.0, Surface::dissolved),
    })
}
