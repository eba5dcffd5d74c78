//! One system's particles on the GPU, in pages that each fit one storage block and one dispatch.

use super::layout::{self, GROUP, Particle};
use crate::Result;
use crate::gl::{Buffer, Fence, Gl, Program, Usage};
use crate::sim::lanes::{self, BLOCK, Mask};
use crate::sim::outline::{Outline, Piece};
use crate::sim::pool::{Lives, Motions, Newborn, Pool, UNTINTED};
use crate::sim::source::Stage;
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

pub(crate) struct GpuPool {
    gl: Gl,
    pages: Vec<Page>,
    ledger: Buffer,
    /// They bound the number alive, so that pages can be added without asking the GPU.
    cohorts: VecDeque<Cohort>,
    outline: Buffer,
    /// What `outline` is a copy of.
    pieces: Arc<[Piece]>,
    /// A copy of the number alive, which is read once the fence has passed.
    counter: Buffer,
    counting: Option<Fence>,
    count: usize,
}

impl GpuPool {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            pages: Vec::new(),
            ledger: Buffer::holding(gl, &[0_u8; layout::Page::offset(MOST_PAGES)], Usage::StaysOnGpu)?,
            cohorts: VecDeque::new(),
            outline: Buffer::holding(gl, &[0_u8; 32], Usage::UploadedOnce)?,
            pieces: Arc::default(),
            counter: Buffer::new(gl, 4, Usage::ReadBack)?,
            counting: None,
            count: 0,
        })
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

    pub fn bytes(&self) -> usize {
        self.pages.iter().map(|page| page.particles.bytes() + page.free_stack.bytes()).sum()
    }

    /// How many were alive a few frames ago.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Waits for the GPU, so that [`Self::count`] is exact.
    pub fn settle_count(&mut self) {
        let mut alive = [0_u32];
        self.counter.copy_from(&self.ledger);
        self.counter.read(0, &mut alive);
        (self.count, self.counting) = (alive[0] as usize, None);
    }

    /// Reads the count that was last asked for, if it is ready, and asks again. It never waits.
    pub(super) fn poll_count(&mut self) -> Result<()> {
        if self.counting.take_if(|fence| fence.has_passed()).is_some() {
            let mut alive = [0_u32];
            self.counter.read(0, &mut alive);
            self.count = alive[0] as usize;
        }
        if self.counting.is_none() {
            self.counter.copy_from(&self.ledger);
            self.counting = Some(Fence::new(&self.gl)?);
        }
        Ok(())
    }

    /// Removes every particle, and gives the pages back. It makes no call that changes the OpenGL state.
    pub fn clear(&mut self) {
        self.pages.clear();
        self.cohorts.clear();
        (self.count, self.counting) = (0, None);
    }

    /// Adds pages until so many more `births` surely fit, or the capacity is reached. Returns whether it may be.
    pub(super) fn make_room(&mut self, births: u64, stage: &Stage<'_>) -> Result<bool> {
        let life = stage.to - stage.last_doomed_birth();
        while self.cohorts.pop_front_if(|cohort| cohort.dead_by <= stage.to).is_some() {}
        match self.cohorts.back_mut().filter(|last| last.dead_by >= stage.to + life) {
            Some(last) => last.births += births,
            None => self.cohorts.push_back(Cohort { dead_by: stage.to + life + life / 64, births }),
        }
        let (most_alive, capacity) =
            (self.cohorts.iter().map(|cohort| cohort.births).sum::<u64>(), stage.source.capacity());
        let (needed, driver) = (most_alive.min(capacity as u64) as usize, &self.gl.driver);
        let largest = LARGEST_PAGE
            .min(driver.largest_block / size_of::<Particle>() / GROUP * GROUP)
            .min(driver.most_groups * GROUP);
        while self.slots() < needed && self.pages.len() < MOST_PAGES {
            let (slots, predicted) = (self.slots(), (stage.source.settings().predicted() * 1.05) as usize);
            let wanted = needed.max(predicted).max(slots + slots / 4).max(slots + SMALLEST_PAGE).min(capacity);
            let size = (wanted - slots).next_multiple_of(GROUP).min(largest);
            let new = |bytes: usize| Buffer::new(&self.gl, size * bytes, Usage::StaysOnGpu);
            self.ledger.write(layout::Page::offset(self.pages.len()), &[layout::Page::empty(size)]);
            self.pages.push(Page { particles: new(size_of::<Particle>())?, free_stack: new(4)?, size });
        }
        Ok(most_alive > capacity as u64)
    }

    pub(super) fn bind_outline(&mut self, outline: &Outline) -> Result<()> {
        if !Arc::ptr_eq(&self.pieces, &outline.pieces) && !outline.pieces.is_empty() {
            self.outline = Buffer::holding(&self.gl, &outline.pieces, Usage::UploadedOnce)?;
            self.pieces = outline.pieces.clone();
        }
        self.outline.bind_storage(4);
        Ok(())
    }

    pub(super) fn bind_ledger(&self) {
        self.ledger.bind_storage(2);
    }

    /// Runs `program` with a thread for each slot of a page that may be in use.
    pub fn run_over_page(&self, program: &mut Program, page: usize) {
        self.run(program, page, offset_of!(layout::Page, step_groups));
    }

    /// Runs `program` with a thread for each birth that the plan gave to a page.
    pub(super) fn run_over_births(&self, program: &mut Program, page: usize) {
        self.run(program, page, offset_of!(layout::Page, birth_groups));
    }

    fn run(&self, program: &mut Program, page: usize, groups: usize) {
        self.pages[page].particles.bind_storage(0);
        self.pages[page].free_stack.bind_storage(1);
        self.bind_ledger();
        program.set("u_page", page as u32).dispatch_indirect(&self.ledger, layout::Page::offset(page) + groups);
    }

    /// Copies the particles to the CPU, oldest first.
    pub fn fetch(&self) -> Pool {
        let mut particles = Vec::new();
        for (index, page) in self.pages.iter().enumerate() {
            let (mut line, start) = ([layout::Page::zeroed()], particles.len());
            self.ledger.read_staged(layout::Page::offset(index), &mut line);
            particles.resize(start + line[0].top as usize, Particle::zeroed());
            page.particles.read_staged(0, &mut particles[start..]);
        }
        particles.retain(|particle| particle.life >= 0.0);
        particles.sort_unstable_by_key(|particle| ((particle.death - life_span(particle.life)) as Nanos, particle.id));

        let (mut pool, mut motions, mut lives, mut tints) =
            (Pool::default(), Motions::zeroed(), Lives::zeroed(), [UNTINTED; BLOCK]);
        for block in particles.chunks(BLOCK) {
            for (lane, particle) in block.iter().enumerate() {
                lanes::set(&mut motions.position, lane, particle.position.into());
                lanes::set(&mut motions.velocity, lane, particle.velocity.into());
                (lives.death[lane], lives.life[lane], lives.id[lane]) =
                    (particle.death as Nanos, particle.life, particle.id);
                tints[lane] = [0, 10, 20].map(|shift| ((particle.tint >> shift & 1023) * 65535 / 1023) as u16);
            }
            pool.admit(
                Newborn { motions: &motions, lives: &lives, tints: Some(&tints) },
                Mask::first(block.len()),
                particles.len(),
            );
        }
        pool
    }
}
