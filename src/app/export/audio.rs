//! A scene's sound. Each bang is synthesised, mixed as it reaches the camera (later and fainter with distance, and from
//! its side), and recorded to a WAV file.

use super::temp_file::TempFile;
use crate::effect::cues::SoundCue;
use crate::sim::Vec3;
use crate::sim::random::fraction;
use crate::sim::time::seconds;
use crate::{Camera, Player, SoundKind};
use anyhow::Result;
use hound::{SampleFormat, WavSpec, WavWriter};
use rand::Rng;
use std::f32::consts::TAU;
use std::fs::File;
use std::io::BufWriter;

/// In world units, taken as metres, a second.
const SPEED_OF_SOUND: f64 = 343.0;
/// A sound that would begin while this many play or wait is left out.
const MOST_VOICES: usize = 96;

/// A sound on its way to the listener.
pub struct Voice {
    /// The sample, on the scene's clock, at which it arrives.
    start: i64,
    samples: Vec<f32>,
    /// Left and right.
    gains: [f32; 2],
}

impl Voice {
    pub fn new(cue: &SoundCue, camera: &Camera, rate: u32) -> Self {
        let offset = cue.position - Vec3::from(camera.eye);
        let side = (offset.dot(&camera.axes()[0]) / offset.norm().max(1e-6)).clamp(-1.0, 1.0);
        // Volume is as heard from the camera's target, so a scene sounds the same at any scale.
        let gain = 0.6 * cue.sound.volume * (camera.distance() / offset.norm().max(1e-6)).min(2.0);
        Self {
            start: (arrival(cue, camera) * f64::from(rate)).round() as i64,
            samples: synthesise(cue.sound.kind, rate, cue.rng.stream()),
            gains: [1.0 - side, 1.0 + side].map(|share| gain * share.sqrt()),
        }
    }
}

fn arrival(cue: &SoundCue, camera: &Camera) -> f64 {
    seconds(cue.at) + f64::from((cue.position - Vec3::from(camera.eye)).norm()) / SPEED_OF_SOUND
}

/// When the last of it has reached the camera.
pub fn end(cue: &SoundCue, camera: &Camera) -> f64 {
    arrival(cue, camera) + f64::from(sound_length(cue.sound.kind))
}

pub struct Mixer {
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
    pub fn wants(&self, cue: &SoundCue, camera: &Camera) -> bool {
        self.voices.len() < MOST_VOICES && end(cue, camera) * f64::from(self.rate) > self.cursor as f64
    }

    /// Sets the clock to `time`. Sounds that are playing or waiting shift with it, and so go on undisturbed.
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

/// How many seconds a sound lasts.
pub fn sound_length(kind: SoundKind) -> f32 {
    match kind {
        SoundKind::Bang => 2.2,
        SoundKind::Launch => 1.3,
        SoundKind::Crackle => 1.4,
    }
}

/// One sound at `rate` samples a second, within about −1..1.
pub fn synthesise(kind: SoundKind, rate: u32, mut random: impl Rng) -> Vec<f32> {
    let mut draw = move || fraction(random.next_u32());
    let dt = 1.0 / rate as f32;
    let length = sound_length(kind);
    let pitch = 0.8 + 0.4 * draw();
    let mut fast = LowPass::new(dt);
    let mut slow = LowPass::new(dt);
    let mut phase = 0.0_f32;
    let mut pop = 0.0_f32;
    let mut sample = |t: f32| {
        let noise = 2.0 * draw() - 1.0;
        let decay = |seconds: f32| (-t / seconds).exp();
        match kind {
            // A crack that darkens, a thump that drops in pitch, and a rumble from the surroundings.
            SoundKind::Bang => {
                phase += TAU * pitch * (42.0 + 90.0 * decay(0.04)) * dt;
                let crack = fast.pass(noise, 250.0 + 7000.0 * decay(0.03)) * decay(0.12);
                1.3 * crack + 0.55 * phase.sin() * decay(0.16) + 3.0 * slow.pass(noise, 90.0 * pitch) * decay(0.6)
            }
            // The mortar's thud, and then a hiss with a rising whistle in it.
            SoundKind::Launch => {
                phase += TAU * pitch * (1100.0 + 900.0 * t + 25.0 * (TAU * 17.0 * t).sin()) * dt;
                let hiss = fast.pass(noise, 3500.0) - slow.pass(noise, 700.0);
                let thud = (TAU * 95.0 * pitch * t).sin() * decay(0.035);
                0.6 * thud + (0.45 * hiss + 0.05 * phase.sin()) * (1.0 - decay(0.03)) * decay(0.55)
            }
            // Short pops at random, ever fewer.
            SoundKind::Crackle => {
                pop *= 1.0 - dt / 0.0025;
                if t == 0.0 || draw() < 110.0 * decay(0.55) * dt {
                    pop = 0.25 + 0.6 * draw();
                }
                pop * (noise - slow.pass(noise, 900.0 * pitch))
            }
        }
    };
    let times = (0..(length * rate as f32) as u32).map(|index| index as f32 * dt);
    times.map(|t| sample(t) * ((length - t) / 0.3).min(1.0)).collect()
}

/// A filter of one pole.
struct LowPass {
    dt: f32,
    level: f32,
}

impl LowPass {
    fn new(dt: f32) -> Self {
        Self { dt, level: 0.0 }
    }

    fn pass(&mut self, sample: f32, hertz: f32) -> f32 {
        self.level += (sample - self.level) * (1.0 - (-TAU * hertz * self.dt).exp());
        self.level
    }
}

const RATE: u32 = 48_000;

pub struct Recorder {
    writer: WavWriter<BufWriter<File>>,
    mixer: Mixer,
    temp: TempFile,
}

impl Recorder {
    /// A recording that begins at `time` seconds.
    pub fn new(temp: TempFile, time: f64) -> Result<Self> {
        let spec = WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let writer = temp.explain(WavWriter::create(temp.path(), spec))?;
        Ok(Self { writer, mixer: Mixer::new(RATE, time), temp })
    }

    /// Records up to the player's present.
    pub fn catch_up(&mut self, player: &mut Player) -> Result<()> {
        let camera = player.camera();
        let mut sounds = player.take_sounds();
        sounds.sort_by_key(|cue| cue.at);
        for cue in sounds {
            if self.mixer.wants(&cue, &camera) {
                self.mixer.add(Voice::new(&cue, &camera, RATE));
            }
        }
        while self.mixer.cursor < (player.time() * f64::from(RATE)).round() as i64 {
            for sample in self.mixer.next_sample() {
                self.temp.explain(self.writer.write_sample((sample * f32::from(i16::MAX)) as i16))?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<TempFile> {
        self.temp.explain(self.writer.finalize())?;
        Ok(self.temp)
    }
}

impl crate::Scene {
    pub(crate) fn has_sound(&self) -> bool {
        self.systems.iter().any(|system| system.sound.is_some())
    }
}
