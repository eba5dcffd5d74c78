//! Turns a pool's blocks into vertices, a block at a time and with vector instructions.

use super::material::PointSize;
use super::orient;
use super::vertex::{Vertex, pack_color};
use super::view::{Streak, ViewConstants};
use crate::particle_system::emitter::EmitterState;
use crate::sim::Vec3;
use crate::sim::appearance::{Appearances, LookInputs};
use crate::sim::pool::optional_attributes::STILL;
use crate::sim::pool::{Motions, Pool};
use crate::sim::simd::{self, BLOCK, Column, Columns, Mask, padded, prefetch, vectorised};
use crate::{Facing, Look};
use nalgebra::Rotation3;
use std::f32::consts::TAU;
use std::ops::Range;

/// Blocks for one thread to evaluate at a time.
pub(crate) const SHARE: usize = 64;

/// The particles of a pool on the CPU, whose vertices have yet to be worked out.
#[derive(Clone, Copy)]
pub(crate) struct PoolView<'a> {
    pub state: &'a EmitterState,
    pub pool: &'a Pool,
}

/// Leaves particles out of a picture: to keep the window quick, or to compare only those that are wide enough.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ParticleFilter {
    /// Only one particle in 2 to the power of this is drawn, by birth number.
    pub halvings: u32,
    /// Flat particles that are narrower than this many pixels are left out.
    pub narrowest: f32,
}

impl ParticleFilter {
    /// The bits that must be 0 in the birth number of a particle that is drawn.
    pub fn skipped_ids(self) -> u32 {
        (1 << self.halvings) - 1
    }
}

/// One block, as it appears.
pub(crate) struct EvaluatedBlock {
    /// In the world. The velocities are there only if the look needs them. If it keeps a heading, what has stopped has
    /// the least speed that way.
    pub motions: Motions,
    pub looks: Appearances<BLOCK>,
    /// As a [`Vertex`] has them.
    pub color: Column<u32>,
    pub detail: Columns,
    /// If not, that is all zeros.
    has_detail: bool,
}

impl EvaluatedBlock {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            motions: bytemuck::Zeroable::zeroed(),
            looks: Appearances::new(),
            color: [0; BLOCK],
            detail: [[0.0; BLOCK]; 3],
            has_detail: false,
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

    /// Writes the first `WORDS` of a vertex for each of the `lanes`, as [`simd::write_rows`] does.
    pub fn write<const WORDS: usize>(&self, lanes: Mask, out: &mut [[f32; WORDS]]) {
        let Self {
            motions: Motions { position: [x, y, z], .. }, looks, color, detail: [angle, frame, stretch], ..
        } = self;
        let all = [x, y, z, &looks.size, &looks.color[3], bytemuck::cast_ref(color), angle, frame, stretch];
        simd::write_rows(std::array::from_fn(|word| all[word]), lanes, out);
    }

