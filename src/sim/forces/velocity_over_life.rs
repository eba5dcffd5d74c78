//! Steering and orbits. Each gives a part of a particle's velocity outright, as a function of its age. The launch gets
//! that part as it is at birth, and each sub-step the acceleration that changes it by as much as it should, so other
//! forces and colliders act as they always do.

use crate::particle_system::emitter::Substep;
use crate::settings::{Forces, Orbit, Tween};
use crate::sim::Vec3;
use crate::sim::pool::{BirthAttributes, Motions};
use crate::sim::random::{Draw, ParticleRng};
use crate::sim::simd::{self, Column, Columns, sin_cos};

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

fn orbit_at(orbit: &Orbit, rng: ParticleRng, age: f32, life: f32) -> AddedMotion {
    let draw = |mean: f32, noise: f32, part: usize| mean + noise * rng.signed(Draw::Orbit, part);
    let first = draw(orbit.radius, orbit.radius_noise, 0);
    let last = orbit.end_radius.map_or(first, |radius| draw(radius, orbit.end_radius_noise, 1));
    let speed = draw(orbit.speed, orbit.speed_noise, 3);
    let outward = heading(draw(orbit.angle, orbit.angle_noise, 2) + speed * age);
    let growth = (last - first) / life;
    let radius = first + growth * age;
    let around = Vec3::new(-outward.y, outward.x, 0.0);
    AddedMotion { offset: outward * radius, velocity: outward * growth + around * (radius * speed.to_radians()) }
}

fn guidance(forces: &Forces, rng: ParticleRng, age: f32, life: f32) -> AddedMotion {
    let life = life.max(1e-6);
    let mut guidance = forces.orbit.as_ref().map(|orbit| orbit_at(orbit, rng, age, life)).unwrap_or_default();
    let value = |tween: &Option<Tween>, draw: Draw| {
        tween.as_ref().map_or(0.0, |tween| tween.at(age / life, rng.ends(draw), f32::MIN..=f32::MAX))
    };
    let steering = &forces.steering;
    if steering.is_on() {
        guidance.velocity += heading(value(&steering.angle, Draw::SteeringAngle))
            * value(&steering.speed, Draw::SteeringSpeed)
            + Vec3::new(value(&steering.x, Draw::SteeringX), value(&steering.y, Draw::SteeringY), 0.0);
    }
    guidance
}

/// For the first `count` of a block of newborns, in the particles' space.
pub(crate) fn launch(substep: &Substep<'_>, lives: &BirthAttributes, count: usize, motions: &mut Motions) {
    let frame = substep.state.force_frame();
    for lane in 0..count {
        let AddedMotion { offset, velocity } =
            guidance(substep.forces, substep.state.salt.rng(lives.id[lane]), 0.0, lives.life[lane]);
        for (columns, part) in [(&mut motions.position, offset), (&mut motions.velocity, velocity)] {
            simd::set(columns, lane, simd::get(columns, lane) + frame * part);
        }
    }
}

/// How each lane's step goes: its length, the share of a velocity that drag takes, and what a unit of acceleration adds.
pub(crate) struct Steps<'a> {
    pub time: &'a Column,
    pub loss: &'a Column,
    pub e1: &'a Column,
}

pub(crate) fn add_acceleration(
    substep: &Substep<'_>,
    lives: &BirthAttributes,
    steps: Steps<'_>,
    count: usize,
    out: &mut Columns,
) {
    let frame = substep.state.force_frame();
    for lane in 0..count {
        let life = lives.life[lane];
        let rng = substep.state.salt.rng(lives.id[lane]);
        let age = life - lives.death[lane].wrapping_sub(substep.to) as f32 * 1e-9;
        let before = guidance(substep.forces, rng, (age - steps.time[lane]).max(0.0), life).velocity;
        let after = guidance(substep.forces, rng, age.max(0.0), life).velocity;
        let acceleration = (after - before * (1.0 - steps.loss[lane])) / steps.e1[lane].max(1e-7);
        simd::set(out, lane, simd::get(out, lane) + frame * acceleration);
    }
}
