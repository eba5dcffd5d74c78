//! The same step on the GPU. Particles are born, move and die in compute shaders, and their slots are recycled there.
//!
//! A system's [`EmitterState`] stays on the CPU and says, sub-step by sub-step, what is born. A sub-step is `step.comp`
//! over each page, then `plan.comp` to share the births out among the pages, `birth.comp`, and `plan.comp` again to
//! settle.

mod layout;
mod pool;
pub(crate) mod uniforms;

pub(crate) use pool::GpuPool;

use crate::gl::{Buffer, Gl, Programs, ShaderVariant, Usage};
use crate::particle_system::emitter::EmitterState;
use crate::particle_system::emitter::InstanceParameters;
use crate::settings::{Blend, Collider, Color, Forces, Order, ShapeKind};
use crate::sim::events::EventMask;
use crate::sim::spawn::clock::SpawnBatches;
use crate::sim::substep::Substep;
use crate::sim::time::Nanos;
use crate::{ParticleSystem, Result};

const STEP: ShaderVariant = ShaderVariant::computing(&["step.comp"]);
const PLAN: ShaderVariant = ShaderVariant::computing(&["plan.comp"]);
const BIRTH: ShaderVariant = ShaderVariant::computing(&["birth.comp"]);
/// A newborn that dies within its first sub-step takes no slot. So when the pool may fill, births go in several rounds.
const ROUNDS_WHEN_FULL: usize = 8;

/// Why `system` must run on the CPU, if it must.
pub(crate) fn obstacle(system: &ParticleSystem) -> Option<&'static str> {
    let settings = system.settings();
    let InstanceParameters { speed, size, color, .. } = system.state.parameters;
    let is_as_written = system.state.transform.instance.is_identity()
        && system.state.site.is_the_world()
        && (speed, size, color) == (1.0, 1.0, Color::WHITE);
    [
        (system.needed.has_particles(), "it has children"),
        (settings.emitter.has_parents(), "it is born from another system"),
        (settings.look.mesh.is_some(), "its particles are meshes"),
        (settings.look.blend == Blend::Alpha, "alpha blending needs its particles in order"),
        (settings.look.blend != Blend::Add, "only particles that add light are drawn from the GPU"),
        (settings.look.ribbon.is_some(), "a ribbon needs its particles in order"),
        (
            settings.look.has_surfaces() || settings.look.blends_frames(),
            "its facing, tumble, dissolve, changing intensity or blending of frames is worked out on the CPU",
        ),
        (settings.look.is_scaled() || settings.look.scrolls(), "its `scale` or its scrolling is worked out on the CPU"),
        (settings.look.order == Order::Scene, "its particles are sorted among those of other systems"),
        (settings.is_radial(), "radial and tangential acceleration need each particle's place of birth"),
        (
            settings.all_forces().any(has_cpu_only_force),
            "it has a force that only the CPU has, such as steering or an orbit",
        ),
        (settings.all_forces().any(|forces| forces.wrap.is_some()), "`forces.wrap` is worked out on the CPU"),
        (settings.emitters().any(|emitter| emitter.shape.kind == ShapeKind::Mesh), "it is born on a mesh"),
        (settings.emitters().any(|emitter| emitter.shape.end_object().is_some()), "its line ends on an object"),
        (settings.colliders.iter().any(Collider::has_triangles), "it has a box or a mesh as a collider"),
        (settings.colliders.iter().any(|collider| collider.object.is_some()), "a collider moves with an object"),
        (settings.emitters().any(|emitter| emitter.keep_alive > 0), "`keep_alive` needs the count of the living"),
        (!is_as_written, "its instance is moved, scaled, tinted or sped up"),
        (has_parts_of_eases(&settings.look), "a curve has a `part` of an ease"),
        (settings.look.has_tweens(), "tweens are worked out on the CPU"),
        (settings.emitters().any(|emitter| emitter.end_at_apex), "its particles end at their apex"),
        (
            system.needed.union(system.listened) != EventMask::default(),
            "a flash, a sound or a listener needs its events",
        ),
    ]
    .into_iter()
    .find_map(|(applies, reason)| applies.then_some(reason))
}

fn has_parts_of_eases(look: &crate::Look) -> bool {
    let mut curves = [&look.size].into_iter().chain(&look.point_size).chain(&look.spin_by_age);
    look.color.has_parts() || curves.any(crate::Curve::has_parts)
}

