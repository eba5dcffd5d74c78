//! Writes the vertices of a planned frame, on all threads.
//!
//! The plan knows how many particles each item has, so each task has its place in the list before any begins, and the
//! bytes are the same on any number of threads. Particles whose order does not matter are evaluated straight into that
//! place. The others are first staged by their slots, and then gathered along the active list or by depth.

use super::batcher::{DrawItem, FramePlan};
use super::evaluate::{EvaluatedBlock, SHARE};
use super::material::Material;
use super::order::{self, SortKey};
use super::part::{Drawable, Part};
use super::quads::SurfaceBlock;
use super::vertex::{Surface, Vertex};
use super::view::ViewConstants;
use crate::sim::simd::{BLOCK, Mask, prefetch};
use crate::sim::threads::Cost;
use rayon::prelude::*;
use std::ops::Range;

const PARTICLE_COST: Cost = Cost(5);
/// One thread takes at most so many particles at a time.
const PARTICLES_IN_SHARE: usize = SHARE * BLOCK;
/// A gather asks for so many vertices before it needs them.
const LOOKAHEAD: usize = 24;

/// Vertices, each with a surface if any has one. It only grows, so that it need not be cleared.
#[derive(Clone, Default)]
pub(super) struct VertexBuffers {
    pub vertices: Vec<Vertex>,
    pub surfaces: Vec<Surface>,
}

impl VertexBuffers {
    pub fn make_room(&mut self, count: usize, has_surfaces: bool) -> Room<'_> {
        let vertices = grown(&mut self.vertices, count);
        let surfaces = grown(&mut self.surfaces, if has_surfaces { count } else { 0 });
        Room { vertices, surfaces, ..Room::default() }
    }

    pub fn copy_within(&mut self, from: Range<usize>, to: usize, has_surfaces: bool) {
        if from.start != to {
            self.vertices.copy_within(from.clone(), to);
            if has_surfaces {
                self.surfaces.copy_within(from, to);
            }
        }
    }
}

/// The first `length` of `items`, whatever they hold.
pub(super) fn grown<T: Clone + Default>(items: &mut Vec<T>, length: usize) -> &mut [T] {
    items.resize(length.max(items.len()), T::default());
    &mut items[..length]
}

/// Where some tasks write. All but the vertices are empty if no task needs them.
#[derive(Default)]
pub(super) struct Room<'a> {
    pub vertices: &'a mut [Vertex],
    pub surfaces: &'a mut [Surface],
    /// Of staged particles, as the camera sees them. It is not a number for those that are not drawn.
    depths: &'a mut [f32],
    keys: &'a mut [SortKey],
    spare_keys: &'a mut [SortKey],
}

impl<'a> Room<'a> {
    /// Splits off that of the first `count` vertices.
    fn take(&mut self, count: usize) -> Self {
        fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            items.split_off_mut(..count).unwrap_or_default()
        }
        Self {
            vertices: take(&mut self.vertices, count),
            surfaces: take(&mut self.surfaces, count),
            depths: take(&mut self.depths, count),
            keys: take(&mut self.keys, count),
            spare_keys: take(&mut self.spare_keys, count),
        }
    }
}

/// What one thread writes at one go.
#[derive(Clone)]
pub(super) struct Task {
    /// The first of the plan's items that it draws.
    pub item: usize,
    work: Work,
    /// How many vertices it has room for, and how many it has written.
    pub room: usize,
    pub written: usize,
}

#[derive(Clone)]
enum Work {
    /// Writes the particles of these blocks, in the order of memory.
    Evaluate(Range<usize>),
    /// Writes each of these blocks' slots, whether it is in use or not.
    Stage(Range<usize>),
    /// Takes the particles of so many `items` from where they were staged, oldest first or farthest first.
    Gather { items: usize, first_slot: usize, is_by_depth: bool },
}

/// A frame's tasks, and room to work in. It is kept from frame to frame for its memory.
#[derive(Clone, Default)]
pub(super) struct Filler {
    /// In the order of the list.
    pub tasks: Vec<Task>,
    staging: Vec<Task>,
    staged_slots: usize,
    pub staged: VertexBuffers,
    staged_depths: Vec<f32>,
    pub keys: [Vec<SortKey>; 2],
}

