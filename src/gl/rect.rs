//! A rectangle of pixels.

/// A part of a framebuffer, in pixels from its lower left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn of_size([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width: width as i32, height: height as i32 }
    }

    pub fn size(self) -> [u32; 2] {
        [self.width as u32, self.height as u32]
    }

    /// In pixels.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// Left, bottom, right and top.
    pub fn edges(self) -> [i32; 4] {
        [self.x, self.y, self.x + self.width, self.y + self.height]
    }

    /// The same part of the viewport `to` as this is of the viewport `from`, which is as large.
    pub fn moved(self, from: Self, to: Self) -> Self {
        Self { x: self.x - from.x + to.x, y: self.y - from.y + to.y, ..self }
    }

    pub fn grown(self, margin: i32) -> Self {
        Self {
            x: self.x - margin,
            y: self.y - margin,
            width: self.width + 2 * margin,
            height: self.height + 2 * margin,
        }
    }

    /// The least that holds both.
    pub fn joined(self, other: Self) -> Self {
        let [x, y] = [self.x.min(other.x), self.y.min(other.y)];
        let [right, top] = [2, 3].map(|edge| self.edges()[edge].max(other.edges()[edge]));
        Self { x, y, width: right - x, height: top - y }
    }

    pub fn within(self, other: Self) -> Self {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        let right = (self.x + self.width).min(other.x.saturating_add(other.width));
        let top = (self.y + self.height).min(other.y.saturating_add(other.height));
        Self { x, y, width: right.saturating_sub(x).max(0), height: top.saturating_sub(y).max(0) }
    }
}
