//! What a renderer keeps from one pass to the next.

use super::gpu_pool::VertexLists;
use super::mesh::Meshes;
use super::splat::Splats;
use super::textures::Textures;
use crate::draw::order::Sorter;
use crate::draw::vertex::Vertex;
use crate::gl::legacy::Legacy;
use crate::gl::{Buffer, Gl, Stream};
use crate::{Polygon, Result};

pub(super) struct Cache {
    pub stream: Stream,
    pub legacy: Option<Legacy>,
    pub textures: Textures,
    pub meshes: Meshes,
    pub sorter: Sorter,
    /// One system's vertices, in the order in which they are drawn.
    pub ordered: Vec<Vertex>,
    pub polygons: Vec<Polygon>,
    /// The indices of as many polygons as are drawn at a time.
    pub polygon_indices: Option<Buffer>,
    pub splats: Splats,
    pub lists: Option<VertexLists>,
}

impl Cache {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            stream: Stream::new(gl)?,
            legacy: None,
            textures: Textures::default(),
            meshes: Meshes::default(),
            sorter: Sorter::default(),
            ordered: Vec::new(),
            polygons: Vec::new(),
            polygon_indices: None,
            splats: Splats::default(),
            lists: None,
        })
    }

    pub fn begin_pass(&mut self) {
        self.textures.begin_pass();
        self.meshes.begin_pass();
        self.splats.reset();
    }
}
