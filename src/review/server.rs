//! The marking page's server. It listens on loopback, and answers only under its secret path.

use std::io::{Cursor, Read, Write};
use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use tiny_http::{Header, Method, Request, Response};

use super::api::Api;
use crate::diagnostic::Diagnostic;
use crate::fault::{OrFault, Problem};
use crate::hash::Hash;
use crate::report::html::STYLE;
use crate::sandbox::check_interrupt;

const MAX_BODY: usize = 4 << 20;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'";
const SCRIPTS: [(&str, &str); 4] = [
    ("main.js", include_str!("page/main.js")),
    ("dom.js", include_str!("page/dom.js")),
    ("source.js", include_str!("page/source.js")),
    ("views.js", include_str!("page/views.js")),
];

type Reply = Response<Cursor<Vec<u8>>>;

pub struct Server {
    http: tiny_http::Server,
    token: String,
    api: Api,
    /// A page that leads to the address, so that the token is on no command line.
    launcher: Option<tempfile::NamedTempFile>,
}

impl Server {
    pub fn start(folder: &Path, port: u16) -> Result<Self, Problem> {
        let api = Api::open(folder)?;
        let mut secret = [0_u8; 32];
        getrandom::fill(&mut secret).or_setup("make a token")?;
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Diagnostic::new(format!("cannot listen on port {port}: {error}; choose another --port"))
        })?;
        Ok(Self { http, token: Hash::of(&secret).to_string(), api, launcher: None })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.http.server_addr(), self.token)
    }

    /// If no browser opens, the printed address still serves.
    pub fn open_in_browser(&mut self) {
        let page = format!("<meta http-equiv=refresh content='0;url={}'>", self.address());
        let launcher = tempfile::Builder::new().suffix(".html").tempfile_in(self.api.folder());
        let Ok(mut launcher) = launcher else { return };
        if launcher.write_all(page.as_bytes()).is_ok() {
            crate::sandbox::open_for_user(launcher.path());
            self.launcher = Some(launcher);
        }
    }

    /// Answers requests until Ctrl-C.
    pub fn serve(mut self) {
        while check_interrupt().is_ok() {
            if let Ok(Some(mut request)) = self.http.recv_timeout(Duration::from_millis(100)) {
                let reply = self.answer(&mut request);
                // The browser may have gone.
                let _ = request.respond(reply);
            }
        }
    }

    fn answer(&mut self, request: &mut Request) -> Reply {
        let url = request.url().to_owned();
        let (token, route) = url.trim_start_matches('/').split_once('/').unwrap_or_default();
        // Hashes are compared, so the time that this takes says nothing of the token.
        if Hash::of(&token) != Hash::of(&self.token) || !is_for_loopback(request) {
            return reply(
                403,
                "text/plain",
                "Use the whole address that `gradelark review` printed.",
            );
        }
        let data = match (request.method(), route) {
            (Method::Get, "") => return reply(200, "text/html", include_str!("page/index.html")),
            (Method::Get, "style.css") => {
                return reply(200, "text/css", [STYLE, include_str!("page/style.css")].concat());
            }
            (Method::Get, "class") => self.api.class(),
            (Method::Post, "student") => body(request).and_then(|id: String| self.api.student(&id)),
            (Method::Post, "marks") => body(request).and_then(|change| self.api.mark(&change)),
            _ => {
                return match SCRIPTS.iter().find(|script| script.0 == route) {
                    Some((_, script)) => reply(200, "text/javascript", *script),
                    None => reply(404, "text/plain", "There is no such page."),
                };
            }
        };
        match data {
            Ok(data) => reply(200, "application/json", data.to_string()),
            Err(Problem::Input(problem)) => reply(400, "text/plain", problem.message),
            Err(Problem::Fault(fault)) => reply(500, "text/plain", fault.to_string()),
        }
    }
}

/// Another site can point its own name at 127.0.0.1, but cannot hide that name.
fn is_for_loopback(request: &Request) -> bool {
    request.headers().iter().filter(|header| header.field.equiv("Host")).any(|host| {
        matches!(host.value.as_str().split(':').next(), Some("127.0.0.1" | "localhost"))
    })
}

fn body<T: serde::de::DeserializeOwned>(request: &mut Request) -> Result<T, Problem> {
    let mut bytes = Vec::new();
    request
        .as_reader()
        .take(MAX_BODY as u64)
        .read_to_end(&mut bytes)
        .or_process("read a request")?;
    serde_json::from_slice(&bytes)
        .map_err(|error| Diagnostic::new(format!("the request is malformed: {error}")).into())
}

fn reply(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Reply {
    let headers = [
        ("Content-Type", &*format!("{kind}; charset=utf-8")),
        ("Content-Security-Policy", POLICY),
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "no-referrer"),
        ("Cache-Control", "no-store"),
    ];
    let headers = headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value));
    headers.fold(Response::from_data(body).with_status_code(status), Response::with_header)
}
