//! The Python source, which travels inside the binary.

macro_rules! embed {
    ($folder:literal: $($path:literal),* $(,)?) => {
        &[$(($path, include_bytes!(concat!($folder, $path)))),*]
    };
}

pub const START: &str = "start.py";

pub const AGENT: &[(&str, &[u8])] = embed![
    "agent/":
    "start.py",
    "_gradelark/__init__.py",
    "_gradelark/child.py",
    "_gradelark/clock.py",
    "_gradelark/console.py",
    "_gradelark/draws.py",
    "_gradelark/endings.py",
    "_gradelark/execute.py",
    "_gradelark/hooks.py",
    "_gradelark/loader.py",
    "_gradelark/metadata.py",
    "_gradelark/program.py",
    "_gradelark/server.py",
    "_gradelark/values.py",
    "_gradelark/wire.py",
];

pub const HOST: &[(&str, &[u8])] = embed!["host/": "host.py", "gradelark/__init__.py", "gradelark/_channel.py", "gradelark/frequencies.py", "gradelark/student.py"];
