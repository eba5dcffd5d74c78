//! `compare`: draws one moment through every render path, and measures how far pairs of the pictures are apart.

mod causes;
mod report;

use super::CompareArgs;
use crate::app::export::formats::stills;
use crate::app::export::{OffscreenTarget, Size, temp_file};
use crate::app::render_path::{
    DIFFERENCE_GAIN, FIXED_QUAD, FIXED_SPRITE, RenderPath, SHADER_QUAD, SHADER_SPLAT, SHADER_SPRITE,
};
use crate::app::setup::{Flags, HeadlessPlayer, Simulation};
use crate::asset::picture;
use crate::draw::evaluate::ParticleFilter;
use crate::render::{Pipeline, Style};
use crate::{DrawReport, Player};
use anyhow::{Context, Result};
use causes::KnownCauses;
use image::{Rgba, RgbaImage};
use std::io::Write;
use std::time::Instant;

pub fn run(arguments: &CompareArgs, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let reference = arguments.reference.as_deref().map(picture::open).transpose()?;
    let own_size = reference.as_ref().map(|picture| Size { width: picture.width(), height: picture.height() });
    let flags = &Flags {
        size: flags.size.or(own_size),
        mode: Default::default(),
        pipeline: Default::default(),
        ..flags.clone()
    };
    temp_file::protect_inputs(&arguments.reference);
    arguments.output.as_deref().map(stills::check_target).transpose()?;
    temp_file::catch_interrupts();

    let mut headless = HeadlessPlayer::new(&arguments.scene, flags, true)?;
    flags.play_to_moment(&mut headless.player)?;
    let measured = Measurements::of(
        &headless.player,
        headless.offscreen.as_mut().context("there is nothing to draw with")?,
        flags.sim,
    )?;
    if let Some(path) = &arguments.output {
        stills::save(report::sheet(&measured, reference.as_ref())?, path)?;
    }
    let name = arguments.scene.to_string_lossy();
    if arguments.json {
        writeln!(out, "{:#}", report::json(&name, &measured))?;
    } else {
        report::text(&name, &measured, out)?;
    }
    Ok(())
}

/// The width in pixels below which OpenGL lets drivers differ too much for a comparison.
pub const NARROWEST: f32 = 2.0;

const PATHS: [RenderPath; 5] = [SHADER_SPRITE, SHADER_QUAD, FIXED_SPRITE, FIXED_QUAD, SHADER_SPLAT];
/// In each pair, the first path is tested against the second.
const PAIRS: [[RenderPath; 2]; 4] = [
    [SHADER_SPRITE, SHADER_QUAD],
    [SHADER_QUAD, FIXED_QUAD],
    [FIXED_SPRITE, SHADER_SPRITE],
    [SHADER_SPLAT, SHADER_SPRITE],
];

pub struct TimedDraw {
    pub path: RenderPath,
    pub picture: RgbaImage,
    pub report: DrawReport,
    pub milliseconds: f64,
}

pub struct Pair {
    pub paths: [RenderPath; 2],
    /// The difference with the narrow particles left out.
    pub wide: Option<Difference>,
    pub all: Option<Difference>,
    pub causes: Vec<String>,
    /// Why the two were not measured, if they were not.
    pub no_verdict: Option<String>,
}

pub struct Measurements {
    pub time: f64,
    pub size: Size,
    pub renderer: String,
    pub alive: usize,
    /// How many particles are under [`NARROWEST`].
    pub narrow: usize,
    pub drawings: Vec<TimedDraw>,
    /// Why the other paths were not drawn.
    pub unavailable: Vec<String>,
    pub pairs: Vec<Pair>,
}

impl Measurements {
    pub fn of(player: &Player, offscreen: &mut OffscreenTarget, simulation: Simulation) -> Result<Self> {
        let causes = KnownCauses::find(player, offscreen)?;
        let mut measured = Self {
            time: player.time(),
            size: offscreen.size(),
            renderer: offscreen.renderer.gl.driver.renderer.clone(),
            alive: player.active_count(),
            narrow: 0,
            drawings: Vec::new(),
            unavailable: Vec::new(),
            pairs: Vec::new(),
        };
        let mut snapshots = SnapshotCache { player, offscreen, drawn: Vec::new() };
        let empty = snapshots.snapshot(Style { filter: at_least(f32::MAX), ..Style::default() })?.picture;
        measured.narrow = snapshots.draw(Style { filter: at_least(NARROWEST), ..Style::default() })?.left_out;
        for path in PATHS {
            match snapshots.offscreen.renderer.check_style(path.style()) {
                Ok(()) => measured.drawings.push(snapshots.time(path, simulation)?),
                Err(error) => measured.unavailable.push(format!("{path}: {error}")),
            }
        }
        for paths in PAIRS {
            if let [Some(first), Some(second)] = paths.map(|path| measured.drawing(path)) {
                let pair = measured.measure([first, second], &mut snapshots, &empty, &causes)?;
                measured.pairs.push(pair);
            }
        }
        Ok(measured)
    }

