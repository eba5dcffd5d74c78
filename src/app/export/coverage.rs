//! Where in a picture something is drawn.

use super::Size;
use image::Rgba32FImage;

/// The outermost columns and rows that differ from the background.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coverage {
    pub left: u32,
    pub right: u32,
    pub top: u32,
    pub bottom: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edge {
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

    /// Those of a picture of this `size` that it touches.
    pub fn edges(self, size: Size) -> impl Iterator<Item = Edge> {
        let touches = [self.left == 0, self.right == size.width - 1, self.top == 0, self.bottom == size.height - 1];
        let edges = [Edge::Left, Edge::Right, Edge::Top, Edge::Bottom].into_iter().zip(touches);
        edges.filter_map(|(edge, touches)| touches.then_some(edge))
    }
}
