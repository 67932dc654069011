//! `gradelark review`

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::{Exit, print};
use crate::fault::Problem;
use crate::review::Server;

#[derive(Args)]
pub struct Review {
    /// The results folder that `grade` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Review {
    pub(super) fn run(&self) -> Result<Exit, Problem> {
        let mut server = Server::start(&self.folder, self.port.unwrap_or(0))?;
        print(&format!(
            "Mark at {}\nEach mark is saved at once. Ctrl-C stops.\n",
            server.address()
        ))?;
        if !self.no_open && std::io::stdout().is_terminal() {
            server.open_in_browser();
        }
        server.serve();
        Ok(Exit::Success)
    }
}
