# shellcheck shell=bash
# requires: runtime/core/alone runtime/core/ending runtime/core/script runtime/offline/store
# requires: runtime/offline/pull/rules runtime/core/network
# if-present: runtime/offline/main runtime/container/config runtime/container/image

# `make pull` rehearses a leg: it goes through the steps in a workspace that is thrown away, behind
# a gate that lets only installers and harmless commands run.
WF_REHEARSING=
WF_REHEARSED_ACTIONS='checkout setup_python setup_uv setup_miniconda setup_micromamba setup_conda_run retry'
WF_REHEARSED_ACTIONS+=' pre_commit changed_files paths_filter ssh_agent'

wf_start_rehearsal() {
  local commit=$1 event=$2
  WF_REHEARSING=1
  wf_choose_event "$event"
  wf_start_pulling
  wf_start_alone
  wf_stop_pulling
  wf_read_commit "$commit"
  wf_set github sha "$WF_COMMIT"
  wf_say "pulling for $WF_WORKFLOW/$WF_FOLDER/$WF_LEG_NAME"
  [[ -z $WF_NOT_ALONE ]] || wf_warn "what this job reads from other jobs is empty here, and may change what it installs"
  wf_add_hook post wf_end_rehearsal
}

wf_prepare_rehearsal() {
  wf_stop_timer "$WF_JOB_TIMER"
  wf_begin_pull || wf_fail_job "cannot write to $WF_OFFLINE_LEG; is the state folder full?"
  mkdir -p "$WF_OFFLINE"/{tmp,compilers}
  wf_refuse_compilers
  wf_skip_other_actions
  wf_set_network_advice '' "$HOSTNAME may have no way to that server; \`make pull\` needs one, or the site's https_proxy"
  wf_add_hook begin wf_begin_rehearsed_step
  wf_add_hook failure wf_go_on_rehearsing
}

# A build script may still ask a compiler for its version.
wf_refuse_compilers() {
  local name
  for name in cc c++ gcc g++ clang clang++ gfortran nvcc hipcc rustc; do
    cat >"$WF_OFFLINE/compilers/$name" <<'COMPILER'
#!/bin/sh
case $* in
  --version | -V | -v | -vV | -dump*) PATH=${PATH#*"${0%/*}:"} exec "${0##*/}" "$@" ;;
esac
echo "wf2slurm: \`make pull\` starts no compiler" >&2
exit 1
COMPILER
  done
  chmod +x "$WF_OFFLINE"/compilers/*
}

wf_skip_other_actions() {
  local function
  for function in $(compgen -A function wf_action_); do
    if [[ " run code $WF_REHEARSED_ACTIONS " != *" ${function#wf_action_} "* ]]; then
      eval "$function() { wf_say 'skipped: this action'; }"
    fi
  done
}

wf_begin_rehearsed_step() {
  wf_set_option timeout ''
  wf_set_option each-node ''
  if [[ ${WF_STEP[setup]-} && ${WF_ENGINE-} == pyxis && -z ${SLURM_JOB_ID-} ]]; then
    (wf_find_image)
    wf_fail_job "Pyxis starts containers only in a Slurm job; run \`make pull\` under salloc, on a node with internet"
  fi
}

# A step may well fail for want of what was skipped. Setting up a tool must not.
wf_go_on_rehearsing() {
  [[ -z ${WF_STEP[setup]-} ]] || return 0
  if [[ ${WF_STEP[state]-} ]]; then
    wf_gate_note failed "the step '${WF_STEP[title]}'"
  else
    wf_gate_note unfinished "${WF_STEP[title]}"
  fi
  wf_set_option continue-on-error true
}

# wf_when_pulling: the config's `pull`, which is the standard input. It runs last, and with no gate.
wf_when_pulling() {
  [[ -z $WF_REHEARSING ]] || wf_step "The config's \`pull\`" --state pull --shell bash
}

wf_launch_rehearsed() {
  if [[ ${WF_STEP[main]-} ]]; then
    wf_say 'skipped: this JavaScript action'
    exit 0
  elif [[ ${WF_STEP[state]-} == pull ]]; then
    return
  elif [[ -d $WF_TEMP/.tools/$WF_STEP_COUNT ]]; then # A setup action is our own code.
    wf_set_command "$WF_OFFLINE/commands/gate" --open "${WF_ARGV[@]}"
  else
    wf_set_command "$WF_OFFLINE/commands/gate" --step "${WF_ARGV[@]}"
  fi
}

wf_end_rehearsal() {
  local status=0
  trap '' TERM INT HUP
  wf_stop_processes
  wf_list_notes downloads "These may download, and were skipped. Put what they fetch in the image, or under \`pull\` \
in the config:"
  wf_list_notes outside 'These were skipped, as they would write outside the state folder:'
  wf_list_notes unfinished 'These steps ended early, so what they install after that is not pulled:'
  wf_list_notes failed 'error: these failed:'
  if [[ $WF_STATUS != success ]] || ! wf_publish_pull; then
    wf_say "error: $WF_WORKFLOW/$WF_FOLDER/$WF_LEG_NAME keeps what it had before this pull${WF_REASON:+: $WF_REASON}"
    status=1
  elif [[ -s $WF_OFFLINE/failed ]]; then
    status=1
  fi
  wf_stop_log
  cd /
  wf_remove "$WF_SHORT_WORK" "$WF_RUN"
  exit "$status"
}

wf_list_notes() {
  local file=$WF_TEMP/.offline/$1 heading=$2
  [[ -s $file ]] || return 0
  wf_say "$heading"
  awk '!seen[$0]++ { print "  " $0 }' "$file"
}
