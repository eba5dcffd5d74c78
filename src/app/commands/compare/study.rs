//! Draws the ways, measures the pairs, and finds the known causes of what differs.

use super::difference::Difference;
use crate::export::{Size, Studio, draft};
use crate::render::{Mode, Pipeline, Style};
use crate::{DrawReport, Player, Precision};
use anyhow::Result;
use image::RgbaImage;
use std::time::Instant;

/// Under this many pixels, OpenGL leaves too much to the driver for pictures to be held to each other.
pub const NARROWEST: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Way {
    pub pipeline: Pipeline,
    pub mode: Mode,
}

const SHADER_SPRITE: Way = Way { pipeline: Pipeline::Shader, mode: Mode::Sprite };
const SHADER_QUAD: Way = Way { pipeline: Pipeline::Shader, mode: Mode::Quad };
const SHADER_SPLAT: Way = Way { pipeline: Pipeline::Shader, mode: Mode::Splat };
const FIXED_SPRITE: Way = Way { pipeline: Pipeline::Fixed, mode: Mode::Sprite };
const FIXED_QUAD: Way = Way { pipeline: Pipeline::Fixed, mode: Mode::Quad };

const WAYS: [Way; 5] = [SHADER_SPRITE, SHADER_QUAD, FIXED_SPRITE, FIXED_QUAD, SHADER_SPLAT];
const PAIRS: [[Way; 2]; 4] = [
    [SHADER_SPRITE, SHADER_QUAD],
    [SHADER_QUAD, FIXED_QUAD],
    [FIXED_SPRITE, SHADER_SPRITE],
    [SHADER_SPLAT, SHADER_SPRITE],
];

impl Way {
    fn style(self) -> Style {
        Style { mode: self.mode, pipeline: self.pipeline, ..Style::default() }
    }
}

impl std::fmt::Display for Way {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{} {}", self.pipeline, self.mode))
    }
}

pub struct Drawing {
    pub way: Way,
    pub picture: RgbaImage,
    pub report: DrawReport,
    pub milliseconds: f64,
}

pub struct Pair {
    pub ways: [Way; 2],
    /// With the narrow particles left out.
    pub wide: Option<Difference>,
    pub all: Option<Difference>,
    pub causes: Vec<String>,
}

pub struct Study {
    pub time: f64,
    pub size: Size,
    pub renderer: String,
    pub alive: usize,
    /// How many particles are under [`NARROWEST`].
    pub narrow: usize,
    pub drawings: Vec<Drawing>,
    /// Why the other ways were not drawn.
    pub absences: Vec<String>,
    pub pairs: Vec<Pair>,
}

impl Study {
    pub fn of(player: &Player, studio: &mut Studio) -> Result<Self> {
        let (size, driver) = (studio.size(), studio.renderer.gl.driver.clone());
        let (time, alive, renderer) = (player.time(), player.active_count(), driver.renderer.clone());
        let (drawings, absences, pairs) = Default::default();
        let mut study = Self { time, size, renderer, alive, narrow: 0, drawings, absences, pairs };
        let mut easel = Easel { player, studio, drawn: Vec::new() };

        let empty = easel.picture(Style { narrowest: f32::MAX, ..Style::default() })?;
        study.narrow = easel.draw(Style { narrowest: NARROWEST, ..Style::default() })?.left_out;
        for way in WAYS {
            match easel.studio.renderer.check_style(way.style()) {
                Ok(()) => study.drawings.push(easel.time(way)?),
                Err(error) => study.absences.push(format!("{way}: {error}")),
            }
        }
        for ways in PAIRS {
            let [Some(first), Some(second)] = ways.map(|way| study.drawing(way)) else { continue };
            let all = Difference::between(&first.picture, &second.picture, &empty);
            let has_fixed = ways.iter().any(|way| way.pipeline == Pipeline::Fixed);
            let rounds = has_fixed && player.scene().precision == Precision::High;
            let mut wide = all;
            if study.narrow > 0 || rounds {
                let [first, second] =
                    ways.map(|way| easel.picture(Style { narrowest: NARROWEST, rounds, ..way.style() }));
                wide = Difference::between(&first?, &second?, &empty);
            }

            let is_fixed_sprite = first.way == FIXED_SPRITE && all.is_some_and(|all| all.largest > 4);
            let known = [
                (
                    has_fixed && study.narrow > 0,
                    "the period's: what is narrower than a pixel flickers as a quad, and is a \
                  whole, bright pixel as a point"
                        .into(),
                ),
                (
                    rounds,
                    "the period's: the fixed pipeline rounds each particle to 8 bits, and this scene asks for high \
                  precision (the first PSNR has both rounding)"
                        .into(),
                ),
                (
                    is_fixed_sprite && driver.is_mesa(),
                    "the driver's: Mesa attenuates points by depth, where the \
                  specification says distance, so off the axis they differ in width"
                        .into(),
                ),
                (
                    is_fixed_sprite && touches_edge(&second.picture, &empty),
                    "the period's: a point may vanish whole when \
                  its centre leaves the view"
                        .into(),
                ),
                (
                    is_fixed_sprite && second.report.promoted > 0,
                    format!(
                        "the driver's: {} points stop growing at its \
                  limit of {} pixels",
                        second.report.promoted, driver.largest_point
                    ),
                ),
            ];
            let causes = known.into_iter().filter_map(|(applies, cause)| applies.then_some(cause)).collect();
            study.pairs.push(Pair { ways, wide, all, causes });
        }
        Ok(study)
    }

    pub fn drawing(&self, way: Way) -> Option<&Drawing> {
        self.drawings.iter().find(|drawing| drawing.way == way)
    }
}

fn touches_edge(picture: &RgbaImage, empty: &RgbaImage) -> bool {
    let is_edge = |x: u32, y: u32| x == 0 || y == 0 || x + 1 == picture.width() || y + 1 == picture.height();
    picture.enumerate_pixels().any(|(x, y, pixel)| is_edge(x, y) && *pixel != empty[(x, y)])
}

/// Draws the one moment in many styles, each only once.
struct Easel<'a> {
    player: &'a Player,
    studio: &'a mut Studio,
    drawn: Vec<(Style, RgbaImage)>,
}

impl Easel<'_> {
    fn draw(&mut self, style: Style) -> Result<DrawReport> {
        draft::carry_on()?;
        self.studio.renderer.set_style(style)?;
        let report = self.studio.draw(self.player, &self.player.scene().camera)?;
        self.studio.renderer.gl.finish();
        Ok(report)
    }

    fn picture(&mut self, style: Style) -> Result<RgbaImage> {
        if let Some((_, picture)) = self.drawn.iter().find(|(drawn, _)| *drawn == style) {
            return Ok(picture.clone());
        }
        self.draw(style)?;
        let picture = self.studio.picture();
        self.drawn.push((style, picture.clone()));
        Ok(picture)
    }

    /// The first drawing compiles shaders, so the second is timed.
    fn time(&mut self, way: Way) -> Result<Drawing> {
        self.draw(way.style())?;
        let start = Instant::now();
        let report = self.draw(way.style())?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        Ok(Drawing { way, picture: self.studio.picture(), report, milliseconds })
    }
}
