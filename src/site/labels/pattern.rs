//! Patterns for the driver: POSIX extended regular expressions, over a label in lower case with a
//! dash at each end and for each other character. So `-+` stands between two words.

use std::fmt::Display;

pub const ANY_WORD: &str = "[a-z0-9]+";

pub fn one_of(choices: impl IntoIterator<Item = impl Display>) -> String {
    let choices: Vec<String> = choices.into_iter().map(|it| it.to_string()).collect();
    format!("({})", choices.join("|"))
}

/// With `^` and `$` around them, the words are the whole label.
pub fn whole_words(words: &str) -> String {
    match words.strip_prefix('^').and_then(|it| it.strip_suffix('$')) {
        Some(words) => format!("^-+{words}-+$"),
        None => format!("-{words}-"),
    }
}
