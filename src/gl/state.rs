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
    /// The target's colour times the source's. The source's alpha is how much that darkens.
    Multiply,
    /// The same, but the target's alpha stays.
    MultiplyColor,
    /// All four channels are added as they are.
    Sum,
    /// For a draw that writes only depth.
    Keep,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawState {
    pub blending: Blending,
    /// The comparison, such as `glow::LEQUAL`.
    pub depth_test: Option<u32>,
    pub writes_depth: bool,
}

impl DrawState {
    /// For a triangle that covers the picture.
    pub const fn flat(blending: Blending) -> Self {
        Self { blending, depth_test: None, writes_depth: false }
    }
}

impl Gl {
    pub fn apply(&self, state: DrawState) {
        use glow::{DST_COLOR, ONE, ONE_MINUS_DST_ALPHA, ONE_MINUS_SRC_ALPHA, SRC_ALPHA, ZERO};
        let factors = match state.blending {
            Blending::Replace => [ONE, ZERO, ONE, ZERO],
            Blending::Add => [SRC_ALPHA, ONE, ZERO, ONE],
            Blending::Alpha => [SRC_ALPHA, ONE_MINUS_SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA],
            Blending::Premultiplied => [ONE, ONE_MINUS_SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA],
            Blending::Multiply => [DST_COLOR, ZERO, ONE_MINUS_DST_ALPHA, ONE],
            Blending::MultiplyColor => [DST_COLOR, ZERO, ZERO, ONE],
            Blending::Sum => [ONE, ONE, ONE, ONE],
            Blending::Keep => [ZERO, ONE, ZERO, ONE],
        };
        self.set_blend_factors(state.blending != Blending::Replace, factors);
        self.switch(glow::DEPTH_TEST, state.depth_test.is_some());
        unsafe {
            self.depth_func(state.depth_test.unwrap_or(glow::ALWAYS));
            self.depth_mask(state.writes_depth);
        }
    }

    /// Of draw buffer 0 alone, since a host may blend each of its draw buffers in another way.
    pub(super) fn set_blend_factors(&self, is_on: bool, [source, target, source_alpha, target_alpha]: [u32; 4]) {
        unsafe {
            if self.driver.is_embedded {
                self.switch(glow::BLEND, is_on);
            } else if is_on {
                self.enable_draw_buffer(glow::BLEND, 0);
            } else {
                self.disable_draw_buffer(glow::BLEND, 0);
            }
            if self.driver.has_indexed_blending {
                self.blend_func_separate_draw_buffer(0, source, target, source_alpha, target_alpha);
            } else {
                self.blend_func_separate(source, target, source_alpha, target_alpha);
            }
        }
    }

    /// Of draw buffer 0 alone.
    pub(super) fn set_blend_equations(&self, [color, alpha]: [u32; 2]) {
        if self.driver.has_indexed_blending {
            unsafe { self.blend_equation_separate_draw_buffer(0, color, alpha) };
        } else {
            unsafe { self.blend_equation_separate(color, alpha) };
        }
    }

    /// Has draws go to `area` of a framebuffer, or of the window.
    pub fn bind_target(&self, framebuffer: Option<glow::Framebuffer>, area: Rect) {
        self.use_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
        self.set_viewport(area);
    }

    pub fn set_viewport(&self, area: Rect) {
        unsafe { self.viewport(area.x, area.y, area.width, area.height) };
    }

    pub fn set_scissor(&self, area: Option<Rect>) {
        self.switch(glow::SCISSOR_TEST, area.is_some());
        if let Some(area) = area {
            unsafe { self.scissor(area.x, area.y, area.width, area.height) };
        }
    }

    /// Whether the vertex shader sizes points, and they get `gl_PointCoord`. A core context needs only the first,
    /// and OpenGL ES neither.
    pub fn shade_points(&self, on: bool) {
        if !self.driver.is_embedded {
            self.switch(glow::PROGRAM_POINT_SIZE, on);
        }
        if self.driver.is_compatibility {
            self.switch(POINT_SPRITE, on);
        }
    }

    /// Whether a primitive covers only some of a pixel's samples at its edge, or else all or none. In OpenGL ES it always does.
    pub fn set_multisampling(&self, on: bool) {
        if !self.driver.is_embedded {
            self.switch(glow::MULTISAMPLE, on);
        }
    }

    pub(super) fn switch(&self, capability: u32, on: bool) {
        if on { unsafe { self.enable(capability) } } else { unsafe { self.disable(capability) } }
    }
}
