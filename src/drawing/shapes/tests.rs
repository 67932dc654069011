use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::drawing::geometry::rounded;
use crate::drawing::svg;
use crate::drawing::testing::*;

fn figures_of(paths: &[Vec<Xy>]) -> Vec<Figure> {
    let items = paths.iter().map(|path| line(path)).collect();
    shapes(&window(items)).into_iter().map(|shape| shape.figure).collect()
}

fn segment(from: Xy, to: Xy) -> Figure {
    Figure::Segment { from: Point::new(from.0, from.1), to: Point::new(to.0, to.1) }
}

fn circle((x, y): Xy, radius: f64) -> Figure {
    Figure::Circle { center: Point::new(x, y), radius }
}

fn kinds(figures: &[Figure]) -> String {
    let kind = |figure| serde_json::to_value(figure).unwrap()["kind"].as_str().unwrap().to_owned();
    figures.iter().map(kind).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_grid_of_squares_is_a_grid_of_lines() {
    let corners = [0., 50., 100.];
    let squares: Vec<_> =
        corners.iter().flat_map(|&x| corners.map(|y| square((x, y), 50.))).collect();
    let lines =
        [0., 50., 100., 150.].map(|at| [vec![(at, 0.), (at, 150.)], vec![(150., at), (0., at)]]);
    let found = figures_of(&squares);
    assert_eq!(found, figures_of(lines.as_flattened()));
    assert_eq!(kinds(&found), "segment ".repeat(8) + "polygon");
}

#[test]
fn four_arms_are_two_segments() {
    let arms = [(30., 30.), (-30., 30.), (-30., -30.), (30., -30.)];
    let found = figures_of(&arms.map(|tip| vec![(0., 0.), tip, (0., 0.)]));
    assert_eq!(found, [segment((-30., -30.), (30., 30.)), segment((-30., 30.), (30., -30.))]);
}

#[test]
fn a_circle_is_one_however_it_is_drawn() {
    let part = |start, extent, steps| arc((5., 7.), 40., start, extent, steps);
    for paths in [
        vec![part(-90., 360., 18)],
        vec![part(90., -360., 18)],
        vec![part(0., 360., 360)],
        vec![part(0., 400., 21)],
        vec![part(0., 720., 36)],
        vec![part(0., 100., 5), part(0., -260., 14)],
        vec![part(0., 200., 11), part(170., 230., 12)],
        vec![part(0., 360., 18), part(7., 360., 25)],
    ] {
        assert_eq!(figures_of(&paths), [circle((5., 7.), 40.)]);
    }
}

#[test]
fn small_steps_and_rounded_points_make_circles() {
    let whole_pixels = |steps| {
        arc((0., 0.), 57., 0., 360., steps).iter().map(|(x, y)| (x.round(), y.round())).collect()
    };
    for path in [
        walk((0., 0.), 10., 10., 36),
        walk((0., 0.), 1., -1., 360),
        walk((0., 0.), 1., 1., 359),
        walk((0., 0.), 0.1, 0.1, 3600),
        whole_pixels(36),
        whole_pixels(360),
    ] {
        let found = figures_of(&[path]);
        let is_right =
            matches!(found[..], [Figure::Circle { radius, .. }] if (radius - 57.).abs() < 0.5);
        assert!(is_right, "{found:?}");
    }
}

#[test]
fn touching_circles_stay_whole() {
    let rosette: Vec<_> = (0..36)
        .map(|i| f64::from(i) * 10.)
        .map(|turn| arc(arc((0., 0.), 50., turn, 0., 1)[0], 50., turn + 180., 360., 20))
        .collect();
    assert_eq!(kinds(&figures_of(&rosette)), ["circle"; 36].join(" "));
    let on_a_line = [walk((0., 0.), 10., 10., 36), vec![(-99., 0.), (99., 0.)]];
    assert_eq!(kinds(&figures_of(&on_a_line)), "segment circle");
}

#[test]
fn polygons_also_give_their_sides() {
    assert_eq!(
        kinds(&figures_of(&[walk((0., 0.), 50., 36., 10)])),
        "segment ".repeat(10) + "polygon"
    );
    assert_eq!(
        kinds(&figures_of(&[walk((0., 0.), 90., 144., 5)])),
        "segment ".repeat(5) + "polygon"
    );
    let roof_and_chimney = vec![(0., 50.), (25., 80.), (25., 99.), (25., 80.), (50., 50.)];
    let house = figures_of(&[square((0., 0.), 50.), roof_and_chimney]);
    assert_eq!(kinds(&house), "segment ".repeat(7) + "polygon polygon");
    assert_eq!(house[7], Figure::Polygon { points: points(&square((0., 0.), 50.)[..4]) });
}

#[test]
fn arcs_and_curves_are_told_from_the_lines_that_join_them() {
    let hook = [arc((0., 0.), 40., 180., -180., 9), vec![(40., 0.), (40., -100.)]];
    let half = Figure::Arc { center: Point::default(), radius: 40., start_angle: 0., extent: 180. };
    assert_eq!(figures_of(&hook), [segment((40., -100.), (40., 0.)), half]);
    let wave = (0..100).map(f64::from).map(|x| (x * 3., 40. * (x / 9.).sin())).collect();
    assert_eq!(kinds(&figures_of(&[wave])), "curve");
    let oval = arc((0., 0.), 50., 0., 360., 72).iter().map(|&(x, y)| (2. * x, y)).collect();
    assert!(matches!(figures_of(&[oval])[..], [Figure::Curve { closed: true, .. }]));
}

#[test]
fn a_fill_joins_its_outline() {
    let rim = arc((0., 0.), 40., 0., 360., 18);
    let from_mid_side = [(5., 0.), (10., 0.), (10., 10.), (0., 10.), (0., 0.), (5., 0.)];
    let items = vec![
        fill(&rim, red()),
        line(&rim),
        fill(&from_mid_side, red()),
        dot((1., 2.), 6., red()),
        dot((40., 0.), 1., black()),
        Item::Text(text("Hi", (3., 4.))),
    ];
    let expected = json!([
        {"kind": "circle", "center": [0., 0.], "radius": 40.,
         "color": "#000000", "width": 1., "fill": "#ff0000"},
        {"kind": "polygon", "points": [[0., 0.], [10., 0.], [10., 10.], [0., 10.]],
         "color": null, "width": 0., "fill": "#ff0000"},
        {"kind": "dot", "center": [1., 2.], "radius": 3.,
         "color": "#ff0000", "width": 0., "fill": "#ff0000"},
        {"kind": "text", "at": [3., 4.], "text": "Hi", "size": 8., "anchor": "sw",
         "color": "#000000", "width": 0., "fill": null},
    ]);
    assert_eq!(serde_json::to_value(shapes(&window(items))).unwrap(), expected);
}

#[test]
fn world_coordinates_are_kept() {
    let mut world = window(vec![line(&arc((1.5, 1.5), 0.4, 0., 360., 12))]);
    world.0.scale = Point::new(200., -130.);
    assert_eq!(shapes(&world)[0].figure, circle((1.5, 1.5), 0.4));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_way_of_drawing_does_not_matter((whole, pieces) in any_paths_redrawn()) {
        let to_the_pixel = |items| {
            let mut found = shapes(&window(items));
            found.iter_mut().for_each(|shape| shape.figure.normalize(1.0, 0));
            found.sort_by(|a, b| a.figure.order(&b.figure));
            found
        };
        prop_assert_eq!(to_the_pixel(whole), to_the_pixel(pieces));
    }

    #[test]
    fn every_circle_of_turtle_is_found(radius in 2.0..900.0f64, start in 0.0..360.0) {
        let steps = 1 + (11. + radius / 6.).min(59.) as u32;
        let found = figures_of(&[arc((3., -8.), radius, start, 360., steps)]);
        prop_assert_eq!(found, [circle((3., -8.), rounded(radius, 3))]);
    }

    #[test]
    fn extreme_numbers_give_finite_shapes(extreme in any_extreme_window()) {
        let found = format!("{:?} {}", shapes(&extreme), svg(&extreme));
        prop_assert!(!found.contains("NaN") && !found.contains("inf"));
    }
}
