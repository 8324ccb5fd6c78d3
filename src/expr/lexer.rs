//! The text of an expression as tokens.

use std::ops::Range;

use super::error::{ParseError, excerpt};
use super::number;
use super::value::Value;

/// Longer ones come before their prefixes.
const SYMBOLS: [&str; 16] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "!", "(", ")", "[", "]", ",", ".", "*",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Symbol(&'static str),
    Name(&'a str),
    Literal(Value),
}

pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, ParseError> {
    let mut tokens: Vec<(Token, Range<usize>)> = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let previous = tokens.last().map(|(token, _)| token);
        let (token, length) = token(rest, previous).map_err(|error| error.shifted(start))?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// Whether a key can follow a dot.
pub fn is_name(text: &str) -> bool {
    let inside = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && text.bytes().all(inside)
}

/// The first token of `text`, and its length.
fn token<'a>(text: &'a str, previous: Option<&Token>) -> Result<(Token<'a>, usize), ParseError> {
    if text.starts_with('\'') {
        return string(text);
    }
    let after_operand = matches!(
        previous,
        Some(Token::Name(_) | Token::Symbol(")" | "]" | "*"))
    );
    let is_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-')
        || (text.starts_with('.') && !after_operand);
    if !is_number && let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }

    let ends_word = |c: char| match c {
        '(' | ')' | '[' | ']' | ',' | '!' | '<' | '>' | '=' | '&' | '|' => true,
        '.' => !is_number,
        _ => c.is_whitespace(),
    };
    let end = text.char_indices().skip(1).find(|(_, c)| ends_word(*c));
    let word = &text[..end.map_or(text.len(), |(end, _)| end)];
    let is_key = previous == Some(&Token::Symbol("."));
    let token = match word {
        _ if is_key && is_name(word) => Token::Name(word),
        "null" => Token::Literal(Value::Null),
        "true" | "false" => Token::Literal(Value::Bool(word == "true")),
        "NaN" | "Infinity" => Token::Literal(number::parse(word).into()),
        _ if is_name(word) => Token::Name(word),
        _ if is_number && !number::parse(word).is_nan() => {
            Token::Literal(number::parse(word).into())
        }
        _ => return Err(unexpected(word, 0..word.len())),
    };
    Ok((token, word.len()))
}

fn string(text: &str) -> Result<(Token<'_>, usize), ParseError> {
    let mut end = 0;
    // A doubled quote looks like one string that ends where the next begins.
    while text[end..].starts_with('\'') {
        let Some(length) = text[end + 1..].find('\'') else {
            let error = ParseError::new("this string is not closed", 0..text.len());
            return Err(error.with_help("end it with `'`, and write a quote inside it as `''`"));
        };
        end += length + 2;
    }
    let value = text[1..end - 1].replace("''", "'");
    Ok((Token::Literal(value.into()), end))
}

pub fn unexpected(word: &str, range: Range<usize>) -> ParseError {
    let error = ParseError::new(
        format!("unexpected `{}` in an expression", excerpt(word)),
        range,
    );
    error.with_help(match word.chars().next() {
        Some('"') => "strings take single quotes",
        Some('=') => "compare with `==`",
        Some('$') => "`${{ }}` does not nest, and a variable is read as `env.NAME`",
        Some('+' | '-' | '*' | '/' | '%') => "expressions have no arithmetic; `format` joins text",
        _ => "text needs single quotes, and a key that is not a plain name is written `['key']`",
    })
}
