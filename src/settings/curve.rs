//! Values that change over a particle's life: a curve, and a tween between two random ends.

use super::Color;
use super::keys::{choice, settings};
use std::ops::RangeInclusive;

choice! {
    /// How a [`Curve`] goes from one key to the next.
    pub enum Ease {
        /// In a straight line.
        Linear = "linear",
        /// It holds its value, and jumps at the next key.
        Step = "step",
        /// Slowly at first: t³.
        In = "in",
        /// Quickly at first: 1 − (1 − t)³.
        Out = "out",
        /// Slowly at both ends: 3t² − 2t³.
        Smooth = "smooth",
    }
}

impl Ease {
    /// The factors on t, t² and t³. `shaders/curve.glsl` has the same.
    fn polynomial(self) -> [f32; 3] {
        match self {
            Self::Linear => [1.0, 0.0, 0.0],
            Self::Step => [0.0, 0.0, 0.0],
            Self::In => [0.0, 0.0, 1.0],
            Self::Out => [3.0, -3.0, 1.0],
            Self::Smooth => [0.0, 3.0, -2.0],
        }
    }
}

/// A value over a particle's life: keys joined by straight or eased lines, and level before the first and after the last.
///
/// ```
/// use gnist::{Color, Curve};
/// let mut look = gnist::Look::default();
/// look.color = Curve::even([Color::rgb(1.0, 1.0, 0.0), Color::rgba(0.0, 1.0, 0.0, 0.0)]);
/// look.size = Curve::even([0.0, 0.1]).with_key(0.2, 0.5); // swells quickly, then shrinks
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<T> {
    pub(crate) keys: Vec<CurveKey<T>>,
}

/// One key of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurveKey<T> {
    /// Age divided by life.
    pub at: f32,
    /// The value there.
    pub value: T,
    /// How it goes on to the next key.
    pub ease: Ease,
    /// Where that way begins and ends on the ease. A key that is put into an eased stretch takes a part of it.
    pub part: [f32; 2],
}

impl<T> CurveKey<T> {
    pub(crate) const WHOLE: [f32; 2] = [0.0, 1.0];

    pub(crate) fn linear(at: f32, value: T) -> Self {
        Self { at, value, ease: Ease::Linear, part: Self::WHOLE }
    }

    /// The factors on t, t² and t³, on the way to the next key.
    #[inline(always)]
    fn polynomial(&self) -> [f32; 3] {
        let [a, b, c] = self.ease.polynomial();
        if self.part == Self::WHOLE {
            return [a, b, c];
        }
        let (start, length) = (self.part[0], self.part[1] - self.part[0]);
        let factors = [a + start * (2.0 * b + 3.0 * c * start), (b + 3.0 * c * start) * length, c * length * length];
        let rise = (factors[0] + factors[1] + factors[2]).max(1e-12);
        [factors[0] / rise, factors[1] / rise, factors[2] / rise]
    }
}

impl<T> Curve<T> {
    /// The same value from birth to death.
    pub fn constant(value: T) -> Self {
        Self::even([value])
    }

    /// Values spread evenly from birth to death.
    pub fn even(values: impl IntoIterator<Item = T>) -> Self {
        let values: Vec<T> = values.into_iter().collect();
        let count = values.len();
        let key = |(index, value)| CurveKey::linear(even(index, count), value);
        Self { keys: values.into_iter().enumerate().map(key).collect() }
    }

    /// Adds a key at the share `at` of the life, from 0 to 1.
    #[must_use]
    pub fn with_key(mut self, at: f32, value: T) -> Self {
        self.keys.insert(self.keys.partition_point(|key| key.at <= at), CurveKey::linear(at, value));
        self
    }

    /// Has it go from each of its keys to the next by `ease`.
    #[must_use]
    pub fn eased(mut self, ease: Ease) -> Self {
        self.keys.iter_mut().for_each(|key| (key.ease, key.part) = (ease, CurveKey::<T>::WHOLE));
        self
    }

    /// Its keys, from birth to death.
    pub fn keys(&self) -> &[CurveKey<T>] {
        &self.keys
    }

