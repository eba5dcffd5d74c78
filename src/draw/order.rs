//! Farthest first, by a radix sort.

/// One thing to be drawn, by its number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SortKey {
    key: u32,
    pub index: u32,
}

impl SortKey {
    /// It sorts as `view_z` does.
    #[inline(always)]
    pub fn new(view_z: f32, index: usize) -> Self {
        let bits = (view_z + 0.0).to_bits();
        Self { key: bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31), index: index as u32 }
    }
}

/// Returns the sorted `keys`, which may be in `spare`. Those at one depth keep their order.
pub(super) fn sort<'a>(mut keys: &'a mut [SortKey], spare: &'a mut [SortKey]) -> &'a [SortKey] {
    let mut spare = &mut spare[..keys.len()];
    if keys.len() < FEW {
        // A stable sort would allocate, so each takes its place in the order along.
        spare.copy_from_slice(keys);
        keys.iter_mut().zip(0..).for_each(|(key, place)| key.index = place);
        keys.sort_unstable_by_key(|key| u64::from(key.key) << 32 | u64::from(key.index));
        keys.iter_mut().for_each(|key| key.index = spare[key.index as usize].index);
        return keys;
    }
    let digit = |key: &SortKey, pass: usize| (key.key >> (pass * BITS)) as usize % (1 << BITS);
    let mut counts = [[0_u32; 1 << BITS]; PASSES];
    for key in &*keys {
        (0..PASSES).for_each(|pass| counts[pass][digit(key, pass)] += 1);
    }
    for (pass, starts) in counts.iter_mut().enumerate() {
        // In a flat effect, all have the same digits.
        if starts[digit(&keys[0], pass)] as usize == keys.len() {
            continue;
        }
        let mut sum = 0;
        for start in &mut *starts {
            (*start, sum) = (sum, sum + *start);
        }
        for key in &*keys {
            let start = &mut starts[digit(key, pass)];
            spare[*start as usize] = *key;
            *start += 1;
        }
        std::mem::swap(&mut keys, &mut spare);
    }
    keys
}

/// Of a key, in each pass.
const BITS: usize = 11;
const PASSES: usize = 32_usize.div_ceil(BITS);
/// Fewer than these are sorted faster by comparing them.
const FEW: usize = 512;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sort_agrees_with_the_standard_librarys_stable_sort() {
        for (count, step) in [(5000, 0.37), (300, 0.37), (5000, 0.0), (0, 1.0)] {
            let depth = |index: u32| (index.wrapping_mul(0x9e37_79b9) >> 24) as f32 * step - 20.0;
            let mut keys: Vec<_> = (0..count).rev().map(|index| SortKey::new(depth(index), index as usize)).collect();
            let mut expected = keys.clone();
            expected.sort_by(|a, b| depth(a.index).total_cmp(&depth(b.index)));
            assert_eq!(sort(&mut keys, &mut expected.clone()), expected);
        }
    }
}
