//! Chooses the sandbox's backend, and names this build by its source.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};

fn main() {
    choose_backend();
    name_build();
}

fn choose_backend() {
    println!("cargo::rustc-check-cfg=cfg(confined)");
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    if is_linux && env::var_os("CARGO_FEATURE_PORTABLE").is_none() {
        println!("cargo::rustc-cfg=confined");
    }
}

/// So that results of another grader are not reused.
fn name_build() {
    // The embedded Python, pages and labs are not modules, so Cargo has to be told to watch them.
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=specs");
    let mut hasher = DefaultHasher::new();
    let paths = glob::glob("src/**/*.*").expect("the pattern is valid").flatten();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension != "pyc")) {
        std::fs::read(path).unwrap_or_default().hash(&mut hasher);
    }
    println!("cargo::rustc-env=GRADELARK_BUILD={:016x}", hasher.finish());
}
