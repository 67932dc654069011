//! Words for a run that ended well enough, but printed, read or returned the wrong thing.

use crate::engine::steps::StepRun;
use crate::judge::{Difference, Mismatch, same_value, text_mismatch};
use crate::observation::{End, Observation, Printed};
use crate::spec::{Matching, Mode};
use crate::text::{clip, count};
use crate::transcript::{Action, Ending, Outcome, Pattern};
use crate::value::Value;

pub fn describe(
    subject: &str,
    action: &Action,
    expected: &Outcome,
    run: &StepRun,
    matching: &Matching,
) -> String {
    let seen = &run.seen;
    if let Some(confusion) = print_or_return(expected, seen, matching) {
        return format!("{subject} {confusion}");
    }
    let (typed, wanted) = (seen.typed.len(), expected.typed.len());
    let last = seen
        .typed
        .last()
        .and_then(|typed| typed.line())
        .map(|line| format!(" after {} was typed", brief(&Value::Str(line.into()))));
    let last = last.unwrap_or_default();
    let sentence = match (run.difference, &expected.ending, &seen.end) {
        (Some(Difference::Text { inputs, at }), ..) => {
            wrong_text(action, expected, &seen.printed[inputs], inputs, at, matching)
        }
        (Some(Difference::TooMuchInput), ..) if wanted == 0 => {
            "asked for input, but it should not read any here.".into()
        }
        (Some(Difference::TooMuchInput), ..) => {
            format!("asked for more input{last}, but it should have finished by then.")
        }
        (Some(Difference::TooLittleInput), ..) if typed == 0 => {
            "finished without asking for input.".into()
        }
        (Some(Difference::TooLittleInput), ..) => format!(
            "finished{last}, but it should have asked again: it read only {}.",
            count(typed, "line")
        ),
        (_, Ending::Value(expected), End::Returned(got)) => wrong_value(expected, got, matching),
        (_, Ending::Raised { name, .. }, _) => {
            format!("should raise {name}, but it finished without an error.")
        }
        (_, Ending::Exit(Some(status)), _) => {
            format!("should exit with status {status}, but it finished normally.")
        }
        (_, Ending::Exit(None), _) => {
            "should exit with a status other than 0, but it finished normally.".into()
        }
        _ => "did not do what was expected.".into(),
    };
    format!("{subject} {sentence}")
}

fn brief(value: &Value) -> String {
    clip(&value.to_string(), 60)
}

/// As `print` shows it.
fn printed_form(value: &Value) -> String {
    if let Value::Str(text) = value.content() { text.clone() } else { value.to_string() }
}

fn print_or_return(expected: &Outcome, seen: &Observation, matching: &Matching) -> Option<String> {
    let (Ending::Value(wanted), End::Returned(got)) = (&expected.ending, &seen.end) else {
        return None;
    };
    let (pattern, printed) = (expected.printed.last()?, seen.printed.last()?);
    if *wanted != Value::None && *got == Value::None && expected.typed.len() == seen.typed.len() {
        let last_line = printed.text.trim_end().lines().last().unwrap_or_default();
        let answer = printed_form(wanted);
        let is_printed = printed.text.trim() == answer.trim()
            || last_line
                .strip_suffix(&answer)
                .is_some_and(|before| before.is_empty() || before.ends_with([' ', '=', ':']))
            || Value::parse_observed(last_line)
                .is_ok_and(|shown| same_value(wanted, &shown, matching));
        return Some(if is_printed && pattern.is_blank() {
            format!(
                "printed the answer instead of returning it. Use `return` to hand back {}; `print` only shows it.",
                brief(wanted)
            )
        } else {
            format!(
                "returned nothing (None), but it should return {}. Check that every path through it ends in a `return`.",
                brief(wanted)
            )
        });
    }
    let shown = Printed { text: printed_form(got), prompt: String::new() };
    let is_returned = *wanted == Value::None
        && *got != Value::None
        && !pattern.is_blank()
        && printed.text.trim().is_empty();
    (is_returned && text_mismatch(pattern, &shown, false, matching).is_none())
        .then(|| "returned the text instead of printing it. Use `print` to show it.".into())
}

