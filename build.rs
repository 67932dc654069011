//! Names this build by its source, so that results of another grader are not reused.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() {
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
