//! Takes apart text that may hold expressions, without looking into them.

use crate::expr::{Part, Template};

/// Splits `options` as GitHub's runner does: only double quotes group words, and `\"` is a quote.
pub fn split_words(template: &Template) -> Vec<Template> {
    let mut words = Vec::new();
    let mut word: Option<Vec<Part>> = None;
    let mut quoted = false;
    for part in template.parts() {
        let Part::Text(text) = part else {
            word.get_or_insert_default().push(part.clone());
            continue;
        };
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            if character.is_whitespace() && !quoted {
                words.extend(word.take().map(Template::from_iter));
                continue;
            }
            let parts = word.get_or_insert_default();
            match character {
                '"' => quoted = !quoted,
                '\\' if characters.next_if_eq(&'"').is_some() => parts.push(Part::Text('"'.into())),
                _ => parts.push(Part::Text(character.into())),
            }
        }
    }
    words.extend(word.map(Template::from_iter));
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
