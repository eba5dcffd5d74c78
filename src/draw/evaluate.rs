//! Turns a pool's blocks into vertices, a block at a time and with vector instructions.

use super::material::PointSize;
use super::orient;
use super::vertex::{Vertex, pack_color};
use super::view::{Streak, ViewConstants};
use crate::Facing;
use crate::particle_system::emitter::EmitterState;
use crate::sim::Vec3;
use crate::sim::appearance::{Appearances, LookInputs};
use crate::sim::pool::optional_attributes::STILL;
use crate::sim::pool::{Motions, Pool};
use crate::sim::simd::{self, BLOCK, Column, Columns, Mask, padded, prefetch, vectorised};
use std::ops::Range;

/// Blocks for one thread to evaluate at a time.
pub(crate) const SHARE: usize = 64;

/// The particles of a pool on the CPU, whose vertices have yet to be worked out.
#[derive(Clone, Copy)]
pub(crate) struct PoolView<'a> {
    pub state: &'a EmitterState,
    pub pool: &'a Pool,
}

/// One block, as it appears.
pub(crate) struct EvaluatedBlock {
    pub motions: Motions,
    pub looks: Appearances<BLOCK>,
    /// As a [`Vertex`] has them.
    pub color: Column<u32>,
    pub detail: Columns,
}

impl EvaluatedBlock {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            motions: bytemuck::Zeroable::zeroed(),
            looks: Appearances::new(),
            color: [0; BLOCK],
            detail: [[0.0; BLOCK]; 3],
        }
    }

    #[inline(always)]
    pub fn vertex(&self, lane: usize) -> Vertex {
        let triple = |columns: &Columns| [columns[0][lane], columns[1][lane], columns[2][lane]];
        Vertex {
            position: triple(&self.motions.position),
            size: self.looks.size[lane],
            opacity: self.looks.color[3][lane],
            color: self.color[lane],
            detail: triple(&self.detail),
        }
    }
}

/// Particles that can be had a block at a time.
#[derive(Clone, Copy)]
pub(crate) enum BlockSource<'a> {
    Pool(PoolView<'a>),
    Vertices(&'a [Vertex]),
}

impl BlockSource<'_> {
    pub fn blocks(&self) -> usize {
        match self {
            Self::Pool(particles) => particles.pool.lists.span(),
            Self::Vertices(vertices) => vertices.len().div_ceil(BLOCK),
        }
    }

    /// How many there are in `blocks`.
    pub fn count(&self, blocks: Range<usize>) -> usize {
        match self {
            Self::Pool(particles) => particles.count(blocks),
            Self::Vertices(vertices) => vertices.len().min(blocks.end * BLOCK) - blocks.start * BLOCK,
        }
    }

    /// Puts into `evaluated` what a vertex needs of `block`, and returns who is in it.
    #[inline(always)]
    pub fn evaluate(&self, block: usize, camera: &ViewConstants, evaluated: &mut EvaluatedBlock) -> Mask {
        let vertices = match self {
            Self::Pool(particles) => return particles.evaluate(block, camera, evaluated),
            Self::Vertices(vertices) => &vertices[block * BLOCK..vertices.len().min((block + 1) * BLOCK)],
        };
        for (lane, vertex) in (0..BLOCK).zip(vertices) {
            simd::set(&mut evaluated.motions.position, lane, vertex.position.into());
            simd::set(&mut evaluated.detail, lane, vertex.detail.into());
            evaluated.looks.size[lane] = vertex.size;
            evaluated.looks.color[3][lane] = vertex.opacity;
            evaluated.color[lane] = vertex.color;
        }
        Mask::first(vertices.len())
    }
}

