//! Forces that depend on a particle's own past: on where it was born, and on its age.

use crate::particle_system::emitter::Substep;
use crate::settings::{Curve, Forces};
use crate::sim::Vec3;
use crate::sim::pool::optional_attributes::OptionalAttributes;
use crate::sim::pool::{BirthAttributes, Motions};
use crate::sim::random::Draw;
use crate::sim::simd::{self, BLOCK, Column, Columns, add_scaled, length};
use crate::sim::time::Nanos;

/// A velocity that had been multiplied by 0 could not be got back. `shaders/motion.glsl` has the same.
const LEAST_SPEED_FACTOR: f32 = 1e-3;

/// Adds the radial and the tangential acceleration at the first `count` of `places`.
#[inline(always)]
pub(crate) fn add_radial(
    substep: &Substep<'_>,
    lives: &BirthAttributes,
    optional_attributes: &Column<OptionalAttributes>,
    places: &Columns,
    count: usize,
    out: &mut Columns,
) {
    let Forces { radial, radial_noise, tangential, tangential_noise, tangential_axis, .. } = *substep.forces;
    let axis = Vec3::from(tangential_axis).normalize();
    let salt = substep.state.salt;
    for (lane, optional_attributes) in optional_attributes[..count].iter().enumerate() {
        let rng = salt.rng(lives.id[lane]);
        let away = add_scaled(simd::get(places, lane), optional_attributes.origin.into(), -1.0);
        let around = axis.cross(&away);
        let outward = (radial + radial_noise * rng.signed(Draw::Radial, 0)) / length(away).max(1e-6);
        let sideways = (tangential + tangential_noise * rng.signed(Draw::Tangential, 0)) / length(around).max(1e-6);
        simd::set(out, lane, add_scaled(add_scaled(simd::get(out, lane), away, outward), around, sideways));
    }
}

/// The `curve` at the start and at the end of a step that takes each lane's `time`, and ends `now`.
#[inline(always)]
pub(crate) fn speed_factors(
    curve: &Curve<f32>,
    lives: &BirthAttributes,
    now: Nanos,
    time: &Column,
    count: usize,
) -> [Column; 2] {
    [1.0, 0.0].map(|back| {
        let mut shares = [0.0; BLOCK];
        let mut factors = [0.0; BLOCK];
        for lane in 0..count {
            let left = lives.death[lane].wrapping_sub(now) as f32 * 1e-9 + back * time[lane];
            shares[lane] = 1.0 - left / lives.life[lane].max(1e-9);
        }
        curve.sample(|factor| *factor, &shares[..count], &mut factors[..count]);
        factors.map(|factor| factor.max(LEAST_SPEED_FACTOR))
    })
}

#[inline(always)]
pub(crate) fn launch_at_first_speed(forces: &Forces, motions: &mut Motions) {
    if let Some(curve) = &forces.speed_by_age {
        let first = curve.at(0.0).max(LEAST_SPEED_FACTOR);
        motions.velocity.as_flattened_mut().iter_mut().for_each(|speed| *speed *= first);
    }
}
