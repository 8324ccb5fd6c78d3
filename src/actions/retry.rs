//! `nick-fields/retry`.

use super::built_in::BuiltIn;
use super::built_in::Input::{Honoured, Irrelevant, Required};

pub const RETRY: BuiltIn = BuiltIn {
    names: &["nick-fields/retry", "nick-invision/retry"],
    runtime_name: "retry",
    feature: "runtime/actions/retry",
    inputs: &[
        ("command", Required),
        ("continue_on_error", Honoured),
        ("max_attempts", Honoured),
        ("new_command_on_retry", Honoured),
        ("on_retry_command", Honoured),
        ("polling_interval_seconds", Irrelevant),
        ("retry_on", Honoured),
        ("retry_on_exit_code", Honoured),
        ("retry_wait_seconds", Honoured),
        ("shell", Honoured),
        ("timeout_minutes", Honoured),
        ("timeout_seconds", Honoured),
        ("warning_on_retry", Irrelevant),
    ],
    outputs: Some(&["exit_code", "exit_error", "total_attempts"]),
    older_versions: &[],
};
