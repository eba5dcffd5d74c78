//! Ribbons. The particles of each strip become a [`spine`], which gets an [`outline`], and that is cut into polygons.

mod outline;
mod spine;

use super::evaluate::PoolView;
use super::material::PointSize;
use super::polygon::{Corner, DrawnParticle, Polygon};
use super::quads::Plane;
use super::vertex::pack_color;
use super::view::ViewConstants;
use crate::settings::{Facing, Forward, Ribbon};
use crate::sim::Vec3;
use crate::sim::bounds::Bounds;
use crate::sim::time::seconds;
use outline::{Rib, Surface};
use spine::Joint;

/// `particles` are oldest first.
pub(super) fn append(
    pool: PoolView<'_>,
    ribbon: &Ribbon,
    camera: &ViewConstants,
    particles: &[DrawnParticle],
    out: &mut Vec<Polygon>,
) {
    let look = &pool.state.settings().look;
    let surface = match look.facing {
        Facing::Axis => Surface::Swept,
        Facing::Fixed => Surface::Flat(Plane::with_normal(pool.state.attitude() * Vec3::from(look.axis))),
        Facing::Camera | Facing::Velocity => Surface::Screen(camera),
    };
    let point_size = PointSize::of(look);
    let mut ribs = Vec::new();
    for_each_spine(pool, ribbon, particles, |joints| {
        joints.iter_mut().for_each(|joint| joint.size = camera.half_width(point_size, joint.position, joint.size));
        if ribbon.smooth && ribbon.jitter == 0.0 {
            spine::smooth(joints, matches!(surface, Surface::Swept));
        }
        lay_texture(joints, ribbon, pool);
        let texture = look.forward.unwrap_or(Forward::X);
        surface.for_each_outline(joints, &mut ribs, |ribs| {
            out.extend(ribs.array_windows().map(|[older, newer]| {
                let [older, newer] = [older, newer].map(|rib| corners(rib, texture));
                [older[0], newer[0], older[1], newer[1]]
            }));
        });
    });
}

impl PoolView<'_> {
    /// A box around all that is drawn of it, which for a ribbon is more than its particles.
    pub fn bounds(&self) -> Option<Bounds> {
        let mut bounds = Bounds::of(self.pool, self.state)?;
        let look = &self.state.settings().look;
        if let Some(ribbon) = &look.ribbon {
            let size = if look.point_size.is_some() { 0.0 } else { 1.5 * self.state.largest_size() };
            // Nothing that is used here depends on the camera.
            let camera = ViewConstants::new(&crate::View::from_camera(&crate::Camera::default(), 1.0), 1).ok()?;
            for_each_spine(*self, ribbon, &self.drawn_particles(&camera), |joints| {
                for [from, to] in joints.array_windows() {
                    // A curve strays from its chord by less than a third of that.
                    let reach = size + (to.position - from.position).norm() / 3.0;
                    bounds =
                        [from, to].iter().fold(bounds, |all, it| all.union(Bounds::around(it.position.into(), reach)));
                }
            });
        }
        Some(bounds)
    }
}

fn for_each_spine(
    pool: PoolView<'_>,
    ribbon: &Ribbon,
    particles: &[DrawnParticle],
    mut visit: impl FnMut(&mut Vec<Joint>),
) {
    let mut order: Vec<&DrawnParticle> = particles.iter().collect();
    order.sort_by_key(|particle| particle.extras.strip);
    let are_joined = |older: &&DrawnParticle, newer: &&DrawnParticle| {
        older.extras.strip == newer.extras.strip && (!ribbon.per_release || older.who.birth() == newer.who.birth())
    };
    let spines = spine::Spines::of(pool, ribbon);
    let mut joints = Vec::new();
    for strip in order.chunk_by(are_joined) {
        spines.build(strip, &mut joints);
        if joints.len() >= 2 {
            visit(&mut joints);
        }
    }
}

/// Tiles are counted from the newest end, so the texture goes with the emitter.
fn lay_texture(joints: &mut [Joint], ribbon: &Ribbon, pool: PoolView<'_>) {
    let mut length = 0.0;
    let mut last = joints[0].position;
    for joint in joints.iter_mut() {
        length += (joint.position - std::mem::replace(&mut last, joint.position)).norm();
        joint.along = length;
    }
    let tile = ribbon.tile.map_or(length, |tile| tile * pool.state.scale()).max(1e-20);
    let scrolled = (f64::from(ribbon.scroll) * seconds(pool.state.now())).rem_euclid(1.0) as f32;
    joints.iter_mut().for_each(|joint| joint.along = 1.0 + (joint.along - length) / tile + scrolled);
}

/// The lower and the upper. `texture` is the way along the strip, in the texture.
fn corners(Rib { joint, across, edges }: &Rib, texture: Forward) -> [Corner; 2] {
    let [x, y, _] = texture.vector();
    let [red, green, blue, opacity] = joint.color.into();
    let along = joint.along - 0.5;
    [0, 1].map(|edge| {
        let up = edge as f32 - 0.5;
        Corner {
            position: edges[edge].into(),
            right: (across * -y).into(),
            up: (across * x).into(),
            uv: [0.5 + along * x - up * y, 0.5 - along * y - up * x],
            color: pack_color([red, green, blue]),
            opacity,
            frame: joint.frame,
            dissolved: joint.dissolved,
        }
    })
}
