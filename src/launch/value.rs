//! What is known at build time of a string that the shell will make.

use super::Size;
use crate::expr::{Expr, Part, Template};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// No text is empty or next to another.
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// Known when the job is submitted.
    Late(Expr),
    /// Known only to the running step.
    Unknown,
    /// `$HOME`, of which no more is known.
    Home,
}

impl Value {
    pub fn unknown() -> Self {
        Piece::Unknown.into()
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn push(&mut self, piece: Piece) {
        match (self.pieces.last_mut(), piece) {
            (_, Piece::Text(text)) if text.is_empty() => {}
            (Some(Piece::Text(last)), Piece::Text(text)) => last.push_str(&text),
            (Some(Piece::Unknown), Piece::Unknown) => {}
            (_, piece) => self.pieces.push(piece),
        }
    }

    pub fn append(&mut self, other: &Self) {
        for piece in &other.pieces {
            self.push(piece.clone());
        }
    }

    /// The whole value, if all of it is known.
    pub fn text(&self) -> Option<&str> {
        (self.pieces.len() <= 1 && self.starts_known()).then(|| self.prefix())
    }

    /// The text before the first thing that is not known.
    pub fn prefix(&self) -> &str {
        match self.pieces.first() {
            Some(Piece::Text(text)) => text,
            _ => "",
        }
    }

    pub fn starts_known(&self) -> bool {
        matches!(self.pieces.first(), None | Some(Piece::Text(_)))
    }

    pub fn has_unknown(&self) -> bool {
        self.pieces.contains(&Piece::Unknown) || self.pieces.contains(&Piece::Home)
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Roughly the bytes that it takes.
    pub fn weight(&self) -> usize {
        let weight = |piece: &Piece| match piece {
            Piece::Text(text) => text.len(),
            _ => 32,
        };
        self.pieces.iter().map(weight).sum()
    }

    /// The last component of a path: `srun` for `$SLURM/bin/srun`.
    pub fn file_name(&self) -> Option<&str> {
        let Some(Piece::Text(text)) = self.pieces.last() else {
            return None;
        };
        text.rsplit_once('/').map(|(_, name)| name).or(self.text())
    }

    /// The value without the first bytes of its [`Value::prefix`].
    pub fn after(&self, bytes: usize) -> Self {
        let mut rest = Self::from(&self.prefix()[bytes..]);
        let skipped = usize::from(!self.prefix().is_empty());
        rest.pieces.extend_from_slice(&self.pieces[skipped..]);
        rest
    }

    /// Splits as [`str::split`] does, taking what is not known to hold no separator.
    pub fn split(&self, separators: &[char]) -> Vec<Self> {
        let mut fields = Vec::new();
        let mut field = Self::default();
        for piece in &self.pieces {
            let Piece::Text(text) = piece else {
                field.push(piece.clone());
                continue;
            };
            for (index, part) in text.split(separators).enumerate() {
                if index > 0 {
                    fields.push(std::mem::take(&mut field));
                }
                field.push(Piece::Text(part.to_owned()));
            }
        }
        fields.push(field);
        fields
    }

    /// Reads the value as a count.
    pub fn size(&self) -> Option<Size> {
        match self.pieces.as_slice() {
            [Piece::Text(text)] => Some(Size::Known(text.trim().parse::<u32>().ok()?.into())),
            [Piece::Late(expr)] => Some(Size::Late(expr.clone())),
            _ => None,
        }
    }

    /// The value as template text, with `unknown` standing for what is not known.
    pub fn template(&self, unknown: &str) -> Template {
        let part = |piece: &Piece| match piece {
            Piece::Text(text) => Part::Text(text.clone()),
            Piece::Unknown | Piece::Home => Part::Text(unknown.to_owned()),
            Piece::Late(expr) => Part::Expr(expr.clone()),
        };
        self.pieces.iter().map(part).collect()
    }
}

impl From<Piece> for Value {
    fn from(piece: Piece) -> Self {
        let mut value = Self::default();
        value.push(piece);
        value
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Piece::Text(text.to_owned()).into()
    }
}