/// Whether any field is left once those that the shaders have are taken away. So a new force stays on the CPU.
fn has_cpu_only_force(forces: Forces) -> bool {
    let Forces { turbulence, vortices, attractors, max_speed, speed_by_age, .. } = Forces::default();
    forces.speed_by_age.as_ref().is_some_and(crate::Curve::has_parts)
        || Forces { turbulence, vortices, attractors, max_speed, speed_by_age, ..forces }.has_fields()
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
        let parts = new(uniforms::MOST_PARTS)?;
        let frames = new(5 * uniforms::MOST_FRAMES)?;
        Ok(Self { gl: gl.clone(), programs: Programs::new(gl), parts, frames, scratch: Vec::new() })
    }

    /// Plays to `until`. The twin of [`ParticleSystem::update_to`].
    pub fn update_to(&mut self, state: &mut EmitterState, pool: &mut GpuPool, until: Nanos) -> Result<()> {
        while state.next_substep(until) {
            let batches = state.take_batches();
            let substep = state.substep(EventMask::default());
            let ends = self.bind_parts(&substep);
            let step = self.programs.activate(variant_for(STEP, &substep))?;
            uniforms::motion(step, &substep, ends).set("u_seconds", substep.seconds());
            (0..pool.page_count()).for_each(|page| pool.run_over_page(step, page));
            if let Some(batches) = batches {
                self.release(pool, batches, &substep, ends)?;
            }
            self.plan(pool, &substep, 0, true)?;
        }
        pool.poll_count()
    }

    /// The twin of [`ParticleSystem::release`].
    pub fn release_now(&mut self, state: &mut EmitterState, pool: &mut GpuPool, count: u32) -> Result<()> {
        let batches = state.release_now(count);
        let substep = state.substep(EventMask::default());
        let ends = self.bind_parts(&substep);
        self.release(pool, batches, &substep, ends)?;
        self.plan(pool, &substep, 0, true)
    }

    /// Sends the fields and the colliders, and returns where each kind ends.
    fn bind_parts(&mut self, substep: &Substep<'_>) -> [i32; 4] {
        let ends = uniforms::parts(&mut self.scratch, substep);
        self.parts.write(0, &self.scratch);
        self.parts.bind_storage(3);
        ends
    }

    fn release(
        &mut self,
        pool: &mut GpuPool,
        mut batches: SpawnBatches,
        substep: &Substep<'_>,
        ends: [i32; 4],
    ) -> Result<()> {
        batches.skip_through(substep.last_expired_birth());
        let births = batches.births().min(substep.state.most_births());
        if births == 0 {
            return Ok(());
        }
        let may_fill = pool.make_room(births, substep)?;
        pool.bind_shape_table(&substep.state.shape_table)?;
        let frames_per_batch = uniforms::frames(&mut self.scratch, &batches, births, substep);
        self.frames.write(0, &self.scratch);
        self.frames.bind_storage(5);
        for round in 0..if may_fill { ROUNDS_WHEN_FULL } else { 1 } {
            self.plan(pool, substep, births as u32, round == 0)?;
            let birth = self.programs.activate(variant_for(BIRTH, substep))?;
            uniforms::launch(uniforms::motion(birth, substep, ends), &batches, substep);
            birth.set("u_last_frame", self.scratch.len() as u32 / 5 - 1).set("u_frames_per_batch", frames_per_batch);
            (0..pool.page_count()).for_each(|page| pool.run_over_births(birth, page));
        }
        Ok(())
    }

    fn plan(&mut self, pool: &GpuPool, substep: &Substep<'_>, births: u32, is_first_round: bool) -> Result<()> {
        let plan = self.programs.activate(PLAN)?;
        plan.set("u_pages", pool.page_count() as u32).set("u_capacity", substep.state.capacity() as u32);
        pool.bind_counters();
        self.gl.barrier();
        plan.set("u_births", births).set("u_is_first_round", is_first_round).dispatch(1);
        self.gl.barrier();
        Ok(())
    }
}

fn variant_for(variant: ShaderVariant, substep: &Substep<'_>) -> ShaderVariant {
    variant
        .with("FIELDS", substep.has_fields)
        .with("COLLIDERS", !substep.colliders.is_empty())
        .with("SPEED_BY_AGE", substep.forces.speed_by_age.is_some())
}
