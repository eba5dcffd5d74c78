//! The layers and the children that the editor offers to start from.

/// What a new layer starts as. Each shows something at once, at the scale of a blank scene.
#[derive(Debug, PartialEq)]
pub struct Preset {
    pub label: &'static str,
    /// The system's.
    pub name: &'static str,
    /// A `key = value` on each line.
    keys: &'static str,
}

impl Preset {
    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.keys.lines().map(|line| line.trim().to_owned())
    }
}

pub const LAYERS: &[Preset] = &[
    Preset {
        label: "Burst",
        name: "burst",
        keys: "emitter.release = 40
               emitter.speed = 3.0
               emitter.spread = 180.0
               look.fade = 0.5",
    },
    Preset {
        label: "Stream",
        name: "stream",
        keys: "emitter.rate = 100.0
               emitter.life = 2.0
               emitter.speed = 2.0
               emitter.spread = 20.0
               look.fade = 0.5",
    },
    Preset {
        label: "Fireball",
        name: "fireball",
        keys: r##"emitter.release = 24
               emitter.life = 0.8
               emitter.life_noise = 0.25
               emitter.speed = 5.0
               emitter.speed_noise = 3.0
               emitter.spread = 180.0
               forces.gravity = [0.0, 5.0, 0.0]
               forces.drag = 5.0
               look.texture = "billow"
               look.blend = "alpha"
               look.color = ["#ffe0a0", "#e86818", "#70280ad0", "#20100800"]
               look.intensity = 1.4
               look.size = { values = [0.35, 0.95], ease = "out" }
               look.size_noise = 0.3
               look.rotation_noise = 180.0"##,
    },
    Preset {
        label: "Smoke",
        name: "smoke",
        keys: r##"emitter.release = 16
               emitter.life = 1.5
               emitter.life_noise = 0.3
               emitter.speed = 3.5
               emitter.speed_noise = 1.5
               emitter.spread = 110.0
               forces.gravity = [0.0, 2.0, 0.0]
               forces.drag = 3.0
               look.texture = "billow"
               look.blend = "alpha"
               look.color = ["#50484800", "#585458b0", "#70707860", "#80808800"]
               look.size = { values = [0.5, 1.1], ease = "out" }
               look.rotation_noise = 180.0
               look.spin_noise = 40.0"##,
    },
    Preset {
        label: "Sparks",
        name: "sparks",
        keys: r##"emitter.release = 40
               emitter.life = 0.7
               emitter.life_noise = 0.3
               emitter.speed = 7.0
               emitter.speed_noise = 3.0
               emitter.spread = 120.0
               forces.gravity = [0.0, -4.0, 0.0]
               forces.drag = 3.0
               look.color = ["#fff0c0", "#ff8020", "#ff300000"]
               look.intensity = 2.0
               look.size = [0.06, 0.03]
               look.stretch = 0.05"##,
    },
    Preset {
        label: "Flash",
        name: "flash",
        keys: r##"emitter.life = 0.35
               look.texture = "star"
               look.color = { values = ["#fff0d0", "#ff802000"], ease = "out" }
               look.intensity = 2.0
               look.size = [1.5, 2.5]"##,
    },
    Preset {
        label: "Shock wave",
        name: "shock-wave",
        keys: r##"emitter.life = 0.5
               look.texture = "shock"
               look.color = ["#fff0d0", "#ff904060", "#80808000"]
               look.size = { values = [0.3, 2.8], ease = "out" }
               look.facing = "fixed""##,
    },
    Preset {
        label: "Flame",
        name: "flame",
        keys: r##"emitter.rate = 60.0
               emitter.life_noise = 0.3
               emitter.speed = 1.0
               emitter.spread = 15.0
               emitter.shape = { kind = "disc", radius = 0.3 }
               forces.gravity = [0.0, 2.5, 0.0]
               look.texture = "flame"
               look.color = ["#ffc06000", "#ff802070", "#e0301040", "#80100000"]
               look.size = [0.5, 0.55, 0.2]
               look.rotation_noise = 20.0"##,
    },
    Preset {
        label: "Column of light",
        name: "column",
        keys: r##"emitter.life = 2.0
               look.mesh = "cylinder"
               look.blend = "add"
               look.texture = "rays"
               look.uv = { scale = [2.0, 0.5], scroll = [0.1, 1.0] }
               look.mask.texture = "fade"
               look.color = "#ffc050"
               look.intensity = 1.5
               look.fade = 0.6
               look.size = 1.0
               look.scale = { values = [[1.0, 1.0, 1.0], [1.0, 4.0, 1.0]], ease = "out" }"##,
    },
    Preset {
        label: "Stretching flare",
        name: "flare",
        keys: r##"emitter.life = 0.5
               look.texture = "spark"
               look.color = "#a0c8ff"
               look.intensity = [4.0, 0.0]
               look.size = 1.2
               look.scale = { values = [[1.0, 1.0, 1.0], [5.0, 0.2, 1.0]], ease = "out" }"##,
    },
    Preset {
        label: "Heat haze",
        name: "haze",
        keys: r##"emitter.rate = 6.0
               emitter.life = 1.6
               emitter.speed = 1.2
               look.blend = "distort"
               look.normal_map = "waves-normals"
               look.color = ["#ffffff00", "#ffffff", "#ffffff00"]
               look.size = 1.0
               look.rotation_noise = 180.0"##,
    },
];

pub const CHILDREN: &[Preset] = &[
    Preset {
        label: "Trail of dots",
        name: "trail",
        keys: r#"emitter.on = "trail"
               emitter.rate = 30.0
               emitter.life = 0.4
               emitter.velocity_noise = 0.2
               look.inherit_color = true
               look.fade = 0.4
               look.size = [0.06, 0.02]"#,
    },
    Preset {
        label: "Ribbon",
        name: "ribbon",
        keys: r#"emitter.on = "trail"
               emitter.rate = 30.0
               emitter.life = 0.3
               look.texture = "comet"
               look.inherit_color = true
               look.fade = 0.3
               look.size = 0.08
               look.ribbon = {}"#,
    },
    Preset {
        label: "Circling motes",
        name: "motes",
        keys: r##"space = "parent"
               emitter.on = "birth"
               emitter.release = 6
               emitter.life = 10.0
               forces.orbit = { axis = [0.0, 1.0, 0.5], radius = 0.5, speed = 540.0 }
               look.color = "#80e0ff"
               look.size = 0.08"##,
    },
    Preset {
        label: "Burst at its death",
        name: "burst",
        keys: "emitter.release = 8
               emitter.life = 0.4
               emitter.speed = 1.0
               emitter.spread = 180.0
               look.fade = 0.3
               look.size = 0.05",
    },
];
