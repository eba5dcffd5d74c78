//! Tutorial A's emitter: gives a block of newborns their lives, places and velocities.
//!
//! All of it is in the emitter's own space. [`EmitterFrame`](crate::sim::transform::EmitterFrame) then turns the launch
//! with the owner, and adds the owner's position. `shaders/birth.comp` does the same on the GPU.

use super::emitter::EmitterState;
use crate::settings::{Emitter, Launch, Shape, ShapeKind};
use crate::sim::Vec3;
use crate::sim::pool::{BirthAttributes, Motions};
use crate::sim::random::{Draw, ParticleRng};
use crate::sim::simd::{self, BLOCK, Column, Columns, padded, scale, sin_cos};
use crate::sim::spawn::shape::{self, tilt};
use crate::sim::spawn::shape_table::ShapeTable;
use crate::sim::time::{Nanos, life_span};
use crate::sim::transform::pose::{turn, vector};
use nalgebra::Matrix3;

/// Tutorial A's direction for the angles α and β in degrees: (0, 0) is down, and (180, 0) is up.
#[inline(always)]
pub(crate) fn aim(alpha: f32, beta: f32) -> Vec3 {
    // `sin_cos` takes whole turns.
    let (sin_alpha, cos_alpha) = sin_cos(alpha / 360.0);
    let (sin_beta, cos_beta) = sin_cos(beta / 360.0);
    Vec3::new(sin_alpha * cos_beta, -cos_alpha * cos_beta, sin_beta)
}

/// Who is being born.
#[derive(bytemuck::Zeroable)]
pub(crate) struct SpawnBlock {
    pub count: usize,
    pub births: Column<Nanos>,
    /// Each one's number within its batch.
    pub index: Column<u32>,
    /// Particles in a batch.
    pub release: u32,
}

/// Fills in `lives`, whose ids are given, and `motions`, in the emitter's own space.
///
/// Each step is one short loop over the block, so that it vectorises, and a setting that is not in use costs nothing.
#[inline(always)]
pub(crate) fn launch(state: &EmitterState, block: &SpawnBlock, lives: &mut BirthAttributes, motions: &mut Motions) {
    let mut rngs = [ParticleRng::default(); BLOCK];
    for (rng, &id) in rngs.iter_mut().zip(&lives.id).take(padded(block.count)) {
        *rng = state.salt.rng(id);
    }
    let launcher = Launcher { emitter: state.emitter(), block, rngs: &rngs };

    launcher.choose_lives(lives);
    // `velocity` holds a direction until the speed is applied.
    launcher.choose_directions(&mut motions.velocity);
    launcher.place_on_shape(&state.shape_table, &lives.id, motions);
    launcher.spread(&mut motions.velocity);
    launcher.apply_speed(&mut motions.velocity);
    launcher.swirl_and_burst(motions);
    launcher.add_velocity(&mut motions.velocity);
}

struct Launcher<'a> {
    emitter: &'a Emitter,
    block: &'a SpawnBlock,
    /// Each newborn's random numbers.
    rngs: &'a Column<ParticleRng>,
}

/// The tutorials' own. Tutorial A's noise is an amount times a number drawn from −1..1.
#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
impl Launcher<'_> {
    #[inline(always)]
    fn choose_lives(&self, lives: &mut BirthAttributes) {
        let Emitter { life, life_noise, .. } = *self.emitter;
        for lane in 0..padded(self.block.count) {
            lives.life[lane] = (life + life_noise * self.rngs[lane].signed(Draw::Life, 0)).max(0.0);
        }
        for lane in 0..self.block.count.min(BLOCK) {
            lives.death[lane] = self.block.births[lane] + life_span(lives.life[lane]) as Nanos;
        }
    }

    #[inline(always)]
    fn choose_directions(&self, directions: &mut Columns) {
        let [alpha, beta] = self.emitter.angles;
        let [alpha_noise, beta_noise] = self.emitter.angle_noise;
        for lane in 0..padded(self.block.count) {
            let alpha = alpha + alpha_noise * self.rngs[lane].signed(Draw::Angles, 0);
            let beta = beta + beta_noise * self.rngs[lane].signed(Draw::Angles, 1);
            simd::set(directions, lane, aim(alpha, beta));
        }
    }

    #[inline(always)]
    fn apply_speed(&self, velocities: &mut Columns) {
        let Emitter { speed, speed_noise, .. } = *self.emitter;
        for lane in 0..padded(self.block.count) {
            let speed = speed + speed_noise * self.rngs[lane].signed(Draw::Speed, 0);
            simd::set(velocities, lane, scale(simd::get(velocities, lane), speed));
        }
    }

    /// Tutorial B's initial velocity.
    #[inline(always)]
    fn add_velocity(&self, velocities: &mut Columns) {
        for axis in 0..3 {
            let constant = self.emitter.velocity[axis];
            let noise = self.emitter.velocity_noise[axis];
            if (constant, noise) != (0.0, 0.0) {
                for lane in 0..padded(self.block.count) {
                    velocities[axis][lane] += constant + noise * self.rngs[lane].signed(Draw::Velocity, axis);
                }
            }
        }
    }
}

