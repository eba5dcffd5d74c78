//! Turns what parents reported into the batches of their children.

use super::appearance;
use super::emitter_state::{EmitterState, Substep};
use super::events::Identity;
use super::launch::EmitterFrame;
use super::schedule::Beat;
use super::time::{Nanos, seconds_f32};
use super::{ParticleSystem, Vec3};
use crate::limits;

/// One event of one parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChildSpawn {
    pub at: Nanos,
    parent_id: u64,
    /// Which of the systems in `from`.
    family: usize,
    position: Vec3,
    velocity: Vec3,
    pub color: [f32; 3],
}

impl ChildSpawn {
    pub fn frame(&self, substep: &Substep<'_>) -> EmitterFrame {
        let mut offset = Vec3::from(substep.emitter.position);
        let mut rotation = substep.state.twist(self.at);
        if let Some(basis) = substep.state.basis(self.at) {
            offset = basis * offset;
            rotation = basis * rotation;
        }
        let velocity = self.velocity * substep.emitter.inherit_velocity;
        EmitterFrame { origin: self.position + offset, rotation, speed: 1.0, velocity }
    }
}

/// Replaces `child_spawns` with the events of `parents` at the instants `after < t <= until`, by time and then by
/// parent.
pub(super) fn gather<'a>(
    child_spawns: &mut Vec<ChildSpawn>,
    state: &EmitterState,
    parents: impl Iterator<Item = &'a ParticleSystem>,
    after: Nanos,
    until: Nanos,
) {
    child_spawns.clear();
    let emitter = state.emitter();
    let window = state.window();
    // Children that start at 0 are also born while their parents prewarm.
    let after = if emitter.start > 0.0 { after.max(window.start - 1) } else { after };
    let until = until.min(window.end - 1);
    for (family, parent) in parents.enumerate() {
        let child_spawn = |who: Identity, at: Nanos, position: Vec3, velocity: Vec3| {
            let inherits = state.settings().look.inherit_color;
            let color = if inherits { appearance::own_color(&parent.state, who, at) } else { [1.0; 3] };
            ChildSpawn { at, parent_id: who.id, family, position, velocity, color }
        };
        if let Some(kind) = emitter.on.event() {
            let events = parent.log.events.iter().filter(|it| it.kind == kind && it.at > after && it.at <= until);
            child_spawns.extend(events.map(|it| child_spawn(it.who, it.at, it.position, it.velocity)));
        } else if let Some(period) = emitter.period() {
            for track in &parent.log.tracks {
                let beat = Beat::new(track.who.birth(), period * 1e9);
                let numbers = beat.count_through(track.after.max(after))..beat.count_through(track.until.min(until));
                child_spawns.extend(numbers.take(limits::EVENTS.saturating_sub(child_spawns.len())).map(|number| {
                    let at = beat.instant(number);
                    let leg = track.leg.after(seconds_f32(at - track.start).max(0.0));
                    child_spawn(track.who, at, leg.position, leg.velocity)
                }));
            }
        }
    }
    child_spawns.sort_unstable_by_key(|child_spawn| (child_spawn.at, child_spawn.parent_id, child_spawn.family));
}
