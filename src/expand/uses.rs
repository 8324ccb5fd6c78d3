//! Decides what a step's `uses` stands for.

use std::mem;

use super::library::{Loaded, normalise};
use super::model::{LocalAction, Run, StepBody, Variables};
use super::scope::Scope;
use super::steps::Surroundings;
use super::values::as_string;
use super::vendored::{advice_to_vendor, beside};
use super::{Expander, LeftOut};
use crate::actions::{self, Argument, BuiltIn, Known};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::Template;
use crate::site::{ActionRule, toml_key};
use crate::source::{Span, Spanned};
use crate::workflow::{ActionRuns, Field};

/// What an earlier step has put into a folder of the workspace.
pub struct Checkout {
    folder: String,
    /// `None` unless the step spells out a repository.
    repository: Option<String>,
    /// `None` if it is known only at run time.
    git_ref: Option<String>,
}

type Entries = Vec<(Spanned<String>, Template)>;

impl Expander<'_, '_> {
    /// `env` is the step's, to which a script from the config adds the step's inputs.
    pub(super) fn uses(
        &mut self,
        uses: &Spanned<String>,
        with: Option<&Field>,
        env: &mut Variables,
        scope: &Scope,
        around: &mut Surroundings,
    ) -> Option<StepBody> {
        let mut name = uses.value.clone();
        if uses.value.starts_with("./") && self.site.action(&name).is_none() {
            let path = normalise(&name).unwrap_or_default();
            if let Some(folder) = self.find_local(&uses.value, around) {
                let action = local_action(path, self.entries(with, scope));
                return self.action(action, &folder, uses.span, scope, around);
            }
            name = remote_name(&path, &around.checkouts).unwrap_or(name);
        } else if let (Some(path), Some(origin)) = (name.strip_prefix("$/"), &around.origin) {
            name = beside(origin, path.trim_start_matches('/'));
        }

        let is_check = actions::is_check(&name, |key| input(with?, key, scope));
        let left_out = |reason| StepBody::LeftOut {
            uses: name_of(&name).to_owned(),
            reason,
            is_check,
            script: None,
        };
        let rule = self.site.action(&name);
        match (rule.map(|rule| &rule.value), self.known(&name)) {
            (Some(ActionRule::Skip), _) => Some(left_out(LeftOut::ByConfig)),
            (Some(ActionRule::Run(script)), _) => {
                let with = variables(self.entries(with, scope));
                let (body, inputs) = scripted(script, rule?.span, with);
                env.extend(inputs);
                Some(body)
            }
            (Some(ActionRule::Path(path)), _) => {
                let with = self.entries(with, scope);
                self.copy(&name, path, with, rule?.span, scope, around)
            }
            (None, Some(Known::BuiltIn(action))) => {
                let with = self.entries(with, scope);
                Some(self.built_in(action, &name, uses.span, &with, around))
            }
            (None, Some(Known::LeftOut(_))) if is_check => {
                self.report(check_warning(&name).at(uses.span));
                Some(left_out(LeftOut::Check))
            }
            (None, Some(Known::LeftOut(reason))) => {
                self.report(left_out_warning(&name, reason).at(uses.span));
                Some(left_out(LeftOut::Action(reason)))
            }
            (None, Some(Known::NeedsDocker)) => {
                self.fail(self.needs_docker(&name, around).at(uses.span))
            }
            (None, None) => {
                let unknown = |this: &Self| this.unknown_action(&name);
                let own = name.strip_prefix("$/");
                let own = own.and_then(|path| normalise(path.trim_start_matches('/')));
                let folder = match own.or_else(|| self.own_action(&name, uses.span)) {
                    Some(folder) => folder,
                    None => self.vendored(&name, uses.span, unknown)?.location(),
                };
                let with = self.entries(with, scope);
                self.copy(&name, &folder, with, uses.span, scope, around)
            }
        }
    }

    /// What we know of an action or a workflow, unless the user has asked for the real one.
    pub(super) fn known(&self, uses: &str) -> Option<Known> {
        actions::lookup(uses).filter(|_| !self.library.vendored.prefers_real(name_of(uses)))
    }

