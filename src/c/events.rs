//! What a world tells its game.

use super::effect::gnist_effect;
use super::world::gnist_world;
use super::{chosen, constant_of, guarded, required, succeeds};
use crate::EventKind::{self, Apex, Birth, Burst, Collision, Death, Flash, Sound};
use crate::{Error, Event, WorldEvent};

/// An emitter released a batch.
pub const GNIST_EVENT_BURST: u32 = 0;
/// A particle was born.
pub const GNIST_EVENT_BIRTH: u32 = 1;
/// A particle stopped rising.
pub const GNIST_EVENT_APEX: u32 = 2;
/// A particle hit a collider. The event has the velocity after the bounce.
pub const GNIST_EVENT_COLLISION: u32 = 3;
/// A particle died.
pub const GNIST_EVENT_DEATH: u32 = 4;
/// A system that has a `sound` released a batch.
pub const GNIST_EVENT_SOUND: u32 = 5;
/// A system that has a `flash` released a batch.
pub const GNIST_EVENT_FLASH: u32 = 6;
const KINDS: [EventKind; 7] = [Burst, Birth, Apex, Collision, Death, Sound, Flash];

/// Something that happened during the last update.
#[repr(C)]
pub struct gnist_event {
    /// One of the `GNIST_EVENT_` constants.
    pub kind: u32,
    /// Which of the effect's systems it happened in, from 0.
    pub system: u32,
    /// It may have ended in the same update.
    pub instance: u64,
    /// That instance's.
    pub tag: u64,
    /// The particle's birth number.
    pub particle: u64,
    /// In seconds on the world's clock.
    pub time: f64,
    /// Where it happened.
    pub position: [f32; 3],
    /// The particle's, at that time.
    pub velocity: [f32; 3],
    /// A sound's, and otherwise 0.
    pub volume: f32,
    /// A flash's red, green, blue and opacity, and otherwise zeros.
    pub color: [f32; 4],
}

/// Asks for events of this kind: from the instances of `effect`, or from all if that is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_listen(
    world: Option<&mut gnist_world>,
    effect: Option<&gnist_effect>,
    kind: u32,
) -> bool {
    succeeds(|| {
        let (world, kind) = (&mut required(world, "world")?.0, chosen(&KINDS, kind, "kind")?);
        match effect {
            Some(effect) => world.listen_to(&effect.0, kind),
            None => world.listen(kind),
        };
        Ok(())
    })
}

/// How many events the last update had, of those that are listened to.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_event_count(world: Option<&gnist_world>) -> usize {
    guarded(|| Ok(required(world, "world")?.0.events().len()))
}

/// Writes one of them. They are in order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_world_event(world: Option<&gnist_world>, index: usize, event: *mut gnist_event) -> bool {
    succeeds(|| {
        let found = required(world, "world")?.0.events().get(index);
        let WorldEvent { instance, tag, event: details, sound, flash } =
            *found.ok_or_else(|| Error::setting("index", "is past the last event"))?;
        let Event { kind, system, time, id, position, velocity } = details;
        let found = gnist_event {
            kind: constant_of(&KINDS, kind),
            system: system as u32,
            instance: instance.number(),
            tag,
            particle: id,
            time,
            position,
            velocity,
            volume: sound.map_or(0.0, |sound| sound.volume),
            color: flash.map_or([0.0; 4], |flash| flash.color.into()),
        };
        unsafe { super::write(event, found, "event") }
    })
}
