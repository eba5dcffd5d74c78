//! [`Particle`]: one live particle, as callers see it.
//!
//! The tutorials keep one struct for each particle. Here the fields lie in the columns of a
//! [`Pool`](crate::sim::pool::Pool), and a `Particle` is put together from them on request.

use super::emitter::EmitterState;
use crate::settings::Color;
use crate::sim::Vec3;
use crate::sim::appearance::Appearances;
use crate::sim::events::Identity;
use crate::sim::time::Nanos;

/// A live particle, as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "C_PARTICLE", alias = "FireWork")]
pub struct Particle {
    /// Its birth number in its system, from 0.
    pub id: u64,
    /// Seconds since its birth.
    pub age: f32,
    /// The age at which it dies.
    pub life: f32,
    /// Where it is.
    pub position: [f32; 3],
    /// Its velocity.
    pub velocity: [f32; 3],
    /// Half its width in world units, or its width in pixels if the look has a `point_size`. Noise is included.
    pub size: f32,
    /// Its colour, with noise, tint and fade.
    pub color: Color,
    /// What its red, green and blue are multiplied by as it is drawn.
    pub intensity: f32,
    /// Its angle on the screen, in degrees anticlockwise.
    pub rotation: f32,
    /// The flipbook's frame that it shows, from 0.
    pub frame: u32,
}

impl Particle {
    /// The red, green and blue that it gives off, for a game to make a lamp of: its colour, times its opacity and its
    /// intensity. They may be above 1.
    pub fn light(&self) -> [f32; 3] {
        let Color { r, g, b, a } = self.color;
        [r, g, b].map(|channel| channel * a * self.intensity)
    }

    pub(crate) fn new(state: &EmitterState, identity: Identity, now: Nanos, position: Vec3, velocity: Vec3) -> Self {
        let mut looks = Appearances::of_one(state, identity, now);
        looks.apply_parameters(state, 1);
        // Adding 0 turns −0 into 0.
        let plain = |vector: Vec3| vector.map(|component| component + 0.0).into();
        Self {
            id: identity.id,
            age: looks.age[0].min(identity.life.next_down()),
            life: identity.life,
            position: plain(position),
            velocity: plain(velocity),
            size: looks.size[0],
            color: looks.color.map(|[channel]| channel).into(),
            intensity: state.settings().look.intensity.at(looks.share[0]),
            rotation: looks.rotation[0],
            frame: looks.frame[0] as u32,
        }
    }
}
