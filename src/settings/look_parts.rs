//! The choices and the small tables that a [`Look`](super::Look) is made of: how its texture is filtered, blended, laid,
//! played, masked and dissolved, which way a particle faces, and ribbons.

use super::check::{SettingError, require};
use super::keys::{Condition, Setting, ValueMut, choice, condition, settings};
use super::{Color, Curve};
use crate::asset::Texture;
use crate::limits;

choice! {
    /// How a texture is read between its pixels.
    pub enum Filter {
        /// Smoothly, and with mipmaps.
        Linear = "linear",
        /// No pixel is mixed with another, as pixel art needs.
        Nearest = "nearest",
    }
}

choice! {
    /// How a particle is combined with what is behind it.
    pub enum Blend {
        /// It adds light: (SRC_ALPHA, ONE).
        Add = "add",
        /// It covers: (SRC_ALPHA, ONE_MINUS_SRC_ALPHA).
        Alpha = "alpha",
        /// It darkens: what is behind is multiplied by its colour, as far as it is opaque.
        Multiply = "multiply",
        /// It takes light away: its colour times its opacity, down to black.
        Subtract = "subtract",
        /// It bends what is behind it, and has no colour of its own.
        Distort = "distort",
    }
}

impl Blend {
    /// Whether it is no blend function, but a change that is made to a copy of what is behind.
    pub(crate) fn reads_backdrop(self) -> bool {
        matches!(self, Self::Subtract | Self::Distort)
    }
}

choice! {
    /// The order in which a system's `alpha` particles are drawn.
    pub enum Order {
        /// Farthest first, and oldest first at equal depth.
        Depth = "depth",
        /// Oldest first, as the tutorials draw their list.
        Birth = "birth",
        /// Farthest first, together with every other system that says so, however each blends.
        Scene = "scene",
    }
}

settings! {
    /// A texture as a grid of frames, read like a page.
    pub struct Flipbook {
        /// Cells across.
        columns: u32 = 1, key("Columns", CELLS);
        /// Cells down.
        rows: u32 = 1, key("Rows", CELLS);
        /// How many cells hold a frame, if not all.
        frames: Option<u32> = None, key("Frames", CELLS);
        /// Frames a second, repeating. Without it the frames play once over the life.
        fps: Option<f32> = None, key("Frame rate", FRAME_RATE);
        /// Whether each particle starts on a random frame.
        random_start: bool = false, key("Random start", NONE);
        /// Whether each frame fades into the next.
        blend: bool = false, key("Blend frames", NONE);
    }
    and checked by Self::check_together;
}

impl Flipbook {
    pub(crate) fn frame_count(&self) -> u32 {
        self.frames.unwrap_or(self.columns * self.rows)
    }

    fn check_together(&self) -> Result<(), SettingError> {
        let cells = self.columns * self.rows;
        require(cells <= limits::CELLS, "rows", format_args!("makes {cells} cells; the limit is {}", limits::CELLS))?;
        require(self.frame_count() <= cells, "frames", format_args!("is more than the {cells} cells"))
    }
}

settings! {
    /// How a texture is laid: its coordinates become uv × scale + offset + scroll × age. u runs to the right, and v down.
    pub struct UvTransform {
        /// How many times the texture fits, across and down. Below 0 it is mirrored.
        scale: [f32; 2] = [1.0; 2], key("Tiling", TILES).also_called(&["tile", "repeat"]);
        /// Added to the coordinates.
        offset: [f32; 2] = [0.0; 2], key("Offset", PIVOT);
        /// Added to the coordinates for each second of age, so the picture moves the other way.
        scroll: [f32; 2] = [0.0; 2], key("Scroll", FREQUENCY).also_called(&["pan", "speed"]);
    }
}

impl UvTransform {
    pub(crate) fn is_identity(&self) -> bool {
        self.scale == [1.0; 2] && self.offset == [0.0; 2] && !self.scrolls()
    }

    pub(crate) fn scrolls(&self) -> bool {
        self.scroll != [0.0; 2]
    }

    /// Whether the texture scrolls or tiles along this `axis`.
    pub(crate) fn repeats(&self, axis: usize) -> bool {
        self.scroll[axis] != 0.0 || !(0.0..=1.0).contains(&self.scale[axis])
    }
}

