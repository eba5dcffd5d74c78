//! When and where a libGDX emitter bears its particles. What follows the emitter's own time becomes timed changes.

use super::sections::{EmitterText, Section};
use crate::import::ranges::{Scaled, UniformRange, real, thin, tidy};
use crate::import::{Context, FRAME};
use crate::{Emitter, Shape, ShapeKind, SystemSettings};

const MILLISECOND: f64 = 1e-3;
/// libGDX releases one particle as it begins, whatever the Emission. Any rate above 0 does that, and this does no more.
const LEAST_RATE: f64 = 1e-4;

pub(super) struct Births<'a> {
    delay: UniformRange,
    duration: UniformRange,
    least: u32,
    most: u32,
    rate: Scaled,
    life: Scaled,
    is_life_independent: bool,
    life_offset: Scaled,
    offset: [UniformRange; 2],
    shape: Section<'a>,
    width: Scaled,
    height: Scaled,
}

impl<'a> Births<'a> {
    pub fn read(text: &mut EmitterText<'a>) -> Result<Self, String> {
        let mut low =
            |title: &str| text.active(title).map_or(Ok(UniformRange::default()), |section| section.range("low"));
        let delay = low("Delay")?.times(MILLISECOND);
        let offset = [low("X Offset")?, low("Y Offset")?];
        let duration = text.required("Duration")?.range("low")?.times(MILLISECOND);
        let count = text.required("Count")?;
        let rate = text.required_scaled("Emission")?;
        let rate = Scaled { low: rate.low.truncated(), high: rate.high.truncated(), ..rate };
        let life = text.required("Life")?;
        let shape = text.required("Spawn Shape")?;
        if !["point", "line", "square", "ellipse"].iter().any(|kind| shape.is("shape", kind)) {
            return Err("its `shape` is none of point, line, square and ellipse".into());
        }
        Ok(Self {
            delay,
            duration,
            least: count.number("min")? as u32,
            most: count.number("max")? as u32,
            rate,
            life: text.scaled(&life)?,
            is_life_independent: life.flag("independent"),
            life_offset: text.active_scaled("Life Offset")?,
            offset,
            shape,
            width: text.required_scaled("Spawn Width")?,
            height: text.required_scaled("Spawn Height")?,
        })
    }

    pub fn is_on_edge(&self) -> bool {
        self.shape.is("shape", "ellipse") && self.shape.flag("edges") && self.width.mean() * self.height.mean() != 0.0
    }

    /// Whether libGDX draws one life for all particles of a run.
    fn shares_life(&self) -> bool {
        self.life.has_noise() && !self.is_life_independent
    }

    /// The values that follow the emitter's time, and that matter.
    fn timed(&self) -> Vec<&Scaled> {
        let extent = (!self.shape.is("shape", "point")).then_some([&self.width, &self.height]);
        [&self.rate, &self.life].into_iter().chain(extent.into_iter().flatten()).collect()
    }

    pub fn set(mut self, is_continuous: bool, system: &mut SystemSettings, context: &mut Context<'_>) {
        // The engine looks at its clocks once in each frame.
        let delay = (self.delay.mean.max(0.0) / FRAME - 1e-6).ceil().max(0.0) * FRAME;
        let duration = self.duration.mean.max(0.0);
        let length = ((duration / FRAME + 1e-6).floor() + 1.0) * FRAME;
        let is_endless = is_continuous && delay == 0.0;
        // In a usual run, none of such a volley dies in time to be replaced. But here each particle has its own life, and
        // the short-lived would be replaced by longer-lived ones.
        let is_volley =
            !is_continuous && self.least > 0 && self.shares_life() && self.life.mean() * MILLISECOND > length;
        let most_rate = f64::from(self.most.saturating_sub(self.least)) / length;
        if is_volley && self.rate.mean() > most_rate {
            self.rate = Scaled::constant(UniformRange::new(most_rate, 0.0));
        }
        let curves: Vec<_> = self.timed().into_iter().filter(|value| !value.is_level()).map(|it| &it.graph).collect();
        let changes = duration > FRAME && !curves.is_empty();

        system.capacity = self.most;
        system.emitter.keep_alive = self.least.min(self.most);
        // A newborn is at once a whole frame old, which for a steady rate is half a frame too much on average.
        let early = if is_continuous || self.least > 0 || delay > 0.0 { 0.0 } else { FRAME / 2.0 };
        system.prewarm = tidy(early);
        system.emitter.start = tidy(delay);
        system.emitter.duration = (!is_continuous).then(|| tidy(length - system.prewarm - 1e-5));
        // A frame's births take the values at its end. Within one frame, those are the curves' last.
        let lead = ((FRAME / 2.0 + early) / duration.max(1e-9)).min(1.0);
        self.set_moment(if changes { lead } else { 1.0 }, &mut system.emitter);
        let is_idle = self.rate.graph.0.iter().all(|point| self.rate.at_height(point.value).mean <= 0.0);
        if (!is_continuous && duration == 0.0) || (is_idle && self.least == 0) {
            context.warn("its Emission or its Duration is 0, so it releases one particle, as in libGDX");
            system.emitter = Emitter { rate: None, duration: None, keep_alive: 0, ..system.emitter.clone() };
            return self.warn(context);
        }
        system.emitter.rate = system.emitter.rate.map(|rate| rate.max(LEAST_RATE));
        if is_continuous && !is_endless {
            // It pauses in each delay, and then goes on with what was left of its interval.
            let running = system.emitter.clone();
            system.emitter = Emitter { rate: Some(0.0), keep_alive: 0, ..running.clone() };
            system.add_change(running.start, 0.0, |emitter, _| *emitter = running);
        }
        if is_volley {
            system.add_change(tidy(delay + FRAME / 2.0), 0.0, |emitter, _| emitter.keep_alive = 0);
        }
        if is_continuous && (changes || !is_endless) {
            system.repeat = Some(tidy(delay + if is_endless { duration } else { length }));
        }
        if changes {
            let mut shares: Vec<f64> = curves.iter().flat_map(|graph| &graph.0).map(|point| point.at).collect();
            shares.retain(|&share| share > lead);
            shares.push(lead);
            shares.sort_by(f64::total_cmp);
            shares.dedup();
            let time = |share: f64| delay + (share - lead) * duration;
            for [before, after] in thin(shares, &curves).array_windows().copied() {
                let ramp = tidy(time(after) - time(before)).min(3600.0);
                system.add_change(tidy(time(before)), ramp, |emitter, _| self.set_moment(after, emitter));
                system.changes.pop_if(|change| change.values.paths().next().is_none());
            }
        }
        self.warn(context);
    }

