//! The render paths that the commands and the window compare: each is one mode in one pipeline.
//!
//! Drivers differ in how they draw fixed-function points, so this also finds out, by drawing, what this one does.

use crate::gl::{Destination, Framebuffer, TextureFormat};
use crate::render::{Mode, Pipeline, Style};
use crate::{DrawReport, Player, Renderer, Result, Scene, Texture, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderPath {
    pub pipeline: Pipeline,
    pub mode: Mode,
}

pub const SHADER_SPRITE: RenderPath = RenderPath { pipeline: Pipeline::Shader, mode: Mode::Sprite };
pub const SHADER_QUAD: RenderPath = RenderPath { pipeline: Pipeline::Shader, mode: Mode::Quad };
pub const SHADER_SPLAT: RenderPath = RenderPath { pipeline: Pipeline::Shader, mode: Mode::Splat };
pub const FIXED_SPRITE: RenderPath = RenderPath { pipeline: Pipeline::Fixed, mode: Mode::Sprite };
pub const FIXED_QUAD: RenderPath = RenderPath { pipeline: Pipeline::Fixed, mode: Mode::Quad };

impl RenderPath {
    pub fn of(style: Style) -> Self {
        Self { pipeline: style.pipeline, mode: style.mode }
    }

    /// `style`, but with this path's mode and pipeline.
    pub fn applied_to(self, style: Style) -> Style {
        Style { pipeline: self.pipeline, mode: self.mode, ..style }
    }

    pub fn style(self) -> Style {
        self.applied_to(Style::default())
    }

    /// Whether any particle was drawn in this path's mode, and did not fall back to another.
    pub fn was_used(self, report: &DrawReport) -> bool {
        report.drawn_as(self.mode) > 0
    }
}

impl std::fmt::Display for RenderPath {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{} {}", self.pipeline, self.mode))
    }
}

const SIDE: u32 = 128;
/// The camera is 10 units away, and sees 10 units to each side. A point is 200 pixels wide at a distance of 1.
const SCENE: &str = "
format = 2
camera.fov = 90
[[system]]
look = { point_size = 75, attenuation = [0, 0, 0.01] }";

#[derive(Clone, Copy, Debug, Default)]
pub struct PointQuirks {
    /// Whether points are attenuated by depth. The specification says by distance from the eye.
    pub attenuate_by_depth: bool,
    /// Whether a point vanishes whole when its centre leaves the view, as the specification has it.
    pub vanish_at_edge: bool,
}

impl PointQuirks {
    /// Both are false if there is no fixed pipeline.
    pub fn probe(renderer: &mut Renderer) -> Result<Self> {
        let before = renderer.style;
        if renderer.set_style(Style { pipeline: Pipeline::Fixed, ..Style::default() }).is_err() {
            return Ok(Self::default());
        }
        // At x = 8 the width is 20 pixels by depth, and 15.6 by distance. At 10.3 the centre is 2 pixels outside.
        let [off_axis, outside] = [8.0, 10.3].map(|x| width_at(renderer, x));
        renderer.style = before;
        Ok(Self { attenuate_by_depth: off_axis? >= 18, vanish_at_edge: outside? == 0 })
    }
}

fn width_at(renderer: &mut Renderer, x: f32) -> Result<usize> {
    let mut scene = Scene::parse(SCENE, "probe")?;
    scene.systems[0].emitter.position = [x, 0.0, 0.0];
    scene.systems[0].look.texture = Texture::from_rgba(1, 1, vec![u8::MAX; 4])?;
    let view = View::from_camera(&scene.camera, 1.0);
    let mut player = Player::new(scene)?;
    player.update(0.1)?;
    let target = Framebuffer::new(&renderer.gl, [SIDE; 2], TextureFormat::Bytes)?;
    target.clear([0.0; 4]);
    player.draw_to(renderer, &view, Destination::whole(&target))?;
    let picture = target.read();
    Ok((0..SIDE).filter(|&x| picture[(x, SIDE / 2)][0] > 0).count())
}

/// How much a picture of a difference is amplified.
pub const DIFFERENCE_GAIN: u8 = 16;
