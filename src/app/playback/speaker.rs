//! Plays a scene's sounds. With no sound device, it is silent.

use crate::Camera;
use crate::app::export::audio::{Mixer, Voice};
use crate::effect::cues::SoundCue;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use std::cell::LazyCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The device is opened at the first sound.
pub struct Speaker(LazyCell<Option<AudioOutput>>);

struct AudioOutput {
    mixer: Arc<Mutex<Mixer>>,
    _stream: Stream,
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Speaker {
    pub fn new() -> Self {
        Self(LazyCell::new(open))
    }

    /// Plays `cue` as if the scene's clock stood at `time` now.
    pub fn play(&self, cue: &SoundCue, camera: &Camera, time: f64) {
        let Some(AudioOutput { mixer, .. }) = &*self.0 else { return };
        let rate = {
            let mut mixer = lock(mixer);
            mixer.set_clock(time);
            mixer.wants(cue, camera).then_some(mixer.rate)
        };
        // The device does not wait while the sound is made.
        if let Some(voice) = rate.map(|rate| Voice::new(cue, camera, rate)) {
            let mut mixer = lock(mixer);
            mixer.set_clock(time);
            mixer.add(voice);
        }
    }
}

fn open() -> Option<AudioOutput> {
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?;
    let mixer = Arc::new(Mutex::new(Mixer::new(config.sample_rate(), 0.0)));
    let start = match config.sample_format() {
        SampleFormat::I16 => start::<i16>,
        SampleFormat::I32 => start::<i32>,
        SampleFormat::U16 => start::<u16>,
        _ => start::<f32>,
    };
    Some(AudioOutput { _stream: start(&device, config.into(), mixer.clone())?, mixer })
}

fn start<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mixer: Arc<Mutex<Mixer>>,
) -> Option<Stream> {
    let channels = usize::from(config.channels).max(1);
    let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        let mut mixer = lock(&mixer);
        for frame in samples.chunks_mut(channels) {
            let ears = mixer.next_sample().into_iter().chain(std::iter::repeat(0.0));
            frame.iter_mut().zip(ears).for_each(|(sample, ear)| *sample = T::from_sample(ear));
        }
    };
    device.build_output_stream(config, fill, drop, None).ok().filter(|stream| stream.play().is_ok())
}
