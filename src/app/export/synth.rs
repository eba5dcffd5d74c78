//! The three sounds of fireworks, made from noise and sine waves.

use crate::SoundKind;
use crate::sim::random::fraction;
use rand::Rng;
use std::f32::consts::TAU;

/// How many seconds a sound lasts.
pub(super) fn length(kind: SoundKind) -> f32 {
    match kind {
        SoundKind::Bang => 2.2,
        SoundKind::Launch => 1.3,
        SoundKind::Crackle => 1.4,
    }
}

/// One sound at `rate` samples a second, within about −1..1.
pub(super) fn synthesise(kind: SoundKind, rate: u32, mut random: impl Rng) -> Vec<f32> {
    let mut draw = move || fraction(random.next_u32());
    let dt = 1.0 / rate as f32;
    let length = length(kind);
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
