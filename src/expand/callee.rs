//! Finds the workflow that a job `uses`.

use std::rc::Rc;

use super::Expander;
use super::job::Frame;
use super::library::{Loaded, normalise};
use super::limits::MAX_DEPTH;
use super::uses::{is_own, name_of};
use super::vendored::{advice_to_vendor, beside};
use crate::actions;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::{ActionRule, heading, toml_key};
use crate::source::{FileId, Span};
use crate::workflow::{Call, Workflow, check_call};

pub enum Callee {
    File(CalledFile),
    /// Its one job takes the place of the caller.
    BuiltIn(CalledFile),
    /// The config's `run`.
    Script(String),
}

pub struct CalledFile {
    pub workflow: Rc<Workflow>,
    pub path: String,
    pub file: FileId,
    /// The `uses` that names it, unless it is this repository's own.
    pub origin: Option<String>,
}

impl Expander<'_, '_> {
    pub(super) fn callee(&mut self, call: &Call, frame: &Frame, folder: &str) -> Option<Callee> {
        let written = call.uses.value.as_str();
        let own_path = is_own(written).then(|| written[2..].trim_start_matches('/'));
        let uses = match (own_path, &frame.origin) {
            (Some(path), Some(origin)) => beside(origin, path),
            (Some(path), None) => format!("./{path}"),
            _ => written.to_owned(),
        };
        let mut local = uses.strip_prefix("./").and_then(normalise);
        if local.is_none() && self.site.action(&uses).is_none() {
            local = self.own_workflow(&uses, call.uses.span);
        }
        let origin = local.is_none().then(|| uses.clone());
        let name = name_of(&uses);
        let built_in =
            actions::workflow(&uses).filter(|_| !self.library.vendored.prefers_real(name));

        let rule = self.site.action(&uses).map(|rule| &rule.value);
        let path = match (rule, local, built_in) {
            (Some(ActionRule::Run(script)), ..) => return Some(Callee::Script(script.clone())),
            (Some(ActionRule::Path(path)), ..) => path.clone(),
            (_, Some(path), _) => path,
            (.., Some(text)) => {
                let loaded = self.library.built_in_workflow(name, text, self.diagnostics);
                let file = self.called_file(call, loaded, name.to_owned(), origin);
                return file.map(Callee::BuiltIn);
            }
            _ => {
                let unknown = |this: &Self| this.unknown_workflow(&uses, folder);
                self.vendored(&uses, call.uses.span, unknown)?.location()
            }
        };
        self.check_depth(&path, frame, call.uses.span)?;
        let loaded = self.library.workflow(&path, self.diagnostics);
        self.called_file(call, loaded, path, origin)
            .map(Callee::File)
    }

    fn called_file(
        &mut self,
        call: &Call,
        loaded: Loaded<Workflow>,
        path: String,
        origin: Option<String>,
    ) -> Option<CalledFile> {
        let (file, workflow) = match loaded {
            Loaded::Parsed(file, workflow) => (file, workflow),
            Loaded::Broken => return self.fail_as_reported(),
            Loaded::Missing => {
                let error = Diagnostic::new(Code::UnknownWorkflow, format!("there is no `{path}`"));
                let help = "the path is taken from the repository's root";
                return self.fail(error.at(call.uses.span).help(help));
            }
        };
        let failures = self.failures();
        check_call(call, &workflow, self.diagnostics);
        (self.failures() == failures).then_some(CalledFile {
            workflow,
            path,
            file,
            origin,
        })
    }

    fn check_depth(&mut self, path: &str, frame: &Frame, span: Span) -> Option<()> {
        let chain = &frame.paths;
        let error = if let Some(start) = chain.iter().position(|outer| *outer == path) {
            let cycle = chain[start..].join("` calls `");
            let message = format!("these workflows form a cycle: `{cycle}` calls `{path}`");
            Diagnostic::new(Code::CallCycle, message).help("remove one of these calls")
        } else if chain.len() >= MAX_DEPTH {
            let message = format!("workflows are nested more than {MAX_DEPTH} deep");
            Diagnostic::new(Code::TooDeep, message).help("call this one from further out")
        } else {
            return Some(());
        };
        self.fail(error.at(span))
    }

    fn unknown_workflow(&self, uses: &str, folder: &str) -> Diagnostic {
        let name = name_of(uses);
        let in_its_repository = name.splitn(3, '/').last().unwrap_or(name);
        let copy = if self.library.exists(in_its_repository) {
            in_its_repository.to_owned()
        } else {
            format!("vendor/{}", name.rsplit('/').next().unwrap_or(name))
        };
        let help = format!(
            "{}in wf2slurm.toml, point to a copy in this repository:\n\
             [actions]\n\
             {} = {{ path = {} }}\n\
             or leave the job out:\n\
             {}\n\
             skip = true",
            advice_to_vendor(uses),
            toml_key(name),
            toml_key(&copy),
            heading("jobs", &format!("{}/{folder}", self.workflow_id)),
        );
        let message = format!("the workflow `{name}` is in another repository");
        Diagnostic {
            wants_copy: true,
            ..Diagnostic::new(Code::UnknownWorkflow, message).help(help)
        }
    }
}
