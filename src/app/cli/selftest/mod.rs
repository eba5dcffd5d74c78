//! `selftest`: draws small scenes through every path that the driver offers, and checks each picture against what
//! OpenGL allows a rasteriser to draw.

mod bounds;
mod cases;
mod host;
mod report;

use super::SelftestArgs;
use crate::app::context::Headless;
use crate::app::export::{OffscreenTarget, Size};
use crate::app::render_path::{
    FIXED_QUAD, FIXED_SPRITE, PointQuirks, RenderPath, SHADER_QUAD, SHADER_SPLAT, SHADER_SPRITE,
};
use crate::app::setup::Simulation;
use crate::gl::TextureFormat;
use crate::render::{Splatter, Style};
use crate::{DrawReport, Player, Renderer, View};
use anyhow::{Result, ensure};
use bounds::{Excess, PixelBounds};
use cases::{CASES, TestCase};
use host::{HostFormat, HostTarget};
use image::RgbaImage;
use report::{Failure, PathResult, ReportRow, SelftestReport};
use std::io::Write;

const SIZE: Size = Size { width: 160, height: 120 };
const FRAMES: u32 = 30;

struct TestedPath {
    name: &'static str,
    path: RenderPath,
    splatter: Splatter,
    simulation: Simulation,
    /// With one, it is drawn as in a game, where the library asks for the context's state and restores it.
    host: Option<HostFormat>,
}

const fn path(name: &'static str, path: RenderPath) -> TestedPath {
    TestedPath { name, path, splatter: Splatter::Compute, simulation: Simulation::Cpu, host: None }
}

const fn in_host(
    name: &'static str,
    way: RenderPath,
    [color, depth]: [TextureFormat; 2],
    is_multisampled: bool,
) -> TestedPath {
    TestedPath { host: Some(HostFormat { color, depth, is_multisampled }), splatter: Splatter::Auto, ..path(name, way) }
}

const PATHS: [TestedPath; 14] = [
    path("shader sprite", SHADER_SPRITE),
    path("shader quad", SHADER_QUAD),
    path("shader splat", SHADER_SPLAT),
    TestedPath { splatter: Splatter::Cpu, ..path("CPU splat", SHADER_SPLAT) },
    path("fixed sprite", FIXED_SPRITE),
    path("fixed quad", FIXED_QUAD),
    TestedPath { simulation: Simulation::Gpu, ..path("GPU simulation, sprite", SHADER_SPRITE) },
    TestedPath { simulation: Simulation::Gpu, ..path("GPU simulation, quad", SHADER_QUAD) },
    TestedPath { simulation: Simulation::Gpu, ..path("GPU simulation, splat", SHADER_SPLAT) },
    in_host("library in a host", SHADER_SPRITE, [TextureFormat::Bytes, TextureFormat::Depth24], false),
    in_host("sRGB target", SHADER_QUAD, [TextureFormat::Srgb, TextureFormat::Depth24Stencil], false),
    in_host("float target", SHADER_QUAD, [TextureFormat::Halves, TextureFormat::DepthFloat], false),
    in_host("multisampled target", SHADER_SPLAT, [TextureFormat::Bytes, TextureFormat::Depth24Stencil], true),
    in_host("multisampled floats", SHADER_QUAD, [TextureFormat::Halves, TextureFormat::DepthFloatStencil], true),
];

pub fn run(arguments: &SelftestArgs, out: &mut impl Write) -> Result<()> {
    let context = Headless::new()?;
    let mut offscreen = OffscreenTarget::new(context.renderer()?, SIZE)?;
    let gl = offscreen.renderer.gl.clone();
    let half_step = f64::from(gl.point_granularity()) / 2.0;
    let answers = |is_multisampled: bool| -> Result<Vec<PixelBounds>> {
        let answer = |case: &TestCase| {
            let player = play(case, None)?;
            // Such a target may smooth the edges of particles too: beside solids, or if that cannot be switched off.
            let smoothing = if is_multisampled { bounds::SMOOTH_EDGE } else { 0.0 };
            Ok(bounds::expected(&player, case.texture, SIZE, half_step + smoothing))
        };
        CASES.iter().map(answer).collect()
    };
    let [sharp, smooth] = [answers(false)?, answers(true)?];

    let mut embedded = OffscreenTarget::new(Renderer::new(offscreen.renderer.gl.context())?, SIZE)?;
    let row = |path: &TestedPath| {
        let offscreen = if path.host.is_some() { &mut embedded } else { &mut offscreen };
        let answers = if path.host.is_some_and(|host| host.is_multisampled) { &smooth } else { &sharp };
        ReportRow { path: path.name, outcome: path.test(offscreen, answers) }
    };
    let rows = PATHS.iter().map(row).collect();
    let report = SelftestReport { gl, rows, point_quirks: PointQuirks::probe(&mut offscreen.renderer)? };
    if arguments.json {
        writeln!(out, "{:#}", report.json())?;
    } else {
        report.write_text(out)?;
    }
    out.flush()?;
    let wrong = report.wrong_paths();
    ensure!(wrong == 0, "{wrong} of {} paths draw wrongly on this driver", PATHS.len());
    Ok(())
}

