//! The same step on the GPU. Particles are born, move and die in compute shaders, and their slots are recycled there.
//!
//! A system's [`Source`] stays on the CPU and says, stage by stage, what is born. A stage is `step.comp` over each
//! page, then `plan.comp` to share the births out among the pages, `birth.comp`, and `plan.comp` again to settle.

mod layout;
mod pool;
pub(crate) mod uniforms;

pub(crate) use pool::GpuPool;

use crate::gl::{Buffer, Gl, Programs, Recipe, Usage};
use crate::settings::Blend;
use crate::sim::events::Interest;
use crate::sim::schedule::Series;
use crate::sim::source::{Source, Stage};
use crate::sim::time::Nanos;
use crate::{ParticleSystem, Result};

const STEP: Recipe = Recipe::computing(&["step.comp"]);
const PLAN: Recipe = Recipe::computing(&["plan.comp"]);
const BIRTH: Recipe = Recipe::computing(&["birth.comp"]);
/// A newborn that dies within its first stage takes no slot. So when the pool may fill, births go in several rounds.
const ROUNDS_WHEN_FULL: usize = 8;

/// Why `system` must run on the CPU, if it must.
pub(crate) fn obstacle(system: &ParticleSystem, has_children: bool) -> Option<&'static str> {
    let settings = system.settings();
    [
        (has_children, "it has children"),
        (settings.emitter.has_parents(), "it is born from another system"),
        (settings.look.mesh.is_some(), "its particles are meshes"),
        (settings.look.blend == Blend::Alpha, "alpha blending needs its particles in order"),
        (settings.emitters().any(|emitter| emitter.end_at_apex), "its particles end at their apex"),
        (system.needed.and(system.listened) != Interest::default(), "a flash, a sound or a listener needs its events"),
    ]
    .into_iter()
    .find_map(|(applies, reason)| applies.then_some(reason))
}

/// The programs and the scratch buffers that all pools on one context share.
pub(crate) struct Compute {
    pub gl: Gl,
    programs: Programs,
    parts: Buffer,
    frames: Buffer,
    scratch: Vec<[f32; 4]>,
}

impl Compute {
    pub fn new(gl: &Gl) -> Result<Self> {
        gl.require_compute("the GPU simulation")?;
        let new = |vectors: usize| Buffer::new(gl, 16 * vectors, Usage::UploadedOften);
        let (parts, frames) = (new(uniforms::MOST_PARTS)?, new(5 * uniforms::MOST_FRAMES)?);
        Ok(Self { gl: gl.clone(), programs: Programs::new(gl), parts, frames, scratch: Vec::new() })
    }

    /// Plays to `until`. The twin of [`ParticleSystem::advance`].
    pub fn advance(&mut self, source: &mut Source, pool: &mut GpuPool, until: Nanos) -> Result<()> {
        while source.next_stage(until) {
            let series = source.take_series();
            let stage = source.stage(Interest::default());
            let ends = self.bind_parts(&stage);
            let step = self.programs.activate(variant(STEP, &stage))?;
            uniforms::motion(step, &stage, ends).set("u_seconds", stage.seconds());
            (0..pool.page_count()).for_each(|page| pool.run_over_page(step, page));
            if let Some(series) = series {
                self.release(pool, series, &stage, ends)?;
            }
            self.plan(pool, &stage, 0, true)?;
        }
        pool.poll_count()
    }

    /// The twin of [`ParticleSystem::release`].
    pub fn release_now(&mut self, source: &mut Source, pool: &mut GpuPool, count: u32) -> Result<()> {
        let series = source.release_now(count);
        let stage = source.stage(Interest::default());
        let ends = self.bind_parts(&stage);
        self.release(pool, series, &stage, ends)?;
        self.plan(pool, &stage, 0, true)
    }

    /// Sends the fields and the colliders, and returns where each kind ends.
    fn bind_parts(&mut self, stage: &Stage<'_>) -> [i32; 4] {
        let ends = uniforms::parts(&mut self.scratch, stage);
        self.parts.write(0, &self.scratch);
        self.parts.bind_storage(3);
        ends
    }

    fn release(&mut self, pool: &mut GpuPool, mut series: Series, stage: &Stage<'_>, ends: [i32; 4]) -> Result<()> {
        series.skip_through(stage.last_doomed_birth());
        let births = series.births().min(stage.source.most_births());
        if births == 0 {
            return Ok(());
        }
        let may_fill = pool.make_room(births, stage)?;
        pool.bind_outline(&stage.source.outline)?;
        let frames_per_batch = uniforms::frames(&mut self.scratch, &series, births, stage);
        self.frames.write(0, &self.scratch);
        self.frames.bind_storage(5);
        for round in 0..if may_fill { ROUNDS_WHEN_FULL } else { 1 } {
            self.plan(pool, stage, births as u32, round == 0)?;
            let birth = self.programs.activate(variant(BIRTH, stage))?;
            uniforms::launch(uniforms::motion(birth, stage, ends), &series, stage);
            birth.set("u_last_frame", self.scratch.len() as u32 / 5 - 1).set("u_frames_per_batch", frames_per_batch);
            (0..pool.page_count()).for_each(|page| pool.run_over_births(birth, page));
        }
        Ok(())
    }

    fn plan(&mut self, pool: &GpuPool, stage: &Stage<'_>, births: u32, is_first_round: bool) -> Result<()> {
        let plan = self.programs.activate(PLAN)?;
        plan.set("u_pages", pool.page_count() as u32).set("u_capacity", stage.source.capacity() as u32);
        pool.bind_ledger();
        self.gl.barrier();
        plan.set("u_births", births).set("u_is_first_round", is_first_round).dispatch(1);
        self.gl.barrier();
        Ok(())
    }
}

fn variant(recipe: Recipe, stage: &Stage<'_>) -> Recipe {
    recipe.with("FIELDS", stage.forces.has_fields()).with("COLLIDERS", !stage.colliders.is_empty())
}
