//! Where each parent is at any instant of an update, and when it dies: an index into the parents' logs.

use super::Parents;
use crate::particle_system::emitter::EmitterState;
use crate::sim::events::{EventKind, Identity, TrailSegment};
use crate::sim::motion::analytic::Segment;
use crate::sim::pool::strips::{KeyMap, parent_key};
use crate::sim::time::{NEVER, Nanos};

#[derive(Clone, Default)]
pub(super) struct ParentPaths {
    /// By [`parent_key`].
    paths: KeyMap<Path>,
    /// For each of the systems in `from` and each of its trail segments, the same particle's segment before that.
    earlier: Vec<Vec<Option<u32>>>,
    /// Of any parent in this update.
    pub first_death: Nanos,
}

/// One parent's way through an update.
#[derive(Clone, Copy)]
pub(super) struct Path {
    source: usize,
    last_segment: u32,
    /// [`NEVER`] if it lives through the update.
    pub death: Nanos,
}

impl ParentPaths {
    /// Reads the logs of the `parents`, which have been updated already.
    pub fn read(&mut self, parents: Parents<'_>, rider: &EmitterState) {
        self.paths.clear();
        self.earlier.resize_with(parents.iter().count(), Vec::new);
        self.first_death = NEVER;
        for (source, (parent, earlier)) in parents.iter().zip(&mut self.earlier).enumerate() {
            let key = |identity: Identity| parent_key(source, rider.parent_number(identity));
            earlier.clear();
            for (last_segment, trail) in (0..).zip(&parent.log.trail_segments) {
                let before = self.paths.insert(key(trail.identity), Path { source, last_segment, death: NEVER });
                earlier.push(before.map(|path| path.last_segment));
            }
            for death in parent.log.events.iter().filter(|event| event.kind == EventKind::Death) {
                self.paths.entry(key(death.identity)).and_modify(|path| path.death = death.at);
                self.first_death = self.first_death.min(death.at);
            }
        }
    }

    pub fn get(&self, key: u64) -> Option<Path> {
        self.paths.get(&key).copied()
    }

    /// The part of a `path` that holds an instant, or else the nearest.
    pub fn segment<'a>(&self, path: Path, at: Nanos, parents: Parents<'a>) -> ParentSegment<'a> {
        let parent = parents.get(path.source).expect("the paths were read from these parents");
        let segments = &parent.log.trail_segments;
        let mut index = path.last_segment as usize;
        while let Some(earlier) = self.earlier[path.source][index].filter(|_| segments[index].after >= at) {
            index = earlier as usize;
        }
        ParentSegment { trail: &segments[index], parent: &parent.state }
    }
}

#[derive(Clone, Copy)]
pub(super) struct ParentSegment<'a> {
    pub trail: &'a TrailSegment,
    parent: &'a EmitterState,
}

impl ParentSegment<'_> {
    /// The parent's place and velocity at an instant, in the simulation space of its `rider`.
    pub fn at(self, at: Nanos, rider: &EmitterState) -> Segment {
        let mut segment = self.trail.in_site(self.parent, at);
        rider.particle_from_site(at, &mut segment.position, &mut segment.velocity);
        segment
    }
}
