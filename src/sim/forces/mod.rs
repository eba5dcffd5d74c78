//! Works out each particle's acceleration for a sub-step.
//!
//! The tutorial's gravity and wind are one constant for the whole system. Its drag is part of the
//! [analytic step](super::motion::analytic). The other forces differ from particle to particle, and are listed in
//! [`add_forces`]. They are worked out in the effect's own space, so none of them has to know that its instance is
//! moved, turned or scaled.

pub(crate) mod fields;
mod radial;
pub(crate) mod velocity_over_life;

use super::Vec3;
use super::motion::analytic::BlockSteps;
use super::pool::optional_attributes::OptionalAttributes;
use super::pool::{BirthAttributes, Motions};
use super::simd::{self, BLOCK, Column, Columns, add_scaled};
use super::substep::Substep;
use super::transform::pose::Affine;

/// One block of particles, as it is stored at the start of the sub-step.
pub(crate) struct ForceBlock<'a> {
    /// How many lanes are in use, rounded up to whole vectors.
    pub count: usize,
    pub motions: &'a Motions,
    pub lives: &'a BirthAttributes,
    pub optional_attributes: &'a Column<OptionalAttributes>,
    pub steps: &'a BlockSteps,
}

/// Adds each force at `places` to `out`. Both are in the effect's own space, as the settings are.
#[inline(always)]
fn add_forces(block: &ForceBlock<'_>, places: &Columns, substep: &Substep<'_>, out: &mut Columns) {
    let forces = substep.forces;
    if !substep.waves.is_empty() {
        fields::add_turbulence(substep.waves, places, block.count, out);
    }
    for vortex in substep.state.vortices() {
        fields::add_vortex(vortex, places, block.count, out);
    }
    for attractor in substep.state.attractors() {
        fields::add_attractor(attractor, places, block.count, out);
    }
    if forces.is_radial() {
        radial::add(block, places, substep, out);
    }
    if forces.is_guided() {
        velocity_over_life::add_steering_and_orbit(block, substep, out);
    }
}

/// Writes the whole acceleration but for drag to `out`, in simulation space. `midpoints` is room to work in.
#[inline(always)]
pub(crate) fn accelerate(block: &ForceBlock<'_>, substep: &Substep<'_>, midpoints: &mut Columns, out: &mut Columns) {
    let count = block.count.min(BLOCK);
    if !substep.has_fields {
        return fill(out, count, substep.constant_acceleration);
    }
    find_midpoints(block, midpoints);
    // In an instance that is transformed, the constant part is added on the way back from the effect's space.
    fill(out, count, if substep.effect_space.is_some() { Vec3::zeros() } else { substep.constant_acceleration });
    if let Some(space) = substep.effect_space {
        space.from_simulation.transform(midpoints, 0..count);
    }
    add_forces(block, midpoints, substep, out);
    if let Some(space) = substep.effect_space {
        Affine { translation: substep.constant_acceleration, ..space.to_simulation }.transform(out, 0..count);
    }
    velocity_over_life::apply_speed_by_age(block, substep, out);
    velocity_over_life::apply_speed_limit(block, substep, out);
}

/// Forces are taken half way through the step and held constant. Without drag that is the leapfrog method, under which
/// orbits neither gain nor lose energy.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
fn find_midpoints(block: &ForceBlock<'_>, midpoints: &mut Columns) {
    let Motions { position, velocity } = block.motions;
    for axis in 0..3 {
        for lane in 0..block.count.min(BLOCK) {
            midpoints[axis][lane] = position[axis][lane] + velocity[axis][lane] * 0.5 * block.steps.time[lane];
        }
    }
}

#[inline(always)]
fn fill(out: &mut Columns, count: usize, value: Vec3) {
    out[0][..count].fill(value.x);
    out[1][..count].fill(value.y);
    out[2][..count].fill(value.z);
}

/// Adds `field`, taken at the first `count` of `places`, to `out`.
#[inline(always)]
fn add_field(places: &Columns, count: usize, out: &mut Columns, field: impl Fn(Vec3) -> Vec3) {
    for lane in 0..count.min(BLOCK) {
        let sum = add_scaled(simd::get(out, lane), field(simd::get(places, lane)), 1.0);
        simd::set(out, lane, sum);
    }
}
