//! The bundle that students get: public tests and the starter, and nothing of the rest.

use toml::Value;

use super::{Packed, bare_table, name_of, read, under};
use crate::engine;
use crate::fault::{OrFault, Problem};
use crate::files::{Files, write_files};
use crate::python::{Launch, Worker};
use crate::result::Status;
use crate::source::{self, Source};
use crate::spec::{Kind, Spec, Test, snapshot};
use crate::submission::Submission;
use crate::text::{count, decode_file};

pub fn for_students(spec: &Spec, launch: Launch) -> Result<Packed, Problem> {
    let (public, withheld): (Vec<&Test>, Vec<&Test>) =
        spec.tests.iter().partition(|test| is_public(test));
    if public.is_empty() {
        return Err("every test is hidden, so students could check nothing; make one public"
            .to_owned()
            .into());
    }
    let reference = spec.read_reference().ok();
    let table = public_table(spec, &withheld);
    let mut files = Files::from([("spec.toml".to_owned(), table.to_string().into_bytes())]);
    let mut taken = Vec::new();
    for test in &public {
        if let Some(path) = test.snapshot() {
            files.insert(name_of(&snapshot::path(&test.name, &mut taken)), read(spec, path)?);
        }
    }
    let checks = public_checks(spec, &public, &withheld)?;
    let starter = spec.starter()?;
    if let Some(reference) = &reference {
        refuse_solutions(spec, reference, &checks, &starter)?;
    }
    files.extend(checks.into_iter().chain(under("starter", starter)));
    let provided = public_provided(spec, &withheld, &files, reference.as_ref());
    files.extend(under("provided", provided));
    let mut remarks =
        vec![format!("It has {}, and leaves out {}.", count(public.len(), "test"), withheld.len())];
    remarks.extend(withheld.iter().filter(|test| !test.hidden).map(|test| {
        format!(
            "“{}” is left out, because its correct and faulty versions show a solution.",
            test.name
        )
    }));
    rehearse(spec, &files, reference.as_ref(), launch)?;
    Ok(Packed { files, remarks })
}

fn is_public(test: &Test) -> bool {
    let shows_solutions = matches!(&test.kind, Kind::Doctests(own) if own.correct.is_some() || !own.faulty.is_empty());
    !test.hidden && !shows_solutions
}