    pub(crate) fn has_parts(&self) -> bool {
        self.keys.iter().any(|key| key.part != CurveKey::<T>::WHOLE)
    }

    /// Adds a key at `at`, where it has this `value`, and keeps its shape. Returns the key's index.
    #[cfg(feature = "app")]
    pub(crate) fn split(&mut self, at: f32, value: T) -> usize {
        let index = self.keys.partition_point(|key| key.at <= at);
        let mut new = CurveKey::linear(at, value);
        if let ([.., left], [right, ..]) = self.keys.split_at_mut(index) {
            new.ease = left.ease;
            if ![Ease::Linear, Ease::Step].contains(&left.ease) && at > left.at {
                let [start, end] = left.part;
                let middle = start + (end - start) * (at - left.at) / (right.at - left.at);
                (left.part, new.part) = ([start, middle], [middle, end]);
            }
        }
        self.keys.insert(index, new);
        index
    }

    pub(crate) fn is_even(&self) -> bool {
        self.keys.iter().enumerate().all(|(i, key)| key.at == even(i, self.keys.len()))
    }

    /// Whether it is one straight line from birth to death.
    #[inline(always)]
    pub(crate) fn is_straight(&self) -> bool {
        match &self.keys[..] {
            [first, last] => first.ease == Ease::Linear && (first.at, last.at) == (0.0, 1.0),
            keys => keys.len() == 1,
        }
    }

    /// Evaluates one `channel` of the curve at each of `shares` of the life. One pass per key, so that it vectorises.
    #[inline(always)]
    pub(crate) fn sample(&self, channel: impl Fn(&T) -> f32, shares: &[f32], out: &mut [f32]) {
        if let [only] = &self.keys[..] {
            out.fill(channel(&only.value));
        }
        for (index, [left, right]) in self.keys.array_windows().enumerate() {
            let from = channel(&left.value);
            let to = channel(&right.value);
            let start = left.at;
            let end = right.at;
            let slope = (to - from) / (end - start).max(1e-12);
            let is_first = index == 0;
            let write = |out: &mut f32, share: f32, between: f32| {
                let between = if share >= end { to } else { between };
                // Adding 0 keeps the compiler from making this a masked store, which many processors are slow at.
                let before = if is_first { from } else { *out + 0.0 };
                *out = if share >= start { between } else { before };
            };
            if is_first && from == to {
                out.fill(from);
            } else if self.is_straight() {
                for (out, &share) in out.iter_mut().zip(shares) {
                    *out = from + (to - from) * share.clamp(0.0, 1.0);
                }
            } else if left.ease == Ease::Linear {
                for (out, &share) in out.iter_mut().zip(shares) {
                    write(out, share, from + slope * (share - start));
                }
            } else {
                let [a, b, c] = left.polynomial();
                for (out, &share) in out.iter_mut().zip(shares) {
                    let t = (share - start) / (end - start).max(1e-12);
                    write(out, share, from + (to - from) * t * (a + t * (b + t * c)));
                }
            }
        }
    }

    /// In place.
    pub(crate) fn make_constant(&mut self, value: T) {
        self.keys.clear();
        self.keys.push(CurveKey::linear(0.0, value));
    }
}

impl Curve<f32> {
    /// Its value at one `share` of the life.
    #[inline(always)]
    pub(crate) fn at(&self, share: f32) -> f32 {
        let mut value = [0.0];
        self.sample(|value| *value, &[share], &mut value);
        value[0]
    }

    /// The greatest value that it has, or else 0.
    pub(crate) fn most(&self) -> f32 {
        self.keys.iter().map(|key| key.value).fold(0.0, f32::max)
    }

