//! Draw state as plain data.

use super::{Gl, Rect};
use glow::HasContext;

/// Only a compatibility context has it.
pub(super) const POINT_SPRITE: u32 = 0x8861;

/// In each, the target's alpha is how much of the background is covered. Light that is added covers nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blending {
    Replace,
    Add,
    Alpha,
    Premultiplied,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawState {
    pub blending: Blending,
    /// The comparison, such as `glow::LEQUAL`.
    pub depth_test: Option<u32>,
    pub writes_depth: bool,
    pub draws_lines: bool,
}

impl DrawState {
    /// For a triangle that covers the picture.
    pub const fn flat(blending: Blending) -> Self {
        Self { blending, depth_test: None, writes_depth: false, draws_lines: false }
    }
}

impl Gl {
    pub fn apply(&self, state: DrawState) {
        use glow::{ONE, ONE_MINUS_SRC_ALPHA, SRC_ALPHA, ZERO};
        let [a, b, c, d] = match state.blending {
            Blending::Replace => [ONE, ZERO, ONE, ZERO],
            Blending::Add => [SRC_ALPHA, ONE, ZERO, ONE],
            Blending::Alpha => [SRC_ALPHA, ONE_MINUS_SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA],
            Blending::Premultiplied => [ONE, ONE_MINUS_SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA],
        };
        self.switch(glow::BLEND, state.blending != Blending::Replace);
        self.switch(glow::DEPTH_TEST, state.depth_test.is_some());
        unsafe {
            self.blend_func_separate(a, b, c, d);
            self.depth_func(state.depth_test.unwrap_or(glow::ALWAYS));
            self.depth_mask(state.writes_depth);
            self.polygon_mode(glow::FRONT_AND_BACK, if state.draws_lines { glow::LINE } else { glow::FILL });
        }
    }

    /// Has draws go to `area` of a framebuffer, or of the window.
    pub fn aim(&self, framebuffer: Option<glow::Framebuffer>, area: Rect) {
        unsafe { self.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer) };
        self.set_viewport(area);
    }

    pub fn set_viewport(&self, area: Rect) {
        unsafe { self.viewport(area.x, area.y, area.width, area.height) };
    }

    pub fn clip(&self, area: Option<Rect>) {
        self.switch(glow::SCISSOR_TEST, area.is_some());
        if let Some(area) = area {
            unsafe { self.scissor(area.x, area.y, area.width, area.height) };
        }
    }

    /// Whether the vertex shader sizes points, and they get `gl_PointCoord`. A core context needs only the first.
    pub fn shade_points(&self, on: bool) {
        self.switch(glow::PROGRAM_POINT_SIZE, on);
        if self.driver.is_compatibility {
            self.switch(POINT_SPRITE, on);
        }
    }

    pub(super) fn switch(&self, capability: u32, on: bool) {
        if on { unsafe { self.enable(capability) } } else { unsafe { self.disable(capability) } }
    }
}
