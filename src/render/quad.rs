//! Tutorial A's way, batched: four corners for each particle, turned to the camera. Compare with `sprite.rs`.

use super::canvas::{BoundMaterial, Canvas, VertexRange};
use crate::Result;
use crate::gl::{Count, Primitive, ShaderVariant};

const PROGRAM: ShaderVariant = ShaderVariant::drawing(&["quad.vert", "quad.frag"]);

/// The billboard matrix is the transposed modelview matrix, from [`billboard`](crate::draw::view::billboard).
/// `shaders/quad.vert` turns each corner by it.
pub(super) fn draw(canvas: &mut Canvas<'_>, bound: &BoundMaterial<'_>, batch: VertexRange<'_>) -> Result<()> {
    let billboard = canvas.camera.billboard;
    canvas.activate(PROGRAM, bound)?.set("u_billboard", billboard);

    canvas.apply(bound.material.blend);
    let count = batch.command.unwrap_or(Count::Known { vertices: 4, instances: batch.count });
    canvas.array.feed(None, Some(batch.vertices(bound.layout))).draw(Primitive::TriangleStrip, count);
    Ok(())
}
