//! The structs of `shaders/pool.glsl`, byte for byte.

use crate::sim::pool::Record;
use bytemuck::{Pod, Zeroable};

/// Threads in a group.
pub(super) const GROUP: usize = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GpuParticle {
    pub position: [f32; 3],
    /// Negative in a free slot.
    pub life: f32,
    pub velocity: [f32; 3],
    /// Ten bits each of red, green and blue.
    pub tint: u32,
    /// Whole nanoseconds.
    pub death: f64,
    pub id: u64,
}

impl GpuParticle {
    pub fn of(Record { identity, position, velocity }: &Record) -> Self {
        let [red, green, blue] = identity.tint.map(|channel| (u32::from(channel) * 1023 + 32_767) / 65_535);
        Self {
            position: (*position).into(),
            life: identity.life,
            velocity: (*velocity).into(),
            tint: red | green << 10 | blue << 20,
            death: identity.death as f64,
            id: identity.id,
        }
    }
}

/// A page's line in the counters.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PageHeader {
    pub size: u32,
    pub top: u32,
    free: u32,
    claimed: u32,
    first: u32,
    count: u32,
    pub step_groups: [u32; 3],
    pub birth_groups: [u32; 3],
}

impl PageHeader {
    /// One whose first `count` slots are in use.
    pub fn filled(size: usize, count: usize) -> Self {
        let step_groups = [count.div_ceil(GROUP) as u32, 1, 1];
        Self { size: size as u32, top: count as u32, step_groups, birth_groups: [0, 1, 1], ..Self::zeroed() }
    }

    /// Where the page `index` starts in the counters, whose first word is the number alive.
    pub const fn offset(index: usize) -> usize {
        16 + index * size_of::<Self>()
    }
}