fn public_table(spec: &Spec, withheld: &[&Test]) -> toml::Table {
    let is_withheld = |name: &Value| withheld.iter().any(|test| name.as_str() == Some(&test.name));
    let forget_withheld = |test: &mut Value| match test.get_mut("after") {
        Some(Value::Array(names)) => names.retain(|name| !is_withheld(name)),
        Some(name) if is_withheld(name) => *name = Value::Array(Vec::new()),
        _ => {}
    };
    let mut table = bare_table(spec);
    table.get_mut("defaults").map(forget_withheld);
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

fn checker(test: &&Test) -> Option<String> {
    if let Kind::Checker(name) = &test.kind { Some(name.get_ref().clone()) } else { None }
}

/// `checks.py` and what it imports, cut down to what the public checkers reach.
fn public_checks(spec: &Spec, public: &[&Test], withheld: &[&Test]) -> Result<Files, String> {
    let roots: Vec<String> = public.iter().filter_map(checker).collect();
    if roots.is_empty() {
        return Ok(Files::new());
    }
    let modules =
        spec.files_named_in(&spec.checks.text).into_iter().filter(|file| file.0.ends_with(".py"));
    let modules = modules.map(|(path, contents)| (path, decode_file(&contents).0));
    let modules = [("checks.py".to_owned(), spec.checks.text.clone())].into_iter().chain(modules);
    let modules: Vec<(String, String)> = modules.collect();
    let whole: Vec<String> = modules.iter().map(|module| module.1.clone()).collect();
    let pruned = source::prune(modules, &roots);
    for (path, text) in &pruned {
        let source = Source::parse(text.clone());
        let is_defined =
            |name: &String| source.definitions().iter().any(|found| found.name == name);
        let mut secrets = withheld.iter().filter_map(checker).filter(|name| !roots.contains(name));
        if let Some(name) = secrets.find(is_defined) {
            return Err(format!(
                "a public checker reaches `{name}` in {path}, which is a hidden test; give them a helper that holds no answers"
            ));
        }
    }
    let code: Vec<&str> = pruned.iter().map(|(_, text)| text.as_str()).collect();
    let mut files = spec.files_named_in(&code.join("\n"));
    let is_for_others = |path: &str| {
        whole.iter().any(|code| names(code, path)) && !code.iter().any(|code| names(code, path))
    };
    let is_named =
        |path: &str| code.iter().any(|code| code.contains(path.split('/').next().unwrap_or(path)));
    files.retain(|path, _| !path.ends_with(".py") && is_named(path) && !is_for_others(path));
    files.extend(pruned.into_iter().map(|(path, text)| (path, text.into_bytes())));
    Ok(files)
}

/// Whether `text` has the file's path, or its name apart from any other folder's.
fn names(text: &str, path: &str) -> bool {
    let path = path.trim_end_matches(".py");
    let has = |name: &str, joins: &str| {
        text.match_indices(name).any(|(start, _)| {
            !text[..start].ends_with(|c: char| c.is_alphanumeric() || joins.contains(c))
        })
    };
    has(path, "_") || has(path.rsplit('/').next().unwrap_or(path), "_/")
}

/// Without the files that only withheld tests name.
fn public_provided(
    spec: &Spec,
    withheld: &[&Test],
    packed: &Files,
    reference: Option<&Submission>,
) -> Files {
    let snapshots = withheld.iter().filter_map(|test| read(spec, test.snapshot()?).ok());
    let whole = [&spec.document.text, &spec.checks.text].map(|text| text.clone().into_bytes());
    let whole: Vec<Vec<u8>> = snapshots
        .chain(whole)
        .chain(spec.files_named_in(&spec.checks.text).into_values())
        .collect();
    let is_in = |name: &str, contents: &Vec<u8>| names(&decode_file(contents).0, name);
    let is_needed = |path: &String| {
        let others = reference.map_or(&spec.provided, |reference| &reference.files).iter();
        let mut public = packed.iter().chain(others.filter(|other| other.0 != path));
        !whole.iter().any(|file| is_in(path, file)) || public.any(|file| is_in(path, file.1))
    };
    spec.provided.clone().into_iter().filter(|(path, _)| is_needed(path)).collect()
}

fn refuse_solutions(
    spec: &Spec,
    reference: &Submission,
    checks: &Files,
    starter: &Files,
) -> Result<(), String> {
    let solutions: Vec<(&str, String)> = reference.own_sources().collect();
    let texts = |files: &Files| -> Vec<(String, String)> {
        files.iter().map(|(path, contents)| (path.clone(), decode_file(contents).0)).collect()
    };
    let main = reference.resolve(&spec.files[0]).and_then(|file| reference.source(file));
    for (folder, files) in [("starter", starter), ("provided", &spec.provided)] {
        let is_solution = |text: &String| {
            !text.trim().is_empty() && main.as_deref().map(str::trim) == Some(text.trim())
        };
        if let Some((path, _)) = texts(files).iter().find(|(_, text)| is_solution(text)) {
            return Err(format!(
                "{folder}/{path} is a copy of the reference; take the solution out of it"
            ));
        }
    }
    for (path, text) in texts(checks) {
        let own = source::function_shapes(&Source::parse(text));
        for (file, solution) in &solutions {
            let shapes = source::function_shapes(&Source::parse(solution.clone()));
            if let Some((name, _)) =
                own.iter().find(|(_, shape)| shapes.iter().any(|other| other.1 == *shape))
            {
                return Err(format!(
                    "a public checker uses `{name}` in {path}, which is a solution from {file}; hide that test, or record its answers with `generate`"
                ));
            }
        }
    }
    Ok(())
}

/// The bundle must load by itself, pass the reference, and pass nothing that the spec fails.
fn rehearse(
    spec: &Spec,
    files: &Files,
    reference: Option<&Submission>,
    launch: Launch,
) -> Result<(), Problem> {
    let folder = tempfile::tempdir().or_setup("make a temporary folder")?;
    write_files(folder.path(), files).or_setup("write to the temporary folder")?;
    let alone = Spec::load(folder.path())
        .map_err(|error| format!("the bundle would not load: {}", error.message))?;
    let mut worker = Worker::new(launch)?;
    let mut grade = |spec: &Spec, files: Files| {
        let public = (0..).zip(&spec.tests).filter(|(_, test)| is_public(test));
        let public: Vec<usize> = public.map(|(index, _)| index).collect();
        engine::grade(
            spec,
            &Submission::of(files, spec),
            Ok(&mut worker),
            &public,
            Default::default(),
        )
    };
    let (strict, lax) = (grade(spec, spec.starter()?)?, grade(&alone, spec.starter()?)?);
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
