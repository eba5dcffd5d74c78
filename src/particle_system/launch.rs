//! Tutorial A's emitter: gives a block of newborns their lives, places and velocities.
//! `shaders/birth.comp` is the twin.

use super::emitter::EmitterState;
use crate::settings::{Emitter, Launch, Shape, ShapeKind};
use crate::sim::Vec3;
use crate::sim::pool::{BirthAttributes, Motions};
use crate::sim::random::{Draw, ParticleRng};
use crate::sim::simd::{self, BLOCK, Column, padded, scale, sin_cos};
use crate::sim::spawn::shape::{self, tilt};
use crate::sim::time::{Nanos, life_span};
use crate::sim::transform::pose::{Affine, turn, vector};
use nalgebra::Matrix3;
use std::ops::Range;

/// Tutorial A's direction for the angles α and β in degrees.
#[inline(always)]
pub(crate) fn aim(alpha: f32, beta: f32) -> Vec3 {
    let (sin_alpha, cos_alpha) = sin_cos(alpha / 360.0);
    let (sin_beta, cos_beta) = sin_cos(beta / 360.0);
    Vec3::new(sin_alpha * cos_beta, -cos_alpha * cos_beta, sin_beta)
}

/// How far the cosine of a launch's angle to its axis may fall below 1.
pub(crate) fn spread_depth(emitter: &Emitter) -> f32 {
    1.0 - sin_cos(emitter.spread / 360.0).1
}

pub(crate) fn shape_rotation(shape: &Shape) -> Matrix3<f32> {
    turn(vector(shape.rotation)).to_rotation_matrix().into_inner().cast()
}

/// Where an emitter is at one instant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EmitterFrame {
    pub origin: Vec3,
    /// Turns and scales both the place on the shape and the launch.
    pub rotation: Matrix3<f32>,
    /// A factor on the launch alone.
    pub speed: f32,
    /// What particles inherit.
    pub velocity: Vec3,
}

impl EmitterFrame {
    /// Takes `lanes` of `motions` from the emitter's own space into the simulation's.
    #[inline(always)]
    pub(crate) fn apply(&self, motions: &mut Motions, lanes: Range<usize>) {
        Affine { matrix: self.rotation, translation: self.origin }.transform(&mut motions.position, lanes.clone());
        let matrix = self.rotation.map(|entry| entry * self.speed);
        Affine { matrix, translation: self.velocity }.transform(&mut motions.velocity, lanes);
    }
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

/// Fills in `lives`, whose ids are given, and `motions`, in the emitter's own space. One short loop for each setting
/// that is in use, so that each vectorises and the others cost nothing.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
pub(crate) fn launch(state: &EmitterState, block: &SpawnBlock, lives: &mut BirthAttributes, motions: &mut Motions) {
    let emitter = state.emitter();
    let count = padded(block.count);
    let Motions { position, velocity } = motions;
    let mut rng = [ParticleRng::default(); BLOCK];
    for lane in 0..count {
        rng[lane] = state.salt.rng(lives.id[lane]);
        lives.life[lane] = (emitter.life + emitter.life_noise * rng[lane].signed(Draw::Life, 0)).max(0.0);
    }
    for lane in 0..block.count.min(BLOCK) {
        lives.death[lane] = block.births[lane] + life_span(lives.life[lane]) as Nanos;
    }

    // `velocity` holds the direction until the speed is known.
    let [alpha, beta] = emitter.angles;
    let [alpha_noise, beta_noise] = emitter.angle_noise;
    for lane in 0..count {
        let noise = |part| rng[lane].signed(Draw::Angles, part);
        simd::set(velocity, lane, aim(alpha + alpha_noise * noise(0), beta + beta_noise * noise(1)));
        simd::set(position, lane, Vec3::new(0.0, 0.0, 0.0));
    }
    let shape = &emitter.shape;
    let launch = emitter.launch;
    let rotation = if shape.rotation == [0.0; 3] { Matrix3::identity() } else { shape_rotation(shape) };
    if shape.kind != ShapeKind::Point || launch != Launch::Angles {
        for lane in 0..block.count {
            let numbers = shape::numbers(shape, rng[lane], lives.id[lane], block.index[lane], block.release);
            let mut sample = shape::sample(shape, &state.shape_table, numbers);
            sample.place.component_mul_assign(&Vec3::from(shape.scale));
            simd::set(position, lane, rotation * sample.place);
            if launch != Launch::Angles {
                let outward = if launch == Launch::Burst { sample.place.try_normalize(1e-12) } else { None };
                simd::set(velocity, lane, rotation * outward.unwrap_or(sample.outward));
            }
        }
    }
    if emitter.spread != 0.0 {
        let depth = spread_depth(emitter);
        for lane in 0..count {
            let cos = 1.0 - depth * rng[lane].unit(Draw::Spread, 0);
            let turns = rng[lane].unit(Draw::Spread, 1);
            let direction = tilt(simd::get(velocity, lane), cos, turns);
            simd::set(velocity, lane, direction);
        }
    }
    for lane in 0..count {
        let speed = emitter.speed + emitter.speed_noise * rng[lane].signed(Draw::Speed, 0);
        let launched = scale(simd::get(velocity, lane), speed);
        simd::set(velocity, lane, launched);
    }
    if emitter.swirl != 0.0 || launch == Launch::Burst {
        let axis = rotation * Vec3::y();
        for lane in 0..block.count {
            let place = simd::get(position, lane);
            let mut launched = simd::get(velocity, lane);
            if launch == Launch::Burst {
                launched *= place.norm();
                simd::set(position, lane, Vec3::zeros());
            }
            let around = axis.cross(&place).try_normalize(1e-6).unwrap_or_default();
            simd::set(velocity, lane, launched + around * emitter.swirl);
        }
    }
    for axis in 0..3 {
        let constant = emitter.velocity[axis];
        let noise = emitter.velocity_noise[axis];
        if (constant, noise) != (0.0, 0.0) {
            for lane in 0..count {
                velocity[axis][lane] += constant + noise * rng[lane].signed(Draw::Velocity, axis);
            }
        }
    }
}