fn wrong_text(
    action: &Action,
    outcome: &Outcome,
    printed: &Printed,
    inputs: usize,
    at: Mismatch,
    matching: &Matching,
) -> String {
    let expected = &outcome.printed[inputs];
    let before_read = inputs < outcome.typed.len();
    let fits = |text: &str, mode| {
        let printed = Printed { text: text.to_owned(), prompt: printed.prompt.clone() };
        text_mismatch(expected, &printed, before_read, &Matching { mode, ..*matching }).is_none()
    };
    let (shows, showed) = if matches!(action, Action::Command { line, .. } if line.starts_with("cat "))
    {
        ("hold", "holds")
    } else {
        ("print", "printed")
    };
    let without_none: String =
        printed.text.split_inclusive('\n').filter(|line| line.trim() != "None").collect();
    let without_none = without_none.strip_suffix("None").unwrap_or(&without_none);
    let is_stray_none =
        without_none.len() < printed.text.len() && !expected.to_string().contains("None");
    if is_stray_none
        && (fits(without_none, matching.mode) || printed.text[at.got..].starts_with("None"))
    {
        return "printed `None`. That comes from printing the result of a function that has no `return`, as in `print(f())` \
                when `f` does its own printing, or from `input(print(…))`."
            .into();
    }
    let (is_short, is_long) =
        (printed.text[at.got..].trim().is_empty(), is_used_up(expected, at.expected));
    match matching.mode {
        _ if printed.text.trim().is_empty() && !expected.is_blank() && inputs == 0 => {
            format!("{showed} nothing where text was expected.")
        }
        Mode::Numbers if is_short => format!("{showed} fewer numbers than expected."),
        Mode::Numbers if is_long => format!("{showed} more numbers than expected."),
        Mode::Numbers => format!("{showed} a different number than expected."),
        Mode::Exact if fits(&printed.text, Mode::Text) => format!(
            "{showed} the right text, but its blank lines, line ends or trailing spaces differ."
        ),
        Mode::Exact | Mode::Text
            if expected.as_literal().is_some() && fits(&printed.text, Mode::Words) =>
        {
            format!("{showed} the right words, but the capitals, spaces or punctuation differ.")
        }
        _ if expected.is_blank() => {
            format!("should {shows} nothing here, but it {showed} something.")
        }
        _ if is_short => format!("{showed} less than expected."),
        _ if is_long => format!("{showed} more than expected."),
        _ => format!("{showed} something different from what was expected."),
    }
}

fn is_used_up(pattern: &Pattern, offset: usize) -> bool {
    pattern.to_string().get(offset..).is_none_or(|rest| rest.trim().is_empty())
}

fn wrong_value(expected: &Value, got: &Value, matching: &Matching) -> String {
    let (wanted, returned) = (brief(expected), brief(got));
    match (expected, got.content()) {
        (Value::None, _) => format!("should return nothing, but it returned {returned}."),
        (Value::OfType(_), _) => format!(
            "should return {}, but it returned {returned}, which is {}.",
            kind(expected),
            kind(got)
        ),
        _ if got.holds(&|part| *part == Value::Omitted) => {
            "returned a value that is too large or too deep to compare, or that contains itself."
                .into()
        }
        (Value::Int(_), Value::Float(_)) if is_lookalike(expected, got, matching) => {
            format!(
                "returned the float {returned}, which is not exactly {wanted}. Floats lose digits: keep to integers, and divide with `//`."
            )
        }
        (_, content)
            if content.type_name() != expected.type_name()
                && is_lookalike(expected, got, matching) =>
        {
            format!(
                "returned the right value in the wrong type: {returned} is {}, and it should be {}, {wanted}.",
                kind(got),
                kind(expected)
            )
        }
        (_, Value::Object(_)) => format!(
            "returned {returned}, which is {}, but it should return {}, {wanted}.",
            kind(got),
            kind(expected)
        ),
        _ if is_lookalike(expected, got, matching) => format!(
            "returned {returned}, but it should return {wanted}. The values inside are right, but not their types."
        ),
        _ => format!("returned {returned}, but it should return {wanted}."),
    }
}

/// Whether the values would be the same after the obvious conversion.
fn is_lookalike(expected: &Value, got: &Value, matching: &Matching) -> bool {
    let loose = Matching { strict_types: false, ..*matching };
    match (expected, got.content()) {
        (Value::Str(_), Value::Str(_)) => *expected == *got.content(),
        (Value::Str(text), got) => *text == got.to_string(),
        (expected, Value::Str(text)) => {
            Value::parse_observed(text).is_ok_and(|read| same_value(expected, &read, &loose))
        }
        (Value::Int(whole), Value::Float(_)) => {
            same_value(&Value::Float(whole.to_string().parse().unwrap_or(0.0)), got, &loose)
        }
        (
            Value::List(a) | Value::Tuple(a) | Value::Set(a),
            Value::List(b) | Value::Tuple(b) | Value::Set(b),
        ) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_lookalike(a, b, matching)),
        _ => same_value(expected, got, &loose),
    }
}

fn kind(value: &Value) -> String {
    match value.type_name() {
        "str" => "a string".into(),
        "int" => "an integer".into(),
        "bool" => "a boolean".into(),
        "dict" => "a dictionary".into(),
        "NoneType" => "nothing".into(),
        name if name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) => format!("an {name}"),
        name => format!("a {name}"),
    }
}
