//! Settings that act on the velocity itself: steering, orbits, `speed_by_age` and the speed limit.
//!
//! Each becomes the acceleration that leads to the right velocity by the end of the sub-step. So the other forces and
//! the colliders act as they always do.

use super::ForceBlock;
use crate::settings::{Forces, Orbit, Tween, TweenTarget};
use crate::sim::Vec3;
use crate::sim::motion::analytic::AnalyticStep;
use crate::sim::pool::{BirthAttributes, Motions};
use crate::sim::random::{Draw, ParticleRng};
use crate::sim::simd::{self, BLOCK, Columns, add_scaled, length, scale, sin_cos};
use crate::sim::substep::Substep;
use crate::sim::transform::pose::vector;
use nalgebra::Vector3;

/// A velocity that had been multiplied by 0 could not be got back. `shaders/motion.glsl` has the same.
const LEAST_SPEED_FACTOR: f32 = 1e-3;

/// What steering and the orbit add for one particle at one age, in the effect's own space.
#[derive(Default)]
struct AddedMotion {
    offset: Vec3,
    velocity: Vec3,
}

fn heading(degrees: f32) -> Vec3 {
    let (sin, cos) = sin_cos(degrees / 360.0);
    Vec3::new(cos, sin, 0.0)
}

/// Where +x and +y go under the shortest turn from +z to the orbit's axis.
#[derive(Clone, Copy)]
struct OrbitPlane {
    x: Vec3,
    y: Vec3,
}

impl OrbitPlane {
    fn of(forces: &Forces) -> Self {
        // A ramp from one axis to its opposite passes through zero.
        let axis = forces.orbit.as_ref().and_then(|orbit| vector(orbit.axis).try_normalize(0.0));
        let axis = axis.unwrap_or(Vector3::z());
        // Towards −z no turn is the shortest, and half a turn about x will do.
        let share = if axis.z < 1e-12 - 1.0 { 0.0 } else { axis.x / (1.0 + axis.z) };
        let x = Vector3::x() - (axis + Vector3::z()) * share;
        Self { x: x.cast(), y: axis.cross(&x).cast() }
    }
}

fn orbit_at(orbit: &Orbit, plane: OrbitPlane, rng: ParticleRng, age: f32, life: f32) -> AddedMotion {
    let draw = |mean: f32, noise: f32, part: usize| mean + noise * rng.signed(Draw::Orbit, part);
    let first = draw(orbit.radius, orbit.radius_noise, 0);
    let last = orbit.end_radius.map_or(first, |radius| draw(radius, orbit.end_radius_noise, 1));
    let speed = draw(orbit.speed, orbit.speed_noise, 3);
    let (sin, cos) = sin_cos((draw(orbit.angle, orbit.angle_noise, 2) + speed * age) / 360.0);
    let outward = add_scaled(scale(plane.x, cos), plane.y, sin);
    let around = add_scaled(scale(plane.y, cos), plane.x, -sin);
    let growth = (last - first) / life;
    let radius = first + growth * age;
    AddedMotion { offset: outward * radius, velocity: outward * growth + around * (radius * speed.to_radians()) }
}

fn added_motion(forces: &Forces, plane: OrbitPlane, rng: ParticleRng, age: f32, life: f32) -> AddedMotion {
    let life = life.max(1e-6);
    let mut added_motion =
        forces.orbit.as_ref().map(|orbit| orbit_at(orbit, plane, rng, age, life)).unwrap_or_default();
    let value = |tween: &Option<Tween>, draw: Draw| {
        tween.as_ref().map_or(0.0, |tween| tween.at(age / life, rng.ends(draw), TweenTarget::Sum))
    };
    let steering = &forces.steering;
    if steering.is_on() {
        added_motion.velocity += heading(value(&steering.angle, Draw::SteeringAngle))
            * value(&steering.speed, Draw::SteeringSpeed)
            + Vec3::new(value(&steering.x, Draw::SteeringX), value(&steering.y, Draw::SteeringY), 0.0);
    }
    added_motion
}

/// Gives the first `count` of a block of newborns what these settings give at age 0.
#[inline(always)]
pub(crate) fn launch(substep: &Substep<'_>, lives: &BirthAttributes, count: usize, motions: &mut Motions) {
    if substep.forces.is_guided() {
        launch_steering_and_orbit(substep, lives, count, motions);
    }
    if let Some(curve) = &substep.forces.speed_by_age {
        let first = curve.at(0.0).max(LEAST_SPEED_FACTOR);
        motions.velocity.as_flattened_mut().iter_mut().for_each(|speed| *speed *= first);
    }
}

fn launch_steering_and_orbit(substep: &Substep<'_>, lives: &BirthAttributes, count: usize, motions: &mut Motions) {
    let plane = OrbitPlane::of(substep.forces);
    for lane in 0..count {
        let AddedMotion { offset, velocity } =
            added_motion(substep.forces, plane, substep.state.salt.rng(lives.id[lane]), 0.0, lives.life[lane]);
        for (columns, part) in [(&mut motions.position, offset), (&mut motions.velocity, velocity)] {
            let part = substep.effect_space.map_or(part, |space| space.to_simulation.matrix * part);
            simd::set(columns, lane, simd::get(columns, lane) + part);
        }
    }
}

