//! The bundle that students get: public tests and the starter, and nothing of the rest.

use toml::Value;

use super::Packed;
use super::checks::{names, public_checks, refuse_copied_solutions};
use super::contents::{bare_table, pack_inputs, read, under};
use crate::assignment::Assignment;
use crate::diagnostic::Diagnostic;
use crate::engine;
use crate::fault::{OrFault, Problem};
use crate::files::{Files, write_files};
use crate::kinds::checker::files_named_in;
use crate::kinds::{Input, Test};
use crate::result::Status;
use crate::spec::Spec;
use crate::submission::Submission;
use crate::text::{count, decode_file};
use crate::worker::{Launch, Worker};

pub fn for_students(assignment: &Assignment, launch: Launch) -> Result<Packed, Problem> {
    let spec = &assignment.spec;
    let (public, withheld): (Vec<&Test>, Vec<&Test>) =
        assignment.tests.iter().partition(|test| is_public(test));
    if public.is_empty() {
        let message = "every test is hidden, so students could check nothing; make one public";
        return Err(Diagnostic::new(message).into());
    }
    let reference = spec.read_reference().ok();
    let (mut table, mut files) = (public_table(spec, &withheld), Files::new());
    pack_inputs(spec, &public, &mut table, &mut files)?;
    files.insert("spec.toml".to_owned(), table.to_string().into_bytes());
    let checks = public_checks(spec, &public, &withheld)?;
    let starter = spec.starter()?;
    if let Some(reference) = &reference {
        refuse_copied_reference(spec, reference, &starter)?;
        refuse_copied_solutions(&checks, reference)?;
    }
    files.extend(checks.into_iter().chain(under("starter", starter)));
    let provided = public_provided(spec, &withheld, &files, reference.as_ref());
    files.extend(under("provided", provided));
    let mut remarks =
        vec![format!("It has {}, and leaves out {}.", count(public.len(), "test"), withheld.len())];
    for test in withheld.iter().filter(|test| !test.hidden) {
        remarks.extend(
            test.kind
                .gives_away()
                .map(|why| format!("“{}” is left out, because {why}.", test.name)),
        );
    }
    rehearse(assignment, &files, reference.as_ref(), launch)?;
    Ok(Packed { files, remarks })
}

fn is_public(test: &Test) -> bool {
    !test.hidden && test.kind.gives_away().is_none()
}

fn public_table(spec: &Spec, withheld: &[&Test]) -> toml::Table {
    let is_withheld = |name: &Value| withheld.iter().any(|test| name.as_str() == Some(&test.name));
    let forget_withheld = |test: &mut Value| match test.get_mut("after") {
        Some(Value::Array(names)) => names.retain(|name| !is_withheld(name)),
        Some(name) if is_withheld(name) => *name = Value::Array(Vec::new()),
        _ => {}
    };
    let mut table = bare_table(spec);
    if let Some(defaults) = table.get_mut("defaults") {
        forget_withheld(defaults);
    }
    if let Some(Value::Array(tests)) = table.get_mut("test") {
        tests.retain(|test| !is_withheld(&test["name"]));
        tests.iter_mut().for_each(forget_withheld);
    }
    let tests = table["test"].as_array().cloned().unwrap_or_default();
    if let Some(Value::Table(defaults)) = table.get_mut("defaults") {
        defaults.retain(|key, _| tests.iter().any(|test| test.get(key).is_none()));
    }
    if !withheld.is_empty() {
        table.insert("withheld".into(), ((spec.withheld + withheld.len()) as i64).into());
    }
    table
}

/// Without the files that only withheld tests name.
fn public_provided(
    spec: &Spec,
    withheld: &[&Test],
    packed: &Files,
    reference: Option<&Submission>,
) -> Files {
    let snapshots =
        withheld.iter().flat_map(|test| test.kind.inputs()).filter_map(|input| match input {
            Input::Snapshot(snapshot) => read(spec, &snapshot.path).ok(),
            Input::Checker(_) | Input::Files { .. } => None,
        });
    let whole = [&spec.document.text, &spec.checks.text].map(|text| text.clone().into_bytes());
    let whole: Vec<Vec<u8>> = snapshots
        .chain(whole)
        .chain(files_named_in(spec, &spec.checks.text).into_values())
        .collect();
    let is_in = |name: &str, contents: &Vec<u8>| names(&decode_file(contents).0, name);
    let is_needed = |path: &String| {
        let others = reference.map_or(&spec.provided, |reference| &reference.files).iter();
        let mut public = packed.iter().chain(others.filter(|other| other.0 != path));
        !whole.iter().any(|file| is_in(path, file)) || public.any(|file| is_in(path, file.1))
    };
    spec.provided.clone().into_iter().filter(|(path, _)| is_needed(path)).collect()
}

fn refuse_copied_reference(
    spec: &Spec,
    reference: &Submission,
    starter: &Files,
) -> Result<(), Diagnostic> {
    let main = reference
        .resolve(&spec.files[0])
        .and_then(|file| reference.source(file))
        .unwrap_or_default();
    if main.trim().is_empty() {
        return Ok(());
    }
    for (folder, files) in [("starter", starter), ("provided", &spec.provided)] {
        for (path, contents) in files {
            if decode_file(contents).0.trim() == main.trim() {
                return Err(Diagnostic::new(format!(
                    "{folder}/{path} is a copy of the reference; take the solution out of it"
                )));
            }
        }
    }
    Ok(())
}

/// The bundle must load by itself, pass the reference, and pass nothing that the spec fails.
fn rehearse(
    assignment: &Assignment,
    files: &Files,
    reference: Option<&Submission>,
    launch: Launch,
) -> Result<(), Problem> {
    let spec = &assignment.spec;
    let folder = tempfile::tempdir().or_setup("make a temporary folder")?;
    write_files(folder.path(), files).or_setup("write to the temporary folder")?;
    let alone = Assignment::load(folder.path())
        .map_err(|error| format!("the bundle would not load: {}", error.message))?;
    let mut worker = Worker::new(launch)?;
    let mut grade = |assignment: &Assignment, files: Files| {
        let public = (0..).zip(&assignment.tests).filter(|(_, test)| is_public(test));
        let public: Vec<usize> = public.map(|(index, _)| index).collect();
        engine::grade(
            assignment,
            &Submission::of(files, &assignment.spec.layout()),
            Ok(&mut worker),
            &public,
            Default::default(),
        )
    };
    let (strict, lax) = (grade(assignment, spec.starter()?)?, grade(&alone, spec.starter()?)?);
    let is_passed = |name: &String| {
        lax.tests.iter().any(|test| test.name == *name && test.status == Status::Pass)
    };
    if let Some(test) =
        strict.tests.iter().find(|test| test.status == Status::Fail && is_passed(&test.name))
    {
        return Err(format!(
            "the bundle would pass the starter on “{}”, as that checker uses code that it does not name; call that code by name",
            test.name
        )
        .into());
    }
    let Some(reference) = reference else { return Ok(()) };
    let mut files = reference.files.clone();
    files.retain(|path, _| reference.is_own(path) || !spec.provided.contains_key(path));
    let report = grade(&alone, files)?;
    match report.tests.iter().find(|test| test.status.is_setback()) {
        Some(test) => Err(format!(
            "with only what students get, the reference does not pass “{}”: {} Mend that test, or hide it.",
            test.name, test.message
        )
        .into()),
        None => Ok(()),
    }
}
