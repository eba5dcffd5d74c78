//! Works the real window's widgets by name. Each step waits until the window has taken it in.

use super::display::{Window, eventually};
use serde_json::Value;

fn all(log: &Value) -> impl Iterator<Item = &Value> {
    log["widgets"].as_array().into_iter().flatten()
}

fn centre(log: &Value, name: &str) -> Option<[i64; 2]> {
    let named = all(log).filter(|widget| widget["name"] == name);
    let rect = &named.max_by_key(|widget| widget["is_control"] == true)?["rect"];
    Some([0, 1].map(|axis| ((rect[axis].as_f64().unwrap() + rect[axis + 2].as_f64().unwrap()) / 2.0) as i64))
}

impl Window<'_> {
    #[track_caller]
    fn await_log(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || Some(self.log()).filter(&holds))
    }

    /// Returns the whole of the text that has these `words`.
    #[track_caller]
    pub fn await_text(&self, words: &str) -> String {
        let find =
            |log: &Value| all(log).filter_map(|it| it["name"].as_str()).find(|it| it.contains(words)).map(String::from);
        eventually(&format!("the window says {words:?}"), || find(&self.log()))
    }

    #[track_caller]
    pub fn await_no_text(&self, words: &str) {
        let is_gone = |log: &Value| all(log).all(|widget| !widget["name"].as_str().unwrap().contains(words));
        self.await_log(&format!("{words:?} is gone"), |log| log.is_object() && is_gone(log));
    }

    #[track_caller]
    pub fn await_size(&self, size: [u32; 2]) {
        self.await_log("it is resized", |log| {
            [0, 1].map(|axis| log["size"][axis].as_f64()) == size.map(|it| Some(it.into()))
        });
    }

    #[track_caller]
    pub fn place_of(&self, name: &str) -> [i64; 2] {
        eventually(&format!("there is a widget {name:?}"), || centre(&self.log(), name))
    }

    #[track_caller]
    fn move_to(&self, [x, y]: [i64; 2]) -> Value {
        self.xdotool(&format!("mousemove {x} {y}"));
        self.await_log("the mouse is there", |log| log["pointer"][0] == x as f64 && log["pointer"][1] == y as f64)
    }

    #[track_caller]
    fn point_at(&self, name: &str) -> [i64; 2] {
        eventually(&format!("{name:?} holds still"), || {
            let [x, y] = self.place_of(name);
            let is_there = |to| centre(&self.move_to(to), name) == Some([x, y]);
            (is_there([x + 1, y]) && is_there([x, y])).then_some([x, y])
        })
    }

    #[track_caller]
    fn button(&self, command: &str, events: u64) {
        let count = |log: &Value, key: &str| log[key].as_u64().unwrap_or(0);
        let before = count(&self.log(), "button_events");
        self.xdotool(command);
        let taken = self.await_log(command, |log| count(log, "button_events") >= before + events);
        let [x, y] = [0, 1].map(|axis| taken["pointer"][axis].as_f64().unwrap() as i64);
        // That takes another frame, which shows what the button has done.
        self.move_to([x, y + 1]);
    }

    /// One after the other.
    #[track_caller]
    pub fn click(&self, names: &[&str]) {
        for name in names {
            self.point_at(name);
            self.button("click 1", 2);
        }
    }

    #[track_caller]
    pub fn drag(&self, name: &str, [right, down]: [i64; 2]) {
        let [x, y] = self.point_at(name);
        self.button("mousedown 1", 1);
        self.move_to([x + right, y + down]);
        self.button("mouseup 1", 1);
    }

    /// Into the field of that `name`, once it has the keyboard.
    #[track_caller]
    pub fn type_into(&self, name: &str, text: &str) {
        self.await_log(&format!("{name:?} has the keyboard"), |log| log["focused"] == name);
        self.xdotool(&format!("type --delay 20 {text}"));
        self.await_log(&format!("{text:?} is typed"), |log| {
            all(log).any(|it| it["name"] == name && it["value"] == text)
        });
    }

    /// Types into it, and presses Enter.
    #[track_caller]
    pub fn enter(&self, name: &str, text: &str) {
        self.type_into(name, text);
        self.keys("Return");
        self.await_log(&format!("{text:?} is entered"), |log| log["focused"] != name);
    }
}
