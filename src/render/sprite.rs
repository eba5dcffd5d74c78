//! Tutorial B's way, batched: one `GL_POINTS` vertex for each particle. Compare with `quad.rs`.

use super::canvas::{BoundMaterial, Canvas, VertexRange};
use crate::Result;
use crate::gl::{Count, Primitive, ShaderVariant};

const PROGRAM: ShaderVariant = ShaderVariant::of_particles("SPRITE", &["sprite.vert", "particle.frag"]);

/// `shaders/sprite.vert` gives each point its size. The attenuation is `width_in_pixels`, in `shaders/view.glsl`.
pub(super) fn draw(canvas: &mut Canvas<'_>, bound: &BoundMaterial<'_>, batch: VertexRange<'_>) -> Result<()> {
    // Some drivers drop a point whole once its centre leaves the viewport, so the viewport is made larger than the
    // picture, the projection is shrunk to match, and the scissor keeps to the picture.
    let picture = canvas.target.viewport;
    let guarded = picture.grown(canvas.margin());
    let guard = [picture.width as f32 / guarded.width as f32, picture.height as f32 / guarded.height as f32];
    let is_flipped = canvas.conventions.has_flipped_points != canvas.is_upside_down();
    canvas.activate(PROGRAM.with("FLIPPED", is_flipped), bound)?.set("u_guard", guard);

    canvas.apply(bound.material.blend);
    canvas.gl.shade_points(true);
    canvas.gl.set_viewport(guarded);
    let count = batch.command.unwrap_or(Count::Known { vertices: batch.count, instances: 1 });
    canvas.array.feed(Some(batch.vertices(bound.layout)), &[]).draw(Primitive::Points, count);
    canvas.gl.set_viewport(picture);
    canvas.gl.shade_points(false);
    Ok(())
}
