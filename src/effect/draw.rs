//! An instance as the parts that a draw list is filled from: its objects, and then its systems in the order of the file.

use super::Instance;
use crate::draw::batcher::Batcher;
use crate::draw::frame::FillOptions;
use crate::draw::part::{Drawable, Part, PartId};
use crate::draw::vertex::{Vertex, pack_color};
use crate::gl::Destination;
use crate::{Bounds, Color, DrawList, DrawReport, Object, ParticleSystem, Renderer, Result, View};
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
        let gpu_pool = |id: PartId| {
            let system = id.index as usize - self.owners.len();
            Some((self.gpu_pool(system)?, &self.systems[system].state))
        };
        renderer.draw_from(&LoneInstance::of(self, renderer.style.draws_gpu_pools()), &gpu_pool, view, destination)
    }

    /// Replaces what `list` holds with this instance as `view` sees it. Particles on the GPU are fetched from there.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, or if the GPU simulation's context is not current.
    pub fn fill(&self, list: &mut DrawList, view: &View) -> Result<()> {
        self.require_gpu_context()?;
        list.fill_from(&LoneInstance::of(self, false), view, FillOptions::default())
    }

    /// A box around all that it draws, if it draws anything. Of particles with a `point_size` it holds only the
    /// middles. Particles on the GPU are not counted.
    pub fn bounds(&self) -> Option<Bounds> {
        self.shown_parts().filter_map(|index| self.part(index).bounds()).reduce(Bounds::union)
    }

    /// The same for one system.
    #[cfg(feature = "app")]
    pub(crate) fn system_bounds(&self, system: usize) -> Option<Bounds> {
        self.part(self.owners.len() + system).bounds()
    }

    /// Gives `batcher` its parts, as `part` finds them. `slot` and `serial` are its own in a world.
    pub(super) fn add_to<'a>(
        &self,
        batcher: &mut Batcher<'_>,
        slot: u32,
        serial: u64,
        part: impl Fn(usize) -> Part<'a>,
    ) {
        let material = |index: usize| match index.checked_sub(self.owners.len()) {
            Some(system) => &*self.systems[system].state.compiled.material,
            None => &self.effect.object_materials[index],
        };
        let with_material =
            |index: usize| (PartId { instance: slot, index: index as u32 }, material(index), part(index));
        batcher.add(
            self.layer,
            serial,
            &self.effect.needs,
            self.effect.scene.precision,
            self.shown_parts().map(with_material),
        );
    }

    fn shown_parts(&self) -> impl Iterator<Item = usize> {
        let objects = &self.effect.scene.objects;
        let systems = (0..self.systems.len()).filter(|system| !self.muted.contains(system));
        (0..objects.len())
            .filter(|&object| objects[object].mesh.is_some())
            .chain(systems.map(|system| objects.len() + system))
    }

    pub(super) fn part(&self, index: usize) -> Part<'_> {
        match index.checked_sub(self.owners.len()) {
            Some(system) => Part::Particles(self.systems[system].view()),
            None => {
                let reach = self.effect.scene.objects[index].mesh.as_ref().map_or(1.0, |mesh| mesh.data.reach);
                Part::Object(self.object_vertex(index), reach)
            }
        }
    }

    /// The objects that have meshes, as they are now in the world.
    #[cfg(feature = "app")]
    pub(crate) fn objects(&self) -> impl Iterator<Item = (&Object, Vertex)> {
        let with_meshes = self.effect.scene.objects.iter().enumerate().filter(|(_, object)| object.mesh.is_some());
        with_meshes.map(|(index, object)| (object, self.object_vertex(index)))
    }

    fn object_vertex(&self, index: usize) -> Vertex {
        let object: &Object = &self.effect.scene.objects[index];
        let Color { r, g, b, a } = self.parameters.color;
        let own = Vertex::of_object(object, self.object_pose(index).cast());
        let [red, green, blue] = own.rgb();
        let color = pack_color([red * r, green * g, blue * b]);
        Vertex { size: object.size * self.transform.scale, color, opacity: own.opacity * a, ..own }
    }

    /// Where an object is now, in the world.
    pub(super) fn object_pose(&self, index: usize) -> Isometry3<f64> {
        let now = self.now.max(0);
        self.site.to_world() * (self.transform.at(now) * self.owners[index].pose(now)).isometry
    }
}

/// An instance that is drawn by itself, and so may have systems on the GPU.
struct LoneInstance<'a> {
    instance: &'a Instance,
    /// For each system, a copy if it is on the GPU and cannot be drawn from there. Empty if there is no GPU.
    fetched: Vec<Option<ParticleSystem>>,
}

impl<'a> LoneInstance<'a> {
    fn of(instance: &'a Instance, draws_gpu_pools: bool) -> Self {
        let stays = |system: usize| draws_gpu_pools && crate::gpu::obstacle(&instance.systems[system]).is_none();
        let fetch = |system: usize| (!stays(system)).then(|| instance.fetch(system)).flatten();
        let systems = if instance.gpu.is_some() { instance.systems.len() } else { 0 };
        Self { instance, fetched: (0..systems).map(fetch).collect() }
    }

    fn part_at(&self, index: usize) -> Part<'_> {
        let on_gpu = index.checked_sub(self.instance.owners.len()).filter(|&it| self.instance.gpu_pool(it).is_some());
        match on_gpu {
            Some(system) => self.fetched[system].as_ref().map_or(Part::OnGpu, |copy| Part::Particles(copy.view())),
            None => self.instance.part(index),
        }
    }
}

impl Drawable for LoneInstance<'_> {
    fn add_to(&self, batcher: &mut Batcher<'_>) {
        self.instance.add_to(batcher, 0, 0, |index| self.part_at(index));
    }

    fn part(&self, id: PartId) -> Part<'_> {
        self.part_at(id.index as usize)
    }
}
