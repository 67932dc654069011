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

/// A step that runs the examples in `text`: those of its docstrings if it `is_code`, or else all.
pub fn step(text: String, is_code: bool) -> String {
    let (text, is_code) = (Value::Str(text), Value::Bool(is_code));
    let agent = format!("__import__('{MODULE}').doctests");
    format!("{agent}.run({agent}.find({text}, {is_code}), globals())")
}

/// `None` unless that step ended by returning its tally.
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
    let code = format!("__import__('{MODULE}').doctests.examples({})", Value::Str(text));
    agent.send(&Request::Step { code: &code }, &[]);
    Ok(match agent.next()? {
        Pause::Done(End::Returned(Value::Str(json))) => {
            Ok(serde_json::from_str(&json).unwrap_or_default())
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
