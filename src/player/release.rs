//! Releases on request, with the children that those particles have at birth.

use super::{Player, find};
use crate::Result;

impl Player {
    /// Releases `count` particles now from the system called `system`, even if the emitters are stopped. Their children
    /// follow as usual, and their events come with those of the next update.
    ///
    /// ```
    /// let mut player = gnist::Player::new(gnist::Scene::builtin("figure-1")?)?;
    /// player.stop();
    /// assert_eq!(player.release("emitter", 20)?.active_count(), 20);
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such system, or if the GPU runs out of room or its context is not current.
    pub fn release(&mut self, system: &str, count: u32) -> Result<&mut Self> {
        let chosen = find("system", system, self.scene().systems.iter().map(|system| system.name.as_str()))?;
        self.release_each(|index, _| (index == chosen).then_some(count))?;
        Ok(self)
    }

    /// `count` is asked how many each system is to release, if any.
    pub(crate) fn release_each(&mut self, count: impl Fn(usize, &crate::ParticleSystem) -> Option<u32>) -> Result<()> {
        self.require_gpu_context()?;
        // What is noted here is not the last update's.
        std::mem::swap(&mut self.events, &mut self.next_events);
        let released = self.release_now(count);
        std::mem::swap(&mut self.events, &mut self.next_events);
        released
    }

    fn release_now(&mut self, count: impl Fn(usize, &crate::ParticleSystem) -> Option<u32>) -> Result<()> {
        self.play_to(self.now.max(0))?;
        self.lend_owners();
        self.advance_on_gpu(self.now)?;
        self.systems.iter_mut().for_each(|system| system.log.clear());
        for place in 0..self.systems.len() {
            let index = self.effect.family.order[place];
            self.with_parents(index, |child, parents| child.follow_release(parents));
            if let Some(count) = count(index, &self.systems[index])
                && !self.release_on_gpu(index, count)?
            {
                self.systems[index].release(count);
            }
        }
        self.collect_events();
        Ok(())
    }
}
