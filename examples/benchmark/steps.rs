//! The step on each workload: beside Godot's, on two threads, and with a part added.

use crate::Effort;
use crate::measure::{in_turn, print_heading, print_row, step};
use crate::peers::{GodotWorkload, godot};
use crate::workloads::*;

/// By now every workload is full, and its first particles have died.
const ON_ONE: &str = "--time 6 --threads 1";
const ON_TWO: &str = "--time 6 --threads 2";

pub fn print(effort: Effort) {
    let storm_on_the_ground = storm("restitution = 0.7");
    print_heading(&[
        "Step, ns for each live particle",
        "One thread",
        "Two threads",
        "One over two",
        "Godot 3",
        "Godot over one",
    ]);
    let row = |name: &str, scene: &str, flags: &str, peer: Option<GodotWorkload>| {
        let [one, two, godot] = in_turn(
            effort.rounds(),
            [&|| step(scene, &format!("{ON_ONE} {flags}")), &|| step(scene, &format!("{ON_TWO} {flags}")), &|| {
                peer.map_or(f64::NAN, godot)
            }],
        );
        print_row(name, [one.median(), two.median(), one.over(&two), godot.median(), godot.over(&one)]);
    };
    row("Fountain", &fountain(MILLION), "", Some(GodotWorkload::Fountain));
    row("Shells", SHELLS, "", None);
    row("Storm", &storm_on_the_ground, "", None);
    row("Storm without its ground", STORM_IN_THE_AIR, "", Some(GodotWorkload::Storm));
    row("1000 torches", TORCH, "--instances 1000", Some(GodotWorkload::Torches));
    row("Trails", TRAILS, "", None);

    print_heading(&["Added to the storm without its ground", "ns", "Times as long"]);
    for (name, scene) in [
        ("A ground that is never hit", storm("point = [0, -1000, 0]")),
        ("A ground to bounce on", storm_on_the_ground),
        ("A ground on which most slide or rest", storm("restitution = 0.2\nfriction = 0.3")),
        ("Turbulence of two octaves", turbulent_storm()),
    ] {
        let [with, without] =
            in_turn(effort.rounds() + 2, [&|| step(&scene, ON_ONE), &|| step(STORM_IN_THE_AIR, ON_ONE)]);
        print_row(name, [with.median(), with.over(&without)]);
    }
}
