//! The flashes and the sounds that releases have set off.

use crate::settings::Flash;
use crate::sim::Vec3;
use crate::sim::time::{Nanos, seconds_f32};
use crate::{EventKind, ParticleSystem};

/// More flashes or sounds than this at once could not be told apart.
pub(crate) const MOST: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct Cues {
    flashes: Vec<(Nanos, Flash)>,
    #[cfg(feature = "app")]
    pub sounds: crate::app::export::sounds::Sounds,
}

impl Cues {
    pub(super) fn clear(&mut self) {
        self.flashes.clear();
        #[cfg(feature = "app")]
        self.sounds.clear();
    }

    pub(super) fn forget(&mut self, now: Nanos) {
        self.flashes.retain(|(at, flash)| seconds_f32(now - at) < flash.duration);
        #[cfg(feature = "app")]
        self.sounds.forget(now);
    }

    pub(super) fn note(&mut self, system: &ParticleSystem) {
        let settings = system.settings();
        for burst in system.log.events.iter().rev().filter(|event| event.kind == EventKind::Burst).take(MOST) {
            if let Some(flash) = settings.flash.clone().filter(|_| self.flashes.len() < MOST) {
                self.flashes.push((burst.at, flash));
            }
            #[cfg(feature = "app")]
            self.sounds.note(system, burst);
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
