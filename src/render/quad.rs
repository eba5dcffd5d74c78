//! Tutorial A's way, batched: four corners for each particle, turned to the camera. Compare with `sprite.rs`.

use super::canvas::{Batch, Brush, Canvas};
use crate::Result;
use crate::gl::{Count, Primitive, Recipe};

const PROGRAM: Recipe = Recipe::drawing(&["quad.vert", "quad.frag"]);

pub(super) fn draw(canvas: &mut Canvas<'_>, brush: &Brush<'_>, batch: Batch<'_>) -> Result<()> {
    let billboard = canvas.lens.billboard;
    canvas.activate(PROGRAM, brush)?.set("u_billboard", billboard);

    canvas.apply(brush.material.blend, false);
    let count = batch.command.unwrap_or(Count::Known { vertices: 4, instances: batch.count });
    canvas.array.feed(None, Some(batch.vertices(brush.layout))).draw(Primitive::TriangleStrip, count);
    Ok(())
}
