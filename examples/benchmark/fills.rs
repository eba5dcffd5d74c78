//! What a game's CPU pays for a frame: the step and the filling of a draw list, beside the memory floor.

use crate::Effort;
use crate::baselines::read_and_write;
use crate::measure::{in_turn, measure, print_heading, print_row};
use crate::workloads::{MILLION, RIBBONS, TORCH, torch};

pub fn print(effort: Effort) -> anyhow::Result<()> {
    print_heading(&[
        "Update + fill, for each live particle",
        "One thread, ns",
        "Two threads, ns",
        "Speed-up",
        "Memory floor, ns",
        "Times the floor",
    ]);
    let row = |name: &str, scene: &str, count: usize, flags: &str| {
        let on = |threads: u32| {
            measure(scene, &format!("--fill --time 6 --threads {threads} {flags}"), "frame_ns_per_particle")
        };
        let [one, two, floor] = in_turn(effort.rounds(), [&|| on(1), &|| on(2), &|| read_and_write(count)]);
        print_row(name, [one.median(), two.median(), one.over(&two), floor.median(), one.over(&floor)]);
    };
    let count = 100_000;
    row("Jet of 100,000", &torch(count, ""), count, "");
    row("Jet of a million", &torch(MILLION, ""), MILLION, "");
    row("1000 torches", TORCH, count, "--instances 1000");
    for (name, look) in [
        ("Not square", "aspect = 0.5"),
        ("Lit, and facing its velocity", "aspect = 0.5\nlit = true\nfacing = 'velocity'"),
        ("Stretched", "stretch = 0.05"),
        ("With a scale curve and scrolling", "scale = [[1, 1, 1], [3, 0.5, 1]]\nuv.scroll = [0, 1]"),
        ("In depth order", "blend = 'alpha'"),
    ] {
        row(name, &torch(count, look), count, "");
    }
    row("1000 ribbons of 50 points", RIBBONS, 50_000, "");
    Ok(())
}
