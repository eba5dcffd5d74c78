//! A box that holds all of a system's particles.

use super::Pool;
use crate::particle_system::emitter::EmitterState;
use crate::sim::simd::vectorised;
use std::f32::consts::SQRT_2;

/// A box whose edges lie along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The corner with the least x, y and z.
    pub min: [f32; 3],
    /// The opposite corner.
    pub max: [f32; 3],
}

impl Bounds {
    pub(crate) fn around(place: [f32; 3], radius: f32) -> Self {
        Self { min: place.map(|x| x - radius), max: place.map(|x| x + radius) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: std::array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub(crate) fn corners(self) -> [[f32; 3]; 8] {
        std::array::from_fn(|corner| std::array::from_fn(|axis| [self.min, self.max][corner >> axis & 1][axis]))
    }

    pub(crate) fn centre(self) -> [f32; 3] {
        std::array::from_fn(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    /// None for an empty pool. It reads only places and velocities, and takes every particle to be as large as one can
    /// be. A size in pixels is left to whoever knows the view.
    pub(crate) fn of(pool: &Pool, state: &EmitterState) -> Option<Self> {
        if pool.lists.active() == 0 {
            return None;
        }
        let look = &state.settings().look;
        let mut bounds = Self { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };
        let mut fastest = 0.0_f32;
        vectorised(
            #[inline(always)]
            || {
                for (motions, header) in pool.motions.iter().zip(&pool.headers).take(pool.lists.span()) {
                    let mut in_world;
                    let motions = if state.is_local() {
                        in_world = *motions;
                        state.block_to_world(&mut in_world, header.alive.end());
                        &in_world
                    } else {
                        motions
                    };
                    let [x, y, z] = &motions.position;
                    let [x, y, z] = [header.alive.range(x), header.alive.range(y), header.alive.range(z)];
                    bounds = bounds.union(Self { min: [x.start, y.start, z.start], max: [x.end, y.end, z.end] });
                    if look.stretch > 0.0 {
                        header.alive.for_each(|lane| {
                            fastest = fastest.max(crate::sim::simd::get(&motions.velocity, lane).norm())
                        });
                    }
                }
            },
        );
        // A square that turns reaches √2 times its size. Perspective can make a streak up to twice as long.
        let size = if look.point_size.is_some() { 0.0 } else { state.largest_size() };
        let margin = SQRT_2 * size + look.stretch * fastest;
        Some(Self { min: bounds.min.map(|x| x - margin), max: bounds.max.map(|x| x + margin) })
    }
}

impl EmitterState {
    /// Of the least square about a particle that holds any of them.
    pub fn largest_size(&self) -> f32 {
        let look = &self.settings().look;
        let largest = look.sizes().keys.iter().map(|key| key.value).fold(0.0, f32::max);
        largest * look.most_size_factor() * self.size_factor() * look.reach()
    }
}
