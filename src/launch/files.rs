//! The repository's shell scripts and Makefiles, and the steps' scripts, each parsed once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::makefile::Makefile;
use crate::expr::{Part, Template};
use crate::shell::Script;
use crate::source::{GENERATED_BY, Sources};

/// A larger file is an installer with its payload, or is generated.
const MOST_BYTES: usize = 256 << 10;

/// The legs of a large matrix may each have a script of their own.
const MOST_STEPS: usize = 128;

type Cache<T> = RefCell<HashMap<String, Option<Rc<T>>>>;

/// A file that cannot be read is passed over: the step may make it, or never reach it.
pub struct Files<'a> {
    sources: &'a dyn Sources,
    scripts: Cache<ScriptFile>,
    makefiles: Cache<Makefile>,
    steps: RefCell<HashMap<String, Rc<Script>>>,
}

pub struct ScriptFile {
    pub script: Script,
    /// Whether a shell runs it when it is called by its path alone.
    pub is_shell: bool,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a dyn Sources) -> Self {
        Self {
            sources,
            scripts: Cache::default(),
            makefiles: Cache::default(),
            steps: RefCell::default(),
        }
    }

    pub fn step(&self, script: &Template) -> Rc<Script> {
        let mut steps = self.steps.borrow_mut();
        if steps.len() == MOST_STEPS {
            steps.clear();
        }
        let entry = steps.entry(script.printed().into_owned());
        Rc::clone(entry.or_insert_with(|| Rc::new(Script::parse(script))))
    }

    pub(super) fn script(&self, path: &str) -> Option<Rc<ScriptFile>> {
        self.cached(&self.scripts, path, |text| ScriptFile {
            is_shell: starts_a_shell(&text) || (!text.starts_with("#!") && path.ends_with("sh")),
            script: parse(text),
        })
    }

    pub(super) fn makefile(&self, path: &str) -> Option<Rc<Makefile>> {
        self.cached(&self.makefiles, path, |text| Makefile::parse(&text))
    }

    fn cached<T>(
        &self,
        cache: &Cache<T>,
        path: &str,
        parse: impl FnOnce(String) -> T,
    ) -> Option<Rc<T>> {
        let mut cache = cache.borrow_mut();
        let entry = cache.entry(path.to_owned()).or_insert_with(|| {
            let text = self.sources.read(path).ok()??;
            // Every clone must give the same scripts, and so must a second build.
            let is_generated = text.lines().take(3).any(|it| it.starts_with(GENERATED_BY));
            let is_source = !is_generated && !self.sources.is_beyond_git(path);
            (is_source && text.len() <= MOST_BYTES).then(|| Rc::new(parse(text)))
        });
        entry.clone()
    }
}

/// Outside a workflow, `${{` is no expression.
pub fn parse(text: String) -> Script {
    Script::parse(&Template::from_iter([Part::Text(text)]))
}

fn starts_a_shell(text: &str) -> bool {
    let first_line = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    let mut words = first_line.unwrap_or_default().split([' ', '/']);
    words.any(is_shell)
}

pub fn is_shell(program: &str) -> bool {
    matches!(program, "bash" | "sh" | "dash" | "zsh")
}
