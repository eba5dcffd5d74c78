//! Many instances, updated and drawn together.

use super::drawing::{DrawList, Renderer, View};
use super::effect::Effect;
use super::options::{ColliderObject, ORIGIN, PoseObject, SpawnObject, whole};
use super::{Text, Throwing, chosen, exactly, list, particle_record, read_text, record};
use crate::EventKind::{self, Apex, Birth, Burst, Collision, Death, Flash, Sound};
use crate::{Instance, Result, SystemId, Value, WorldEvent, YAxis};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::JSON;

const EVENTS: [(&str, EventKind); 7] = [
    ("burst", Burst),
    ("birth", Birth),
    ("apex", Apex),
    ("collision", Collision),
    ("death", Death),
    ("sound", Sound),
    ("flash", Flash),
];

/// All the effects that are playing in a game. Instances and colliders are named by numbers.
///
/// A call that drives an instance returns false if that has ended, and throws only for a wrong argument.
#[wasm_bindgen]
#[derive(Default)]
pub struct World(crate::World);

impl World {
    fn drive(&mut self, instance: f64, change: impl FnOnce(&mut Instance) -> Result<&mut Instance>) -> Throwing<bool> {
        let Ok(handle) = self.0.numbered(instance as u64) else { return Ok(false) };
        change(self.0.get_mut(handle)?)?;
        Ok(true)
    }
}

#[wasm_bindgen]
impl World {
    /// An empty world.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts an instance. It ends by itself once it has finished.
    pub fn spawn(&mut self, effect: &Effect, spawn: Option<SpawnObject>) -> Throwing<f64> {
        let spawn = spawn.map_or(Ok(ORIGIN.into()), |spawn| spawn.read())?;
        Ok(self.0.spawn(&effect.effect, spawn)?.number() as f64)
    }

    /// Plays on for so many seconds. The particles are the same at any frame rate.
    pub fn update(&mut self, seconds: f64) -> Throwing {
        Ok(self.0.update(seconds)?)
    }

    /// Draws every instance over what the bound framebuffer holds.
    pub fn draw(&self, renderer: &mut Renderer, view: &View) -> Throwing {
        Ok(self.0.draw(&mut renderer.0, &view.0).map(drop)?)
    }

    /// Replaces what `list` holds with the world as `view` sees it. It needs no WebGL.
    pub fn fill(&self, list: &mut DrawList, view: &View) -> Throwing {
        Ok(self.0.fill(&mut list.0, &view.0)?)
    }

    /// Makes `view` that of a 2D game, in which a unit is a pixel. It shows `width` by `height` pixels from the least x and
    /// y. The world takes this way of y for its own, and effects stand upright in it.
    #[wasm_bindgen(js_name = view2d)]
    pub fn view_2d(&mut self, view: &mut View, x: f32, y: f32, width: f32, height: f32, is_y_down: bool) {
        view.0 = self.0.view_2d([x, y], [width, height], if is_y_down { YAxis::Down } else { YAxis::Up });
    }

    /// Lets the instances that `view` does not see sleep. Call it whenever the view has moved.
    #[wasm_bindgen(js_name = sleepOutside)]
    pub fn sleep_outside(&mut self, view: &View) -> Throwing {
        Ok(self.0.set_views(&[view.0]).map(drop)?)
    }

    /// How many particles are alive, in all instances that are awake.
    #[wasm_bindgen(getter, js_name = activeCount)]
    pub fn active_count(&self) -> usize {
        self.0.active_count()
    }

    /// How many instances there are.
    #[wasm_bindgen(getter, js_name = instanceCount)]
    pub fn instance_count(&self) -> usize {
        self.0.instance_count()
    }

    /// Thins all effects evenly, so that at most so many particles live. Each releases at most the share `quality`.
    #[wasm_bindgen(js_name = setBudget)]
    pub fn set_budget(&mut self, most_alive: Option<f64>, quality: Option<f32>) -> Throwing {
        let most_alive =
            most_alive.filter(|&count| count != f64::INFINITY).map(|it| whole(it, "mostAlive")).transpose()?;
        self.0.set_quality(quality.unwrap_or(1.0))?.set_budget(most_alive.and_then(|count| count.try_into().ok()));
        Ok(())
    }

    /// Hot reload: each instance of one effect goes on as one of the other, with its particles.
    pub fn replace(&mut self, old_effect: &Effect, new_effect: &Effect) {
        self.0.replace(&old_effect.effect, &new_effect.effect);
    }

    /// Makes this place the new origin, of instances, living particles and colliders.
    #[wasm_bindgen(js_name = shiftOrigin)]
    pub fn shift_origin(&mut self, x: f64, y: f64, z: f64) -> Throwing {
        Ok(self.0.shift_origin([x, y, z]).map(drop)?)
    }

    /// Whether the instance is still there.
    pub fn has(&self, instance: f64) -> bool {
        self.0.numbered(instance as u64).is_ok()
    }

    /// Ends an instance at once, with its particles.
    pub fn remove(&mut self, instance: f64) -> bool {
        self.0.numbered(instance as u64).is_ok_and(|handle| self.0.remove(handle))
    }

