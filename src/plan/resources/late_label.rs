//! What can be said now of a label that is known only at submit time.

use crate::expr::{Expr, Template};
use crate::launch::Size;
use crate::site::{KnownLabel, known_label};

/// The driver puts the label's kind of accelerator in its place.
pub const ANY_GRES: &str = "KIND";

/// What the driver may find in a label that no build saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnseenLabel {
    Counted,
    Uncounted,
    Cpus,
    Plain,
}

impl UnseenLabel {
    /// Each with its name in `templates/driver/labels.sh`.
    pub const ALL: [(Self, &str); 4] = [
        (Self::Counted, "counted"),
        (Self::Uncounted, "uncounted"),
        (Self::Cpus, "cpus"),
        (Self::Plain, "plain"),
    ];

    /// The number that the label gives, which the driver sets.
    pub fn size() -> Size {
        let runner = Box::new(Expr::Context("runner".to_owned()));
        Size::Late(Expr::Index(runner, Box::new(Expr::literal("size"))))
    }
}

/// What the text around a label's expressions says, as in `${{ inputs.prefix }}linux.g5.4xlarge`.
pub fn known_in_part(label: &Template) -> Option<KnownLabel> {
    known_label(&label.text_around("q"))
}
