//! A world's own colliders: a game's level.

use super::{World, WorldId};
use crate::asset::bvh::Bvh;
use crate::settings::check::{self, SettingError};
use crate::sim::collision::world_colliders::{WorldCollider, WorldColliders};
use crate::sim::pool::strips::KeyMap;
use crate::sim::transform::pose::InterpolatedTransform;
use crate::{Collider, Error, Pose, Result, limits};
use nalgebra::{Isometry3, Translation3, Vector3};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The hierarchy of all is made again once more have changed than this, and an eighth of them.
const MOST_RECENT: usize = 64;

/// Names one of a world's colliders, until that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColliderHandle {
    pub(super) world: WorldId,
    pub(super) id: u64,
}

#[derive(Clone, Default)]
pub(super) struct ColliderSet {
    bounded: BTreeMap<u64, Arc<WorldCollider>>,
    unbounded: BTreeMap<u64, Arc<WorldCollider>>,
    next_id: u64,
    /// Of their places, in the world.
    origin: Vector3<f64>,
    /// The bounded ones that the large hierarchy is out of date about.
    changed: KeyMap<()>,
    /// Those that have been added or moved since the last update.
    unsettled: Vec<u64>,
    /// What instances see. None if there are no colliders.
    shared: Option<Arc<WorldColliders>>,
    /// Whether that lacks any change, and whether it lacks one other than a move.
    is_stale: bool,
    is_incomplete: bool,
}

impl World {
    /// Gives the world a collider of its own: its ground, a wall, a whole mesh. Every instance's particles hit it as well
    /// as their effect's own, and a system's [`level`](crate::SystemSettings::level) says what they do then.
    ///
    /// # Errors
    /// If a setting is out of range, or it names an `object`. Past 16 planes and hollow colliders, or a million in all.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderHandle> {
        Ok(ColliderHandle { world: self.id, id: self.colliders.add(collider)? })
    }

    /// Has a collider reach `pose` by the end of the next update, and push what is in its way. Its own `point` and
    /// `rotation` count from the pose. Before its first update, it jumps.
    ///
    /// # Errors
    /// If the pose is not finite, or the collider has been removed.
    pub fn move_collider(&mut self, handle: ColliderHandle, pose: Pose) -> Result<&mut Self> {
        let pose = Translation3::from(-self.colliders.origin) * pose.checked()?;
        let collider = self.colliders.get(handle.id).filter(|_| handle.world == self.id);
        let collider = collider.ok_or_else(missing)?;
        let mut moved = collider.pose;
        moved.move_to(pose);
        if moved.goal() != collider.pose.goal() {
            self.colliders.put(WorldCollider::new(handle.id, collider.settings.clone(), moved));
            self.colliders.unsettled.push(handle.id);
        }
        Ok(self)
    }

    /// Returns whether it was there.
    pub fn remove_collider(&mut self, handle: ColliderHandle) -> bool {
        handle.world == self.id && self.colliders.remove(handle.id)
    }

    /// Removes every collider, and [adds](Self::add_collider) these.
    ///
    /// # Errors
    /// As for one of them. The world then keeps those that it had.
    pub fn set_colliders(&mut self, colliders: impl IntoIterator<Item = Collider>) -> Result<&mut Self> {
        let ColliderSet { next_id, origin, .. } = self.colliders;
        let mut set = ColliderSet { next_id, origin, ..ColliderSet::default() };
        for collider in colliders {
            set.add(collider)?;
        }
        self.colliders = set;
        Ok(self)
    }
}

pub(super) fn missing() -> Error {
    Error::setting("collider", "has been removed, or was never in this world")
}

impl ColliderSet {
    fn add(&mut self, mut collider: Collider) -> Result<u64, SettingError> {
        let cause = "can be used only in an effect, since a world has no objects";
        let checked = check::table(&mut collider).and(check::require(collider.object.is_none(), "object", cause));
        checked.map_err(|fault| fault.under("collider"))?;
        check::at_most(self.bounded.len() + 1, limits::WORLD_COLLIDERS, "collider")?;
        let count = self.unbounded.len() + usize::from(!collider.is_bounded());
        let cause = format_args!("would make {count} planes and hollow colliders; the limit is {}", limits::PARTS);
        check::require(count <= limits::PARTS, "collider", cause)?;

        let id = self.next_id;
        self.next_id += 1;
        let mut pose = InterpolatedTransform::new(Isometry3::from(-self.origin), 1.0);
        pose.restart();
        self.put(WorldCollider::new(id, collider, pose));
        self.unsettled.push(id);
        self.is_incomplete = true;
        Ok(id)
    }

    pub fn get(&self, id: u64) -> Option<&Arc<WorldCollider>> {
        self.bounded.get(&id).or_else(|| self.unbounded.get(&id))
    }

    fn put(&mut self, collider: Arc<WorldCollider>) {
        self.is_stale = true;
        if collider.settings.is_bounded() {
            self.changed.insert(collider.id, ());
            self.bounded.insert(collider.id, collider);
        } else {
            self.unbounded.insert(collider.id, collider);
        }
    }

    fn remove(&mut self, id: u64) -> bool {
        let was_there = self.bounded.remove(&id).or_else(|| self.unbounded.remove(&id)).is_some();
        if was_there {
            self.changed.insert(id, ());
            (self.is_stale, self.is_incomplete) = (true, true);
        }
        was_there
    }

    pub fn shift(&mut self, step: Vector3<f64>) {
        self.origin += step;
        (self.is_stale, self.is_incomplete) = (true, true);
    }

    /// What instances see between updates. It may lack the moves that the next one makes.
    pub fn between_updates(&mut self) -> Option<&Arc<WorldColliders>> {
        if self.is_incomplete { self.for_update() } else { self.shared.as_ref() }
    }

    pub fn for_update(&mut self) -> Option<&Arc<WorldColliders>> {
        if std::mem::take(&mut self.is_stale) {
            self.is_incomplete = false;
            self.shared = (self.bounded.len() + self.unbounded.len() > 0).then(|| Arc::new(self.snapshot()));
        }
        self.shared.as_ref()
    }

    /// Those that have moved come to rest.
    pub fn end_update(&mut self) {
        while let Some(id) = self.unsettled.pop() {
            if let Some(collider) = self.get(id) {
                let mut pose = collider.pose;
                pose.end_update();
                self.put(WorldCollider::new(id, collider.settings.clone(), pose));
            }
        }
    }

    fn snapshot(&mut self) -> WorldColliders {
        let is_fresh = self.changed.len() <= MOST_RECENT + self.bounded.len() / 8;
        let settled = self.shared.as_ref().filter(|_| is_fresh).map(|before| before.settled.clone());
        let settled = settled.unwrap_or_else(|| {
            self.changed.clear();
            Arc::new(Bvh::new(self.bounded.values().cloned().collect()))
        });
        let mut recent: Vec<_> = self.changed.keys().filter_map(|id| self.bounded.get(id)).cloned().collect();
        recent.sort_unstable_by_key(|collider| collider.id);
        WorldColliders {
            origin: self.origin,
            unbounded: self.unbounded.values().cloned().collect(),
            has_bounded: !self.bounded.is_empty(),
            settled,
            changed: self.changed.clone(),
            recent: Bvh::new(recent),
            stride: WorldColliders::stride_of(self.unsettled.iter().filter_map(|&id| self.get(id))),
        }
    }
}
