//! Bounds on what a workflow may expand to. Matrices, calls and actions multiply each other.

use super::Expander;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

/// How deep called workflows may nest, and composite actions. GitHub stops here too.
pub const MAX_DEPTH: usize = 10;

// These are per workflow.
const MAX_LEGS: usize = 10_000;
const MAX_STEPS: usize = 100_000;
const MAX_MEBIBYTES: usize = 64;

#[derive(Default)]
pub struct Budget {
    legs: usize,
    steps: usize,
    bytes: usize,
    is_spent: bool,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }
}

/// Each gives `None` once any limit has been passed, and only the first time with an error.
impl Expander<'_, '_> {
    pub(super) fn count_leg(&mut self, span: Span) -> Option<()> {
        self.budget.legs += 1;
        self.within(self.budget.legs, MAX_LEGS, "legs", span)
    }

    pub(super) fn count_step(&mut self, span: Span) -> Option<()> {
        self.budget.steps += 1;
        self.within(self.budget.steps, MAX_STEPS, "steps", span)
    }

    pub(super) fn count_bytes(&mut self, bytes: usize, span: Span) -> Option<()> {
        self.budget.bytes += bytes;
        self.within(self.budget.bytes >> 20, MAX_MEBIBYTES, "MiB of text", span)
    }

    fn within(&mut self, count: usize, limit: usize, what: &str, span: Span) -> Option<()> {
        if count > limit && !self.budget.is_spent {
            self.budget.is_spent = true;
            let message = format!("the workflow expands to more than {limit} {what}");
            let help = "shrink its matrices and calls, or split it into several workflows";
            self.report(Diagnostic::new(Code::TooLarge, message).at(span).help(help));
        }
        (!self.budget.is_spent).then_some(())
    }
}
