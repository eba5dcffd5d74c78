//! Draws a pool that lives on the GPU: `shaders/build_vertices.comp` splats each particle, or lists it as a sprite or a
//! quad.

use super::canvas::{BoundMaterial, Canvas, VertexRange};
use super::route::{Route, Routes};
use super::splat::ComputeSplats;
use super::{quad, sprite};
use crate::Result;
use crate::draw::evaluate::ParticleFilter;
use crate::gl::{Buffer, Count, Gl, ShaderVariant, Usage};
use crate::gpu::{GpuPool, uniforms};
use crate::particle_system::emitter::EmitterState;

const PROGRAM: ShaderVariant = ShaderVariant::computing(&["build_vertices.comp"]);
/// Two draw commands before anything is listed: no points, and no instances of four corners.
const EMPTY_COMMANDS: [u32; 8] = [0, 1, 0, 0, 4, 0, 0, 0];

/// Room for one page's vertices.
pub(super) struct VertexLists {
    sprites: Buffer,
    quads: Buffer,
    commands: Buffer,
}

impl VertexLists {
    /// Makes `lists` hold at least so many `bytes` of vertices each.
    pub fn reserve<'a>(lists: &'a mut Option<Self>, gl: &Gl, bytes: usize) -> Result<&'a Self> {
        let new = |bytes| Buffer::new(gl, bytes, Usage::StaysOnGpu);
        let enough = match lists.take().filter(|lists| lists.sprites.bytes() >= bytes) {
            Some(lists) => lists,
            None => Self { sprites: new(bytes)?, quads: new(bytes)?, commands: new(size_of_val(&EMPTY_COMMANDS))? },
        };
        Ok(lists.insert(enough))
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        splats: &mut ComputeSplats,
        bound: &BoundMaterial<'_>,
        routes: Routes,
        filter: ParticleFilter,
        (pool, state): (&GpuPool, &EmitterState),
    ) -> Result<()> {
        let gl = canvas.gl;
        let clip_per_unit = canvas.camera.clip_per_unit;
        for page in 0..pool.page_count() {
            self.commands.write(0, &EMPTY_COMMANDS);
            let program = match routes.main() {
                Route::Splat => splats.activate(canvas, PROGRAM.with("SPLAT", true), bound)?,
                _ => canvas.activate(PROGRAM, bound)?,
            };
            uniforms::look(program, state);
            program
                .set("u_widest_splat", routes.widest_splat.max(-1.0))
                .set("u_widest_sprite", routes.widest_sprite.max(-1.0));
            program.set("u_clip_per_unit", clip_per_unit).set("u_skipped_ids", filter.skipped_ids());
            (3..)
                .zip([&self.sprites, &self.quads, &self.commands])
                .for_each(|(binding, buffer)| buffer.bind_storage(binding));
            pool.run_over_page(program, page);
            gl.barrier();

            let batch = |buffer, offset| VertexRange {
                command: Some(Count::Computed { commands: &self.commands, offset }),
                ..VertexRange::new(buffer, 0, 0)
            };
            sprite::draw(canvas, bound, batch(&self.sprites, 0))?;
            quad::draw(canvas, bound, batch(&self.quads, 16))?;
            // The next page or system overwrites the lists, which these draws may still be reading.
            gl.barrier();
        }
        Ok(())
    }
}
