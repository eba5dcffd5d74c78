//! Frames what a clip draws, but for stray particles. The camera stays where it is, and its picture is cropped, so perspective is unchanged.

use super::offscreen::{AlphaMode, Backdrop, OffscreenTarget, Size};
use super::progress::Progress;
use crate::{Player, Projection, Scene, View};
use anyhow::{Result, bail, ensure};
use image::Rgba32FImage;
use nalgebra::{Matrix4, Vector2, Vector3};
use std::time::Instant;

/// The margin on each side, as a share of the picture's shorter side.
const MARGIN: f32 = 0.02;
const LEAST_MARGIN_PIXELS: f32 = 1.5;
/// The longer side of the test pictures, in pixels.
const TEST_PICTURE_SIDE: f32 = 384.0;
const MOST_PASSES: usize = 8;
/// In normalised device coordinates. A particle that is farther out is passing the camera, and cannot be framed.
const FARTHEST: f32 = 100.0;
/// One that comes this near the eye, as a share of the distance to the target, spreads out without end as it passes.
const PASSING: f32 = 0.2;
/// A halo has no end. Fainter than this, it is faded out within the margin.
const FAINT_HALO: f32 = 3.5 / 255.0;
const VISIBLE: f32 = 0.5 / 255.0;
/// The body of an effect is what is left when this share of all its light is taken off each side.
const STRAY_LIGHT: f32 = 0.005;
/// What lies farther from the body than this share of its size is left out.
const FARTHEST_STRAY: f32 = 0.25;

/// A part of a camera's picture, with the same shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    /// In normalised device coordinates of the whole picture.
    centre: Vector2<f32>,
    zoom: f32,
}

/// A rectangle in those coordinates.
#[derive(Clone, Copy)]
struct ScreenBounds {
    min: Vector2<f32>,
    max: Vector2<f32>,
}

impl ScreenBounds {
    fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }
}

impl Crop {
    /// The crop in which `extent` takes up at most the shares `filled` of the width and the height.
    fn around(extent: ScreenBounds, filled: Vector2<f32>) -> Self {
        let half = (extent.max - extent.min) / 2.0;
        Self { centre: extent.min + half, zoom: filled.component_div(&half).min().min(1e4) }
    }

    /// Its left, bottom, right and top.
    pub fn edges(self) -> [f32; 4] {
        let [min, max] = [-1.0, 1.0].map(|side| self.centre.add_scalar(side / self.zoom));
        [min.x, min.y, max.x, max.y]
    }

    pub fn apply(self, view: &mut View) {
        let shift = Matrix4::new_translation(&-self.centre.push(0.0));
        let zoom = Matrix4::new_nonuniform_scaling(&Vector3::new(self.zoom, self.zoom, 1.0));
        view.projection = (zoom * shift * Matrix4::from(view.projection)).into();
    }

    /// Scales what a scene measures in pixels or in shares of the picture, so that the crop shows what the whole did.
    fn scale(self, scene: &mut Scene) {
        let pixels = |size: &mut f32| *size = (*size * self.zoom).min(1e6);
        for look in scene.systems.iter_mut().map(|system| &mut system.look) {
            look.point_size.iter_mut().flat_map(|curve| &mut curve.keys).for_each(|key| pixels(&mut key.value));
            look.max_point_size.iter_mut().for_each(pixels);
        }
        scene.bloom.iter_mut().for_each(|bloom| bloom.radius = (bloom.radius * self.zoom).min(1.0));
    }

    fn extent_of(self, coverage: Coverage, size: Size) -> ScreenBounds {
        let place = |x: u32, y: u32| {
            let own = Vector2::new(2.0 * x as f32 / size.width as f32 - 1.0, 1.0 - 2.0 * y as f32 / size.height as f32);
            self.centre + own / self.zoom
        };
        ScreenBounds { min: place(coverage.left, coverage.bottom + 1), max: place(coverage.right + 1, coverage.top) }
    }
}

fn margin_pixels(size: Size) -> f32 {
    let shorter = size.width.min(size.height) as f32;
    (MARGIN * shorter).max(LEAST_MARGIN_PIXELS).min(shorter / 4.0)
}

/// Fades a transparent picture out within its margin.
pub fn feather(picture: &mut Rgba32FImage) {
    let (width, height) = picture.dimensions();
    let margin = margin_pixels(Size { width, height });
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let from_edge = x.min(width - 1 - x).min(y).min(height - 1 - y) as f32;
        pixel.0 = pixel.0.map(|channel| channel * (from_edge / margin.floor().max(1.0)).min(1.0));
    }
}

