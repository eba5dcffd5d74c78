//! Colour, size and angle, worked out from age and birth number whenever they are needed.
//! `shaders/look.glsl` is the twin.

use super::Vec3;
use super::events::Identity;
use super::pool::Tint;
use super::random::{Draw, FLICKER_STEPS, ParticleRng};
use super::simd::{larger, smaller};
use super::spawn::shape::on_sphere;
use super::time::{Nanos, life_span, short_span};
use crate::particle_system::emitter::EmitterState;
use crate::settings::Color;
use crate::settings::TweenTarget;

/// A particle's red, green and blue without its instance's tint, which a child that inherits them gets anyway.
pub(crate) fn own_color(state: &EmitterState, identity: Identity, now: Nanos) -> [f32; 3] {
    let [[red], [green], [blue], _] = Appearances::of_one(state, identity, now).color;
    [red, green, blue]
}

/// The columns that a look is worked out from.
pub(crate) struct LookInputs<'a, const N: usize> {
    pub death: &'a [Nanos; N],
    pub life: &'a [f32; N],
    pub id: &'a [u64; N],
    pub tint: Option<&'a [Tint; N]>,
}

/// How up to `N` particles appear.
pub(crate) struct Appearances<const N: usize> {
    pub age: [f32; N],
    /// Age divided by life.
    pub share: [f32; N],
    rng: [ParticleRng; N],
    pub size: [f32; N],
    pub color: [[f32; N]; 4],
    /// Degrees. Left as it is unless the look turns.
    pub rotation: [f32; N],
    /// Left as it is unless the look has a flipbook. If that blends, it has a fraction.
    pub frame: [f32; N],
}

impl Appearances<1> {
    pub fn of_one(state: &EmitterState, identity: Identity, now: Nanos) -> Self {
        let mut looks = Self::new();
        let inputs = LookInputs {
            death: &[identity.death],
            life: &[identity.life],
            id: &[identity.id],
            tint: Some(&[identity.tint]),
        };
        looks.fill(state, now, inputs, 1);
        looks
    }
}

impl<const N: usize> Appearances<N> {
    /// The axis that it tumbles about, and how many turns it has made at so many `degrees` a second.
    #[inline(always)]
    pub fn tumble(&self, lane: usize, degrees: f32) -> (Vec3, f32) {
        let axis = on_sphere(self.rng[lane].signed(Draw::Tumble, 0), self.rng[lane].unit(Draw::Tumble, 1));
        (axis, degrees * self.age[lane] / 360.0)
    }

    /// Applies an instance's scale, size, tint and opacity to the first `count`.
    #[inline(always)]
    pub fn apply_parameters(&mut self, state: &EmitterState, count: usize) {
        let colors = self.color.iter_mut().zip(<[f32; 4]>::from(state.parameters.color));
        for (values, factor) in colors.chain([(&mut self.size, state.size_factor())]) {
            if factor != 1.0 {
                values[..count.min(N)].iter_mut().for_each(
                    #[inline(always)]
                    |value| *value *= factor,
                );
            }
        }
    }

    #[inline(always)]
    pub fn new() -> Self {
        let zeros = [0.0; N];
        Self {
            age: zeros,
            share: zeros,
            rng: [ParticleRng::default(); N],
            size: zeros,
            color: [zeros; 4],
            rotation: zeros,
            frame: zeros,
        }
    }

    /// Works out the first `count`, with one loop for each part of the look that is in use.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    pub fn fill(&mut self, state: &EmitterState, now: Nanos, identity: LookInputs<'_, N>, count: usize) {
        let look = &state.settings().look;
        let count = count.min(N);
        let Self { age, share, rng, size, color, rotation, frame } = self;
        for lane in 0..count {
            age[lane] = ((life_span(identity.life[lane]) - short_span(identity.death[lane] - now)) * 1e-9) as f32;
        }
        for lane in 0..count {
            share[lane] = smaller(age[lane] / larger(identity.life[lane], 1e-9), 1.0);
        }
        let has_noise = look.has_noise();
        if has_noise || look.turns() || look.flipbook.is_some() {
            (0..count).for_each(
                #[inline(always)]
                |lane| rng[lane] = state.salt.rng(identity.id[lane]),
            );
        }

        look.sizes().sample(|size| *size, &share[..count], &mut size[..count]);
        let noise_over_life = |lane: usize, draws: [Draw; 2], part: usize, [start, end]: [f32; 2]| {
            let first = start * rng[lane].signed(draws[0], part);
            first + (end * rng[lane].signed(draws[1], part) - first) * share[lane]
        };
        if let Some(end) = look.size_end_noise {
            for lane in 0..count {
                size[lane] *=
                    (1.0 + noise_over_life(lane, [Draw::Size, Draw::SizeEnd], 0, [look.size_noise, end])).max(0.0);
            }
        } else if look.size_noise != 0.0 {
            for lane in 0..count {
                size[lane] *= (1.0 + look.size_noise * rng[lane].signed(Draw::Size, 0)).max(0.0);
            }
        }
        if let Some(tween) = &look.size_tween {
            for lane in 0..count {
                size[lane] *= tween.at(share[lane], rng[lane].ends(Draw::SizeTween), TweenTarget::Size);
            }
        }

