//! Tutorial A's way, batched: four corners for each particle, turned to the camera. Compare with `sprite.rs`.

use super::canvas::{BoundMaterial, Canvas, VertexRange};
use crate::gl::{Count, Primitive, ShaderVariant};
use crate::{Material, Result};
use nalgebra::Matrix2;

const PROGRAM: ShaderVariant = ShaderVariant::of_particles("QUAD", &["quad.vert", "particle.frag"]);

/// `shaders/quad.vert` turns each corner by the transposed modelview matrix, from
/// [`billboard`](crate::draw::view::billboard). A quad that faces another way has a surface, which takes its place.
pub(super) fn draw(canvas: &mut Canvas<'_>, bound: &BoundMaterial<'_>, batch: VertexRange<'_>) -> Result<()> {
    let Material { aspect, pivot, forward, has_surfaces, is_snapped, blend, .. } = *bound.material;
    let [x, y, _] = forward.vector();
    canvas
        .activate(PROGRAM.with("SURFACE", has_surfaces).with("SNAP", is_snapped), bound)?
        .set("u_aspect", aspect)
        .set("u_pivot", pivot)
        .set("u_forward", Matrix2::new(y, -x, x, y));

    canvas.apply(blend);
    let count = batch.command.unwrap_or(Count::Known { vertices: 4, instances: batch.count });
    canvas
        .array
        .feed(None, &[Some(batch.vertices(bound.layout)), batch.surfaces()])
        .draw(Primitive::TriangleStrip, count);
    Ok(())
}
