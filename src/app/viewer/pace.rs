//! When the next frame is due.

use crate::app::setup::DEFAULT_FPS;
use std::time::{Duration, Instant};

/// Frames are asked for this much sooner than the display shows them, so that it is the display that sets the pace.
/// Where it cannot be waited for, the window runs at about its rate all the same.
const HEAD_START: f64 = 0.98;

pub struct FramePacer {
    /// The rate that the user asked for, which goes before the display's.
    wanted_fps: Option<f64>,
    period: Duration,
    pub next_frame: Instant,
}

impl FramePacer {
    pub fn new(wanted_fps: Option<f64>, now: Instant) -> Self {
        let mut pace = Self { wanted_fps, period: Duration::ZERO, next_frame: now };
        pace.follow_display(None);
        pace
    }

    /// Takes the refresh rate of the display that the window is on, if that is known.
    pub fn follow_display(&mut self, millihertz: Option<u32>) {
        let display_fps = millihertz.filter(|&rate| rate >= 10_000).map_or(DEFAULT_FPS, |rate| f64::from(rate) / 1e3);
        self.period =
            Duration::from_secs_f64(self.wanted_fps.map_or(HEAD_START / display_fps, |fps| 1.0 / fps.max(1.0)));
    }

    /// Deadlines follow each other evenly, so a late wake-up does not delay the frames after it. Time that a slow frame
    /// has lost is not made up for.
    pub fn begin_frame(&mut self, now: Instant) {
        // The system may ask for a frame of its own accord, before ours is due.
        if now >= self.next_frame {
            self.next_frame = (self.next_frame + self.period).max(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames of ten seconds, if each wake-up is a millisecond late and nothing waits for the display.
    fn frames(wanted_fps: Option<f64>, millihertz: Option<u32>) -> usize {
        let start = Instant::now();
        let mut pace = FramePacer::new(wanted_fps, start);
        pace.follow_display(millihertz);
        let wake_ups = std::iter::repeat_with(|| {
            let now = pace.next_frame + Duration::from_millis(1);
            pace.begin_frame(now);
            now
        });
        wake_ups.take_while(|now| *now - start < Duration::from_secs(10)).count()
    }

    #[test]
    fn the_window_keeps_the_displays_rate_unless_another_is_asked_for() {
        for (millihertz, rate) in [(Some(144_000), 1440), (Some(59_940), 599), (Some(0), 600), (None, 600)] {
            assert!((rate..rate + rate / 40).contains(&frames(None, millihertz)), "{millihertz:?}");
        }
        assert_eq!(frames(Some(25.0), Some(144_000)), 250);
    }
}
