//! One particle among boxes, meshes and colliders that move: what carries it, and what it hits next.

use super::body::{Body, Form};
use super::face::{Face, Sweep, skin};
use super::trajectory::{Impact, Obstacles, Stretch};
use super::{Primitive, apply_friction, creeping_speed, project_out, resting_speed};
use crate::asset::bvh::Aabb;
use crate::settings::Response;
use crate::sim::Vec3;
use crate::sim::motion::analytic::Segment;
use crate::sim::simd::length;

/// A place on a body that a particle touches or hits.
#[derive(Clone, Copy)]
struct Touch {
    body: usize,
    surface: Surface,
    /// Towards the particle, in the body's frame.
    normal: Vec3,
}

#[derive(Clone, Copy)]
enum Surface {
    Primitive(Primitive),
    /// With the side that the particle is on: 1 or −1.
    Face(Face, f32),
    /// A box that the particle is on the wrong side of, with the step that frees it.
    Buried(Vec3),
}

impl Touch {
    fn of_face(body: usize, face: &Face, side: f32) -> Self {
        Self { body, surface: Surface::Face(*face, side), normal: face.normal() * side }
    }

    fn of_primitive(body: usize, primitive: &Primitive, place: Vec3) -> Self {
        Self { body, surface: Surface::Primitive(*primitive), normal: primitive.seen_from(place).normal }
    }

    fn is_face(&self, body: usize, face: &Face) -> bool {
        self.body == body && matches!(&self.surface, Surface::Face(own, _) if own.id == face.id)
    }

    /// Whether a particle is stuck here. One that is still coming must hit first, for the sake of its event.
    fn holds(&self, body: &Body, relative: &Segment) -> bool {
        // A body's velocity may change under a particle that is stuck to it.
        let rides = || body.motion.is_some() && !self.has_strayed(relative.position);
        body.material.response == Response::Stick && (relative.velocity.dot(&self.normal) >= 0.0 || rides())
    }

    /// Whether `place` is off the height of rest. Rounding lifts and lowers a particle a little in each step.
    fn has_strayed(&self, place: Vec3) -> bool {
        length(self.step_to(place, 0.5)) > skin(place) / 16.0
    }

    /// The step from `place` to this share of the skin above the surface.
    fn step_to(&self, place: Vec3, share: f32) -> Vec3 {
        match &self.surface {
            Surface::Primitive(primitive) => {
                let point = primitive.seen_from(place);
                point.normal * (share * point.skin - point.distance)
            }
            Surface::Face(face, side) => self.normal * (share * skin(place) - side * face.height_of(place)),
            Surface::Buried(step) => *step,
        }
    }
}

/// A body's part in the present segment.
struct View {
    relative: Segment,
    /// `faces` are all of the body's triangles in this region.
    covered: Aabb,
    faces: Vec<Face>,
}

impl View {
    /// Has `faces` hold all that `segment` may meet within `time`.
    #[inline]
    fn cover(&mut self, body: &Body, segment: &Segment, time: f32) {
        let Form::Triangles(triangles) = &body.form else { return };
        if self.covered.min.x <= self.covered.max.x && self.covered.contains(&triangles.region(segment, time, 0.0)) {
            return;
        }
        // A contact turns the acceleration. With room for that, it seldom takes a second search.
        let room = time * time * length(segment.acceleration) + 2.0 * skin(segment.position);
        self.covered = triangles.region(segment, time, room);
        triangles.gather(&self.covered, &mut self.faces);
    }
}

/// Lists that are kept from one particle to the next, so that none allocates.
#[derive(Default)]
pub(super) struct LevelScratch {
    views: Vec<View>,
    touches: Vec<Touch>,
    /// The touches that it presses on. Their bodies all move alike.
    carriers: Vec<Touch>,
}

pub(super) struct Level<'a> {
    bodies: &'a [Body],
    scratch: &'a mut LevelScratch,
    /// The seconds from the start of the sub-step to that of the particle's path.
    offset: f32,
    hit: Option<Touch>,
    /// Whether friction ends the present segment.
    stops: bool,
    /// The last moving body that it hit or lay on.
    pusher: Option<usize>,
}

impl<'a> Level<'a> {
    pub fn new(bodies: &'a [Body], scratch: &'a mut LevelScratch, segment: &Segment, offset: f32) -> Self {
        if scratch.views.len() < bodies.len() {
            let empty = || View { relative: *segment, covered: Aabb::EMPTY, faces: Vec::new() };
            scratch.views.resize_with(bodies.len(), empty);
        }
        for view in &mut scratch.views {
            view.covered = Aabb::EMPTY;
            view.faces.clear();
        }
        Self { bodies, scratch, offset, hit: None, stops: false, pusher: None }
    }

