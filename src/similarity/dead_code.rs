//! Finds the code that nothing refers to, by names alone.

use std::collections::{HashMap, HashSet};

use crate::language::tokens::{DefinitionKind, TokenKind, Tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Live,
    /// In a function or a type that nothing refers to.
    Unused,
    /// In a statement that sets a variable which nothing reads.
    Idle,
}

#[derive(Clone, Copy)]
pub struct Place {
    /// A number for the innermost function or type around it, and 0 for the top level.
    pub unit: usize,
    pub used: Use,
}

/// A definition, or else the top level of all the files.
#[derive(Default)]
struct Part<'a> {
    name: &'a str,
    parent: usize,
    is_variable: bool,
    /// Whether it is live whenever its parent is, as a callback is.
    goes_with_parent: bool,
    mentions: Vec<&'a str>,
}

/// The place of each token of each file. `entries` are the names that are used from outside.
pub fn places(files: &[(&str, Tokens)], entries: &HashSet<String>) -> Vec<Vec<Place>> {
    let mut parts = vec![Part::default()];
    let owners: Vec<Vec<usize>> =
        files.iter().map(|(text, tokens)| add_parts(text, tokens, &mut parts)).collect();
    let is_live = live_parts(&parts, entries);
    let mut places: Vec<Place> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let used = match part.is_variable {
            _ if is_live[index] => Use::Live,
            true if is_live[part.parent] => Use::Idle,
            _ => Use::Unused,
        };
        let unit = if part.is_variable { places[part.parent].unit } else { index };
        places.push(Place { unit, used });
    }
    owners.iter().map(|owners| owners.iter().map(|owner| places[*owner]).collect()).collect()
}

/// Returns the innermost part of each token.
fn add_parts<'a>(text: &'a str, file: &Tokens, parts: &mut Vec<Part<'a>>) -> Vec<usize> {
    let mut definitions = file.definitions.iter().peekable();
    // The parts around a token, with where they end and where their name begins.
    let mut open: Vec<(usize, usize, usize)> = Vec::new();
    let mut owners = Vec::with_capacity(file.tokens.len());
    for token in &file.tokens {
        let at = token.span.start;
        while open.pop_if(|(_, end, _)| *end <= at).is_some() {}
        while let Some(definition) = definitions.next_if(|next| next.span.start <= at) {
            let parent = open.last().map_or(0, |(part, ..)| *part);
            open.push((parts.len(), definition.span.end, definition.name.start));
            parts.push(Part {
                name: &text[definition.name.clone()],
                parent,
                is_variable: definition.kind == DefinitionKind::Variable,
                goes_with_parent: definition.kind == DefinitionKind::Callback,
                ..Part::default()
            });
        }
        let (owner, _, name_at) = open.last().copied().unwrap_or((0, 0, usize::MAX));
        let (own, part) = (&text[token.span.clone()], &mut parts[owner]);
        match token.kind {
            _ if at == name_at => {}
            // The call is made even if nothing reads its result. At the top level, a grader may.
            TokenKind::Callee if part.is_variable && at > name_at => {
                let parent = part.parent;
                part.goes_with_parent |= parent == 0;
                parts[parent].mentions.push(own);
            }
            TokenKind::Name | TokenKind::Callee => part.mentions.push(own),
            TokenKind::String => part.mentions.extend(names_between_braces(own)),
            _ => {}
        }
        owners.push(owner);
    }
    owners
}

fn names_between_braces(string: &str) -> impl Iterator<Item = &str> {
    let inside = string.split('{').skip(1).filter_map(|part| part.split('}').next());
    inside.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

fn live_parts(parts: &[Part], entries: &HashSet<String>) -> Vec<bool> {
    let is_entry = |part: &Part| {
        (part.name == "main" || entries.contains(part.name))
            && !(part.is_variable && part.parent > 0)
    };
    let all = 0..parts.len();
    let roots = Vec::from_iter(all.clone().filter(|index| *index == 0 || is_entry(&parts[*index])));
    let is_live = reached(parts, roots.clone());
    let size = |is_meant: bool| -> usize {
        all.clone().filter(|it| is_live[*it] == is_meant).map(|it| parts[it].mentions.len()).sum()
    };
    if roots[1..].iter().any(|root| !parts[*root].is_variable) || size(true) > size(false) {
        return is_live;
    }
    // With no entry, and a top level that calls little, any function may be what the work is for.
    reached(parts, all.filter(|index| !parts[*index].is_variable).chain(roots).collect())
}

fn reached(parts: &[Part], mut pending: Vec<usize>) -> Vec<bool> {
    let (mut by_name, mut children) = (HashMap::new(), vec![Vec::new(); parts.len()]);
    for (index, part) in parts.iter().enumerate().skip(1) {
        match part.is_variable || part.goes_with_parent {
            true => children[part.parent].push(index),
            false => by_name.entry(part.name).or_insert_with(Vec::new).push(index),
        }
    }
    let (mut is_live, mut mentioned) = (vec![false; parts.len()], HashSet::new());
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut is_live[index], true) {
            continue;
        }
        let part = &parts[index];
        pending.push(part.parent);
        for &child in &children[index] {
            match parts[child].goes_with_parent || mentioned.contains(parts[child].name) {
                true => pending.push(child),
                false => by_name.entry(parts[child].name).or_default().push(child),
            }
        }
        for name in &part.mentions {
            mentioned.insert(*name);
            pending.extend(by_name.remove(name).into_iter().flatten());
        }
    }
    is_live
}