    /// Turns each particle the way that it goes across the picture, and lengthens it.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn draw_streaks(&mut self, look: &Look, camera: &ViewConstants, count: usize) {
        let Self { motions: Motions { position, velocity }, looks, detail, .. } = self;
        // The loop vectorises only if it cannot be writing to these.
        let (camera, stretch) = (camera.clone(), look.stretch);
        let mut half_widths = looks.size;
        if let Some(point_size) = PointSize::of(look) {
            for lane in 0..count {
                half_widths[lane] = camera.half_width(Some(point_size), simd::get(position, lane), looks.size[lane]);
            }
        }
        for lane in 0..count {
            let place = simd::get(position, lane);
            let motion = simd::scale(simd::get(velocity, lane), stretch);
            let Streak { angle, length, shift } = camera.streak(place, half_widths[lane], motion);
            detail[0][lane] += angle;
            detail[2][lane] = length;
            simd::set(position, lane, simd::add_scaled(place, shift, 1.0));
        }
    }

    /// A quad's size takes the scale of its width. Its stretch makes up the difference to that of its height.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn scale_quads(&mut self, look: &Look, camera: &ViewConstants, count: usize) {
        let Self { motions: Motions { position, .. }, looks, detail: [_, _, stretch], .. } = self;
        let count = count.min(BLOCK);
        let [mut widths, mut heights] = [[0.0; BLOCK]; 2];
        look.scale.sample(|scale| scale[0], &looks.share[..count], &mut widths);
        look.scale.sample(|scale| scale[1], &looks.share[..count], &mut heights);
        let factor = 2.0 / look.aspect_ratio();
        match PointSize::of(look) {
            _ if !look.is_scaled_unevenly() => {}
            None => {
                for lane in 0..count {
                    stretch[lane] += factor * looks.size[lane] * (heights[lane] - widths[lane]);
                }
            }
            point_size => {
                for lane in 0..count {
                    let half_width = |size: f32| camera.half_width(point_size, simd::get(position, lane), size);
                    let size = looks.size[lane];
                    stretch[lane] += factor * (half_width(size) * heights[lane] - half_width(size * widths[lane]));
                }
            }
        }
        for lane in 0..count {
            looks.size[lane] *= widths[lane];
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
        evaluated.has_detail = true;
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

    /// Starts to load what [`Self::evaluate`] will read of the first block. For a small pool that is all there is.
    pub fn prefetch(&self) {
        self.pool.headers.first().inspect(|header| prefetch(&header.alive));
        self.pool.lives.first().inspect(|lives| prefetch(&lives.death)).inspect(|lives| prefetch(&lives.life));
        self.pool.motions.first().inspect(|motions| prefetch(&motions.position));
    }

    /// Works out how `block` appears, and returns who is drawn of it: those alive that pass the camera's filter.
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
        let EvaluatedBlock { motions, looks, color, detail, has_detail } = evaluated;
        let alive = pool.headers[block].alive;
        let count = padded(alive.end());
        let lives = &pool.lives[block];
        let look = &state.settings().look;
        // The next block is asked for in parts, since a processor drops the requests that it has no room for.
        let next_lives = pool.lives.get(block + 1);
        let next_places = pool.motions.get(block + 1).map(|next| &next.position);
        next_lives.inspect(|next| prefetch(&next.death));
        motions.position = pool.motions[block].position;
        if look.stretch > 0.0 || look.keeps_heading() || state.is_local() {
            motions.velocity = pool.motions[block].velocity;
            pool.motions.get(block + 1).inspect(|next| prefetch(&next.velocity));
        }
        if look.keeps_heading() {
            self.restore_headings(block, &mut motions.velocity);
        }
        pool.add_parent_motions(block, motions);
        state.block_to_world(motions, count);
        let inputs = LookInputs { death: &lives.death, life: &lives.life, id: &lives.id, tint: pool.tints.get(block) };
        next_lives.inspect(|next| prefetch(&next.life));
        looks.fill(state, state.now(), inputs, count);
        next_places.inspect(|[x, y, _]| [x, y].into_iter().for_each(prefetch));
        looks.apply_parameters(state, count);
        for lane in 0..count {
            color[lane] = pack_color([looks.color[0][lane], looks.color[1][lane], looks.color[2][lane]]);
        }
        next_places.inspect(|[_, _, z]| prefetch(z));
        let is_stretched = look.stretch > 0.0 && look.ribbon.is_none();
        let is_scaled = look.is_scaled() && look.ribbon.is_none() && !look.is_solid();
        let scrolls = look.scrolls();
        let is_reshaped = is_stretched || is_scaled || look.mesh.is_some();
        // The last block may have left some, and the scale adds to what is there.
        if std::mem::replace(has_detail, look.turns() || look.flipbook.is_some() || scrolls || is_reshaped) {
            *detail = [[0.0; BLOCK]; 3];
        }
        if look.turns() {
            for lane in 0..count {
                let turns = looks.rotation[lane] / 360.0;
                detail[0][lane] = (turns - turns.floor()) * TAU;
            }
        }
        if look.flipbook.is_some() {
            detail[1] = looks.frame;
        } else if scrolls {
            detail[1] = looks.age;
        }
        if look.mesh.is_some() {
            self.turn_meshes(block, camera, evaluated);
        } else if is_stretched && look.facing == Facing::Camera {
            evaluated.draw_streaks(look, camera, count);
        } else if is_stretched {
            let stretch = look.stretch;
            for lane in 0..count {
                detail[2][lane] = simd::length(simd::get(&motions.velocity, lane)) * stretch;
            }
        }
        if is_scaled {
            evaluated.scale_quads(look, camera, count);
        }
        if camera.filter == ParticleFilter::default() { alive } else { self.filtered(block, camera, evaluated) }
    }

    fn filtered(&self, block: usize, camera: &ViewConstants, evaluated: &EvaluatedBlock) -> Mask {
        let look = &self.state.settings().look;
        let mut kept = Mask::of(&self.pool.lives[block].id, |id| id as u32 & camera.filter.skipped_ids() == 0);
        if camera.filter.narrowest > 0.0 && !look.is_solid() {
            let mut widths = [0.0; BLOCK];
            camera.widths(PointSize::of(look), &evaluated.motions.position, &evaluated.looks.size, BLOCK, &mut widths);
            let flatness = look.aspect_ratio().max(1.0);
            kept = kept.and(Mask::of(&widths, |width| width / flatness >= camera.filter.narrowest));
        }
        kept.and(self.pool.headers[block].alive)
    }

    /// Gives those who have stopped the least speed, in the last direction that they had.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn restore_headings(&self, block: usize, velocities: &mut Columns) {
        let mut squares = [0.0; BLOCK];
        for lane in 0..BLOCK {
            squares[lane] = simd::dot(simd::get(velocities, lane), simd::get(velocities, lane));
        }
        Mask::of(&squares, |square| square <= STILL * STILL).and(self.pool.headers[block].alive).for_each(|lane| {
            let heading = Vec3::from(self.pool.optional_attributes(block)[lane].direction);
            simd::set(velocities, lane, heading.try_normalize(0.0).unwrap_or_default() * STILL);
        });
    }

    /// Replaces each one's angle with its whole attitude, or with the picture that shows that.
    fn turn_meshes(&self, block: usize, camera: &ViewConstants, evaluated: &mut EvaluatedBlock) {
        let EvaluatedBlock { motions, looks, detail, .. } = evaluated;
        let look = &self.state.settings().look;
        let model = orient::model_rotation(look);
        let is_only_headed =
            look.keeps_heading() && model == Rotation3::identity() && look.tumble == 0.0 && look.pivot == [0.0; 2];
        let impostor_reach = look.mesh.as_ref().filter(|_| look.billboards).map_or(1.0, |mesh| mesh.data.reach);
        let upright = self.state.attitude() * orient::between(Vec3::y(), look.axis.into());
        self.pool.headers[block].alive.for_each(|lane| {
            let angle = detail[0][lane];
            let mut place = simd::get(&motions.position, lane);
            let mut attitude = orient::heading(simd::get(&motions.velocity, lane), angle);
            if !is_only_headed {
                let own = if look.keeps_heading() {
                    orient::rotation(attitude)
                } else {
                    upright * orient::rotation([0.0, angle, 0.0])
                };
                let (axis, turns) = looks.tumble(lane, look.tumble);
                let turned = Rotation3::new(axis * turns.fract() * TAU) * own;
                if look.pivot != [0.0; 2] {
                    let scale = (model * Vec3::from(look.scale.at(looks.share[lane]))).abs();
                    let pivot = Vec3::new(look.pivot[0], look.pivot[1], 0.0).component_mul(&scale);
                    place -= turned * pivot * looks.size[lane];
                }
                simd::set(&mut motions.position, lane, place);
                attitude = orient::attitude(turned * model);
            }
            let shown = if look.billboards { orient::nearest_picture(attitude, place, camera) } else { attitude };
            simd::set(detail, lane, shown.into());
            looks.size[lane] *= impostor_reach;
        });
    }
}

impl crate::ParticleSystem {
    pub(crate) fn view(&self) -> PoolView<'_> {
        PoolView { state: &self.state, pool: &self.pool }
    }
}
