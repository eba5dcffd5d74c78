//! The sounds that a player's releases have set off, which wait for the speaker or for an export.

use crate::player::cues::MOST;
use crate::sim::Vec3;
use crate::sim::events::RawEvent;
use crate::sim::random::ParticleRng;
use crate::sim::time::{Nanos, SECOND};
use crate::{ParticleSystem, Player, Sound};

/// A sound that nobody has taken is forgotten after this long.
const SOUND_MEMORY: Nanos = 20 * SECOND;

/// A sound, where and when it is made.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub at: Nanos,
    pub position: Vec3,
    pub sound: Sound,
    /// No two bangs are alike.
    pub rng: ParticleRng,
}

#[derive(Clone, Default)]
pub(crate) struct Sounds(Vec<Cue>);

impl Sounds {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn forget(&mut self, now: Nanos) {
        self.0.retain(|cue| now - cue.at < SOUND_MEMORY);
    }

    pub fn note(&mut self, system: &ParticleSystem, burst: &RawEvent) {
        if let Some(sound) = system.settings().sound.clone().filter(|_| self.0.len() < MOST) {
            let rng = system.state.salt.rng(burst.identity.id);
            self.0.push(Cue { at: burst.at, position: burst.position, sound, rng });
        }
    }
}

impl Player {
    /// The sounds that have been set off since the last call.
    pub(crate) fn take_sounds(&mut self) -> Vec<Cue> {
        self.cues.as_mut().map(|cues| std::mem::take(&mut cues.sounds.0)).unwrap_or_default()
    }
}
