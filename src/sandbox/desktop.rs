//! The user's desktop.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

/// Shows a file in the program that the desktop has for it, if there is a desktop.
pub fn open_for_user(path: &Path) {
    let has_desktop = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some());
    let opener = match env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ if has_desktop => "xdg-open",
        _ => return,
    };
    let mut command = Command::new(opener);
    command.arg(path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    std::thread::spawn(move || command.status());
}
