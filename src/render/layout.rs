//! How vertices lie in a buffer. A plain material's are sent without their detail.

use crate::draw::material::Material;
use crate::gl::{Attribute, VertexFormat};

#[derive(Clone, Copy)]
pub(super) struct VertexLayout {
    pub is_detailed: bool,
}

impl VertexLayout {
    pub fn of(material: &Material) -> Self {
        Self { is_detailed: !material.is_plain() }
    }

    pub fn words(self) -> usize {
        if self.is_detailed { 9 } else { 6 }
    }

    pub fn bytes(self) -> usize {
        4 * self.words()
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