    /// As it is at this `share` of the emitter's duration.
    fn set_moment(&self, share: f64, emitter: &mut Emitter) {
        let life = self.life.at(share);
        let offset = self.life_offset.mean().max(0.0);
        emitter.rate = Some(tidy(self.rate.at(share).mean.max(0.0)));
        emitter.life = real((life.mean - offset) * MILLISECOND).max(1e-6);
        emitter.life_noise = real(life.noise * MILLISECOND);
        emitter.position = [self.offset[0].mean, self.offset[1].mean, 0.0].map(real);
        emitter.shape = self.shape([&self.width, &self.height].map(|extent| extent.at(share).mean));
    }

    fn shape(&self, [width, height]: [f64; 2]) -> Shape {
        let scatter = self.offset.map(|offset| offset.noise);
        let centred = |[x, y]: [f64; 2]| Shape {
            min: [-x, -y, 0.0].map(real),
            max: [x, y, 0.0].map(real),
            ..Shape::new(ShapeKind::Box)
        };
        let has_extent = [self.width.mean(), self.height.mean()].map(|extent| extent != 0.0);
        if self.shape.is("shape", "square") && has_extent != [false; 2] {
            centred([scatter[0].hypot(width / 2.0), scatter[1].hypot(height / 2.0)])
        } else if self.shape.is("shape", "line") && has_extent != [false; 2] {
            Shape { min: [0.0; 3], max: [width, height, 0.0].map(real), ..Shape::new(ShapeKind::Line) }
        } else if self.shape.is("shape", "ellipse") && has_extent == [true; 2] {
            self.ellipse(real(width.abs() / 2.0), real(height.abs() / 2.0))
        } else if scatter != [0.0; 2] {
            centred(scatter)
        } else {
            Shape::default()
        }
    }

    fn ellipse(&self, across: f32, up: f32) -> Shape {
        // libGDX's top is the half below the emitter, as it was named for a y that points down.
        let half = [("top", -1.0), ("bottom", 1.0)].into_iter().find(|(side, _)| self.shape.is("side", side));
        match half.filter(|_| self.is_on_edge()) {
            Some((_, side)) => {
                let point = |step: u8| (f64::from(step) * 15.0).to_radians().sin_cos();
                let round = |number: f64| real((number * 1e3).round() / 1e3);
                let points = (0..=12).map(point).map(|(sin, cos)| [round(cos), round(side * sin), 0.0]).collect();
                Shape { points, closed: false, scale: [across, up, 1.0], ..Shape::new(ShapeKind::Outline) }
            }
            None => {
                let kind = if self.is_on_edge() { ShapeKind::Ring } else { ShapeKind::Disc };
                Shape { scale: [across, 1.0, up], rotation: [90.0, 0.0, 0.0], ..Shape::new(kind) }
            }
        }
    }

    fn warn(&self, context: &mut Context<'_>) {
        let is_point = self.shape.is("shape", "point");
        let ranges = [
            ("Delay", self.delay.noise > 0.0),
            ("Duration", self.duration.noise > 0.0),
            ("Emission", self.rate.has_noise()),
            ("Spawn Width", self.width.has_noise() && !is_point),
            ("Spawn Height", self.height.has_noise() && !is_point),
        ];
        for (title, _) in ranges.into_iter().filter(|(_, is_range)| *is_range) {
            context.warn(format_args!(
                "its {title} is a range that libGDX draws from once in each run; the middle is used"
            ));
        }
        if self.shares_life() {
            context.warn("libGDX draws one Life from its range for each run; here each particle draws its own");
        }
        if self.life_offset.mean() > 0.0 {
            context.warn("its Life Offset only shortens the life: particles are not born part of the way through it");
        }
        if !is_point && self.offset.iter().any(|offset| offset.noise > 0.0) {
            let is_square = self.shape.is("shape", "square");
            let outcome = if is_square { "only widens its square" } else { "is left out beside its shape" };
            context.warn(format_args!("the range of its X or Y Offset {outcome}"));
        }
        if self.most == 0 {
            context.warn("it has no particles: its Count's `max` is 0");
        }
    }
}
