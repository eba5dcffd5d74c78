//! How an instance starts.

use crate::{Color, Pose};

/// Where and how [`World::spawn`](crate::World::spawn) starts an instance. A bare [`Pose`] will do for the defaults.
///
/// ```
/// use gnist::{Color, Pose, Spawn};
/// let on_a_wall = Spawn::at(Pose::at([4.0, 1.0, 0.0]).facing([-1.0, 0.0, 0.0])).scale(0.5).tint(Color::rgb(0.4, 0.6, 1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Spawn {
    pub(super) pose: Pose,
    pub(super) seed: Option<u64>,
    pub(super) scale: f32,
    pub(super) tint: Color,
    pub(super) is_kept: bool,
    pub(super) is_important: bool,
    pub(super) layer: i32,
    pub(super) tag: u64,
}

impl Spawn {
    /// At `pose`, as large as the effect is, untinted, and with random numbers of its own.
    pub fn at(pose: Pose) -> Self {
        Self { pose, seed: None, scale: 1.0, tint: Color::WHITE, is_kept: false, is_important: false, layer: 0, tag: 0 }
    }

    /// Chooses the random numbers. Without it, a world's instances take the effect's seed plus 0, 1, 2 and so on.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// See [`Instance::set_scale`](crate::Instance::set_scale).
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// See [`Instance::set_tint`](crate::Instance::set_tint).
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// A number of the game's, such as an entity's, which the instance and its events give back.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Has the world's [budget](crate::World::set_budget) and its quality spare the instance.
    pub fn important(self) -> Self {
        Self { is_important: true, ..self }
    }

    /// Has it drawn over the instances in lower layers, whatever their depths. Without this, it is in layer 0.
    pub fn layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }

    /// Keeps the instance after it has finished, until it is [removed](crate::World::remove). It can then be stopped
    /// and resumed, restarted or burst at any time.
    pub fn keep(self) -> Self {
        Self { is_kept: true, ..self }
    }
}

impl From<Pose> for Spawn {
    fn from(pose: Pose) -> Self {
        Self::at(pose)
    }
}
