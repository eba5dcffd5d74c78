//! A value that goes from one random number to another over a particle's life.

use super::Curve;
use super::keys::settings;
use std::ops::RangeInclusive;

settings! {
    /// A value over the life, between two ends that each particle draws for itself: from + (to − from) × progress.
    pub struct Tween {
        /// The value where `progress` is 0.
        from: f32 = 0.0, key("From", TWEEN);
        /// The most that it differs from `from`.
        from_noise: f32 = 0.0, key("From variance", TWEEN_NOISE);
        /// The value where `progress` is 1.
        to: f32 = 0.0, key("To", TWEEN);
        /// The most that it differs from `to`.
        to_noise: f32 = 0.0, key("To variance", TWEEN_NOISE);
        /// Whether `to` is counted from the particle's own `from`.
        relative: bool = false, key("Relative", NONE);
        /// How far it has come, over the life.
        progress: Curve<f32> = Curve::even([0.0, 1.0]), key("Progress", PROGRESS);
    }
}

impl Tween {
    /// At the `share` of the life, for two `draws` in −1..1. Each end is first brought within `bounds`.
    #[inline(always)]
    pub(crate) fn at(&self, share: f32, draws: [f32; 2], bounds: RangeInclusive<f32>) -> f32 {
        let within = |end: f32| end.clamp(*bounds.start(), *bounds.end());
        let from = within(self.from + self.from_noise * draws[0]);
        let to = within(self.to + self.to_noise * draws[1] + if self.relative { from } else { 0.0 });
        within(from + (to - from) * self.progress.at(share))
    }

    /// Every value that a particle may have lies in this range.
    pub(crate) fn range(&self, bounds: RangeInclusive<f32>) -> RangeInclusive<f32> {
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let shares = self.progress.keys.iter().flat_map(|key| [key.at.next_down(), key.at]);
        let values = shares.flat_map(|share| corners.map(|draws| self.at(share, draws, bounds.clone())));
        values.clone().fold(f32::INFINITY, f32::min)..=values.fold(f32::NEG_INFINITY, f32::max)
    }
}
