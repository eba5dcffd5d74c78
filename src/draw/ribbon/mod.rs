//! Ribbons. The particles of each strip become a [`spine`], which gets an [`edges`], and that is cut into polygons.

mod curve;
mod edges;
mod spine;

use super::evaluate::PoolView;
use super::polygon::{Corner, DrawnParticle, Polygon};
use super::vertex::pack_color;
use super::view::ViewConstants;
use crate::sim::time::seconds;
use crate::{Bounds, Camera, Forward, Ribbon, View};
use edges::{Rib, RibbonSurface};
use spine::{FARTHEST_JITTER, Joint, Spines};

/// `particles` are oldest first.
pub(super) fn append(
    pool: PoolView<'_>,
    ribbon: &Ribbon,
    camera: &ViewConstants,
    particles: &[DrawnParticle],
    out: &mut Vec<Polygon>,
) {
    let texture = pool.state.settings().look.forward.unwrap_or(Forward::X);
    let mut ribs = Vec::new();
    Spines::of(pool, ribbon, camera).for_each(particles, |joints, surface| {
        let is_swept = matches!(surface, RibbonSurface::Swept);
        lay_texture(joints, is_swept, ribbon, pool);
        surface.for_each_edges(joints, &mut ribs, |ribs| {
            for [older, newer] in ribs.array_windows() {
                let piece = |[lower, upper]: [f32; 2]| {
                    [(older, lower), (newer, lower), (older, upper), (newer, upper)]
                        .map(|(rib, height)| corner(rib, height, texture))
                };
                // A blade that turns about a point of its own sweeps two fans, one each way.
                let [lower, upper] = [0, 1].map(|edge| newer.edges[edge] - older.edges[edge]);
                if is_swept && lower.dot(&upper) < 0.0 {
                    let pivot = lower.norm() / (lower.norm() + upper.norm());
                    out.extend([[0.0, pivot], [pivot, 1.0]].map(piece));
                } else {
                    out.push(piece([0.0, 1.0]));
                }
            }
        });
    });
}

impl PoolView<'_> {
    /// A box around all that is drawn of it, which for a ribbon is more than its particles.
    pub fn bounds(&self) -> Option<Bounds> {
        let mut bounds = Bounds::of(self.pool, self.state)?;
        let look = &self.state.settings().look;
        if let Some(ribbon) = &look.ribbon {
            // Any camera will do, since the margin holds all that depends on it.
            let camera = ViewConstants::new(&View::from_camera(&Camera::default(), 1.0), 1).ok()?;
            let size = if look.point_size.is_some() { 0.0 } else { 1.5 * self.state.largest_size() };
            let margin = size + 2.0 * FARTHEST_JITTER * ribbon.jitter * self.state.scale();
            Spines::of(*self, ribbon, &camera).for_each(&self.drawn_particles(&camera), |joints, _| {
                bounds = joints
                    .iter()
                    .map(|joint| Bounds::around(joint.position.into(), margin))
                    .fold(bounds, Bounds::union);
            });
        }
        Some(bounds)
    }
}

/// Tiles are counted from the newest end, so the texture goes with the emitter.
fn lay_texture(joints: &mut [Joint], is_swept: bool, ribbon: &Ribbon, pool: PoolView<'_>) {
    let mut length = 0.0;
    let mut last = joints[0];
    for joint in joints.iter_mut() {
        let swing = if is_swept { (joint.axis - last.axis).norm() * joint.size } else { 0.0 };
        length += (joint.position - last.position).norm().max(swing);
        last = *joint;
        joint.along = length;
    }
    let tile = ribbon.tile.map_or(length, |tile| tile * pool.state.scale()).max(1e-20);
    let scrolled = (f64::from(ribbon.scroll) * seconds(pool.state.now())).rem_euclid(1.0) as f32;
    joints.iter_mut().for_each(|joint| joint.along = 1.0 + (joint.along - length) / tile + scrolled);
}

/// At a `height` from 0, on the lower edge, to 1. `texture` is the way along the strip, in the texture.
fn corner(Rib { joint, across, edges: [lower, upper] }: &Rib, height: f32, texture: Forward) -> Corner {
    let [x, y, _] = texture.vector();
    let [red, green, blue, opacity] = joint.color.into();
    let along = joint.along - 0.5;
    let up = height - 0.5;
    Corner {
        position: (lower * (1.0 - height) + upper * height).into(),
        right: (across * -y).into(),
        up: (across * x).into(),
        uv: [0.5 + along * x - up * y, 0.5 - along * y - up * x],
        color: pack_color([red, green, blue]),
        opacity,
        frame: joint.frame,
        dissolved: joint.dissolved,
    }
}
