//! The fork server, and the small agent in it that runs steps and reports what happened.

mod embedded;
mod host;
mod imports;
mod interpreter;
pub mod protocol;
#[cfg(confined)]
mod server;
mod session;
mod worker;

pub use host::{Checks, Host};
pub use interpreter::Interpreter;
pub use session::{Pause, Session};
pub use worker::{Launch, SessionOptions, Worker};
