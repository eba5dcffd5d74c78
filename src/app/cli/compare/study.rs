//! Draws the ways, measures the pairs, and finds the known causes of what differs.

use super::causes::Causes;
use super::difference::Difference;
use crate::app::cli::Simulation;
use crate::app::export::{OffscreenTarget, Size, draft};
use crate::app::way::{FIXED_QUAD, FIXED_SPRITE, SHADER_QUAD, SHADER_SPLAT, SHADER_SPRITE, Way};
use crate::render::{Pipeline, Style};
use crate::{DrawReport, Player};
use anyhow::Result;
use image::RgbaImage;
use std::time::Instant;

/// Under this many pixels, OpenGL leaves too much to the driver for pictures to be held to each other.
pub const NARROWEST: f32 = 2.0;

const WAYS: [Way; 5] = [SHADER_SPRITE, SHADER_QUAD, FIXED_SPRITE, FIXED_QUAD, SHADER_SPLAT];
/// The first of each is put to the test, and the second is what it is held to.
const PAIRS: [[Way; 2]; 4] = [
    [SHADER_SPRITE, SHADER_QUAD],
    [SHADER_QUAD, FIXED_QUAD],
    [FIXED_SPRITE, SHADER_SPRITE],
    [SHADER_SPLAT, SHADER_SPRITE],
];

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
    /// Why the two were not measured, if they were not.
    pub no_verdict: Option<String>,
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
    pub fn of(player: &Player, offscreen: &mut OffscreenTarget, simulation: Simulation) -> Result<Self> {
        let causes = Causes::find(player, offscreen)?;
        let mut study = Self {
            time: player.time(),
            size: offscreen.size(),
            renderer: offscreen.renderer.gl.driver.renderer.clone(),
            alive: player.active_count(),
            narrow: 0,
            drawings: Vec::new(),
            absences: Vec::new(),
            pairs: Vec::new(),
        };
        let mut easel = Easel { player, offscreen, drawn: Vec::new() };
        let empty = easel.snapshot(Style { narrowest: f32::MAX, ..Style::default() })?.picture;
        study.narrow = easel.draw(Style { narrowest: NARROWEST, ..Style::default() })?.left_out;
        for way in WAYS {
            match easel.offscreen.renderer.check_style(way.style()) {
                Ok(()) => study.drawings.push(easel.time(way, simulation)?),
                Err(error) => study.absences.push(format!("{way}: {error}")),
            }
        }
        for ways in PAIRS {
            if let [Some(first), Some(second)] = ways.map(|way| study.drawing(way)) {
                let pair = study.measure([first, second], &mut easel, &empty, &causes)?;
                study.pairs.push(pair);
            }
        }
        Ok(study)
    }

    fn measure(
        &self,
        drawings: [&Drawing; 2],
        easel: &mut Easel<'_>,
        empty: &RgbaImage,
        causes: &Causes,
    ) -> Result<Pair> {
        let ways = drawings.map(|drawing| drawing.way);
        let tested = ways[0];
        if !tested.took_part(&drawings[0].report) {
            let no_verdict = Some(format!("{tested} drew no {}s", tested.mode));
            return Ok(Pair { ways, wide: None, all: None, causes: Vec::new(), no_verdict });
        }
        let all = Difference::between(&drawings[0].picture, &drawings[1].picture, empty);
        let fixed = ways.into_iter().find(|way| way.pipeline == Pipeline::Fixed);
        let is_limited =
            drawings.iter().any(|it| it.way.pipeline == Pipeline::Fixed && it.report.omissions().next().is_some());
        let mut wide = all;
        if self.narrow > 0 || is_limited {
            let [first, second] =
                ways.map(|way| easel.snapshot(Style { narrowest: NARROWEST, is_limited, ..way.style() }));
            let [first, second] = [first?, second?];
            wide =
                Difference::between(&first.picture, &second.picture, empty).filter(|_| tested.took_part(&first.report));
        }
        // Rounding alone explains a difference of one step.
        let differs = all.is_some_and(|all| all.largest > 1);
        let mut causes = fixed.filter(|_| differs).map(|way| causes.in_mode(way.mode)).unwrap_or_default();
        let omissions = drawings.iter().flat_map(|it| it.report.omissions()).filter(|_| differs && is_limited);
        let unnamed = omissions.filter(|&omission| omission != crate::Fallback::LowPrecision);
        causes.extend(unnamed.map(|omission| format!("the period's: {omission} (the first PSNR has both without)")));
        let no_verdict = all.is_none().then(|| "no particle shows in either picture".into());
        Ok(Pair { ways, wide, all, causes, no_verdict })
    }

    pub fn drawing(&self, way: Way) -> Option<&Drawing> {
        self.drawings.iter().find(|drawing| drawing.way == way)
    }
}

#[derive(Clone)]
struct Snapshot {
    style: Style,
    picture: RgbaImage,
    report: DrawReport,
}

/// Draws the one moment in many styles, each only once.
struct Easel<'a> {
    player: &'a Player,
    offscreen: &'a mut OffscreenTarget,
    drawn: Vec<Snapshot>,
}

impl Easel<'_> {
    fn draw(&mut self, style: Style) -> Result<DrawReport> {
        draft::carry_on()?;
        let renderer = &mut self.offscreen.renderer;
        renderer.set_style(Style { splatter: renderer.style.splatter, ..style })?;
        let report = self.offscreen.draw(self.player, &self.player.scene().camera)?;
        self.offscreen.renderer.gl.finish();
        Ok(report)
    }

    fn snapshot(&mut self, style: Style) -> Result<Snapshot> {
        if let Some(known) = self.drawn.iter().find(|known| known.style == style) {
            return Ok(known.clone());
        }
        let report = self.draw(style)?;
        Ok(self.drawn.push_mut(Snapshot { style, picture: self.offscreen.picture(), report }).clone())
    }

    /// The first drawing compiles shaders, so the second is timed.
    fn time(&mut self, way: Way, simulation: Simulation) -> Result<Drawing> {
        self.draw(way.style())?;
        let start = Instant::now();
        let mut report = self.draw(way.style())?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let picture = self.offscreen.picture();
        if simulation == Simulation::Gpu {
            // The GPU does not tell which path each particle took. Any lower limit has them fetched, and counted.
            report = self.draw(Style { narrowest: f32::MIN_POSITIVE, ..way.style() })?;
        }
        Ok(Drawing { way, picture, report, milliseconds })
    }
}
