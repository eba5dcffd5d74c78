//! The flashes and the sounds that a player's releases have set off.

use crate::settings::{Flash, Sound};
use crate::sim::Vec3;
use crate::sim::random::ParticleRng;
use crate::sim::time::{Nanos, SECOND, seconds_f32};
use crate::{EventKind, ParticleSystem};

/// More flashes or sounds than this at once could not be told apart.
const MOST: usize = 1024;
/// A sound that nobody has taken is forgotten after this long.
const SOUND_MEMORY: Nanos = 20 * SECOND;

/// A sound, where and when it is made.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the program plays sounds"))]
pub(crate) struct SoundCue {
    pub at: Nanos,
    pub position: Vec3,
    pub sound: Sound,
    /// No two bangs are alike.
    pub rng: ParticleRng,
}

#[derive(Clone, Default)]
pub(crate) struct Cues {
    flashes: Vec<(Nanos, Flash)>,
    sounds: Vec<SoundCue>,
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
        for burst in system.log.events.iter().rev().filter(|event| event.kind == EventKind::Burst).take(MOST) {
            if let Some(flash) = settings.flash.filter(|_| self.flashes.len() < MOST) {
                self.flashes.push((burst.at, flash));
            }
            if let Some(sound) = settings.sound.filter(|_| self.sounds.len() < MOST) {
                let rng = system.state.salt.rng(burst.identity.id);
                self.sounds.push(SoundCue {
                    at: burst.at,
                    position: system.state.site.point(burst.position),
                    sound,
                    rng,
                });
            }
        }
    }

    /// The red, green and blue that the flashes add to the sky. Each dies away as (1 − age/duration)².
    pub(super) fn light(&self, now: Nanos) -> [f32; 3] {
        let light = |(at, Flash { color, duration, .. }): &(Nanos, Flash)| {
            Vec3::new(color.r, color.g, color.b) * color.a * (1.0 - seconds_f32(now - at) / duration).max(0.0).powi(2)
        };
        self.flashes.iter().map(light).sum::<Vec3>().into()
    }
}

#[cfg(feature = "app")]
impl super::Player {
    /// The sounds that have been set off since the last call.
    pub(crate) fn take_sounds(&mut self) -> Vec<SoundCue> {
        self.cues.as_mut().map(|cues| std::mem::take(&mut cues.sounds)).unwrap_or_default()
    }
}
