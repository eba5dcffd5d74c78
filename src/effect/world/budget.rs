//! Caps what a world's particles cost.
//!
//! Each instance keeps one share of its births, which is chosen so that the world settles a little under its budget. What
//! is over it all the same, after a sudden burst, is taken from those that no frame has shown yet.

use super::World;
use crate::effect::demand::{Load, Saving};
use crate::settings::{check, units};
use crate::{ParticleSystem, Result};

/// How much of the budget the share aims for. The rest is room for chance, and for what is spawned next.
const FILL: f64 = 0.9;
/// A smaller change of the share is not made, since each one disturbs the even spacing of births.
const LEAST_CHANGE: f32 = 0.03;
/// With no births at all, there would be no telling how many are wanted.
const LEAST_SHARE: f32 = 1e-4;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub most_alive: Option<usize>,
    quality: f32,
    /// What the budget leaves of the births. The quality may leave less.
    affordable: f32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { most_alive: None, quality: 1.0, affordable: 1.0 }
    }
}

impl Budget {
    pub fn share(&self) -> f32 {
        self.quality.min(self.affordable)
    }

    fn follow(&mut self, most_alive: usize, Load { spared, wanted, .. }: Load) {
        let room = most_alive.saturating_sub(spared) as f64;
        let fits = wanted as f64 * f64::from(self.quality) <= room;
        let affordable = if fits { 1.0 } else { ((FILL * room / wanted as f64) as f32).max(LEAST_SHARE) };
        if fits || (affordable / self.affordable - 1.0).abs() > LEAST_CHANGE {
            self.affordable = affordable;
        }
    }
}

impl World {
    /// The most particles that may be alive after an update, or `None` for no limit. A world that would have more leaves
    /// out births evenly in all its instances, children included.
    ///
    /// [Important instances](crate::Spawn::important) and [systems](crate::SystemSettings::important) are spared, even
    /// past the budget. Ribbons, and systems with a handful of particles, are thinned only when nothing else is left.
    pub fn set_budget(&mut self, most_alive: impl Into<Option<usize>>) -> &mut Self {
        self.budget = Budget { most_alive: most_alive.into(), affordable: 1.0, ..self.budget };
        self
    }

    /// Keeps only this share of the births, from 0 to 1, as a game's graphics menu would. It spares what a
    /// [budget](Self::set_budget) spares.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn set_quality(&mut self, quality: f32) -> Result<&mut Self> {
        self.budget.quality = check::clamped("quality", quality, &units::FRACTION)?;
        Ok(self)
    }

    /// Call it after each update.
    pub(super) fn keep_to_budget(&mut self, load: Load) {
        let Some(most_alive) = self.budget.most_alive else { return };
        self.budget.follow(most_alive, load);
        let mut excess = load.alive.saturating_sub(most_alive);
        excess -= self.trim(excess, |saving, system| if saving.is_fewer() { system.demand.newborn } else { 0 });
        excess -= self.trim(excess, |_, system| system.demand.newborn);
        self.trim(excess, |_, system| system.active_count());
    }

    /// Removes up to `excess` particles, evenly from the `youngest` so many of each system. Returns how many.
    fn trim(&mut self, excess: usize, youngest: fn(Saving, &ParticleSystem) -> usize) -> usize {
        if excess == 0 {
            return 0;
        }
        let mut candidates = 0;
        self.each_expendable(|saving, system| candidates += youngest(saving, system));
        let taken = excess.min(candidates);
        let mut owed = 0;
        let mut goes = || {
            owed = owed % candidates + taken;
            owed >= candidates
        };
        self.each_expendable(|saving, system| match youngest(saving, system) {
            0 => {}
            count => system.trim(count, &mut goes),
        });
        taken
    }

    fn each_expendable(&mut self, mut visit: impl FnMut(Saving, &mut ParticleSystem)) {
        for instance in self.slots.iter_mut().flatten().filter(|it| !it.is_asleep()).map(|it| &mut it.instance) {
            for index in 0..instance.systems.len() {
                match instance.saving(index) {
                    Saving::Important => {}
                    saving => visit(saving, &mut instance.systems[index]),
                }
            }
        }
    }
}
