//! A scene as it plays in the window: its clock, its camera, and how it is drawn.

#[cfg(feature = "sound")]
mod speaker;
pub mod split_view;
mod throttle;

use crate::app::export::{AlphaMode, Backdrop, OffscreenTarget, Size};
use crate::app::render_path::PointQuirks;
use crate::app::setup::{DEFAULT_SIZE, Flags, Simulation, cpu_notes, full_pool_notes};
use crate::gl::{Gl, GpuTimer, Rect};
use crate::render::{Pipeline, Style};
use crate::{Camera, DrawReport, Player, Renderer, Result, Scene};
use image::RgbaImage;
use split_view::{SplitView, ViewBackground};
use std::ops::Range;
use std::time::{Duration, Instant};
use throttle::Throttle;

/// A frame that takes longer than this plays slowly instead, so that a heavy scene cannot fall ever further behind.
const LONGEST_STEP: f64 = 0.25;
/// A step is played in slices of at most this many seconds of the scene's time.
const SLICE: f64 = 1.0 / 50.0;
/// Once a step has taken this many real seconds, its remaining slices are left out.
const STEP_BUDGET: f64 = 0.1;
/// The user gets a note if the scene plays slower than this share of its speed.
const NOTED_SPEED: f64 = 0.8;
/// A paused scene is played again after an edit, to show what the edit does, if that is at most this long.
const LONGEST_REPLAY: f64 = 60.0;

pub struct Playback {
    pub player: Player,
    pub offscreen: OffscreenTarget,
    pub split: SplitView,
    pub camera: Camera,
    pub is_paused: bool,
    /// The scene's seconds in one of the clock's: under 1 for slow motion.
    pub rate: f64,
    /// The seconds that it plays again and again.
    pub loop_range: Option<Range<f64>>,
    pub background: ViewBackground,
    /// The time that a seek has yet to reach.
    pub seek_target: Option<f64>,
    pub flags: Flags,
    pub report: DrawReport,
    pub step_timer: FrameTimer,
    pub draw_timer: FrameTimer,
    pub throttle: Throttle,
    /// The time that is played over the time that should be, smoothed.
    speed: f64,
    point_quirks: PointQuirks,
    last_tick: Instant,
    #[cfg(feature = "sound")]
    speaker: speaker::Speaker,
}

impl Playback {
    pub fn new(
        mut renderer: Renderer,
        scene: &Scene,
        reference: Option<RgbaImage>,
        flags: Flags,
        is_paused: bool,
    ) -> Result<Self> {
        renderer.set_style(flags.style())?;
        let camera = flags.camera(&flags.applied_to(scene.clone())?.camera);
        let mut playback = Self {
            player: Player::new(Scene::default())?,
            split: SplitView::new(&renderer, reference)?,
            point_quirks: PointQuirks::probe(&mut renderer)?,
            step_timer: FrameTimer::new(&renderer.gl),
            draw_timer: FrameTimer::new(&renderer.gl),
            offscreen: OffscreenTarget::new(renderer, DEFAULT_SIZE)?,
            camera,
            is_paused,
            rate: 1.0,
            loop_range: None,
            background: ViewBackground::Scene,
            seek_target: None,
            flags,
            report: DrawReport::default(),
            throttle: Throttle::new(),
            speed: 1.0,
            last_tick: Instant::now(),
            #[cfg(feature = "sound")]
            speaker: speaker::Speaker::new(),
        };
        crate::settings::check::table(&mut playback.camera)?;
        playback.begin(scene.clone(), playback.flags.sim)?;
        playback.seek(playback.flags.time.unwrap_or(playback.time()));
        Ok(playback)
    }

    /// `--set` holds until a scene comes that it does not fit.
    fn with_flags(&mut self, scene: Scene) -> Result<Scene> {
        self.flags.applied_to(scene.clone()).or_else(|_| {
            self.flags.assignments.clear();
            self.flags.applied_to(scene)
        })
    }

    /// Starts `scene` afresh. A paused one goes to its `preview`, where there is something to see.
    pub fn begin(&mut self, scene: Scene, simulation: Simulation) -> Result<()> {
        let mut player = Player::new(self.with_flags(scene)?)?;
        match simulation {
            Simulation::Cpu => player.fill_free_lists(),
            Simulation::Gpu => _ = player.use_gpu(&self.offscreen.renderer)?,
        }
        self.player = player;
        self.speed = 1.0;
        self.flags.sim = simulation;
        self.seek(if self.is_paused { self.player.scene().preview.min(LONGEST_REPLAY) } else { 0.0 });
        Ok(())
    }