    /// Ends every instance at once.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Sets any key of a scene file, or one of the effect's parameters. A string is read as in the file:
    /// `world.set(torch, "flame.look.color", "#40a0ff")`.
    pub fn set(
        &mut self,
        instance: f64,
        key: &Text,
        #[wasm_bindgen(unchecked_param_type = "string | number | boolean | number[]")] value: &JsValue,
    ) -> Throwing<bool> {
        let key = &*read_text(key, "key")?;
        // JSON writes numbers and lists as TOML does.
        let text = value.as_string().or_else(|| JSON::stringify(value).ok()?.as_string()).unwrap_or_default();
        self.drive(instance, |it| it.set(key, Value::toml(&text)))
    }

    /// Sets one of an instance's factors. Each begins as 1.
    #[wasm_bindgen(js_name = setFactor)]
    pub fn set_factor(
        &mut self,
        instance: f64,
        #[wasm_bindgen(unchecked_param_type = "Factor")] factor: &JsValue,
        value: f32,
    ) -> Throwing<bool> {
        let factor = &*read_text(factor, "factor")?;
        let set = chosen(&Instance::FACTORS, factor, "factor")?;
        self.drive(instance, |it| set(it, value))
    }

    /// Multiplies its colours by a red, a green, a blue and an opacity.
    #[wasm_bindgen(js_name = setTint)]
    pub fn set_tint(
        &mut self,
        instance: f64,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] tint: &[f32],
    ) -> Throwing<bool> {
        self.drive(instance, |it| it.set_tint(exactly::<4>(tint, "tint")?.into()))
    }

    /// Pauses, stops or restarts it, and so on.
    pub fn control(
        &mut self,
        instance: f64,
        #[wasm_bindgen(unchecked_param_type = "Command")] command: &JsValue,
    ) -> Throwing<bool> {
        let command = &*read_text(command, "command")?;
        self.drive(instance, chosen(&Instance::COMMANDS, command, "command")?)
    }

    /// Has it reach `pose` by the end of the next update, and leave particles along the way unless it `jumps`. What the pose
    /// leaves out stays as it is.
    #[wasm_bindgen(js_name = move)]
    pub fn move_to(&mut self, instance: f64, pose: &PoseObject, jumps: Option<bool>) -> Throwing<bool> {
        self.drive(instance, |it| {
            let pose = pose.read(it.pose())?;
            if jumps == Some(true) { it.jump_to(pose) } else { it.move_to(pose) }
        })
    }

    /// The same for its object called `name`, such as a beam's target. The pose is in the world.
    #[wasm_bindgen(js_name = moveObject)]
    pub fn move_object(
        &mut self,
        instance: f64,
        name: &Text,
        pose: &PoseObject,
        jumps: Option<bool>,
    ) -> Throwing<bool> {
        let name = &*read_text(name, "name")?;
        self.drive(instance, |it| {
            let pose = it.local_pose(pose.read(ORIGIN)?)?;
            if jumps == Some(true) { it.jump_object(name, pose) } else { it.move_object(name, pose) }
        })
    }

    /// The particles of one of its systems.
    #[wasm_bindgen(unchecked_return_type = "Particle[]")]
    pub fn particles(&self, instance: f64, system: &Text) -> Throwing<Vec<JsValue>> {
        let system = &*read_text(system, "system")?;
        let Ok(handle) = self.0.numbered(instance as u64) else { return Ok(Vec::new()) };
        let instance = self.0.get(handle)?;
        Ok(instance.particles(system.index_in(instance.scene())?).map(particle_record).collect())
    }

    /// Gives the world a collider, which the particles of all its instances hit.
    #[wasm_bindgen(js_name = addCollider)]
    pub fn add_collider(&mut self, collider: &ColliderObject) -> Throwing<f64> {
        Ok(self.0.add_collider(collider.read()?)?.number() as f64)
    }

    /// Has it reach `pose` by the end of the next update, and push what is in its way. Its own point and angles count
    /// from there.
    #[wasm_bindgen(js_name = moveCollider)]
    pub fn move_collider(&mut self, collider: f64, pose: &PoseObject) -> Throwing {
        Ok(self.0.move_collider(self.0.numbered_collider(collider as u64)?, pose.read(ORIGIN)?).map(drop)?)
    }

    /// Returns whether it was there.
    #[wasm_bindgen(js_name = removeCollider)]
    pub fn remove_collider(&mut self, collider: f64) -> bool {
        self.0.numbered_collider(collider as u64).is_ok_and(|handle| self.0.remove_collider(handle))
    }

    /// Asks for events of this kind, from every instance.
    pub fn listen(&mut self, #[wasm_bindgen(unchecked_param_type = "EventKind")] kind: &JsValue) -> Throwing {
        let kind = &*read_text(kind, "kind")?;
        self.0.listen(chosen(&EVENTS, kind, "kind")?);
        Ok(())
    }

    /// The events of the last update that are listened to, in order of time.
    #[wasm_bindgen(getter, unchecked_return_type = "WorldEvent[]")]
    pub fn events(&self) -> Vec<JsValue> {
        self.0.events().iter().map(event_record).collect()
    }
}

fn event_record(WorldEvent { instance, tag, event, sound, flash }: &WorldEvent) -> JsValue {
    record([
        ("kind", EVENTS.iter().find(|(_, kind)| *kind == event.kind).map(|(word, _)| *word).into()),
        ("instance", (instance.number() as f64).into()),
        ("tag", (*tag as f64).into()),
        ("system", event.system.into()),
        ("time", event.time.into()),
        ("position", list(event.position)),
        ("velocity", list(event.velocity)),
        ("volume", sound.map(|sound| sound.volume).into()),
        ("color", flash.map(|flash| list::<4>(flash.color)).into()),
    ])
}
