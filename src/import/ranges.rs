//! The other tools' random ranges and curves, as the plainest of gnist's keys that give the same.

use crate::limits;
use crate::{Color, Curve, CurveKey, Look, Tween};

/// To five figures, so that a scene is not full of another program's rounding.
pub(super) fn tidy(number: f64) -> f64 {
    let rounded: f64 = format!("{number:.4e}").parse().unwrap_or(number);
    if rounded.abs() < 1e-7 { 0.0 } else { rounded }
}

pub(super) fn real(number: f64) -> f32 {
    tidy(number) as f32
}

/// The nearest colour that `#rrggbbaa` can spell.
pub(super) fn color(channels: [f64; 4]) -> Color {
    Color::from_bytes(channels.map(|channel| (channel * 255.0).round() as u8))
}

/// A uniform draw.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct UniformRange {
    pub mean: f64,
    /// The most that it differs from the mean.
    pub noise: f64,
}

impl UniformRange {
    pub fn new(mean: f64, noise: f64) -> Self {
        Self { mean, noise: noise.abs() }
    }

    pub fn between(first: f64, second: f64) -> Self {
        Self::new(first.midpoint(second), (second - first) / 2.0)
    }

    pub fn times(self, factor: f64) -> Self {
        Self::new(self.mean * factor, self.noise * factor)
    }

    /// With the mean that its draws have once they are cut to whole numbers.
    pub fn truncated(self) -> Self {
        let draws = (0..64).map(|step| (self.mean + self.noise * (f64::from(step) / 32.0 - 63.0 / 64.0)).trunc());
        Self { mean: draws.sum::<f64>() / 64.0, ..self }
    }

    /// It has the mean and the variance of the sum.
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.mean + other.mean, self.noise.hypot(other.noise))
    }
}

/// A curve's points, in order. It is level before the first and after the last.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Graph(pub Vec<GraphPoint>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GraphPoint {
    pub at: f64,
    pub value: f64,
}

impl Graph {
    pub fn line(first: f64, last: f64) -> Self {
        Self(vec![GraphPoint { at: 0.0, value: first }, GraphPoint { at: 1.0, value: last }])
    }

    pub fn at(&self, share: f64) -> f64 {
        let next = self.0.partition_point(|point| point.at <= share);
        match (self.0[..next].last(), self.0.get(next)) {
            (Some(left), Some(right)) => {
                left.value + (right.value - left.value) * (share - left.at) / (right.at - left.at)
            }
            (Some(only), None) | (None, Some(only)) => only.value,
            (None, None) => 0.0,
        }
    }

    pub fn mean(&self) -> f64 {
        (0..100).map(|step| self.at((f64::from(step) + 0.5) / 100.0)).sum::<f64>() / 100.0
    }

    pub fn is_level(&self) -> bool {
        self.0.array_windows().all(|[left, right]| left.value == right.value)
    }

    pub fn curve(&self, value: impl Fn(f64) -> f64) -> Curve<f32> {
        curve(self.0.iter().map(|point| point.at), |index, _| real(value(self.0[index].value)))
    }
}

/// With a key at each of `shares`. The `value` is told the key's number and its share.
pub(super) fn curve<T: PartialEq>(shares: impl Iterator<Item = f64>, value: impl Fn(usize, f64) -> T) -> Curve<T> {
    let key = |(index, at)| CurveKey::linear(real(at), value(index, at));
    let mut keys: Vec<CurveKey<T>> = shares.enumerate().map(key).collect();
    if keys.array_windows().all(|[left, right]| left.value == right.value) {
        keys.truncate(1);
        keys.iter_mut().for_each(|key| key.at = 0.0);
    }
    Curve { keys }
}