/// Finds the crop for `--fit`, by playing a copy of the player through the clip's `moments`.
pub struct AutoFit<'a> {
    pub moments: &'a [f64],
    pub fps: f64,
    /// The frames' own size.
    pub size: Size,
    /// When to give up, for the window, which is told of no progress either.
    pub deadline: Option<Instant>,
}

impl AutoFit<'_> {
    /// Gives `offscreen` the crop, and scales the player's scene to suit. Returns whether strays are left out.
    pub fn fit(&self, player: &mut Player, offscreen: &mut OffscreenTarget) -> Result<bool> {
        let Some((crop, cuts_strays)) = self.crop(player, offscreen)? else { return Ok(false) };
        offscreen.crop = Some(crop);
        player.edit(|scene| crop.scale(scene))?;
        Ok(cuts_strays)
    }

    /// The crop, and whether it leaves strays out. None if nothing is drawn, or if particles or objects pass the eye: a frame that
    /// held those would show nothing else.
    pub fn crop(&self, player: &Player, offscreen: &mut OffscreenTarget) -> Result<Option<(Crop, bool)>> {
        let own_size = offscreen.size();
        let backdrop = std::mem::replace(&mut offscreen.backdrop, Backdrop::Transparent(AlphaMode::Premultiplied));
        let extent = self.find_extent(player, offscreen);
        (offscreen.backdrop, offscreen.crop) = (backdrop, None);
        offscreen.resize(own_size)?;
        let sides = Vector2::new(self.size.width as f32, self.size.height as f32);
        let filled = sides.map(|side| 1.0 - 2.0 * margin_pixels(self.size) / side);
        Ok(extent?.map(|(extent, cuts_strays)| (Crop::around(extent, filled), cuts_strays)))
    }

    /// The particles' positions give a first crop. Test pictures then widen it until nothing touches an edge, and
    /// narrow it until the effect is measured finely.
    fn find_extent(&self, player: &Player, offscreen: &mut OffscreenTarget) -> Result<Option<(ScreenBounds, bool)>> {
        let Some(places) = self.extent_of_places(player)? else { return Ok(None) };
        let scale = TEST_PICTURE_SIDE / self.size.width.max(self.size.height) as f32;
        let [width, height] = [self.size.width, self.size.height].map(|side| ((side as f32 * scale) as u32).max(16));
        let size = Size { width, height };
        offscreen.resize(size)?;
        let mut crop = Crop::around(places, Vector2::repeat(0.75));
        let mut found = None;
        for _ in 0..MOST_PASSES {
            let Some([coverage, kept]) = self.coverage(player, offscreen, crop)? else { return Ok(found) };
            if coverage.edges(size).next().is_some() {
                crop.zoom /= 2.5;
                continue;
            }
            let extent = crop.extent_of(coverage, size);
            let closer = Crop::around(extent, Vector2::repeat(0.85));
            if found.replace((crop.extent_of(kept, size), kept != coverage)).is_some() || closer.zoom < 1.5 * crop.zoom
            {
                break;
            }
            crop = closer;
        }
        if found.is_none() {
            bail!("--fit cannot frame this scene, since it reaches the camera; move that back, with --eye");
        }
        Ok(found)
    }

    fn play(&self, mut copy: Player, mut visit: impl FnMut(&Player) -> Result<()>) -> Result<()> {
        let mut progress = Progress::new("fitting frame", self.moments.len() as u64);
        for (done, &moment) in (1..).zip(self.moments) {
            copy.play_frames(moment, self.fps)?;
            visit(&copy)?;
            match self.deadline {
                Some(deadline) => ensure!(Instant::now() < deadline, "it takes too long"),
                None => progress.reach(done)?,
            }
        }
        Ok(())
    }

    fn extent_of_places(&self, player: &Player) -> Result<Option<ScreenBounds>> {
        let mut extent: Option<ScreenBounds> = None;
        let mut is_passing = false;
        self.play(player.clone(), |player| {
            let view = View::from_camera(&player.camera(), self.size.aspect());
            let camera = player.camera();
            let [right, up, back] = camera.axes();
            let is_near = |position: [f32; 3], reach: f32| {
                let depth = (Vector3::from(camera.eye) - Vector3::from(position)).dot(&back);
                camera.projection == Projection::Perspective && depth.abs() - reach < PASSING * camera.distance()
            };
            let mut include = |position: [f32; 3], size: f32| {
                let corner = |side: f32| view.project((Vector3::from(position) + (right + up) * size * side).into());
                if let (Some(min), Some(max)) = (corner(-1.0), corner(1.0))
                    && min.amax().max(max.amax()) < FARTHEST
                {
                    // One that is sized in pixels has no width here.
                    let own = ScreenBounds { min: min.add_scalar(-1e-3), max: max.add_scalar(1e-3) };
                    extent = Some(extent.map_or(own, |extent| extent.union(own)));
                }
            };
            for (_, object) in player.objects() {
                is_passing |= is_near(object.position, object.size);
                include(object.position, object.size);
            }
            for (index, system) in player.scene().systems.iter().enumerate() {
                let units_per_size = match system.look.point_size {
                    Some(_) => player.camera().height_at_target() / (2.0 * crate::PointSize::PICTURE_HEIGHT),
                    None => 1.0,
                };
                for particle in player.particles(index) {
                    is_passing |= particle.color.a > 0.0 && is_near(particle.position, 0.0);
                    include(particle.position, particle.size * units_per_size);
                }
            }
            Ok(())
        })?;
        Ok(extent.filter(|_| !is_passing))
    }

    /// That of all that is drawn, and that without the strays.
    fn coverage(&self, player: &Player, offscreen: &mut OffscreenTarget, crop: Crop) -> Result<Option<[Coverage; 2]>> {
        let mut copy = player.clone();
        copy.edit(|scene| crop.scale(scene))?;
        offscreen.crop = Some(crop);
        let faintest = if player.scene().bloom.is_some() { FAINT_HALO } else { VISIBLE };
        let mut all: Option<Coverage> = None;
        let [mut columns, mut rows] = offscreen.target.layout.size.map(|side| vec![0.0; side as usize]);
        self.play(copy, |player| {
            offscreen.draw_as(player, &player.scene().camera, self.size.aspect())?;
            let picture = offscreen.target.read_floats();
            for (x, y, pixel) in picture.enumerate_pixels() {
                let light = pixel.0.into_iter().fold(0.0, f32::max);
                columns[x as usize] += light;
                rows[y as usize] += light;
            }
            let own = Coverage::of(&picture, [0.0; 4], faintest);
            all = all.into_iter().chain(own).reduce(Coverage::union);
            Ok(())
        })?;
        Ok(all.map(|all| {
            let [[left, right], [top, bottom]] = [body(&columns), body(&rows)];
            let reach = (FARTHEST_STRAY * (right - left).max(bottom - top) as f32).ceil() as u32;
            let kept = Coverage {
                left: all.left.max(left.saturating_sub(reach)),
                right: all.right.min(right + reach),
                top: all.top.max(top.saturating_sub(reach)),
                bottom: all.bottom.min(bottom + reach),
            };
            [all, kept]
        }))
    }
}

