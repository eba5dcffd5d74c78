//! Releases by distance. The way is measured along chords, on each of which the batches are evenly spaced in time.

use super::schedule::Beat;
use super::time::Nanos;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(super) struct Odometer {
    chord: Option<Chord>,
}

#[derive(Clone, Copy, Debug)]
struct Chord {
    beat: Beat,
    end: Nanos,
}

impl Odometer {
    /// Whether a chord reaches past this instant.
    pub fn is_on_chord(&self, at: Nanos) -> bool {
        self.chord.is_some_and(|chord| chord.end > at)
    }

    /// Ends the chord, since the way or the spacing has changed.
    pub fn cut(&mut self, at: Nanos) {
        self.chord.iter_mut().for_each(|chord| chord.end = chord.end.min(at));
    }

    /// Starts a chord over `time`, which is so many `spacings` long. What is left of a spacing carries over.
    pub fn begin(&mut self, time: Range<Nanos>, spacings: f64) {
        let left = |Chord { beat, end }: Chord| {
            let travelled = (end - beat.anchor).max(0) as f64 / beat.interval;
            (beat.phase + beat.count_through(end) as f64 - travelled).clamp(0.0, 1.0)
        };
        let interval = ((time.end - time.start) as f64 / spacings).max(1e-3);
        let beat = Beat { anchor: time.start, phase: self.chord.map_or(1.0, left), interval };
        self.chord = Some(Chord { beat, end: time.end });
    }

    /// The batches within `time`, which lies on the chord.
    pub fn batches(&self, time: Range<Nanos>) -> Option<(Beat, Range<u64>)> {
        let beat = self.chord?.beat;
        let first = if time.start > beat.anchor { beat.count_through(time.start) } else { 0 };
        Some((beat, first..beat.count_through(time.end)))
    }
}
