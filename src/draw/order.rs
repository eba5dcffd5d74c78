//! Particles in the order in which they must be drawn: along the active list, or farthest first by a radix sort.

use super::vertex::{Dressed, Packer, Route, SHARE, Vertex};
use crate::settings::{Blend, Order};
use crate::sim::lanes::{BLOCK, vectorised};
use rayon::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Routed {
    pub vertex: Vertex,
    pub route: Route,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Entry {
    key: u32,
    slot: u32,
}

#[derive(Default)]
pub(crate) struct Sorted {
    by_slot: Vec<Routed>,
    entries: Vec<Entry>,
    spare: Vec<Entry>,
}

impl Sorted {
    pub fn fill(&mut self, packer: &Packer<'_>) {
        let (pool, look) = (&packer.system.pool, &packer.system.settings().look);
        let slots = pool.lists.span() * BLOCK;
        self.by_slot.resize(slots.max(self.by_slot.len()), Routed::default());
        let dress = |(share, out): (usize, &mut [Routed])| {
            vectorised(
                #[inline(always)]
                || {
                    let mut dressed = Dressed::new();
                    for (block, out) in (share * SHARE..).zip(out.as_chunks_mut::<BLOCK>().0) {
                        packer.dress(block, &mut dressed).for_each(
                            #[inline(always)]
                            |lane| {
                                let vertex = dressed.vertex(lane);
                                out[lane] = Routed { vertex, route: packer.routes.of(dressed.width[lane]) };
                            },
                        );
                    }
                },
            );
        };
        self.by_slot[..slots].par_chunks_mut(SHARE * BLOCK).enumerate().with_min_len(2).for_each(dress);

        self.entries.clear();
        let drawn = pool
            .lists
            .walk()
            .filter(|slot| packer.routes.narrowest == 0.0 || self.by_slot[slot.index()].route != Route::LeftOut);
        self.entries.extend(drawn.map(|slot| Entry { key: 0, slot: slot.index() as u32 }));
        if look.order == Order::Depth && look.blend == Blend::Alpha {
            let view = &packer.lens.view;
            for entry in &mut self.entries {
                let [x, y, z] = self.by_slot[entry.slot as usize].vertex.position;
                entry.key = sortable(view.m31 * x + view.m32 * y + view.m33 * z + view.m34);
            }
            radix_sort(&mut self.entries, &mut self.spare);
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The particles at these places in the order.
    pub fn get(&self, places: std::ops::Range<usize>) -> impl Iterator<Item = &Routed> {
        self.entries[places].iter().map(|entry| &self.by_slot[entry.slot as usize])
    }
}

/// An integer that sorts as `number` does.
fn sortable(number: f32) -> u32 {
    let bits = (number + 0.0).to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}

/// Stable, so that particles at one depth stay oldest first.
fn radix_sort(entries: &mut Vec<Entry>, spare: &mut Vec<Entry>) {
    const BITS: usize = 11;
    if entries.len() < 1 << (BITS - 2) {
        return entries.sort_by_key(|entry| entry.key);
    }
    spare.resize(entries.len(), Entry::default());
    for shift in (0..32).step_by(BITS) {
        let digit = |entry: &Entry| (entry.key >> shift) as usize % (1 << BITS);
        let (mut starts, mut sum) = ([0_u32; 1 << BITS], 0);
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
        let mut entries: Vec<_> = (0..5000).map(|slot| Entry { key: sortable(depth(slot)), slot }).collect();
        let mut expected = entries.clone();
        expected.sort_by(|a, b| depth(a.slot).total_cmp(&depth(b.slot)));
        radix_sort(&mut entries, &mut Vec::new());
        assert_eq!(entries, expected);
    }
}
