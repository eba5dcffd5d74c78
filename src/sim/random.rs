//! Counter-based random numbers: a pure function of the seed, the system's name, the birth number and the draw.
//!
//! Nothing is stored, so any thread, and `shaders/random.glsl`, can draw any number at any time. These hashes are part
//! of the scene format: to change one is to change every picture.

use std::convert::Infallible;

const GOLDEN: u32 = 0x9e37_79b9;

/// A bijection in which each input bit flips about half of the output bits (the constants of "lowbias32").
#[inline(always)]
fn mix(x: u32) -> u32 {
    let x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

/// The upper 24 bits as a number in 0..1.
#[inline(always)]
pub(crate) fn fraction(bits: u32) -> f32 {
    (bits >> 8) as i32 as f32 * (1.0 / 16_777_216.0)
}

/// What sets one system's numbers apart from another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Salt(pub [u32; 2]);

impl Salt {
    pub fn new(seed: u64, name: &str) -> Self {
        let words = || seed.to_le_bytes().into_iter().chain(name.bytes());
        Self(
            [1, 2].map(|start| words().fold(mix(start), |hash, byte| mix(hash ^ u32::from(byte)).wrapping_add(GOLDEN))),
        )
    }

    #[inline(always)]
    pub fn rng(self, id: u64) -> ParticleRng {
        ParticleRng(mix(mix(id as u32 ^ self.0[0]).wrapping_add(mix((id >> 32) as u32 ^ self.0[1]))))
    }
}

/// What a number is drawn for. A draw of several numbers uses those that follow it.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    Life = 0,
    /// α and β.
    Angles = 1,
    Speed = 3,
    /// Two.
    Spread = 4,
    /// x, y and z.
    Velocity = 6,
    /// Three.
    Shape = 9,
    Size = 12,
    /// Red, green and blue.
    Color = 13,
    Palette = 16,
    Rotation = 17,
    Spin = 18,
    Frame = 19,
    SizeEnd = 20,
    /// Red, green and blue.
    ColorEnd = 21,
    Radial = 24,
    Tangential = 25,
    /// Drawn with the parent's birth number, and the child's name.
    Stagger = 26,
    /// Two.
    Tumble = 27,
    Jitter = 29,
    /// Two for each tween.
    OpacityTween = 64,
    SizeTween = 66,
    RotationTween = 68,
    SteeringSpeed = 70,
    SteeringAngle = 72,
    SteeringX = 74,
    SteeringY = 76,
    /// Both radii, the angle and the speed.
    Orbit = 78,
    /// Its phase, and then one for each of [`FLICKER_STEPS`].
    Flicker = 256,
}

/// A flicker repeats after so many values.
pub(crate) const FLICKER_STEPS: usize = 1 << 16;

/// One particle's random numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ParticleRng(u32);

impl ParticleRng {
    #[inline(always)]
    fn bits(self, counter: u32) -> u32 {
        mix(self.0.wrapping_add(counter.wrapping_mul(GOLDEN)))
    }

    /// The number `part` of `draw`, uniform in 0..1.
    #[inline(always)]
    pub fn unit(self, draw: Draw, part: usize) -> f32 {
        fraction(self.bits(draw as u32 + part as u32))
    }

    /// The same, uniform in −1..1.
    #[doc(alias = "Compute_Noise")]
    #[inline(always)]
    pub fn signed(self, draw: Draw, part: usize) -> f32 {
        self.unit(draw, part) * 2.0 - 1.0
    }

    /// The draws for both ends of a tween.
    #[inline(always)]
    pub fn ends(self, draw: Draw) -> [f32; 2] {
        [self.signed(draw, 0), self.signed(draw, 1)]
    }

    /// All of its numbers in turn.
    pub fn stream(self) -> RandomStream {
        RandomStream { rng: self, counter: 0 }
    }
}

/// A [`rand::Rng`] for things that take many numbers at once: a turbulent field, a sound.
pub(crate) struct RandomStream {
    rng: ParticleRng,
    counter: u32,
}

impl rand::TryRng for RandomStream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.counter = self.counter.wrapping_add(1);
        Ok(self.rng.bits(self.counter))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from(self.try_next_u32()?) << 32 | u64::from(self.try_next_u32()?))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.iter_mut().try_for_each(|byte| self.try_next_u32().map(|bits| *byte = bits as u8))
    }
}
