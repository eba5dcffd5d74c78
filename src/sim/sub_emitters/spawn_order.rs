//! Puts children in order of birth. Their instants are spread about evenly, so a counting sort by time does nearly all.

use super::ChildSpawn;
use crate::sim::time::Nanos;
use rayon::prelude::*;
use std::ops::Range;

/// On several threads, time is cut into so many bands, which are sorted side by side.
const BANDS: usize = 8;

/// Cuts a stretch of time into equal parts.
#[derive(Clone, Copy)]
struct Buckets {
    start: Nanos,
    per_nanosecond: f64,
    count: usize,
}

impl Buckets {
    fn new(time: &Range<Nanos>, count: usize) -> Self {
        Self { start: time.start, per_nanosecond: count as f64 / (time.end - time.start).max(1) as f64, count }
    }

    /// An instant outside the stretch goes to the nearest.
    #[inline(always)]
    fn of(self, spawn: &ChildSpawn) -> usize {
        (((spawn.at - self.start) as f64 * self.per_nanosecond) as u32 as usize).min(self.count - 1)
    }
}

/// Room to work in, which is kept from step to step.
#[derive(Clone, Default)]
pub(crate) struct SpawnOrder {
    /// By time, and then by parent.
    pub sorted: Vec<ChildSpawn>,
    unsorted: Vec<ChildSpawn>,
    /// For each band. One thread needs only one.
    ends: Vec<Vec<u32>>,
    shares: Vec<Gathered>,
}

/// What one thread has gathered at a time.
#[derive(Clone, Default)]
struct Gathered {
    all: Vec<ChildSpawn>,
    by_band: [Vec<ChildSpawn>; BANDS],
}

impl SpawnOrder {
    /// Sorts what `gather` adds to a list. Their instants should lie within `time`.
    pub fn sort(&mut self, time: Range<Nanos>, gather: impl FnOnce(&mut Vec<ChildSpawn>)) {
        self.unsorted.clear();
        gather(&mut self.unsorted);
        self.sorted.resize(self.unsorted.len(), ChildSpawn::default());
        self.ends.resize_with(self.ends.len().max(1), Vec::new);
        counting_sort(self.unsorted.iter(), &time, &mut self.ends[0], &mut self.sorted);
    }

    /// The same on all threads, for what `gather` adds for each of so many `shares`.
    pub fn sort_on_all_threads(
        &mut self,
        time: Range<Nanos>,
        shares: usize,
        gather: impl Fn(usize, &mut Vec<ChildSpawn>) + Sync,
    ) {
        let bands = Buckets::new(&time, BANDS);
        self.shares.resize_with(shares, Gathered::default);
        self.shares.par_iter_mut().enumerate().with_max_len(1).for_each(|(share, Gathered { all, by_band })| {
            all.clear();
            by_band.iter_mut().for_each(Vec::clear);
            gather(share, all);
            all.iter().for_each(|spawn| by_band[bands.of(spawn)].push(*spawn));
        });

        let gathered = &self.shares;
        let sizes: [usize; BANDS] =
            std::array::from_fn(|band| gathered.iter().map(|share| share.by_band[band].len()).sum());
        self.sorted.resize(sizes.iter().sum(), ChildSpawn::default());
        let mut rest = &mut self.sorted[..];
        let parts = sizes.map(|size| rest.split_off_mut(..size).expect("the sizes add up to the whole"));
        self.ends.resize_with(BANDS, Vec::new);
        parts.into_par_iter().zip(&mut self.ends).enumerate().with_max_len(1).for_each(|(band, (sorted, ends))| {
            let edge = |band: usize| time.start + (time.end - time.start) / BANDS as Nanos * band as Nanos;
            let spawns = gathered.iter().flat_map(|share| &share.by_band[band]);
            counting_sort(spawns, &(edge(band)..edge(band + 1)), ends, sorted);
        });
    }
}

fn counting_sort<'a>(
    spawns: impl Iterator<Item = &'a ChildSpawn> + Clone,
    time: &Range<Nanos>,
    ends: &mut Vec<u32>,
    sorted: &mut [ChildSpawn],
) {
    let buckets = Buckets::new(time, sorted.len().max(1));
    ends.clear();
    ends.resize(buckets.count + 1, 0);
    spawns.clone().for_each(|spawn| ends[buckets.of(spawn) + 1] += 1);
    let mut sum = 0;
    for end in ends.iter_mut() {
        sum += *end;
        *end = sum;
    }
    // Each entry is its bucket's start now, and grows to be its end.
    spawns.for_each(|spawn| {
        let end = &mut ends[buckets.of(spawn)];
        sorted[*end as usize] = *spawn;
        *end += 1;
    });
    let mut start = 0;
    for &end in &ends[..buckets.count] {
        if end - start > 1 {
            sorted[start as usize..end as usize].sort_unstable_by_key(ChildSpawn::order);
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_agree_with_the_standard_librarys_sort() {
        // With ties, and with instants on either side of the stretch.
        let spawn =
            |id: u64| ChildSpawn { at: (id * 7919 % 1201) as Nanos - 100, parent_id: id, ..ChildSpawn::default() };
        let ids: Vec<u64> = (0..5000).rev().collect();
        let mut expected: Vec<_> = ids.iter().map(|&id| spawn(id).order()).collect();
        expected.sort();
        let mut order = SpawnOrder::default();
        order.sort(0..1000, |list| list.extend(ids.iter().copied().map(spawn)));
        assert!(order.sorted.iter().map(ChildSpawn::order).eq(expected.clone()));
        order.sorted.reverse();
        order.sort_on_all_threads(0..1000, 20, |share, list| {
            list.extend(ids[250 * share..][..250].iter().copied().map(spawn))
        });
        assert!(order.sorted.iter().map(ChildSpawn::order).eq(expected));
    }
}