pub(super) fn add_steering_and_orbit(block: &ForceBlock<'_>, substep: &Substep<'_>, out: &mut Columns) {
    let ForceBlock { lives, steps, .. } = block;
    let plane = OrbitPlane::of(substep.forces);
    for lane in 0..block.count {
        let life = lives.life[lane];
        let rng = substep.state.salt.rng(lives.id[lane]);
        let age = life - lives.death[lane].wrapping_sub(substep.to) as f32 * 1e-9;
        let before = added_motion(substep.forces, plane, rng, (age - steps.time[lane]).max(0.0), life).velocity;
        let after = added_motion(substep.forces, plane, rng, age.max(0.0), life).velocity;
        let acceleration = (after - before * (1.0 - steps.loss[lane])) / steps.e1[lane].max(1e-7);
        simd::set(out, lane, simd::get(out, lane) + acceleration);
    }
}

/// The stored velocity has the factor in it. This changes `acceleration` to end the step with the new factor.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
pub(super) fn apply_speed_by_age(block: &ForceBlock<'_>, substep: &Substep<'_>, acceleration: &mut Columns) {
    let Some(curve) = &substep.forces.speed_by_age else { return };
    let ForceBlock { count, motions, lives, steps, .. } = *block;
    let [start, end] = [1.0, 0.0].map(|steps_back| {
        let mut shares = [0.0; BLOCK];
        let mut factors = [0.0; BLOCK];
        for lane in 0..count {
            let left = lives.death[lane].wrapping_sub(substep.to) as f32 * 1e-9 + steps_back * steps.time[lane];
            shares[lane] = 1.0 - left / lives.life[lane].max(1e-9);
        }
        curve.sample(|factor| *factor, &shares[..count], &mut factors[..count]);
        factors.map(|factor| factor.max(LEAST_SPEED_FACTOR))
    });
    for axis in 0..3 {
        for lane in 0..count.min(BLOCK) {
            let kept = motions.velocity[axis][lane] * (1.0 - steps.loss[lane]);
            let gain = kept * (end[lane] / start[lane] - 1.0) / steps.e1[lane].max(1e-7);
            acceleration[axis][lane] = acceleration[axis][lane] * end[lane] + gain;
        }
    }
}

/// The orbit's part of each velocity, so many `seconds` before the sub-step ends. The speed limit leaves that alone, or
/// a particle would fall behind its orbit.
fn orbit_velocities(orbit: &Orbit, lives: &BirthAttributes, seconds: &[f32], substep: &Substep<'_>) -> Columns {
    let plane = OrbitPlane::of(substep.forces);
    let mut velocities = [[0.0; BLOCK]; 3];
    for (lane, seconds) in seconds.iter().enumerate() {
        let life = lives.life[lane].max(1e-6);
        let age = (life - lives.death[lane].wrapping_sub(substep.to) as f32 * 1e-9 - seconds).max(0.0);
        let factor = substep.forces.speed_by_age.as_ref().map_or(1.0, |curve| curve.at(age / life));
        let own = orbit_at(orbit, plane, substep.state.salt.rng(lives.id[lane]), age, life).velocity;
        let velocity = substep.effect_space.map_or(own, |space| space.to_simulation.matrix * own);
        simd::set(&mut velocities, lane, velocity * factor.max(LEAST_SPEED_FACTOR));
    }
    velocities
}

static NO_ORBIT: Columns = [[0.0; BLOCK]; 3];

/// Slows those that start the sub-step over the limit. `seconds` is the length of each one's step.
#[inline(always)]
pub(crate) fn clamp_speed(velocity: &mut Columns, lives: &BirthAttributes, seconds: &[f32], substep: &Substep<'_>) {
    let Some(limit) = speed_limit(substep) else { return };
    let orbit = substep.forces.orbit.as_ref().map(|orbit| orbit_velocities(orbit, lives, seconds, substep));
    let orbit = orbit.as_ref().unwrap_or(&NO_ORBIT);
    for lane in 0..seconds.len().min(BLOCK) {
        let own = add_scaled(simd::get(velocity, lane), simd::get(orbit, lane), -1.0);
        simd::set(velocity, lane, add_scaled(within(own, limit), simd::get(orbit, lane), 1.0));
    }
}

/// The limit acts through the acceleration, so that it holds all through the sub-step.
#[inline(always)]
pub(super) fn apply_speed_limit(block: &ForceBlock<'_>, substep: &Substep<'_>, acceleration: &mut Columns) {
    let Some(limit) = speed_limit(substep) else { return };
    let at_end = |orbit: &Orbit| orbit_velocities(orbit, block.lives, &[0.0; BLOCK][..block.count], substep);
    let orbit = substep.forces.orbit.as_ref().map(at_end);
    let orbit = orbit.as_ref().unwrap_or(&NO_ORBIT);
    for lane in 0..block.count.min(BLOCK) {
        let free = simd::get(acceleration, lane);
        let AnalyticStep { loss, e1, .. } = block.steps.get(lane);
        let end = add_scaled(scale(simd::get(&block.motions.velocity, lane), 1.0 - loss), free, e1);
        let own = add_scaled(end, simd::get(orbit, lane), -1.0);
        let excess = add_scaled(own, within(own, limit), -1.0);
        simd::set(acceleration, lane, add_scaled(free, excess, -1.0 / e1.max(1e-6)));
    }
}

#[inline(always)]
fn speed_limit(substep: &Substep<'_>) -> Option<f32> {
    Some(substep.forces.max_speed? * substep.effect_space.map_or(1.0, |space| space.scale))
}

#[inline(always)]
fn within(velocity: Vec3, limit: f32) -> Vec3 {
    scale(velocity, (limit / length(velocity).max(1e-20)).min(1.0))
}
