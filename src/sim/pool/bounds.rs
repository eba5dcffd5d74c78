//! A box that holds all of a system's particles. The step measures it, while their places are in the cache.

use super::{BlockHeader, Motions, Pool};
use crate::particle_system::emitter::EmitterState;
use crate::sim::Vec3;
use crate::sim::simd::{self, Columns, Mask, padded, simd_level};
use crate::sim::transform::pose::Affine;
use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};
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

    /// None for an empty pool. It takes every particle to be as large as one can be. A size in pixels is left to whoever
    /// knows the view.
    pub(crate) fn of(pool: &Pool, state: &EmitterState) -> Option<Self> {
        if pool.lists.active() == 0 {
            return None;
        }
        let look = &state.settings().look;
        let bounds = Self::of_middles(pool, state);
        let scaling = || state.simulation_to_world().map_or(1.0, |to_world| to_world.scaling() as f32);
        let streak = if look.stretch > 0.0 { look.stretch * pool.most_speed() * scaling() } else { 0.0 };
        // A square that turns reaches √2 times its size. Perspective can make a streak up to twice as long.
        let size = if look.point_size.is_some() { 0.0 } else { state.largest_size() };
        // A distortion needs what it looks at to be part of its picture.
        let sight = if look.distorts() { look.distortion.abs() * state.scale() } else { 0.0 };
        let margin = SQRT_2 * size + streak + sight;
        Some(Self { min: bounds.min.map(|x| x - margin), max: bounds.max.map(|x| x + margin) })
    }

    /// Around the places of a pool's particles, in the world. It must have some.
    pub(crate) fn of_middles(pool: &Pool, state: &EmitterState) -> Self {
        let Some(to_world) = state.simulation_to_world() else { return pool.extent.0 };
        let affine = Affine::from(to_world);
        let corners = pool.extent.0.corners().map(|corner| Self::around(affine.point(corner.into()).into(), 0.0));
        corners.into_iter().fold(Extent::default().0, Self::union)
    }
}

/// The least and the most of some vectors, along each axis.
#[derive(Clone, Copy)]
pub(crate) struct Extent(Bounds);

/// Of no vectors.
impl Default for Extent {
    fn default() -> Self {
        Self(Bounds { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] })
    }
}

impl Extent {
    /// Of the places of those who are alive in some blocks, and are not dying.
    pub fn of_survivors(motions: &[Motions], headers: &[BlockHeader]) -> Self {
        let survivors = headers.iter().map(|header| header.alive.without(header.dying));
        Self::of(motions.iter().map(|motions| &motions.position).zip(survivors))
    }

    /// Of the chosen lanes of each block.
    pub fn of<'a>(blocks: impl Iterator<Item = (&'a Columns, Mask)>) -> Self {
        dispatch!(simd_level(), simd => {
            let [highest, lowest] = [f32::INFINITY, f32::NEG_INFINITY].map(|end| f32x8::splat(simd, end));
            let mut least = [highest; 3];
            let mut most = [lowest; 3];
            for (columns, chosen) in blocks {
                for first in (0..padded(chosen.end())).step_by(8) {
                    let is_chosen = mask32x8::from_bitmask(simd, chosen.bits_from(first));
                    for axis in 0..3 {
                        let values = f32x8::from_slice(simd, &columns[axis][first..first + 8]);
                        least[axis] = least[axis].min(is_chosen.select(values, highest));
                        most[axis] = most[axis].max(is_chosen.select(values, lowest));
                    }
                }
            }
            let min = [least[0].reduce_min(), least[1].reduce_min(), least[2].reduce_min()];
            let max = [most[0].reduce_max(), most[1].reduce_max(), most[2].reduce_max()];
            Self(Bounds { min, max })
        })
    }

    pub fn shift(&mut self, step: Vec3) {
        [self.0.min, self.0.max] = [self.0.min, self.0.max].map(|corner| (Vec3::from(corner) + step).into());
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0.union(other.0))
    }
}

impl Pool {
    /// No particle is faster than this.
    fn most_speed(&self) -> f32 {
        let most_in = |blocks: &[Motions]| {
            let alive = self.headers[..self.lists.span()].iter().map(|header| header.alive);
            let Extent(Bounds { min, max }) = Extent::of(blocks.iter().map(|motions| &motions.velocity).zip(alive));
            simd::length(Vec3::from(max).sup(&-Vec3::from(min)))
        };
        most_in(&self.motions) + if self.parent_motions.is_empty() { 0.0 } else { most_in(&self.parent_motions) }
    }
}

impl EmitterState {
    /// Of the least square about a particle that holds any of them.
    pub fn largest_size(&self) -> f32 {
        let look = &self.settings().look;
        look.sizes().most() * look.most_size_factor() * self.size_factor() * look.reach()
    }
}
