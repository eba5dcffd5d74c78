//! Works out on the CPU what a case must look like, by the rules of the picture in docs/scene-format.md.

use super::bounds::{Patch, PixelBounds};
use super::cases::{CaseTexture, WHITE};
use crate::app::cli::footprint::{Footprint, ReferenceProjector};
use crate::app::export::Size;
use crate::{Blend, Color, Look, Order, Particle, Player, Precision};
use nalgebra::{Vector3, Vector4};
use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

/// OpenGL lets a rasteriser round positions to 4 bits within a pixel.
const SUBPIXEL: f64 = 1.0 / 16.0;
/// Two depths that are this near, as a share of them, may be one in a depth buffer.
const DEPTH_RESOLUTION: f64 = 1e-4;
/// The samples that smooth a mesh's edge lie anywhere in their pixel.
const SMOOTH_EDGE: f64 = 0.5;
/// An impostor's mesh is this much smaller than its picture.
const IMPOSTOR_SCALE: f64 = 0.97;
/// The pixels over which mipmaps may blur an impostor's outline, at the coarsest level that OpenGL allows.
const IMPOSTOR_BLUR: f64 = 3.0;

/// `granularity` is the step between the point sizes that the driver has.
pub fn bounds(player: &Player, texture: CaseTexture, size: Size, granularity: f64) -> PixelBounds {
    let scene = player.scene();
    let projector = ReferenceProjector::new(&scene.camera, size);
    // A point's edge is its centre and half its width, each rounded. The errors across and up can add, along the axis
    // of a particle that is turned.
    let tolerance = SQRT_2 * (2.0 * SUBPIXEL + granularity / 2.0);
    let mut bounds = PixelBounds::new(size, vector(scene.background).xyz(), scene.precision == Precision::High);
    for object in &scene.objects {
        bounds.draw(&plate(&projector, projector.square(object.position, object.size), object.color, tolerance));
    }
    for (index, system) in scene.systems.iter().enumerate() {
        let look = &system.look;
        let patch = |particle: Particle| patch(&projector, &particle, look, texture, tolerance);
        let mut patches: Vec<Patch> = player.particles(index).map(patch).collect();
        if look.order == Order::Depth {
            patches.sort_by(|first, second| second.footprint.depth.total_cmp(&first.footprint.depth));
        }
        patches.iter().for_each(|patch| bounds.draw(patch));
    }
    bounds
}

fn vector(color: Color) -> Vector4<f64> {
    Vector4::new(color.r, color.g, color.b, color.a).cast()
}

fn patch(
    projector: &ReferenceProjector,
    particle: &Particle,
    look: &Look,
    texture: CaseTexture,
    tolerance: f64,
) -> Patch {
    let footprint = projector.particle(particle, look);
    let Footprint { width, length, depth, .. } = footprint;
    if look.is_solid() {
        return plate(projector, footprint, particle.color, tolerance);
    } else if look.billboards {
        let smaller = Footprint { width: width * IMPOSTOR_SCALE, ..footprint };
        let solid = plate(projector, smaller, particle.color, tolerance + IMPOSTOR_BLUR);
        return Patch { blend: look.blend, writes_depth: false, ..solid };
    }
    // Less than a pixel is drawn as a pixel, and made fainter by the area that it lacks.
    let mut color = vector(particle.color);
    color.w *= width.min(1.0) * length.min(1.0);
    Patch {
        footprint: Footprint { width: width.max(1.0), length: length.max(1.0), ..footprint },
        tolerance,
        depth_tolerance: depth * DEPTH_RESOLUTION,
        color,
        texels: texture.texels(particle.frame),
        blend: look.blend,
        writes_depth: false,
    }
}

/// The square mesh that faces +z, within the circle of `footprint`. The camera may be above it, but not to its side.
fn plate(projector: &ReferenceProjector, footprint: Footprint, color: Color, tolerance: f64) -> Patch {
    let normal = projector.to_eye(Vector3::z());
    let lit = 0.35 + 0.65 * normal.dot(&Vector3::new(-0.36, 0.66, 0.66).normalize()).abs();
    let width = footprint.width * FRAC_1_SQRT_2;
    // Its top and bottom are nearer and farther than its middle by this share, and so are wider and narrower.
    let lean = width / 2.0 * normal.y.abs() / projector.focal;
    Patch {
        footprint: Footprint { width, length: width * normal.z, ..footprint },
        tolerance: tolerance
            + SMOOTH_EDGE
            + lean * (footprint.centre - projector.size / 2.0).abs().add_scalar(width).max(),
        depth_tolerance: footprint.depth * (lean + DEPTH_RESOLUTION),
        color: vector(color).component_mul(&Vector4::new(lit, lit, lit, 1.0)),
        texels: WHITE,
        blend: Blend::Alpha,
        writes_depth: true,
    }
}
