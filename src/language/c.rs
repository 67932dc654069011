//! C and C++.

use std::path::Path;

use super::native::SEED_VARIABLE;
use super::{Language, Trial, has_extension, of_file};
use crate::limits::Limits;
use crate::submission::{SourceFormat, Submission};
use crate::text::mentions;

pub struct C;

impl SourceFormat for C {
    fn name(&self) -> &'static str {
        "C"
    }

    fn owns(&self, path: &str) -> bool {
        has_extension(path, &["c", "h", "cpp", "cc", "hpp"])
    }
}

impl Language for C {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial {
                compilers: &["cc", "gcc", "clang"],
                file: "trial.c",
                text: "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n",
            },
            Trial {
                compilers: &["c++", "g++", "clang++"],
                file: "trial.cpp",
                text: "#include <cstdio>\nint main() {}\n",
            },
        ]
    }

    fn environment(&self, _limits: &Limits, _folder: &Path) -> Vec<(&'static str, String)> {
        // The leak checker needs to trace the process, which the sandbox forbids. Under `now`,
        // a library of gradelark's is loaded ahead of the sanitizer's.
        vec![("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1:verify_asan_link_order=0".into())]
    }

    /// As the usual `srand(time(NULL))` does.
    fn seeds_from_the_clock(&self, submission: &Submission) -> bool {
        // A compiler takes C++ under many more extensions than are listed above.
        let may_be_c = |path: &&str| self.owns(path) || of_file(path).is_none();
        let code: String = submission
            .own_files()
            .filter(may_be_c)
            .filter_map(|path| submission.source(path))
            .collect();
        let has = |word| mentions(&code, word);
        ["srand", "srandom", "srand48", "mt19937"].into_iter().any(has)
            && has("time")
            && !has(SEED_VARIABLE)
    }
}
