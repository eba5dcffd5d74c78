//! `forces.wrap`: keeps particles in a box about their emitter, by moving them whole lengths of that box.
//!
//! A place is taken modulo the box. That gives the same whether it is done often or once, and however far the box has
//! gone. And what filled one box evenly fills any other evenly.

use crate::particle_system::emitter::EmitterState;
use crate::sim::Vec3;
use crate::sim::collision::{Primitive, PrimitiveKind};
use crate::sim::events::RawEvent;
use crate::sim::pool::Pool;
use crate::sim::pool::bounds::Extent;
use crate::sim::simd::vectorised;
use crate::sim::time::Nanos;
use crate::sim::transform::pose::vector;

/// The box at one instant, in simulation space.
#[derive(Clone, Copy)]
struct WrapBox {
    min: Vec3,
    size: Vec3,
}

/// A coordinate that is within `min..min + size` keeps every bit.
#[inline(always)]
fn wrapped(coordinate: f32, min: f32, size: f32) -> f32 {
    coordinate - ((coordinate - min) / size).floor() * size
}

impl EmitterState {
    #[inline(always)]
    pub fn wraps(&self) -> bool {
        self.forces().wrap.is_some()
    }

    fn wrap_box(&self, at: Nanos) -> Option<WrapBox> {
        let wrap = self.forces().wrap.as_ref()?;
        let scale = if self.is_local() { 1.0 } else { f64::from(self.scale()) };
        let min = self.origin(at).coords + vector(wrap.min) * scale;
        let size = (vector(wrap.max) - vector(wrap.min)) * scale;
        Some(WrapBox { min: min.cast(), size: size.cast() })
    }

    /// Brings every particle into the box, as that is at an instant.
    pub fn wrap_pool(&self, pool: &mut Pool, at: Nanos) {
        let Some(WrapBox { min, size }) = self.wrap_box(at) else { return };
        let span = pool.lists.span();
        vectorised(
            #[inline(always)]
            || {
                for motions in &mut pool.motions[..span] {
                    for (axis, column) in motions.position.iter_mut().enumerate() {
                        let (min, size) = (min[axis], size[axis]);
                        column.iter_mut().for_each(|coordinate| *coordinate = wrapped(*coordinate, min, size));
                    }
                }
            },
        );
        pool.extent = Extent::of_survivors(&pool.motions[..span], &pool.headers[..span]);
    }

    /// The same for a stored place that was passed within a sub-step.
    #[inline(always)]
    pub fn wrap_place(&self, at: Nanos, place: &mut Vec3) {
        if let Some(WrapBox { min, size }) = self.wrap_box(at) {
            *place = Vec3::from_fn(|axis, _| wrapped(place[axis], min[axis], size[axis]));
        }
    }

    /// The same for events, but only along the axes that take none of them off a collider.
    pub fn wrap_events(&self, events: &mut [RawEvent]) {
        let colliders = &self.environment.colliders;
        let is_free = [0, 1, 2].map(|axis| {
            let runs_along = |it: &Primitive| it.kind == PrimitiveKind::Plane && it.normal[axis] == 0.0;
            !self.environment.has_bodies() && colliders.iter().all(runs_along)
        });
        for event in events {
            let mut inside = event.position;
            self.wrap_place(event.at, &mut inside);
            event.position = Vec3::from_fn(|axis, _| if is_free[axis] { inside[axis] } else { event.position[axis] });
        }
    }
}
