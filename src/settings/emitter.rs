//! When particles are born, in what region, and how they set off.

use super::Color;
use super::check::{self, SettingError, require};
use super::keys::{Condition, Section, choice, condition, settings};
use crate::asset::{Mesh, Texture};
use crate::limits;
use std::sync::Arc;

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
        position: [f32; 3] = [0.0; 3], key("Position", PLACE).under(Section::Shape).common(1);
        /// How many are born at a time. Without `interval`, `rate` or `per_distance`, that is one burst.
        release: u32 = 1, key("Count", RELEASE).common(4).when(&[NO_RATE]).also_called(&["amount", "burst", "number"]);
        /// The time between releases.
        interval: Option<f64> = None,
            key("Interval", INTERVAL).common(6).when(&[ROOT_OR_TRAIL]).instead_of(&["per_distance"]);
        /// Births a second, one at a time.
        rate: Option<f64> = None,
            key("Rate", RATE).common(3).when(&[ROOT_OR_TRAIL]).instead_of(&["interval", "release", "per_distance"]);
        /// Releases for each unit of distance that the emitter travels, or for a trail, its parent.
        per_distance: Option<f64> = None, key("Per distance", PER_UNIT).common(5).when(&[ROOT_OR_TRAIL, TRAVELS]);
        /// While it releases, it makes sure in each 1/60 s that so many are alive.
        keep_alive: u32 = 0, key("Keep alive", RELEASE).when(&[NO_PARENTS]);
        /// The time of the first release.
        start: f64 = 0.0, key("Start time", TIME).common(9).also_called(&["delay"]);
        /// For how long it releases.
        duration: Option<f64> = None, key("Duration", TIME).common(10).when(&[GOES_ON]);
        /// How long a particle lives.
        life: f32 = 1.0, key("Lifetime", LIFE).common(7).also_called(&["lifespan", "ttl"]);
        /// The most that a life differs from `life`.
        life_noise: f32 = 0.0, key("Lifetime ±", SECONDS).common(8);
        /// Whether a particle dies when it stops rising, as a firework's shell does.
        end_at_apex: bool = false, key("Die at apex", NONE);
        /// Where the direction comes from.
        launch: Launch = Launch::Angles, key("Launch", NONE).under(Section::Motion).common(3);
        /// The direction as α and β: (0, 0) is down, (180, 0) is up, (90, 0) is +x and (0, 90) is +z.
        angles: [f32; 2] = [180.0, 0.0],
            key("Direction", ANGLE).under(Section::Motion).common(4).when(&[AIMED_OR_TWISTED]).also_called(&["angle"]);
        /// The most that α and β differ from `angles`.
        angle_noise: [f32; 2] = [0.0; 2],
            key("Direction ±", ANGLE_NOISE).under(Section::Motion).when(&[AIMED, HAS_SPEED]);
        /// Half the angle of a round cone about the direction, filled evenly.
        spread: f32 = 0.0,
            key("Spread", HALF_ANGLE).under(Section::Motion).common(5).when(&[HAS_SPEED]).also_called(&["cone"]);
        /// The speed along the direction.
        speed: f32 = 0.0, key("Speed", VELOCITY).under(Section::Motion).common(1);
        /// The most that a speed differs from `speed`.
        speed_noise: f32 = 0.0, key("Speed ±", SPEED_NOISE).under(Section::Motion).common(2);
        /// A velocity that is added to the launch.
        velocity: [f32; 3] = [0.0; 3], key("Added velocity", VELOCITY).under(Section::Motion).common(6);
        /// The most that each axis differs from `velocity`.
        velocity_noise: [f32; 3] = [0.0; 3], key("Velocity ±", SPEED_NOISE).under(Section::Motion).common(7);
        /// A speed around the shape's own y axis, anticlockwise from above.
        swirl: f32 = 0.0, key("Swirl", VELOCITY).under(Section::Motion).when(&[HAS_EXTENT]);
        /// The third angle: it turns the shape and the launch about the direction of `angles`.
        twist: f32 = 0.0, key("Twist", ANGLE).under(Section::Motion);
        /// How fast the third angle grows.
        twist_speed: f32 = 0.0, key("Twist speed", SPIN).under(Section::Motion);
        /// The share of the owner's or the parent's velocity that a particle takes along.
        inherit_velocity: f32 = 0.0,
            key("Inherit velocity", NONE).under(Section::Motion).common(8).when(&[TRAVELS, DOES_NOT_RIDE]);
        /// A colour that particles are given at birth and keep. It multiplies the look's red, green and blue.
        tint: Color = Color::WHITE, key("Tint", NONE).under(Section::Color);
        /// The name of the object that carries and turns the emitter.
        owner: Option<String> = None, key("Attached to", NONE).under(Section::Shape).common(3);
        /// The names of the systems whose particles are this system's parents.
        from: Vec<String> = Vec::new(), key("Parents", NONE).common(1).fixed().also_called(&["sub_emitter", "child"]);
        /// When a parent has children.
        on: Trigger = Trigger::Death,
            key("Trigger", NONE).common(2).fixed().when(&[HAS_PARENTS, TRAIL_HAS_PACE])
                .also_called(&["sub_emitter", "trail"]);
        /// Whether each parent's trail starts at a random point of its interval, so that the trails are not in step.
        stagger: bool = false, key("Stagger", NONE).when(&[IS_TRAIL]);
        /// The region in which particles are born.
        shape: Shape = Shape::default(), key("Shape", NONE).under(Section::Shape).common(2);
    }
    and checked by Self::check_together;
}

