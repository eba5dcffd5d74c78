//! The tutorials' setters, each a short way to say one [`ParticleSystem::edit`], and tutorial A's link to an owner.

use crate::asset::Texture;
use crate::settings::keys::Table;
use crate::settings::{Color, Curve, Shape, ShapeKind};
use crate::sim::transform::owner::Owner;
use crate::{ParticleSystem, Pose, Result};

/// Each setter takes effect at once, and returns the system, so that calls can be chained.
///
/// # Errors
/// Each refuses a number that is not finite or is out of range, and then changes nothing.
impl ParticleSystem {
    /// The most that may be alive. Lowering it removes none.
    #[doc(alias = "setParticleCount")]
    pub fn set_max_count(&mut self, count: u32) -> Result<&mut Self> {
        self.edit(|system| {
            system.capacity = count;
            system.mark_given("capacity", true);
        })
    }

    /// How many are released at a time. With 0, particles are born only through [`release`](Self::release).
    #[doc(alias = "setReleaseNumber")]
    pub fn set_release_number(&mut self, count: u32) -> Result<&mut Self> {
        self.edit(|system| {
            let emitter = &mut system.emitter;
            let interval = emitter.period().filter(|period| period.is_finite());
            emitter.release = count;
            emitter.interval = interval;
            emitter.rate = None;
        })
    }

    /// The seconds between releases.
    #[doc(alias = "setReleaseInterval")]
    pub fn set_release_interval(&mut self, seconds: f64) -> Result<&mut Self> {
        self.edit(|system| {
            let emitter = &mut system.emitter;
            emitter.interval = Some(seconds);
            emitter.rate = None;
            emitter.per_distance = None;
        })
    }

    /// The seconds that a particle lives.
    #[doc(alias = "setParticleLife")]
    pub fn set_life(&mut self, seconds: f32) -> Result<&mut Self> {
        self.edit(|system| system.emitter.life = seconds)
    }

    /// The seconds over which a particle fades out before it dies.
    #[doc(alias = "setFade")]
    pub fn set_fade(&mut self, seconds: f32) -> Result<&mut Self> {
        self.edit(|system| system.look.fade = seconds)
    }

    /// Tutorial B's size: the width in pixels of a picture 480 high, before attenuation.
    #[doc(alias = "setParticleSize")]
    pub fn set_point_size(&mut self, pixels: f32) -> Result<&mut Self> {
        self.edit(|system| system.look.point_size = Some(Curve::constant(pixels)))
    }

    /// Tutorial A's size, at birth and at death: half the width, in world units.
    pub fn set_size(&mut self, start: f32, end: f32) -> Result<&mut Self> {
        self.edit(|system| (system.look.size, system.look.point_size) = (Curve::even([start, end]), None))
    }

    /// The colour at birth and at death.
    pub fn set_color(&mut self, start: Color, end: Color) -> Result<&mut Self> {
        self.edit(|system| system.look.color = Curve::even([start, end]))
    }

    /// A colour that particles born from now on keep, and multiply their red, green and blue by.
    pub fn set_tint(&mut self, tint: Color) -> Result<&mut Self> {
        self.edit(|system| system.emitter.tint = tint)
    }

    /// Where particles are born. A box moves along with it.
    #[doc(alias = "setInitialPosition")]
    pub fn set_position(&mut self, position: [f32; 3]) -> Result<&mut Self> {
        self.edit(|system| system.emitter.position = position)
    }

    /// Has particles born in the box from the present position to `corner`.
    #[doc(alias = "setBoxCorner")]
    pub fn set_box_corner(&mut self, corner: [f32; 3]) -> Result<&mut Self> {
        self.edit(|system| {
            let max = std::array::from_fn(|axis| corner[axis] - system.emitter.position[axis]);
            system.emitter.shape = Shape { min: [0.0; 3], max, ..Shape::new(ShapeKind::Box) };
        })
    }

    /// The velocity at birth.
    #[doc(alias = "setInitialVelocity")]
    pub fn set_velocity(&mut self, velocity: [f32; 3]) -> Result<&mut Self> {
        self.edit(|system| system.emitter.velocity = velocity)
    }

    /// Tutorial A's launch: the angles α and β in degrees, and the speed. (180, 0) is up.
    pub fn set_launch(&mut self, alpha: f32, beta: f32, speed: f32) -> Result<&mut Self> {
        self.edit(|system| (system.emitter.angles, system.emitter.speed) = ([alpha, beta], speed))
    }

    /// A constant acceleration.
    #[doc(alias = "setGravity")]
    pub fn set_gravity(&mut self, gravity: [f32; 3]) -> Result<&mut Self> {
        self.edit(|system| system.forces.gravity = gravity)
    }

    /// The velocity of the air. Wind acts through air resistance, which is 1 a second unless you have set it.
    #[doc(alias = "setWind")]
    pub fn set_wind(&mut self, wind: [f32; 3]) -> Result<&mut Self> {
        self.edit(|system| system.forces.wind = wind)
    }

    /// Whether the wind blows. Air resistance acts either way.
    #[doc(alias = "setWindState")]
    pub fn set_wind_on(&mut self, on: bool) -> Result<&mut Self> {
        self.edit(|system| system.forces.wind_on = on)
    }

    /// Air resistance: the rate, per second, at which a particle's velocity approaches the wind's.
    pub fn set_drag(&mut self, drag: f32) -> Result<&mut Self> {
        self.edit(|system| {
            system.forces.drag = drag;
            system.forces.mark_given("drag", true);
        })
    }

    /// The picture on each particle.
    #[doc(alias = "setTexture", alias = "Bind_Texture")]
    pub fn set_texture(&mut self, texture: Texture) -> Result<&mut Self> {
        self.edit(|system| system.look.texture = texture)
    }

    /// Links the emitter to an owner at `pose`, which turns and carries its position and its launch. Called again,
    /// it moves the owner: births are spread along the way there during the next update. Particles follow only in
    /// [local space](crate::Space::Local).
    ///
    /// # Errors
    /// If the pose is not finite.
    #[doc(alias = "Link_To_Object")]
    pub fn link(&mut self, pose: Pose) -> Result<&mut Self> {
        let pose = pose.checked()?;
        self.state.transform_mut().owner.get_or_insert(Owner::at(pose)).move_to(pose);
        Ok(self)
    }

    /// Like [`link`](Self::link), but puts the owner at `pose` at once, and lays no trail on the way there.
    ///
    /// # Errors
    /// If the pose is not finite.
    pub fn jump(&mut self, pose: Pose) -> Result<&mut Self> {
        self.state.transform_mut().owner = Some(Owner::at(pose.checked()?));
        self.wrap_after_jump();
        Ok(self)
    }

    /// Takes the emitter off its owner.
    pub fn unlink(&mut self) -> &mut Self {
        self.state.transform_mut().owner = None;
        self
    }
}