settings! {
    /// A second texture, which multiplies the opacity.
    pub struct OpacityMask {
        /// A picture. Where it is black or clear, nothing is drawn.
        texture: Texture = Texture::named("noise"), key("Texture", NONE);
        /// How it is laid.
        uv: UvTransform = UvTransform::default(), key("Tiling and scroll", NONE);
    }
}

settings! {
    /// Eats a particle away by a mask, from its darkest parts to its brightest.
    pub struct Dissolve {
        /// A picture, whose brightness says how long each part lasts.
        mask: Texture = Texture::named("noise"), key("Mask", NONE);
        /// How much is gone, over the life.
        amount: Curve<f32> = Curve::even([0.0, 1.0]), key("Amount", FRACTION);
        /// The range of brightness over which the edge fades.
        softness: f32 = 0.1, key("Softness", FRACTION);
        /// The colour that the edge takes, in place of the particle's, as far as it is opaque.
        edge_color: Color = Color::rgba(0.0, 0.0, 0.0, 0.0), key("Edge colour", NONE);
    }
}

choice! {
    /// Which way a particle faces.
    pub enum Facing {
        /// Towards the camera. A mesh flies with its +x ahead.
        Camera = "camera",
        /// Upright along the look's `axis`, turning about that to the camera.
        Axis = "axis",
        /// Flat, with the look's `axis` as its normal.
        Fixed = "fixed",
        /// With its top ahead, turning about that to the camera.
        Velocity = "velocity",
    }
}

choice! {
    /// Which way a texture or a mesh points, as it was made. In a texture, x is to the right and y is up.
    pub enum Forward {
        /// +x.
        X = "x",
        /// +y.
        Y = "y",
        /// +z.
        Z = "z",
        /// −x.
        MinusX = "-x",
        /// −y.
        MinusY = "-y",
        /// −z.
        MinusZ = "-z",
    }
}

impl Forward {
    pub(crate) fn vector(self) -> [f32; 3] {
        let sign = if (self as usize) < 3 { 1.0 } else { -1.0 };
        std::array::from_fn(|axis| if axis == self as usize % 3 { sign } else { 0.0 })
    }
}

/// A particle's width over its height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aspect {
    /// This ratio.
    Ratio(f32),
    /// That of the texture, or of its flipbook's cell.
    Texture,
}

impl Setting for Aspect {
    fn slot(&mut self) -> ValueMut<'_> {
        ValueMut::Aspect(self)
    }
}

choice! {
    /// What a ribbon's tiles keep their place on.
    pub enum Anchor {
        /// They are counted from the newest end, and go with it.
        Head = "head",
        /// They stay where they were laid, as tyre tracks do.
        World = "world",
    }
}

settings! {
    /// Joins the particles into a strip, in order of birth. Trail children make one strip for each parent.
    pub struct Ribbon {
        /// Whether each release is a strip of its own, such as a beam.
        per_release: bool = false, key("One per release", NONE);
        /// Whether each strip goes on from its newest particle to its oldest, as a halo does.
        closed: bool = false, key("Closed", NONE);
        /// Whether it is a curve through its particles, rather than straight lines.
        smooth: bool = true, key("Smooth", NONE).when(&[NO_JITTER]);
        /// How far its middle strays from the particles on average, in random steps. Its ends stay.
        jitter: f32 = 0.0, key("Jitter", LENGTH);
        /// The length after which the texture repeats. Without it, the texture is stretched over the whole strip.
        tile: Option<f32> = None, key("Tile length", EXTENT);
        /// Whether the tiles go with the newest end, or stay where they were laid.
        anchor: Anchor = Anchor::Head, key("Tile anchor", NONE).when(&[IS_TILED_TRAIL]);
        /// How many times its width the texture moves each second, from the newest particle to the oldest.
        scroll: f32 = 0.0, key("Scroll", FREQUENCY);
    }
}

const NO_JITTER: Condition = condition!(Ignored, "without `jitter`", |ribbon: &Ribbon| ribbon.jitter == 0.0);
const IS_TILED_TRAIL: Condition =
    condition!(Ignored, "with `tile`, and without `closed` or `per_release`", Ribbon::is_tiled_trail);

impl Ribbon {
    fn is_tiled_trail(&self) -> bool {
        self.tile.is_some() && !self.closed && !self.per_release
    }

    pub(crate) fn is_anchored_to_world(&self) -> bool {
        self.anchor == Anchor::World && self.is_tiled_trail()
    }

    pub(crate) fn repeats_texture(&self) -> bool {
        self.tile.is_some() || self.scroll != 0.0
    }
}
