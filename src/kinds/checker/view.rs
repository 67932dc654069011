//! How things are put to a checker, and how its input is put to a student.

use std::fmt;

use serde_json::{Value as Json, json};

use crate::drawing::{Window, shapes};
use crate::language::UserEvent;
use crate::observation::Typed;
use crate::text::clip;
use crate::value::Value;

pub enum Input {
    Typed(Typed),
    Event(UserEvent),
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let point = |&(x, y): &(f64, f64)| {
            format!(
                "({}, {})",
                (x * 100.0).round() / 100.0 + 0.0,
                (y * 100.0).round() / 100.0 + 0.0
            )
        };
        formatter.write_str(&match self {
            Input::Typed(Typed::Line(line)) => clip(&Value::Str(line.clone()).to_string(), 60),
            Input::Typed(Typed::EndOfInput) => "the end of input".into(),
            Input::Event(UserEvent::Drag { path, button }) => {
                let kind = ["", "", "middle ", "right "].get(usize::from(*button)).unwrap_or(&"");
                match &path[..] {
                    [first, .., last] => {
                        format!("a {kind}drag from {} to {}", point(first), point(last))
                    }
                    _ => format!("a {kind}click at {}", path.iter().map(point).collect::<String>()),
                }
            }
            Input::Event(UserEvent::Press { keysym }) => format!("the key {keysym}"),
            Input::Event(UserEvent::Advance { milliseconds }) => {
                format!("a wait of {milliseconds} ms")
            }
            Input::Event(UserEvent::Close {} | UserEvent::Leave {}) => "the close button".into(),
        })
    }
}

pub fn describe_window(window: &Window) -> Json {
    json!({
        "shapes": shapes(window),
        "title": window.title(),
        "cursor": window.cursor(),
        "background": window.background(),
        "size": window.size(),
        "scale": window.scale(),
        "center": window.center(),
        "listening": window.is_listening(),
        "closed": window.is_closed(),
    })
}

/// Objects become `Opaque`, so that nothing of the student's runs in the checker.
pub fn for_checker(value: &Value) -> String {
    expression(value, false)
}

fn expression(value: &Value, is_key: bool) -> String {
    let join = |items: &[Value], is_key| {
        items.iter().map(|item| expression(item, is_key) + ",").collect::<String>()
    };
    match value.content() {
        Value::List(items) => format!("[{}]", join(items, false)),
        Value::Tuple(items) => format!("({})", join(items, is_key)),
        Value::Set(items) => {
            format!("{}([{}])", if is_key { "frozenset" } else { "set" }, join(items, true))
        }
        Value::Dict(pairs) => {
            let pairs = pairs.iter().map(|(key, item)| {
                format!("{}:{},", expression(key, true), expression(item, false))
            });
            format!("{{{}}}", pairs.collect::<String>())
        }
        Value::Object(object) => {
            let types = Value::Tuple(object.types.iter().cloned().map(Value::Str).collect());
            format!("Opaque({types}, {})", Value::Str(object.repr.clone()))
        }
        plain => plain.literal(),
    }
}
