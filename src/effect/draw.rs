//! Draws one instance: its opaque solids, its other objects, and then its systems in the order of the file.

use super::Instance;
use crate::draw::batcher::{Batcher, Part};
use crate::draw::material::Material;
use crate::draw::needs::TargetNeeds;
use crate::draw::vertex::{Vertex, pack_color};
use crate::gl::Destination;
use crate::render::pass::{Particles, Pass};
use crate::{Bounds, Color, DrawList, DrawReport, Object, Order, ParticleSystem, Renderer, Result, View};
use nalgebra::Isometry3;

impl Instance {
    /// Draws it alone over what the bound framebuffer holds, and leaves the OpenGL state as it was.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, if the renderer's context is not current or is not
    /// the one that [`use_gpu`](crate::Player::use_gpu) had, or if the driver runs out of room.
    pub fn draw(&self, renderer: &mut Renderer, view: &View) -> Result<DrawReport> {
        let destination = Destination::query(&renderer.gl)?;
        self.require_gpu_context()?;
        self.draw_to(renderer, view, destination)
    }

    pub(crate) fn draw_to(&self, renderer: &mut Renderer, view: &View, destination: Destination) -> Result<DrawReport> {
        let mut pass = Pass::begin(renderer, view, destination)?;
        pass.begin_layer(&TargetNeeds::of_scene(self.scene()), destination.viewport)?;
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
                Some(pool) if pass.draws_gpu_pools() && crate::gpu::obstacle(system).is_none() => {
                    pass.draw(&material, Particles::GpuPool(pool, &system.state))?;
                }
                _ => pass.draw(&material, Particles::Pool(self.fetch(index).as_ref().unwrap_or(system).view()))?,
            }
        }
        pass.end_layer()?;
        Ok(pass.end())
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

    /// Replaces what `list` holds with this instance as `view` sees it. Particles on the GPU are fetched from there.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, or if the GPU simulation's context is not current.
    pub fn fill(&self, list: &mut DrawList, view: &View) -> Result<()> {
        self.require_gpu_context()?;
        let fetched: Vec<_> = (0..self.systems.len()).map(|index| self.fetch(index)).collect();
        let systems = fetched.iter().zip(&self.systems).map(|(fetched, own)| fetched.as_ref().unwrap_or(own));
        let mut batcher = Batcher::new(view)?;
        batcher.add(self.parts(systems), self.scene());
        batcher.finish(list);
        Ok(())
    }

    /// A box around all that it draws, if it draws anything. Of particles with a `point_size` it holds only the
    /// middles. Particles on the GPU are not counted.
    pub fn bounds(&self) -> Option<Bounds> {
        self.parts(&self.systems).filter_map(|part| part.bounds()).reduce(Bounds::union)
    }

    /// Its objects, and then `systems`, which are its own or copies of them.
    pub(super) fn parts<'a>(
        &'a self,
        systems: impl IntoIterator<Item = &'a ParticleSystem>,
    ) -> impl Iterator<Item = Part<'a>> {
        let objects = self.objects().map(|(object, vertex)| Part::Object(object, vertex));
        objects.chain(systems.into_iter().map(|system| Part::Particles(system.view())))
    }

    /// The objects that have meshes, as they are now in the world.
    pub(crate) fn objects(&self) -> impl Iterator<Item = (&Object, Vertex)> {
        let Color { r, g, b, a } = self.parameters.color;
        let with_meshes = self.scene().objects.iter().enumerate().filter(|(_, object)| object.mesh.is_some());
        with_meshes.map(move |(index, object)| {
            let own = Vertex::of_object(object, self.object_pose(index).cast());
            let [red, green, blue] = own.rgb();
            let color = pack_color([red * r, green * g, blue * b]);
            (object, Vertex { size: object.size * self.transform.scale, color, opacity: own.opacity * a, ..own })
        })
    }

    /// Where an object is now, in the world.
    pub(super) fn object_pose(&self, index: usize) -> Isometry3<f64> {
        let now = self.now.max(0);
        (self.transform.at(now) * self.owners[index].pose(now)).isometry
    }
}