    /// Gives a newborn that lies right on a triangle a side, and frees one that is leaving a sticky surface.
    pub fn lift_newborn(&mut self, segment: &mut Segment) {
        self.look_around(segment, self.offset, 0.0);
        self.find_touches();
        for index in 0..self.scratch.touches.len() {
            let mut touch = self.scratch.touches[index];
            let body = &self.bodies[touch.body];
            let mut relative = body.relative(segment, self.offset);
            let mut share = None;
            if let (Surface::Face(face, _), Form::Triangles(triangles)) = (touch.surface, &body.form)
                && face.height_of(relative.position).abs() < skin(relative.position) / 8.0
            {
                let speed = relative.velocity.dot(&face.normal());
                let push = relative.acceleration.dot(&face.normal());
                // The front, unless only the back would let it leave or hold it up.
                let prefers_back = speed <= 0.0 && push >= 0.0 && (speed < 0.0 || push > 0.0);
                let is_behind = if triangles.is_solid() { triangles.is_hollow_box() } else { prefers_back };
                touch = Touch::of_face(touch.body, &face, if is_behind { -1.0 } else { 1.0 });
                share = Some(0.5);
            }
            if body.material.response == Response::Stick && relative.velocity.dot(&touch.normal) > 0.0 {
                share = Some(2.0);
            }
            if let Some(share) = share {
                relative.position += touch.step_to(relative.position, share);
                segment.position = body.absolute(&relative, self.offset).position;
            }
        }
    }

    fn look_around(&mut self, segment: &Segment, at: f32, time: f32) {
        for (body, view) in self.bodies.iter().zip(&mut self.scratch.views) {
            let relative = body.relative(segment, at);
            view.relative = relative;
            view.cover(body, &relative, time);
        }
    }

    /// The solid that it is on the wrong side of.
    fn buried_in(&self) -> Option<Touch> {
        self.bodies.iter().zip(&self.scratch.views).enumerate().find_map(|(index, (body, view))| {
            let place = view.relative.position;
            match &body.form {
                Form::Primitive(primitive) => {
                    (primitive.seen_from(place).distance < 0.0).then(|| Touch::of_primitive(index, primitive, place))
                }
                Form::Triangles(triangles) => {
                    let (step, normal) = triangles.way_out(place)?;
                    Some(Touch { body: index, surface: Surface::Buried(step), normal })
                }
            }
        })
    }

    fn find_touches(&mut self) {
        let LevelScratch { views, touches, .. } = &mut *self.scratch;
        touches.clear();
        for (index, (body, view)) in self.bodies.iter().zip(views.iter()).enumerate() {
            let place = view.relative.position;
            if let Form::Primitive(primitive) = &body.form
                && primitive.seen_from(place).touches()
            {
                touches.push(Touch::of_primitive(index, primitive, place));
            }
            for face in view.faces.iter().filter(|face| face.touches(place)) {
                touches.push(Touch::of_face(index, face, 1_f32.copysign(face.height_of(place))));
            }
        }
    }

    /// Chooses the carriers among the touches. Returns the motion that they allow, in their frame, and how long it lasts
    /// before friction stops it.
    fn resolve_contacts(&mut self) -> Option<(Segment, f32)> {
        let LevelScratch { views, touches, carriers } = &mut *self.scratch;
        let body = |touch: &Touch| &self.bodies[touch.body];
        let holds = |touch: &&Touch| touch.holds(body(touch), &views[touch.body].relative);
        if let Some(sticky) = touches.iter().find(holds) {
            carriers.push(*sticky);
            let Segment { position, drag, .. } = views[sticky.body].relative;
            return Some((Segment { drag, ..Segment::still(position) }, f32::INFINITY));
        }
        touches.retain(|touch| body(touch).material.response == Response::Bounce);
        // At a seam, the triangle that it is running into comes first, or else the one that is more level.
        let pressure = |touch: &Touch| {
            let relative = &views[touch.body].relative;
            resting_speed(relative, touch.normal) - relative.velocity.dot(&touch.normal)
        };
        let carries = |touch: &&Touch| {
            let relative = &views[touch.body].relative;
            relative.acceleration.dot(&touch.normal) < 0.0
                && relative.velocity.dot(&touch.normal).abs() <= creeping_speed(relative, touch.normal)
        };
        let first = *touches.iter().filter(carries).max_by(|a, b| pressure(a).total_cmp(&pressure(b)))?;
        let free = views[first.body].relative;
        let mut segment = free;
        project_out(&mut segment, first.normal);
        carriers.push(first);

        // One surface leaves it a plane to move in, two their crease, and three nothing.
        let mut barred = [first.normal, Vec3::zeros()];
        let least_pull = 1e-4 * length(free.acceleration);
        let creeping = creeping_speed(&free, first.normal);
        while carriers.len() < 3 {
            let alike = touches.iter().filter(|touch| body(touch).motion == body(&first).motion);
            let next = alike.filter_map(|touch| {
                let across = barred.iter().fold(touch.normal, |rest, barred| rest - barred * rest.dot(barred));
                let across = across.try_normalize(1e-3)?;
                let pull = -segment.acceleration.dot(&across);
                (pull > least_pull && segment.velocity.dot(&across).abs() <= creeping).then_some((touch, across, pull))
            });
            let Some((touch, across, _)) = next.max_by(|a, b| a.2.total_cmp(&b.2)) else { break };
            project_out(&mut segment, across);
            barred[1] = across;
            carriers.push(*touch);
        }
        let friction = carriers.iter().map(|touch| body(touch).material.friction).fold(0.0, f32::max);
        let stops_in = apply_friction(&mut segment, free.acceleration, friction, carriers.len() == 3);
        Some((segment, stops_in))
    }

