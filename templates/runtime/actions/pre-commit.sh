# shellcheck shell=bash
# requires: runtime/actions/run

# pre-commit/action. If the job lacks pre-commit, it gets a copy that is outside the user's Python.
wf_action_pre_commit() {
  wf_action_code extra_args
  wf_action_run bash "if ! command -v pre-commit >/dev/null; then
  python3 -m venv \"\$RUNNER_TEMP/pre-commit\"
  \"\$RUNNER_TEMP/pre-commit/bin/pip\" install --quiet pre-commit
  PATH+=:\$RUNNER_TEMP/pre-commit/bin
fi
pre-commit run --show-diff-on-failure --color=always ${REPLY:---all-files}"
}
