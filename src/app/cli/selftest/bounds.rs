//! Works out on the CPU what a test case must look like, by the rules of the picture in the manual.
//!
//! The rasteriser here gives each pixel not a colour, but the least and the most that OpenGL allows a driver to draw.

use super::cases::{CaseTexture, NORMAL, WHITE};
use crate::app::cli::footprint::{Footprint, ReferenceProjector};
use crate::app::export::Size;
use crate::{Blend, Color, Facing, Look, Order, Particle, Player, Precision};
use image::RgbaImage;
use nalgebra::{Rotation2, Rotation3, Vector2, Vector3, Vector4};
use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

/// OpenGL lets a rasteriser round positions to 4 bits within a pixel.
const SUBPIXEL: f64 = 1.0 / 16.0;
/// Two depths that are this near, as a share of them, may be one in a depth buffer.
const DEPTH_RESOLUTION: f64 = 1e-4;
/// The samples that smooth an edge lie anywhere in their pixel.
pub const SMOOTH_EDGE: f64 = 0.5;
/// An impostor's mesh is this much smaller than its picture.
const IMPOSTOR_SCALE: f64 = 0.97;
/// The pixels over which mipmaps may blur an impostor's outline, at the coarsest level that OpenGL allows.
const IMPOSTOR_BLUR: f64 = 3.0;

/// `slack` is how many pixels an edge may be off, beyond what any rasteriser is allowed.
pub fn expected(player: &Player, texture: CaseTexture, size: Size, slack: f64) -> PixelBounds {
    let scene = player.scene();
    let projector = ReferenceProjector::new(&scene.camera, size);
    // A point's edge is its centre and half its width, each rounded. The errors across and up can add, along the axis
    // of a particle that is turned.
    let tolerance = SQRT_2 * (2.0 * SUBPIXEL + slack);
    let mut bounds = PixelBounds::new(size, vector(scene.background).xyz(), scene.precision == Precision::High);
    for object in &scene.objects {
        bounds.draw(&plate(&projector, projector.square(object.position, object.size), object.color, tolerance));
    }
    for (index, system) in scene.systems.iter().enumerate() {
        let look = &system.look;
        let patch = |particle: Particle| patch(&projector, &particle, look, texture, tolerance);
        let mut patches: Vec<Patch> = player.particles(index).map(patch).collect();
        if look.ribbon.is_some() {
            patches = Vec::from_iter(straight_ribbon(&patches));
        } else if look.order == Order::Depth {
            patches.sort_by(|first, second| second.footprint.depth.total_cmp(&first.footprint.depth));
        }
        patches.iter().for_each(|patch| bounds.draw(patch));
    }
    if !scene.objects.is_empty() {
        bounds.spread_over_edges();
    }
    bounds
}

/// The default light on a surface that faces it by this `cosine`.
fn lighting(cosine: f64) -> Vector4<f64> {
    Vector3::repeat(0.35 + 0.65 * cosine.max(0.0)).push(1.0)
}

/// As the camera sees it.
fn towards_the_light() -> Vector3<f64> {
    Vector3::new(-0.36, 0.66, 0.66).normalize()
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
    let footprint = shaped(projector, particle, look);
    let Footprint { width, length, depth, angle, .. } = footprint;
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
    if look.lit {
        let normal = (Vector4::from(NORMAL).xyz().cast() * 2.0 * STEP).add_scalar(-1.0).normalize();
        let turned = Rotation3::new(Vector3::z() * angle) * normal;
        color.component_mul_assign(&lighting(turned.dot(&towards_the_light())));
    }
    Patch {
        footprint: Footprint { width: width.max(1.0), length: length.max(1.0), ..footprint },
        tolerance,
        depth_tolerance: depth * DEPTH_RESOLUTION,
        color,
        texels: texture.texels(particle.frame),
        blend: look.blend,
        soft: look.soft.into(),
        writes_depth: false,
    }
}

/// A particle's footprint, with its aspect, its facing and its pivot. One that does not face the camera must be seen
/// without perspective, and lean only about its own width.
fn shaped(projector: &ReferenceProjector, particle: &Particle, look: &Look) -> Footprint {
    let mut footprint = projector.particle(particle, look);
    footprint.length += footprint.width * (1.0 / f64::from(look.aspect_ratio()) - 1.0);
    let axis = if look.facing == Facing::Velocity { particle.velocity } else { look.axis };
    let axis = projector.to_eye(Vector3::from(axis).cast()).normalize();
    match look.facing {
        Facing::Camera => {}
        Facing::Fixed => footprint.length *= axis.z,
        Facing::Axis | Facing::Velocity => {
            footprint.length *= axis.xy().norm();
            footprint.angle += (-axis.x).atan2(axis.y);
        }
    }
    let halves = Vector2::new(footprint.width, footprint.length) / 2.0;
    footprint.centre -= Rotation2::new(footprint.angle) * Vector2::from(look.pivot).cast().component_mul(&halves);
    footprint
}

