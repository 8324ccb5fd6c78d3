# shellcheck shell=bash

# Tells the tasks which of their streams reach the log. What a step pipes or saves stays as it is.
wf_choose_labels() {
  local stream
  export WF_LABELLED=
  for stream in 1 2; do
    if [[ /dev/fd/$stream -ef /proc/$WF_JOB_SHELL/fd/1 ]]; then WF_LABELLED+=$stream; fi
  done
}

# wf-label COMMAND...: runs one task, with its node's name before each line that it prints.
wf_run_labelled() {
  local streams=${WF_LABELLED-} filters=() out=1 err=2 status tries
  unset WF_LABELLED
  if [[ $streams == *1* ]]; then
    exec {out}> >(wf_label_lines)
    filters+=($!)
  fi
  if [[ $streams == *2* ]]; then
    exec {err}> >(wf_label_lines >&2 {out}>&-)
    filters+=($!)
  fi
  ((${#filters[@]})) || exec "$@"

  trap : HUP INT TERM USR1 USR2 # Slurm signals the command too.
  # bash 4.4 would copy `1>&"$out"` into wf-label as a redirection to a file.
  eval '"$@"' "1>&$out 2>&$err"
  status=$?
  if ((out > 2)); then exec {out}>&-; fi
  if ((err > 2)); then exec {err}>&-; fi

  # The last lines matter most, but a process left in the background would keep the pipes open.
  for ((tries = 0; tries < 100; tries++)); do
    kill -0 "${filters[@]}" 2>/dev/null || break
    sleep 0.05
  done
  return "$status"
}

# A workflow command counts only at the start of its line.
wf_label_lines() {
  local live=()
  trap '' HUP INT TERM USR1 USR2
  if [[ $(awk -W version 2>&1 </dev/null) == mawk* ]]; then live=(-W interactive); fi
  LC_ALL=C exec awk "${live[@]}" -v label="[${SLURMD_NODENAME:-$HOSTNAME}] " '
    { print (/^[ \t]*::/ ? "" : label) $0; fflush() }'
}
