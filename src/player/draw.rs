//! Draws a scene: its opaque solids, its other objects, and then its systems in the order of the file.

use super::Player;
use crate::draw::batcher::{Batcher, Part};
use crate::draw::material::Material;
use crate::draw::needs::TargetNeeds;
use crate::draw::vertex::Vertex;
use crate::gl::Destination;
use crate::render::pass::{Particles, Pass};
use crate::{Camera, DrawList, DrawReport, Object, Order, ParticleSystem, Renderer, Result, View};
use nalgebra::Isometry3;

impl Player {
    /// Draws the scene over what the bound framebuffer holds, and leaves the OpenGL state as it was.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, if the renderer's context is not current or is not
    /// the one that [`use_gpu`](Self::use_gpu) had, or if the driver runs out of room.
    pub fn draw(&self, renderer: &mut Renderer, view: &View) -> Result<DrawReport> {
        let destination = Destination::query(&renderer.gl)?;
        self.require_gpu_context()?;
        self.draw_to(renderer, view, destination)
    }

    pub(crate) fn draw_to(&self, renderer: &mut Renderer, view: &View, destination: Destination) -> Result<DrawReport> {
        let mut pass = Pass::begin(renderer, view, destination, TargetNeeds::of_scene(self.scene()))?;
        let light = &self.scene().light;
        let shown = || self.systems.iter().enumerate().filter(|(index, _)| !self.muted.contains(index));
        let objects: Vec<_> =
            self.objects().map(|(object, vertex)| (Material::of_object(object, light), [vertex])).collect();
        objects.iter().for_each(|(material, vertex)| pass.add_opaque(material, Particles::Vertices(vertex)));
        for (index, system) in shown().filter(|(_, system)| system.settings().look.is_solid()) {
            let fetched = self.fetch(index);
            pass.add_opaque(
                &Material::of(&system.settings().look, light),
                Particles::Pool(fetched.as_ref().unwrap_or(system).view()),
            );
        }
        pass.draw_opaque()?;
        objects.iter().try_for_each(|(material, vertex)| pass.draw_translucent(material, vertex))?;
        let shares_order = |system: &ParticleSystem| system.settings().look.order == Order::Scene;
        let shared = || shown().filter(|(_, system)| shares_order(system));
        let first_shared = shared().next().map(|(index, _)| index);
        for (index, system) in shown() {
            if shares_order(system) {
                if first_shared == Some(index) {
                    self.draw_in_one_order(&mut pass, view, shared().map(|(_, system)| system))?;
                }
                continue;
            }
            let material = Material::of(&system.settings().look, light);
            match self.gpu_pool(index) {
                Some(pool) if pass.draws_gpu_pools() && self.cpu_reason(index).is_none() => {
                    pass.draw(&material, Particles::GpuPool(pool, &system.state))?;
                }
                _ => pass.draw(&material, Particles::Pool(self.fetch(index).as_ref().unwrap_or(system).view()))?,
            }
        }
        pass.end()
    }

    fn draw_in_one_order<'a>(
        &self,
        pass: &mut Pass<'_>,
        view: &View,
        systems: impl Iterator<Item = &'a ParticleSystem>,
    ) -> Result<()> {
        let mut batcher = Batcher::new(view)?;
        let mut list = DrawList::new();
        batcher.skipped_ids = pass.skipped_ids();
        batcher.add(systems.map(|system| Part::Particles(system.view())), self.scene());
        batcher.finish(&mut list);
        list.batches().iter().try_for_each(|batch| pass.draw(&batch.material, Particles::of_batch(&list, batch)))
    }

    /// Replaces what `list` holds with the scene as `view` sees it. Particles on the GPU are fetched from there.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, or if the GPU simulation's context is not current.
    pub fn fill(&self, list: &mut DrawList, view: &View) -> Result<()> {
        self.require_gpu_context()?;
        let fetched: Vec<_> = (0..self.systems.len()).map(|index| self.fetch(index)).collect();
        let systems = fetched.iter().zip(&self.systems).map(|(fetched, own)| fetched.as_ref().unwrap_or(own));
        let objects = self.objects().map(|(object, vertex)| Part::Object(object, vertex));
        let mut batcher = Batcher::new(view)?;
        let parts = objects.chain(systems.map(|system| Part::Particles(system.view())));
        batcher.add(parts, self.scene());
        batcher.finish(list);
        Ok(())
    }

    /// The scene's camera where it is now, which differs only if it follows an object.
    pub fn camera(&self) -> Camera {
        self.placed(&self.scene().camera)
    }

    pub(crate) fn placed(&self, camera: &Camera) -> Camera {
        let shift = self.followed_place(camera);
        let shifted = |place: [f32; 3]| std::array::from_fn(|axis| place[axis] + shift[axis]);
        Camera { eye: shifted(camera.eye), target: shifted(camera.target), follow: None, ..camera.clone() }
    }

    /// Where the object is that `camera` follows, or else the origin.
    pub(crate) fn followed_place(&self, camera: &Camera) -> [f32; 3] {
        let object = camera.follow.as_ref().and_then(|name| self.scene().object_index(name));
        object.map_or([0.0; 3], |index| self.owners[index].pose(self.now.max(0)).translation.vector.cast().into())
    }

    /// The objects that have meshes, where they are now.
    pub(crate) fn objects(&self) -> impl Iterator<Item = (&Object, Vertex)> {
        self.objects_at(Isometry3::identity(), 1.0)
    }

    /// The same, for a scene that lies at `pose` and is scaled.
    pub(crate) fn objects_at(&self, pose: Isometry3<f64>, scale: f32) -> impl Iterator<Item = (&Object, Vertex)> {
        self.scene().objects.iter().zip(&self.owners).filter_map(move |(object, owner)| {
            object.mesh.as_ref()?;
            let mut own = owner.pose(self.now.max(0));
            own.translation.vector *= f64::from(scale);
            Some((object, Vertex { size: object.size * scale, ..Vertex::of_object(object, (pose * own).cast()) }))
        })
    }
}
