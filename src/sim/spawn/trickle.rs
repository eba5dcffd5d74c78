//! Births for an instance that has only a few in each step, as each of a thousand torches does.
//!
//! A vector pass costs the same for one birth as for sixteen. A launch depends only on the birth number and the
//! settings, so sixteen are worked out ahead, and each then enters the pool at its own instant.

use super::clock::SpawnBatches;
use crate::particle_system::emitter::Substep;
use crate::particle_system::launch::launch;
use crate::settings::Color;
use crate::sim::Vec3;
use crate::sim::events::{EventMask, Identity};
use crate::sim::pool::{Pool, Record};
use crate::sim::simd::{self, GROUP, vectorised};
use crate::sim::threads::with_scratch;
use crate::sim::time::{Nanos, life_span};

/// More births than this in a sub-step are quicker as a block.
const MOST_BIRTHS: u64 = 4;

/// In the emitter's own space.
#[derive(Clone, Copy, Default)]
struct Launched {
    life: f32,
    position: Vec3,
    velocity: Vec3,
}

#[derive(Clone, Default)]
pub(crate) struct Trickle {
    /// Of the settings and the seed that the launches are for. 0 is that of none.
    revision: u64,
    first_id: u64,
    launches: [Launched; GROUP],
}

impl Trickle {
    /// Whether these births can go this way. Only instances do, since rounding differs in the last bit.
    pub fn suits(series: &SpawnBatches, substep: &Substep<'_>) -> bool {
        let emitter = substep.emitter;
        substep.state.is_instance()
            && series.births() <= MOST_BIRTHS
            && substep.is_plain()
            && substep.interest == EventMask::default()
            && !substep.state.compiled.has_optional_attributes
            && (series.release == 1 || !emitter.shape.even)
            && emitter.tint == Color::WHITE
    }

    pub fn release(&mut self, pool: &mut Pool, series: &SpawnBatches, substep: &Substep<'_>) {
        let capacity = substep.state.capacity();
        let mut id = series.first_id;
        for batch in series.batches.clone() {
            let birth = series.times.instant(batch);
            let frame = substep.state.resting_frame().unwrap_or_else(|| substep.state.frame(birth));
            for _ in 0..series.release {
                let Launched { life, position, velocity } = self.launched(id, substep);
                let death = birth + life_span(life) as Nanos;
                if death > substep.to && pool.lists.active() < capacity {
                    let identity = Identity { id, death, life, tint: crate::sim::pool::UNTINTED };
                    let position = frame.origin + frame.rotation * position;
                    let velocity = frame.velocity + frame.rotation * velocity * frame.speed;
                    pool.admit_one(Record { identity, position, velocity }, substep.to - birth, capacity);
                }
                id = id.wrapping_add(1);
            }
        }
    }

    #[inline(always)]
    fn launched(&mut self, id: u64, substep: &Substep<'_>) -> Launched {
        if self.revision != substep.state.revision || id.wrapping_sub(self.first_id) >= GROUP as u64 {
            self.launch_from(id, substep);
        }
        self.launches[id.wrapping_sub(self.first_id) as usize % GROUP]
    }

    #[cold]
    fn launch_from(&mut self, first_id: u64, substep: &Substep<'_>) {
        self.revision = substep.state.revision;
        self.first_id = first_id;
        with_scratch(|scratch| {
            scratch.block.count = GROUP;
            scratch.block.release = 1;
            (0..GROUP).for_each(|lane| scratch.newborns.lives.id[lane] = first_id.wrapping_add(lane as u64));
            vectorised(
                #[inline(always)]
                || launch(substep.state, &scratch.block, &mut scratch.newborns.lives, &mut scratch.newborns.motions),
            );
            self.launches = std::array::from_fn(|lane| Launched {
                life: scratch.newborns.lives.life[lane],
                position: simd::get(&scratch.newborns.motions.position, lane),
                velocity: simd::get(&scratch.newborns.motions.velocity, lane),
            });
        });
    }
}
