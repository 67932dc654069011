use proptest::prelude::*;

use super::*;
use crate::drawing::color::Color;
use crate::drawing::testing::*;
use crate::drawing::window::{Anchor, Item, Text};

const IN_ANY_COLOR: CompareOptions = CompareOptions { tolerance: 2.0, colors: false };

fn verdict_with(options: CompareOptions, expected: &[Item], actual: &[Item]) -> String {
    let difference = compare(&window(expected.to_vec()), &window(actual.to_vec()), options);
    difference.map_or("same".to_owned(), |difference| difference.message)
}

fn verdict(expected: &[Item], actual: &[Item]) -> String {
    verdict_with(CompareOptions::default(), expected, actual)
}

#[test]
fn a_missing_or_extra_line_is_named() {
    let path = square((0., 0.), 100.);
    let crossing = line(&[(50., -20.), (50., 20.)]);
    let (whole, open) = ([line(&path), crossing.clone()], [line(&path[1..]), crossing]);
    assert_eq!(verdict(&whole, &open), "a line from (0, 0) to (100, 0) is missing");
    assert_eq!(verdict(&open, &whole), "a line from (0, 0) to (100, 0) should not be there");
}

#[test]
fn the_tolerance_is_in_pixels() {
    let reaching = |x, y| [line(&[(0., y), (x, y)])];
    assert_eq!(verdict(&reaching(100., 0.), &reaching(98.1, 0.)), "same");
    assert_eq!(verdict(&reaching(100., 0.), &reaching(100., 1.9)), "same");
    assert_ne!(verdict(&reaching(100., 0.), &reaching(100., 2.1)), "same");
    let short = verdict(&reaching(100., 0.), &reaching(60., 0.));
    assert_eq!(short, "a line from (60, 0) to (100, 0) is missing");
}

#[test]
fn circles_match_in_any_number_of_steps() {
    let circle = |radius, steps| [line(&arc((0., 40.), radius, 0., 360., steps))];
    assert_eq!(verdict(&circle(40., 18), &circle(40., 360)), "same");
    let message = verdict(&circle(40., 18), &circle(45., 19));
    assert!(message.starts_with("a circle of radius 40 around (0, 40), passing"), "{message}");
}

#[test]
fn the_pen_counts() {
    let drawn = |color, width| [stroke(&[(0., 0.), (50., 0.)], color, width)];
    let (thin, thick) = (drawn(red(), 1.), drawn(red(), 9.));
    let other_color = drawn(black(), 1.);
    assert_eq!(
        verdict(&thin, &other_color),
        "a line from (0, 0) to (50, 0) should be red, but is black"
    );
    assert_eq!(
        verdict(&thick, &thin),
        "a line from (0, 0) to (50, 0) should be 9 wide, but is 1 wide"
    );
    assert_eq!(verdict_with(IN_ANY_COLOR, &thin, &other_color), "same");
    assert_ne!(verdict_with(IN_ANY_COLOR, &thin, &drawn(Color::WHITE, 1.)), "same");
    assert_eq!(verdict(&[], &drawn(Color::WHITE, 1.)), "same");
}

#[test]
fn fills_match_in_any_splitting() {
    let path = square((0., 0.), 100.);
    let whole = [fill(&path, red())];
    let halves = [fill(&path[..3], red()), fill(&path[2..], red()), stroke(&path[2..], red(), 1.)];
    assert_eq!(verdict(&whole, &halves), "same");
    assert_eq!(verdict(&whole, &[]), "the red filling around (50, 50) is missing");
    let dark = [fill(&path, black())];
    assert_eq!(verdict(&whole, &dark), "the area around (50, 50) should be red, but is black");
    assert_eq!(verdict_with(IN_ANY_COLOR, &whole, &dark), "same");
    assert_ne!(verdict(&whole, &[fill(&square((5., 0.), 100.), red())]), "same");
}

