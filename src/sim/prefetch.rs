//! Asks for memory before it is needed. A step of a small system mostly waits for its scattered parts.

const CACHE_LINE: usize = 64;
/// The nearest cache.
const LOCALITY: i32 = 0;

/// Starts to load `value` into the cache, and does not wait for it.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of_val(value)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<u8, LOCALITY>(start.wrapping_add(offset));
    }
}