    /// The action in `folder`, which stands for the one of another repository that `uses` names.
    fn copy(
        &mut self,
        uses: &str,
        folder: &str,
        with: Entries,
        span: Span,
        scope: &Scope,
        around: &mut Surroundings,
    ) -> Option<StepBody> {
        if let Loaded::Parsed(_, written) = self.library.action(folder, self.diagnostics)
            && matches!(written.runs, ActionRuns::Docker)
        {
            return self.fail(self.needs_docker(uses, around).at(span));
        }
        let action = LocalAction {
            is_copy: true,
            root: root_of_copy(uses, folder),
            ..local_action(folder.to_owned(), with)
        };
        let origin = (!is_own(uses)).then(|| uses.to_owned());
        let outer = mem::replace(&mut around.origin, origin);
        let body = self.action(action, folder, span, scope, around);
        around.origin = outer;
        body
    }

    pub(super) fn needs_docker(&self, uses: &str, around: &Surroundings) -> Diagnostic {
        let name = name_of(uses);
        let help = format!(
            "in wf2slurm.toml, say what to run in its place:\n\
             [actions]\n\
             {} = {{ run = \"...\" }}   # or \"skip\"\n\
             or leave the job out:\n\
             {}\n\
             skip = true",
            toml_key(name),
            self.job_heading(around.folder),
        );
        let message = format!("the action `{name}` needs Docker, which a cluster does not have");
        Diagnostic::new(Code::NeedsDocker, message).help(help)
    }

    fn unknown_action(&self, uses: &str) -> Diagnostic {
        let name = name_of(uses);
        let message = if is_own(name) {
            format!("there is no `action.yml` in `{name}`")
        } else if self.library.vendored.prefers_real(name) {
            format!("there is no copy of the real `{uses}`")
        } else {
            format!("the action `{name}` is neither built in nor in this repository")
        };
        let in_its_repository = name.splitn(3, '/').nth(2);
        let copy = match in_its_repository {
            Some(path) if self.library.exists(&format!("{path}/action.yml")) => path.to_owned(),
            _ => format!("vendor/{}", name.rsplit('/').next().unwrap_or(name)),
        };
        let (key, copy) = (toml_key(name), toml_key(&copy));
        let help = format!(
            "{}choose one of these lines for wf2slurm.toml:\n\
             [actions]\n\
             {key} = {{ path = {copy} }}   # a copy in this repository\n\
             {key} = {{ run = \"...\" }}\n\
             {key} = \"skip\"",
            advice_to_vendor(uses)
        );
        Diagnostic {
            wants_copy: !is_own(name),
            ..Diagnostic::new(Code::UnknownAction, message).help(help)
        }
    }

    /// The folder in the repository that will be at this path in the workspace.
    fn find_local(&mut self, uses: &str, around: &Surroundings) -> Option<String> {
        let (path, checkouts) = (normalise(uses)?, &around.checkouts);
        // A copy that checks out its own repository means the action there, also if we have one too.
        if let (Some(_), Some((checkout, _))) = (&around.origin, innermost(&path, checkouts))
            && let Some(repository) = &checkout.repository
            && !self.library.is_named(repository)
        {
            return None;
        }
        let mut folders = Vec::new();
        // The files of another repository cannot be seen from here, and ours may not stand in.
        if remote_name(&path, checkouts).is_none() {
            let latest_first = checkouts.iter().rev().filter(|it| !it.folder.is_empty());
            folders.extend(latest_first.filter_map(|it| inside(&path, &it.folder)));
        }
        folders.push(&path);
        let is_there = |folder: &&str| {
            let action = self.library.action(folder, self.diagnostics);
            !matches!(action, Loaded::Missing)
        };
        folders.into_iter().find(is_there).map(str::to_owned)
    }

    fn built_in(
        &mut self,
        action: &'static BuiltIn,
        uses: &str,
        span: Span,
        given: &Entries,
        around: &mut Surroundings,
    ) -> StepBody {
        let arguments = given.iter().map(|(name, value)| Argument {
            name: &name.value,
            text: value.as_text(),
            span: name.span,
        });
        let arguments: Vec<_> = arguments.collect();
        let version = actions::version_of(uses, self.library.files.rest_of_line(span));
        let invocation = action.invoke(version, span, &arguments, self.diagnostics);

        let mut with = Variables::new();
        for (index, name) in invocation.kept {
            with.insert(name.to_owned(), given[index].1.clone());
        }
        for (name, value) in invocation.implied {
            with.insert(name.to_owned(), Template::literal(value));
        }
        match action.runtime_name {
            "checkout" => around.checkouts.extend(checkout(&with)),
            "changed-files" => self.read_files_yaml(&mut with, span),
            "paths-filter" => self.read_filters(&mut with, span),
            _ => {}
        }
        StepBody::BuiltIn {
            action,
            with,
            features: invocation.features,
        }
    }
}

