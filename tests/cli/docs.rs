//! The examples in the documentation work as they are printed, and its links lead somewhere.

use std::path::{Path, PathBuf};

use crate::support::{Course, Graded, project};

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(project(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_tutorial_records_what_it_shows() {
    let page = "docs/instructor/writing-a-spec.md";
    let course = Course::new("")
        .with("spec.toml", &blocks(page, "toml")[0])
        .with("solution/grades.py", &blocks(page, "python")[0]);
    course.run(&["record", "."]).success();
    assert!(blocks(page, "text").iter().all(|shown| course.read("spec.toml").contains(shown)));
    Graded::by(&mut course.command(&["check", ".", "solution", "--format", "json"])).passes();
}

#[test]
fn the_checkers_pass_right_work() {
    let checkers = [
        blocks("docs/instructor/checkers.md", "python"),
        blocks("docs/instructor/turtle.md", "python"),
    ]
    .concat();
    let programs = [
        "print('I like', input())",
        "import random\ndef roll(): return random.randint(1, 6)",
        "from turtle import *\nonscreenclick(lambda x, y: circle(30))\nmainloop()",
    ];
    assert_eq!(checkers.len(), programs.len());
    for (checker, program) in checkers.iter().zip(programs) {
        let name = checker.split_once("def ").unwrap().1.split_once('(').unwrap().0;
        let course = Course::new(&format!("[[test]]\nname = 't'\nchecker = '{name}'"));
        course.with("spec/checks.py", checker).grade(program).passes();
    }
}

#[test]
fn the_readme_shows_the_report_that_its_command_prints() {
    let command = &blocks("README.md", "sh")[0];
    let arguments = command.split_once(" -- ").unwrap().1.split_whitespace();
    let output =
        crate::support::gradelark().args(arguments).current_dir(project("")).output().unwrap();
    let report = crate::support::text(&output.stdout);
    for line in blocks("README.md", "text")[0].lines().filter(|line| line.trim() != "…") {
        assert!(report.contains(line), "{line}");
    }
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages_in(&project("docs")).into_iter().chain([project("README.md")]) {
        for link in links(&page).iter().filter(|link| !link.contains("://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link.as_str(), ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let is_found = target.exists()
                && (anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor));
            if !is_found {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            pages.extend(pages_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// The page without its fenced blocks.
fn prose(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn links(page: &Path) -> Vec<String> {
    let outside_code: String = prose(page).split('`').step_by(2).collect();
    let starts = outside_code.split("](").skip(1);
    starts.map(|rest| rest.split(')').next().unwrap().to_owned()).collect()
}

/// The anchors that GitHub gives to the page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}
