//! The rows that show a failure: the step, its input, expected against got, the student's lines.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED};
use crate::result::{Evidence, Excerpt, SourceLine};
use crate::text::{clip, count, visible};
use crate::value::Value;

pub fn show(page: &mut Page, evidence: &Evidence) {
    let earlier = evidence.earlier_steps.iter().map(|step| (DIM, step));
    let steps = earlier.chain(evidence.step.iter().map(|step| (BOLD, step)));
    let lines = steps.flat_map(|(style, step)| step.lines().map(move |line| (style, line)));
    for (index, (style, line)) in lines.enumerate() {
        page.row(if index == 0 { "step" } else { "" }, &[(style, &clip(line, 2000))]);
    }
    if !evidence.typed.is_empty() {
        page.row("typed", &[(CYAN, &typed(evidence))]);
    }
    show_list(page, "random", &evidence.draws);
    for (label, excerpt) in excerpts(evidence) {
        let colour = match label {
            "expected" => GREEN,
            "got" | "run" => RED,
            _ => PLAIN,
        };
        show_excerpt(page, label, colour, excerpt, is_about_spaces(evidence));
    }
    show_list(page, "events", &evidence.events);
    for (index, line) in evidence.traceback.iter().enumerate() {
        page.row(if index == 0 { "code" } else { "" }, &[(DIM, &place(line))]);
        page.row("", &[(DIM, "│ "), (PLAIN, &line.source)]);
    }
    for picture in &evidence.pictures {
        if let Some(path) = &picture.path {
            page.row(
                "picture",
                &[
                    (PLAIN, path),
                    (DIM, if picture.label == "got" { "  (yours)" } else { "  (expected)" }),
                ],
            );
        }
    }
}

fn show_list(page: &mut Page, label: &str, lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        page.row(if index == 0 { label } else { "" }, &[(PLAIN, line)]);
    }
}

pub fn typed(evidence: &Evidence) -> String {
    let quoted = |line: &Option<String>| {
        line.clone().map_or("end of input".into(), |line| Value::Str(line).to_string())
    };
    evidence.typed.iter().map(quoted).collect::<Vec<String>>().join(", ")
}

/// The excerpts that there are, each with its label.
pub fn excerpts(evidence: &Evidence) -> impl Iterator<Item = (&'static str, &Excerpt)> {
    let got = if evidence.expected.is_some() { "got" } else { "run" };
    [
        ("expected", &evidence.expected),
        (got, &evidence.got),
        ("stderr", &evidence.stderr),
        ("compiler", &evidence.compiler),
        ("fault", &evidence.mutant),
    ]
    .into_iter()
    .filter_map(|(label, excerpt)| Some((label, excerpt.as_ref()?)))
}

pub fn place(line: &SourceLine) -> String {
    let function = line.function.as_ref().map(|name| format!(", in {name}")).unwrap_or_default();
    let repeats = if line.repeats > 1 { " (again and again)" } else { "" };
    format!("{}, line {}{function}{repeats}", line.file, line.line)
}

pub fn is_about_spaces(evidence: &Evidence) -> bool {
    [&evidence.expected, &evidence.got].into_iter().flatten().any(|excerpt| {
        excerpt.mark.and_then(|mark| excerpt.lines.get(mark.line)?.chars().nth(mark.column))
            == Some(' ')
    })
}

/// What comes before the difference and what from it on, with the spaces that matter as dots.
pub fn split_at_difference(line: &str, column: usize, show_spaces: bool) -> (String, String) {
    let content = if show_spaces { "" } else { line.trim_end_matches(' ') };
    let mut same = format!("{content}{}", line[content.len()..].replace(' ', "·"));
    let rest = same.split_off(same.char_indices().nth(column).map_or(same.len(), |(at, _)| at));
    (same, rest)
}

fn show_excerpt(
    page: &mut Page,
    mut label: &str,
    colour: Style,
    excerpt: &Excerpt,
    show_spaces: bool,
) {
    let mut row = |parts: &[(Style, &str)]| page.row(std::mem::take(&mut label), parts);
    if excerpt.lines.is_empty() {
        return row(&[(DIM, "(nothing)")]);
    }
    if excerpt.lines_before > 0 {
        row(&[(DIM, &format!("({} above)", count(excerpt.lines_before, "line")))]);
    }
    for (index, line) in excerpt.lines.iter().enumerate() {
        let Some(mark) = excerpt.mark.filter(|mark| mark.line == index) else {
            row(&[(DIM, "│ "), (PLAIN, line)]);
            continue;
        };
        let (same, rest) = split_at_difference(line, mark.column, show_spaces);
        // Cut inside `##[`, the two halves would each look harmless.
        let rest = if same.ends_with('#') {
            rest.replacen('[', "\\[", usize::from(line.contains("##[")))
        } else {
            rest
        };
        row(&[(DIM, "│ "), (PLAIN, &same), (colour, &rest)]);
        row(&[(DIM, "│ "), (colour.bold(), &format!("{}^", " ".repeat(visible(&same).width())))]);
    }
    if excerpt.mark.is_some_and(|mark| mark.line == excerpt.lines.len()) {
        row(&[(DIM, "│ "), (colour.bold(), "^ nothing more")]);
    }
    if excerpt.lines_after > 0 {
        row(&[(DIM, &format!("({} below)", count(excerpt.lines_after, "more line")))]);
    }
}