pub fn left_out_warning(uses: &str, reason: &str) -> Diagnostic {
    let name = name_of(uses);
    let help = format!(
        "to say that this is meant, add `{} = \"skip\"` under [actions] in wf2slurm.toml",
        toml_key(name)
    );
    Diagnostic::new(
        Code::ActionLeftOut,
        format!("`{name}` is left out: {reason}"),
    )
    .help(help)
}

fn check_warning(uses: &str) -> Diagnostic {
    let name = name_of(uses);
    let message =
        format!("`{name}` can fail its job on GitHub, but here it is left out and always passes");
    let help = format!(
        "in wf2slurm.toml, give a command that checks the same:\n\
         [actions]\n\
         {} = {{ run = \"...\" }}   # or \"skip\", to do without the check",
        toml_key(name)
    );
    Diagnostic::new(Code::CheckLeftOut, message).help(help)
}

/// An input of a step that is left out, whose expressions must not be reported on.
fn input(with: &Field, key: &str, scope: &Scope) -> Option<String> {
    let written = with.value.get(key)?.value.to_template()?;
    Some(as_string(scope.fold(&written).unwrap_or(written)).to_string())
}

/// The config's `run`, with the variables through which it gets its inputs, as an action would.
pub fn scripted(script: &str, span: Span, with: Variables) -> (StepBody, Variables) {
    let variable = |name: &str| format!("INPUT_{}", name.to_uppercase().replace([' ', '-'], "_"));
    let env = with
        .into_iter()
        .map(|(name, value)| (variable(&name), value));
    let body = StepBody::Run(Run {
        script: Spanned::new(Template::literal(script), span),
        shell: Some(Template::literal("bash")),
        directory: None,
        each_node: false,
    });
    (body, env.collect())
}

/// A `uses` without its `@ref`.
pub fn name_of(uses: &str) -> &str {
    uses.split_once('@').map_or(uses, |(name, _)| name)
}

/// Whether a `uses` names a place in this repository: in the workspace, or in the commit under test.
pub fn is_own(uses: &str) -> bool {
    uses.starts_with("./") || uses.starts_with("$/")
}

fn local_action(path: String, with: Entries) -> LocalAction {
    LocalAction {
        path: if path.is_empty() {
            ".".to_owned()
        } else {
            path
        },
        origin: None,
        is_copy: false,
        root: None,
        with: variables(with),
        defaults: Variables::new(),
    }
}

/// If a copy's folder ends with the action's path in its repository, the rest is that repository.
fn root_of_copy(uses: &str, folder: &str) -> Option<String> {
    if uses.starts_with("$/") {
        return Some(".".to_owned());
    }
    let name = name_of(uses).replace('\\', "/");
    let name = normalise(&name).filter(|_| !name.starts_with("./"))?;
    match folder.strip_suffix(name.splitn(3, '/').nth(2)?)? {
        "" => Some(".".to_owned()),
        root => root.strip_suffix('/').map(str::to_owned),
    }
}

fn variables(entries: Entries) -> Variables {
    let entries = entries.into_iter();
    entries.map(|(name, value)| (name.value, value)).collect()
}

fn checkout(with: &Variables) -> Option<Checkout> {
    let text_of = |name: &str| {
        with.get(name)
            .map_or(Some(String::new()), Template::as_text)
    };
    let folder = normalise(&text_of("path")?)?;
    let repository = with.get("repository").and_then(Template::as_text);
    let git_ref = text_of("ref");
    Some(Checkout {
        git_ref: git_ref.map(|it| if it.is_empty() { "HEAD".to_owned() } else { it }),
        folder,
        repository: repository.filter(|name| !name.is_empty()),
    })
}

/// How `uses` would name the action that the checkout of another repository puts at `path`.
fn remote_name(path: &str, checkouts: &[Checkout]) -> Option<String> {
    let (checkout, rest) = innermost(path, checkouts)?;
    let name = format!("{}/{rest}", checkout.repository.as_ref()?);
    let name = name.trim_end_matches('/');
    Some(match &checkout.git_ref {
        Some(git_ref) => format!("{name}@{git_ref}"),
        None => name.to_owned(),
    })
}

/// The checkout that puts `path` there, and the path inside it.
fn innermost<'a>(path: &'a str, checkouts: &'a [Checkout]) -> Option<(&'a Checkout, &'a str)> {
    let around = checkouts.iter();
    let around = around.filter_map(|it| Some((it, inside(path, &it.folder)?)));
    around.max_by_key(|(checkout, _)| checkout.folder.len())
}

fn inside<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    match path.strip_prefix(folder)? {
        "" => Some(""),
        rest if folder.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}