/// What gnist adds. Tutorial B's box is one of the shapes.
#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
impl Launcher<'_> {
    /// If the launch follows the shape, this replaces the direction too.
    #[inline(always)]
    fn place_on_shape(&self, table: &ShapeTable, ids: &Column<u64>, motions: &mut Motions) {
        let Emitter { shape, launch, .. } = self.emitter;
        for lane in 0..padded(self.block.count) {
            simd::set(&mut motions.position, lane, Vec3::new(0.0, 0.0, 0.0));
        }
        if shape.kind == ShapeKind::Point && *launch == Launch::Angles {
            return;
        }
        let rotation = shape_rotation(shape);
        for lane in 0..self.block.count {
            let numbers = shape::numbers(shape, self.rngs[lane], ids[lane], self.block.index[lane], self.block.release);
            let sample = shape::sample(shape, table, numbers);
            let place = sample.place.component_mul(&Vec3::from(shape.scale));
            simd::set(&mut motions.position, lane, rotation * place);
            if *launch != Launch::Angles {
                let outward = if *launch == Launch::Burst { place.try_normalize(1e-12) } else { None };
                simd::set(&mut motions.velocity, lane, rotation * outward.unwrap_or(sample.outward));
            }
        }
    }

    /// Tilts each direction at random, within a cone.
    #[inline(always)]
    fn spread(&self, directions: &mut Columns) {
        if self.emitter.spread == 0.0 {
            return;
        }
        let depth = spread_depth(self.emitter);
        for lane in 0..padded(self.block.count) {
            let cos = 1.0 - depth * self.rngs[lane].unit(Draw::Spread, 0);
            let turns = self.rngs[lane].unit(Draw::Spread, 1);
            simd::set(directions, lane, tilt(simd::get(directions, lane), cos, turns));
        }
    }

    /// A swirl adds a velocity around the shape's axis. A burst starts at the middle, and grows into the shape.
    #[inline(always)]
    fn swirl_and_burst(&self, motions: &mut Motions) {
        let Emitter { swirl, launch, ref shape, .. } = *self.emitter;
        if swirl == 0.0 && launch != Launch::Burst {
            return;
        }
        let axis = shape_rotation(shape) * Vec3::y();
        for lane in 0..self.block.count {
            let place = simd::get(&motions.position, lane);
            let mut velocity = simd::get(&motions.velocity, lane);
            if launch == Launch::Burst {
                velocity *= place.norm();
                simd::set(&mut motions.position, lane, Vec3::zeros());
            }
            let around = axis.cross(&place).try_normalize(1e-6).unwrap_or_default();
            simd::set(&mut motions.velocity, lane, velocity + around * swirl);
        }
    }
}

/// How far the cosine of a launch's angle to its axis may fall below 1.
pub(crate) fn spread_depth(emitter: &Emitter) -> f32 {
    1.0 - sin_cos(emitter.spread / 360.0).1
}

pub(crate) fn shape_rotation(shape: &Shape) -> Matrix3<f32> {
    if shape.rotation == [0.0; 3] {
        return Matrix3::identity();
    }
    turn(vector(shape.rotation)).to_rotation_matrix().into_inner().cast()
}
