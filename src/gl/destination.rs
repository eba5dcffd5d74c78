//! Where a draw goes, and by which conventions: asked of a host's context, and known without asking for our own.

use super::{Gl, Rect};
use crate::Result;
use glow::HasContext;

#[derive(Clone, Copy)]
pub(crate) struct Destination {
    /// None for the window.
    pub framebuffer: Option<glow::Framebuffer>,
    pub viewport: Rect,
    pub scissor: Option<Rect>,
    pub has_depth: bool,
    pub is_multisampled: bool,
    /// Whether its colours are floats, which can be brighter than 1.
    pub is_hdr: bool,
    pub conventions: Conventions,
}

/// What a host may have chosen with `glClipControl`, `glDepthRange` and `glPointParameter`. gnist leaves these as they
/// are, and draws to suit them.
#[derive(Clone, Copy)]
pub(crate) struct Conventions {
    /// Whether clip space's +y points down the framebuffer.
    pub is_upper_left: bool,
    /// Whether `gl_PointCoord` starts at the bottom, rather than at the top as it does by default.
    pub has_flipped_points: bool,
    /// Clip z / w at the near end of the clip volume: −1 or 0.
    pub lowest_z: f32,
    pub depth_range: [f32; 2],
}

impl Conventions {
    fn query(gl: &Gl) -> Self {
        let is = |name: u32, value: u32| gl.integer(name) as u32 == value;
        let has_control = gl.driver.has_clip_control;
        let mut depth_range = [0.0; 2];
        unsafe { gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut depth_range) };
        Self {
            is_upper_left: has_control && is(glow::CLIP_ORIGIN, glow::UPPER_LEFT),
            has_flipped_points: is(glow::POINT_SPRITE_COORD_ORIGIN, glow::LOWER_LEFT),
            lowest_z: if has_control && is(glow::CLIP_DEPTH_MODE, glow::ZERO_TO_ONE) { 0.0 } else { -1.0 },
            depth_range,
        }
    }

    /// The factor that takes clip y to the framebuffer's y.
    pub fn y_sign(self) -> f32 {
        if self.is_upper_left { -1.0 } else { 1.0 }
    }

    /// The factor and the offset that take clip z / w to the depth buffer's scale.
    pub fn depth_map(self) -> [f32; 2] {
        let [near, far] = self.depth_range;
        let factor = (far - near) / (1.0 - self.lowest_z);
        [factor, far - factor]
    }
}

impl Destination {
    /// The framebuffer, viewport and scissor that the host has bound.
    pub fn query(gl: &Gl) -> Result<Self> {
        gl.require_current("the renderer")?;
        let framebuffer = gl.object(glow::DRAW_FRAMEBUFFER_BINDING, glow::NativeFramebuffer);
        let attachment = if framebuffer.is_some() { glow::DEPTH_ATTACHMENT } else { glow::DEPTH };
        let kind = glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE;
        let ask = |attachment: u32, name: u32| unsafe {
            gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, attachment, name) as u32
        };
        let color = match gl.integer(glow::DRAW_BUFFER0) as u32 {
            glow::BACK => glow::BACK_LEFT,
            glow::FRONT | glow::LEFT | glow::FRONT_AND_BACK => glow::FRONT_LEFT,
            glow::RIGHT => glow::FRONT_RIGHT,
            other => other,
        };
        let has_color = color != glow::NONE && ask(color, kind) != glow::NONE;
        Ok(Self {
            framebuffer,
            is_hdr: has_color && ask(color, glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == glow::FLOAT,
            viewport: gl.rect(glow::VIEWPORT),
            scissor: unsafe { gl.is_enabled(glow::SCISSOR_TEST) }.then(|| gl.rect(glow::SCISSOR_BOX)),
            has_depth: ask(attachment, kind) != glow::NONE,
            is_multisampled: gl.integer(glow::SAMPLE_BUFFERS) > 0,
            conventions: Conventions::query(gl),
        })
    }
}
