//! Particles in the order in which they must be drawn: along the active list, or farthest first by a radix sort.

use super::evaluate::{EvaluatedBlock, PoolView, SHARE};
use super::polygon::{self, Polygon};
use super::vertex::Vertex;
use super::view::ViewConstants;
use crate::particle_system::lists::Slot;
use crate::sim::simd::{BLOCK, vectorised};
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct SortKey {
    key: u32,
    slot: u32,
}

/// Room to work in, which is kept from frame to frame.
#[derive(Clone, Default)]
pub(crate) struct Sorter {
    unordered: Vec<Vertex>,
    unordered_polygons: Vec<Polygon>,
    entries: Vec<SortKey>,
    spare: Vec<SortKey>,
}

impl Sorter {
    /// Appends the pool's vertices to `out`: oldest first if they are `ordered`, and else as they lie in memory. Those
    /// whose birth number has one of the bits `skipped_ids` are left out.
    pub fn append(
        &mut self,
        particles: PoolView<'_>,
        camera: &ViewConstants,
        ordered: bool,
        skipped_ids: u32,
        out: &mut Vec<Vertex>,
    ) {
        let pool = particles.pool;
        let slots = pool.lists.span() * BLOCK;
        self.unordered.resize(slots.max(self.unordered.len()), Vertex::default());
        let evaluate = |(share, out): (usize, &mut [Vertex])| {
            vectorised(
                #[inline(always)]
                || {
                    let mut evaluated = EvaluatedBlock::new();
                    for (block, out) in (share * SHARE..).zip(out.as_chunks_mut::<BLOCK>().0) {
                        particles.evaluate(block, camera, &mut evaluated).for_each(
                            #[inline(always)]
                            |lane| out[lane] = evaluated.vertex(lane),
                        );
                    }
                },
            );
        };
        let by_slot = &mut self.unordered[..slots];
        if slots < 4 * SHARE * BLOCK {
            evaluate((0, by_slot));
        } else {
            by_slot.par_chunks_mut(SHARE * BLOCK).enumerate().for_each(evaluate);
        }
        out.reserve(pool.lists.active());
        let is_drawn =
            |slot: Slot| skipped_ids == 0 || pool.lives[slot.block()].id[slot.lane()] as u32 & skipped_ids == 0;
        let mut push = |slot: Slot| out.extend(is_drawn(slot).then(|| by_slot[slot.index()]));
        if ordered {
            pool.lists.walk().for_each(push);
        } else {
            for (block, header) in pool.headers[..pool.lists.span()].iter().enumerate() {
                header.alive.for_each(|lane| push(Slot::new(block, lane)));
            }
        }
    }

    /// Puts the farthest first. Those at one depth keep their order.
    pub fn sort_by_depth(&mut self, vertices: &mut [Vertex], camera: &ViewConstants) {
        self.rank(vertices.iter().map(|vertex| camera.view_z(vertex.position)));
        rearrange(vertices, &self.entries, &mut self.unordered);
    }

    /// The same, by their middles.
    pub fn sort_polygons(&mut self, polygons: &mut [Polygon], camera: &ViewConstants) {
        self.rank(polygons.iter().map(|polygon| camera.view_z(polygon::middle(polygon).into())));
        rearrange(polygons, &self.entries, &mut self.unordered_polygons);
    }

    fn rank(&mut self, depths: impl Iterator<Item = f32>) {
        self.entries.clear();
        self.entries.extend((0..).zip(depths).map(|(slot, view_z)| SortKey { key: sortable(view_z), slot }));
        radix_sort(&mut self.entries, &mut self.spare);
    }
}

fn rearrange<T: Copy + Default>(items: &mut [T], entries: &[SortKey], spare: &mut Vec<T>) {
    spare.resize(items.len().max(spare.len()), T::default());
    spare[..items.len()].copy_from_slice(items);
    items.iter_mut().zip(entries).for_each(|(item, entry)| *item = spare[entry.slot as usize]);
}

/// An integer that sorts as `number` does.
fn sortable(number: f32) -> u32 {
    let bits = (number + 0.0).to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}

/// Stable, so that particles at one depth stay oldest first.
fn radix_sort(entries: &mut Vec<SortKey>, spare: &mut Vec<SortKey>) {
    const BITS: usize = 11;
    if entries.len() < 1 << (BITS - 2) {
        return entries.sort_by_key(|entry| entry.key);
    }
    spare.resize(entries.len(), SortKey::default());
    for shift in (0..32).step_by(BITS) {
        let digit = |entry: &SortKey| (entry.key >> shift) as usize % (1 << BITS);
        let mut starts = [0_u32; 1 << BITS];
        let mut sum = 0;
        entries.iter().for_each(|entry| starts[digit(entry)] += 1);
        for start in &mut starts {
            (*start, sum) = (sum, sum + *start);
        }
        for entry in entries.iter() {
            let start = &mut starts[digit(entry)];
            spare[*start as usize] = *entry;
            *start += 1;
        }
        std::mem::swap(entries, spare);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_radix_sort_agrees_with_the_standard_librarys_stable_sort() {
        let depth = |slot: u32| (slot.wrapping_mul(0x9e37_79b9) >> 22) as f32 * 0.37 - 200.0;
        let mut entries: Vec<_> = (0..5000).map(|slot| SortKey { key: sortable(depth(slot)), slot }).collect();
        let mut expected = entries.clone();
        expected.sort_by(|a, b| depth(a.slot).total_cmp(&depth(b.slot)));
        radix_sort(&mut entries, &mut Vec::new());
        assert_eq!(entries, expected);
    }
}
