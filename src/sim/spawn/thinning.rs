//! Leaves out births evenly. Those that are left keep their birth numbers, and so are the particles that they would have
//! been anyway. The others cost nothing.

/// A share of 1.
const WHOLE: u64 = 1 << 32;

/// Birth number `n` is kept if a counter that gains the share with each birth passes a whole number at it.
#[derive(Clone, Copy)]
pub(super) struct Thinning {
    share: u64,
    /// The counter's fraction before the first of these births.
    phase: u64,
}

impl Thinning {
    /// For the births from `first_id` on. A `salt` keeps instances from all being born in step.
    #[inline]
    pub fn new(share: f32, first_id: u64, salt: u32) -> Self {
        let share = ((f64::from(share) * WHOLE as f64) as u64).min(WHOLE);
        Self { share, phase: first_id.wrapping_mul(share).wrapping_add(salt.into()) % WHOLE }
    }

    #[inline(always)]
    pub fn keeps_all(self) -> bool {
        self.share == WHOLE
    }

    /// How many are kept of the first so many `births`.
    #[inline(always)]
    pub fn kept(self, births: u64) -> u64 {
        if self.keeps_all() {
            return births;
        }
        ((u128::from(births) * u128::from(self.share) + u128::from(self.phase)) >> 32) as u64
    }

    /// Which of the births is kept after so many others. There must be one.
    #[inline(always)]
    pub fn birth(self, kept: u64) -> u64 {
        if self.keeps_all() { kept } else { ((kept + 1) * WHOLE - self.phase - 1) / self.share }
    }
}
