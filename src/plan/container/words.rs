//! Takes apart text that may hold expressions, without looking into them.

use crate::expr::{Part, Template};

/// One word of `options`.
#[derive(Default)]
pub struct Word {
    /// Without its quotes.
    value: Vec<Part>,
    /// With them, for the runtime to split when it knows what the expressions give.
    written: Vec<Part>,
}

impl Word {
    pub fn value(&self) -> Template {
        self.value.iter().cloned().collect()
    }
}

/// The words as they were written, with blanks between them.
pub fn rejoin<'a>(words: impl IntoIterator<Item = &'a Word>) -> Template {
    let blank = Part::Text(" ".to_owned());
    let written: Vec<_> = words.into_iter().map(|word| &word.written[..]).collect();
    written.join(&blank).into_iter().collect()
}

/// Splits `options` as GitHub's runner does: only double quotes group words, and `\"` is a quote.
pub fn split_words(template: &Template) -> Vec<Word> {
    let mut words = Vec::new();
    let mut current: Option<Word> = None;
    let mut quoted = false;
    for part in template.parts() {
        let Part::Text(text) = part else {
            let word = current.get_or_insert_default();
            word.value.push(part.clone());
            word.written.push(part.clone());
            continue;
        };
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            if character.is_ascii_whitespace() && !quoted {
                words.extend(current.take());
                continue;
            }
            let word = current.get_or_insert_default();
            word.written.push(Part::Text(character.into()));
            match character {
                '"' => quoted = !quoted,
                '\\' if characters.next_if_eq(&'"').is_some() => {
                    word.value.push(Part::Text('"'.into()));
                    word.written.push(Part::Text('"'.into()));
                }
                _ => word.value.push(Part::Text(character.into())),
            }
        }
    }
    words.extend(current);
    words
}

/// The text before the first expression.
pub fn start_of(template: &Template) -> &str {
    match template.parts().first() {
        Some(Part::Text(text)) => text,
        _ => "",
    }
}

/// Drops so many bytes of [`start_of`].
pub fn after(template: &Template, length: usize) -> Template {
    let start = start_of(template);
    let rest = template.parts().iter().skip(usize::from(!start.is_empty()));
    let first = Part::Text(start[length..].to_owned());
    [first].into_iter().chain(rest.cloned()).collect()
}

/// Splits `NAME=VALUE`, if the name is known now.
pub fn assignment(template: &Template) -> Option<(&str, Template)> {
    let (name, _) = start_of(template).split_once('=')?;
    Some((name, after(template, name.len() + 1)))
}
