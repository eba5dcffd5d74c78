//! Makes a scene repeat exactly, for an animation that loops with no seam.

use crate::scene::sub_emitters::SystemGroup;
use crate::sim::time::nanos;
use crate::{Error, Forces, Player, Result, SystemSettings};

/// An effect whose prewarm is no longer than this, in seconds, still begins at its first frame.
const BRIEF_PREWARM: f64 = 1.0 / 60.0;
/// In seconds. Particles that lie still for this long are scenery, such as a fire's stones, and need not repeat.
const SCENERY_LIFE: f32 = 600.0;

impl SystemSettings {
    pub(crate) fn is_scenery(&self) -> bool {
        let Self { emitter, forces, look, .. } = self;
        let speed = emitter.speed.abs() + emitter.speed_noise + emitter.swirl.abs();
        let velocity = emitter.velocity.iter().chain(&emitter.velocity_noise).map(|part| part.abs()).sum::<f32>();
        let lasts = emitter.life - emitter.life_noise >= SCENERY_LIFE
            && emitter.period().is_none_or(|period| period >= SCENERY_LIFE.into())
            && self.repeat.is_none()
            && self.changes.is_empty();
        let lies = speed + velocity < 0.01 && *forces == Forces { drag: forces.drag, ..Forces::default() };
        let turns = [look.spin, look.spin_noise, look.tumble] != [0.0; 3];
        lasts && lies && !turns && !look.scrolls() && look.flipbook.is_none()
    }
}

impl Player {
    /// Restarts with births, random numbers and turbulence that repeat every `loop_period` seconds. Returns the time
    /// from which the particles repeat too: `start` plus some whole periods.
    pub(crate) fn enter_loop(&mut self, start: f64, loop_period: f64) -> Result<f64> {
        let effect = self.effect.clone();
        let systems = &effect.scene.systems;
        let is_scenery = |group: &&SystemGroup| matches!(group.systems[..], [only] if systems[only].is_scenery());
        let moving = || effect.graph.groups.iter().filter(|group| !is_scenery(group));
        let memory = self.effect.graph.memory;
        let roots = || self.effect.scene.systems.iter().enumerate().filter(|(_, system)| !system.emitter.has_parents());
        let last_release = self.scene().last_release();
        let is_empty_at_first =
            roots().all(|(_, system)| system.emitter.start - system.prewarm + BRIEF_PREWARM >= start);
        let has_objects = self.effect.scene.objects.iter().any(|object| object.mesh.is_some());
        // An effect that begins and ends within one period repeats as it is.
        let mut begin = start;
        let ends_in_time = || {
            let mut copy = self.clone();
            last_release + memory <= start + loop_period + 1e-6
                || (last_release < start + loop_period && copy.seek(start + loop_period).is_ok() && copy.is_finished())
        };
        if !(is_empty_at_first && !has_objects && ends_in_time()) {
            for system in moving().flat_map(|group| &group.systems).map(|&index| &systems[index]) {
                let loop_obstacle = self.loop_obstacle(system, start, loop_period);
                loop_obstacle.map_or(Ok(()), |cause| Err(refusal("system", &system.name, &cause)))?;
            }
            for (index, object) in self.effect.scene.objects.iter().enumerate() {
                let graph = &self.effect.graph;
                let mut owners =
                    graph.owners.iter().copied().chain(graph.owner_changes.iter().map(|change| change.owner));
                let is_followed = graph.followed.iter().flatten().any(|(_, followed)| *followed == index);
                let matters = object.mesh.is_some() || is_followed || owners.any(|owner| owner == Some(index));
                if matters && !self.repeats(index, start, loop_period) {
                    return Err(refusal(
                        "object",
                        &object.name,
                        &format!("is not back where it was after {loop_period} s"),
                    ));
                }
            }
            let memory = moving().map(|group| group.memory).fold(0.0, f64::max);
            let settled = roots().map(|(_, system)| system.emitter.start).fold(start, f64::max) + memory + loop_period;
            begin += ((settled - start) / loop_period).ceil() * loop_period;
            for &index in moving().flat_map(|group| &group.systems) {
                self.systems[index].state.loop_period = Some(nanos(loop_period));
            }
        }
        self.restart();
        Ok(begin)
    }

