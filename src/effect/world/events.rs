//! What a world tells its game.

use super::{Handle, Occupant, World};
use crate::sim::events::EventMask;
use crate::{Effect, Event, EventKind, Flash, Sound};

/// An [`Event`], with the instance that it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldEvent {
    /// It may have ended in the same update.
    pub instance: Handle,
    /// That instance's [tag](crate::Spawn::tag).
    pub tag: u64,
    /// What happened. Its `time` is on the world's clock.
    pub event: Event,
    /// For [`EventKind::Sound`], which one.
    pub sound: Option<Sound>,
    /// For [`EventKind::Flash`], which one.
    pub flash: Option<Flash>,
}

impl World {
    /// Asks for events of this kind, from every instance. [`Instance::listen`](crate::Instance::listen) asks one alone.
    pub fn listen(&mut self, kind: EventKind) -> &mut Self {
        self.listened.add(kind);
        self.each_instance(|_| true, |instance| _ = instance.listen(kind));
        self
    }

    /// The same from every instance of one `effect`, those that are yet to be spawned included.
    pub fn listen_to(&mut self, effect: &Effect, kind: EventKind) -> &mut Self {
        let mut kinds = self.listened_to(effect);
        kinds.add(kind);
        self.listened_in.retain(|(other, _)| other != effect);
        self.listened_in.push((effect.clone(), kinds));
        self.each_instance(|instance| instance.effect() == effect, |instance| _ = instance.listen(kind));
        self
    }

    pub(super) fn listened_to(&self, effect: &Effect) -> EventMask {
        let own = self.listened_in.iter().filter(|(other, _)| other == effect);
        own.fold(self.listened, |all, (_, kinds)| all.union(*kinds))
    }

    /// The events of the last update that are listened to, in order of time.
    pub fn events(&self) -> &[WorldEvent] {
        &self.events
    }

    pub(super) fn sort_events(&mut self) {
        let order = |it: &WorldEvent| (it.instance.serial, it.event.system, it.event.id, it.event.kind);
        self.events
            .sort_unstable_by(|a, b| a.event.time.total_cmp(&b.event.time).then_with(|| order(a).cmp(&order(b))));
    }
}

impl Occupant {
    /// Those of the update that has ended when the world's clock says `now`.
    pub(super) fn events(&self, now: f64) -> impl Iterator<Item = WorldEvent> {
        let instance = &self.instance;
        instance.events().iter().map(move |event| {
            let ago = (instance.time() - event.time) / f64::from(instance.time_scale).max(1e-9);
            let system = instance.systems.get(event.system).map(|system| system.settings());
            WorldEvent {
                instance: self.handle,
                tag: instance.tag,
                event: Event { time: now - ago, ..*event },
                sound: system.and_then(|system| system.sound).filter(|_| event.kind == EventKind::Sound),
                flash: system.and_then(|system| system.flash).filter(|_| event.kind == EventKind::Flash),
            }
        })
    }
}
