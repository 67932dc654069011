//! Names this build by its source, so that results of another grader are not reused.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() {
    // This also covers the embedded Python and pages, which are not modules.
    println!("cargo::rerun-if-changed=src");
    let mut hasher = DefaultHasher::new();
    let paths = glob::glob("src/**/*.*").expect("the pattern is valid").flatten();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension != "pyc")) {
        std::fs::read(path).unwrap_or_default().hash(&mut hasher);
    }
    println!("cargo::rustc-env=GRADELARK_BUILD={:016x}", hasher.finish());
}
