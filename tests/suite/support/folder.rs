//! A fresh folder in which to run the program, with no display and with every OpenGL error fatal.

use image::RgbaImage;
use std::path::PathBuf;
use std::process::{Command, Output};

/// Many tests hold figures that are exact on llvmpipe, so they ask for it even on a machine with a graphics card.
pub const LLVMPIPE: [(&str, &str); 2] = [("LIBGL_ALWAYS_SOFTWARE", "1"), ("GALLIUM_DRIVER", "llvmpipe")];

pub struct Folder {
    work: tempfile::TempDir,
    /// What the window remembers between runs.
    state: tempfile::TempDir,
}

impl Folder {
    /// It holds `square.png`, a texture that is white all over.
    pub fn new() -> Self {
        let folder = Self { work: tempfile::tempdir().unwrap(), state: tempfile::tempdir().unwrap() };
        RgbaImage::from_pixel(8, 8, image::Rgba([255; 4])).save(folder.path("square.png")).unwrap();
        folder
    }

    /// With `s.toml` made of the keys of one `system` and whatever follows them.
    pub fn with(system: &str) -> Self {
        let folder = Self::new();
        folder.write("s.toml", super::text(system));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.work.path().join(name)
    }

    pub fn has_unsaved_work(&self, words: &str) -> bool {
        let mut slots = std::fs::read_dir(self.state.path().join("unsaved")).into_iter().flatten().flatten();
        slots.any(|slot| std::fs::read_to_string(slot.path().join("work.json")).is_ok_and(|work| work.contains(words)))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.work.path()).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gnist"));
        command.args(arguments.split_whitespace()).current_dir(self.work.path()).env("GNIST_GL_DEBUG", "1");
        command.envs(LLVMPIPE).env("GNIST_STATE_DIR", self.state.path()).env("GNIST_OWN_DIALOGS", "1");
        command.envs(super::is_held_to_3_3().then_some(("GNIST_GL_CORE", "1")));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Its standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        finish(&mut self.command(arguments), 0).0
    }

    /// Its standard error.
    #[track_caller]
    pub fn fail(&self, arguments: &str, status: i32) -> String {
        finish(&mut self.command(arguments), status).1
    }

    /// The standard error of a command that must fail, and leave every file in the folder as it was.
    #[track_caller]
    pub fn refuse(&self, arguments: &str) -> String {
        let contents = |name: String| {
            let bytes = self.path(&name).is_file().then(|| std::fs::read(self.path(&name)).unwrap());
            (name, bytes)
        };
        let files = || self.names().into_iter().map(contents).collect::<Vec<_>>();
        let before = files();
        let error = self.fail(arguments, 1);
        assert!(files() == before, "`{arguments}` has changed a file");
        error
    }

    /// Under OpenGL 3.3 core, checks that `flags` which need more are refused with the reason, and returns true.
    #[track_caller]
    pub fn bows_out(&self, flags: &str) -> bool {
        let needs = [("fixed", "compatibility context"), ("compute", "OpenGL 4.3"), ("gpu", "OpenGL 4.3")];
        let reason = needs.iter().find(|(word, _)| super::is_held_to_3_3() && flags.contains(word));
        reason
            .inspect(|(_, reason)| {
                super::assert_mentions(&self.fail(&format!("render smoke -o no.png {flags}"), 1), &[reason])
            })
            .is_some()
    }

    /// Those of `all` that this driver has.
    pub fn ways<'a>(&self, all: &[&'a str]) -> Vec<&'a str> {
        all.iter().copied().filter(|flags| !self.bows_out(flags)).collect()
    }

    #[track_caller]
    pub fn render(&self, arguments: &str) -> RgbaImage {
        self.run(&format!("render -o rendered.png {arguments}"));
        self.picture("rendered.png")
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// The rows of `gnist dump`, without the system's name.
    #[track_caller]
    pub fn dump(&self, arguments: &str) -> Vec<Vec<f64>> {
        let row = |line: &str| line.split(',').skip(1).map(|field| field.parse().unwrap()).collect();
        self.run(&format!("dump {arguments}")).lines().skip(1).map(row).collect()
    }
}

/// Standard output and standard error, of a command that must end with `status`.
#[track_caller]
pub fn finish(command: &mut Command, status: i32) -> (String, String) {
    let Output { status: found, stdout, stderr } = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    assert_eq!(found.code(), Some(status), "{command:?}\n{stderr}");
    assert!(!stderr.contains("OpenGL error"), "{stderr}");
    (String::from_utf8_lossy(&stdout).into_owned(), stderr)
}
