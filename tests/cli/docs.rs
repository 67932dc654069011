//! The examples in the documentation work as they are printed.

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
