//! When particles are born, where, and how they set off.

use super::check::{SettingError, require};
use super::keys::{Rules, choice, settings};
use super::{Color, Shape};
use crate::limits;

choice! {
    /// The moment in a parent's life at which its children are born.
    pub enum Trigger {
        /// When it dies, of age or on a collider.
        Death = "death",
        /// When it is born.
        Birth = "birth",
        /// When it stops rising.
        Apex = "apex",
        /// When it hits a collider.
        Collision = "collision",
        /// Every `interval`, or by distance, along its way, starting at its birth.
        Trail = "trail",
    }
}

choice! {
    /// Where a particle's direction comes from.
    pub enum Launch {
        /// From the emitter's `angles`.
        Angles = "angles",
        /// Outward from its place on the shape.
        Outward = "outward",
        /// It is born at the centre, with `speed` times its place on the shape as its velocity: the shape grows.
        Burst = "burst",
    }
}

settings! {
    /// When particles are born, where, and how they set off.
    pub struct Emitter {
        /// Where the shape's origin is: in the world, on the owner, or as an offset from the parent.
        position: [f32; 3] = [0.0; 3], PLACE;
        /// How many are born at a time. Without `interval`, `rate` or `per_distance`, that is one burst.
        release: u32 = 1, RELEASE;
        /// The time between releases.
        interval: Option<f64> = None, INTERVAL;
        /// Births a second, one at a time.
        rate: Option<f64> = None, RATE;
        /// Releases for each unit of distance that the emitter travels, or for a trail, its parent.
        per_distance: Option<f64> = None, PER_UNIT;
        /// While it releases, it makes sure in each 1/60 s that so many are alive.
        keep_alive: u32 = 0, RELEASE;
        /// The time of the first release.
        start: f64 = 0.0, TIME;
        /// For how long it releases.
        duration: Option<f64> = None, TIME;
        /// How long a particle lives.
        life: f32 = 1.0, LIFE;
        /// The most that a life differs from `life`.
        life_noise: f32 = 0.0, SECONDS;
        /// Whether a particle dies when it stops rising, as a firework's shell does.
        end_at_apex: bool = false, NONE;
        /// Where the direction comes from.
        launch: Launch = Launch::Angles, NONE;
        /// The direction as α and β: (0, 0) is down, (180, 0) is up, (90, 0) is +x and (0, 90) is +z.
        angles: [f32; 2] = [180.0, 0.0], ANGLE;
        /// The most that α and β differ from `angles`.
        angle_noise: [f32; 2] = [0.0; 2], ANGLE_NOISE;
        /// Half the angle of a round cone about the direction, filled evenly.
        spread: f32 = 0.0, HALF_ANGLE;
        /// The speed along the direction.
        speed: f32 = 0.0, VELOCITY;
        /// The most that a speed differs from `speed`.
        speed_noise: f32 = 0.0, SPEED_NOISE;
        /// A velocity that is added to the launch.
        velocity: [f32; 3] = [0.0; 3], VELOCITY;
        /// The most that each axis differs from `velocity`.
        velocity_noise: [f32; 3] = [0.0; 3], SPEED_NOISE;
        /// A speed around the shape's own y axis, anticlockwise from above.
        swirl: f32 = 0.0, VELOCITY;
        /// The third angle: it turns the shape and the launch about the direction of `angles`.
        twist: f32 = 0.0, ANGLE;
        /// How fast the third angle grows.
        twist_speed: f32 = 0.0, SPIN;
        /// The share of the owner's or the parent's velocity that a particle takes along.
        inherit_velocity: f32 = 0.0, NONE;
        /// A colour that particles are given at birth and keep. It multiplies the look's red, green and blue.
        tint: Color = Color::WHITE, NONE;
        /// The name of the object that carries and turns the emitter.
        owner: Option<String> = None, NONE;
        /// The names of the systems whose particles are this system's parents.
        from: Vec<String> = Vec::new(), NONE;
        /// When a parent has children.
        on: Trigger = Trigger::Death, NONE;
        /// Whether each parent's trail starts at a random point of its interval, so that the trails are not in step.
        stagger: bool = false, NONE;
        /// The region in which particles are born.
        shape: Shape = Shape::default(), NONE;
    }
}

impl Emitter {
    /// Seconds between releases, whichever key gives them. Infinite at a rate of 0.
    pub(crate) fn period(&self) -> Option<f64> {
        self.rate.map(|rate| 1.0 / rate.abs()).or(self.interval)
    }

    pub(crate) fn longest_life(&self) -> f64 {
        f64::from(self.life + self.life_noise)
    }

    /// Whether it goes on releasing, rather than once.
    pub(crate) fn is_stream(&self) -> bool {
        self.period().is_some() || self.per_distance.is_some() || self.keep_alive > 0
    }

    pub(crate) fn has_parents(&self) -> bool {
        !self.from.is_empty()
    }

    /// The most releases that fall within any `seconds`.
    pub(crate) fn releases_within(&self, seconds: f64) -> f64 {
        self.period().map_or(1.0, |period| (seconds / period - 1e-4).ceil().max(1.0))
    }
}

impl Rules for Emitter {
    fn rivals(&self) -> &'static [[&'static str; 2]] {
        &[["rate", "interval"], ["rate", "release"], ["rate", "per_distance"], ["interval", "per_distance"]]
    }

    fn check(&self) -> Result<(), SettingError> {
        let ways = [self.rate, self.interval, self.per_distance].iter().flatten().count();
        require(ways <= 1, "rate", "and `interval` and `per_distance` each say when to release: give only one")?;
        require(self.rate.is_none() || self.release == 1, "release", "goes with `interval`, not with `rate`")?;
        let births = self.period().map_or(0.0, |period| f64::from(self.release) / period);
        let cause = format_args!("gives {births:.0} births a second; the limit is {}", limits::BIRTH_RATE);
        require(births <= limits::BIRTH_RATE * 1.000_001, "interval", cause)?;
        if self.has_parents() {
            require(self.keep_alive == 0, "keep_alive", "cannot go with `from`: children need a parent")?;
            let trails = self.on == Trigger::Trail;
            let repeats = ways > 0;
            require(!trails || repeats, "on", "is \"trail\", which needs `rate`, `interval` or `per_distance`")?;
            let key = match (self.rate, self.interval) {
                (Some(_), _) => "rate",
                (_, Some(_)) => "interval",
                _ => "per_distance",
            };
            require(trails || !repeats, key, "needs on = \"trail\"; other events release `release` children once")?;
        }
        Ok(())
    }
}
