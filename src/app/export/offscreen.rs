//! Draws a scene into a picture of its own, off the screen.

use super::auto_fit::Crop;
use crate::asset::picture::{check_size, straighten};
use crate::gl::{Destination, Framebuffer, TextureFormat};
use crate::{Camera, Depth, DrawReport, Fallback, Player, PostProcessing, Renderer, Result, View, World};
use image::RgbaImage;
use nalgebra::{Matrix4, Vector2, Vector3};

/// A width and a height, of pixels or of a sheet's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn aspect(self) -> f32 {
        self.width as f32 / self.height as f32
    }

    /// The size of a grid of `cells`, each of this size, or why no picture can be that large.
    pub fn times(self, cells: Size) -> Result<Size, String> {
        let [width, height] = [self.width.saturating_mul(cells.width), self.height.saturating_mul(cells.height)];
        check_size(width, height).map(|()| Size { width, height })
    }
}

impl std::str::FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once(['x', 'X', '×']).map(|(width, height)| [width, height].map(|n| n.trim().parse()));
        match numbers {
            Some([Ok(width @ 1..), Ok(height @ 1..)]) => {
                check_size(width, height).map(|()| Self { width, height }).map_err(|cause| format!("it {cause}"))
            }
            _ => Err("it must be two whole numbers above 0 with an x between them".into()),
        }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// What lies behind the particles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    /// The scene's background, with its flashes.
    Scene,
    Transparent(AlphaMode),
    /// A flat normal map. Only what distorts is drawn, as changes to that.
    FlatNormals,
}

/// How a transparent picture's colours are stored. Its alpha is the largest of coverage, red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Straight,
    Premultiplied,
}

impl Backdrop {
    pub fn is_transparent(self) -> bool {
        matches!(self, Self::Transparent(_))
    }

    /// What a picture of this `player` starts as.
    pub(super) fn color(self, player: &Player) -> [f32; 4] {
        match self {
            Self::Scene => player.background().into(),
            Self::Transparent(_) => [0.0; 4],
            Self::FlatNormals => crate::Color::from_bytes([128, 128, 255, 255]).into(),
        }
    }

    pub fn alpha(self) -> AlphaMode {
        if let Self::Transparent(alpha) = self { alpha } else { AlphaMode::Straight }
    }

    /// Makes a finished picture of what was drawn on this backdrop. Colour bleeds so many pixels into what is clear.
    pub(super) fn finish_picture(self, mut picture: RgbaImage, reach: u32) -> RgbaImage {
        match self {
            Self::Scene | Self::FlatNormals => picture.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX),
            Self::Transparent(AlphaMode::Premultiplied) => {
                picture.pixels_mut().for_each(|pixel| pixel[3] = straighten(pixel.0)[3]);
            }
            Self::Transparent(AlphaMode::Straight) => {
                picture.pixels_mut().for_each(|pixel| pixel.0 = straighten(pixel.0));
                // Clear pixels take their neighbours' colour, so that an engine's filtering draws no dark rim.
                bleed(&mut picture, reach);
            }
        }
        picture
    }
}

pub struct OffscreenTarget {
    pub renderer: Renderer,
    pub target: Framebuffer,
    pub backdrop: Backdrop,
    /// The part of the camera's picture that is drawn, if not the whole.
    pub crop: Option<Crop>,
    /// What any draw of a scene has left out of its picture.
    pub omissions: Vec<Fallback>,
}

impl OffscreenTarget {
    pub fn new(renderer: Renderer, size: Size) -> Result<Self> {
        let target = Framebuffer::new(&renderer.gl, [size.width, size.height], TextureFormat::Bytes)?;
        Ok(Self { renderer, target, backdrop: Backdrop::Scene, crop: None, omissions: Vec::new() })
    }

    pub fn size(&self) -> Size {
        let [width, height] = self.target.layout.size;
        Size { width, height }
    }

    pub fn resize(&mut self, size: Size) -> Result<()> {
        self.reallocate(size, self.target.layout.format)
    }

    /// A target of floats gets the light as it is, with its bloom and with no tone map.
    pub(super) fn reallocate(&mut self, size: Size, storage: TextureFormat) -> Result<()> {
        if size != self.size() || storage != self.target.layout.format {
            self.target = Framebuffer::new(&self.renderer.gl, [size.width, size.height], storage)?;
        }
        Ok(())
    }

