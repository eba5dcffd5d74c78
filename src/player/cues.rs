//! The flashes and the sounds that releases have set off.

use crate::settings::{Flash, Sound};
use crate::sim::Vec3;
use crate::sim::random::Dice;
use crate::sim::time::{Nanos, SECOND, seconds_f32};
use crate::{EventKind, ParticleSystem};

/// More flashes or sounds than this at once could not be told apart.
const MOST: usize = 1024;
/// A sound that nobody has taken is forgotten after this long.
const SOUND_MEMORY: Nanos = 20 * SECOND;

/// A sound, where and when it is made.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub at: Nanos,
    pub position: Vec3,
    pub sound: Sound,
    /// No two bangs are alike.
    pub dice: Dice,
}

#[derive(Clone, Default)]
pub(crate) struct Cues {
    flashes: Vec<(Nanos, Flash)>,
    sounds: Vec<Cue>,
}

impl Cues {
    pub(super) fn clear(&mut self) {
        self.flashes.clear();
        self.sounds.clear();
    }

    pub(super) fn forget(&mut self, now: Nanos) {
        self.flashes.retain(|(at, flash)| seconds_f32(now - at) < flash.duration);
        self.sounds.retain(|cue| now - cue.at < SOUND_MEMORY);
    }

    pub(super) fn note(&mut self, system: &ParticleSystem) {
        let settings = system.settings();
        for burst in
            system.journal.incidents.iter().rev().filter(|incident| incident.kind == EventKind::Burst).take(MOST)
        {
            if let Some(flash) = settings.flash.clone().filter(|_| self.flashes.len() < MOST) {
                self.flashes.push((burst.at, flash));
            }
            if let Some(sound) = settings.sound.clone().filter(|_| self.sounds.len() < MOST) {
                self.sounds.push(Cue {
                    at: burst.at,
                    position: burst.position,
                    sound,
                    dice: system.source.salt.dice(burst.who.id),
                });
            }
        }
    }

    /// The red, green and blue that the flashes add to the sky. Each dies away as (1 − age/duration)².
    pub(super) fn light(&self, now: Nanos) -> [f32; 3] {
        let light = |(at, Flash { color, duration }): &(Nanos, Flash)| {
            Vec3::new(color.r, color.g, color.b) * color.a * (1.0 - seconds_f32(now - at) / duration).max(0.0).powi(2)
        };
        self.flashes.iter().map(light).sum::<Vec3>().into()
    }
}

#[cfg(feature = "app")]
impl super::Player {
    /// The sounds that have been set off since the last call.
    pub(crate) fn take_sounds(&mut self) -> Vec<Cue> {
        self.cues.as_mut().map(|cues| std::mem::take(&mut cues.sounds)).unwrap_or_default()
    }
}
