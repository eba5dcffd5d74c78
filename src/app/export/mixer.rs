//! Mixes a scene's sounds as they reach the camera: later and fainter with distance, and from their side.

use super::synth;
use crate::Camera;
use crate::app::export::sounds::Cue;
use crate::sim::Vec3;
use crate::sim::time::seconds;

/// In world units, taken as metres, a second.
const SPEED_OF_SOUND: f64 = 343.0;
/// A sound that would begin while this many play or wait is left out.
const MOST_VOICES: usize = 96;

/// A sound on its way to the listener.
pub(crate) struct Voice {
    /// The sample, on the scene's clock, at which it arrives.
    start: i64,
    samples: Vec<f32>,
    /// Left and right.
    gains: [f32; 2],
}

impl Voice {
    pub fn new(cue: &Cue, camera: &Camera, rate: u32) -> Self {
        let offset = cue.position - Vec3::from(camera.eye);
        let side = (offset.dot(&camera.axes()[0]) / offset.norm().max(1e-6)).clamp(-1.0, 1.0);
        // Volume is as heard from the camera's target, so a scene sounds the same at any scale.
        let gain = 0.6 * cue.sound.volume * (camera.distance() / offset.norm().max(1e-6)).min(2.0);
        Self {
            start: (arrival(cue, camera) * f64::from(rate)).round() as i64,
            samples: synth::synthesise(cue.sound.kind, rate, cue.rng.stream()),
            gains: [1.0 - side, 1.0 + side].map(|share| gain * share.sqrt()),
        }
    }
}

fn arrival(cue: &Cue, camera: &Camera) -> f64 {
    seconds(cue.at) + f64::from((cue.position - Vec3::from(camera.eye)).norm()) / SPEED_OF_SOUND
}

pub(crate) struct Mixer {
    pub rate: u32,
    /// The next sample, on the scene's clock.
    pub cursor: i64,
    voices: Vec<Voice>,
}

impl Mixer {
    /// A silent mixer at `time` seconds.
    pub fn new(rate: u32, time: f64) -> Self {
        Self { rate, cursor: (time * f64::from(rate)).round() as i64, voices: Vec::new() }
    }

    /// Whether there is room for `cue`, and some of it is still to be heard.
    pub fn wants(&self, cue: &Cue, camera: &Camera) -> bool {
        let end = arrival(cue, camera) + f64::from(synth::length(cue.sound.kind));
        self.voices.len() < MOST_VOICES && end * f64::from(self.rate) > self.cursor as f64
    }

    /// Calls the present `time` from now on. What is playing or on its way goes on undisturbed.
    #[cfg(feature = "sound")]
    pub fn set_clock(&mut self, time: f64) {
        let shift = Self::new(self.rate, time).cursor - self.cursor;
        self.cursor += shift;
        self.voices.iter_mut().for_each(|voice| voice.start = voice.start.saturating_add(shift));
    }

    pub fn add(&mut self, voice: Voice) {
        self.voices.push(voice);
    }

    /// The next sample, left and right. Loud sums are bent into −1..1 rather than cut.
    pub fn next_sample(&mut self) -> [f32; 2] {
        let now = self.cursor;
        let mut sum = [0.0_f32; 2];
        self.voices.retain(|voice| {
            let Ok(index) = usize::try_from(now.saturating_sub(voice.start)) else { return true };
            let Some(sample) = voice.samples.get(index) else { return false };
            sum = [0, 1].map(|ear| sum[ear] + sample * voice.gains[ear]);
            true
        });
        self.cursor += 1;
        sum.map(f32::tanh)
    }
}
