//! Runs the workflows of `fixtures/cases`. Each `case.toml` says what GitHub does with its workflow.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::support::{Repo, fixture, lab, program};

#[derive(Deserialize)]
struct Case {
    event: Option<String>,
    payload: Option<String>,
    inputs: Option<BTreeMap<String, String>>,
    vars: Option<BTreeMap<String, String>>,
    secrets: Option<BTreeMap<String, String>>,
    result: String,
    /// Whether the order of `trace` is fixed.
    ordered: bool,
    trace: Vec<String>,
    #[serde(default)]
    log_has: Vec<String>,
    #[serde(default)]
    log_lacks: Vec<String>,
}

fn check(name: &str, target: &str, is_shared: bool) {
    let repo = Repo::new();
    repo.copy(fixture("cases").join(name.replace('_', "-")), "");
    let mut case: Case = toml::from_str(&repo.read("case.toml")).expect("case.toml is valid");
    fs::remove_file(repo.dir.join("case.toml")).expect("the file is ours");
    if repo
        .read(".github/workflows/main.yml")
        .contains("shell: python")
    {
        // Many systems have no `python`, which GitHub's runners do.
        let Some(python) = program("python3") else {
            return;
        };
        repo.stand_in("python", &format!("exec {} \"$@\"", python.display()));
    }
    let workflow = repo.read(".github/workflows/main.yml");
    let mut pythons = [("python3 ", "python3"), ("setup-python", "python3.11")].into_iter();
    if pythons.any(|(sign, name)| workflow.contains(sign) && program(name).is_none()) {
        return;
    }
    let has_javascript = repo.files("").iter().any(|path| path.ends_with(".js"));
    if has_javascript && program("node").is_none() {
        return;
    }
    if is_shared {
        let config = fs::read_to_string(repo.dir.join("wf2slurm.toml")).unwrap_or_default();
        repo.config(&format!("shared-runtime = true\n{config}"));
    }
    repo.commit();
    // With some history, a shallow checkout differs from a full one.
    repo.commit();
    repo.build(&[".github/workflows/main.yml"]).succeeds();

    let variables = make_variables(&case, &repo);
    let mut arguments = vec![target];
    arguments.extend(variables.iter().map(String::as_str));
    let ran = repo.make("main", &arguments);
    let logs = repo.logs("main");

    assert_eq!(ran.code == 0, case.result == "success", "{ran}\n{logs}");
    if case.ordered {
        assert_eq!(repo.trace(), case.trace, "{logs}");
    } else {
        case.trace.sort();
        assert_eq!(repo.sorted_trace(), case.trace, "{logs}");
    }
    for text in &case.log_has {
        assert!(logs.contains(text), "{text:?} is missing from\n{logs}");
    }
    let shown = logs + &ran.text();
    for text in &case.log_lacks {
        assert!(!shown.contains(text), "{text:?} is in\n{shown}");
    }
}

fn check_on_slurm(name: &str) {
    if lab() {
        check(name, "run", false);
    }
}

fn make_variables(case: &Case, repo: &Repo) -> Vec<String> {
    let event = case.event.as_deref().unwrap_or("workflow_dispatch");
    let mut variables = vec![format!("EVENT={event}")];
    if let Some(payload) = &case.payload {
        variables.push(format!("PAYLOAD={}", repo.dir.join(payload).display()));
    }
    for (name, values) in [
        ("INPUTS", &case.inputs),
        ("VARS", &case.vars),
        ("SECRETS", &case.secrets),
    ] {
        if let Some(values) = values {
            let pairs: Vec<_> = values
                .iter()
                .map(|(key, value)| (key.as_str(), value.as_str()))
                .collect();
            variables.push(repo.entries(name, &pairs));
        }
    }
    variables
}

macro_rules! cases {
    (slurm_matters { $($both:ident,)* } within_a_job { $($within:ident,)* }) => {
        mod local {
            cases!(@local false, $($both)* $($within)*);
        }

        mod shared_runtime {
            cases!(@local true, $($both)*);

            $(#[test]
            #[ignore = "it runs the same code standalone; `.ci/run --all` runs it here too"]
            fn $within() {
                super::check(stringify!($within), "local", true);
            })*
        }

        mod slurm {
            $(#[test]
            fn $both() {
                super::check_on_slurm(stringify!($both));
            })*

            $(#[test]
            #[ignore = "it runs the same code locally; `.ci/run --all` runs it here too"]
            fn $within() {
                super::check_on_slurm(stringify!($within));
            })*
        }

        const LISTED: &[&str] = &[$(stringify!($both),)* $(stringify!($within),)*];
    };
    (@local $is_shared:literal, $($name:ident)*) => {
        $(#[test]
        fn $name() {
            super::check(stringify!($name), "local", $is_shared);
        })*
    };
}

cases! {
    // These pass something between jobs, or touch a job's processes, variables, log or workspace.
    slurm_matters {
        actions_artifacts,
        actions_cache,
        actions_checkout,
        dynamic_matrix,
        expr_if_forms,
        matrix_continue_on_error,
        matrix_exclude_objects,
        matrix_fail_fast,
        matrix_include,
        matrix_outputs,
        matrix_product,
        matrix_scalar_values,
        needs_failure,
        needs_if_sees_ancestors,
        needs_make_target_ids,
        needs_outputs_diamond,
        needs_skip_chain,
        reuse_caller_matrix,
        reuse_inputs_outputs,
        reuse_secrets,
        runner_temp_too_long,
        steps_background_process,
        steps_default_variables,
        steps_masking,
        steps_path_without_shell,
        steps_working_directory,
    }
    within_a_job {
        artifact_glob_through_link,
        changed_files_patterns,
        changed_files_tag_push,
        cache_save_only_warns,
        checkout_keeps_default_token,
        checkout_ref_output,
        composite_failure,
        composite_inputs_outputs,
        copy_in_subfolder,
        download_artifact_pinned_v4,
        expr_comparison,
        expr_dispatch_inputs,
        expr_event_payload,
        expr_logic,
        expr_string_functions,
        job_workflow_context,
        js_action_own_node,
        json_hashfiles,
        json_values,
        paths_filter_after_commit,
        paths_filter_every_with_kinds,
        paths_filter_yaml_forms,
        pyproject_other_python_key,
        retry_own_exit_124,
        steps_awkward_text,
        steps_continue_on_error,
        steps_env_literal,
        steps_env_precedence,
        steps_file_commands,
        steps_fresh_process,
        steps_legacy_commands,
        steps_shell_flags,
        steps_status_functions,
        uses_self_repository,
    }
}

#[test]
fn every_case_is_listed() {
    for entry in fs::read_dir(fixture("cases")).unwrap() {
        let name = entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .replace('-', "_");
        assert!(LISTED.contains(&name.as_str()), "add {name} to `cases!`");
    }
}
