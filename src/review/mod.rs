//! Marking in the browser: a server on loopback, the requests that it answers, and the page.

mod api;
mod server;

pub use server::Server;
