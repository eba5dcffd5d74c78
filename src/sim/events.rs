//! What a system reports of a step: to the caller, and to the systems that are its children.

use super::Vec3;
use super::motion::analytic::Segment;
use super::pool::Tint;
use super::time::{Nanos, seconds, seconds_f32};
use super::transform::site::Site;
use crate::limits;
use crate::particle_system::emitter::EmitterState;
use crate::settings::{SystemSettings, Trigger};

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EventKind {
    /// The emitter released a batch. The event has the id of its first particle.
    Burst,
    /// A particle was born.
    Birth,
    /// A particle stopped rising.
    Apex,
    /// A particle hit a collider. The event has the velocity after the bounce.
    Collision,
    /// A particle died.
    Death,
    /// A system that has a `sound` released a batch.
    Sound,
    /// A system that has a `flash` released a batch.
    Flash,
}

/// Something that happened during the last update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Which of a scene's systems it happened in, from 0. [`Scene::system_index`](crate::Scene::system_index) gives that for a name.
    pub system: usize,
    /// When, in seconds on the system's clock.
    pub time: f64,
    /// The particle's birth number.
    pub id: u64,
    /// Where.
    pub position: [f32; 3],
    /// The particle's velocity then.
    pub velocity: [f32; 3],
}

/// The kinds of report that somebody wants. The others cost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EventMask(u8);

impl EventMask {
    const TRAILS: u8 = 1 << 7;

    pub fn add(&mut self, kind: EventKind) {
        self.0 |= 1 << kind as u8;
    }

    pub fn add_trigger(&mut self, trigger: Trigger) {
        self.0 |= trigger.event().map_or(Self::TRAILS, |kind| 1 << kind as u8);
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, kind: EventKind) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has_trails(self) -> bool {
        self.0 & Self::TRAILS != 0
    }

    /// Whether anything is wanted that happens to single particles.
    pub fn has_particles(self) -> bool {
        self.0 & !(1 << EventKind::Burst as u8 | 1 << EventKind::Sound as u8 | 1 << EventKind::Flash as u8) != 0
    }

    /// What a system with these `settings` has to report, for those kinds. Its sounds and flashes are its bursts.
    pub fn reported_by(self, settings: &SystemSettings) -> Self {
        let cues = 1 << EventKind::Sound as u8 | 1 << EventKind::Flash as u8;
        let is_cued = self.heard(EventKind::Burst, settings).next().is_some();
        Self(self.0 & !cues | u8::from(is_cued) << EventKind::Burst as u8)
    }

    /// The kinds among these that a report of this `kind` is heard as.
    #[inline]
    pub fn heard(self, kind: EventKind, settings: &SystemSettings) -> impl Iterator<Item = EventKind> + use<> {
        let is_burst = kind == EventKind::Burst;
        let sound = (is_burst && settings.sound.is_some()).then_some(EventKind::Sound);
        let flash = (is_burst && settings.flash.is_some()).then_some(EventKind::Flash);
        [Some(kind), sound, flash].into_iter().flatten().filter(move |&kind| self.has(kind))
    }
}

impl Trigger {
    pub(crate) fn event(self) -> Option<EventKind> {
        match self {
            Self::Birth => Some(EventKind::Birth),
            Self::Apex => Some(EventKind::Apex),
            Self::Collision => Some(EventKind::Collision),
            Self::Death => Some(EventKind::Death),
            Self::Trail => None,
        }
    }
}

/// What is fixed about one particle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    pub id: u64,
    pub death: Nanos,
    pub life: f32,
    pub tint: Tint,
}

impl Identity {
    pub fn birth(&self) -> Nanos {
        self.death - crate::sim::time::life_span(self.life) as Nanos
    }
}

/// An [`Event`], with what a child needs of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawEvent {
    pub kind: EventKind,
    pub at: Nanos,
    pub identity: Identity,
    pub position: Vec3,
    pub velocity: Vec3,
}

impl RawEvent {
    pub fn to_event(self, system: usize, site: &Site) -> Event {
        let [position, velocity] = [site.point(self.position), site.direction(self.velocity)].map(Into::into);
        Event { kind: self.kind, system, time: seconds(self.at), id: self.identity.id, position, velocity }
    }
}

/// A segment of a particle's path. A trail is born at the instants `after < t <= until` along it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrailSegment {
    pub identity: Identity,
    pub segment: Segment,
    pub start: Nanos,
    pub after: Nanos,
    pub until: Nanos,
}

impl TrailSegment {
    /// The particle's place and velocity at an instant, as they are stored.
    #[inline(always)]
    pub fn at(&self, at: Nanos) -> Segment {
        self.segment.after(seconds_f32(at - self.start).max(0.0))
    }

    /// The same in the site. It is one of `system`.
    #[inline(always)]
    pub fn in_site(&self, system: &EmitterState, at: Nanos) -> Segment {
        let mut segment = self.at(at);
        // A rider's segments were wrapped before its parent's motion was added.
        if !system.settings().rides() {
            system.wrap_place(at, &mut segment.position);
        }
        system.particle_to_site(at, &mut segment.position, &mut segment.velocity);
        segment
    }

    /// Its place in the site, without the jumps of `forces.wrap`, which cover no distance.
    #[inline(always)]
    pub fn unwrapped_place(&self, system: &EmitterState, at: Nanos) -> Vec3 {
        let Segment { mut position, mut velocity, .. } = self.at(at);
        system.particle_to_site(at, &mut position, &mut velocity);
        position
    }
}

/// The reports of one step.
#[derive(Clone, Debug, Default)]
pub(crate) struct EventLog {
    pub events: Vec<RawEvent>,
    pub trail_segments: Vec<TrailSegment>,
    /// How many events there was no room for, in this step and those before it.
    pub dropped: u64,
}

impl EventLog {
    /// Takes over all that `other` holds.
    pub fn append(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.trail_segments.append(&mut other.trail_segments);
    }

    /// Keeps the list bounded through a long step. No child may be waiting for its events.
    pub fn drop_excess(&mut self) {
        self.dropped += self.events.len().saturating_sub(limits::EVENTS) as u64;
        self.events.truncate(limits::EVENTS);
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.trail_segments.clear();
    }

    pub fn sort(&mut self) {
        self.events.sort_unstable_by_key(|event| (event.at, event.identity.id, event.kind));
    }
}
