//! Ribbons: four corners for each joint and the next. A point cannot show them, so they are the same in every mode.

use super::submit::{CHUNK, Submitter};
use crate::gl::{Attribute, Count, Primitive, ShaderVariant, StreamRange, VertexFormat, Vertices};
use crate::{Joint, Material, Result};

const PROGRAM: ShaderVariant = ShaderVariant::of_particles("RIBBON", &["ribbon.vert", "particle.frag"]);
/// Each instance reads two joints, the second of which is the next instance's first.
const PIECE: [Attribute; 11] = [
    Attribute { location: 0, format: VertexFormat::Floats(4), offset: 0 },
    Attribute { location: 1, format: VertexFormat::Floats(4), offset: 16 },
    Attribute { location: 2, format: VertexFormat::PackedColor, offset: 32 },
    Attribute { location: 3, format: VertexFormat::Shorts, offset: 40 },
    Attribute { location: 4, format: VertexFormat::Floats(4), offset: STRIDE },
    Attribute { location: 5, format: VertexFormat::Floats(4), offset: STRIDE + 16 },
    Attribute { location: 6, format: VertexFormat::PackedColor, offset: STRIDE + 32 },
    Attribute { location: 7, format: VertexFormat::Shorts, offset: STRIDE + 40 },
    Attribute { location: 8, format: VertexFormat::Floats(1), offset: 36 },
    Attribute { location: 9, format: VertexFormat::Floats(2), offset: 48 },
    Attribute { location: 10, format: VertexFormat::Floats(2), offset: STRIDE + 48 },
];
const STRIDE: usize = size_of::<Joint>();

impl Submitter<'_, '_> {
    pub fn ribbons(&mut self, material: &Material, joints: &[Joint]) -> Result<()> {
        let bound = self.bound(material)?;
        let canvas = &mut *self.canvas;
        let [x, y, _] = material.forward.vector();
        canvas.activate(PROGRAM, &bound)?.set("u_is_even", material.ribbon_across.is_some()).set("u_forward", [x, y]);

        canvas.apply(material.blend);
        for first in (0..joints.len().saturating_sub(1)).step_by(CHUNK) {
            let joints = &joints[first..joints.len().min(first + CHUNK + 1)];
            let words: &[u32] = bytemuck::cast_slice(joints);
            let StreamRange { buffer, offset } =
                self.cache.stream.write(words.len(), |out| out.copy_from_slice(words))?;
            let pieces = Vertices { buffer, offset, stride: STRIDE, attributes: &PIECE };
            let count = Count::Known { vertices: 4, instances: joints.len() - 1 };
            canvas.array.feed(None, &[Some(pieces)]).draw(Primitive::TriangleStrip, count);
        }
        Ok(())
    }
}
