//! Has the agent find and run doctests, with Python's own `doctest` module.

use num_traits::ToPrimitive;

use super::connection::{Connection, Pause};
use super::protocol::Request;
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::language::Examples;
use crate::observation::End;
use crate::value::Value;

/// The agent's part, which is slow to import.
pub const MODULE: &str = "_gradelark.doctests";

/// What came of running all the examples of a file.
pub struct Tally {
    /// How many of them check anything.
    pub asserting: usize,
    pub failed: Vec<Failed>,
}

pub struct Failed {
    pub line: usize,
    pub code: String,
    pub expected: String,
    pub got: String,
    pub asserts: bool,
}

/// The steps that run the examples in a text: those of its docstrings if it is code, or else all.
pub struct Steps(String);

impl Steps {
    pub fn new(text: String, is_code: bool) -> Self {
        Self(format!("{}.find({}, {})", agent(), Value::Str(text), Value::Bool(is_code)))
    }

    pub fn all(&self) -> String {
        format!("{}.run({}, globals())", agent(), self.0)
    }

    /// It returns a list that says of each example whether it asserts anything.
    pub fn split(&self) -> String {
        format!("{}.split({}, globals())", agent(), self.0)
    }

    /// After `split`.
    pub fn one(index: usize) -> String {
        format!("{}.run_one({index})", agent())
    }
}

/// Code that runs the file at `path` in the current namespace.
pub fn overlay(path: &str) -> String {
    let path = format!("__import__('os').path.abspath({})", Value::Str(path.into()));
    format!("exec(compile(__import__('io').open({path}, 'rb').read(), {path}, 'exec'))")
}

fn agent() -> String {
    format!("__import__('{MODULE}').doctests")
}

/// `None` unless a step of `all` or `one` ended by returning its tally.
pub fn read_tally(end: &End) -> Option<Tally> {
    let End::Returned(Value::Tuple(answer)) = end else { return None };
    let [Value::Int(asserting), Value::List(failed)] = &answer[..] else { return None };
    let failed = failed.iter().map(read_failure).collect::<Option<_>>()?;
    Some(Tally { asserting: asserting.to_usize()?, failed })
}

fn read_failure(failure: &Value) -> Option<Failed> {
    let Value::Tuple(fields) = failure else { return None };
    let [
        Value::Int(line),
        Value::Str(code),
        Value::Str(expected),
        Value::Str(got),
        Value::Bool(asserts),
    ] = &fields[..]
    else {
        return None;
    };
    Some(Failed {
        line: line.to_usize()?,
        code: code.clone(),
        expected: expected.clone(),
        got: got.clone(),
        asserts: *asserts,
    })
}

/// The examples in `text`, which is not run.
pub(super) fn examples(
    mut agent: Connection,
    file: &str,
    text: String,
) -> Result<Result<Vec<Examples>, Diagnostic>, Fault> {
    let code = format!("{}.examples({})", self::agent(), Value::Str(text));
    agent.send(&Request::Step { code: &code }, &[]);
    Ok(match agent.next()? {
        Pause::Done(End::Returned(Value::Str(json))) => {
            serde_json::from_str(&json).map_err(|error| format!("{file}: {error}").into())
        }
        Pause::Done(End::Raised(error)) => {
            let line = error
                .frames
                .last()
                .map(|frame| format!(", line {}", frame.line))
                .unwrap_or_default();
            Err(format!("{file}{line}: {}; mend the solution first", error.summary()).into())
        }
        _ => Err(format!("{file} is too complex to read").into()),
    })
}
