# shellcheck shell=bash
# requires: runtime/core/shell runtime/core/about store/leg

# The statements of `about` that set the terms on which a leg runs. They only take notes, which the
# driver reads before the leg has an allocation.
WF_GUARDS=() # For each clause, `--guard` or nothing.
WF_CLAUSES=()
WF_NEEDS_OF_IF=()
WF_MATRIX=
WF_FAIL_FAST=true
WF_MAX_PARALLEL=
WF_GROUPS=() # group, cancel-in-progress, ...
WF_LATE_FLAGS=()
WF_LATE_LABELS=()
declare -A WF_LABEL_FLAGS=() WF_OTHER_LABEL_FLAGS=() WF_LEFT_OUT_LABELS=()

# wf_if [--guard] CLAUSE
wf_if() {
  WF_GUARDS+=("${2+$1}")
  WF_CLAUSES+=("${2-$1}")
}

# What `needs` holds in the `if`, where that reads a job which is needed only through others.
wf_if_sees() { WF_NEEDS_OF_IF=("$@"); }

wf_matrix() {
  WF_MATRIX=$1
  wf_needs_a_run 'its matrix is known only in a run'
}

wf_fail_fast() { WF_FAIL_FAST=$1; }
wf_max_parallel() { WF_MAX_PARALLEL=$1; }
wf_concurrency() { WF_GROUPS+=("$1" "${2-false}"); }

wf_sbatch() {
  local flag=$1
  WF_LATE_FLAGS+=("$flag")
  [[ $WF_PLACE ]] || wf_warn "only make works out $flag; give sbatch that flag with its value"
}

wf_runs_on() {
  local label=$1
  WF_LATE_LABELS+=("$label")
  [[ $WF_PLACE ]] || wf_warn "only make sizes this job by its label, $label; give sbatch the size"
  if [[ $WF_PLACE ]] && ((${#WF_LATE_LABELS[@]} == 1)) && wf_read_label_warning; then
    wf_warn "$REPLY"
  fi
}

# wf_label LABEL [FLAG]...
wf_label() {
  local label=$1 IFS=$'\n'
  shift
  WF_LABEL_FLAGS[${label,,}]=$*
}

# wf_other_label CLASS [TEMPLATE]...: the flags for any other label of that class.
wf_other_label() {
  local class=$1 IFS=$'\n'
  shift
  WF_OTHER_LABEL_FLAGS[$class]=$*
}

wf_left_out_label() {
  local label=$1 reason=$2
  WF_LEFT_OUT_LABELS[${label,,}]=$reason
}