    /// Draws the present moment into [`target`](Self::target), without waiting for the driver.
    pub fn draw(&mut self, player: &Player, camera: &Camera) -> Result<DrawReport> {
        self.draw_as(player, camera, self.size().aspect())
    }

    /// Like [`draw`](Self::draw), but for a picture of this `aspect`, which is squeezed to fit the target.
    pub(super) fn draw_as(&mut self, player: &Player, camera: &Camera, aspect: f32) -> Result<DrawReport> {
        self.clear(player);
        self.renderer.style.distortion_range =
            player.scene().largest_distortion().filter(|_| self.backdrop == Backdrop::FlatNormals);
        if self.target.layout.format.is_hdr() {
            let bloom = player.scene().bloom.clone();
            self.renderer.set_post_processing(Some(PostProcessing { bloom, ..PostProcessing::default() }))?;
            self.renderer.set_linear_floats(false);
        }
        let view = self.view(player, camera, aspect);
        let report = player.draw_to(&mut self.renderer, &view, Destination::whole(&self.target))?;
        for omission in report.omissions() {
            self.omissions.extend((!self.omissions.contains(&omission)).then_some(omission));
        }
        Ok(report)
    }

    /// Draws a `world` of instances of the `model`'s scene.
    pub fn draw_world(&mut self, world: &World, model: &Player) -> Result<DrawReport> {
        self.clear(model);
        let view = self.view(model, &model.scene().camera, self.size().aspect());
        world.draw_to(&mut self.renderer, &view, Destination::whole(&self.target))
    }

    fn clear(&self, player: &Player) {
        self.target.clear(self.backdrop.color(player));
    }

    pub fn view(&self, player: &Player, camera: &Camera, aspect: f32) -> View {
        let mut view = View::from_camera(&player.placed(camera), aspect);
        self.crop.inspect(|crop| crop.apply(&mut view));
        if !player.scene().has_solids() {
            view.depth = Depth::Off;
        }
        view
    }

    /// What was drawn last.
    pub fn picture(&self) -> RgbaImage {
        self.backdrop.finish_picture(self.target.read(), u32::MAX)
    }
}

impl View {
    /// Where `place` is in the picture, from −1 to 1 across and up. None if it is behind the camera.
    pub(crate) fn project(&self, place: [f32; 3]) -> Option<Vector2<f32>> {
        let clip = Matrix4::from(self.projection) * (Matrix4::from(self.view) * Vector3::from(place).push(1.0));
        (clip.w > 1e-9).then(|| clip.xy() / clip.w)
    }
}

/// Gives each clear pixel the colour of the nearest one that is not, if that is within `reach`.
fn bleed(picture: &mut RgbaImage, reach: u32) {
    let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
    let pixels = picture.as_chunks_mut::<4>().0;
    let mut distances: Vec<u32> = pixels.iter().map(|pixel| if pixel[3] > 0 { 0 } else { u32::MAX }).collect();
    let mut take = |to: usize, from: usize| {
        if distances[from] < reach && distances[from] + 1 < distances[to] {
            distances[to] = distances[from] + 1;
            pixels[to] = [pixels[from][0], pixels[from][1], pixels[from][2], 0];
        }
    };
    for row in (0..height).map(|y| y * width) {
        (row + 1..row + width).for_each(|at| take(at, at - 1));
        (row..row + width - 1).rev().for_each(|at| take(at, at + 1));
    }
    (width..width * height).for_each(|at| take(at, at - width));
    (0..width * (height - 1)).rev().for_each(|at| take(at, at + width));
}

impl crate::Scene {
    /// None if nothing in it distorts.
    pub(crate) fn largest_distortion(&self) -> Option<f32> {
        let looks = self.systems.iter().map(|system| &system.look).filter(|look| look.distorts());
        looks.map(|look| look.distortion.abs().max(f32::MIN_POSITIVE)).reduce(f32::max)
    }

    /// Whether anything in it writes depth.
    pub(crate) fn has_solids(&self) -> bool {
        self.objects.iter().any(|object| object.mesh.is_some())
            || self.systems.iter().any(|system| system.look.is_solid())
    }
}
