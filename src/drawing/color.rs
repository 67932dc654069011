//! A colour, written as `#rrggbb`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(u32);

const FAMILIAR: [(u32, &str); 18] = [
    (0x000000, "black"),
    (0x0000ff, "blue"),
    (0x000080, "navy"),
    (0x008000, "green"),
    (0x00ff00, "lime"),
    (0x00ffff, "cyan"),
    (0x800080, "purple"),
    (0x808080, "gray"),
    (0xa52a2a, "brown"),
    (0xadd8e6, "light blue"),
    (0xee82ee, "violet"),
    (0xff0000, "red"),
    (0xff00ff, "magenta"),
    (0xffa500, "orange"),
    (0xffc0cb, "pink"),
    (0xffd700, "gold"),
    (0xffff00, "yellow"),
    (0xffffff, "white"),
];

impl Color {
    #[cfg(test)]
    pub const WHITE: Color = Color(0xffffff);

    /// A name that turtle accepts for this colour: a familiar word, or else its digits.
    pub fn name(self) -> String {
        match FAMILIAR.iter().find(|(rgb, _)| *rgb == self.0) {
            Some((_, name)) => (*name).to_owned(),
            None => self.to_string(),
        }
    }
}

impl FromStr for Color {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(Color)
            .ok_or_else(|| Diagnostic::new("a color must be written as #rrggbb"))
    }
}

impl TryFrom<String> for Color {
    type Error = Diagnostic;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_six_hex_digits_are_a_color() {
        assert_eq!("#FF0000".parse::<Color>().unwrap().name(), "red");
        assert_eq!("#0a0B0c".parse::<Color>().unwrap().name(), "#0a0b0c");
        for bad in ["red", "#fff", "#+12345", "#ééé", "#1234567", ""] {
            assert!(bad.parse::<Color>().is_err(), "{bad}");
        }
    }
}
