//! Ribbons. The particles of each strip become a [`spine`], which gets an [`edges`], and those are sent as [`Joint`]s.

mod curve;
mod edges;
mod joint;
mod spine;

pub use joint::Joint;
pub(crate) use joint::polygon;

use super::evaluate::PoolView;
use super::view::ViewConstants;
use crate::sim::time::seconds;
use crate::{Bounds, Camera, Ribbon, View};
use edges::{Rib, RibbonSurface};
use spine::{FARTHEST_JITTER, Knot, Spines};

/// Room to work in, which is kept from frame to frame.
#[derive(Clone, Default)]
pub(crate) struct Ribbons {
    ribs: Vec<Rib>,
}

impl Ribbons {
    /// Appends the strips of the `count` pools of one batch, in order.
    pub fn append<'a>(
        &mut self,
        count: usize,
        pool: &(dyn Fn(usize) -> PoolView<'a> + Sync),
        camera: &ViewConstants,
        out: &mut Vec<Joint>,
    ) {
        for pool in (0..count).map(pool) {
            let Some(ribbon) = &pool.state.settings().look.ribbon else { continue };
            Spines::of(pool, ribbon, camera).for_each(|knots, surface| {
                let is_swept = matches!(surface, RibbonSurface::Swept);
                lay_texture(knots, is_swept, ribbon, pool);
                surface.for_each_edges(knots, &mut self.ribs, |ribs| append_strip(ribs, is_swept, out));
            });
        }
    }
}

fn append_strip(ribs: &[Rib], is_swept: bool, out: &mut Vec<Joint>) {
    const WHOLE: [f32; 2] = [0.0, 1.0];
    let [first, _, ..] = ribs else { return };
    let end = |out: &mut Vec<Joint>| out.last_mut().into_iter().for_each(Joint::end_strip);
    out.push(Joint::of(first, WHOLE));
    for [older, newer] in ribs.array_windows() {
        // A blade that turns about a point of its own sweeps two fans, one each way.
        let [lower, upper] = [0, 1].map(|edge| newer.edges[edge] - older.edges[edge]);
        if is_swept && lower.dot(&upper) < 0.0 {
            let pivot = lower.norm() / (lower.norm() + upper.norm());
            for heights in [[0.0, pivot], [pivot, 1.0]] {
                end(out);
                out.extend([older, newer].map(|rib| Joint::of(rib, heights)));
            }
            end(out);
        }
        out.push(Joint::of(newer, WHOLE));
    }
    end(out);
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
            Spines::of(*self, ribbon, &camera).for_each(|joints, _| {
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
fn lay_texture(joints: &mut [Knot], is_swept: bool, ribbon: &Ribbon, pool: PoolView<'_>) {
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