    /// Finds the first hit within `time`, and returns when that is, or else `time`.
    fn find_hit(&mut self, mut time: f32) -> f32 {
        let LevelScratch { views, carriers, .. } = &*self.scratch;
        for (index, (body, view)) in self.bodies.iter().zip(views).enumerate() {
            let relative = &view.relative;
            if let Form::Primitive(primitive) = &body.form
                && carriers.iter().all(|carrier| carrier.body != index)
                && primitive.seen_from(relative.position).clearance(relative, time) < 0.0
                && let Some(sooner) = primitive.time_to_hit(relative, time)
            {
                time = sooner;
                self.hit = Some(Touch::of_primitive(index, primitive, relative.after(time).position));
            }
            if view.faces.is_empty() {
                continue;
            }
            let sweep = Sweep::new(relative, time);
            for face in view.faces.iter().filter(|face| !carriers.iter().any(|it| it.is_face(index, face))) {
                if let Some((sooner, side)) = face.first_hit(&sweep).filter(|(sooner, _)| *sooner <= time) {
                    time = sooner;
                    self.hit = Some(Touch::of_face(index, face, side));
                }
            }
        }
        time
    }

    /// Moves `place` to `target`, or as far as it gets without passing a triangle of the bodies that `count`.
    fn nudge(&mut self, place: &mut Vec3, target: Vec3, at: f32, count: impl Fn(usize, &Face) -> bool) {
        let mut share = 1.0_f32;
        for (index, (body, view)) in self.bodies.iter().zip(&mut self.scratch.views).enumerate() {
            let [from, to] = [*place, target].map(|place| body.relative(&Segment::still(place), at).position);
            let step = Segment { velocity: to - from, ..Segment::still(from) };
            view.cover(body, &step, 1.0);
            let sweep = Sweep::new(&step, 1.0);
            let hits = view.faces.iter().filter(|face| count(index, face)).filter_map(|face| face.first_hit(&sweep));
            share = hits.fold(share, |share, (sooner, _)| share.min(sooner));
        }
        *place = if share < 1.0 { place.lerp(&target, share) } else { target };
    }

    /// Puts `segment` at the height at which it would rest on what it touches.
    fn settle(&mut self, touch: &Touch, segment: &mut Segment, at: f32) {
        let body = &self.bodies[touch.body];
        let mut relative = body.relative(segment, at);
        let step = touch.step_to(relative.position, 0.5);
        let skin = skin(relative.position);
        relative.position += step;
        let target = body.absolute(&relative, at).position;
        // One that is deep in a solid is put on its surface, whatever lies between.
        let is_buried = !matches!(touch.surface, Surface::Face(..)) && length(step) > 4.0 * skin;
        if is_buried || matches!(touch.surface, Surface::Buried(_)) {
            segment.position = target;
        } else {
            self.nudge(&mut segment.position, target, at, |body, face| !touch.is_face(body, face));
        }
    }

    /// A path is only nearly a segment in the frame of a body that turns. Close to such a body, the particle goes where
    /// that segment ends, which is known to be on the right side.
    fn follow_turning_bodies(&mut self, end: &mut Segment, length: f32, at: f32) {
        let bodies = self.bodies;
        for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.turns()) {
            let view = &self.scratch.views[index];
            let expected = view.relative.after(length);
            let target = body.absolute(&expected, at).position;
            let error = (target - end.position).norm() + skin(target);
            let is_close = |face: &Face| face.height_of(expected.position).abs() <= error;
            if self.hit.is_some_and(|hit| hit.body == index) || view.faces.iter().any(is_close) {
                self.nudge(&mut end.position, target, at, |other, _| bodies[other].motion != body.motion);
            }
        }
    }
}

