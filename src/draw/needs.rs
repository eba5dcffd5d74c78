//! What a picture needs of the target that its light is added up in.

use super::material::Material;
use super::view::ViewConstants;
use crate::particle_system::emitter::EmitterState;
use crate::settings::keys::Setting;
use crate::settings::{Blend, Color, Look, PostProcessing, Support, SystemSettings, TextureMode, TweenTarget};
use crate::{Bounds, Precision, Scene};

/// Rounding takes about a third of a step from a soft spot, so under this it takes more than 2% of the light.
const FAINT: f32 = 16.0 / 255.0;
/// Each particle loses under a step, so it takes many thin ones before that shows.
const CROWD: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TargetNeeds {
    /// Whether only the sum may be rounded.
    pub is_precise: bool,
    /// Whether a particle may be brighter than 1.
    pub is_intense: bool,
    /// Whether a particle bends what is behind it.
    pub distorts: bool,
    pub post_processing: PostProcessing,
}

impl TargetNeeds {
    pub fn of_system(system: &SystemSettings) -> Self {
        Self { is_intense: system.look.intensity.most() > 1.0, distorts: system.look.distorts(), ..Self::default() }
    }

    pub fn of_scene(scene: &Scene) -> Self {
        Self {
            is_precise: match scene.precision {
                Precision::Auto => scene.systems.iter().any(|system| is_faint(system.peak())),
                precision => precision == Precision::High,
            },
            is_intense: scene.systems.iter().any(|system| Self::of_system(system).is_intense),
            distorts: scene.systems.iter().any(|system| system.look.distorts()),
            post_processing: PostProcessing { bloom: scene.bloom.clone(), tone_map: scene.tone_map },
        }
    }

    /// The first post-processing that is asked for holds for all.
    pub fn add(&mut self, other: &Self) {
        self.is_precise |= other.is_precise;
        self.is_intense |= other.is_intense;
        self.distorts |= other.distorts;
        if !self.post_processing.is_on() {
            self.post_processing = other.post_processing.clone();
        }
    }

    /// Whether light above 1 matters: high dynamic range.
    pub fn is_hdr(&self) -> bool {
        self.is_intense || self.post_processing.is_on()
    }

    pub fn wants_floats(&self) -> bool {
        self.is_precise || self.is_hdr()
    }
}

fn is_faint(peak: f32) -> bool {
    peak > 0.0 && peak < FAINT
}

impl SystemSettings {
    /// The most that one particle can change a pixel by, from 0 to 1.
    fn peak(&self) -> f32 {
        self.look.peak() * self.emitter_peak()
    }

    /// The factor of that which its emitter decides.
    pub(crate) fn emitter_peak(&self) -> f32 {
        let tint = self.most(|emitter| Color { a: 1.0, ..emitter.tint }.strength(self.look.blend).into()) as f32;
        tint * (self.most(|emitter| emitter.longest_life()) as f32 / self.look.fade).min(1.0)
    }
}

impl Look {
    /// The most that one particle can change a pixel by, whatever its emitter.
    pub(crate) fn peak(&self) -> f32 {
        if self.blend.reads_backdrop() {
            // These are added up in floats anyway.
            return 0.0;
        }
        let strength = |color: Color| color.strength(self.blend);
        let noise = self.color_noise.into_iter().chain(self.color_end_noise.unwrap_or_default()).fold(0.0, f32::max);
        let with_noise = |Color { r, g, b, a }| strength(Color::rgba(r + noise, g + noise, b + noise, a));
        // A product of two channels may peak between the keys. Half way is near enough.
        let halfway = self.color.keys.array_windows().map(|[from, to]| {
            let mut color = from.value;
            color.mix(&to.value, 0.5);
            color
        });
        let data = &self.texture.data;
        let mode = || self.texture_mode.resolve(&self.texture, self.blend, Support::Flat);
        let is_light = self.blend == Blend::Add || matches!(mode(), TextureMode::Mask | TextureMode::Glow);
        let factors = [
            self.color.keys.iter().map(|key| key.value).chain(halfway).map(with_noise).fold(0.0, f32::max),
            self.palette.iter().copied().map(strength).reduce(f32::max).unwrap_or(1.0),
            self.opacity_tween.as_ref().map_or(1.0, |tween| *tween.range(TweenTarget::Opacity).end()),
            if self.blend == Blend::Add { self.intensity.most() } else { 1.0 },
            if is_light { data.peak_light } else { data.peak_opacity },
        ];
        factors.into_iter().product()
    }
}

impl Color {
    /// The most that it adds to a channel, or how much it covers.
    fn strength(self, blend: Blend) -> f32 {
        self.a * if blend == Blend::Add { self.r.max(self.g).max(self.b) } else { 1.0 }
    }
}

impl EmitterState {
    /// Whether its `count` particles are too faint for 8 bits, as its instance tints them and the `camera` sees them.
    pub(super) fn is_faint(&self, material: &Material, count: usize, bounds: Bounds, camera: &ViewConstants) -> bool {
        let mut peak =
            self.compiled.look_peak * self.compiled.emitter_peak * self.parameters.color.strength(material.blend);
        if count >= CROWD && material.solid().is_none() {
            // One that is narrower than a pixel is drawn wider, and fainter to match.
            let width = camera.width(material.point_size, bounds.centre().into(), self.largest_size()).abs().min(1.0);
            peak *= if material.is_ribbon() { width } else { width * width };
        }
        is_faint(peak)
    }
}
