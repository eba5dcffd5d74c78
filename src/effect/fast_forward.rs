//! A long seek skips ahead, and simulates only the last stretch: as long as the longest life, descendants included.

use super::Instance;
use crate::Trigger;
use crate::scene::sub_emitters::SystemGroup;
use crate::sim::time::{LONGEST_REPLAY, Nanos, nanos, replay_start, seconds};

/// A group whose births cannot be counted is played through instead, if that takes at most so many steps of one
/// particle: some seconds. Past that it skips all the same, and its children get other birth numbers.
const MOST_REPLAY_WORK: f64 = 3e8;
/// What a system costs in a step, even when it is empty, as a number of particles.
const SYSTEM_WORK: f64 = 30.0;

/// What a system did not simulate.
#[derive(Clone, Copy, Default)]
struct Skipped {
    births: u64,
    deaths: u64,
}

impl Instance {
    /// Each group skips as far as its own lives allow. One that is ahead then waits for the others.
    pub(crate) fn skip_ahead(&mut self, until: Nanos) {
        if until - self.now <= LONGEST_REPLAY {
            return;
        }
        let effect = self.effect.clone();
        let mut skipped = vec![Skipped::default(); self.systems.len()];
        for group in &effect.graph.groups {
            let now = self.systems[group.systems[0]].state.span().end;
            let Some(start) = replay_start(now..until, nanos(group.memory)) else { continue };
            let work = (group.alive + SYSTEM_WORK * group.systems.len() as f64) * 60.0 * seconds(start - now);
            if group.is_countable || work > MOST_REPLAY_WORK {
                self.fast_forward(group, start, &mut skipped);
            }
        }
        let slowest = self.systems.iter().map(|system| system.state.span().end).min();
        self.now = self.now.max(slowest.unwrap_or(until));
        self.share_transforms();
    }

    /// Children use up the birth numbers that the skipped parents would have given them.
    fn fast_forward(&mut self, group: &SystemGroup, to: Nanos, skipped: &mut [Skipped]) {
        for &index in &group.systems {
            self.gpu.iter_mut().for_each(|gpu| gpu.clear_system(index));
            let system = &mut self.systems[index];
            let alive = system.active_count() as u64;
            let first_id = system.state.next_id();
            system.fast_forward(to);
            let emitter = system.state.emitter();
            let events = |parent: &usize| match emitter.on {
                Trigger::Death => skipped[*parent].deaths,
                _ => skipped[*parent].births,
            };
            let events = self.effect.graph.parents[index].iter().map(events).fold(0, u64::wrapping_add);
            let children = events.wrapping_mul(emitter.release.into());
            let births = system.state.take_ids(children).wrapping_add(children).wrapping_sub(first_id);
            skipped[index] = Skipped { births, deaths: births.wrapping_add(alive) };
        }
    }
}
