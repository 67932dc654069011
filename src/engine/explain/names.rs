//! Why a name or a file is not there: a near miss, a syntax error, Python 2, a shadowed module.

use crate::engine::Runner;
use crate::observation::Exception;
use crate::source::{Lost, Source};
use crate::text::{clip, closest, list};

const PYTHON_2_NAMES: [(&str, &str); 8] = [
    ("raw_input", "input"),
    ("xrange", "range"),
    ("unicode", "str"),
    ("basestring", "str"),
    ("unichr", "chr"),
    ("long", "int"),
    ("has_key", "in"),
    ("iteritems", "items"),
];

pub fn missing_file(runner: &Runner, wanted: &str) -> String {
    let own: Vec<&str> = runner.submission.own_files().collect();
    let stem = |path: &str| {
        path.rsplit('/').next().unwrap_or(path).split('.').next().unwrap_or_default().to_lowercase()
    };
    let others = || own.iter().copied().filter(|path| !runner.submission.is_wanted(path));
    let near = closest(wanted, others())
        .or_else(|| others().find(|path| stem(path).contains(&stem(wanted))));
    match near {
        Some(near) if near.ends_with(".ipynb") => {
            format!("{wanted} is missing. {near} is a notebook: export it as {wanted}.")
        }
        Some(near) if near.ends_with(".zip") => {
            format!("{wanted} is missing. Unpack {near}, and hand in what it holds.")
        }
        Some(near) => format!("{wanted} is missing, but there is {near}. Rename it to {wanted}."),
        None if own.is_empty() => {
            format!("{wanted} is missing: there are no files in the submission.")
        }
        None if own.len() > 6 => format!("{wanted} is missing."),
        None => format!("{wanted} is missing. The submission holds {}.", list(&own, "and")),
    }
}

/// The name that a `NameError` is about, or `Class.attribute` for an `AttributeError`.
pub fn undefined_name(error: &Exception) -> Option<String> {
    let quoted: Vec<&str> = error.message.split('\'').skip(1).step_by(2).collect();
    match (error.name(), &quoted[..]) {
        ("NameError", [name, ..]) => Some((*name).to_owned()),
        ("AttributeError", [class, name]) if *class != "NoneType" => {
            Some(format!("{class}.{name}"))
        }
        _ => None,
    }
}

fn lost_as<'a>(runner: &'a Runner, file: &str, name: &str) -> Option<&'a Lost> {
    let is_named = |lost: &&Lost| {
        runner
            .spec
            .spellings(name)
            .any(|spelling| spelling.split('.').any(|part| lost.name.as_deref() == Some(part)))
    };
    runner.salvaged.get(file)?.lost.iter().find(is_named)
}

pub fn is_lost(runner: &Runner, file: &str, name: &str) -> bool {
    lost_as(runner, file, name).is_some()
}

/// The message, with the file and line that it is about.
pub fn missing_name(runner: &Runner, file: &str, name: &str) -> (String, Option<(String, usize)>) {
    let at = |line| Some((file.to_owned(), line));
    if let Some(lost) = lost_as(runner, file, name) {
        return (
            format!("`{name}` could not be loaded: {}", syntax_error(runner, file, lost)),
            at(lost.error.line),
        );
    }
    let source = Source::parse(runner.submission.source(file).unwrap_or_default());
    let definitions = source.definitions();
    let short = name.rsplit('.').next().unwrap_or(name);
    let near = closest(short, definitions.iter().map(|definition| definition.name));
    let found = [Some(short), near]
        .into_iter()
        .flatten()
        .find_map(|name| definitions.iter().find(|definition| definition.name == name));
    let Some(found) = found else {
        return (format!("`{name}` is not defined in {file}."), None);
    };
    let message = match found.inside {
        _ if found.name != short => format!(
            "`{name}` is not defined, but there is `{}`. Rename it to `{short}`.",
            found.name
        ),
        _ if short != name => format!(
            "`{name}` is not defined. Check the indentation of line {}, and that it runs.",
            found.line
        ),
        Some(outer) => format!(
            "`{name}` is defined inside `{outer}`, where tests cannot see it. Move it to the left margin."
        ),
        None if found.under_main_guard => format!(
            "`{name}` is defined under `if __name__ == \"__main__\":`, where tests cannot see it. Move it above."
        ),
        None => format!(
            "`{name}` is not defined: line {} of {file} did not run to its end.",
            found.line
        ),
    };
    (message, at(found.line))
}

