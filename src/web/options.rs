//! The plain objects that calls take, and their types.

use super::{chosen, exactly};
use crate::error::suggest;
use crate::{Collider, ColliderKind, Error, Mesh, Pose, Response, Result, Spawn};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Object;

pub const ORIGIN: Pose = Pose::at([0.0; 3]);

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Pose")]
    pub type PoseObject;
    #[wasm_bindgen(method, getter)]
    fn position(this: &PoseObject) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter)]
    fn rotation(this: &PoseObject) -> Option<Vec<f32>>;

    #[wasm_bindgen(typescript_type = "Spawn", extends = PoseObject)]
    pub type SpawnObject;
    #[wasm_bindgen(method, getter)]
    fn scale(this: &SpawnObject) -> Option<f32>;
    #[wasm_bindgen(method, getter)]
    fn tint(this: &SpawnObject) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter)]
    fn layer(this: &SpawnObject) -> Option<i32>;
    #[wasm_bindgen(method, getter)]
    fn seed(this: &SpawnObject) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn tag(this: &SpawnObject) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn important(this: &SpawnObject) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn keep(this: &SpawnObject) -> Option<bool>;

    #[wasm_bindgen(typescript_type = "Collider")]
    pub type ColliderObject;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &ColliderObject) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn point(this: &ColliderObject) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter)]
    fn normal(this: &ColliderObject) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter)]
    fn radius(this: &ColliderObject) -> Option<f32>;
    #[wasm_bindgen(method, getter, js_name = halfSize)]
    fn half_size(this: &ColliderObject) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter)]
    fn angles(this: &ColliderObject) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter)]
    fn triangles(this: &ColliderObject) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter)]
    fn inside(this: &ColliderObject) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn response(this: &ColliderObject) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn restitution(this: &ColliderObject) -> Option<f32>;
    #[wasm_bindgen(method, getter)]
    fn friction(this: &ColliderObject) -> Option<f32>;
}

fn vector<const N: usize>(given: Option<Vec<f32>>, name: &str, default: [f32; N]) -> Result<[f32; N]> {
    given.map_or(Ok(default), |numbers| exactly(&numbers, name))
}

/// One that a double holds exactly.
pub fn whole(number: f64, name: &str) -> Result<u64> {
    let is_whole = (0.0..=2_f64.powi(53)).contains(&number) && number.fract() == 0.0;
    is_whole
        .then_some(number as u64)
        .ok_or_else(|| Error::setting(name, format!("must be a whole number from 0, but is {number}")))
}

/// A misspelt property, or an array in place of an object, would otherwise do nothing in silence.
fn require_known(object: &JsValue, name: &str, known: &[&str]) -> Result<()> {
    if !object.is_object() || object.is_array() {
        return Err(Error::setting(name, format!("must be an object, such as {{ {}: … }}", known[0])));
    }
    let keys = Object::keys(object.unchecked_ref::<Object>());
    let unknown = keys.iter().filter_map(|key| key.as_string()).find(|key| !known.contains(&key.as_str()));
    unknown.map_or(Ok(()), |key| Err(Error::setting(name, format!("has no `{key}`; {}", suggest(&key, known)))))
}

impl PoseObject {
    /// What it leaves out is as in `otherwise`.
    pub fn read(&self, otherwise: Pose) -> Result<Pose> {
        require_known(self, "pose", &["position", "rotation"])?;
        self.laid_over(otherwise)
    }

    fn laid_over(&self, otherwise: Pose) -> Result<Pose> {
        let pose = Pose::at(vector(self.position(), "position", otherwise.position)?);
        Ok(pose.with_quaternion(vector(self.rotation(), "rotation", otherwise.rotation)?))
    }
}

impl SpawnObject {
    pub fn read(&self) -> Result<Spawn> {
        require_known(
            self,
            "spawn",
            &["position", "rotation", "scale", "tint", "layer", "seed", "tag", "important", "keep"],
        )?;
        let spawn = Spawn::at(self.laid_over(ORIGIN)?)
            .scale(self.scale().unwrap_or(1.0))
            .tint(vector(self.tint(), "tint", [1.0; 4])?.into())
            .layer(self.layer().unwrap_or(0))
            .tag(whole(self.tag().unwrap_or(0.0), "tag")?);
        let spawn = self.seed().map_or(Ok(spawn), |seed| whole(seed, "seed").map(|seed| spawn.seed(seed)))?;
        let spawn = if self.important() == Some(true) { spawn.important() } else { spawn };
        Ok(if self.keep() == Some(true) { spawn.keep() } else { spawn })
    }
}

impl ColliderObject {
    pub fn read(&self) -> Result<Collider> {
        use ColliderKind::{Box, Plane, Sphere};
        let forms = ["kind", "point", "normal", "radius", "halfSize", "angles", "triangles", "inside"];
        require_known(self, "collider", &[&forms[..], &["response", "restitution", "friction"]].concat())?;
        let kinds = [("plane", Plane), ("sphere", Sphere), ("box", Box), ("mesh", ColliderKind::Mesh)];
        let responses = [("bounce", Response::Bounce), ("stick", Response::Stick), ("die", Response::Die)];
        let plain = Collider::default();
        let kind = chosen(&kinds, &self.kind().unwrap_or_default(), "kind")?;
        Ok(Collider {
            kind,
            point: vector(self.point(), "point", plain.point)?,
            normal: vector(self.normal(), "normal", plain.normal)?,
            radius: self.radius().unwrap_or(plain.radius),
            size: vector(self.half_size(), "halfSize", plain.size)?,
            rotation: vector(self.angles(), "angles", plain.rotation)?,
            mesh: if kind == ColliderKind::Mesh { self.mesh()? } else { plain.mesh.clone() },
            inside: self.inside().unwrap_or(plain.inside),
            response: self.response().map_or(Ok(plain.response), |word| chosen(&responses, &word, "response"))?,
            restitution: self.restitution().unwrap_or(plain.restitution),
            friction: self.friction().unwrap_or(plain.friction),
            ..plain
        })
    }

    fn mesh(&self) -> Result<Mesh> {
        let numbers = self.triangles().unwrap_or_default();
        let triangles = bytemuck::try_cast_slice(&numbers);
        Mesh::from_triangles(triangles.map_err(|_| Error::setting("triangles", "must have nine numbers for each"))?)
    }
}
