//! Update + fill in WebAssembly, as Node runs it, against the native code on one thread.

use crate::Effort;
use crate::measure::{in_turn, measure, output, print_heading, print_row};
use crate::workloads::{TORCH, torch};
use anyhow::{Context, Result};
use std::process::Command;

fn in_node(scene: &str, instances: usize) -> Result<f64> {
    let package = std::env::current_exe()?.ancestors().nth(3).context("no build folder")?.join("web/gnist");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/benchmark/web.mjs");
    Ok(output(Command::new("node").arg(script).arg(package).args([scene, &instances.to_string()]))?.trim().parse()?)
}

pub fn print(effort: Effort) -> Result<()> {
    print_heading(&["Update + fill, ns for each live particle", "Native", "WebAssembly", "Times as long"]);
    for (name, scene, instances) in [
        ("Jet of 100,000", torch(100_000, ""), 1),
        ("1000 torches", TORCH.into(), 1000),
        ("In depth order", torch(100_000, "blend = 'alpha'"), 1),
    ] {
        let world = if instances > 1 { format!("--instances {instances}") } else { String::new() };
        let native = || measure(&scene, &format!("--fill --time 6 --threads 1 {world}"), "frame_ns_per_particle");
        let web = || in_node(&scene, instances).inspect_err(|error| eprintln!("Node: {error}")).unwrap_or(f64::NAN);
        let [native, web] = in_turn(effort.rounds(), [&native, &web]);
        print_row(name, [native.median(), web.median(), web.over(&native)]);
    }
    Ok(())
}
