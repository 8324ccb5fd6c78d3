# shellcheck shell=bash
# requires: runtime/core/shell

# Steps would install into the virtual environment that was active where the job was submitted.
wf_leave_venv() {
  [[ ${VIRTUAL_ENV-} ]] || return 0
  wf_say "leaving the virtual environment $VIRTUAL_ENV; to use it, activate it in the config's \`setup\`"
  local path=:${PATH//:/::}:
  path=${path//":$VIRTUAL_ENV/bin:"/}
  path=${path//::/:}
  PATH=${path:1:-1}
  unset VIRTUAL_ENV VIRTUAL_ENV_PROMPT ${PYENV_VIRTUAL_ENV:+PYENV_VIRTUAL_ENV PYENV_VERSION}
}
