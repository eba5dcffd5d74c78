//! What C and JavaScript share: handles as plain numbers, and an instance's calls as tables.
//!
//! No handle is 0, and each has at most 53 bits, so a double holds it.

use super::{ColliderHandle, Handle, World, WorldId};
use crate::{Error, Instance, Result};

/// The lower bits of an instance's number are its slot, and those of a collider's count its world's colliders.
const SLOT_BITS: u32 = 23;
const COLLIDER_BITS: u32 = 40;

impl WorldId {
    /// It differs from world to world, and so tells a number that has strayed into another.
    fn salt(self) -> u64 {
        u64::from(self.0.wrapping_mul(0x9e37_79b9))
    }
}

impl Handle {
    pub(crate) fn number(self) -> u64 {
        let check = (self.serial + self.world.salt()) % ((1 << (53 - SLOT_BITS)) - 1) + 1;
        check << SLOT_BITS | u64::from(self.slot)
    }
}

impl ColliderHandle {
    pub(crate) fn number(self) -> u64 {
        (self.world.salt() % 8191 + 1) << COLLIDER_BITS | self.id
    }
}

impl World {
    pub(crate) fn numbered(&self, number: u64) -> Result<Handle> {
        let occupant = self.slots.get((number % (1 << SLOT_BITS)) as usize).and_then(Option::as_ref);
        occupant.map(|it| it.handle).filter(|handle| handle.number() == number).ok_or(Error::NoInstance)
    }

    pub(crate) fn numbered_collider(&self, number: u64) -> Result<ColliderHandle> {
        let handle = ColliderHandle { world: self.id, id: number % (1 << COLLIDER_BITS) };
        let is_there = handle.number() == number && self.colliders.get(handle.id).is_some();
        is_there.then_some(handle).ok_or_else(super::colliders::missing)
    }
}

type SetFactor = fn(&mut Instance, f32) -> Result<&mut Instance>;
type Command = fn(&mut Instance) -> Result<&mut Instance>;

/// JavaScript names an entry by its word, and C by its place.
impl Instance {
    pub(crate) const FACTORS: [(&str, SetFactor); 6] = [
        ("scale", Self::set_scale),
        ("rate", Self::set_rate),
        ("speed", Self::set_speed),
        ("size", Self::set_size),
        ("opacity", Self::set_opacity),
        ("time", Self::set_time_scale),
    ];

    pub(crate) const COMMANDS: [(&str, Command); 6] = [
        ("pause", |instance| Ok(instance.pause())),
        ("resume", |instance| Ok(instance.resume())),
        ("stop", |instance| Ok(instance.stop())),
        ("start", |instance| Ok(instance.start())),
        ("restart", |instance| Ok(instance.restart())),
        ("burst", Self::burst),
    ];
}
