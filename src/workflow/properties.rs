//! The properties of the contexts whose keys GitHub fixes. Any other would silently be empty.

use crate::diagnostic::{Code, Diagnostic, closest};

struct Context {
    name: &'static str,
    /// A run gives these the value that GitHub would, which may be none.
    given: &'static str,
    /// Only GitHub knows these.
    lacking: &'static str,
}

const CONTEXTS: [Context; 4] = [
    Context {
        name: "github",
        given: "action action_path action_status actor api_url base_ref env event event_name \
                event_path graphql_url head_ref job output path ref ref_name ref_protected ref_type \
                repository repository_owner repositoryUrl retention_days run_attempt run_id \
                run_number server_url sha state step_summary token triggering_actor workflow \
                workflow_ref workflow_sha workspace",
        lacking: "action_ref action_repository actor_id artifacts artifacts_list job_workflow_sha \
                  repository_id repository_owner_id repository_visibility secret_source",
    },
    Context {
        name: "job",
        given: "services status workflow_file_path workflow_ref workflow_repository workflow_sha",
        lacking: "check_run_id container",
    },
    Context {
        name: "runner",
        given: "arch debug environment name os temp tool_cache workspace",
        lacking: "",
    },
    Context {
        name: "strategy",
        given: "fail-fast job-index job-total max-parallel",
        lacking: "",
    },
];

/// The warning for an expression that reads `context.key`, if a run has no value for that.
pub fn check(context: &str, key: &str) -> Option<Diagnostic> {
    let known = CONTEXTS.iter().find(|it| it.name == context)?;
    let is_in = |list: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(key));
    if is_in(known.given) {
        return None;
    }
    let (message, help) = if is_in(known.lacking) {
        let message = format!("only GitHub knows `{context}.{key}`, so it reads as empty");
        (message, "check that the job does not depend on it".into())
    } else {
        let message = format!("`{context}.{key}` is unknown, so it reads as empty");
        let help = match closest(key, known.given.split(' ')) {
            Some(meant) => format!("did you mean `{context}.{meant}`?"),
            None => "if GitHub gives it a value, check that the job does not depend on it".into(),
        };
        (message, help)
    };
    Some(Diagnostic::new(Code::UnknownProperty, message).help(help))
}

#[test]
fn each_property_that_the_runtime_sets_is_listed() {
    let shell = crate::emit::shell_of(&[
        "runtime/core/main",
        "runtime/job-context",
        "runtime/step-context",
        "runtime/scope",
    ]);
    let setter = regex_lite::Regex::new(r"wf_(?:set|announce) (github|job|runner) (\w+)").unwrap();
    let found: Vec<_> = setter.captures_iter(&shell).collect();
    assert!(found.len() > 30);
    for names in found {
        assert!(check(&names[1], &names[2]).is_none(), "{}", &names[0]);
    }
}
