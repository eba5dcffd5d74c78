//! Local space. Such a system is simulated as if its owner and its instance stood at the origin, and whoever reads its
//! particles or its events takes them into the world.

use super::Vec3;
use super::emitter_state::EmitterState;
use super::events::RawEvent;
use super::launch::EmitterFrame;
use super::pool::Motions;
use super::time::Nanos;
use crate::settings::Space;
use nalgebra::{Point3, Rotation3, Similarity3};

impl EmitterState {
    #[inline(always)]
    pub fn is_local(&self) -> bool {
        self.settings().space == Space::Local
    }

    /// From the owner's space, through the instance's, into the world.
    pub(super) fn carrier(&self, at: Nanos) -> Similarity3<f64> {
        let anchor = self.anchor.map_or(Similarity3::identity(), |anchor| anchor.at(at));
        self.owner.as_ref().map_or(anchor, |owner| anchor * owner.pose(at))
    }

    /// From the space that the particles are stored in to the world, if that is another.
    #[inline(always)]
    pub fn local_to_world(&self) -> Option<Similarity3<f32>> {
        self.is_local().then(|| self.carrier(self.now()).cast())
    }

    /// What turns the look's axis: the instance, and in local space the owner too.
    pub fn attitude(&self) -> Rotation3<f32> {
        let now = self.now();
        let carrier = if self.is_local() { Some(self.carrier(now)) } else { self.anchor.map(|anchor| anchor.at(now)) };
        carrier.map_or(Rotation3::identity(), |carrier| carrier.isometry.rotation.cast().into())
    }

    /// Takes the first `count` of a block into the world, as they are now. Their velocities are only turned, so
    /// particles that rest on a moving owner draw no streaks.
    #[inline(always)]
    pub fn carry_block_into_world(&self, motions: &mut Motions, count: usize) {
        if let Some(transform) = self.local_to_world() {
            EmitterFrame::of(transform).carry(motions, 0..count);
        }
    }

    /// Takes a stored place and velocity into the world. The velocity gains that of the space itself.
    #[inline(always)]
    pub fn carry_into_world(&self, at: Nanos, position: &mut Vec3, velocity: &mut Vec3) {
        if self.is_local() {
            let carrier = self.carrier(at);
            let place = Point3::from(position.cast());
            *position = (carrier * place).coords.cast();
            *velocity = (carrier * velocity.cast::<f64>()
                + self.velocity_of(at, |at| (self.carrier(at) * place).coords))
            .cast();
        }
    }

    /// The reverse.
    #[inline(always)]
    pub(super) fn carry_out_of_world(&self, at: Nanos, position: &mut Vec3, velocity: &mut Vec3) {
        if self.is_local() {
            let back = self.carrier(at).inverse();
            let place = back * Point3::from(position.cast());
            *position = place.coords.cast();
            *velocity =
                (back * (velocity.cast() - self.velocity_of(at, |at| (self.carrier(at) * place).coords))).cast();
        }
    }

    pub(super) fn report_in_world(&self, events: &mut [RawEvent]) {
        events.iter_mut().for_each(|event| self.carry_into_world(event.at, &mut event.position, &mut event.velocity));
    }
}
