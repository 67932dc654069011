//! The embedded Python is not a module, so Cargo has to be told to watch it.

fn main() {
    println!("cargo::rerun-if-changed=src/python/agent");
    println!("cargo::rerun-if-changed=src/python/host");
}
