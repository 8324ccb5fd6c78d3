# shellcheck shell=bash
# requires: runtime/launch/allocation runtime/launch/command

wf_write_labeller() { wf_command wf-label wf_run_labelled wf_label_lines; }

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
  local wf_streams=${WF_LABELLED-} wf_filters=() wf_out=1 wf_err=2 wf_status wf_tries
  unset WF_LABELLED
  if [[ $wf_streams == *1* ]]; then
    exec {wf_out}> >(wf_label_lines)
    wf_filters+=($!)
  fi
  if [[ $wf_streams == *2* ]]; then
    exec {wf_err}> >(wf_label_lines >&2 {wf_out}>&-)
    wf_filters+=($!)
  fi
  ((${#wf_filters[@]})) || wf_hand_over "$@"

  trap : HUP INT TERM USR1 USR2 # Slurm signals the command too.
  # bash 4.4 would copy `1>&"$wf_out"` into wf-label as a redirection to a file.
  eval '(wf_hand_over "$@")' "1>&$wf_out 2>&$wf_err"
  wf_status=$?
  if ((wf_out > 2)); then exec {wf_out}>&-; fi
  if ((wf_err > 2)); then exec {wf_err}>&-; fi

  # The last lines matter most, but a process left in the background would keep the pipes open.
  for ((wf_tries = 0; wf_tries < 100; wf_tries++)); do
    kill -0 "${wf_filters[@]}" 2>/dev/null || break
    sleep 0.05
  done
  return "$wf_status"
}

# A workflow command counts only at the start of its line.
wf_label_lines() {
  local live=()
  trap '' HUP INT TERM USR1 USR2
  if [[ $(awk -W version 2>&1 </dev/null) == mawk* ]]; then live=(-W interactive); fi
  LC_ALL=C exec awk "${live[@]}" -v label="[${SLURMD_NODENAME:-$HOSTNAME}] " '
    { print (/^[ \t]*::/ ? "" : label) $0; fflush() }'
}
