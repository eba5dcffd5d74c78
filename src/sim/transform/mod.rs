//! Where an emitter is at any instant of a sub-step, how it is turned, and how fast it moves.

pub(crate) mod anchor;
pub(crate) mod owner;
pub(crate) mod pose;

use super::Vec3;
use super::events::RawEvent;
use super::pool::Motions;
use super::time::{NEVER, Nanos, seconds};
use crate::particle_system::emitter::EmitterState;
use crate::particle_system::launch::{EmitterFrame, aim};
use crate::settings::Space;
use nalgebra::{Matrix3, Point3, Rotation3, Similarity3, Vector3};
use owner::Owner;
use pose::vector;
use std::ops::Range;

/// A velocity is taken over this long before and after its instant.
const MOMENT: Nanos = 50_000;
/// So far from a jump, rounding cannot put an instant on its other side.
pub(crate) const CLEAR_OF_JUMP: Nanos = 200;

impl EmitterState {
    /// Whether [`Self::frame`] may differ from one instant of a sub-step to the next.
    pub fn is_moving(&self) -> bool {
        ((self.owner.is_some() || self.is_gliding()) && !self.is_local())
            || self.emitter().twist_speed != 0.0
            || self.timeline.as_ref().is_some_and(|timeline| timeline.is_moving())
    }

    /// Where the emitter is on its owner.
    fn own_position(&self, at: Nanos) -> Vector3<f64> {
        let settings = self.settings();
        vector(self.timeline.as_ref().map_or(settings.emitter.position, |timeline| timeline.position(settings, at)))
    }

    fn world_position(&self, at: Nanos) -> Vector3<f64> {
        let position = Point3::from(self.own_position(at));
        let position = self.owner.as_ref().map_or(position, |owner| owner.pose(at) * position);
        self.anchor.map_or(position, |anchor| anchor.at(at) * position).coords
    }

    /// Where the emitter is in the space that its particles are stored in.
    pub(crate) fn origin(&self, at: Nanos) -> Vector3<f64> {
        if self.is_local() { self.own_position(at) } else { self.world_position(at) }
    }

    /// Whether the caller is moving the emitter, so that its way is not known past this update.
    pub(crate) fn is_gliding(&self) -> bool {
        self.owner.as_ref().is_some_and(Owner::is_gliding) || self.anchor.is_some_and(|anchor| anchor.glide.is_moving())
    }

    pub(crate) fn next_jump(&self, after: Nanos) -> Nanos {
        self.owner.as_ref().map_or(NEVER, |owner| owner.next_jump(after))
    }

    /// How far the emitter is at the end of `time` from where it was at its start. A jump at either end is left out.
    pub(crate) fn distance(&self, time: Range<Nanos>) -> f64 {
        let is_jump = |at: Nanos| self.next_jump(at - 1) == at;
        let start = time.start + if is_jump(time.start) { CLEAR_OF_JUMP } else { 0 };
        let end = time.end - if is_jump(time.end) { CLEAR_OF_JUMP } else { 0 };
        let length = time.end - time.start;
        // What is left out is made up for, and a nanosecond more, so that a batch which is due at the jump is not lost.
        let factor = if end - start < length { (length + 1) as f64 / (end - start) as f64 } else { 1.0 };
        if start < end { (self.world_position(end) - self.world_position(start)).norm() * factor } else { 0.0 }
    }

    /// Of a `place` that moves with the owner. A jump gives it none.
    pub(crate) fn velocity_of(&self, at: Nanos, place: impl Fn(Nanos) -> Vector3<f64>) -> Vector3<f64> {
        let [before, after] = match self.next_jump(at - MOMENT) {
            jump if jump <= at => [jump + CLEAR_OF_JUMP, jump + MOMENT],
            jump if jump <= at + MOMENT => [jump - MOMENT, jump - CLEAR_OF_JUMP],
            _ => [at - MOMENT, at + MOMENT],
        };
        (place(after) - place(before)) / seconds(after - before)
    }

    /// The third angle, as a rotation.
    pub fn twist(&self, at: Nanos) -> Matrix3<f32> {
        let degrees = f64::from(self.emitter().twist) + f64::from(self.emitter().twist_speed) * seconds(at);
        if degrees == 0.0 {
            return Matrix3::identity();
        }
        let [alpha, beta] = self.emitter().angles;
        Rotation3::new(aim(alpha, beta) * (degrees % 360.0).to_radians() as f32).into_inner()
    }

    /// What turns and scales the effect's own space, if it is an instance in a world.
    pub(crate) fn basis(&self, at: Nanos) -> Option<Matrix3<f32>> {
        let anchor = self.anchor.as_ref().filter(|_| !self.is_local())?;
        Some(anchor.glide.at(at).rotation.cast::<f32>().to_rotation_matrix().into_inner() * anchor.scale)
    }

    /// The emitter's place, orientation and motion at an instant.
    pub fn frame(&self, at: Nanos) -> EmitterFrame {
        let mut frame = EmitterFrame {
            origin: self.origin(at).cast(),
            rotation: self.twist(at),
            speed: self.parameters.speed,
            velocity: Vec3::zeros(),
        };
        if let Some(owner) = self.owner.as_ref().filter(|_| !self.is_local()) {
            frame.rotation = owner.pose(at).rotation.cast::<f32>().to_rotation_matrix() * frame.rotation;
        }
        if let Some(basis) = self.basis(at) {
            frame.rotation = basis * frame.rotation;
        }
        if self.emitter().inherit_velocity != 0.0 {
            let velocity = self.velocity_of(at, |at| self.origin(at));
            frame.velocity = (velocity * f64::from(self.emitter().inherit_velocity)).cap_magnitude(1e6).cast();
        }
        frame
    }
}

/// Local space. Such a system is simulated as if its owner and its instance stood at the origin, and whoever reads its
/// particles or its events takes them into the world.
impl EmitterState {
    #[inline(always)]
    pub fn is_local(&self) -> bool {
        self.settings().space == Space::Local
    }

    /// From the owner's space, through the instance's, into the world.
    pub(crate) fn carrier(&self, at: Nanos) -> Similarity3<f64> {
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
    pub(crate) fn carry_out_of_world(&self, at: Nanos, position: &mut Vec3, velocity: &mut Vec3) {
        if self.is_local() {
            let back = self.carrier(at).inverse();
            let place = back * Point3::from(position.cast());
            *position = place.coords.cast();
            *velocity =
                (back * (velocity.cast() - self.velocity_of(at, |at| (self.carrier(at) * place).coords))).cast();
        }
    }

    pub(crate) fn report_in_world(&self, events: &mut [RawEvent]) {
        events.iter_mut().for_each(|event| self.carry_into_world(event.at, &mut event.position, &mut event.velocity));
    }
}