    /// The area under it, from birth to the `share` of the life.
    #[inline(always)]
    pub(crate) fn integral(&self, share: f32) -> f32 {
        let (Some(first), Some(last)) = (self.keys.first(), self.keys.last()) else { return 0.0 };
        let between = |[left, right]: &[CurveKey<f32>; 2]| {
            let length = right.at - left.at;
            let t = ((share - left.at) / length.max(1e-12)).clamp(0.0, 1.0);
            let [a, b, c] = left.polynomial();
            length * t * (left.value + (right.value - left.value) * t * (a / 2.0 + t * (b / 3.0 + t * c / 4.0)))
        };
        let ends = first.value * share.min(first.at) + last.value * (share - last.at).max(0.0);
        ends + self.keys.array_windows().map(between).sum::<f32>()
    }
}

impl Curve<[f32; 3]> {
    pub(crate) fn at(&self, share: f32) -> [f32; 3] {
        std::array::from_fn(|axis| {
            let mut value = [0.0];
            self.sample(|vector| vector[axis], &[share], &mut value);
            value[0]
        })
    }
}

impl Curve<Color> {
    /// Its red, green, blue and opacity at one `share` of the life.
    pub(crate) fn channels_at(&self, share: f32) -> [f32; 4] {
        std::array::from_fn(|channel| {
            let mut value = [0.0];
            self.sample(|color| <[f32; 4]>::from(*color)[channel], &[share], &mut value);
            value[0]
        })
    }
}

fn even(index: usize, count: usize) -> f32 {
    index as f32 / (count.max(2) - 1) as f32
}

impl<T: Default> Default for Curve<T> {
    fn default() -> Self {
        Self::constant(T::default())
    }
}

settings! {
    /// A value over the life, between two ends that each particle draws for itself: from + (to − from) × progress.
    pub struct Tween {
        /// The value where `progress` is 0. Without it, the value that changes nothing: 1 for a factor, and otherwise 0.
        from: Option<f32> = None, key("From", TWEEN);
        /// The most that it differs from `from`.
        from_noise: f32 = 0.0, key("From ±", TWEEN_NOISE);
        /// The value where `progress` is 1. Without it, each particle's own `from`.
        to: Option<f32> = None, key("To", TWEEN);
        /// The most that it differs from `to`.
        to_noise: f32 = 0.0, key("To ±", TWEEN_NOISE);
        /// Whether `to` is counted from the particle's own `from`.
        relative: bool = false, key("Relative", NONE);
        /// How far it has come, over the life.
        progress: Curve<f32> = Curve::even([0.0, 1.0]), key("Progress", PROGRESS);
    }
}

/// What a tween acts on.
#[derive(Clone, Copy)]
pub(crate) enum TweenTarget {
    /// These two are multiplied.
    Opacity,
    Size,
    /// An angle or a speed, which is added to.
    Sum,
}

impl TweenTarget {
    #[inline(always)]
    fn neutral(self) -> f32 {
        if let Self::Sum = self { 0.0 } else { 1.0 }
    }

    #[inline(always)]
    fn clamp(self, value: f32) -> f32 {
        match self {
            Self::Opacity => value.clamp(0.0, 1.0),
            Self::Size => value.max(0.0),
            Self::Sum => value,
        }
    }
}

impl Tween {
    /// At the `share` of the life, for two `draws` in −1..1. Each end is first brought within what the `target` can be.
    #[inline(always)]
    pub(crate) fn at(&self, share: f32, draws: [f32; 2], target: TweenTarget) -> f32 {
        let from = target.clamp(self.from.unwrap_or(target.neutral()) + self.from_noise * draws[0]);
        let base = if self.relative || self.to.is_none() { from } else { 0.0 };
        let to = target.clamp(self.to.unwrap_or(0.0) + self.to_noise * draws[1] + base);
        target.clamp(from + (to - from) * self.progress.at(share))
    }

    /// Every value that a particle may have lies in this range.
    pub(crate) fn range(&self, target: TweenTarget) -> RangeInclusive<f32> {
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let shares = self.progress.keys.iter().flat_map(|key| [key.at.next_down(), key.at]);
        let values = shares.flat_map(|share| corners.map(|draws| self.at(share, draws, target)));
        values.clone().fold(f32::INFINITY, f32::min)..=values.fold(f32::NEG_INFINITY, f32::max)
    }
}