impl Filler {
    pub fn clear(&mut self) {
        self.tasks.clear();
        self.staging.clear();
        self.staged_slots = 0;
    }

    /// Adds the item number `index` in the order of memory.
    pub fn add_unordered(&mut self, index: usize, item: &DrawItem, source: &dyn Drawable) {
        for blocks in shares(item) {
            let pool = (item.blocks > SHARE).then(|| source.part(item.id).pool()).flatten();
            let room = pool.map_or(item.count, |pool| pool.count(blocks.clone()));
            self.tasks.push(Task { item: index, work: Work::Evaluate(blocks), room, written: 0 });
        }
    }

    /// Adds `items`, the first of which is number `first`: one after the other and oldest first, or all by depth.
    pub fn add_ordered(&mut self, first: usize, items: &[DrawItem], is_by_depth: bool) {
        let work = Work::Gather { items: items.len(), first_slot: self.staged_slots, is_by_depth };
        self.tasks.push(Task { item: first, work, room: items.iter().map(|item| item.count).sum(), written: 0 });
        for (index, item) in (first..).zip(items) {
            let task = |blocks: Range<usize>| Task {
                item: index,
                room: blocks.len() * BLOCK,
                work: Work::Stage(blocks),
                written: 0,
            };
            self.staging.extend(shares(item).map(task));
            self.staged_slots += item.blocks * BLOCK;
        }
    }

    /// Does the tasks. Each writes from the start of its own room in `out`.
    pub fn fill(&mut self, plan: &FramePlan, source: &dyn Drawable, camera: &ViewConstants, out: &mut VertexBuffers) {
        let Self { tasks, staging, staged_slots, staged, staged_depths, keys: [keys, spare_keys] } = self;
        let count = tasks.iter().map(|task| task.room).sum();
        let has_surfaces = plan.materials.iter().any(|material| material.has_surfaces);
        let sorted = if staging.is_empty() { 0 } else { count };
        let room = Room {
            keys: grown(keys, sorted),
            spare_keys: grown(spare_keys, sorted),
            ..out.make_room(count, has_surfaces)
        };
        let cost = PARTICLE_COST.times(count);
        let is_shared = cost.is_worth_sharing();
        cost.scope(|| {
            let frame = Frame { plan, source, camera, is_shared, staged: &VertexBuffers::default(), depths: &[] };
            let depths = grown(staged_depths, *staged_slots);
            frame.share_out(staging, Room { depths, ..staged.make_room(*staged_slots, has_surfaces) });
            Frame { staged, depths: staged_depths, ..frame }.share_out(tasks, room);
        });
    }
}

fn shares(item: &DrawItem) -> impl Iterator<Item = Range<usize>> {
    (0..item.blocks).step_by(SHARE).map(|first| first..item.blocks.min(first + SHARE))
}

/// What every task reads.
#[derive(Clone, Copy)]
struct Frame<'a> {
    plan: &'a FramePlan,
    source: &'a dyn Drawable,
    camera: &'a ViewConstants,
    is_shared: bool,
    staged: &'a VertexBuffers,
    depths: &'a [f32],
}

