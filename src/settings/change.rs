//! A timed change to a system's emitter or forces.

use super::check::{SettingError, require};
use super::keys::{Rules, Setting, settings};
use super::{Emitter, Forces, KeySet};

settings! {
    /// A timed change to a system's emitter or forces, made by
    /// [`SystemSettings::add_change`](super::SystemSettings::add_change).
    pub struct Change {
        /// When it begins.
        at: f64 = 0.0, TIME;
        /// How long numbers take to reach their new values. Words and lists switch at once.
        ramp: f64 = 0.0, BRIEF;
        /// The emitter afterwards.
        emitter: Emitter = Emitter::default(), NONE;
        /// The forces afterwards.
        forces: Forces = Forces::default(), NONE;
    }
    and privately {
        /// A change touches only the keys that its file names, and those that differ from what came before it. So
        /// ramps of different keys can overlap.
        named: ChangedKeys,
        emitter_before: Emitter,
        forces_before: Forces,
    }
}

/// The keys that a change or an edit touches.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChangedKeys {
    pub emitter: KeySet,
    pub forces: KeySet,
}

impl Change {
    /// A change that, so far, leaves this emitter and these forces as they are.
    pub(crate) fn after(emitter: &Emitter, forces: &Forces) -> Self {
        Self {
            at: 0.0,
            ramp: 0.0,
            emitter: emitter.clone(),
            forces: forces.clone(),
            named: ChangedKeys::default(),
            emitter_before: emitter.clone(),
            forces_before: forces.clone(),
        }
    }

    pub(crate) fn changed_keys(&self) -> ChangedKeys {
        let mut keys = self.named.clone();
        self.emitter.find_differences(&self.emitter_before, &mut keys.emitter);
        self.forces.find_differences(&self.forces_before, &mut keys.forces);
        keys
    }
}

impl Rules for Change {
    fn check(&self) -> Result<(), SettingError> {
        let before = &self.emitter_before;
        let after = &self.emitter;
        let cause = "cannot change over time: use a second system with its own `start`";
        require(before.from == after.from, "from", cause)
            .and(require(before.on == after.on, "on", cause))
            .map_err(|fault| fault.under("emitter"))
    }
}
