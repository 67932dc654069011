//! An autograder for Gradescope. It brings gradelark and the C library that gradelark was built
//! for, so it runs on an older system, with no network and no Rust.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Packed;
use super::contents::{bare_table, pack_inputs, under};
use crate::assignment::Assignment;
use crate::diagnostic::Diagnostic;
use crate::fault::{OrFault, Problem};
use crate::files::Files;
use crate::kinds::Test;
use crate::kinds::checker::files_named_in;
use crate::text::count;

const SCRIPTS: [(&str, &str); 2] =
    [("setup.sh", include_str!("setup.sh")), ("run_autograder", include_str!("run_autograder"))];

pub fn for_gradescope(assignment: &Assignment, binary: Option<&Path>) -> Result<Packed, Problem> {
    let Assignment { spec, tests } = assignment;
    let mut files: Files = under("spec", whole_spec(assignment)?).collect();
    files
        .extend(SCRIPTS.map(|(name, text)| (name.to_owned(), text.replace('\r', "").into_bytes())));
    files.insert(
        "requires.txt".into(),
        spec.requires.iter().flat_map(|name| [name, "\n"]).collect::<String>().into(),
    );
    let own = std::env::current_exe().or_setup("find gradelark's own file")?;
    let program = fs::read(binary.unwrap_or(&own))
        .map_err(|error| format!("cannot read the --binary: {error}"))?;
    if !is_for_gradescope(&program) {
        let mend = "name one with --binary; the manylinux wheel holds one";
        return Err(
            format!("Gradescope needs a gradelark built for Linux on x86-64: {mend}").into()
        );
    }
    files.insert("bin/gradelark".into(), program);
    for (name, path) in if binary.is_none() { libraries(&own) } else { Vec::new() } {
        files.insert(
            format!("lib/{name}"),
            fs::read(&path).or_setup(&format!("read {}", path.display()))?,
        );
    }
    let is_automatic = |test: &&Test| !test.bonus && test.rubric().is_none();
    let points: f64 = tests.iter().filter(is_automatic).map(|test| test.points).sum();
    let remark =
        format!("It has {}. Give the autograder {points} points.", count(tests.len(), "test"));
    Ok(Packed { files, remarks: vec![remark] })
}

fn whole_spec(Assignment { spec, tests }: &Assignment) -> Result<Files, Diagnostic> {
    let mut table = bare_table(spec);
    let mut files = files_named_in(spec, &spec.checks.text);
    files.insert("checks.py".into(), spec.checks.text.clone().into_bytes());
    files.extend(under("provided", spec.provided.clone()));
    pack_inputs(spec, &Vec::from_iter(tests), &mut table, &mut files)?;
    files.insert("spec.toml".into(), table.to_string().into_bytes());
    Ok(files)
}

fn is_for_gradescope(program: &[u8]) -> bool {
    const X86_64: [u8; 2] = [0x3e, 0];
    program.starts_with(b"\x7fELF") && program.get(18..20) == Some(&X86_64)
}

/// By name and path, as glibc's loader lists them. A static binary has none.
fn libraries(program: &Path) -> Vec<(String, PathBuf)> {
    let listing =
        Command::new(program).arg("--version").env("LD_TRACE_LOADED_OBJECTS", "1").output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let library = |line: &str| {
        let path = Path::new(line[line.find('/')?..].rsplit_once(" (")?.0);
        Some((path.file_name()?.to_str()?.to_owned(), path.to_owned()))
    };
    String::from_utf8_lossy(&listing).lines().filter_map(library).collect()
}
