//! Instances that nobody can see are not updated. When one wakes, it makes up for the time in one long step, of which
//! only the longest life has to be [simulated](crate::effect::fast_forward).

use super::{Occupant, World};
use crate::draw::view::ViewConstants;
use crate::effect::fast_forward::Pace;
use crate::sim::time::{NEVER, Nanos, nanos, seconds};
use crate::{Instance, Result, View};
use nalgebra::{Vector3, Vector4};

/// A view counts as so much wider than it is, for halos and for sizes in pixels.
const WIDENING: f64 = 1.2;

/// The four sides of a view. Each is a unit normal that points inward, and an offset.
#[derive(Clone, Copy)]
pub(super) struct Frustum([Vector4<f64>; 4]);

impl Frustum {
    fn of(view: &View) -> Result<Self> {
        let matrix = ViewConstants::new(view, 1)?.view_projection.cast::<f64>();
        Ok(Self([(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].map(|(axis, side)| {
            let plane = (matrix.row(3) * WIDENING + matrix.row(axis) * side).transpose();
            plane / plane.xyz().norm()
        })))
    }

    pub fn shift(&mut self, step: Vector3<f64>) {
        self.0.iter_mut().for_each(|plane| plane.w -= plane.xyz().dot(&step));
    }

    #[inline]
    fn misses(&self, ball: &Ball) -> bool {
        self.0.iter().any(|plane| plane.xyz().dot(&ball.centre) + plane.w < -ball.radius)
    }
}

/// Holds all that an instance will ever show, if it is left alone.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub centre: Vector3<f64>,
    radius: f64,
}

impl Ball {
    #[inline]
    fn is_unseen(&self, frustums: &[Frustum]) -> bool {
        !frustums.is_empty() && frustums.iter().all(|frustum| frustum.misses(self))
    }
}

/// Where an instance is on its way to sleep.
#[derive(Clone, Copy, Default)]
pub(super) enum Rest {
    /// The game has had its hands on it, so that its particles may be anywhere.
    #[default]
    Touched,
    /// Until its own clock says this, it may have particles from before that.
    Settling(Nanos),
    Awake(Ball),
    /// Both instants are on the world's clock. By the second, it has finished.
    Asleep {
        ball: Ball,
        since: Nanos,
        until: Nanos,
    },
}

impl World {
    /// Says what the game is about to show: one view, or one for each part of a split screen. Call it before each update.
    /// Instances that cannot show in any of them then sleep, and cost next to nothing. With no views, none sleeps.
    ///
    /// An instance wakes with the particles that playing would have given it. It stays awake while anything listens to
    /// it, and for its longest life after each [`get_mut`](Self::get_mut).
    ///
    /// # Errors
    /// If a view's matrices are not finite or cannot be inverted.
    pub fn set_views(&mut self, views: &[View]) -> Result<&mut Self> {
        views.iter().try_for_each(|view| Frustum::of(view).map(drop))?;
        self.frustums.clear();
        self.frustums.extend(views.iter().flat_map(Frustum::of));
        Ok(self)
    }
}

impl Occupant {
    #[inline]
    pub fn is_asleep(&self) -> bool {
        matches!(self.rest, Rest::Asleep { .. })
    }

    /// Whether it is asleep, and sleeps through an update from `now` on.
    #[inline]
    pub fn sleeps_on(&self, frustums: &[Frustum], now: Nanos) -> bool {
        matches!(&self.rest, Rest::Asleep { ball, until, .. } if now < *until && ball.is_unseen(frustums))
    }

    /// For one that does not sleep on. If it was asleep, it wakes.
    #[inline]
    pub fn falls_asleep(&mut self, frustums: &[Frustum], now: Nanos) -> Result<bool> {
        match self.rest {
            Rest::Asleep { .. } => return self.wake(now).map(|()| false),
            _ if frustums.is_empty() => return Ok(false),
            Rest::Touched => self.rest = Rest::Settling(self.instance.settled_at()),
            Rest::Settling(_) | Rest::Awake(_) => {}
        }
        if matches!(self.rest, Rest::Settling(settled) if self.instance.now >= settled) {
            self.rest = Rest::Awake(self.instance.ball());
        }
        if let Rest::Awake(ball) = self.rest
            && ball.is_unseen(frustums)
            && self.instance.listened.is_empty()
            && (self.instance.is_kept || !self.instance.is_finished())
        {
            self.rest = Rest::Asleep { ball, since: now, until: (now + self.instance.time_left()).min(NEVER) };
            self.instance.is_asleep = true;
        }
        Ok(self.is_asleep())
    }

    /// Brings it up to the world's time, which is `now`.
    #[cold]
    fn wake(&mut self, now: Nanos) -> Result<()> {
        let Rest::Asleep { ball, since, until } = self.rest else { return Ok(()) };
        self.rest = Rest::Awake(ball);
        self.instance.is_asleep = false;
        // What has finished has no particles to get right.
        self.instance.update_by(now - since, if now < until { Pace::Waking } else { Pace::Frame })
    }

    /// The instance, up to date, for the game to change.
    #[inline]
    pub fn touch(&mut self, now: Nanos) -> &mut Instance {
        if self.is_asleep() {
            // Only a clock at its limit fails, and then so does the next update.
            _ = self.wake(now);
        }
        self.rest = Rest::Touched;
        &mut self.instance
    }
}

impl Instance {
    fn longest_memory(&self) -> f64 {
        self.effect.graph.groups.iter().map(|group| self.memory_of(group)).fold(0.0, f64::max)
    }

    /// When all its particles will have been born where it is, and under the settings that it has.
    fn settled_at(&self) -> Nanos {
        let is_moving = self.transform.is_moving() || self.owners.iter().any(|owner| owner.is_being_moved());
        if self.has_begun || is_moving { self.now + nanos(self.longest_memory()) + 1 } else { Nanos::MIN }
    }

    fn ball(&self) -> Ball {
        let centre = (self.site.to_world() * self.transform.goal()).translation.vector;
        Ball { centre, radius: self.reach().into() }
    }

    /// Until it has surely finished, on its caller's clock.
    fn time_left(&self) -> Nanos {
        let roots = self.systems.iter().filter(|system| !system.settings().emitter.has_parents());
        let last_release = roots.map(|system| system.state.compiled.last_release).fold(0.0, f64::max);
        let releasing = if self.hold.is_stopped { 0.0 } else { (last_release - seconds(self.now)).max(0.0) };
        let never_ends = self.hold.is_paused || (self.is_kept && self.is_finished());
        if never_ends { NEVER } else { nanos((releasing + self.longest_memory() + 1e-3) / f64::from(self.time_scale)) }
    }
}
