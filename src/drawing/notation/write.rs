//! Writes a window as text.

use crate::drawing::color::Color;
use crate::drawing::geometry::{Point, extra_decimals, rounded};
use crate::drawing::window::{Item, Window};

const DECIMALS_OF_A_PIXEL: i32 = 2;
/// A fixed count, so that a change to one point changes one line.
const POINTS_PER_ROW: usize = 6;
const POINTS_BESIDE_A_HEADING: usize = 5;

pub fn print(window: &Window) -> String {
    let (width, height) = window.size();
    let (scale, center) = (window.scale(), window.center());
    let mut lines = vec![
        format!("window {width} {height} background {}", window.background()),
        format!("title {}", quoted(window.title())),
    ];
    if !window.cursor().is_empty() {
        lines.push(format!("cursor {}", quoted(window.cursor())));
    }
    if scale != Point::new(1.0, 1.0) || center != Point::default() {
        lines.push(format!("world scale {},{} center {}", scale.x, scale.y, point(center, scale)));
    }
    lines.extend(window.items().iter().map(|item| describe(item, scale)));
    lines.join("\n") + "\n"
}

fn describe(item: &Item, scale: Point) -> String {
    let size = |value: &f64| rounded(*value, DECIMALS_OF_A_PIXEL);
    match item {
        Item::Line { points, color, width } => {
            format!("line {color} width {} through{}", size(width), point_list(points, scale))
        }
        Item::Polygon { points, fill, outline, width } => format!(
            "polygon fill {} outline {} width {} through{}",
            paint(*fill),
            paint(*outline),
            size(width),
            point_list(points, scale)
        ),
        Item::Dot { at, diameter, color } => {
            format!("dot {color} size {} at {}", size(diameter), point(*at, scale))
        }
        Item::Text(text) => format!(
            "text {} {} font {} size {}{}{} anchor {} at {}",
            quoted(&text.text),
            text.color,
            quoted(&text.font),
            size(&text.size),
            if text.bold { " bold" } else { "" },
            if text.italic { " italic" } else { "" },
            text.anchor.name(),
            point(text.at, scale)
        ),
    }
}

fn point_list(points: &[Point], scale: Point) -> String {
    let row = |points: &[Point]| -> String {
        points.iter().map(|&at| format!(" {}", point(at, scale))).collect()
    };
    if points.len() <= POINTS_BESIDE_A_HEADING {
        return row(points);
    }
    points.chunks(POINTS_PER_ROW).map(|points| format!("\n {}", row(points))).collect()
}

fn point(at: Point, scale: Point) -> String {
    let coordinate = |value, zoom| rounded(value, DECIMALS_OF_A_PIXEL + extra_decimals(zoom));
    format!("{},{}", coordinate(at.x, scale.x), coordinate(at.y, scale.y))
}

fn paint(color: Option<Color>) -> String {
    match color {
        Some(color) => color.to_string(),
        None => "none".to_owned(),
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
