//! Turns what parents reported into the batches of their children.

use super::appearance;
use super::events::Identity;
use super::launch::Frame;
use super::schedule::Beat;
use super::source::{Source, Stage};
use super::time::{Nanos, seconds_f32};
use super::{ParticleSystem, Vec3};
use crate::limits;

/// One event of one parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Brood {
    pub at: Nanos,
    parent_id: u64,
    /// Which of the systems in `from`.
    family: usize,
    position: Vec3,
    velocity: Vec3,
    pub color: [f32; 3],
}

impl Brood {
    pub fn frame(&self, stage: &Stage<'_>) -> Frame {
        let mut offset = Vec3::from(stage.emitter.position);
        let mut rotation = stage.source.twist(self.at);
        if let Some(basis) = stage.source.basis(self.at) {
            offset = basis * offset;
            rotation = basis * rotation;
        }
        let velocity = self.velocity * stage.emitter.inherit_velocity;
        Frame { origin: self.position + offset, rotation, speed: 1.0, velocity }
    }
}

/// Replaces `broods` with the events of `parents` at the instants `after < t <= until`, by time and then by parent.
pub(super) fn gather<'a>(
    broods: &mut Vec<Brood>,
    source: &Source,
    parents: impl Iterator<Item = &'a ParticleSystem>,
    after: Nanos,
    until: Nanos,
) {
    broods.clear();
    let (emitter, window) = (source.emitter(), source.window());
    // Children that start at 0 are also born while their parents prewarm.
    let after = if emitter.start > 0.0 { after.max(window.start - 1) } else { after };
    let until = until.min(window.end - 1);
    for (family, parent) in parents.enumerate() {
        let brood = |who: Identity, at: Nanos, position: Vec3, velocity: Vec3| {
            let inherits = source.settings().look.inherit_color;
            let color = if inherits { appearance::own_color(&parent.source, who, at) } else { [1.0; 3] };
            Brood { at, parent_id: who.id, family, position, velocity, color }
        };
        if let Some(kind) = emitter.on.event() {
            let incidents =
                parent.journal.incidents.iter().filter(|it| it.kind == kind && it.at > after && it.at <= until);
            broods.extend(incidents.map(|it| brood(it.who, it.at, it.position, it.velocity)));
        } else if let Some(period) = emitter.period() {
            for track in &parent.journal.tracks {
                let beat = Beat::new(track.who.birth(), period * 1e9);
                let numbers = beat.count_through(track.after.max(after))..beat.count_through(track.until.min(until));
                broods.extend(numbers.take(limits::EVENTS.saturating_sub(broods.len())).map(|number| {
                    let at = beat.instant(number);
                    let leg = track.leg.after(seconds_f32(at - track.start).max(0.0));
                    brood(track.who, at, leg.position, leg.velocity)
                }));
            }
        }
    }
    broods.sort_unstable_by_key(|brood| (brood.at, brood.parent_id, brood.family));
}
