//! Headless Chrome or Chromium, driven through ChromeDriver.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::background::Background;
use crate::support::{can_use, is_root};
use crate::waiting::{eventually, wait_until};

pub const ENTER: &str = "\u{e007}";

/// A client that treats every status as an answer, and asks no proxy.
pub fn http() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

/// The first on the PATH that is not a snap, whose browser could not read the tests' folders.
fn find_driver() -> Option<PathBuf> {
    // Ubuntu's package is a script that starts the snap.
    let is_snap = |path: &Path| {
        path.starts_with("/snap")
            || std::fs::read_to_string(path).is_ok_and(|script| script.contains("/snap/"))
    };
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join("chromedriver"))
        .find(|path| path.is_file() && !is_snap(path))
}

/// ChromeDriver, and the port on which it listens.
fn start_driver(program: &Path, scratch: &Path) -> (Background, String) {
    eventually("ChromeDriver listens", || {
        let mut driver =
            Background::start(Command::new(program).arg("--port=0").env("TMPDIR", scratch));
        match driver.wait_for("successfully on port ") {
            Ok(rest) => Some((driver, rest.trim_end_matches('.').to_owned())),
            // It takes a free port for IPv6, and gives up if that one is in use for IPv4.
            Err(printed) if printed.contains("port not available") => None,
            Err(printed) => panic!("ChromeDriver did not start: {printed}"),
        }
    })
}

pub struct Browser {
    session: String,
    _driver: Background,
    /// For the browser's profile, which a driver that is killed leaves behind.
    _scratch: TempDir,
}

impl Browser {
    pub fn start() -> Option<Self> {
        let program = find_driver();
        can_use("a chromedriver that is not a snap", program.is_some());
        let scratch = TempDir::new().unwrap();
        let (driver, port) = start_driver(&program?, scratch.path());
        let mut browser = Self {
            session: format!("http://127.0.0.1:{port}/session"),
            _driver: driver,
            _scratch: scratch,
        };
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium's own sandbox cannot start as root.
        flags.extend(is_root().then_some("--no-sandbox"));
        let options = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags } } } });
        let id = browser.call("", options)["sessionId"].as_str().unwrap().to_owned();
        browser.session += &format!("/{id}");
        Some(browser)
    }

    fn try_call(&self, route: &str, body: Value) -> Result<Value, Value> {
        let mut reply = http().post(format!("{}{route}", self.session)).send_json(body).unwrap();
        let mut answer: Value = reply.body_mut().read_json().unwrap();
        if reply.status().is_success() { Ok(answer["value"].take()) } else { Err(answer) }
    }

    #[track_caller]
    fn call(&self, route: &str, body: Value) -> Value {
        self.try_call(route, body).unwrap()
    }

    pub fn visit(&self, address: &str) {
        self.call("/url", json!({ "url": address }));
    }

    pub fn reload(&self) {
        self.call("/refresh", json!({}));
    }

    fn try_eval(&self, expression: &str) -> Result<Value, Value> {
        self.try_call(
            "/execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
    }

    pub fn eval(&self, expression: &str) -> Value {
        self.try_eval(expression).unwrap()
    }

    /// Waits until a page that says `words` has loaded. Between two pages, any script may fail.
    pub fn wait_for_page(&self, words: &str) {
        let is_there = format!(
            "document.readyState === 'complete' && document.body.innerText.includes({words:?})"
        );
        wait_until("the page opens", || self.try_eval(&is_there) == Ok(json!(true)));
    }

    /// Presses the keys as fast as it can, and waits until the page has dealt with them.
    pub fn press(&self, keys: &str) {
        let is_idle = || self.eval("document.body.ariaBusy") == "false";
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        wait_until("the page is ready", is_idle);
        self.call("/actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": strokes.collect::<Vec<_>>() }] }));
        wait_until("the page is done", is_idle);
    }

    pub fn text(&self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({selector:?}).innerText"))
            .as_str()
            .unwrap()
            .to_owned()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = http().delete(&self.session).call();
    }
}
