//! Ribbons. A pool's [`particles`] are put in the order of their strips. Each strip gets a [`spine`], and then its
//! [`edges`], and is sent as [`Joint`]s.

mod bends;
mod curve;
mod edges;
mod joint;
mod particles;
mod spine;

pub use joint::Joint;
pub(crate) use joint::polygon;

use super::evaluate::{EvaluatedBlock, PoolView};
use super::view::ViewConstants;
use crate::Bounds;
use crate::sim::Vec3;
use crate::sim::threads::Cost;
use curve::LARGEST_BULGE;
use edges::Edges;
use particles::StripParticles;
use rayon::prelude::*;
use spine::{FARTHEST_JITTER, Spines};
use std::ops::Range;

const PARTICLE_COST: Cost = Cost(50);
/// More than one, so that a thread which is late holds up little.
const SHARES_PER_THREAD: usize = 4;

/// Room to work in, which is kept from frame to frame.
#[derive(Clone, Default)]
pub(crate) struct Ribbons {
    own: Worker,
    /// Each with the joints that it has made.
    shares: Vec<(Worker, Vec<Joint>)>,
}

/// One thread's room to work in.
#[derive(Clone, Default)]
struct Worker {
    particles: StripParticles,
    builder: StripBuilder,
}

#[derive(Clone, Default)]
struct StripBuilder {
    spine: Vec<Joint>,
    curve: Vec<Joint>,
    edges: Edges,
}

fn cost(pool: PoolView<'_>) -> Cost {
    PARTICLE_COST.times(pool.pool.lists.active())
}

impl Ribbons {
    /// Appends the strips of the `count` pools of one batch, in order. Threads share the strips of a large pool, and
    /// take small pools whole.
    pub fn append<'a>(
        &mut self,
        count: usize,
        pool: &(dyn Fn(usize) -> PoolView<'a> + Sync),
        camera: &ViewConstants,
        out: &mut Vec<Joint>,
    ) {
        let mut first = 0;
        while first < count {
            let small = (first..count).map(|index| cost(pool(index))).take_while(|cost| !cost.is_worth_sharing());
            let (small, total) = small.fold((0, 0), |(count, total), Cost(cost)| (count + 1, total + cost));
            let pools = first..first + small.max(1);
            first = pools.end;
            if small == 0 {
                let pool = pool(pools.start);
                let Some(spines) = self.own.particles.spines(pool, camera, &mut EvaluatedBlock::new()) else {
                    continue;
                };
                let strips = 0..spines.particles.strips();
                share(&mut self.shares, strips, out, |worker, strips, out| worker.builder.append(&spines, strips, out));
            } else if Cost(total).is_worth_sharing() {
                share(&mut self.shares, pools, out, |worker, pools, out| worker.append(pools.map(pool), camera, out));
            } else {
                self.own.append(pools.map(pool), camera, out);
            }
        }
    }
}

/// Gives `work` a part of `items` at a time, on all threads, and appends what it makes in the order of the items.
fn share(
    shares: &mut Vec<(Worker, Vec<Joint>)>,
    items: Range<usize>,
    out: &mut Vec<Joint>,
    work: impl Fn(&mut Worker, Range<usize>, &mut Vec<Joint>) + Sync,
) {
    let count = SHARES_PER_THREAD * rayon::current_num_threads();
    shares.resize_with(count, Default::default);
    let start = |share: usize| items.start + items.len() * share / count;
    shares.par_iter_mut().enumerate().with_max_len(1).for_each(|(share, (worker, joints))| {
        joints.clear();
        work(worker, start(share)..start(share + 1), joints);
    });
    shares.iter().for_each(|(_, joints)| out.extend_from_slice(joints));
}

impl Worker {
    fn append<'a>(&mut self, pools: impl Iterator<Item = PoolView<'a>>, camera: &ViewConstants, out: &mut Vec<Joint>) {
        let mut evaluated = EvaluatedBlock::new();
        let mut pools = pools.peekable();
        while let Some(pool) = pools.next() {
            if let Some(next) = pools.peek() {
                next.prefetch();
                next.pool.lists.prefetch_first_block();
            }
            if let Some(spines) = self.particles.spines(pool, camera, &mut evaluated) {
                self.builder.append(&spines, 0..spines.particles.strips(), out);
            }
        }
    }
}

impl StripParticles {
    /// Takes the particles of a `pool`, if that has a ribbon.
    fn spines<'a>(
        &'a mut self,
        pool: PoolView<'a>,
        camera: &'a ViewConstants,
        evaluated: &mut EvaluatedBlock,
    ) -> Option<Spines<'a>> {
        let ribbon = pool.state.settings().look.ribbon.as_ref()?;
        self.gather(pool, ribbon, camera, evaluated);
        Some(Spines::new(pool, ribbon, self, camera))
    }
}

impl StripBuilder {
    fn append(&mut self, spines: &Spines<'_>, strips: Range<usize>, out: &mut Vec<Joint>) {
        let blend = spines.pool.state.settings().look.blend;
        for strip in strips {
            spines.particles.prefetch(strip + 1);
            spines.build(spines.particles.strip(strip), &mut self.curve, &mut self.spine);
            self.edges.append(&mut self.spine, &spines.surface, blend, out);
        }
    }
}

impl PoolView<'_> {
    /// A box around all that is drawn of it. A ribbon's also holds its heads and tails, and has room for any curve
    /// between two points in it, so it can be far larger than the ribbon.
    pub fn bounds(&self) -> Option<Bounds> {
        let Self { state, pool } = *self;
        let particles = Bounds::of(pool, state)?;
        let look = &state.settings().look;
        let Some(ribbon) = &look.ribbon else { return Some(particles) };
        let to_world = state.simulation_to_world().map(|transform| transform.cast::<f32>());
        let in_world = |place: Vec3| to_world.map_or(place, |it| it.transform_point(&place.into()).coords);
        let size = if look.point_size.is_some() { 0.0 } else { 1.5 * state.largest_size() };
        let ends = pool.strip_ends.places(state.now()).map(|place| Bounds::around(in_world(place).into(), size));
        let Bounds { min, max } = ends.fold(particles, Bounds::union);
        let longest_chord = (Vec3::from(max) - Vec3::from(min)).norm();
        let margin = LARGEST_BULGE * longest_chord + FARTHEST_JITTER * ribbon.jitter * state.scale();
        Some(Bounds { min: min.map(|x| x - margin), max: max.map(|x| x + margin) })
    }
}
