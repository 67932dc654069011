//! Writes values the way Python shows them.

use std::fmt;

use super::{Object, SURROGATES, Value};
use crate::text::{is_invisible, python_escape};

/// Decimal digits take quadratic time to write, so longer integers are written in hexadecimal.
const MAX_DECIMAL_BITS: u64 = 100_000;

impl Value {
    /// The form for a `=>` line: it reads back as an expectation that this value meets.
    pub fn literal(&self) -> String {
        self.print_with(&|object| match &object.content {
            Some(content) => content.literal(),
            None => format!("<{}>", object.types.first().map_or("object", String::as_str)),
        })
    }

    /// Prints plain data as Python does, and objects as `print_object` says.
    fn print_with(&self, print_object: &dyn Fn(&Object) -> String) -> String {
        let print = |value: &Value| value.print_with(print_object);
        let join = |items: &[Value]| items.iter().map(print).collect::<Vec<_>>().join(", ");
        match self {
            Value::None => "None".into(),
            Value::Bool(true) => "True".into(),
            Value::Bool(false) => "False".into(),
            Value::Int(number) if number.bits() > MAX_DECIMAL_BITS => format!("{number:#x}"),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => float(*number),
            Value::Complex(real, imaginary) if real.is_finite() && imaginary.is_finite() => {
                let sign = if imaginary.is_sign_negative() { '-' } else { '+' };
                format!("({}{sign}{}j)", float(*real), float(imaginary.abs()))
            }
            Value::Complex(real, imaginary) => {
                format!("complex({}, {})", float(*real), float(*imaginary))
            }
            Value::Str(text) => quote(text, is_invisible),
            Value::Bytes(bytes) => {
                let text: String = bytes.iter().map(|byte| char::from(*byte)).collect();
                format!("b{}", quote(&text, |c| !c.is_ascii() || c.is_control()))
            }
            Value::List(items) => format!("[{}]", join(items)),
            Value::Tuple(items) if items.len() == 1 => format!("({},)", join(items)),
            Value::Tuple(items) => format!("({})", join(items)),
            Value::Set(items) if items.is_empty() => "set()".into(),
            Value::Set(items) => format!("{{{}}}", join(items)),
            Value::Dict(pairs) => {
                let pairs =
                    pairs.iter().map(|(key, value)| format!("{}: {}", print(key), print(value)));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
            }
            Value::Object(object) => print_object(object),
            Value::Omitted | Value::Any => "...".into(),
            Value::OfType(name) => format!("<{name}>"),
        }
    }
}

/// The form for reports, in which objects show their own `repr`.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.print_with(&|object| match &object.content {
            Some(content) if object.repr.is_empty() => content.to_string(),
            _ => object.repr.clone(),
        }))
    }
}

fn float(number: f64) -> String {
    let written = format!("{number:?}").to_lowercase();
    match written.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => written,
    }
}

fn quote(text: &str, needs_escape: impl Fn(char) -> bool) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut quoted = String::from(quote);
    for character in text.chars() {
        let code = match u32::from(character).checked_sub(SURROGATES) {
            Some(offset @ ..0x800) => 0xD800 + offset,
            _ => character.into(),
        };
        match character {
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            other => {
                if other == quote || other == '\\' {
                    quoted.extend(['\\', other]);
                } else if needs_escape(other) {
                    quoted.push_str(&python_escape(code));
                } else {
                    quoted.push(other);
                }
            }
        }
    }
    quoted.push(quote);
    quoted
}
