//! Names and headers, reduced to what stays the same however they are typed.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Only the letters and digits, in lower case and without accents.
pub fn squash(text: &str) -> String {
    words(text).concat()
}

/// The runs of letters and digits, in lower case and without accents.
pub fn words(text: &str) -> Vec<String> {
    let is_kept = |character: &char| !is_combining_mark(*character) && !"'’".contains(*character);
    let plain: String = text.nfkd().filter(is_kept).flat_map(char::to_lowercase).collect();
    let words = plain.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(|word| word.replace('ς', "σ")).collect()
}
