//! One system's particles on the GPU, in pages that each fit one storage block and one dispatch.

use super::layout::{self, GROUP, GpuParticle};
use crate::Result;
use crate::gl::{Buffer, Fence, Gl, Program, Usage};
use crate::sim::pool::{Newborns, Pool};
use crate::sim::simd::{self, BLOCK, Mask};
use crate::sim::spawn::shape_table::{ShapePiece, ShapeTable};
use crate::sim::substep::Substep;
use crate::sim::time::{Nanos, life_span};
use bytemuck::Zeroable;
use std::collections::VecDeque;
use std::mem::offset_of;
use std::sync::Arc;

const SMALLEST_PAGE: usize = 4096;
const LARGEST_PAGE: usize = 1 << 21;
/// Enough for the largest pool in the smallest storage blocks that OpenGL allows.
const MOST_PAGES: usize = 512;

struct Page {
    particles: Buffer,
    free_stack: Buffer,
    size: usize,
}

/// Particles that are all dead by one instant.
struct Cohort {
    dead_by: Nanos,
    births: u64,
}

/// A count that is on its way.
struct Counting {
    fence: Fence,
    releases: u64,
}

pub(crate) struct GpuPool {
    gl: Gl,
    pages: Vec<Page>,
    counters: Buffer,
    /// They bound the number alive, so that pages can be added without asking the GPU.
    cohorts: VecDeque<Cohort>,
    shape_table: Buffer,
    /// What `shape_table` is a copy of.
    pieces: Arc<[ShapePiece]>,
    /// A copy of the number alive, which is read once the fence has passed.
    counter: Buffer,
    counting: Option<Counting>,
    count: usize,
    /// How many releases have been sent to the GPU, and how many of them `count` has seen.
    releases: u64,
    counted_releases: u64,
    has_overflowed: bool,
}

