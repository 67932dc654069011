//! What a file is cut into.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// A keyword or a sign, and any word of plain text.
    Symbol,
    Name,
    /// A name that is called, or is that of a type. It may be a library's.
    Callee,
    Number,
    String,
    /// A comment or a docstring.
    Comment,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

/// A part of a file that matters only if something refers to its name.
#[derive(Clone, Debug)]
pub struct Definition {
    pub kind: DefinitionKind,
    pub name: Range<usize>,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefinitionKind {
    /// A function, a type or a macro.
    Unit,
    /// A method that the language or a library may call, as it does `run` or `__init__`.
    Callback,
    /// A statement that declares or sets one variable.
    Variable,
}

/// All in the order of the text. Imports, and branches that can never run, are left out.
#[derive(Default)]
pub struct Tokens {
    pub tokens: Vec<Token>,
    pub definitions: Vec<Definition>,
}

impl Tokens {
    /// The whole text as one comment.
    pub fn comment(text: &str) -> Self {
        let whole = Token { kind: TokenKind::Comment, span: 0..text.len() };
        Self { tokens: vec![whole], definitions: Vec::new() }
    }
}
