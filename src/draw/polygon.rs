//! Quads whose corners are placed on the CPU: all that is more than a square facing the camera.

use super::evaluate::{EvaluatedBlock, PoolView};
use super::vertex::{Vertex, unpack_color};
use super::view::ViewConstants;
use super::{quads, ribbon};
use crate::sim::Vec3;
use crate::sim::events::Identity;
use crate::sim::simd::{self, BLOCK};
use nalgebra::Rotation3;

/// The triangles (0, 1, 2) and (2, 1, 3), which may face either way.
pub type Polygon = [Corner; 4];

/// One corner of a [`Polygon`]: 60 bytes, with no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Corner {
    /// In the world.
    pub position: [f32; 3],
    /// From the middle of the quad to the texture's right edge. Along a ribbon it is 0.
    pub right: [f32; 3],
    /// From the middle to its top edge.
    pub up: [f32; 3],
    /// Where in the texture or its frame, from the top left.
    pub uv: [f32; 2],
    /// As a [`Vertex`] has it.
    pub color: u32,
    /// From 0 to 1.
    pub opacity: f32,
    /// The flipbook's frame. Its fraction is how far it has faded into the next.
    pub frame: f32,
    /// How much has been [dissolved](crate::Dissolve), from 0 to 1.
    pub dissolved: f32,
}

impl Corner {
    /// Its red, green and blue, from 0 to 1.
    pub fn rgb(&self) -> [f32; 3] {
        unpack_color(self.color)
    }
}

pub(crate) fn middle(polygon: &Polygon) -> Vec3 {
    polygon.iter().map(|corner| Vec3::from(corner.position)).sum::<Vec3>() / 4.0
}

/// The most pixels that it is wide at its narrowest.
pub(crate) fn narrowest(polygon: &Polygon, camera: &ViewConstants) -> f32 {
    let halves = polygon.iter().flat_map(|corner| [corner.right, corner.up]).map(|half| Vec3::from(half).norm());
    camera.width(None, middle(polygon), halves.filter(|&half| half > 0.0).fold(f32::INFINITY, f32::min))
}

/// At this `share` of the life.
pub(super) fn dissolved(look: &crate::Look, share: f32) -> f32 {
    look.dissolve.as_ref().map_or(0.0, |dissolve| dissolve.amount.at(share))
}

/// All that a particle's polygons are made from, in the world.
#[derive(Clone, Copy)]
pub(super) struct DrawnParticle {
    pub identity: Identity,
    pub vertex: Vertex,
    pub velocity: Vec3,
    pub heading: Vec3,
    /// In radians, without the direction of any streak.
    pub angle: f32,
    pub frame: f32,
    pub dissolved: f32,
    pub tumble: Rotation3<f32>,
}

impl PoolView<'_> {
    /// Oldest first.
    pub(super) fn drawn_particles(&self, camera: &ViewConstants) -> Vec<DrawnParticle> {
        let pool = self.pool;
        let look = &self.state.settings().look;
        let mut by_slot = vec![None; pool.lists.span() * BLOCK];
        let mut evaluated = EvaluatedBlock::new();
        for (block, out) in by_slot.chunks_mut(BLOCK).enumerate() {
            let alive = self.evaluate(block, camera, &mut evaluated);
            alive.for_each(|lane| {
                let velocity = simd::get(&evaluated.motions.velocity, lane);
                out[lane] = Some(DrawnParticle {
                    identity: pool.lives[block].identity(lane, pool.tints.get(block)),
                    vertex: evaluated.vertex(lane),
                    velocity,
                    heading: if look.keeps_heading() { self.heading(block, lane, velocity) } else { velocity },
                    angle: (evaluated.looks.rotation[lane] % 360.0).to_radians(),
                    frame: evaluated.looks.frame[lane],
                    dissolved: dissolved(look, evaluated.looks.share[lane]),
                    tumble: evaluated.looks.tumble(lane, look.tumble),
                });
            });
        }
        pool.lists.walk().filter_map(|slot| by_slot[slot.index()]).collect()
    }

    /// Appends them, oldest first. Particles whose birth number has one of the bits `skipped_ids` are left out.
    pub fn polygons(&self, camera: &ViewConstants, skipped_ids: u32, out: &mut Vec<Polygon>) {
        let look = &self.state.settings().look;
        if look.ribbon.is_some() {
            let material = crate::Material::of(look, &crate::Light::default());
            let mut joints = Vec::new();
            ribbon::Ribbons::default().append(1, &|_| *self, camera, &mut joints);
            let pieces = joints.array_windows().filter(|[older, _]| !older.ends_strip());
            out.extend(pieces.step_by(skipped_ids as usize + 1).map(|piece| ribbon::polygon(piece, &material, camera)));
            return;
        }
        let mut particles = self.drawn_particles(camera);
        particles.retain(|particle| particle.identity.id as u32 & skipped_ids == 0);
        quads::append(self.state, camera, &particles, out);
    }
}