    /// Goes on with an edited scene.
    pub fn update(&mut self, scene: Scene) -> Result<()> {
        let scene = self.with_flags(scene)?;
        if scene.camera != self.player.scene().camera {
            self.camera = scene.camera.clone();
        }
        self.player.set_scene(scene)?;
        let time = self.time();
        if self.is_paused && time <= LONGEST_REPLAY {
            self.player.restart();
            self.seek(time);
        }
        Ok(())
    }

    /// Starts a seek to `time`. It is spread over the next ticks, so that the window stays responsive in a heavy scene.
    pub fn seek(&mut self, time: f64) {
        if time < self.player.time() || time == 0.0 {
            self.player.restart();
        }
        self.seek_target = Some(time);
    }

    fn continue_seek(&mut self, seek_target: f64) -> Result<()> {
        let start = Instant::now();
        for frame in self.player.frames_to(seek_target, self.flags.fps())? {
            if start.elapsed().as_secs_f64() > STEP_BUDGET.max(self.throttle.expected()) {
                self.seek_target = Some(seek_target);
                break;
            }
            self.player.play_to(frame)?;
            self.player.settle();
        }
        if seek_target > 0.0 {
            self.player.take_sounds();
        }
        self.last_tick = Instant::now();
        Ok(())
    }

    /// The time that is shown, or the target of a seek that is under way.
    pub fn time(&self) -> f64 {
        self.seek_target.unwrap_or(self.player.time())
    }

    /// Lets the time since the last tick pass. A scene that is over starts again.
    pub fn tick(&mut self) -> Result<()> {
        let now = Instant::now();
        let passed = (now - std::mem::replace(&mut self.last_tick, now)).as_secs_f64();
        if let Some(seek_target) = self.seek_target.take() {
            return self.continue_seek(seek_target);
        } else if self.is_paused {
            return Ok(());
        }
        let before = self.player.time();
        let (start, left) = match &self.loop_range {
            Some(range) => (range.start, range.end - before),
            None => (0.0, if self.player.is_finished() && before > 1.0 { 0.0 } else { f64::INFINITY }),
        };
        if left < 1e-6 {
            self.seek(start);
            return Ok(());
        }
        let due = (passed * self.rate).min(left);
        let dt = due.min(LONGEST_STEP);
        let slices = (dt / SLICE).ceil();
        let in_time = (0..slices as u32).take_while(|&slice| slice == 0 || now.elapsed().as_secs_f64() < STEP_BUDGET);
        let step = || in_time.into_iter().try_for_each(|_| self.player.update(dt / slices));
        self.step_timer.measure(step).inspect_err(|_| self.is_paused = true)?;
        // It is smoothed over about a second, so one late frame hardly counts. A frame of half a second counts almost wholly.
        let speed = (self.player.time() - before) / due.max(1e-9);
        self.speed += (speed - self.speed) * (passed + 2.0 * passed * passed).min(1.0);
        #[cfg(feature = "sound")]
        for cue in self.player.take_sounds() {
            self.speaker.play(&cue, &self.player.placed(&self.camera), before);
        }
        Ok(())
    }

    pub fn restyle(&mut self, change: impl FnOnce(&mut Style)) -> Result<()> {
        let mut style = self.offscreen.renderer.style;
        change(&mut style);
        self.offscreen.renderer.set_style(style)
    }

    /// Draws into `area` of the window.
    pub fn draw(&mut self, area: Rect) -> Result<()> {
        let size = Size { width: area.width as u32, height: area.height as u32 };
        self.offscreen.resize(size)?;
        let is_own = self.background == ViewBackground::Scene;
        self.offscreen.backdrop = if is_own { Backdrop::Scene } else { Backdrop::Transparent(AlphaMode::Straight) };
        let Renderer { gl, style, .. } = &mut self.offscreen.renderer;
        let styles = [*style].into_iter().chain(self.split.compared_path().map(|path| path.applied_to(*style)));
        self.throttle.plan(&self.player, &self.player.placed(&self.camera), size, &gl.driver, styles)?;
        style.filter.halvings = self.throttle.halvings;

        let start = Instant::now();
        let drawn = self.draw_timer.measure(|| self.offscreen.draw(&self.player, &self.camera));
        let drawn = drawn.map(|report| self.report = report);
        let comparison = self.split.draw_comparison(&mut self.offscreen, &self.player, &self.camera);
        if self.throttle.wants_time() {
            self.offscreen.renderer.gl.finish();
            self.throttle.learn(start.elapsed().as_secs_f64());
        }
        self.split.present(&mut self.offscreen, area, self.background).and(drawn).and(comparison)
    }