    /// Fails if the loop that has been played into does not repeat after all.
    pub(crate) fn check_loop(&self) -> Result<()> {
        let is_full = |(index, system): &(usize, &crate::ParticleSystem)| {
            let alive = self.gpu_pool(*index).map_or(system.active_count(), |pool| pool.count());
            system.state.loop_period.is_some()
                && alive >= system.state.capacity().max(1)
                && system.settings().predicted() != system.state.capacity() as f64
        };
        match self.systems.iter().enumerate().find(is_full) {
            Some((_, system)) => Err(refusal(
                "system",
                &system.settings().name,
                "fills its pool, and so drops other births each time; raise its `capacity` (for another tool's effect, in the scene that `gnist import` writes)",
            )),
            None => Ok(()),
        }
    }

    fn loop_obstacle(&self, system: &SystemSettings, start: f64, loop_period: f64) -> Option<String> {
        let last = system.last_release();
        let memory = self.effect.graph.memory;
        let is_own = |index: &usize| self.scene().systems[*index].name == system.name;
        let group = self.effect.graph.groups.iter().find(|group| group.systems.iter().any(is_own));
        let turns = system.most(|emitter| f64::from(emitter.twist_speed.abs())) * loop_period / 360.0;
        let roots = || self.effect.scene.systems.iter().filter(|system| !system.emitter.has_parents());
        let is_root = !system.emitter.has_parents();
        if is_root && last.is_finite() && last + group.map_or(memory, |group| group.memory) > start {
            let whole = ((self.scene().last_release() + memory) * 10.0).ceil() / 10.0;
            let or_all = format!(", or take the whole scene with --time 0 --duration {whole}");
            let or_all =
                if whole <= 600.0 && roots().all(|it| it.prewarm <= BRIEF_PREWARM) { or_all.as_str() } else { "" };
            let remedy = if system.emitter.is_stream() { "take its `duration` away" } else { "give it an `interval`" };
            Some(format!("releases only until {last} s; {remedy}{or_all}"))
        } else if let Some(period) = system.repeat {
            let repeats = loop_period / period;
            ((repeats - repeats.round()).abs() > 1e-6)
                .then(|| format!("repeats every {period} s; make the loop a whole number of those"))
        } else if system.emitters().any(|emitter| emitter.keep_alive > 0) {
            Some("has `keep_alive`, whose births never come again alike; give it a `rate`".into())
        } else if system.changes.iter().any(|change| change.at + change.ramp > start) {
            let over = self
                .effect
                .scene
                .systems
                .iter()
                .flat_map(|it| &it.changes)
                .map(|change| change.at + change.ramp)
                .fold(0.0, f64::max);
            Some(format!("has a timed change, which does not come again; start after it, with --time {}", over.ceil()))
        } else if system.emitters().any(|emitter| emitter.per_distance.is_some() && emitter.owner.is_some()) {
            Some("releases by distance; give it a `rate`".into())
        } else if !is_root && system.emitter.per_distance.is_some() && self.parents_life(system) > loop_period {
            Some("releases by distance, from parents that outlive the loop; give it a `rate`".into())
        } else if is_root
            && system.emitter.period().is_some_and(|period| period.is_finite() && period > 1.5 * loop_period)
        {
            Some(format!("releases less often than once in {loop_period} s; make the loop as long as its `interval`"))
        } else {
            ((turns - turns.round()).abs() > 1e-4).then(|| {
                format!("has a `twist_speed` that makes {turns:.3} turns in {loop_period} s, which is no whole number")
            })
        }
    }

    /// The longest.
    fn parents_life(&self, child: &SystemSettings) -> f64 {
        let index = self.scene().systems.iter().position(|system| system.name == child.name).unwrap_or(0);
        self.effect.graph.parents[index]
            .iter()
            .map(|&parent| self.effect.systems[parent].longest_life)
            .fold(0.0, f64::max)
    }

    fn repeats(&self, object: usize, start: f64, loop_period: f64) -> bool {
        (0..64).map(|sample| start + loop_period * f64::from(sample) / 31.0).all(|time| {
            let [now, later] = [time, time + loop_period].map(|time| self.owners[object].pose(nanos(time)));
            (now.to_matrix() - later.to_matrix()).norm() < 1e-3
        })
    }
}

fn refusal(what: &str, name: &str, cause: &str) -> Error {
    Error::setting("--loop", format!("cannot repeat this scene: the {what} {name:?} {cause}"))
}
