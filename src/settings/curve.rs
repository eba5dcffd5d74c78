//! A value that changes over a particle's life.

/// A value over a particle's life: keys joined by straight lines, and level before the first and after the last.
///
/// ```
/// use gnist::{Color, Curve};
/// let mut look = gnist::Look::default();
/// look.color = Curve::even([Color::rgb(1.0, 1.0, 0.0), Color::rgba(0.0, 1.0, 0.0, 0.0)]);
/// look.size = Curve::even([0.0, 0.1]).with_key(0.2, 0.5); // swells quickly, then shrinks
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<T> {
    pub(crate) keys: Vec<CurveKey<T>>,
}

/// One key of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurveKey<T> {
    /// Age divided by life.
    pub at: f32,
    /// The value there.
    pub value: T,
}

impl<T> Curve<T> {
    /// The same value from birth to death.
    pub fn constant(value: T) -> Self {
        Self::even([value])
    }

    /// Values spread evenly from birth to death.
    pub fn even(values: impl IntoIterator<Item = T>) -> Self {
        let values: Vec<T> = values.into_iter().collect();
        let count = values.len();
        Self { keys: values.into_iter().enumerate().map(|(i, value)| CurveKey { at: even(i, count), value }).collect() }
    }

    /// Adds a key at the share `at` of the life, from 0 to 1.
    #[must_use]
    pub fn with_key(mut self, at: f32, value: T) -> Self {
        self.keys.insert(self.keys.partition_point(|key| key.at <= at), CurveKey { at, value });
        self
    }

    /// Its keys, from birth to death.
    pub fn keys(&self) -> &[CurveKey<T>] {
        &self.keys
    }

    pub(crate) fn is_even(&self) -> bool {
        self.keys.iter().enumerate().all(|(i, key)| key.at == even(i, self.keys.len()))
    }

    /// Evaluates one `channel` of the curve at each of `shares` of the life. One pass per key, so that it vectorises.
    #[inline(always)]
    pub(crate) fn sample(&self, channel: impl Fn(&T) -> f32, shares: &[f32], out: &mut [f32]) {
        if let [only] = &self.keys[..] {
            out.fill(channel(&only.value));
        }
        for (index, [left, right]) in self.keys.array_windows().enumerate() {
            let from = channel(&left.value);
            let to = channel(&right.value);
            let start = left.at;
            let end = right.at;
            let slope = (to - from) / (end - start).max(1e-12);
            let is_first = index == 0;
            for (out, &share) in out.iter_mut().zip(shares) {
                let between = if share >= end { to } else { from + slope * (share - start) };
                // Adding 0 keeps the compiler from making this a masked store, which many processors are slow at.
                let before = if is_first { from } else { *out + 0.0 };
                *out = if share >= start { between } else { before };
            }
        }
    }
}

fn even(index: usize, count: usize) -> f32 {
    index as f32 / (count.max(2) - 1) as f32
}

impl<T: Default> Default for Curve<T> {
    fn default() -> Self {
        Self::constant(T::default())
    }
}
