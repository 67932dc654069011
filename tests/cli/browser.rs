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
pub const ESCAPE: &str = "\u{e00c}";
/// The size of the page itself, without the browser's bars.
pub const LAPTOP: (u32, u32) = (1366, 650);
pub const PHONE: (u32, u32) = (375, 667);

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
        browser.resize(LAPTOP);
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

    pub fn resize(&self, (width, height): (u32, u32)) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": size }),
        );
    }

    /// Opens a tab and turns to it. Returns the handle of the tab that was in front.
    pub fn open_tab(&self) -> Value {
        let mut reply = http().get(format!("{}/window", self.session)).call().unwrap();
        self.turn_to(&self.call("/window/new", json!({ "type": "tab" }))["handle"]);
        self.resize(LAPTOP);
        reply.body_mut().read_json::<Value>().unwrap()["value"].take()
    }

    pub fn turn_to(&self, tab: &Value) {
        self.call("/window", json!({ "handle": tab }));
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

    pub fn wait_until_idle(&self) {
        wait_until("the page is idle", || self.eval("document.body.ariaBusy") == "false");
    }

    /// Presses the keys as fast as it can, and waits until the page has dealt with them.
    pub fn press(&self, keys: &str) {
        self.wait_until_idle();
        self.start_pressing(keys);
        self.wait_until_idle();
    }

    pub fn start_pressing(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        self.call("/actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": strokes.collect::<Vec<_>>() }] }));
    }

    /// With the mouse, so it fails on what is hidden or covered.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.wait_until_idle();
        self.click_now(selector);
        self.wait_until_idle();
    }

    /// For a page that is never busy.
    #[track_caller]
    pub fn click_now(&self, selector: &str) {
        let found = self.call("/element", json!({ "using": "css selector", "value": selector }));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.call(&format!("/element/{id}/click"), json!({}));
    }

    #[track_caller]
    fn property(&self, selector: &str, name: &str) -> String {
        let value = self.eval(&format!("document.querySelector({selector:?})?.{name}"));
        value.as_str().unwrap_or_else(|| panic!("there is no {selector}")).to_owned()
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.property(selector, "innerText")
    }

    #[track_caller]
    pub fn value(&self, selector: &str) -> String {
        self.property(selector, "value")
    }

    #[track_caller]
    pub fn assert_says(&self, selector: &str, words: &str) {
        let text = self.text(selector);
        assert!(text.contains(words), "wanted {words:?} in {text:?}");
    }

    pub fn has(&self, selector: &str) -> bool {
        self.eval(&format!("document.querySelector({selector:?}) !== null")) == true
    }

    /// Whether both its top and its bottom can be seen without scrolling.
    pub fn is_in_view(&self, selector: &str) -> bool {
        self.eval(&format!(
            "(one => {{ const box = one.getBoundingClientRect(); return [box.top + 2, box.bottom - 2].every(y => \
             one.contains(document.elementFromPoint(box.left + box.width / 2, y))) }})(document.querySelector({selector:?}))"
        )) == true
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = http().delete(&self.session).call();
    }
}