impl GpuPool {
    fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            pages: Vec::new(),
            counters: Buffer::holding(gl, &[0_u8; layout::PageHeader::offset(MOST_PAGES)], Usage::StaysOnGpu)?,
            cohorts: VecDeque::new(),
            shape_table: Buffer::holding(gl, &[0_u8; 32], Usage::UploadedOnce)?,
            pieces: Arc::default(),
            counter: Buffer::new(gl, 4, Usage::ReadBack)?,
            counting: None,
            count: 0,
            releases: 0,
            counted_releases: 0,
            has_overflowed: false,
        })
    }

    /// A pool that holds the particles of one on the CPU.
    pub fn holding(gl: &Gl, from: &Pool) -> Result<Self> {
        let mut pool = Self::new(gl)?;
        let particles: Vec<GpuParticle> = from.lists.walk().map(|slot| GpuParticle::of(&from.record(slot))).collect();
        for particles in particles.chunks(pool.largest_page_size()) {
            let size = particles.len().next_multiple_of(GROUP);
            pool.add_page(layout::PageHeader::filled(size, particles.len()))?.particles.write(0, particles);
        }
        pool.count = particles.len();
        pool.counters.write(0, &[pool.count as u32]);
        let dead_by = particles.iter().map(|particle| particle.death as Nanos).max();
        pool.cohorts.extend(dead_by.map(|dead_by| Cohort { dead_by, births: particles.len() as u64 }));
        Ok(pool)
    }

    fn largest_page_size(&self) -> usize {
        let driver = &self.gl.driver;
        LARGEST_PAGE
            .min(driver.largest_block / size_of::<GpuParticle>() / GROUP * GROUP)
            .min(driver.most_groups * GROUP)
    }

    fn add_page(&mut self, header: layout::PageHeader) -> Result<&Page> {
        let size = header.size as usize;
        let new = |bytes: usize| Buffer::new(&self.gl, size * bytes, Usage::StaysOnGpu);
        let page = Page { particles: new(size_of::<GpuParticle>())?, free_stack: new(4)?, size };
        self.counters.write(layout::PageHeader::offset(self.pages.len()), &[header]);
        Ok(self.pages.push_mut(page))
    }

    /// Whether none is alive, by a count that has seen every release.
    pub fn is_surely_empty(&self) -> bool {
        self.count == 0 && self.counted_releases == self.releases
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub fn largest_page(&self) -> usize {
        self.pages.iter().map(|page| page.size).fold(GROUP, usize::max)
    }

    pub fn slots(&self) -> usize {
        self.pages.iter().map(|page| page.size).sum()
    }

    #[cfg(feature = "app")]
    pub fn bytes(&self) -> usize {
        self.pages.iter().map(|page| page.particles.bytes() + page.free_stack.bytes()).sum()
    }

    /// How many were alive a few frames ago.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether births have been seen to find it full.
    #[cfg(feature = "app")]
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Waits for the GPU, so that [`Self::count`] is exact.
    #[cfg(feature = "app")]
    pub fn settle_count(&mut self) {
        let mut alive = [0_u32];
        self.counter.copy_from(&self.counters);
        self.counter.read(0, &mut alive);
        self.take_count(alive[0] as usize);
    }

    /// Reads the count that was last asked for, if it is ready, and asks again. It never waits.
    pub(super) fn poll_count(&mut self) -> Result<()> {
        if let Some(counting) = self.counting.take_if(|counting| counting.fence.has_passed()) {
            self.counted_releases = counting.releases;
            let mut alive = [0_u32];
            self.counter.read(0, &mut alive);
            self.count = alive[0] as usize;
        }
        if self.counting.is_none() {
            self.counter.copy_from(&self.counters);
            self.counting = Some(Counting { fence: Fence::new(&self.gl)?, releases: self.releases });
        }
        Ok(())
    }

    /// Removes every particle, and gives the pages back. It makes no call that changes the OpenGL state.
    pub fn clear(&mut self) {
        self.pages.clear();
        self.cohorts.clear();
        self.has_overflowed = false;
        self.take_count(0);
    }

    fn take_count(&mut self, exact: usize) {
        self.count = exact;
        self.counted_releases = self.releases;
        self.counting = None;
    }

    /// Adds pages until so many more `births` surely fit, or the capacity is reached. Returns whether it may be.
    pub(super) fn make_room(&mut self, births: u64, substep: &Substep<'_>) -> Result<bool> {
        self.releases += 1;
        let life = substep.to - substep.last_expired_birth();
        while self.cohorts.pop_front_if(|cohort| cohort.dead_by <= substep.to).is_some() {}
        match self.cohorts.back_mut().filter(|last| last.dead_by >= substep.to + life) {
            Some(last) => last.births += births,
            None => self.cohorts.push_back(Cohort { dead_by: substep.to + life + life / 64, births }),
        }
        let most_alive = self.cohorts.iter().map(|cohort| cohort.births).sum::<u64>();
        let capacity = substep.state.capacity();
        let needed = most_alive.min(capacity as u64) as usize;
        while self.slots() < needed && self.pages.len() < MOST_PAGES {
            let slots = self.slots();
            let predicted = (substep.state.compiled.predicted * 1.05) as usize;
            let wanted = needed.max(predicted).max(slots + slots / 4).max(slots + SMALLEST_PAGE).min(capacity);
            self.add_page(layout::PageHeader::filled(
                (wanted - slots).next_multiple_of(GROUP).min(self.largest_page_size()),
                0,
            ))?;
        }
        let may_fill = most_alive > capacity as u64;
        self.has_overflowed |= births > capacity as u64 || (may_fill && self.count >= capacity);
        Ok(may_fill)
    }

    pub(super) fn bind_shape_table(&mut self, shape_table: &ShapeTable) -> Result<()> {
        if !Arc::ptr_eq(&self.pieces, &shape_table.pieces) && !shape_table.pieces.is_empty() {
            self.shape_table = Buffer::holding(&self.gl, &shape_table.pieces, Usage::UploadedOnce)?;
            self.pieces = shape_table.pieces.clone();
        }
        self.shape_table.bind_storage(4);
        Ok(())
    }

    pub(super) fn bind_counters(&self) {
        self.counters.bind_storage(2);
    }

    /// Runs `program` with a thread for each slot of a page that may be in use.
    pub fn run_over_page(&self, program: &mut Program, page: usize) {
        self.run(program, page, offset_of!(layout::PageHeader, step_groups));
    }

    /// Runs `program` with a thread for each birth that the plan gave to a page.
    pub(super) fn run_over_births(&self, program: &mut Program, page: usize) {
        self.run(program, page, offset_of!(layout::PageHeader, birth_groups));
    }

    fn run(&self, program: &mut Program, page: usize, groups: usize) {
        self.pages[page].particles.bind_storage(0);
        self.pages[page].free_stack.bind_storage(1);
        self.bind_counters();
        program.set("u_page", page as u32).dispatch_indirect(&self.counters, layout::PageHeader::offset(page) + groups);
    }

    /// Copies the particles to the CPU, oldest first.
    pub fn fetch(&self) -> Pool {
        let mut particles = Vec::new();
        for (index, page) in self.pages.iter().enumerate() {
            let mut line = [layout::PageHeader::zeroed()];
            let start = particles.len();
            self.counters.read_staged(layout::PageHeader::offset(index), &mut line);
            particles.resize(start + line[0].top as usize, GpuParticle::zeroed());
            page.particles.read_staged(0, &mut particles[start..]);
        }
        particles.retain(|particle| particle.life >= 0.0);
        particles.sort_unstable_by_key(|particle| ((particle.death - life_span(particle.life)) as Nanos, particle.id));

        let mut pool = Pool::default();
        let mut newborns = Newborns { is_tinted: true, ..Newborns::zeroed() };
        for block in particles.chunks(BLOCK) {
            let Newborns { motions, lives, tints, .. } = &mut newborns;
            for (lane, particle) in block.iter().enumerate() {
                simd::set(&mut motions.position, lane, particle.position.into());
                simd::set(&mut motions.velocity, lane, particle.velocity.into());
                lives.death[lane] = particle.death as Nanos;
                lives.life[lane] = particle.life;
                lives.id[lane] = particle.id;
                tints[lane] = [0, 10, 20].map(|shift| ((particle.tint >> shift & 1023) * 65535 / 1023) as u16);
            }
            newborns.survivors = Mask::first(block.len());
            pool.admit(&newborns, particles.len());
        }
        pool
    }
}
