//! A way of drawing: one mode in one pipeline.

use crate::DrawReport;
use crate::render::{Mode, Pipeline, Style};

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

    /// `style`, but drawn in this way.
    pub fn applied_to(self, style: Style) -> Style {
        Style { pipeline: self.pipeline, mode: self.mode, ..style }
    }

    pub fn style(self) -> Style {
        self.applied_to(Style::default())
    }

    /// Whether any particle was drawn as this way's own kind, and did not fall back to another.
    pub fn was_used(self, report: &DrawReport) -> bool {
        report.drawn_as(self.mode) > 0
    }
}

impl std::fmt::Display for RenderPath {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{} {}", self.pipeline, self.mode))
    }
}