pub fn lost_note(runner: &Runner, file: &str, lost: &Lost) -> String {
    let what = lost.name.as_ref().map_or("A statement".to_owned(), |name| format!("`{name}`"));
    format!("{what} was left out: {}", syntax_error(runner, file, lost))
}

fn syntax_error(runner: &Runner, file: &str, lost: &Lost) -> String {
    let error = &lost.error;
    let advice = advise_on_syntax(runner, file, error.line, &error.message)
        .map(|advice| format!(" {advice}"));
    let message = clip(error.message.trim_end_matches('.'), 200);
    format!(
        "line {} of {file} has a syntax error ({}: {message}).{}",
        error.line,
        error.kind,
        advice.unwrap_or_default()
    )
}

fn advise_on_syntax(runner: &Runner, file: &str, line: usize, message: &str) -> Option<String> {
    let source = runner.submission.source(file)?;
    let text = source.lines().nth(line.checked_sub(1)?)?.trim();
    let is_print_statement =
        text.strip_prefix("print ").is_some_and(|rest| !rest.trim_start().starts_with(['(', '=']));
    let python_2 = |advice| Some(format!("That is Python 2, and this is Python 3: {advice}."));
    if is_print_statement || message.contains("call to 'print'") {
        python_2("write `print(…)` with parentheses")
    } else if text.starts_with("except ") && text.contains(',') && !text.contains('(') {
        python_2("write `except Error as name:`")
    } else if text.starts_with("raise ") && text.split(['(', '"', '\'']).next()?.contains(',') {
        python_2("write `raise Error(…)`")
    } else if text.contains("<>") {
        python_2("write `!=` for `<>`")
    } else if text.contains(['“', '”', '‘', '’']) {
        Some("Python needs straight quotes, not curly ones.".into())
    } else if message.contains("tabs") {
        Some("Indent with spaces only.".into())
    } else if source.starts_with("{\\rtf") {
        Some("The file is rich text: save it as plain text.".into())
    } else {
        text.starts_with(">>>")
            .then(|| "A file holds only code, without the `>>>` of Python's prompt.".into())
    }
}

/// A likely cause of an exception that the student's code raised.
pub fn cause_of(runner: &Runner, error: &Exception) -> Option<String> {
    let frame = error.frames.last();
    if error.is_a("SyntaxError") {
        return frame
            .and_then(|frame| advise_on_syntax(runner, &frame.file, frame.line, &error.message));
    }
    let is_involved = |module: &&str| {
        error.message.contains(&format!("'{module}'"))
            || error.message.starts_with("'module' object")
    };
    if let Some(module) = shadowed_modules(runner).find(is_involved) {
        return Some(shadowing(module));
    }
    let name = undefined_name(error)?;
    let short = name.rsplit('.').next()?;
    if let Some((old, new)) = PYTHON_2_NAMES.iter().find(|(old, _)| *old == short) {
        return Some(format!("`{old}` is Python 2, and this is Python 3: use `{new}`."));
    }
    if name == short
        && runner.worker.launch().interpreter.has_standard_module(short)
        && short.len() > 3
    {
        return Some(format!("Is `import {short}` missing?"));
    }
    let source = Source::parse(runner.submission.source(&frame?.file)?);
    closest(short, source.definitions().iter().map(|definition| definition.name))
        .map(|near| format!("Did you mean `{near}`?"))
}

fn shadowed_modules<'a>(runner: &'a Runner) -> impl Iterator<Item = &'a str> {
    let modules = runner
        .submission
        .own_files()
        .filter_map(|path| path.strip_suffix(".py"))
        .filter(|name| !name.contains('/'));
    modules.filter(|name| {
        *name != "test" && runner.worker.launch().interpreter.has_standard_module(name)
    })
}

fn shadowing(module: &str) -> String {
    format!(
        "Your file {module}.py shadows Python's own `{module}` module, so `import {module}` finds your file. Rename it."
    )
}

pub fn shadowing_notes(runner: &Runner) -> Vec<String> {
    shadowed_modules(runner)
        .filter(|module| !runner.submission.is_wanted(&format!("{module}.py")))
        .map(shadowing)
        .collect()
}