/// The rectangle from the first of some equal particles to the last.
fn straight_ribbon(particles: &[Patch]) -> Option<Patch> {
    let (oldest, newest) = (particles.first()?, particles.last()?);
    let along = newest.footprint.centre - oldest.footprint.centre;
    let centre = oldest.footprint.centre + along / 2.0;
    let footprint = Footprint { centre, width: along.norm(), angle: along.y.atan2(along.x), ..oldest.footprint };
    Some(Patch { footprint, ..*oldest })
}

/// The square mesh that faces +z, within the circle of `footprint`. The camera may be above it, but not to its side.
fn plate(projector: &ReferenceProjector, footprint: Footprint, color: Color, tolerance: f64) -> Patch {
    let normal = projector.to_eye(Vector3::z());
    let width = footprint.width * FRAC_1_SQRT_2;
    // Its top and bottom are nearer and farther than its middle by this share, and so are wider and narrower.
    let lean = width / 2.0 * normal.y.abs() / projector.focal;
    Patch {
        footprint: Footprint { width, length: width * normal.z, ..footprint },
        tolerance: tolerance
            + SMOOTH_EDGE
            + lean * (footprint.centre - projector.size / 2.0).abs().add_scalar(width).max(),
        depth_tolerance: footprint.depth * (lean + DEPTH_RESOLUTION),
        color: vector(color).component_mul(&lighting(normal.dot(&towards_the_light()).abs())),
        texels: WHITE,
        blend: Blend::Alpha,
        soft: 0.0,
        writes_depth: true,
    }
}

/// One step of an 8-bit channel. Filtering a texture may be off by one, and so may each conversion to 8 bits.
const STEP: f64 = 1.0 / 255.0;
/// A blend into 8 bits converts twice: the fragment's colour, and the result.
const BYTE_BLEND: f64 = 2.0 * STEP;
/// OpenGL asks of floating point that it be right to about one part in 10⁵.
const FLOAT_BLEND: f64 = 1e-5;

/// A texture of 2×2, with straight alpha: top left, top right, bottom left, bottom right.
pub type Texels = [[u8; 4]; 4];

/// A flat, textured rectangle.
pub struct Patch {
    pub footprint: Footprint,
    /// How far its edges and its texture may be from where they belong, in pixels.
    pub tolerance: f64,
    /// How far its depth may be from that of its middle.
    pub depth_tolerance: f64,
    pub color: Vector4<f64>,
    pub texels: Texels,
    pub blend: Blend,
    /// The distance in front of a solid over which it fades out.
    pub soft: f64,
    pub writes_depth: bool,
}

#[derive(Clone, Copy)]
struct PixelRange {
    least: Vector3<f64>,
    most: Vector3<f64>,
    /// A solid may lie at this depth, and nothing nearer.
    maybe_solid: f64,
    /// A solid surely lies at this depth, or nearer.
    surely_solid: f64,
}

pub struct PixelBounds {
    size: Size,
    /// Bottom row first.
    pixels: Vec<PixelRange>,
    is_precise: bool,
}

/// How a picture breaks its bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Excess {
    pub pixels: usize,
    /// In steps of 1/255.
    pub largest: u8,
}

impl Patch {
    /// The colour at `place`, which goes from −1 to 1, right and up. The filter is bilinear, and clamps at the edges.
    fn color_at(&self, place: Vector2<f64>) -> Vector4<f64> {
        let [top_left, top_right, bottom_left, bottom_right] =
            self.texels.map(|texel| Vector4::from(texel).cast() * STEP);
        let weights = place.map(|along| (along + 0.5).clamp(0.0, 1.0));
        let bottom = bottom_left.lerp(&bottom_right, weights.x);
        bottom.lerp(&top_left.lerp(&top_right, weights.x), weights.y).component_mul(&self.color)
    }
}

impl PixelBounds {
    /// If it `is_precise`, light is added up in floats and rounded once.
    pub fn new(size: Size, background: Vector3<f64>, is_precise: bool) -> Self {
        let error = STEP + if is_precise { BYTE_BLEND } else { 0.0 };
        let pixel = PixelRange {
            least: background.add_scalar(-error),
            most: background.add_scalar(error),
            maybe_solid: f64::INFINITY,
            surely_solid: f64::INFINITY,
        };
        Self { size, pixels: vec![pixel; (size.width * size.height) as usize], is_precise }
    }