const NO_RATE: Condition = condition!(Refused, "without `rate`", |emitter: &Emitter| emitter.rate.is_none());
const NO_PARENTS: Condition = condition!(Refused, "without `from`", |emitter: &Emitter| !emitter.has_parents());
const HAS_PARENTS: Condition = condition!(Ignored, "with `from`", Emitter::has_parents);
const IS_TRAIL: Condition = condition!(Ignored, r#"with `from` and `on = "trail"`"#, Emitter::is_trail);
const ROOT_OR_TRAIL: Condition =
    condition!(Refused, r#"without `from`, or with `on = "trail"`"#, |emitter: &Emitter| {
        !emitter.has_parents() || emitter.is_trail()
    })
    .met_by("on", r#""trail""#);
const TRAIL_HAS_PACE: Condition =
    condition!(Refused, r#"with `rate`, `interval` or `per_distance`, if it is `"trail"`"#, |emitter: &Emitter| {
        !emitter.is_trail() || emitter.period().is_some() || emitter.per_distance.is_some()
    })
    .met_by("rate", "30.0");
const GOES_ON: Condition =
    condition!(Ignored, "with `rate`, `interval`, `per_distance`, `keep_alive` or `from`", |emitter: &Emitter| {
        emitter.is_stream() || emitter.has_parents()
    });
const HAS_SPEED: Condition = condition!(Ignored, "with `speed` or `speed_noise`", Emitter::has_speed);
const AIMED: Condition =
    condition!(Ignored, r#"with `launch = "angles"`"#, |emitter: &Emitter| emitter.launch == Launch::Angles);
const AIMED_OR_TWISTED: Condition =
    condition!(Ignored, r#"with a speed and `launch = "angles"`, or with a twist"#, |emitter: &Emitter| {
        (emitter.launch == Launch::Angles && emitter.has_speed()) || emitter.twist != 0.0 || emitter.twist_speed != 0.0
    });
const DOES_NOT_RIDE: Condition =
    condition!(Ignored, r#"without `space = "parent"`"#, |system: &super::SystemSettings| !system.rides());
/// A file cannot show whether a game will move its effect, so this is no more than a hint.
const TRAVELS: Condition = condition!(
    Hinted,
    "This acts only while the emitter moves: give it an owner, or move the effect in your game.",
    |emitter: &Emitter| emitter.owner.is_some() || emitter.has_parents()
);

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

    /// Whether it is turned down to nothing.
    pub(crate) fn is_idle(&self) -> bool {
        self.keep_alive == 0 && (self.release == 0 || self.rate == Some(0.0) || self.per_distance == Some(0.0))
    }

    pub(crate) fn has_parents(&self) -> bool {
        !self.from.is_empty()
    }

    fn is_trail(&self) -> bool {
        self.has_parents() && self.on == Trigger::Trail
    }

    fn has_speed(&self) -> bool {
        self.speed != 0.0 || self.speed_noise != 0.0
    }

    /// The most releases that fall within any `seconds`.
    pub(crate) fn releases_within(&self, seconds: f64) -> f64 {
        self.period().map_or(1.0, |period| (seconds / period - 1e-4).ceil().max(1.0))
    }

    fn check_together(&self) -> Result<(), SettingError> {
        let ways = [self.rate, self.interval, self.per_distance].iter().flatten().count();
        require(ways <= 1, "rate", "and `interval` and `per_distance` each say when to release: give only one")?;
        let births = self.period().map_or(0.0, |period| f64::from(self.release) / period);
        let cause = format_args!("gives {births:.0} births a second; the limit is {}", limits::BIRTH_RATE);
        require(births <= limits::BIRTH_RATE * 1.000_001, "interval", cause)
    }
}

choice! {
    /// The form of a [`Shape`].
    pub enum ShapeKind {
        /// The emitter's position itself.
        Point = "point",
        /// The straight line from `min` to `max`.
        Line = "line",
        /// The box with the corners `min` and `max`.
        Box = "box",
        /// A ball.
        Sphere = "sphere",
        /// A level, filled circle.
        Disc = "disc",
        /// A level circle.
        Ring = "ring",
        /// A cone with its tip at the origin, which opens upward.
        Cone = "cone",
        /// Straight lines through `points`.
        Outline = "outline",
        /// The opaque or bright parts of `picture`, upright in the xy plane.
        Mask = "mask",
        /// A cylinder that stands on the origin.
        Cylinder = "cylinder",
        /// The surface of `mesh`.
        Mesh = "mesh",
    }
}