    fn measure(
        &self,
        drawings: [&TimedDraw; 2],
        snapshots: &mut SnapshotCache<'_>,
        empty: &RgbaImage,
        causes: &KnownCauses,
    ) -> Result<Pair> {
        let paths = drawings.map(|drawing| drawing.path);
        let tested = paths[0];
        if !tested.was_used(&drawings[0].report) {
            let no_verdict = Some(format!("{tested} drew no {}s", tested.mode));
            return Ok(Pair { paths, wide: None, all: None, causes: Vec::new(), no_verdict });
        }
        let all = Difference::between(&drawings[0].picture, &drawings[1].picture, empty);
        let fixed = paths.into_iter().find(|path| path.pipeline == Pipeline::Fixed);
        let is_limited =
            drawings.iter().any(|it| it.path.pipeline == Pipeline::Fixed && it.report.omissions().next().is_some());
        let mut wide = all;
        if self.narrow > 0 || is_limited {
            let [first, second] =
                paths.map(|path| snapshots.snapshot(Style { filter: at_least(NARROWEST), is_limited, ..path.style() }));
            let [first, second] = [first?, second?];
            wide =
                Difference::between(&first.picture, &second.picture, empty).filter(|_| tested.was_used(&first.report));
        }
        // Rounding alone explains a difference of one step.
        let differs = all.is_some_and(|all| all.largest > 1);
        let mut causes = fixed.filter(|_| differs).map(|path| causes.in_mode(path.mode)).unwrap_or_default();
        let omissions = drawings.iter().flat_map(|it| it.report.omissions()).filter(|_| differs && is_limited);
        let unnamed = omissions.filter(|&omission| omission != crate::Fallback::LowPrecision);
        causes.extend(unnamed.map(|omission| format!("the period's: {omission} (the first PSNR has both without)")));
        let no_verdict = all.is_none().then(|| "no particle shows in either picture".into());
        Ok(Pair { paths, wide, all, causes, no_verdict })
    }

    pub fn drawing(&self, path: RenderPath) -> Option<&TimedDraw> {
        self.drawings.iter().find(|drawing| drawing.path == path)
    }
}

/// Draws only the particles that are so many `pixels` wide.
fn at_least(pixels: f32) -> ParticleFilter {
    ParticleFilter { narrowest: pixels, ..ParticleFilter::default() }
}

#[derive(Clone)]
struct Snapshot {
    style: Style,
    picture: RgbaImage,
    report: DrawReport,
}

/// Draws the one moment in many styles, each only once.
struct SnapshotCache<'a> {
    player: &'a Player,
    offscreen: &'a mut OffscreenTarget,
    drawn: Vec<Snapshot>,
}

impl SnapshotCache<'_> {
    fn draw(&mut self, style: Style) -> Result<DrawReport> {
        temp_file::check_interrupt()?;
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
    fn time(&mut self, path: RenderPath, simulation: Simulation) -> Result<TimedDraw> {
        self.draw(path.style())?;
        let start = Instant::now();
        let mut report = self.draw(path.style())?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let picture = self.offscreen.picture();
        if simulation == Simulation::Gpu {
            // The GPU does not tell which path each particle took. Any lower limit has them fetched, and counted.
            report = self.draw(Style { filter: at_least(f32::MIN_POSITIVE), ..path.style() })?;
        }
        Ok(TimedDraw { path, picture, report, milliseconds })
    }
}

/// The PSNR of identical pictures, in place of infinity.
pub const IDENTICAL: f64 = 100.0;

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub covered: u64,
    /// In decibels.
    pub psnr: f64,
    /// In one channel of one pixel, out of 255.
    pub largest: u8,
    /// How far the first picture is from the empty one, in all, over how far the second is.
    pub light: f64,
}

impl Difference {
    /// `empty` is the same view with no particles. There is no difference if no pixel is covered.
    pub fn between(first: &RgbaImage, second: &RgbaImage, empty: &RgbaImage) -> Option<Self> {
        let mut covered = 0_u64;
        let mut squares = 0_u64;
        let mut largest = 0;
        let mut light = [0_u64; 2];
        let pixels = first.pixels().zip(second.pixels()).zip(empty.pixels());
        for ((first, second), empty) in pixels.filter(|((first, second), empty)| first != empty || second != empty) {
            covered += 1;
            for channel in 0..3 {
                let gap = first[channel].abs_diff(second[channel]);
                squares += u64::from(gap).pow(2);
                largest = largest.max(gap);
                light[0] += u64::from(first[channel].abs_diff(empty[channel]));
                light[1] += u64::from(second[channel].abs_diff(empty[channel]));
            }
        }
        let psnr = 10.0 * (255.0 * 255.0 * 3.0 * covered as f64 / squares as f64).log10();
        let light = light[0] as f64 / light[1] as f64;
        (covered > 0).then_some(Self { covered, psnr: psnr.min(IDENTICAL), largest, light })
    }
}

pub fn amplified(first: &RgbaImage, second: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(first.width(), first.height(), |x, y| {
        let gap =
            |channel: usize| first[(x, y)][channel].abs_diff(second[(x, y)][channel]).saturating_mul(DIFFERENCE_GAIN);
        Rgba([gap(0), gap(1), gap(2), u8::MAX])
    })
}
