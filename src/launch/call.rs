//! A command with its words expanded, and the way back to the script's text.

use std::ops::Range;

use super::value::Value;
use super::variables::Variables;
use crate::shell::Edit;

/// One reading of one command.
#[derive(Clone)]
pub struct Call<'a> {
    /// The program comes first.
    pub args: &'a [Arg],
    pub variables: &'a Variables<'a>,
    pub within: Within<'a>,
}

/// What is around a command.
#[derive(Clone, Copy, Default)]
pub struct Within<'a> {
    pub srun: Option<Srun<'a>>,
    /// It is in a string that `wf-each-node` runs in place of a site's wrapper.
    pub wrapper: bool,
    pub background: bool,
    /// It may run any number of times.
    pub conditional: bool,
    /// The number of programs and strings that it is nested in.
    pub depth: usize,
    /// The number of the repository's files that lead to it.
    pub files: usize,
}

/// The `srun` that starts a command.
#[derive(Clone, Copy)]
pub struct Srun<'a> {
    pub program: &'a Arg,
    pub states_gpus: bool,
    pub states_tasks: bool,
    /// Its tasks cannot see this job's files.
    pub in_container: bool,
}

#[derive(Clone, Debug)]
pub struct Arg {
    pub value: Value,
    /// The word of the step's script that became this argument and no other.
    pub word: Option<Range<usize>>,
    /// Where a program's name can be put so that it comes before this argument.
    pub front: Option<Front>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Front {
    pub at: usize,
    /// The place is just outside a string, to which the name must be joined.
    pub joined: bool,
}

impl<'a> Call<'a> {
    pub fn program(&self) -> Option<&'a str> {
        self.args.first()?.value.file_name()
    }

    pub fn text(&self, index: usize) -> Option<&'a str> {
        self.args.get(index)?.value.text()
    }

    /// The arguments after the first `count`.
    pub fn after(&self, count: usize) -> &'a [Arg] {
        self.args.get(count..).unwrap_or_default()
    }

    /// The command that this one runs.
    pub fn running(&self, args: &'a [Arg]) -> Self {
        let within = Within {
            depth: self.within.depth + 1,
            ..self.within
        };
        Self {
            args,
            within,
            ..*self
        }
    }
}

impl Front {
    pub fn insert(self, program: &str) -> Edit {
        let text = match self.joined {
            true => format!("'{program} '"),
            false => format!("{program} "),
        };
        Edit {
            range: self.at..self.at,
            text,
        }
    }
}
