//! One of a host's objects, and the place that it was bound to.

use super::{Gl, HostObject};

/// A place that an object can be bound to, with its target or its unit. A texture's is of the active unit.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Buffer(u32),
    Texture(u32),
    Sampler(u32),
    Framebuffer(u32),
    Renderbuffer,
    VertexArray,
    Program,
}

pub(super) struct Binding {
    slot: Slot,
    object: HostObject,
}

impl Binding {
    /// `name` is that under which the slot is asked about.
    pub fn save(gl: &Gl, slot: Slot, name: u32) -> Self {
        Self { slot, object: gl.host_object(name) }
    }

    pub fn is_empty(&self) -> bool {
        self.object.is_none()
    }

    pub fn restore(&self, gl: &Gl) {
        gl.bind_host_object(self.slot, &self.object);
    }
}
