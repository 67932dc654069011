//! Headless Chromium, driven through ChromeDriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{can_use, eventually, is_root};

pub const ENTER: &str = "\u{e007}";

/// A process that ends with the test.
pub struct Background(pub Child);

impl Background {
    /// Returns once a line of its output holds `words`, with the rest of that line.
    pub fn until(command: &mut Command, words: &str) -> Option<(Self, String)> {
        let mut process = Self(command.stdout(Stdio::piped()).spawn().ok()?);
        let mut lines = BufReader::new(process.0.stdout.as_mut()?).lines().map_while(Result::ok);
        let rest = lines.find_map(|line| Some(line.split_once(words)?.1.to_owned()))?;
        Some((process, rest))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A client that treats every status as an answer, and asks no proxy.
pub fn http() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

pub struct Browser {
    session: String,
    _driver: Background,
}

impl Browser {
    pub fn start() -> Option<Self> {
        let started = Background::until(
            Command::new("chromedriver").arg("--port=0"),
            "successfully on port ",
        );
        can_use("chromedriver", started.is_some());
        let (driver, port) = started?;
        let mut browser = Self {
            session: format!("http://127.0.0.1:{}/session", port.trim_end_matches('.')),
            _driver: driver,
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

    #[track_caller]
    fn call(&self, route: &str, body: Value) -> Value {
        let mut reply = http().post(format!("{}{route}", self.session)).send_json(body).unwrap();
        let mut answer: Value = reply.body_mut().read_json().unwrap();
        assert!(reply.status().is_success(), "{answer}");
        answer["value"].take()
    }

    pub fn visit(&self, address: &str) {
        self.call("/url", json!({ "url": address }));
    }

    pub fn reload(&self) {
        self.call("/refresh", json!({}));
    }

    pub fn eval(&self, expression: &str) -> Value {
        self.call("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Presses the keys as fast as it can, and waits until the page has dealt with them.
    pub fn press(&self, keys: &str) {
        let is_idle = || (self.eval("document.body.ariaBusy") == "false").then_some(());
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        eventually("the page is ready", is_idle);
        self.call("/actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": strokes.collect::<Vec<_>>() }] }));
        eventually("the page is done", is_idle);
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