impl Obstacles for Level<'_> {
    /// A slide takes a segment for each triangle that it crosses.
    const MOST_SEGMENTS: usize = 64;

    fn plan(&mut self, segment: &mut Segment, now: f32, left: f32) -> Stretch {
        let at = self.offset + now;
        self.scratch.carriers.clear();
        self.stops = false;
        self.look_around(segment, at, left);
        self.hit = self.buried_in();
        if self.hit.is_some() {
            return Stretch { length: 0.0, is_carried: false, is_last: false };
        }
        self.find_touches();
        let mut length = left;
        let mut stops_in = f32::INFINITY;
        if let Some((carried, until_it_stops)) = self.resolve_contacts() {
            stops_in = until_it_stops;
            length = length.min(stops_in);
            let carrier = &self.bodies[self.scratch.carriers[0].body];
            let absolute = carrier.absolute(&carried, at);
            *segment = Segment { position: segment.position, ..absolute };
            if carried.velocity != Vec3::zeros() || carried.acceleration != Vec3::zeros() {
                let sweep = Sweep::new(&carried, length);
                for touch in &self.scratch.carriers {
                    if let Surface::Face(face, _) = &touch.surface {
                        length = length.min(face.time_to_leave(&sweep).unwrap_or(length));
                    }
                }
            }
            for (body, view) in self.bodies.iter().zip(&mut self.scratch.views) {
                let relative = if body.motion == carrier.motion { carried } else { body.relative(segment, at) };
                view.relative = relative;
                view.cover(body, &relative, length);
            }
        }
        let length = self.find_hit(length);
        self.stops = self.hit.is_none() && length >= stops_in;
        let is_carried = !self.scratch.carriers.is_empty();
        Stretch { length, is_carried, is_last: self.hit.is_none() && length >= left }
    }

    fn arrive(&mut self, end: &mut Segment, free: Vec3, stretch: &Stretch, now: f32) -> Option<Impact> {
        let at = self.offset + now;
        let bodies = self.bodies;
        let carried_by = end.acceleration;
        if let Some(carrier) = self.scratch.carriers.first() {
            let mut relative = self.scratch.views[carrier.body].relative.after(stretch.length);
            if self.stops {
                relative.velocity = Vec3::zeros();
            }
            // A straight segment cuts into a curved surface.
            for touch in &self.scratch.carriers {
                if let Surface::Primitive(primitive) = &touch.surface {
                    primitive.keep_contact(&mut relative);
                }
            }
            *end = bodies[carrier.body].absolute(&relative, at);
        }
        self.follow_turning_bodies(end, stretch.length, at);
        for index in 0..self.scratch.carriers.len() {
            let touch = self.scratch.carriers[index];
            let place = bodies[touch.body].relative(end, at).position;
            let is_kept = matches!(touch.surface, Surface::Primitive(_)) && bodies[touch.body].motion.is_none();
            if !is_kept && touch.has_strayed(place) {
                self.settle(&touch, end, at);
            }
        }
        end.acceleration = free;
        let met = self.hit.iter().chain(&self.scratch.carriers).map(|touch| touch.body);
        self.pusher = met.chain(self.pusher).find(|&body| bodies[body].motion.is_some());

        let hit = self.hit?;
        let body = &bodies[hit.body];
        let response = body.material.response;
        self.settle(&hit, end, at);
        let mut relative = body.relative(end, at);
        // What friction or a slope presses against a second surface comes to rest there too, with no event.
        let pressing = body.relative(&Segment { acceleration: carried_by, ..*end }, at);
        let slowest = resting_speed(&relative, hit.normal).max(resting_speed(&pressing, hit.normal));
        let into = -relative.velocity.dot(&hit.normal);
        let is_blow = response != Response::Bounce || into > slowest + 1e-3 * length(relative.velocity);
        body.material.deflect(&mut relative, hit.normal);
        end.velocity = body.absolute(&relative, at).velocity;
        Some(Impact { response, is_blow })
    }

    fn wait(&mut self, segment: &mut Segment, from: f32, to: f32) {
        if let Some(body) = self.pusher.map(|body| &self.bodies[body]) {
            segment.position = body.absolute(&body.relative(segment, self.offset + from), self.offset + to).position;
        }
    }
}
