//! Splats that a compute shader adds up, in a storage buffer.

use crate::Result;
use crate::gl::{Blending, Buffer, Gl, Program, ShaderVariant, Usage};
use crate::render::canvas::{BoundMaterial, Canvas, VertexRange};
use crate::render::target::RenderTarget;

const GROUP: usize = 256;
const PROGRAM: ShaderVariant = ShaderVariant::computing(&["splat.comp"]);
const RESOLVE: ShaderVariant = ShaderVariant::computing(&["screen.vert", "resolve.frag"]);
const PICTURE_BINDING: u32 = 7;
const ZERO_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(in crate::render) struct ComputeSplats {
    /// All zeros between passes.
    picture: Option<Buffer>,
    /// What the picture is cleared from.
    zeros: Option<Buffer>,
    /// Whether the picture holds light that the target has yet to get.
    is_pending: bool,
}

/// The bytes of so many `rows` of the integer picture for this target.
fn bytes_of_rows(target: &RenderTarget, rows: i32) -> usize {
    rows as usize * target.viewport.width as usize * if target.is_precise { 16 } else { 4 }
}

impl ComputeSplats {
    pub fn can_draw_on(canvas: &Canvas<'_>) -> bool {
        bytes_of_rows(&canvas.target, canvas.target.viewport.height) <= canvas.gl.driver.largest_block
    }

    /// Forgets the light of a pass that failed half way.
    pub fn reset(&mut self) {
        if std::mem::take(&mut self.is_pending) {
            self.picture = None;
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>, bound: &BoundMaterial<'_>, batch: VertexRange<'_>) -> Result<()> {
        let program = self.activate(canvas, PROGRAM, bound)?;
        batch.buffer.bind_storage_range(0, batch.offset..batch.offset + batch.count * bound.layout.bytes());
        program.set("u_count", batch.count as u32).dispatch(batch.count.div_ceil(GROUP));
        Ok(())
    }

    /// Puts in use a program that includes `splat.glsl`.
    pub fn activate<'a>(
        &mut self,
        canvas: &'a mut Canvas<'_>,
        variant: ShaderVariant,
        bound: &BoundMaterial<'_>,
    ) -> Result<&'a mut Program> {
        let target = canvas.target;
        let bytes = bytes_of_rows(&target, target.viewport.height);
        let viewport = target.viewport;
        let window = target.window;
        let picture = match self.picture.take().filter(|picture| picture.bytes() >= bytes) {
            Some(picture) => picture,
            None => Buffer::holding(canvas.gl, &vec![0_u8; bytes], Usage::StaysOnGpu)?,
        };
        self.picture.insert(picture).bind_storage(PICTURE_BINDING);
        // They are bound each time, since other draws use the same texture unit.
        let depths = canvas.bind_depths()?;
        self.is_pending = true;

        let left = window.x - viewport.x;
        let bottom = window.y - viewport.y;
        let flip: f32 = if canvas.is_upside_down() { -1.0 } else { 1.0 };
        let conventions = canvas.conventions;
        let variant = variant.with("PRECISE", target.is_precise).with("DEPTH", depths.is_some());
        let program = canvas.activate(variant, bound)?;
        if let Some(depths) = depths {
            let [x, y] = depths.corner;
            depths.apply(program);
            program.set("u_depth_corner", [x - viewport.x, y - viewport.y]);
        }
        Ok(program
            .set("u_size", [viewport.width, viewport.height])
            .set("u_bounds", [left, bottom, left + window.width, bottom + window.height])
            .set("u_texture_side", bound.image.size[0].max(bound.image.size[1]) as f32)
            .set("u_flip", flip)
            .set("u_y_sign", conventions.y_sign())
            .set("u_lowest_z", conventions.lowest_z)
            .set("u_depth_map", conventions.depth_map())
            .set("u_nearer", target.depth.nearer()))
    }

    /// Adds the light so far to the target.
    pub fn resolve(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        if self.is_pending {
            let viewport = canvas.target.viewport;
            let program = canvas.programs.activate(RESOLVE.with("PRECISE", canvas.target.is_precise))?;
            program.set("u_corner", [viewport.x, viewport.y]).set("u_size", [viewport.width, viewport.height]);
            canvas.gl.barrier();
            canvas.triangle.draw(Blending::Premultiplied);
            canvas.gl.barrier();
            self.clear(canvas.gl, &canvas.target)?;
        }
        Ok(())
    }

    /// Only the rows of the window can have light.
    fn clear(&mut self, gl: &Gl, target: &RenderTarget) -> Result<()> {
        let zeros = match &self.zeros {
            Some(zeros) => zeros,
            None => self.zeros.insert(Buffer::holding(gl, &vec![0_u8; ZERO_BYTES], Usage::UploadedOnce)?),
        };
        let [_, bottom, _, top] = target.window.edges().map(|edge| edge - target.viewport.y);
        let lit = bytes_of_rows(target, bottom)..bytes_of_rows(target, top);
        self.picture.as_ref().inspect(|picture| picture.copy_range_from(lit, zeros));
        self.is_pending = false;
        Ok(())
    }
}
