//! Records a scene's sound as it plays, to a WAV file.

use super::TempFile;
use super::mixer::{Mixer, Voice};
use crate::Player;
use anyhow::{Context, Result};
use hound::{SampleFormat, WavSpec, WavWriter};
use std::fs::File;
use std::io::BufWriter;

const RATE: u32 = 48_000;

pub(super) struct Recorder {
    writer: WavWriter<BufWriter<File>>,
    mixer: Mixer,
    temp: TempFile,
}

impl Recorder {
    /// A recording that begins at `time` seconds.
    pub fn new(temp: TempFile, time: f64) -> Result<Self> {
        let spec = WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let writer = WavWriter::new(BufWriter::new(temp.create()?), spec).with_context(|| temp.failure())?;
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
                self.writer.write_sample((sample * f32::from(i16::MAX)) as i16).with_context(|| self.temp.failure())?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<TempFile> {
        self.writer.finalize().with_context(|| self.temp.failure())?;
        Ok(self.temp)
    }
}

impl crate::Scene {
    pub(crate) fn has_sound(&self) -> bool {
        self.systems.iter().any(|system| system.sound.is_some())
    }
}