        let is_straight = look.color.is_straight();
        for (channel, values) in color.iter_mut().enumerate() {
            let pick = |color: &Color| <[f32; 4]>::from(*color)[channel];
            look.color.sample(pick, &share[..count], &mut values[..count]);
            if !look.palette.is_empty() {
                for lane in 0..count {
                    let choice = (rng[lane].unit(Draw::Palette, 0) * look.palette.len() as f32) as usize;
                    values[lane] *= pick(&look.palette[choice.min(look.palette.len() - 1)]);
                }
            }
            if let (Some(tint), 0..3) = (identity.tint, channel) {
                (0..count).for_each(
                    #[inline(always)]
                    |lane| values[lane] *= f32::from(tint[lane][channel]) / 65535.0,
                );
            }
            if let (Some(end), 0..3) = (look.color_end_noise, channel) {
                let noises = [look.color_noise[channel], end[channel]];
                for lane in 0..count {
                    values[lane] += noise_over_life(lane, [Draw::Color, Draw::ColorEnd], channel, noises);
                }
            } else if let Some(&noise) = look.color_noise.get(channel).filter(|&&noise| noise != 0.0) {
                (0..count).for_each(
                    #[inline(always)]
                    |lane| values[lane] += noise * rng[lane].signed(Draw::Color, channel),
                );
            }
            if let (Some(tween), 3) = (&look.opacity_tween, channel) {
                for lane in 0..count {
                    values[lane] *= tween.at(share[lane], rng[lane].ends(Draw::OpacityTween), TweenTarget::Opacity);
                }
            }
            if channel == 3 && look.fade > 0.0 {
                (0..count).for_each(
                    #[inline(always)]
                    |lane| values[lane] *= ((identity.life[lane] - age[lane]) / look.fade).min(1.0),
                );
            }
            if channel == 3 && look.flicker > 0.0 {
                for lane in 0..count {
                    values[lane] *= 1.0 - look.flicker * flicker(rng[lane], age[lane] * look.flicker_rate);
                }
            }
            // A straight line between two colours stays within 0..1.
            if has_noise || look.fade > 0.0 || !is_straight {
                values[..count].iter_mut().for_each(
                    #[inline(always)]
                    |value| *value = value.clamp(0.0, 1.0),
                );
            }
        }

        if look.turns() {
            // `rotation` holds the time that it has spun for, until the spin is known.
            rotation[..count].copy_from_slice(&age[..count]);
            if let Some(curve) = &look.spin_by_age {
                (0..count).for_each(|lane| rotation[lane] = identity.life[lane] * curve.integral(share[lane]));
            }
            for lane in 0..count {
                let spin = look.spin + look.spin_noise * rng[lane].signed(Draw::Spin, 0);
                rotation[lane] =
                    look.rotation + look.rotation_noise * rng[lane].signed(Draw::Rotation, 0) + spin * rotation[lane];
            }
            if let Some(tween) = &look.rotation_tween {
                for lane in 0..count {
                    rotation[lane] += tween.at(share[lane], rng[lane].ends(Draw::RotationTween), TweenTarget::Sum);
                }
            }
        }
        if let Some(book) = &look.flipbook {
            let frames = book.frame_count() as f32;
            for lane in 0..count {
                // The nudge keeps an age of exactly n frames from rounding down to the frame before.
                let played =
                    book.fps.map_or((share[lane] * frames + 1e-3).min(frames - 1.0), |fps| age[lane] * fps + 1e-3);
                let first = if book.random_start { (rng[lane].unit(Draw::Frame, 0) * frames).floor() } else { 0.0 };
                let played = if book.blend { played } else { played.floor() } + first;
                // The remainder, without the call that `%` is.
                frame[lane] = smaller(larger(played - (played / frames).floor() * frames, 0.0), frames.next_down());
            }
        }
    }
}

/// Noise in 0..1, which glides to a new random value at each whole number of `beats`.
#[inline(always)]
fn flicker(rng: ParticleRng, beats: f32) -> f32 {
    let beats = beats + rng.unit(Draw::Flicker, 0);
    let value = |later: usize| rng.unit(Draw::Flicker, 1 + (beats.min(1e9) as usize + later) % FLICKER_STEPS);
    let t = beats - beats.floor();
    value(0) + (value(1) - value(0)) * t * t * (3.0 - 2.0 * t)
}