impl PoolView<'_> {
    /// How many are alive in `blocks`.
    pub fn count(&self, blocks: Range<usize>) -> usize {
        vectorised(
            #[inline(always)]
            || self.pool.headers[blocks].iter().map(|header| header.alive.count()).sum(),
        )
    }

    /// Works out how `block` appears, and returns who is alive in it. `evaluated` may have served this pool alone.
    pub fn evaluate(&self, block: usize, camera: &ViewConstants, evaluated: &mut EvaluatedBlock) -> Mask {
        vectorised(
            #[inline(always)]
            || self.evaluate_lanes(block, camera, evaluated),
        )
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn evaluate_lanes(&self, block: usize, camera: &ViewConstants, evaluated: &mut EvaluatedBlock) -> Mask {
        let Self { state, pool } = *self;
        let EvaluatedBlock { motions, looks, color, detail } = evaluated;
        let alive = pool.headers[block].alive;
        let count = padded(alive.end());
        let lives = &pool.lives[block];
        let look = &state.settings().look;
        *motions = pool.motions[block];
        if let Some(next) = pool.lives.get(block + 1) {
            prefetch(&next.death);
            prefetch(&next.life);
        }
        state.block_to_world(motions, count);
        let inputs = LookInputs { death: &lives.death, life: &lives.life, id: &lives.id, tint: pool.tints.get(block) };
        looks.fill(state, state.now(), inputs, count);
        pool.motions.get(block + 1).into_iter().for_each(|next| prefetch(&next.position));
        looks.apply_parameters(state, count);
        for lane in 0..count {
            color[lane] = pack_color([looks.color[0][lane], looks.color[1][lane], looks.color[2][lane]]);
        }
        pool.motions.get(block + 1).into_iter().for_each(|next| prefetch(&next.velocity));
        let points_ahead = look.stretch > 0.0 || look.mesh.is_some();
        if points_ahead || look.turns() || look.flipbook.is_some() {
            for lane in 0..count {
                let turns = looks.rotation[lane] / 360.0;
                let angle = (turns - turns.floor()) * std::f32::consts::TAU;
                simd::set(detail, lane, Vec3::new(angle, looks.frame[lane].floor(), 0.0));
            }
        }
        if look.mesh.is_some() {
            self.turn_meshes(block, camera, evaluated);
        } else if look.stretch > 0.0 && look.facing == Facing::Camera && look.ribbon.is_none() {
            alive.for_each(|lane| {
                let [place, velocity] = [&motions.position, &motions.velocity].map(|columns| simd::get(columns, lane));
                let half_width = camera.half_width(PointSize::of(look), place, looks.size[lane]);
                let Streak { across, shift } = camera.streak(place, half_width, velocity * look.stretch);
                let length = across.x.hypot(across.y);
                if length > 1e-9 {
                    detail[0][lane] += (-across.x).atan2(across.y);
                    detail[2][lane] = length;
                    simd::set(&mut motions.position, lane, place + shift);
                }
            });
        }
        alive
    }

    /// Its `velocity`, or if it has stopped, the last that it had.
    pub fn heading(&self, block: usize, lane: usize, velocity: Vec3) -> Vec3 {
        if velocity.norm_squared() > STILL * STILL {
            return velocity;
        }
        let heading = Vec3::from(self.pool.optional_attributes(block)[lane].direction);
        self.state.simulation_to_world().map_or(heading, |transform| transform.cast::<f32>() * heading)
    }

    /// Replaces each one's angle with its whole attitude, or with the picture that shows that.
    fn turn_meshes(&self, block: usize, camera: &ViewConstants, evaluated: &mut EvaluatedBlock) {
        let EvaluatedBlock { motions, looks, detail, .. } = evaluated;
        let look = &self.state.settings().look;
        let is_only_headed =
            look.keeps_heading() && look.forward.is_none() && look.tumble == 0.0 && look.pivot == [0.0; 2];
        let model = orient::model_rotation(look);
        let upright = self.state.attitude() * orient::between(Vec3::y(), look.axis.into());
        self.pool.headers[block].alive.for_each(|lane| {
            let angle = detail[0][lane];
            let mut place = simd::get(&motions.position, lane);
            let mut attitude = orient::heading(self.heading(block, lane, simd::get(&motions.velocity, lane)), angle);
            if !is_only_headed {
                let own = if look.keeps_heading() {
                    orient::rotation(attitude)
                } else {
                    upright * orient::rotation([0.0, angle, 0.0])
                };
                let turned = looks.tumble(lane, look.tumble) * own;
                place -= turned * Vec3::new(look.pivot[0], look.pivot[1], 0.0) * looks.size[lane];
                simd::set(&mut motions.position, lane, place);
                attitude = orient::attitude(turned * model);
            }
            let shown = if look.billboards { orient::nearest_picture(attitude, place, camera) } else { attitude };
            simd::set(detail, lane, shown.into());
        });
    }
}

impl crate::ParticleSystem {
    pub(crate) fn view(&self) -> PoolView<'_> {
        PoolView { state: &self.state, pool: &self.pool }
    }
}
