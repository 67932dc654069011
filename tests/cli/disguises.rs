//! Seeded programs in each language, as their author wrote them and as a copier hands them in.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

pub const ENDINGS: [&str; 7] = ["py", "c", "cpp", "java", "rs", "js", "ipynb"];

/// How a language begins a function, declares a variable, says "false" and begins a comment.
fn words(ending: &str) -> [&'static str; 4] {
    match ending {
        "c" | "cpp" => ["int NAME(int $0, int $1)", "int ", "0", "//"],
        "java" => ["static int NAME(int $0, int $1)", "int ", "false", "//"],
        "rs" => ["fn NAME($0: i64, $1: i64) -> i64", "let mut ", "false", "//"],
        "js" => ["function NAME($0, $1)", "let ", "false", "//"],
        _ => ["def NAME($0, $1)", "", "False", "#"],
    }
}

fn expression(rng: &mut ChaCha8Rng, depth: usize) -> String {
    match rng.random_range(0..if depth == 0 { 3 } else { 12 }) {
        0 | 1 => format!("${}", rng.random_range(0..3)),
        2 => rng.random_range(1..60).to_string(),
        _ => {
            let sign = ["+", "-", "*", "/", "%", "&", "|", "^"].choose(rng).unwrap();
            format!("({} {sign} {})", expression(rng, depth - 1), expression(rng, depth - 1))
        }
    }
}

struct Writer<'a> {
    ending: &'a str,
    is_copy: bool,
    rng: ChaCha8Rng,
}

impl Writer<'_> {
    fn block(&self, head: &str, body: &[String]) -> String {
        let indent = if self.is_copy { "\t" } else { "    " };
        let lines = body.iter().flat_map(|it| it.lines());
        let body = String::from_iter(lines.map(|line| format!("{indent}{line}\n")));
        match (words(self.ending)[3], self.is_copy) {
            ("#", _) => format!("{head}:\n{body}"),
            (_, true) => format!("{head}\n{{\n{body}}}\n\n"),
            (_, false) => format!("{head} {{\n{body}}}\n"),
        }
    }

    fn function(&mut self, name: &str, calls: &[String]) -> String {
        let [head, declare, no, comment] = words(self.ending);
        let mut body = vec![format!("{declare}$2 = $0;")];
        body.extend(calls.iter().map(|name| format!("$2 += {name}($0, $1);")));
        for number in 0..5 {
            let sign = ["=", "+=", "-=", "*="].choose(&mut self.rng).unwrap();
            let statement = format!("$2 {sign} {};", expression(&mut self.rng, 2));
            let opening = ["if", "while", ""].choose(&mut self.rng).unwrap();
            let head = format!("{opening} ($2 < {})", expression(&mut self.rng, 1));
            body.push(if opening.is_empty() { statement } else { self.block(&head, &[statement]) });
            if self.is_copy {
                body.push(format!("{comment} step {number} of my own idea"));
                body.push(format!("{declare}SPARE{number} = {no};"));
                body.push(format!("{declare}spare{number} = abs($1) * 8191;"));
                let never = if number % 2 == 0 { no.to_owned() } else { format!("SPARE{number}") };
                body.push(self.block(&format!("if ({never})"), &["$2 = 4099;".into()]));
            }
        }
        body.push("return $2;".into());
        let mut text = self.block(&head.replace("NAME", name), &body);
        let names = if self.is_copy { ["first", "second", "result"] } else { ["a", "b", "sum"] };
        for (number, name) in names.iter().enumerate() {
            text = text.replace(&format!("${number}"), name);
        }
        if self.is_copy { text.replace(" + ", "+").replace(", ", " ,") } else { text }
    }
}

/// A copy has other names, layout and comments, its functions in another order, and dead code.
pub fn program(ending: &str, seed: u64, is_copy: bool) -> String {
    let mut writer = Writer { ending, is_copy, rng: ChaCha8Rng::seed_from_u64(seed) };
    let names = [1, 2, 3].map(|n| format!("{}{seed}_{n}", if is_copy { "do" } else { "part" }));
    let mut functions = Vec::from_iter(names.iter().map(|name| writer.function(name, &[])));
    functions.push(writer.function("main", &names));
    if is_copy {
        functions.reverse();
        functions.insert(2, writer.function("never_called", &[]));
    }
    let cell = |source: &String| json!({ "cell_type": "code", "source": source, "metadata": {} });
    match ending {
        "java" => writer.block("class Work", &functions),
        "ipynb" => json!({ "cells": Vec::from_iter(functions.iter().map(cell)) }).to_string(),
        _ => functions.concat(),
    }
}
