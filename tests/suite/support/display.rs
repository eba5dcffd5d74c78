//! The real window, on an X server of the test's own.

use super::Folder;
use image::{Rgba, RgbaImage};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const WIDGET_LOG: &str = "widgets.log";
pub const SCREEN: [u32; 2] = [900, 600];

/// A process that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Asks until there is an answer. The time allowed only ends a test that would hang.
#[track_caller]
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match ask() {
            Some(answer) => return answer,
            None => assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}"),
        }
        std::thread::sleep(Duration::from_millis(30));
    }
}

pub struct Window<'a> {
    program: Process,
    _server: Process,
    display: String,
    id: String,
    folder: &'a Folder,
}

impl<'a> Window<'a> {
    pub fn open(folder: &'a Folder, arguments: &str) -> Self {
        Self::open_with(folder, folder.command(&format!("{arguments} --size {}x{}", SCREEN[0], SCREEN[1])))
    }

    /// Standard output goes to `out.txt`.
    pub fn open_with(folder: &'a Folder, mut command: Command) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nocursor",
            "-screen",
            "0",
            &format!("{}x{}x24", SCREEN[0], SCREEN[1]),
        ]);
        server.arg("-fbdir").arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is not installed; ./run test installs it"));
        let display =
            format!(":{}", BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap());
        command.env("DISPLAY", &display).stdout(std::fs::File::create(folder.path("out.txt")).unwrap());
        let _ = std::fs::remove_file(folder.path(WIDGET_LOG));
        command.env("GNIST_WIDGETS", folder.path(WIDGET_LOG));
        let program = Process(command.spawn().unwrap());
        let mut window = Self { program, _server: server, display, id: String::new(), folder };
        window.id = eventually("the window is there", || {
            Some(window.xdotool("search --name .gnist")).filter(|id| !id.is_empty())
        });
        window.xdotool(&format!("windowfocus --sync {}", window.id));
        window
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        let output =
            command.args(arguments.split(' ')).env("DISPLAY", &self.display).env("LC_ALL", "C.UTF-8").output().unwrap();
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// As another program gets it.
    pub fn clipboard(&self) -> Option<String> {
        let output =
            Command::new("xclip").args(["-o", "-selection", "clipboard"]).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xclip is not installed; ./run test installs it").stdout)
            .ok()
            .filter(|it| !it.is_empty())
    }

    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key --delay 40 {keys}"));
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.xdotool(&format!("windowsize {} {width} {height}", self.id));
    }

    pub fn minimise_and_restore(&self) {
        self.xdotool(&format!("windowunmap --sync {0} windowmap --sync {0} windowfocus --sync {0}", self.id));
    }

    #[track_caller]
    pub fn await_title(&self, title: &str) {
        let mut last = String::new();
        eventually(title, || {
            let found = self.xdotool(&format!("getwindowname {}", self.id));
            if found != last {
                println!("the title is {found:?}");
                last = found;
            }
            (last == title).then_some(())
        });
    }

    /// The server keeps its screen in an XWD file, which ends with the pixels.
    pub fn screen(&self) -> RgbaImage {
        let ([width, height], file) = (SCREEN, std::fs::read(self.folder.path("Xvfb_screen0")).unwrap());
        let pixels = file[file.len() - (4 * width * height) as usize..].as_chunks::<4>().0;
        RgbaImage::from_fn(width, height, |x, y| {
            let [b, g, r, _] = pixels[(y * width + x) as usize];
            Rgba([r, g, b, 255])
        })
    }

    #[track_caller]
    pub fn await_screen(&self, what: &str, holds: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        eventually(what, || Some(self.screen()).filter(&holds))
    }

    /// What the window has written of its last frame.
    pub fn log(&self) -> serde_json::Value {
        serde_json::from_str(&self.folder.read(WIDGET_LOG)).unwrap_or_default()
    }

    #[track_caller]
    pub fn await_exit(mut self) {
        assert!(eventually("the program ends", || self.program.0.try_wait().unwrap()).success());
    }
}
