//! JSON as GitHub's runner reads and writes it.
//!
//! Workflows rely on its reader being lenient: it takes single quotes, bare keys, a trailing
//! comma, `NaN` and `Infinity`. That is why `serde_json` is not used here.

use super::number;
use super::object::Object;
use super::value::Value;

const MAX_DEPTH: usize = 128;

impl Value {
    /// What `fromJSON` gives, or nothing if the text is not JSON.
    pub fn from_json(text: &str) -> Option<Value> {
        let mut reader = Reader { rest: text };
        let value = reader.value(0)?;
        reader.skip_blanks();
        reader.rest.is_empty().then_some(value)
    }

    /// JSON on one line, which reads back as the same value.
    pub fn to_json(&self) -> String {
        let mut json = String::new();
        write(&mut json, self, None);
        json
    }

    /// What `toJSON` gives.
    pub fn to_pretty_json(&self) -> String {
        let mut json = String::new();
        write(&mut json, self, Some(0));
        json
    }
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.eat('[') {
            let mut items = Vec::new();
            while !self.eat(']') {
                items.push(self.value(depth + 1)?);
                self.separator(']')?;
            }
            return Some(items.into());
        }
        if self.eat('{') {
            let mut object = Object::new();
            while !self.eat('}') {
                let key = self.key()?;
                self.eat(':').then_some(())?;
                object.insert(key, self.value(depth + 1)?);
                self.separator('}')?;
            }
            return Some(object.into());
        }
        if self.rest.starts_with(['"', '\'']) {
            return self.string().map(Value::String);
        }
        match self.word()? {
            "null" => Some(Value::Null),
            "true" => Some(true.into()),
            "false" => Some(false.into()),
            "NaN" => Some(f64::NAN.into()),
            word => {
                // The runner would read a leading zero as octal.
                let padded = matches!(word.as_bytes(), [b'0', b'0'..=b'9' | b'o', ..]);
                let number = number::parse(word);
                (!padded && !number.is_nan()).then_some(number.into())
            }
        }
    }

    fn key(&mut self) -> Option<String> {
        if self.rest.starts_with(['"', '\'']) {
            return self.string();
        }
        let word = self.word().filter(|word| !word.contains(['+', '-', '.']));
        word.map(str::to_owned)
    }

    fn word(&mut self) -> Option<&'a str> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || "_$+-.".contains(c);
        let length = self.rest.find(|c| !in_word(c)).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        (length > 0).then_some(word)
    }

    /// Collects UTF-16, in which two `\u` escapes can make one character.
    fn string(&mut self) -> Option<String> {
        let quote = self.next()?;
        let mut units = Vec::new();
        loop {
            match self.next()? {
                '\\' => units.push(self.escape()?),
                c if c == quote => return Some(String::from_utf16_lossy(&units)),
                c => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            }
        }
    }

    fn escape(&mut self) -> Option<u16> {
        match self.next()? {
            'b' => Some(8),
            't' => Some(9),
            'n' => Some(10),
            'f' => Some(12),
            'r' => Some(13),
            'u' => (0..4).try_fold(0, |unit, _| {
                Some(unit * 16 + self.next()?.to_digit(16)? as u16)
            }),
            c @ ('"' | '\'' | '\\' | '/') => Some(c as u16),
            _ => None,
        }
    }

    fn separator(&mut self, close: char) -> Option<()> {
        (self.eat(',') || self.rest.starts_with(close)).then_some(())
    }

    fn eat(&mut self, expected: char) -> bool {
        self.skip_blanks();
        self.rest.starts_with(expected) && self.next().is_some()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
    }
}

/// `level` is the depth of indentation, or nothing for compact JSON.
fn write(json: &mut String, value: &Value, level: Option<usize>) {
    match value {
        Value::Null => json.push_str("null"),
        Value::Number(number) if level.is_none() => json.push_str(&number::to_exact_text(*number)),
        Value::Bool(_) | Value::Number(_) => json.push_str(&value.to_text()),
        Value::String(text) => write_string(json, text),
        Value::Array(items) => {
            json.push('[');
            write_members(json, items.iter().map(|item| (None, item)), level);
            json.push(']');
        }
        Value::Object(object) => {
            json.push('{');
            write_members(
                json,
                object.iter().map(|(key, value)| (Some(key), value)),
                level,
            );
            json.push('}');
        }
    }
}

fn write_members<'a>(
    json: &mut String,
    members: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
    level: Option<usize>,
) {
    let inner = level.map(|level| level + 1);
    let mut members = members.peekable();
    while let Some((key, value)) = members.next() {
        start_line(json, inner);
        if let Some(key) = key {
            write_string(json, key);
            json.push_str(if level.is_some() { ": " } else { ":" });
        }
        write(json, value, inner);
        match members.peek() {
            Some(_) => json.push(','),
            None => start_line(json, level),
        }
    }
}

fn start_line(json: &mut String, level: Option<usize>) {
    if let Some(level) = level {
        json.push('\n');
        json.push_str(&"  ".repeat(level));
    }
}

fn write_string(json: &mut String, text: &str) {
    json.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => json.extend(['\\', c]),
            '\x08' => json.push_str("\\b"),
            '\t' => json.push_str("\\t"),
            '\n' => json.push_str("\\n"),
            '\x0c' => json.push_str("\\f"),
            '\r' => json.push_str("\\r"),
            '\0'..' ' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                json.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            _ => json.push(c),
        }
    }
    json.push('"');
}
