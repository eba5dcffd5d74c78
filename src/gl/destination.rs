//! Where a draw goes, and by which conventions: asked of a host's context, and known without asking for our own.

use super::{FramebufferLayout, Gl, Rect, TextureFormat};
use crate::Result;
use glow::HasContext;

#[derive(Clone, Copy)]
pub(crate) struct Destination {
    /// None for the window, and in a browser for any of the host's.
    pub framebuffer: Option<glow::Framebuffer>,
    pub viewport: Rect,
    pub scissor: Option<Rect>,
    /// [`Bytes`](TextureFormat::Bytes) stands for all others whose values stop at 1, and are blended as they are stored.
    pub color: TextureFormat,
    pub depth: Option<TextureFormat>,
    pub is_multisampled: bool,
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
            has_flipped_points: !gl.driver.is_embedded && is(glow::POINT_SPRITE_COORD_ORIGIN, glow::LOWER_LEFT),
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
        Ok(Self {
            framebuffer: gl.host_framebuffer(),
            viewport: gl.rect(glow::VIEWPORT),
            scissor: unsafe { gl.is_enabled(glow::SCISSOR_TEST) }.then(|| gl.rect(glow::SCISSOR_BOX)),
            color: color_format(gl).unwrap_or(TextureFormat::Bytes),
            depth: depth_format(gl, gl.host_object(glow::DRAW_FRAMEBUFFER_BINDING).is_none()),
            is_multisampled: gl.integer(glow::SAMPLE_BUFFERS) > 0,
            conventions: Conventions::query(gl),
        })
    }

    /// The part of the viewport that may be drawn in.
    pub fn window(&self) -> Rect {
        self.viewport.within(self.scissor.unwrap_or(self.viewport))
    }

    /// Of a copy that has the viewport's pixels at the same places, as one of a multisampled destination must.
    pub fn layout_of_copy(&self, format: TextureFormat) -> FramebufferLayout {
        let [_, _, right, top] = self.viewport.edges();
        FramebufferLayout { size: [right, top].map(|side| side.max(1) as u32), format, depth: None }
    }
}

/// What answers questions about an attachment of the bound framebuffer, if it has that.
fn attached(gl: &Gl, attachment: u32) -> Option<impl Fn(u32) -> u32> {
    let ask = move |name: u32| unsafe {
        gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, attachment, name) as u32
    };
    (attachment != glow::NONE && ask(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE).then_some(ask)
}

/// None where any bytes will do for a copy.
fn color_format(gl: &Gl) -> Option<TextureFormat> {
    let attachment = match gl.integer(glow::DRAW_BUFFER0) as u32 {
        glow::BACK if !gl.driver.is_embedded => glow::BACK_LEFT,
        glow::FRONT | glow::LEFT | glow::FRONT_AND_BACK => glow::FRONT_LEFT,
        glow::RIGHT => glow::FRONT_RIGHT,
        other => other,
    };
    let ask = attached(gl, attachment)?;
    let bits = || [glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE, glow::FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE].map(&ask);
    if ask(glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) != glow::FLOAT {
        // OpenGL ES cannot switch the encoding off, and resolves samples only into their own format.
        return match gl.driver.is_embedded.then(bits)? {
            _ if ask(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB => Some(TextureFormat::Srgb),
            [8, 0] => Some(TextureFormat::RgbBytes),
            [5, 0] => Some(TextureFormat::Rgb565),
            [10, 2] => Some(TextureFormat::Rgb10),
            _ => None,
        };
    }
    Some(match bits() {
        [11, _] => TextureFormat::PackedFloats,
        [16, 0] => TextureFormat::RgbHalves,
        [16, _] => TextureFormat::Halves,
        [_, 0] => TextureFormat::RgbFloats,
        _ => TextureFormat::Floats,
    })
}

fn depth_format(gl: &Gl, is_window: bool) -> Option<TextureFormat> {
    // A window's stencil is packed with its depth, though it is asked about under a name of its own.
    let [depth, stencil] = if is_window { [glow::DEPTH, glow::STENCIL] } else { [glow::DEPTH_ATTACHMENT; 2] };
    let ask = attached(gl, depth)?;
    if is_window && gl.window_depth().is_some() {
        return gl.window_depth();
    }
    let has_stencil = attached(gl, stencil).is_some_and(|ask| ask(glow::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0);
    let is_float = ask(glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == glow::FLOAT;
    Some(match ask(glow::FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) {
        0 => return None,
        _ if is_float && has_stencil => TextureFormat::DepthFloatStencil,
        _ if is_float => TextureFormat::DepthFloat,
        16 => TextureFormat::Depth16,
        32 => TextureFormat::Depth32,
        _ if has_stencil => TextureFormat::Depth24Stencil,
        _ => TextureFormat::Depth24,
    })
}
