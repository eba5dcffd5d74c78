//! Turns three numbers in 0..1 into a place on a shape, keeping the density even. `shaders/shape.glsl` is the twin.

use super::shape_table::ShapeTable;
use crate::settings::{Shape, ShapeKind};
use crate::sim::Vec3;
use crate::sim::random::{Draw, ParticleRng, fraction};
use crate::sim::simd::{add_scaled, dot, sin_cos};

/// A place on a shape, and the direction out from there.
pub(crate) struct ShapeSample {
    pub place: Vec3,
    pub outward: Vec3,
}

/// The numbers for particle `index` of a batch of `count`: random, or on a lattice.
#[inline(always)]
pub(crate) fn numbers(shape: &Shape, rng: ParticleRng, id: u64, index: u32, count: u32) -> [f32; 3] {
    // 2³² times 1/φ, √2 − 1 and √3 − 1: their multiples never bunch.
    const STEPS: [u32; 3] = [0x9e37_79b9, 0x6a09_e667, 0xbb67_ae85];
    if !shape.even {
        return [rng.unit(Draw::Shape, 0), rng.unit(Draw::Shape, 1), rng.unit(Draw::Shape, 2)];
    }
    if count == 1 {
        return STEPS.map(|step| fraction((id as u32).wrapping_mul(step)));
    }
    let first = match shape.kind {
        ShapeKind::Line => index as f32 / (count - 1) as f32,
        ShapeKind::Outline if !shape.closed => index as f32 / (count - 1) as f32,
        ShapeKind::Outline | ShapeKind::Ring => index as f32 / count as f32,
        ShapeKind::Disc if shape.surface => index as f32 / count as f32,
        _ => (index as f32 + 0.5) / count as f32,
    };
    [first, fraction(index.wrapping_mul(STEPS[0])), fraction(index.wrapping_mul(STEPS[1]) ^ 1 << 31)]
}

#[inline(always)]
pub(crate) fn sample(shape: &Shape, shape_table: &ShapeTable, [u, v, w]: [f32; 3]) -> ShapeSample {
    let radial = |outward: Vec3, distance: f32| ShapeSample { place: outward * distance, outward };
    let away_from = |centre: Vec3, place: Vec3| ShapeSample {
        place,
        outward: (place - centre).try_normalize(1e-12).unwrap_or(Vec3::y()),
    };
    let min = Vec3::from(shape.min);
    let max = Vec3::from(shape.max);
    let extent = max - min;
    let centre = (min + max) * 0.5;
    match shape.kind {
        ShapeKind::Point => radial(on_sphere(1.0 - 2.0 * u, v), 0.0),
        ShapeKind::Sphere => {
            radial(on_sphere(1.0 - 2.0 * u, v), shape.radius * if shape.surface { 1.0 } else { w.cbrt() })
        }
        ShapeKind::Disc if !shape.surface => radial(on_sphere(0.0, v), shape.radius * u.sqrt()),
        ShapeKind::Disc | ShapeKind::Ring => radial(on_sphere(0.0, u), shape.radius),
        ShapeKind::Line => {
            let along = extent.try_normalize(1e-12).unwrap_or(Vec3::x());
            ShapeSample { place: min + extent * u, outward: tilt(along, 0.0, v) }
        }
        ShapeKind::Box if shape.surface => on_box(min, extent, [u, v, w]),
        ShapeKind::Box => away_from(centre, min + extent.component_mul(&Vec3::new(u, v, w))),
        ShapeKind::Cone => {
            let (height, width) = if shape.surface { (u.sqrt(), 1.0) } else { (u.cbrt(), w.sqrt()) };
            away_from(Vec3::zeros(), (on_sphere(0.0, v) * (shape.radius * width) + Vec3::y() * shape.height) * height)
        }
        ShapeKind::Cylinder => {
            let side = radial(on_sphere(0.0, v), shape.radius * if shape.surface { 1.0 } else { w.sqrt() });
            ShapeSample { place: side.place + Vec3::y() * (shape.height * u), ..side }
        }
        ShapeKind::Mesh => on_triangle(shape, shape_table.index_at(u), v, w),
        ShapeKind::Outline => {
            let (piece, along) = shape_table.pick(u);
            away_from(Vec3::zeros(), Vec3::from(piece.start) + Vec3::from(piece.edge) * along)
        }
        ShapeKind::Mask => {
            let (piece, _) = shape_table.pick(u);
            let place = Vec3::from(piece.start) + Vec3::from(piece.edge).component_mul(&Vec3::new(v, w, 0.0));
            away_from(Vec3::zeros(), place * shape.radius)
        }
    }
}

/// On one of the triangles of the shape's mesh.
fn on_triangle(shape: &Shape, triangle: usize, v: f32, w: f32) -> ShapeSample {
    let [a, b, c] = &shape.mesh.vertices().as_chunks().0[triangle];
    // The half of the unit square that is past its diagonal is folded onto the other.
    let (v, w) = if v + w > 1.0 { (1.0 - v, 1.0 - w) } else { (v, w) };
    let blend = |corners: [[f32; 3]; 3]| {
        let [a, b, c] = corners.map(Vec3::from);
        a + (b - a) * v + (c - a) * w
    };
    // A normal is stretched by the inverse of the scale. This is that times x·y·z, which allows for a scale of 0.
    let [x, y, z] = shape.scale;
    let normal = blend([a.normal, b.normal, c.normal]);
    let stretched = normal.component_mul(&Vec3::new(y * z, z * x, x * y));
    ShapeSample {
        place: blend([a.position, b.position, c.position]) * shape.mesh.data.radius,
        outward: stretched.try_normalize(1e-18).or(normal.try_normalize(1e-12)).unwrap_or(Vec3::y()),
    }
}

fn on_box(min: Vec3, extent: Vec3, [u, v, w]: [f32; 3]) -> ShapeSample {
    let areas = Vec3::new(extent.y * extent.z, extent.z * extent.x, extent.x * extent.y).abs();
    let mut axis = 0;
    let mut left = u * areas.sum();
    while axis < 2 && left >= areas[axis] {
        left -= areas[axis];
        axis += 1;
    }
    let is_far = left * 2.0 >= areas[axis];
    let mut shares = Vec3::zeros();
    let mut outward = Vec3::zeros();
    shares[axis] = f32::from(is_far);
    shares[(axis + 1) % 3] = v;
    shares[(axis + 2) % 3] = w;
    outward[axis] = if is_far == (extent[axis] >= 0.0) { 1.0 } else { -1.0 };
    ShapeSample { place: min + extent.component_mul(&shares), outward }
}

/// The unit vector at the height `y`, this many `turns` from +x towards +z.
#[inline(always)]
pub(crate) fn on_sphere(y: f32, turns: f32) -> Vec3 {
    let (sin, cos) = sin_cos(turns);
    let width = ((1.0 - y) * (1.0 + y)).max(0.0).sqrt();
    Vec3::new(width * cos, y, width * sin)
}

/// A unit vector whose angle to the unit vector `axis` has the cosine `cos`, this many `turns` around it.
#[inline(always)]
pub(crate) fn tilt(axis: Vec3, cos: f32, turns: f32) -> Vec3 {
    // Reflects +y or −y, whichever is farther away, onto the axis. The seam is put where no round angle falls.
    let side = if axis.y > -0.123 { -1.0 } else { 1.0 };
    let local = on_sphere(cos * side, turns);
    let mirror = Vec3::new(axis.x, axis.y - side, axis.z);
    add_scaled(local, mirror, -dot(mirror, local) / (1.0 - axis.y * side))
}
