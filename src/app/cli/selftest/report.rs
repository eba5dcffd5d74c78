//! What `selftest` found, as text to paste into a bug report, and as JSON.

use crate::app::render_path::PointQuirks;
use crate::gl::Gl;
use serde_json::{Value, json};
use std::env::consts::{ARCH, OS};
use std::io::Write;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct SelftestReport {
    pub gl: Gl,
    pub rows: Vec<ReportRow>,
    pub point_quirks: PointQuirks,
}

pub struct ReportRow {
    pub path: &'static str,
    pub outcome: PathResult,
}

pub enum PathResult {
    /// The driver does not offer the path, which is no fault.
    Absent {
        reason: String,
    },
    Drawn {
        scenes: usize,
        failures: Vec<Failure>,
    },
}

pub struct Failure {
    pub scene: &'static str,
    pub cause: String,
}

impl SelftestReport {
    pub fn wrong_paths(&self) -> usize {
        self.rows
            .iter()
            .filter(|row| matches!(&row.outcome, PathResult::Drawn { failures, .. } if !failures.is_empty()))
            .count()
    }

    fn notes(&self) -> Vec<&'static str> {
        let by_depth = "this driver attenuates fixed points by depth, where OpenGL says distance. Only the fixed \
                        pipeline shows it";
        self.point_quirks.attenuate_by_depth.then_some(by_depth).into_iter().collect()
    }

    pub fn write_text(&self, out: &mut impl Write) -> std::io::Result<()> {
        let [renderer, vendor, version] = [&self.gl.driver.renderer, &self.gl.vendor(), &self.gl.driver.version];
        writeln!(out, "gnist {VERSION} on {OS} {ARCH}\n{renderer} by {vendor}\nOpenGL {version}\n")?;
        for ReportRow { path, outcome } in &self.rows {
            match outcome {
                PathResult::Absent { reason } => writeln!(out, "{path:<24}absent  {reason}")?,
                PathResult::Drawn { scenes, failures } if failures.is_empty() => {
                    writeln!(out, "{path:<24}right   {scenes} scenes")?
                }
                PathResult::Drawn { scenes, failures } => {
                    writeln!(out, "{path:<24}WRONG   {} of {scenes} scenes", failures.len())?;
                    failures.iter().try_for_each(|Failure { scene, cause }| writeln!(out, "    {scene}: {cause}"))?;
                }
            }
        }
        writeln!(out)?;
        self.notes().iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
        match self.wrong_paths() {
            0 => writeln!(out, "Every path that this driver offers draws right."),
            _ => writeln!(out, "Please put all of this text in a bug report."),
        }
    }

    pub fn json(&self) -> Value {
        let failure = |Failure { scene, cause }: &Failure| json!({ "scene": scene, "cause": cause });
        let row = |ReportRow { path, outcome }: &ReportRow| match outcome {
            PathResult::Absent { reason } => json!({ "path": path, "result": "absent", "reason": reason }),
            PathResult::Drawn { scenes, failures } => json!({
                "path": path,
                "result": if failures.is_empty() { "right" } else { "wrong" },
                "scenes": scenes,
                "failures": failures.iter().map(failure).collect::<Vec<_>>(),
            }),
        };
        json!({
            "gnist": VERSION,
            "platform": format!("{OS} {ARCH}"),
            "renderer": self.gl.driver.renderer,
            "vendor": self.gl.vendor(),
            "opengl": self.gl.driver.version,
            "passed": self.wrong_paths() == 0,
            "paths": self.rows.iter().map(row).collect::<Vec<_>>(),
            "notes": self.notes(),
        })
    }
}