impl Frame<'_> {
    fn share_out(&self, tasks: &mut [Task], mut room: Room<'_>) {
        if self.is_shared && tasks.len() > 1 && room.vertices.len() > PARTICLES_IN_SHARE {
            let (first, second) = tasks.split_at_mut(tasks.len() / 2);
            let first_room = room.take(first.iter().map(|task| task.room).sum());
            rayon::join(|| self.share_out(first, first_room), || self.share_out(second, room));
        } else if !tasks.is_empty() {
            self.do_in_turn(tasks, room);
        }
    }

    fn do_in_turn(&self, tasks: &mut [Task], mut room: Room<'_>) {
        let mut blocks = (EvaluatedBlock::new(), SurfaceBlock::new());
        for index in 0..tasks.len() {
            // A small pool mostly waits for memory, so the next one loads meanwhile.
            if let Some(next) = tasks.get(index + 1).filter(|next| next.item != tasks[index].item) {
                self.source.part(self.plan.items[next.item].id).pool().inspect(|next| next.prefetch());
            }
            let Task { item, ref work, room: count, .. } = tasks[index];
            let own = room.take(count);
            tasks[index].written = match work.clone() {
                Work::Evaluate(range) => self.evaluate(item, range, false, &mut blocks, own),
                Work::Stage(range) => self.evaluate(item, range, true, &mut blocks, own),
                Work::Gather { items, first_slot, is_by_depth } => {
                    self.gather(&self.plan.items[item..item + items], first_slot, is_by_depth, own)
                }
            };
        }
    }

    /// Returns how many vertices it has written.
    fn evaluate(
        &self,
        item: usize,
        blocks: Range<usize>,
        is_staged: bool,
        (evaluated, surfaces): &mut (EvaluatedBlock, SurfaceBlock),
        room: Room<'_>,
    ) -> usize {
        let item = &self.plan.items[item];
        let material = &self.plan.materials[item.material];
        let particles = match self.source.part(item.id) {
            Part::Particles(particles) => particles,
            Part::OnGpu => return 0,
            Part::Object(vertex, _) => {
                let is_drawn = material.is_opaque_at(vertex.opacity) == item.is_opaque;
                room.vertices[0] = vertex;
                room.depths[0] = if is_drawn { self.camera.view_z(vertex.position) } else { f32::NAN };
                return BLOCK;
            }
        };
        let mut written = 0;
        for block in blocks {
            let alive = particles.pool.headers[block].alive;
            let mut lanes = particles.evaluate(block, self.camera, evaluated);
            if material.is_opaque_at(1.0) {
                let opaque = Mask::of(&evaluated.looks.color[3], Material::is_full_opacity);
                lanes = if item.is_opaque { lanes.and(opaque) } else { lanes.without(opaque) };
            }
            if is_staged {
                let depths = &mut room.depths[written..written + BLOCK];
                self.camera.view_zs(&evaluated.motions.position, depths);
                alive.without(lanes).for_each(|lane| depths[lane] = f32::NAN);
                lanes = Mask::first(alive.end());
            }
            evaluated.write::<9>(lanes, bytemuck::cast_slice_mut(&mut room.vertices[written..]));
            if material.has_surfaces {
                surfaces.write(particles.state, self.camera, evaluated, lanes, &mut room.surfaces[written..]);
            }
            written += if is_staged { BLOCK } else { lanes.count() };
        }
        written
    }

    /// Returns how many vertices it has written.
    fn gather(&self, items: &[DrawItem], mut first_slot: usize, is_by_depth: bool, room: Room<'_>) -> usize {
        let VertexBuffers { vertices, surfaces } = self.staged;
        let mut count = 0;
        for item in items {
            let mut note = |slot: usize| {
                let depth = self.depths[first_slot + slot];
                room.keys[count] = SortKey::new(depth, first_slot + slot);
                count += usize::from(!depth.is_nan());
            };
            match self.source.part(item.id).pool() {
                Some(particles) => particles.pool.lists.walk().for_each(|slot| note(slot.index())),
                None => note(0),
            }
            first_slot += item.blocks * BLOCK;
        }
        let keys =
            if is_by_depth { order::sort(&mut room.keys[..count], room.spare_keys) } else { &room.keys[..count] };
        self.pick(keys, vertices, room.vertices);
        if self.plan.materials[items[0].material].has_surfaces {
            self.pick(keys, surfaces, room.surfaces);
        }
        count
    }

    fn pick<T: Copy + Send + Sync>(&self, keys: &[SortKey], from: &[T], to: &mut [T]) {
        let pick = |(keys, to): (&[SortKey], &mut [T])| {
            for (place, (to, key)) in to.iter_mut().zip(keys).enumerate() {
                keys.get(place + LOOKAHEAD).inspect(|soon| prefetch(&from[soon.index as usize]));
                *to = from[key.index as usize];
            }
        };
        if self.is_shared && keys.len() > PARTICLES_IN_SHARE {
            keys.par_chunks(PARTICLES_IN_SHARE).zip(to.par_chunks_mut(PARTICLES_IN_SHARE)).for_each(pick);
        } else {
            pick((keys, to));
        }
    }
}