settings! {
    /// The region in which particles are born, with the same density everywhere in it.
    pub struct Shape {
        /// The form. It decides which of the other keys apply.
        kind: ShapeKind = ShapeKind::Point, key("Type", NONE);
        /// One corner of a box, or the start of a line.
        min: [f32; 3] = [-1.0; 3], key("First corner", PLACE).when(&[LINE_OR_BOX]);
        /// The opposite corner, or the end of the line.
        max: [f32; 3] = [1.0; 3], key("Second corner", PLACE).when(&[LINE_OR_BOX, ENDS_AT_MAX]);
        /// The name of the object that a line ends on, as a beam does on its target.
        object: Option<String> = None, key("Ends on", NONE).when(&[LINE]);
        /// The radius; for a cone, at its open end; for a mask, half its longer side.
        radius: f32 = 1.0, key("Radius", LENGTH).when(&[HAS_RADIUS]);
        /// The height of a cone or a cylinder.
        height: f32 = 1.0, key("Height", LENGTH).when(&[HAS_HEIGHT]);
        /// An outline's corners.
        points: Arc<[[f32; 3]]> = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]].into(),
            key("Points", PLACE).when(&[OUTLINE]);
        /// Whether an outline returns from its last point to its first.
        closed: bool = true, key("Closed", NONE).when(&[OUTLINE]);
        /// A mask's picture.
        picture: Texture = Texture::default(), key("Picture", NONE).when(&[MASK]);
        /// The triangles to be born on. A mesh from a file keeps its own units.
        mesh: Mesh = Mesh::default(), key("Mesh", NONE).when(&[MESH]);
        /// Whether only the surface is used: the skin of a solid, the edge of a disc or a mask.
        surface: bool = false, key("Surface only", NONE).when(&[HAS_INSIDE]);
        /// Whether the particles of one release are evenly spaced, rather than random.
        even: bool = false, key("Even spacing", NONE).when(&[USES_SHAPE]);
        /// Stretches the shape along x, y and z, before it is turned: a disc becomes an ellipse.
        scale: [f32; 3] = [1.0; 3], key("Scale", STRETCH).when(&[HAS_EXTENT]);
        /// Turns the shape about x, then y, then z.
        rotation: [f32; 3] = [0.0; 3], key("Rotation", ANGLE).when(&[USES_SHAPE]);
    }
    and checked by Self::check_together;
}

const LINE_OR_BOX: Condition =
    condition!(Absent, "for a line or a box", |shape: &Shape| matches!(shape.kind, ShapeKind::Line | ShapeKind::Box));
const LINE: Condition = condition!(Absent, "for a line", |shape: &Shape| shape.kind == ShapeKind::Line);
const ENDS_AT_MAX: Condition = condition!(Ignored, "without `object`", |shape: &Shape| shape.end_object().is_none());
const HAS_RADIUS: Condition =
    condition!(Absent, "for a sphere, disc, ring, cone, cylinder or mask", |shape: &Shape| {
        use ShapeKind::*;
        matches!(shape.kind, Sphere | Disc | Ring | Cone | Cylinder | Mask)
    });
const HAS_INSIDE: Condition = condition!(Absent, "for a box, sphere, disc, cone, cylinder or mask", |shape: &Shape| {
    use ShapeKind::*;
    matches!(shape.kind, Box | Sphere | Disc | Cone | Cylinder | Mask)
});
const HAS_HEIGHT: Condition = condition!(Absent, "for a cone or a cylinder", |shape: &Shape| {
    matches!(shape.kind, ShapeKind::Cone | ShapeKind::Cylinder)
});
const MESH: Condition = condition!(Absent, "for a mesh", |shape: &Shape| shape.kind == ShapeKind::Mesh);
const OUTLINE: Condition = condition!(Absent, "for an outline", |shape: &Shape| shape.kind == ShapeKind::Outline);
const MASK: Condition = condition!(Absent, "for a mask", |shape: &Shape| shape.kind == ShapeKind::Mask);
const HAS_EXTENT: Condition =
    condition!(Ignored, "with a shape other than a point", |emitter: &Emitter| emitter.shape.kind != ShapeKind::Point);
/// Even a point gives each particle a way outward.
const USES_SHAPE: Condition = condition!(
    Ignored,
    r#"with a shape other than a point, or a `launch` other than `"angles"`"#,
    |emitter: &Emitter| { emitter.shape.kind != ShapeKind::Point || emitter.launch != Launch::Angles }
);

impl Shape {
    /// A shape of this kind, with the default measures.
    pub fn new(kind: ShapeKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(crate) fn end_object(&self) -> Option<&str> {
        self.object.as_deref().filter(|_| self.kind == ShapeKind::Line)
    }

    fn check_together(&self) -> Result<(), SettingError> {
        if self.kind == ShapeKind::Mesh {
            check::surface(&self.mesh, self.scale)?;
        }
        let has_length = self.kind != ShapeKind::Outline || self.points.array_windows().any(|[a, b]| a != b);
        require(has_length, "points", "needs at least two different points")?;
        let has_ink = self.kind != ShapeKind::Mask || !self.picture.is_blank();
        require(has_ink, "picture", "is all black or transparent, so no particle has a place on it")
    }
}
