//! Radial and tangential acceleration, about the place where the emitter was at each particle's birth.

use super::ForceBlock;
use crate::settings::Forces;
use crate::sim::Vec3;
use crate::sim::random::Draw;
use crate::sim::simd::{self, Columns, add_scaled, length};
use crate::sim::substep::Substep;

#[inline(always)]
pub(super) fn add(block: &ForceBlock<'_>, places: &Columns, substep: &Substep<'_>, out: &mut Columns) {
    let Forces { radial, radial_noise, tangential, tangential_noise, tangential_axis, .. } = *substep.forces;
    let axis = Vec3::from(tangential_axis).normalize();
    let salt = substep.state.salt;
    for (lane, attributes) in block.optional_attributes[..block.count].iter().enumerate() {
        let rng = salt.rng(block.lives.id[lane]);
        let origin = Vec3::from(attributes.origin);
        let origin = substep.effect_space.map_or(origin, |space| space.from_simulation.point(origin));
        let away = add_scaled(simd::get(places, lane), origin, -1.0);
        let around = axis.cross(&away);
        let outward = (radial + radial_noise * rng.signed(Draw::Radial, 0)) / length(away).max(1e-6);
        let sideways = (tangential + tangential_noise * rng.signed(Draw::Tangential, 0)) / length(around).max(1e-6);
        simd::set(out, lane, add_scaled(add_scaled(simd::get(out, lane), away, outward), around, sideways));
    }
}
