//! What a renderer keeps from one pass to the next.

use super::gpu_pool::VertexLists;
use super::mesh::Meshes;
use super::pack::Overflow;
use super::splat::Splats;
use super::textures::Textures;
use crate::Result;
use crate::gl::legacy::Legacy;
use crate::gl::{Gl, Stream};

pub(super) struct Cache {
    pub stream: Stream,
    pub legacy: Option<Legacy>,
    pub textures: Textures,
    pub meshes: Meshes,
    /// For each share of the particles that are being sent.
    pub overflows: Vec<Overflow>,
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
            overflows: Vec::new(),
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
