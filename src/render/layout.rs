//! How vertices lie in a buffer. A plain material's are sent without their detail.

use crate::gl::{Attribute, VertexFormat};
use crate::{Material, Vertex};

/// Of a [`Surface`](crate::Surface). The locations below these are a vertex's and a mesh's.
pub(super) const SURFACE: [Attribute; 3] = [
    Attribute { location: 9, format: VertexFormat::Floats(3), offset: 0 },
    Attribute { location: 10, format: VertexFormat::Shorts, offset: 12 },
    Attribute { location: 11, format: VertexFormat::Floats(4), offset: 16 },
];

#[derive(Clone, Copy)]
pub(super) struct VertexLayout {
    pub is_detailed: bool,
}

impl VertexLayout {
    pub fn of(material: &Material) -> Self {
        Self { is_detailed: material.has_detail() }
    }

    pub fn words(self) -> usize {
        if self.is_detailed { 9 } else { 6 }
    }

    pub fn bytes(self) -> usize {
        4 * self.words()
    }

    /// Fills `out` with `vertices`.
    pub fn copy(self, vertices: &[Vertex], out: &mut [u32]) {
        if self.is_detailed {
            return out.copy_from_slice(bytemuck::cast_slice(vertices));
        }
        for (out, words) in out.as_chunks_mut::<6>().0.iter_mut().zip(bytemuck::cast_slice::<_, [u32; 9]>(vertices)) {
            out.copy_from_slice(&words[..6]);
        }
    }

    pub fn attributes(self) -> &'static [Attribute] {
        const ALL: [Attribute; 4] = [
            Attribute { location: 0, format: VertexFormat::Floats(4), offset: 0 },
            Attribute { location: 1, format: VertexFormat::Floats(1), offset: 16 },
            Attribute { location: 2, format: VertexFormat::PackedColor, offset: 20 },
            Attribute { location: 3, format: VertexFormat::Floats(3), offset: 24 },
        ];
        &ALL[..3 + usize::from(self.is_detailed)]
    }
}
