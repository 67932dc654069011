//! A marker's comment, as the text of a gradebook's cell.

/// Gradebooks show feedback as HTML. Entities also stand for a first character that would start
/// a formula, and for those that the file cannot hold unless it `is_unicode`.
pub fn as_html(comment: &str, is_unicode: bool) -> String {
    let escape = |(index, character): (usize, char)| match character {
        '\n' => "<br>".to_owned(),
        '\t' => " ".to_owned(),
        _ if character.is_control() => String::new(),
        '=' | '+' | '-' | '@' if index == 0 => format!("&#{};", u32::from(character)),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if !is_unicode && !character.is_ascii() => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    let is_blank = |character: char| character.is_whitespace() || character.is_control();
    comment.trim_matches(is_blank).chars().enumerate().map(escape).collect()
}
