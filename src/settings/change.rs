//! A timed change to a system's emitter or forces: a time, a ramp, and a list of keys and values.

use super::check::{self, SettingError, require};
use super::keys::{KeyValues, Table, settings};
use super::{Emitter, Forces, SystemSettings};

settings! {
    /// A timed change to a system's emitter or forces, made by [`SystemSettings::add_change`].
    pub struct Change {
        /// When it begins.
        at: f64 = 0.0, key("Time", TIME);
        /// How long numbers take to reach their new values. Words and lists switch at once.
        ramp: f64 = 0.0, key("Ramp", BRIEF);
    }
    and privately {
        /// Keys of [`Animated`]. It leaves all others alone, so ramps of different keys can overlap.
        values: KeyValues,
    }
}

settings! {
    /// The settings of a system that time can change.
    pub struct Animated {
        /// The emitter afterwards.
        emitter: Emitter = Emitter::default(), key("Emitter", NONE);
        /// The forces afterwards.
        forces: Forces = Forces::default(), key("Forces", NONE);
    }
}

impl Change {
    /// The emitter's new `owner`, if it sets that key.
    pub(crate) fn owner(&self) -> Option<&Option<String>> {
        self.values.get(&["emitter", "owner"])
    }
}

impl SystemSettings {
    /// Adds a change that begins `at` a time and takes `ramp` seconds. Add changes in order of time: `edit` is
    /// given the emitter and the forces as the changes before it leave them.
    ///
    /// ```
    /// let mut cigar = gnist::SystemSettings::default();
    /// cigar.emitter.rate = Some(50.0);
    /// cigar.add_change(2.0, 0.5, |emitter, forces| {
    ///     emitter.rate = Some(300.0);
    ///     forces.wind = [2.0, 0.0, 0.0];
    /// });
    /// ```
    pub fn add_change(&mut self, at: f64, ramp: f64, edit: impl FnOnce(&mut Emitter, &mut Forces)) {
        let earlier = self.after_changes().take_while(|(index, _)| self.changes[*index].at <= at);
        let before = earlier.last().map_or_else(|| self.animated(), |(_, after)| after);
        let mut after = before.clone();
        edit(&mut after.emitter, &mut after.forces);
        self.changes.push(Change { at, ramp, values: KeyValues::differences(&before, &after) });
    }

    /// Its emitter and forces before any change.
    pub(crate) fn animated(&self) -> Animated {
        Animated { emitter: self.emitter.clone(), forces: self.forces.clone() }
    }

    /// The indices of its changes, in order of time.
    pub(crate) fn change_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.changes.len()).collect();
        order.sort_by(|&a, &b| self.changes[a].at.total_cmp(&self.changes[b].at));
        order
    }

    /// Each change's index, with the emitter and the forces as it leaves them, in order of time.
    pub(crate) fn after_changes(&self) -> impl Iterator<Item = (usize, Animated)> {
        let mut present = self.animated();
        self.change_order().into_iter().map(move |index| {
            self.changes[index].values.apply(&mut present, 1.0);
            (index, present.clone())
        })
    }

    /// The emitter and the forces as they start, and as each change leaves them.
    pub(crate) fn stages(&self) -> impl Iterator<Item = Animated> {
        std::iter::once(self.animated()).chain(self.after_changes().map(|(_, after)| after))
    }

    /// Checks what each change leaves.
    pub(super) fn check_changes(&self) -> Result<(), SettingError> {
        self.after_changes().try_for_each(|(index, mut after)| {
            let values = &self.changes[index].values;
            let is_sound = check::keys(&mut after, values);
            let fits = keeps_fixed_keys(&self.emitter, &after.emitter).and(self.check_owner(&after.emitter));
            is_sound.and(fits.map_err(|fault| fault.under("emitter"))).map_err(|fault| fault.in_item("change", index))
        })
    }
}

fn keeps_fixed_keys(before: &dyn Table, after: &dyn Table) -> Result<(), SettingError> {
    let cause = "cannot change over time: use a second system with its own `start`";
    let mut fixed = before.keys().iter().enumerate().filter(|(_, key)| key.is_fixed);
    fixed.try_for_each(|(index, key)| require(before.field(index).equals(after.field(index)), key.name, cause))
}