    /// A note on what is left out, if the machine cannot keep up with the scene.
    fn overload(&self) -> Option<String> {
        let is_slow = !self.is_paused && self.seek_target.is_none() && self.speed < NOTED_SPEED;
        let slow = is_slow.then(|| format!("it plays at {:.0}% of its speed", (self.speed * 100.0).max(1.0)));
        let parts: Vec<String> = slow.into_iter().chain(self.throttle.note()).collect();
        (!parts.is_empty()).then(|| format!("this machine cannot keep up with the scene: {}", parts.join(", and ")))
    }

    /// The notes that say what is missing from the view.
    pub fn omission_notes(&self) -> impl Iterator<Item = String> {
        self.overload().into_iter().chain(self.report.omissions().map(|omission| omission.to_string()))
    }

    /// Notes on each fallback from what was asked for, with its reason.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let on_cpu = cpu_notes(&self.player).filter(|_| self.flags.sim == Simulation::Gpu).take(4);
        let has_fixed_points = self.offscreen.renderer.style.pipeline == Pipeline::Fixed && self.report.sprites > 0;
        let is_attenuated = self.player.scene().systems.iter().any(|system| system.look.point_size.is_some());
        let by_depth = (has_fixed_points && is_attenuated && self.point_quirks.attenuate_by_depth)
            .then(|| "this driver attenuates by depth, not distance, so points near the edges are too wide".into());
        let fallbacks = self.report.fallbacks().iter().map(ToString::to_string);
        self.overload()
            .into_iter()
            .chain(fallbacks)
            .chain(by_depth)
            .chain(on_cpu)
            .chain(full_pool_notes(&self.player).take(4))
    }
}

pub struct FrameTimer {
    timer: GpuTimer,
    pub cpu_milliseconds: f64,
    /// A few frames old.
    pub gpu_milliseconds: f64,
}

impl FrameTimer {
    pub fn new(gl: &Gl) -> Self {
        Self { timer: GpuTimer::new(gl), cpu_milliseconds: 0.0, gpu_milliseconds: 0.0 }
    }

    /// Times `work` without waiting for the GPU, so that the GPU can draw one frame while the CPU prepares the next.
    pub fn measure<R>(&mut self, work: impl FnOnce() -> R) -> R {
        if let Some(time) = self.timer.poll() {
            smooth(&mut self.gpu_milliseconds, time);
        }
        self.timer.time(|| {
            let start = Instant::now();
            let result = work();
            smooth(&mut self.cpu_milliseconds, start.elapsed());
            result
        })
    }
}

/// Jitter is evened out, and a real change is followed at once.
fn smooth(milliseconds: &mut f64, latest: Duration) {
    let latest = latest.as_secs_f64() * 1e3;
    let is_alike = (0.5..2.0).contains(&(latest / *milliseconds));
    *milliseconds += (latest - *milliseconds) * if is_alike { 0.1 } else { 0.7 };
}

#[cfg(test)]
mod tests {
    use crate::app::context::Headless;
    use crate::app::editor::tests::paused_editor;
    use std::path::Path;
    use std::time::{Duration, Instant};

    #[test]
    fn slow_motion_plays_a_share_of_the_time_and_a_loop_goes_back_from_its_very_end() {
        let context = Headless::new().unwrap();
        let mut playback = paused_editor(&context, Path::new("figure-1")).playback;
        playback.seek(0.0);
        playback.tick().unwrap();
        playback.is_paused = false;
        playback.rate = 0.001;
        playback.last_tick = Instant::now() - Duration::from_secs(10);
        playback.tick().unwrap();
        assert!((0.01..0.02).contains(&playback.time()), "{}", playback.time());

        playback.loop_range = Some(0.005..0.025);
        playback.last_tick = Instant::now() - Duration::from_secs(30);
        playback.tick().unwrap();
        assert!((playback.time() - 0.025).abs() < 1e-8);
        playback.tick().unwrap();
        assert_eq!(playback.time(), 0.005);
    }
}