    pub fn draw(&mut self, patch: &Patch) {
        let Footprint { centre, width, length, angle, depth, .. } = patch.footprint;
        let half = Vector2::new(width, length) / 2.0;
        let unturn = Rotation2::new(-angle);
        let [nearest, farthest] = [depth - patch.depth_tolerance, depth + patch.depth_tolerance];
        let error = STEP * patch.color.w + if self.is_precise { FLOAT_BLEND } else { BYTE_BLEND };
        let reach = half.add_scalar(patch.tolerance).norm() + 1.0;
        let near = |middle: f64, side: u32| (middle - reach) as u32..side.min((middle + reach) as u32);
        let columns = near(centre.x, self.size.width);
        for (x, y) in near(centre.y, self.size.height).flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let pixel = &mut self.pixels[(y * self.size.width + x) as usize];
            let middle = Vector2::new(x, y).cast().add_scalar(0.5);
            let place = unturn * (middle - centre);
            let outside_by = (place.abs() - half).max();
            if outside_by > patch.tolerance || nearest > pixel.surely_solid {
                continue;
            }
            let is_covered = outside_by < -patch.tolerance;
            let before = *pixel;
            if is_covered && farthest < pixel.maybe_solid {
                pixel.least.fill(f64::INFINITY);
                pixel.most.fill(f64::NEG_INFINITY);
            }
            // A bilinear function has its extremes at the corners of the square that the sample may lie in.
            let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
            let clearances = [before.maybe_solid - farthest, before.surely_solid - nearest];
            let clearances = &clearances[..if patch.soft > 0.0 { 2 } else { 1 }];
            for (corner, clearance) in
                corners.into_iter().flat_map(|corner| clearances.iter().map(move |it| (corner, it)))
            {
                let mut source = patch.color_at((place + Vector2::from(corner) * patch.tolerance).component_div(&half));
                if patch.soft > 0.0 {
                    source.w *= (clearance / patch.soft).clamp(0.0, 1.0);
                }
                let kept = if patch.blend == Blend::Alpha { 1.0 - source.w } else { 1.0 };
                let blended = |target: Vector3<f64>, error: f64| {
                    (source.xyz() * source.w + target * kept).map(|channel| (channel + error).min(1.0))
                };
                pixel.least = pixel.least.inf(&blended(before.least, -error));
                pixel.most = pixel.most.sup(&blended(before.most, error));
            }
            if patch.writes_depth {
                pixel.maybe_solid = pixel.maybe_solid.min(nearest);
                pixel.surely_solid = pixel.surely_solid.min(if is_covered { farthest } else { f64::INFINITY });
            }
        }
    }

    /// A pixel on the edge of a solid gets a mean of what particles did to its neighbours.
    fn spread_over_edges(&mut self) {
        let width = self.size.width as isize;
        let before = self.pixels.clone();
        let is_edge = |pixel: &PixelRange| pixel.maybe_solid.is_finite() && pixel.surely_solid.is_infinite();
        for (index, pixel) in self.pixels.iter_mut().enumerate().filter(|(_, pixel)| is_edge(pixel)) {
            let steps = [-width, 0, width].into_iter().flat_map(|row| [row - 1, row, row + 1]);
            for neighbour in steps.filter_map(|step| before.get(index.checked_add_signed(step)?)) {
                pixel.least = pixel.least.inf(&neighbour.least);
                pixel.most = pixel.most.sup(&neighbour.most);
            }
        }
    }

    /// None if every pixel is within its bounds.
    pub fn excess(&self, picture: &RgbaImage) -> Option<Excess> {
        let found = picture.rows().rev().flatten().map(|found| Vector4::from(found.0).xyz().cast::<f64>() * STEP);
        let gaps =
            self.pixels.iter().zip(found).map(|(pixel, found)| (pixel.least - found).sup(&(found - pixel.most)).max());
        let gaps: Vec<u8> = gaps.filter(|&gap| gap > 1e-9).map(|gap| (gap / STEP).ceil() as u8).collect();
        Some(Excess { pixels: gaps.len(), largest: gaps.into_iter().max()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_may_fall_either_way_only_within_the_slack() {
        // From x = 1.45 to 4.2: the second pixel's middle is 0.05 inside, and the fifth's is 0.3 outside.
        let centre = Vector2::new(2.825, 0.5);
        let mut bounds = PixelBounds::new(Size { width: 6, height: 1 }, Vector3::zeros(), false);
        bounds.draw(&Patch {
            footprint: Footprint { centre, width: 2.75, length: 9.0, angle: 0.0, depth: 1.0, distance: 1.0 },
            tolerance: 1.0 / 16.0,
            depth_tolerance: 0.0,
            color: Vector4::new(1.0, 1.0, 1.0, 0.4),
            texels: [[255; 4]; 4],
            blend: Blend::Add,
            soft: 0.0,
            writes_depth: false,
        });
        let excess =
            |greys: [u8; 6]| bounds.excess(&RgbaImage::from_fn(6, 1, |x, _| image::Rgba([greys[x as usize]; 4])));
        assert_eq!(excess([0, 102, 102, 102, 0, 0]), None);
        assert_eq!(excess([0, 0, 100, 104, 0, 1]), None);
        assert_eq!(excess([0, 102, 102, 102, 102, 0]).map(|excess| excess.pixels), Some(1));
        assert_eq!(excess([0, 102, 108, 102, 0, 0]), Some(Excess { pixels: 1, largest: 3 }));
    }
}