/// The sorted `shares`, less those that `channels` need least, if there are more than a curve may have.
pub(super) fn thin(mut shares: Vec<f64>, channels: &[&Graph]) -> Vec<f64> {
    while shares.len() > limits::KEYS {
        let loss = |&[before, at, after]: &[f64; 3]| {
            let weight = (at - before) / (after - before).max(1e-12);
            let gap = |graph: &&Graph| graph.at(before) * (1.0 - weight) + graph.at(after) * weight - graph.at(at);
            channels.iter().map(gap).map(f64::abs).sum::<f64>() * (after - before)
        };
        let least = shares.array_windows().map(loss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        shares.remove(least.map_or(0, |(index, _)| index + 1));
    }
    shares
}

/// low + (high − low) × graph, or low + high × graph if it is relative.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scaled {
    pub low: UniformRange,
    pub high: UniformRange,
    pub is_relative: bool,
    pub graph: Graph,
}

impl Scaled {
    pub fn from_to(low: UniformRange, high: UniformRange) -> Self {
        Self { low, high, is_relative: false, graph: Graph::line(0.0, 1.0) }
    }

    pub fn constant(value: UniformRange) -> Self {
        let graph = Graph(vec![GraphPoint { at: 0.0, value: 0.0 }]);
        Self { low: value, high: UniformRange::default(), is_relative: true, graph }
    }

    fn parts(&self, height: f64) -> [UniformRange; 2] {
        [self.low.times(if self.is_relative { 1.0 } else { 1.0 - height }), self.high.times(height)]
    }

    /// Where the graph has this `height`.
    pub fn at_height(&self, height: f64) -> UniformRange {
        let [low, high] = self.parts(height);
        low.plus(high)
    }

    pub fn at(&self, share: f64) -> UniformRange {
        self.at_height(self.graph.at(share))
    }

    pub fn mean(&self) -> f64 {
        self.at_height(self.graph.mean()).mean
    }

    pub fn has_noise(&self) -> bool {
        self.graph.0.iter().any(|point| self.at_height(point.value).noise > 0.0)
    }

    pub fn is_level(&self) -> bool {
        let still = if self.is_relative { UniformRange::default() } else { UniformRange::new(self.low.mean, 0.0) };
        self.graph.is_level() || (self.high == still && (self.is_relative || self.low.noise == 0.0))
    }

    /// If it is one uniform draw that never changes.
    pub fn as_uniform(&self) -> Option<UniformRange> {
        let is_one_draw = self.parts(self.graph.at(0.0)).iter().any(|part| part.noise == 0.0);
        (self.is_level() && is_one_draw).then(|| self.at(0.0))
    }

    /// If it is its mean times a factor that never changes: the most that this differs from 1.
    fn as_share_of_mean(&self) -> Option<f64> {
        let zero = UniformRange::default();
        let only = match self.as_uniform() {
            _ if !self.has_noise() => return Some(0.0),
            Some(value) => value,
            None if self.low == zero => self.high,
            None if self.high == zero => self.low,
            None => return None,
        };
        (only.mean > 0.0).then(|| only.noise / only.mean)
    }

    pub fn tween(&self) -> Tween {
        let [low, high] = [self.low, self.high];
        if let Some(value) = self.as_uniform() {
            return Tween { from: Some(real(value.mean)), from_noise: real(value.noise), ..Tween::default() };
        }
        Tween {
            from: Some(real(low.mean)),
            from_noise: real(low.noise),
            to: Some(real(high.mean)),
            to_noise: real(high.noise),
            relative: self.is_relative,
            progress: self.graph.curve(|height| height),
            ..Tween::default()
        }
    }

    /// Takes it for the whole width.
    pub fn set_width(&self, look: &mut Look) {
        match self.as_share_of_mean() {
            Some(noise) => {
                look.size = self.graph.curve(|height| self.at_height(height).mean.max(0.0) / 2.0);
                look.size_noise = real(noise);
            }
            None => {
                look.size = Curve::constant(0.5);
                look.size_tween = Some(self.tween());
            }
        }
    }

    /// Takes it for degrees, anticlockwise.
    pub fn set_rotation(&self, look: &mut Look) {
        match self.as_uniform() {
            Some(angle) => {
                look.rotation = real(angle.mean);
                look.rotation_noise = real(angle.noise);
            }
            None => look.rotation_tween = Some(self.tween()),
        }
    }
}