/// The first and the last of the columns or the rows that an effect's body takes, given the `light` in each.
fn body(light: &[f32]) -> [u32; 2] {
    let stray = STRAY_LIGHT * light.iter().sum::<f32>();
    let strays = |light: &mut dyn Iterator<Item = &f32>| {
        let sums = light.scan(0.0, |sum, light| {
            *sum += light;
            Some(*sum)
        });
        sums.take_while(|sum| *sum <= stray).count()
    };
    [strays(&mut light.iter()), light.len().saturating_sub(1 + strays(&mut light.iter().rev()))].map(|it| it as u32)
}

/// The outermost columns and rows that differ from the background.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    pub left: u32,
    pub right: u32,
    pub top: u32,
    pub bottom: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

impl std::fmt::Display for Edge {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(["left", "right", "top", "bottom"][*self as usize])
    }
}

impl Coverage {
    /// None if no channel of any pixel differs from `background` by more than `faintest`.
    pub fn of(picture: &Rgba32FImage, background: [f32; 4], faintest: f32) -> Option<Self> {
        let differs = |pixel: [f32; 4]| pixel.iter().zip(background).any(|(own, back)| (own - back).abs() > faintest);
        let drawn = picture.enumerate_pixels().filter(|(.., pixel)| differs(pixel.0));
        drawn.map(|(x, y, _)| Self { left: x, right: x, top: y, bottom: y }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            top: self.top.min(other.top),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The edges that it touches, in a picture of this `size`.
    pub fn edges(self, size: Size) -> impl Iterator<Item = Edge> {
        let touches = [self.left == 0, self.right == size.width - 1, self.top == 0, self.bottom == size.height - 1];
        let edges = [Edge::Left, Edge::Right, Edge::Top, Edge::Bottom].into_iter().zip(touches);
        edges.filter_map(|(edge, touches)| touches.then_some(edge))
    }
}
