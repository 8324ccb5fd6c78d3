//! `tj-actions/changed-files`.

use super::built_in::Input::{self, Honoured, Irrelevant, Refused};
use super::built_in::{Argument, BuiltIn};
use super::version::{Doubt, FIRST, Older};

const fn only(default: &'static str) -> Input {
    Refused {
        default,
        reason: "only its default is implemented",
    }
}

pub const CHANGED_FILES: BuiltIn = BuiltIn {
    names: &["tj-actions/changed-files", "step-security/changed-files"],
    runtime_name: "changed-files",
    feature: "runtime/actions/changed-files",
    inputs: &[
        ("api_url", Irrelevant),
        ("base_sha", Honoured),
        ("diff_relative", only("true")),
        ("dir_names", Honoured),
        (
            "dir_names_deleted_files_include_only_deleted_dirs",
            only("false"),
        ),
        ("dir_names_exclude_current_dir", Honoured),
        ("dir_names_exclude_files", only("")),
        ("dir_names_include_files", only("")),
        ("dir_names_max_depth", Honoured),
        ("escape_json", Honoured),
        ("exclude_submodules", Honoured),
        ("exclude_symlinks", only("false")),
        ("fail_on_initial_diff_error", Irrelevant),
        ("fail_on_submodule_diff_error", Irrelevant),
        ("fetch_depth", Irrelevant),
        ("fetch_missing_history_max_retries", Irrelevant),
        ("files", Honoured),
        ("files_from_source_file", Honoured),
        ("files_from_source_file_separator", Honoured),
        ("files_ignore", Honoured),
        ("files_ignore_from_source_file", Honoured),
        ("files_ignore_from_source_file_separator", Honoured),
        ("files_ignore_separator", Honoured),
        ("files_ignore_yaml", only("")),
        ("files_ignore_yaml_from_source_file", only("")),
        ("files_separator", Honoured),
        ("files_yaml", Honoured),
        ("files_yaml_from_source_file", Honoured),
        ("include_all_old_new_renamed_files", only("false")),
        ("json", Honoured),
        ("json_raw_format", Honoured),
        ("matrix", Honoured),
        ("negation_patterns_first", only("false")),
        ("output_dir", only(".github/outputs")),
        ("output_renamed_files_as_deleted_and_added", Honoured),
        ("path", Honoured),
        ("quotepath", Irrelevant),
        ("recover_deleted_files", only("false")),
        // File names never reach a shell as code, so they need no escaping.
        ("safe_output", Irrelevant),
        ("separator", Honoured),
        ("sha", Honoured),
        ("since", only("")),
        ("since_last_remote_commit", Honoured),
        ("skip_initial_fetch", Irrelevant),
        ("skip_same_sha", Honoured),
        ("tags_ignore_pattern", Honoured),
        ("tags_pattern", Honoured),
        ("token", Irrelevant),
        ("until", only("")),
        ("use_posix_path_separator", Irrelevant),
        ("use_rest_api", Irrelevant),
        ("write_output_files", only("false")),
    ],
    // `files_yaml` puts the name of each group before them.
    outputs: None,
    older_versions: &[
        Older::Implies {
            versions: FIRST..[36, 0, 0],
            input: "any_needs_files",
            value: "true",
            doubt: Some(Doubt {
                matters: |with| !with.iter().any(|it| it.name.starts_with("files")),
                difference: "before v36, outputs such as `any_changed` need `files`",
            }),
        },
        Older::Implies {
            versions: FIRST..[36, 0, 0],
            input: "any_name_is_folder",
            value: "true",
            doubt: None,
        },
        Older::Implies {
            versions: FIRST..[40, 0, 0],
            input: "dotless_name_is_folder",
            value: "true",
            doubt: Some(Doubt {
                matters: may_name_a_folder,
                difference: "before v40, a pattern such as `docs` matches the files in that folder",
            }),
        },
    ],
};

fn may_name_a_folder(with: &[Argument]) -> bool {
    let is_list = |it: &&Argument| matches!(it.name, "files" | "files_ignore");
    let lists = with.iter().filter(is_list);
    let patterns = lists
        .filter_map(|it| it.text.as_deref())
        .flat_map(str::lines);
    let mut names = patterns.filter_map(|pattern| pattern.rsplit('/').next());
    names.any(|name| !name.is_empty() && !name.contains(['.', '*']))
}