/// The case at the moment that is drawn, simulated on the GPU if a renderer is given.
fn play(case: &TestCase, gpu: Option<&Renderer>) -> Result<Player> {
    let mut player = Player::new(case.scene()?)?;
    if let Some(renderer) = gpu {
        player.use_gpu(renderer)?;
    }
    (0..FRAMES).try_for_each(|_| player.update(1.0 / 61.0))?;
    player.settle();
    Ok(player)
}

impl TestedPath {
    fn test(&self, offscreen: &mut OffscreenTarget, answers: &[PixelBounds]) -> PathResult {
        let style = Style { splatter: self.splatter, ..self.path.style() };
        let is_on_gpu = self.simulation == Simulation::Gpu;
        let simulation = if is_on_gpu { offscreen.renderer.gl.require_compute("the GPU simulation") } else { Ok(()) };
        if let Err(error) = simulation.and_then(|()| offscreen.renderer.set_style(style)) {
            return PathResult::Absent { reason: error.to_string() };
        }
        let host = match self.host.map(|format| HostTarget::new(&offscreen.renderer.gl, format)) {
            None => None,
            Some(Ok(Some(host))) => Some(host),
            Some(Ok(None)) => return PathResult::Absent { reason: "this driver has no such framebuffer".into() },
            Some(Err(error)) => return PathResult::Absent { reason: error.to_string() },
        };
        let mut scenes = 0;
        let mut own_kind = 0;
        let mut failures = Vec::new();
        for (case, answer) in CASES.iter().zip(answers).filter(|(case, _)| case.applies_to(style)) {
            let cause = match self.draw(case, offscreen, host.as_ref()) {
                Ok(None) => continue,
                Ok(Some((report, picture))) => {
                    own_kind += report.drawn_as(style.mode);
                    answer.excess(&picture).map(|Excess { pixels, largest }| {
                        format!("{pixels} pixels are out of bounds, by up to {largest}/255")
                    })
                }
                Err(error) => Some(format!("{error:#}")),
            };
            scenes += 1;
            failures.extend(cause.map(|cause| Failure { scene: case.name, cause }));
        }
        if own_kind == 0 && failures.is_empty() {
            failures.push(Failure { scene: "all", cause: format!("no particle was drawn as a {}", style.mode) });
        }
        PathResult::Drawn { scenes, failures }
    }

    /// None if this path simulates on the GPU, and the case cannot run there.
    fn draw(
        &self,
        case: &TestCase,
        offscreen: &mut OffscreenTarget,
        host: Option<&HostTarget>,
    ) -> Result<Option<(DrawReport, RgbaImage)>> {
        let is_on_gpu = self.simulation == Simulation::Gpu;
        let player = play(case, is_on_gpu.then_some(&offscreen.renderer))?;
        let camera = &player.scene().camera;
        if is_on_gpu && player.cpu_reason(0).is_some() {
            Ok(None)
        } else if let Some(host) = host {
            host.clear(&offscreen.renderer.gl, player.background());
            Ok(Some((player.draw(&mut offscreen.renderer, &View::from_camera(camera, SIZE.aspect()))?, host.picture())))
        } else {
            Ok(Some((offscreen.draw(&player, camera)?, offscreen.picture())))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::Rgba;

    #[test]
    fn no_case_is_passed_by_drawing_nothing() {
        let background = RgbaImage::from_pixel(SIZE.width, SIZE.height, Rgba([0x10, 0x20, 0x30, 0xff]));
        for case in &CASES {
            let bounds = bounds::expected(&play(case, None).unwrap(), case.texture, SIZE, 0.0625);
            assert!(bounds.excess(&background).is_some_and(|excess| excess.pixels >= 10), "{}", case.name);
        }
    }
}
