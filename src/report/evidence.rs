//! The rows that show a failure: the step, its input, expected against got, the student's lines.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED};
use crate::result::{Evidence, Excerpt};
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
        let quoted = |line: &Option<String>| {
            line.clone().map_or("end of input".into(), |line| Value::Str(line).to_string())
        };
        let typed: Vec<String> = evidence.typed.iter().map(quoted).collect();
        page.row("typed", &[(CYAN, &typed.join(", "))]);
    }
    show_list(page, "random", &evidence.draws);
    let about_spaces =
        [&evidence.expected, &evidence.got].into_iter().flatten().any(is_marked_at_space);
    let got = if evidence.expected.is_some() { "got" } else { "run" };
    for (label, style, excerpt) in [
        ("expected", GREEN, &evidence.expected),
        (got, RED, &evidence.got),
        ("stderr", PLAIN, &evidence.stderr),
        ("fault", PLAIN, &evidence.mutant),
    ] {
        if let Some(excerpt) = excerpt {
            show_excerpt(page, label, style, excerpt, about_spaces);
        }
    }
    show_list(page, "events", &evidence.events);
    for (index, line) in evidence.traceback.iter().enumerate() {
        let function =
            line.function.as_ref().map(|name| format!(", in {name}")).unwrap_or_default();
        let repeats = if line.repeats > 1 { " (again and again)" } else { "" };
        page.row(
            if index == 0 { "code" } else { "" },
            &[(DIM, &format!("{}, line {}{function}{repeats}", line.file, line.line))],
        );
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

fn is_marked_at_space(excerpt: &Excerpt) -> bool {
    excerpt.mark.and_then(|mark| excerpt.lines.get(mark.line)?.chars().nth(mark.column))
        == Some(' ')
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
        let content = if show_spaces { "" } else { line.trim_end_matches(' ') };
        let line = format!("{content}{}", line[content.len()..].replace(' ', "·"));
        let (same, rest) = line.split_at(
            line.char_indices().nth(mark.column).map_or(line.len(), |(offset, _)| offset),
        );
        // Cut inside `##[`, the two halves would each look harmless.
        let rest = if same.ends_with('#') {
            rest.replacen('[', "\\[", usize::from(line.contains("##[")))
        } else {
            rest.to_owned()
        };
        row(&[(DIM, "│ "), (PLAIN, same), (colour, &rest)]);
        row(&[(DIM, "│ "), (colour.bold(), &format!("{}^", " ".repeat(visible(same).width())))]);
    }
    if excerpt.mark.is_some_and(|mark| mark.line == excerpt.lines.len()) {
        row(&[(DIM, "│ "), (colour.bold(), "^ nothing more")]);
    }
    if excerpt.lines_after > 0 {
        row(&[(DIM, &format!("({} below)", count(excerpt.lines_after, "more line")))]);
    }
}
