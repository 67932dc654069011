//! Turtle graphics: recorded drawings, `student.window()`, and the recorder against real Tk.

use std::process::Command;

use predicates::str::contains;

use crate::checkers::checking;
use crate::support::{Course, SYSTEM_PYTHON, can_import, can_use, project, text};

const SQUARE: &str = "from turtle import *\nfor _ in range(4):\n fd(100)\n lt(90)\ndone()";

fn square(keys: &str) -> Course {
    let course = Course::new(&format!("[[test]]\nname = 't'\ndrawing = '$ python3 a.py'\n{keys}"));
    course.record(SQUARE).success();
    course
}

#[test]
fn a_drawing_matches_in_any_stroke_order_within_the_tolerance() {
    let course = square("");
    course.run(&["record", "spec", "--check"]).success();
    course.grade("import turtle\nt = turtle.Turtle()\nprint('debug')\nfor p in [(0, 50), (0, 100), (101, 100), (101, 0), (0, 0), (0, 9)]: t.goto(p)").passes();
    course.grade(&SQUARE.replace("range(4)", "range(3)")).fails("is missing");
    course.grade(&SQUARE.replace("100", "110")).fails("not the expected one");
    course.grade("").fails("never opened a turtle window");
    let red = SQUARE.replace("for", "color('red')\nfor");
    course.grade(&red).fails("not the expected one");
    square("colors = false\npixels = 15").grade(&red.replace("100", "110")).passes();
    course.record(&red).code(1).stdout(contains("--update"));
}

#[test]
fn a_failure_saves_both_pictures_and_says_where() {
    let course = square("");
    let report = course.report(&SQUARE.replace("done()", "circle(20)"));
    for label in ["expected", "got"] {
        let path = format!("gradelark-pictures/01-t-{label}.svg");
        assert!(report.contains(&path) && course.read(&path).contains("<svg"), "{report}");
    }
}

#[test]
fn a_function_can_draw_and_a_dialog_reads_input() {
    let course = Course::new("[[test]]\nname = 't'\ndrawing = '''\n>>> line()\n<<30>>\n'''");
    let source = "import turtle\ndef line(): turtle.fd(turtle.numinput('Size', 'How long?'))\n";
    course.record(source).success();
    course.grade(&format!("{source}turtle.mainloop()")).passes();
    course.grade(&source.replace("fd", "bk")).fails("not the expected one");
}

const PAINT: &str = "
from turtle import *
def mark(x, y):
    pu(); goto(x, y - 20); pd(); circle(20); print('marked', 100 // round(x))
def key():
    title('Pressed'); getcanvas().config(cursor='circle'); ontimer(clear, 500)
onscreenclick(mark); onkey(key, 'o'); listen()
mainloop()";

#[test]
fn a_checker_plays_the_window() {
    let body = "window = student.window(); assert window.shapes == [] and window.in_event_loop; window.click(50, 60); (shape,) = window.shapes; \
        assert shape.kind == 'circle' and abs(shape.center[1] - 60) < 1 and window.read() == 'marked 2\\n'; \
        window.press('o'); assert (window.title, window.cursor) == ('Pressed', 'circle'), 'Keys are ignored.'; \
        assert window.shapes; window.wait(1); assert not window.shapes; window.close(); assert window.exit == 0";
    let course = checking("", body);
    course.grade(PAINT).passes();
    course.grade(&PAINT.replace("; listen()", "")).fails("Keys are ignored.");
    checking("", "student.window().click(1, 1)")
        .grade(&PAINT.replace("mainloop()", ""))
        .fails("mainloop()");
}

#[test]
fn an_exception_in_a_callback_is_reported_with_the_click_and_the_picture() {
    let graded = checking("", "student.window().click(0, 5)").grade(PAINT);
    let evidence = &graded.fails("ZeroDivisionError").tests()[0]["evidence"];
    assert!(
        evidence["events"][0] == "a click at (0, 5)" && evidence["traceback"][0]["line"] == 4,
        "{evidence:#}"
    );
    assert!(evidence["pictures"][0]["svg"].as_str().unwrap().contains("<svg"));
}

#[test]
fn the_recorder_agrees_with_real_tk() {
    let has_xvfb = Command::new("xvfb-run").arg("--help").output().is_ok();
    if !can_use("Xvfb with the system's tkinter", has_xvfb && can_import(SYSTEM_PYTHON, "tkinter"))
    {
        return;
    }
    let programs: Vec<_> = std::fs::read_dir(project("tests/turtle/programs"))
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let drive = |mut command: Command, how: &str| {
        let each =
            format!("for program; do {SYSTEM_PYTHON} -B drive.py {how} \"$program\" || exit; done");
        let output = command
            .args(["sh", "-c", &each, "sh"])
            .args(&programs)
            .current_dir(project("tests/turtle"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
        serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .collect::<Result<Vec<serde_json::Value>, _>>()
            .unwrap()
    };
    let mut xvfb = Command::new("xvfb-run");
    // Otherwise it resets after each program, and may turn the next one away meanwhile.
    xvfb.args(["-a", "-s", "-screen 0 1920x1080x24 -noreset"]);
    let (real, recorded) = (drive(xvfb, "real"), drive(Command::new("env"), "recorded"));
    assert!(
        programs.len() >= 10 && real.len() == programs.len() && recorded.len() == programs.len()
    );
    for ((program, real), recorded) in programs.iter().zip(real).zip(recorded) {
        assert_eq!(real, recorded, "{}", program.display());
    }
}