#[test]
fn the_order_of_fills_counts_where_it_shows() {
    let (face, eye) = (fill(&square((0., 0.), 100.), red()), dot((30., 60.), 10., black()));
    let (seeing, blind) = ([face.clone(), eye.clone()], [eye, face]);
    assert_eq!(verdict(&seeing, &blind), "the area around (30, 60) should be black, but is red");
    let message = verdict_with(IN_ANY_COLOR, &seeing, &blind);
    assert_eq!(message, "a dot of size 10 at (30, 60) is missing");
}

#[test]
fn a_dot_is_a_filled_circle_and_a_speck_is_nothing() {
    let rim = arc((0., 0.), 30., 0., 360., 17);
    let disc = [dot((0., 0.), 60., red())];
    assert_eq!(verdict(&disc, &[fill(&rim, red()), stroke(&rim, red(), 1.)]), "same");
    assert_eq!(verdict(&[dot((7., 8.), 3., red())], &[]), "a dot of size 3 at (7, 8) is missing");
    assert_eq!(verdict(&[], &[dot((0., 0.), 1., black())]), "same");
}

#[test]
fn texts_count() {
    let hello = text("Hello", (0., 0.));
    let against = |found: Text| verdict(&[Item::Text(hello.clone())], &[Item::Text(found)]);
    assert_eq!(against(Text { font: "Times".to_owned(), ..text("Hello", (1., 1.)) }), "same");
    assert_eq!(against(text("Hello", (9., 0.))), r#"the text "Hello" at (0, 0) is missing"#);
    assert_eq!(
        against(text("Hi", (0., 0.))),
        r#"the text at (0, 0) should be "Hello", but is "Hi""#
    );
    assert!(against(Text { size: 20., ..hello.clone() }).ends_with("of size 8, but is of size 20"));
    assert!(against(Text { anchor: Anchor::S, ..hello.clone() }).ends_with("but is centered"));
}

#[test]
fn worlds_match_by_coordinates_or_on_screen_but_not_mirrored() {
    let world =
        |end: Xy, x_scale, y_scale| scaled_window(vec![line(&[(0., 0.), end])], (x_scale, y_scale));
    let against =
        |actual| compare(&world((1., 1.5), 100., 100.), &actual, CompareOptions::default());
    assert_eq!(against(world((1., 1.5), 80., 120.)), None);
    assert_eq!(against(world((100., 150.), 1., 1.)), None);
    let mirrored = against(world((1., 1.5), 100., -100.)).unwrap();
    assert_eq!(mirrored.message, "a line from (0, 0) to (1, 1.5) is missing");
}

#[test]
fn running_out_of_steps_is_not_a_match() {
    let drawing = window(vec![line(&square((0., 0.), 9.))]);
    let scene = Scene::new(&drawing, drawing.scale(), Point::default());
    let budget = Budget(Cell::new(3));
    assert!(first_difference(&scene, &scene, CompareOptions::default(), &budget).is_err());
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_way_of_drawing_does_not_matter((whole, pieces) in any_paths_redrawn()) {
        let strict = CompareOptions { tolerance: 0.0, colors: true };
        prop_assert_eq!(verdict_with(strict, &whole, &pieces), "same");
    }

    #[test]
    fn a_stray_line_is_always_found((whole, mut pieces) in any_paths_redrawn(), x in -99.0..99.0) {
        pieces.push(line(&[(x, 0.), (x, 400.)]));
        prop_assert!(verdict(&whole, &pieces).ends_with("should not be there"));
        prop_assert!(verdict(&pieces, &whole).ends_with("is missing"));
    }

    #[test]
    fn a_stored_drawing_matches_its_source(source in any_window()) {
        let stored = crate::drawing::parse(&print(&source)).unwrap();
        prop_assert_eq!(compare(&stored, &source, CompareOptions::default()), None);
    }

    #[test]
    fn extreme_numbers_never_panic(a in any_extreme_window(), b in any_extreme_window()) {
        for tolerance in [40.0, f64::INFINITY] {
            let options = CompareOptions { tolerance, colors: false };
            compare(&a, &b, options);
            prop_assert_eq!(compare(&a, &a, options), None);
        }
    }
}
