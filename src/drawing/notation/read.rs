//! Reads a window from text.

use std::collections::VecDeque;
use std::fmt;

use crate::drawing::color::Color;
use crate::drawing::geometry::Point;
use crate::drawing::window::{Anchor, Item, Snapshot, Text, Window, check_scale};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}

type Parsed<T> = Result<T, ParseError>;

pub fn parse(text: &str) -> Parsed<Window> {
    let mut statements = statements(text)?.into_iter();
    let mut current = statements.next().unwrap_or(Statement { words: VecDeque::new(), line: 1 });
    let mut snapshot = read_heading(&mut current)?;
    for statement in statements {
        current = statement;
        read_into(&mut snapshot, &mut current)?;
    }
    Window::try_from(snapshot).map_err(|problem| current.error(problem.message))
}

fn read_heading(words: &mut Statement) -> Parsed<Snapshot> {
    let pixels = |word: &str| word.parse().ok();
    let snapshot = Snapshot {
        width: words.after("window")?.read("a width in pixels", pixels)?,
        height: words.read("a height in pixels", pixels)?,
        background: words.after("background")?.color()?,
        title: String::new(),
        cursor: String::new(),
        closed: false,
        listening: false,
        scale: Point::new(1.0, 1.0),
        center: Point::default(),
        items: Vec::new(),
    };
    words.end()?;
    Ok(snapshot)
}

fn read_into(snapshot: &mut Snapshot, words: &mut Statement) -> Parsed<()> {
    if words.skip("title") {
        snapshot.title = words.quoted()?;
    } else if words.skip("cursor") {
        snapshot.cursor = words.quoted()?;
    } else if words.skip("world") {
        snapshot.scale = words.after("scale")?.point()?;
        check_scale(snapshot.scale).map_err(|problem| words.error(problem.message))?;
        snapshot.center = words.after("center")?.point()?;
    } else {
        snapshot.items.push(read_item(words)?);
    }
    words.end()
}

fn read_item(words: &mut Statement) -> Parsed<Item> {
    if words.skip("line") {
        Ok(Item::Line {
            color: words.color()?,
            width: words.after("width")?.size()?,
            points: words.after("through")?.points()?,
        })
    } else if words.skip("polygon") {
        Ok(Item::Polygon {
            fill: words.after("fill")?.paint()?,
            outline: words.after("outline")?.paint()?,
            width: words.after("width")?.size()?,
            points: words.after("through")?.points()?,
        })
    } else if words.skip("dot") {
        Ok(Item::Dot {
            color: words.color()?,
            diameter: words.after("size")?.size()?,
            at: words.after("at")?.point()?,
        })
    } else if words.skip("text") {
        let anchor = |word: &str| Anchor::ALL.into_iter().find(|anchor| anchor.name() == word);
        Ok(Item::Text(Text {
            text: words.quoted()?,
            color: words.color()?,
            font: words.after("font")?.quoted()?,
            size: words.after("size")?.size()?,
            bold: words.skip("bold"),
            italic: words.skip("italic"),
            anchor: words.after("anchor")?.read("an anchor such as sw", anchor)?,
            at: words.after("at")?.point()?,
        }))
    } else {
        words.read("title, cursor, world, line, polygon, dot or text", |_| None)
    }
}

/// The unread words of a line and of its continuations, each with its line number.
struct Statement<'a> {
    words: VecDeque<(usize, &'a str)>,
    line: usize,
}

impl Statement<'_> {
    fn error(&self, message: String) -> ParseError {
        ParseError { line: self.line, message }
    }

    /// Takes the next word. If `meaning` does not accept it, the error says what was `wanted`.
    fn read<T>(&mut self, wanted: &str, meaning: impl Fn(&str) -> Option<T>) -> Parsed<T> {
        let Some((line, word)) = self.words.pop_front() else {
            return Err(self.error(format!("expected {wanted}, but the line ends")));
        };
        self.line = line;
        meaning(word).ok_or_else(|| self.error(format!("expected {wanted}, but found `{word}`")))
    }

    /// Takes the next word if it is `keyword`, and says whether it was.
    fn skip(&mut self, keyword: &str) -> bool {
        self.words.pop_front_if(|(_, word)| *word == keyword).is_some()
    }

    fn after(&mut self, keyword: &str) -> Parsed<&mut Self> {
        self.read(&format!("`{keyword}`"), |word| (word == keyword).then_some(()))?;
        Ok(self)
    }

    fn end(&mut self) -> Parsed<()> {
        if self.words.is_empty() { Ok(()) } else { self.read("the end of the line", |_| None) }
    }

    fn color(&mut self) -> Parsed<Color> {
        self.read("a color such as #ff0000", |word| word.parse().ok())
    }

    fn paint(&mut self) -> Parsed<Option<Color>> {
        if self.skip("none") { Ok(None) } else { self.color().map(Some) }
    }

    fn size(&mut self) -> Parsed<f64> {
        self.read("a size", |word| finite(word).filter(|size| *size >= 0.0))
    }

    fn quoted(&mut self) -> Parsed<String> {
        self.read("a text in double quotes", |word| serde_json::from_str(word).ok())
    }

    fn point(&mut self) -> Parsed<Point> {
        self.read("a point such as 10,-20", |word| {
            let (x, y) = word.split_once(',')?;
            Some(Point::new(finite(x)?, finite(y)?))
        })
    }

    fn points(&mut self) -> Parsed<Vec<Point>> {
        (0..self.words.len().max(1)).map(|_| self.point()).collect()
    }
}

fn finite(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn statements(text: &str) -> Parsed<Vec<Statement<'_>>> {
    let mut statements: Vec<Statement> = Vec::new();
    for (line, content) in (1..).zip(text.lines()) {
        if content.starts_with("# ") {
            continue;
        }
        let mut words = VecDeque::new();
        let mut rest = content.trim();
        while !rest.is_empty() {
            let Some(length) = word_length(rest) else {
                return Err(ParseError { line, message: "a quoted text does not end".to_owned() });
            };
            words.push_back((line, &rest[..length]));
            rest = rest[length..].trim_start();
        }
        if words.is_empty() {
            continue;
        }
        if content.starts_with(char::is_whitespace)
            && let Some(above) = statements.last_mut()
        {
            above.words.extend(words);
        } else {
            statements.push(Statement { words, line });
        }
    }
    Ok(statements)
}

/// The length of the word or quoted text that starts `text`. `None` if the quote is never closed.
fn word_length(text: &str) -> Option<usize> {
    if !text.starts_with('"') {
        return Some(text.find(char::is_whitespace).unwrap_or(text.len()));
    }
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}
