# shellcheck shell=bash
# requires: runtime/core/shell driver/view

# A rerun tests its run's commit. Whoever has changed the code since then wants a new run.
warn_if_code_has_changed() {
  local makefiles=$1 tested="a rerun tests commit ${WF_MANIFEST[commit]:0:7} again" head
  local also=${WF_MANIFEST[given]:+ (and give ${WF_MANIFEST[given]} as before)}
  head=$(git -C "$makefiles" rev-parse HEAD 2>/dev/null) || return 0
  find_command_for_fix "$makefiles"
  if [[ $head != "${WF_MANIFEST[snapshot-of]:-${WF_MANIFEST[commit]}}" ]]; then
    wf_warn "HEAD has moved to ${head:0:7}, but $tested. To test HEAD: $REPLY$also"
  elif ! GIT_OPTIONAL_LOCKS=0 git -C "$makefiles" diff --quiet HEAD --; then
    wf_warn "$tested, not your working tree. To test that: $REPLY DIRTY=1$also"
  fi
}

# Sets REPLY to a command that starts the failed legs, if they are of one job, or else the whole run.
find_command_for_fix() {
  local makefiles=$1 place folder=${WF_MANIFEST[folder]} legs=${WF_MANIFEST[leg]} failed='' target=run
  local -A jobs=()
  for place in "${WF_PLACES[@]}"; do
    [[ ${WF_COUNTS_AS[$place]} == @(failure|cancelled) ]] || continue
    find_job_folder "$place"
    jobs[$REPLY]=1 failed+=,${place##*/}
  done
  if ((${#jobs[@]} == 1)); then
    folder=${!jobs[*]} legs=${failed#,}
    [[ $legs != "$folder" && $legs != *%* ]] || legs=
  fi
  [[ ${WF_MANIFEST[backend]} == slurm ]] || target=local
  quote_folder "$makefiles/$folder"
  [[ $legs != *[^A-Za-z0-9._,-]* ]] || legs=${legs@Q}
  REPLY="make -C $REPLY $target${legs:+ LEG=$legs}"
}
