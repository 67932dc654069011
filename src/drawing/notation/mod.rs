//! The text in which a recorded drawing is stored. An indented line continues the one above it.
//!
//! ```text
//! window 600 400 background #ffffff
//! title "A flag"
//! cursor "circle"
//! world scale 20,20 center 5,5
//! line #000000 width 2 through 0,0 0,100
//! polygon fill #ff0000 outline none width 1 through 0,100 60,80 0,60
//! dot #000000 size 5 at 0,0
//! text "Hello" #000000 font "Arial" size 8 bold italic anchor sw at 10,0
//! ```
//!
//! Positions are kept to a hundredth of a pixel. Whether the window was closed or listening is not.

mod read;
mod write;

pub use read::parse;
pub use write::print;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::drawing::testing::{any_window, config, line, window};

    const EXAMPLE: &str = r#"window 600 400 background #ffffff
title "A \"flag\"\n"
cursor "circle"
world scale 20,-20 center 5,5
line #000000 width 2 through 0,0 0,1.125
polygon fill #ff0000 outline none width 1 through 0,100 60,80 0,60
dot #000000 size 5 at 0,-0.5
text "two  words" #000000 font "Times New Roman" size 8 bold italic anchor sw at 10,0
"#;

    #[test]
    fn the_example_is_read_and_written_unchanged() {
        assert_eq!(print(&parse(EXAMPLE).unwrap()), EXAMPLE);
        assert_eq!(parse(&EXAMPLE.replace('\n', "\r\n\r\n")), parse(EXAMPLE));
    }

    #[test]
    fn long_lines_are_wrapped() {
        let points: Vec<_> = (0..50).map(|i| (f64::from(i) * -7.25, 100.75)).collect();
        let long = window(vec![line(&points)]);
        assert!(print(&long).lines().all(|line| line.len() <= 100));
        assert_eq!(parse(&print(&long)), Ok(long));
    }

    #[test]
    fn errors_give_the_line() {
        for (good, bad, message) in [
            ("window 600", "windows 600", "line 1: expected `window`, but found `windows`"),
            ("\"circle\"", "\"circle", "line 3: a quoted text does not end"),
            ("20,-20", "0,1", "line 4: the scale of the window is out of range"),
            ("0,1.125", "\n  1,nan", "line 6: expected a point such as 10,-20, but found `1,nan`"),
            ("#ff0000", "red", "line 6: expected a color such as #ff0000, but found `red`"),
            (" at 0,-0.5", "", "line 7: expected `at`, but the line ends"),
            ("size 5", "size -5", "line 7: expected a size, but found `-5`"),
            ("at 10,0", "at 10,0 !", "line 8: expected the end of the line, but found `!`"),
        ] {
            assert_eq!(parse(&EXAMPLE.replace(good, bad)).unwrap_err().to_string(), message);
        }
        assert_eq!(parse("").unwrap_err().line, 1);
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn a_stored_drawing_is_written_back_unchanged(source in any_window()) {
            let stored = parse(&print(&source)).unwrap();
            prop_assert_eq!(print(&stored), print(&source));
        }

        #[test]
        fn a_damaged_text_never_panics(at in 0..EXAMPLE.len(), noise in "[ \n\"\\\\,é#a-z0-9]{0,4}") {
            let _ = parse(&format!("{}{noise}{}", &EXAMPLE[..at], &EXAMPLE[at + 1..]));
        }
    }
}
