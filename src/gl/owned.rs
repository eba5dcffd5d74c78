//! What only the program does, on a context of its own.

use super::{Conventions, Destination, Framebuffer, Gl};
use glow::HasContext;
use std::sync::Arc;

impl Gl {
    pub fn context(&self) -> Arc<glow::Context> {
        self.context.clone()
    }

    /// Waits until the driver has done all that it was asked to.
    pub fn finish(&self) {
        unsafe { self.context.finish() };
    }

    pub fn vendor(&self) -> String {
        unsafe { self.get_parameter_string(glow::VENDOR) }
    }

    /// The step between the point sizes that the driver has. OpenGL ES names none, but may move each edge of a point to
    /// a sixteenth of a pixel.
    pub fn point_granularity(&self) -> f32 {
        if self.driver.is_embedded { 0.125 } else { unsafe { self.get_parameter_f32(glow::POINT_SIZE_GRANULARITY) } }
    }
}

impl Conventions {
    const DEFAULT: Self =
        Self { is_upper_left: false, has_flipped_points: false, lowest_z: -1.0, depth_range: [0.0, 1.0] };
}

impl Destination {
    /// The whole of one of our framebuffers, on the program's own context.
    pub fn whole(framebuffer: &Framebuffer) -> Self {
        Self {
            framebuffer: Some(framebuffer.name),
            viewport: framebuffer.area(),
            scissor: None,
            color: framebuffer.layout.format,
            depth: framebuffer.layout.depth,
            is_multisampled: false,
            conventions: Conventions::DEFAULT,
        }
    }
}
